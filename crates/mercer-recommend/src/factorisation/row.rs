//! One row's least squares, by conjugate gradients (Takács, Pilászy and Tikk, 2011).
//!
//! In the [basis](super::basis) of its turn, a row x has the loss ‖x‖² + Σ c(1 − x·y)² − (x·y)², summed
//! over its own pairs alone. That is least where Ax = b, with A = I + Σ(c − 1)yyᵀ and b = Σcy. A row
//! with n pairs is solved in n + 1 steps, and since A ⪰ I, no move gains more than ‖b − Ax‖².

use mercer_linalg::Aligned;
use mercer_linalg::simd::{Simd, Task, Vector};

use super::confidence::Weights;
use super::side::Measure;

/// The other side is about to move, so more would be wasted.
const STEPS: usize = 3;

/// A block of rows. It measures them, and then replaces each by `factor` times its step.
pub(super) struct Rows<'a> {
    pub(super) weights: &'a Weights,
    /// The number of the first, among the weights' rows.
    pub(super) first: usize,
    pub(super) rows: &'a mut [f32],
    pub(super) others: &'a [f32],
    pub(super) width: usize,
    pub(super) factor: f32,
}

impl Task for Rows<'_> {
    type Output = Measure;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Measure {
        let Self { weights, first, rows, others, width, factor } = self;
        let (mut scratch, mut measure) = (Aligned::zeros(3 * width), Measure::default());
        let (residual, rest) = scratch.split_at_mut(width);
        let (direction, image) = rest.split_at_mut(width);
        for (number, x) in (first..).zip(rows.chunks_exact_mut(width)) {
            let (columns, confidences) = weights.row(number);
            let pairs = Pairs { simd, columns, confidences, others };

            measure.loss += f64::from(dot(simd, x, x));
            combine(simd, residual, 0.0, -1.0, x);
            pairs.add_to(
                residual,
                x,
                #[inline(always)]
                |c, score| {
                    measure.loss += f64::from(c * (1.0 - score) * (1.0 - score) - score * score);
                    c * (1.0 - score) + score
                },
            );
            let mut remaining = dot(simd, residual, residual);
            measure.gain += f64::from(remaining);
            if factor == 0.0 {
                continue;
            }

            x.fill(0.0);
            direction.copy_from_slice(residual);
            for _ in 0..STEPS.min(columns.len() + 1) {
                // What is left is rounding, and its square would soon be subnormal.
                if remaining < 1e-20 {
                    break;
                }
                image.copy_from_slice(direction);
                pairs.add_to(
                    image,
                    direction,
                    #[inline(always)]
                    |c, score| (c - 1.0) * score,
                );
                let length = remaining / dot(simd, direction, image);
                combine(simd, x, 1.0, factor * length, direction);
                combine(simd, residual, 1.0, -length, image);
                let before = std::mem::replace(&mut remaining, dot(simd, residual, residual));
                combine(simd, direction, remaining / before, 1.0, residual);
            }
        }
        measure
    }
}

/// One row's pairs.
struct Pairs<'a, S> {
    simd: S,
    columns: &'a [u32],
    confidences: &'a [f32],
    others: &'a [f32],
}

impl<S: Simd> Pairs<'_, S> {
    /// `sum` += Σ `weight`(c, x·y) y.
    #[inline(always)]
    fn add_to(&self, sum: &mut [f32], x: &[f32], mut weight: impl FnMut(f32, f32) -> f32) {
        let (fours, rest) = self.columns.as_chunks::<4>();
        let (confidences, others) = self.confidences.as_chunks::<4>();
        for (at, &columns) in fours.iter().enumerate() {
            self.add_group(columns, confidences[at], sum, x, &mut weight);
        }
        for (at, &column) in rest.iter().enumerate() {
            self.add_group([column], [others[at]], sum, x, &mut weight);
        }
    }

    /// Several pairs at once share the loads of x and of the sum, and wait for memory together.
    #[inline(always)]
    // It counts by index, since the compiler leaves `zip` out of line.
    fn add_group<const N: usize>(
        &self,
        columns: [u32; N],
        confidences: [f32; N],
        sum: &mut [f32],
        x: &[f32],
        weight: &mut impl FnMut(f32, f32) -> f32,
    ) {
        let (simd, width) = (self.simd, x.len());
        let (mut ys, sum) = ([x; N], &mut sum[..width]);
        for pair in 0..N {
            ys[pair] = &self.others[columns[pair] as usize * width..][..width];
        }
        let mut scores = [Vector::<S, f32>::splat(simd, 0.0); N];
        for at in registers::<S>(width) {
            let x = Vector::load(simd, &x[at..]);
            for pair in 0..N {
                scores[pair] = Vector::load(simd, &ys[pair][at..]).mul_add(x, scores[pair]);
            }
        }
        for pair in 0..N {
            scores[pair] = Vector::splat(simd, weight(confidences[pair], scores[pair].sum()));
        }
        for at in registers::<S>(width) {
            let mut total = Vector::load(simd, &sum[at..]);
            for pair in 0..N {
                total = Vector::load(simd, &ys[pair][at..]).mul_add(scores[pair], total);
            }
            total.store(&mut sum[at..]);
        }
    }
}

/// Where each register's worth of a vector starts.
#[inline(always)]
fn registers<S: Simd>(width: usize) -> impl Iterator<Item = usize> {
    (0..width / Vector::<S, f32>::LANES).map(|register| register * Vector::<S, f32>::LANES)
}

#[inline(always)]
fn dot<S: Simd>(simd: S, x: &[f32], z: &[f32]) -> f32 {
    let mut sum = Vector::<S, f32>::splat(simd, 0.0);
    for at in registers::<S>(x.len()) {
        sum = Vector::load(simd, &x[at..]).mul_add(Vector::load(simd, &z[at..]), sum);
    }
    sum.sum()
}

/// x ← ax + bz.
#[inline(always)]
fn combine<S: Simd>(simd: S, x: &mut [f32], a: f32, b: f32, z: &[f32]) {
    let (a, b) = (Vector::<S, f32>::splat(simd, a), Vector::splat(simd, b));
    for at in registers::<S>(x.len()) {
        let scaled = Vector::load(simd, &x[at..]) * a;
        Vector::load(simd, &z[at..]).mul_add(b, scaled).store(&mut x[at..]);
    }
}
