//! w·x + b at dense rows, with the functions across the vector lanes.
//!
//! A sum goes column by column, as a sparse row's does, so that both give the same bits.

use mercer_linalg::simd::{MAX_LANES, Simd, Task, Vector};
use mercer_linalg::threads::par_for_each;
use mercer_linalg::{Element, InstructionSet};

/// Rows scored together, so that no sum waits for its own last term.
const ROWS: usize = 6;

/// How many rows, of so many operations each, are worth waking a thread for.
pub(crate) fn job_rows(operations: usize) -> usize {
    (128 << 10) / operations.max(1) + 1
}

/// The places that each column's weights take, for so many functions: whole registers.
pub(crate) fn stride(count: usize) -> usize {
    if count == 1 { 1 } else { count.next_multiple_of(8) }
}

/// Writes each row's scores. `weights` has a [`stride`] for each column of `values`.
pub(crate) fn write<T: Element>(weights: &[f64], biases: &[f64], values: &[T], scores: &mut [f64]) {
    let (count, width) = (biases.len(), weights.len() / stride(biases.len()));
    let set = if count == 1 { InstructionSet::PORTABLE } else { InstructionSet::current() };
    let step = job_rows(width * count.div_ceil(8)).next_multiple_of(4 * ROWS);
    let parts = scores.chunks_mut(step * count).zip(values.chunks(step * width));
    par_for_each(parts, |(scores, values)| set.run(Scores { weights, biases, values, scores }));
}

struct Scores<'a, T> {
    weights: &'a [f64],
    biases: &'a [f64],
    values: &'a [T],
    scores: &'a mut [f64],
}

impl<T: Element> Task for Scores<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { weights, biases, values, scores } = self;
        let (count, lanes) = (biases.len(), Vector::<S, f64>::LANES);
        let (width, last) = (weights.len() / stride(count), scores.len() / count - 1);
        // Rows that lie far apart are so many streams, which the processor reads ahead.
        let spacing = last / ROWS + 1;
        for start in 0..spacing {
            let rows: [_; ROWS] = std::array::from_fn(|at| last.min(start + at * spacing));
            let x = rows.map(|row| &values[row * width..][..width]);
            for first in (0..count).step_by(lanes) {
                let mut sums = [Vector::<S, f64>::splat(simd, 0.0); ROWS];
                for (column, weights) in (0..width).zip(weights.chunks_exact(stride(count))) {
                    let w = Vector::load(simd, &weights[first..]);
                    for (sum, x) in sums.iter_mut().zip(x) {
                        *sum = *sum + w * Vector::splat(simd, x[column].into());
                    }
                }
                for (row, sum) in rows.into_iter().zip(sums) {
                    let (mut own, to) = ([0.0; MAX_LANES], &mut scores[row * count + first..]);
                    sum.store(&mut own);
                    let terms = own[..lanes].iter().zip(&biases[first..]);
                    to.iter_mut().zip(terms).for_each(|(score, (sum, b))| *score = sum + b);
                }
            }
        }
    }
}
