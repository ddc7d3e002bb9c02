//! The span of the landmarks, and the way between its functions and their scores at the rows.

use mercer_kernel::KernelMatrix;
use mercer_linalg::cholesky::{Cholesky, start_of};
use mercer_monitor::Monitor;
use mercer_optim::smo::Gram;

use super::functions::Functions;
use super::pass::{KernelRows, Map, Pass, Poll};
use crate::Status;

/// What is added to the diagonal of K_mm, as a share of its largest entry, so that it has an inverse.
const JITTER: f64 = 1e-9;
/// The most curvature, as a share of λ, that rounding to `f32` may add.
const LARGEST_NOISE: f64 = 0.003;

pub(super) struct Basis<'a> {
    gram: &'a dyn Gram<f64>,
    pub(super) landmarks: &'a [u32],
    /// Each landmark's place among the rows.
    pub(super) places: Vec<usize>,
    /// The largest K(z, z).
    pub(super) scale: f64,
    pub(super) jitter: f64,
    /// Of K_mm. It is needless, and so is jitter, if every row is a landmark.
    factor: Option<Cholesky>,
    single: Option<KernelRows<'a, f32>>,
    double: KernelRows<'a, f64>,
    /// Bytes for keeping K_nm.
    memory: usize,
}

/// Bytes for the two factors.
pub(crate) fn memory_needed(landmarks: usize) -> usize {
    landmarks.saturating_mul(landmarks).saturating_mul(size_of::<f64>())
}

impl<'a> Basis<'a> {
    /// `rows` rise, and the `landmarks` are among them.
    pub(super) fn new(
        matrix: &'a KernelMatrix<'_>,
        rows: &'a [u32],
        landmarks: &'a [u32],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let (gram, is_exact) = (matrix.exact(), landmarks.len() == rows.len());
        let scale = landmarks.iter().map(|&row| gram.diagonal(row)).fold(0.0, f64::max);
        let scale = if scale > 0.0 { scale } else { 1.0 };
        let memory = monitor.limits().memory.saturating_sub(memory_needed(landmarks.len()));
        let mut basis = Self {
            gram,
            landmarks,
            places: landmarks.iter().map(|row| rows.partition_point(|it| it < row)).collect(),
            scale,
            jitter: if is_exact { 0.0 } else { JITTER * scale },
            factor: None,
            single: matrix.fast().map(|fast| KernelRows::new(fast, rows, landmarks)),
            double: KernelRows::new(gram, rows, landmarks),
            memory,
        };
        basis.keep_values();
        if !is_exact {
            basis.factor = Some(basis.factorise(&vec![0.0; landmarks.len()], monitor)?);
        }
        Ok(basis)
    }

    /// Factors K_mm + diag(`ridge`).
    pub(super) fn factorise(
        &self,
        ridge: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Cholesky, Status> {
        const STRIP: usize = 128;
        let order = self.landmarks.len();
        let (mut triangle, mut values) = (vec![0.0; start_of(order)], vec![0.0; order * STRIP]);
        for (first, strip) in (0..).step_by(STRIP).zip(self.landmarks.chunks(STRIP)) {
            monitor.poll()?;
            let values = &mut values[..(order - first) * STRIP];
            self.gram.columns(strip).block(&self.landmarks[first..], values, STRIP);
            for (row, values) in (first..).zip(values.chunks(STRIP)) {
                let width = STRIP.min(row + 1 - first);
                triangle[start_of(row) + first..][..width].copy_from_slice(&values[..width]);
            }
        }
        let ridge: Vec<f64> = ridge.iter().map(|ridge| ridge + self.jitter).collect();
        Cholesky::with_ridge(triangle, &ridge, || monitor.poll())
    }

    /// From now on, keeps as much of K_nm as fits.
    pub(super) fn keep_values(&mut self) {
        match &mut self.single {
            Some(single) => single.memory = self.memory,
            None => self.double.memory = self.memory,
        }
    }

    /// Leaves single precision if its rounding would mislead. An error e in each kernel value moves
    /// a row's curvature by about e, and by e²/pivot once K_mm⁻¹ has magnified it.
    pub(super) fn check_precision(&mut self, weight_over_lambda: f64) {
        let error = f64::from(f32::EPSILON) * self.scale;
        let order = self.landmarks.len();
        let pivots = self.factor.iter().flat_map(|it| (0..order).map(|at| it.get(at, at).powi(2)));
        let magnified = error * error / pivots.fold(f64::INFINITY, f64::min);
        if weight_over_lambda * error > 1.0 || weight_over_lambda * magnified > LARGEST_NOISE {
            self.leave_single_precision();
            self.keep_values();
        }
    }

    /// Goes on in double precision, and says whether that is a change.
    pub(super) fn leave_single_precision(&mut self) -> bool {
        self.single.take().is_some()
    }

    pub(super) fn pass(
        &mut self,
        f: &Functions,
        map: &Map<'_>,
        poll: &Poll<'_>,
    ) -> Result<Pass, Status> {
        match &mut self.single {
            Some(single) => single.pass(&f.coefficients, map, poll),
            None => self.double.pass(&f.coefficients, map, poll),
        }
    }

    /// Replaces the values that `f` has carried along with those in its `scores`.
    pub(super) fn refresh(&self, f: &mut Functions, scores: &[f64]) {
        let values = self.at_landmarks(scores, f).zip(&f.coefficients);
        f.values = values.map(|(score, coefficient)| score + self.jitter * coefficient).collect();
    }

    /// Σᵢ uᵢK(·, xᵢ) + λf, projected on the span: that keeps its values at the landmarks.
    pub(super) fn project(&self, pass: &Pass, lambda: f64, f: &Functions) -> Functions {
        let values =
            Vec::from_iter(pass.sums.iter().zip(&f.values).map(|(sum, f)| sum + lambda * f));
        let coefficients = match &self.factor {
            Some(factor) => factor.solve(&values),
            None => {
                let terms = self.at_landmarks(&pass.residuals, f).zip(&f.coefficients);
                terms.map(|(residual, f)| residual + lambda * f).collect()
            }
        };
        Functions { coefficients, values, size: f.size }
    }

    /// The landmarks' entries of a table with a column for each function of `f`, column by column.
    fn at_landmarks(&self, table: &[f64], f: &Functions) -> impl Iterator<Item = f64> {
        let count = f.coefficients.len() / self.places.len();
        (0..count).flat_map(move |column| {
            self.places.iter().map(move |place| table[place * count + column])
        })
    }
}
