//! Expansions packed for the micro-kernels.

use std::sync::Arc;

use mercer_linalg::simd::MAX_LANES;
use mercer_linalg::threads::par_map;
use mercer_linalg::{Aligned, MatrixView, Panel, Points, Real, add_combinations};

use crate::choice::Choice;
use crate::embedding::Embedding;
use crate::rounding::{self, COMBINED_AT_ONCE};
use crate::runs::{Run, runs};
use crate::{Batch, Expansion, StandardKernel};

/// A bound past this leaves many signs in doubt.
const LOOSE_BOUND: f64 = 0.125;

#[derive(Clone, Debug)]
pub(crate) struct Plan<T> {
    pub(crate) embedding: Arc<Embedding>,
    form: Form<T>,
    count: usize,
    /// Roundings in a sum.
    summing: usize,
    /// eⱼ of each centre.
    errors: Arc<[f64]>,
    /// Σ|cⱼ| and Σ|cⱼ|eⱼ of each expansion. Empty in double precision.
    error_terms: Vec<(f64, f64)>,
    /// The largest eⱼ, where errors are also bounded as a share of Σ|cⱼ|K.
    relative_error: Option<f64>,
}

#[derive(Clone, Debug)]
enum Form<T> {
    /// A linear kernel: w for each expansion.
    Directions(Vec<Vec<T>>),
    /// One expansion: its centres lie across the lanes, and the sum is fused. Those with positive
    /// coefficients may be kept apart from the others, so that Σ|cⱼ|K comes free with an RBF kernel.
    Single([Vec<(Panel<T>, Vec<f64>)>; 2]),
    /// Many: the new rows lie across the lanes, and the centres stream past a run at a time.
    Shared(Arc<Points<T>>, Vec<Run<T>>),
}

impl<T: Real> Plan<T> {
    /// `wants_tight_bounds` asks for smaller error bounds at the price of larger errors.
    #[inline(never)]
    pub(crate) fn new(
        choice: Choice,
        centres: MatrixView<'_>,
        expansions: &[Expansion],
        wants_tight_bounds: bool,
    ) -> Self {
        let Choice { embedding, sizes, .. } = choice;
        let all: Vec<u32> = (0..centres.rows() as u32).collect();
        let embed = |rows: &[u32]| {
            embedding.embed::<T>(centres, rows, rows.iter().map(|&row| sizes[row as usize]))
        };
        let is_single = expansions.len() == 1 && !embedding.is_wide_and_sparse();
        let summing = if is_single { Panel::<T>::sum_roundings() } else { COMBINED_AT_ONCE + 2 };
        let error = |&size| rounding::error_in_sum::<T>(&embedding, size, summing);
        let errors: Arc<[f64]> = sizes.iter().map(error).collect();
        let error_terms = error_terms::<T>(&errors, expansions);
        let is_loose = error_terms.iter().any(|&(_, shared)| shared > LOOSE_BOUND);
        let is_loose = wants_tight_bounds && is_single && is_loose;
        let is_relative =
            is_loose && sizes.iter().all(|&size| rounding::is_relative(&embedding, size));

        let form = if embedding.kernel == StandardKernel::Linear
            && expansions.len() * embedding.width <= 4 * centres.stored()
        {
            let points = embed(&all);
            let direction = |f: &Expansion| {
                let mut direction = vec![T::default(); embedding.width];
                points.add_weighted(&f.centres, &f.coefficients, &mut direction);
                direction
            };
            Form::Directions(expansions.iter().map(direction).collect())
        } else if is_single {
            let pack = |(own, coefficients): (&[u32], &[f64])| {
                let panel = Panel::pack(embedding.formula(), &embed(own), &all[..own.len()]);
                (panel, coefficients.to_vec())
            };
            let side = |is_first: bool| {
                let terms = expansions[0].centres.iter().zip(&expansions[0].coefficients);
                let (centres, coefficients): (Vec<u32>, Vec<f64>) =
                    terms.filter(|&(_, &c)| (c > 0.0 || !is_relative) == is_first).unzip();
                let step = Panel::<T>::CAPACITY;
                par_map(centres.chunks(step).zip(coefficients.chunks(step)), pack)
            };
            Form::Single([true, false].map(side))
        } else {
            Form::Shared(Arc::new(embed(&all)), runs(all.len(), expansions))
        };
        let relative_error = is_relative.then(|| errors.iter().copied().fold(0.0, f64::max));
        let (embedding, count) = (Arc::new(embedding), expansions.len());
        Self { embedding, form, count, summing, errors, error_terms, relative_error }
    }

