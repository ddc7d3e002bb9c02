//! Expansions packed for the micro-kernels.

use std::ops::Range;

use mercer_linalg::simd::MAX_LANES;
use mercer_linalg::{Aligned, MatrixView, Panel, Points, Real, add_combinations};
use rayon::prelude::*;

use crate::embedding::Embedding;
use crate::rounding::{self, COMBINED_AT_ONCE};
use crate::{Batch, Expansion, StandardKernel};

#[derive(Clone, Debug)]
pub(crate) struct Plan<T> {
    embedding: Embedding,
    form: Form<T>,
    count: usize,
    /// Roundings in a sum.
    summing: usize,
    /// Σ|cⱼ| and Σ|cⱼ|eⱼ of each expansion. Empty in double precision.
    error_terms: Vec<(f64, f64)>,
}

#[derive(Clone, Debug)]
enum Form<T> {
    /// A linear kernel: w for each expansion.
    Directions(Vec<Vec<T>>),
    /// One expansion: its centres lie across the lanes, and the sum is fused.
    Single(Vec<(Panel<T>, Vec<f64>)>),
    /// Many: the new rows lie across the lanes, and the centres stream past a run at a time.
    Shared(Points<T>, Vec<Run<T>>),
}

/// Some consecutive centres, and each expansion's terms among them.
#[derive(Clone, Debug, Default)]
struct Run<T> {
    centres: Vec<u32>,
    spans: Vec<(usize, Range<usize>)>,
    places: Vec<u32>,
    coefficients: Vec<T>,
}

impl<T: Real> Plan<T> {
    /// `None` where no fused form is accurate in this precision.
    pub(crate) fn new(
        kernel: StandardKernel,
        centres: MatrixView<'_>,
        expansions: &[Expansion],
    ) -> Option<Self> {
        let (embedding, sizes) = Embedding::choose(kernel, centres).ok()??;
        let is_single_precision = size_of::<T>() == 4;
        if is_single_precision && !rounding::suits_f32(&embedding, &sizes) {
            return None;
        }
        let all: Vec<u32> = (0..centres.rows() as u32).collect();
        let points = embedding.embed::<T>(centres, &all, sizes.iter().copied());
        let (form, summing) = if kernel == StandardKernel::Linear
            && expansions.len() * embedding.width <= 4 * centres.stored()
        {
            let direction = |f: &Expansion| {
                let mut direction = vec![T::default(); embedding.width];
                points.add_weighted(&f.centres, &f.coefficients, &mut direction);
                direction
            };
            (Form::Directions(expansions.iter().map(direction).collect()), 0)
        } else if let ([only], true) =
            (expansions, embedding.is_dense || embedding.width <= Panel::<T>::NARROW)
        {
            let pack = |(centres, coefficients): (&[u32], &[f64])| {
                (Panel::pack(embedding.formula(), &points, centres), coefficients.to_vec())
            };
            let pieces = only
                .centres
                .par_chunks(Panel::<T>::CAPACITY)
                .zip(only.coefficients.par_chunks(Panel::<T>::CAPACITY));
            (Form::Single(pieces.map(pack).collect()), Panel::<T>::sum_roundings())
        } else {
            (Form::Shared(points, runs(&all, expansions)), COMBINED_AT_ONCE + 2)
        };
        let errors: Vec<f64> = sizes
            .iter()
            .map(|&size| rounding::error_in_sum::<T>(&embedding, size, summing))
            .collect();
        let error_terms = expansions.iter().filter(|_| is_single_precision).map(|f| {
            // The floor covers coefficients that are subnormal in single precision.
            let terms = f
                .centres
                .iter()
                .zip(&f.coefficients)
                .map(|(&j, c)| (errors[j as usize], c.abs().max(1e-20)));
            terms.fold((0.0, 0.0), |(mass, shared), (error, c)| (mass + c, shared + c * error))
        });
        let error_terms = error_terms.collect();
        Some(Self { embedding, form, count: expansions.len(), summing, error_terms })
    }

    /// The error bound of an average expansion at a point like its centres.
    pub(crate) fn typical_error(&self) -> f64 {
        self.error_terms.iter().map(|(_, shared)| 2.0 * shared).sum::<f64>() / self.count as f64
    }

    pub(crate) fn evaluate(&self, x: MatrixView<'_>, rows: &[u32]) -> Batch<'_> {
        let sizes = self.embedding.measure(x, rows);
        let points = self.embedding.embed::<T>(x, rows, sizes.iter().copied());
        let all: Vec<u32> = (0..rows.len() as u32).collect();
        let stride = rows.len().next_multiple_of(MAX_LANES);
        let mut values = vec![0.0; self.count * stride];
        match &self.form {
            Form::Directions(directions) => {
                for (direction, values) in directions.iter().zip(values.chunks_mut(stride)) {
                    points.add_projections(&all, direction, values);
                }
            }
            Form::Single(panels) => {
                for (panel, coefficients) in panels {
                    panel.add_sums(coefficients, &points, &all, &mut values[..rows.len()]);
                }
            }
            Form::Shared(centres, runs) => {
                let panel = Panel::pack(self.embedding.formula(), &points, &all);
                let mut table = Aligned::zeros(COMBINED_AT_ONCE * stride);
                for run in runs {
                    panel.fill(centres, &run.centres, &mut table, stride);
                    let terms = run.spans.iter().map(|(f, span)| {
                        (*f, &run.places[span.clone()], &run.coefficients[span.clone()])
                    });
                    add_combinations(&table, stride, terms, &mut values);
                }
            }
        }
        let row_error = |&size: &rounding::Size| match self.error_terms[..] {
            [] => 0.0,
            _ if size.squared_norm > 1e24 => f64::INFINITY,
            _ => rounding::error_in_sum::<T>(&self.embedding, size, self.summing),
        };
        Batch {
            values,
            stride,
            row_errors: sizes.iter().map(row_error).collect(),
            error_terms: &self.error_terms,
        }
    }
}

/// Orders the centres so that those of one expansion lie together, and cuts them into runs.
fn runs<T: Real>(all: &[u32], expansions: &[Expansion]) -> Vec<Run<T>> {
    let mut users = vec![(usize::MAX, 0); all.len()];
    for (number, expansion) in expansions.iter().enumerate() {
        for &centre in &expansion.centres {
            let (first, last) = &mut users[centre as usize];
            (*first, *last) = (number.min(*first), number);
        }
    }
    let mut order = all.to_vec();
    order.sort_by_key(|&centre| users[centre as usize]);
    let mut position = vec![0; all.len()];
    order.iter().enumerate().for_each(|(place, &centre)| position[centre as usize] = place);

    let mut runs: Vec<Run<T>> = order
        .chunks(COMBINED_AT_ONCE)
        .map(|centres| Run { centres: centres.to_vec(), ..Run::default() })
        .collect();
    for (number, expansion) in expansions.iter().enumerate() {
        for (&centre, &coefficient) in expansion.centres.iter().zip(&expansion.coefficients) {
            let position = position[centre as usize];
            let run = &mut runs[position / COMBINED_AT_ONCE];
            match run.spans.last_mut() {
                Some((last, span)) if *last == number => span.end += 1,
                _ => run.spans.push((number, run.places.len()..run.places.len() + 1)),
            }
            run.places.push((position % COMBINED_AT_ONCE) as u32);
            run.coefficients.push(T::from_f64(coefficient));
        }
    }
    runs
}