    /// Other expansions over the same packed centres, if this plan shares its centres.
    #[inline(never)]
    pub(crate) fn with(&self, expansions: &[Expansion]) -> Option<Self> {
        let Form::Shared(points, _) = &self.form else { return None };
        Some(Self {
            embedding: self.embedding.clone(),
            form: Form::Shared(points.clone(), runs(self.errors.len(), expansions)),
            count: expansions.len(),
            errors: self.errors.clone(),
            error_terms: error_terms::<T>(&self.errors, expansions),
            ..*self
        })
    }

    /// The error bound of an average expansion at a point like its centres, or 0 if it depends on the point.
    pub(crate) fn typical_error(&self) -> f64 {
        if self.relative_error.is_some() {
            return 0.0;
        }
        self.error_terms.iter().map(|(_, shared)| 2.0 * shared).sum::<f64>() / self.count as f64
    }

    #[inline(never)]
    pub(crate) fn evaluate(&self, x: MatrixView<'_>, rows: &[u32]) -> Batch<'_> {
        let sizes = self.embedding.measure(x, rows);
        let points = self.embedding.embed::<T>(x, rows, sizes.iter().copied());
        let all: Vec<u32> = (0..rows.len() as u32).collect();
        let stride = rows.len().next_multiple_of(MAX_LANES);
        let mut values = vec![0.0; self.count * stride];
        let row_error = |&size: &rounding::Size| match self.error_terms[..] {
            [] => 0.0,
            _ if size.squared_norm > 1e24 => f64::INFINITY,
            _ => rounding::error_in_sum::<T>(&self.embedding, size, self.summing),
        };
        let row_errors: Vec<f64> = sizes.iter().map(row_error).collect();
        let mut ceilings = vec![f64::INFINITY; rows.len()];
        match &self.form {
            Form::Directions(directions) => {
                for (direction, values) in directions.iter().zip(values.chunks_mut(stride)) {
                    points.add_projections(&all, direction, values);
                }
            }
            Form::Single(sides) => {
                let [positive, negative] = sides.each_ref().map(|panels| {
                    let mut sums = vec![0.0; rows.len()];
                    panels.iter().for_each(|(panel, coefficients)| {
                        panel.add_sums(coefficients, &points, &all, &mut sums)
                    });
                    sums
                });
                for (place, (positive, negative)) in positive.into_iter().zip(negative).enumerate()
                {
                    values[place] = positive + negative;
                    let is_relative =
                        |_: &f64| rounding::is_relative(&self.embedding, sizes[place]);
                    if let Some(error) = self.relative_error.filter(is_relative) {
                        // The last term covers values and coefficients too small for single precision.
                        ceilings[place] = (row_errors[place] + error) * (positive - negative)
                            + 1e-15 * (1.0 + self.error_terms[0].0);
                    }
                }
            }
            Form::Shared(centres, runs) => {
                let panel = Panel::pack(self.embedding.formula(), &points, &all);
                let mut table = Aligned::zeros(COMBINED_AT_ONCE * stride);
                for run in runs {
                    panel.fill(centres, &run.centres, &mut table, stride);
                    add_combinations(&table, stride, run.terms(), &mut values);
                }
            }
        }
        Batch { values, stride, row_errors, ceilings, error_terms: &self.error_terms }
    }
}

/// Σ|cⱼ| and Σ|cⱼ|eⱼ of each expansion, or nothing in double precision.
fn error_terms<T: Real>(errors: &[f64], expansions: &[Expansion]) -> Vec<(f64, f64)> {
    let terms = |f: &Expansion| {
        // The floor covers coefficients that are subnormal in single precision.
        let term = |(&j, c): (&u32, &f64)| (errors[j as usize], c.abs().max(1e-20));
        let terms = f.centres.iter().zip(&f.coefficients).map(term);
        terms.fold((0.0, 0.0), |(mass, shared), (error, c)| (mass + c, shared + c * error))
    };
    expansions.iter().filter(|_| size_of::<T>() == 4).map(terms).collect()
}
