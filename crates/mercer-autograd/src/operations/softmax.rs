//! pᵢ = exp xᵢ / Σ exp xⱼ along the last axis, with the largest x taken from each first.

use mercer_linalg::threads::job_size;

use super::reduction::total;
use crate::loops::each;
use crate::{Backward, Error, Float, Operation, Tensor};

/// Writes p, and returns the largest x and ln Σ exp(xⱼ − that). Their sum is ln Σ exp xⱼ, but
/// would round away what matters beside a large score.
#[inline(always)]
pub(super) fn softmax<T: Float>(x: &[T], p: &mut [T]) -> (T, T) {
    let largest = x.iter().fold(x[0], |largest, &x| if x > largest { x } else { largest });
    for (p, &x) in p.iter_mut().zip(x) {
        *p = (x - largest).exp_nonpositive();
    }
    let sum = total(p);
    let inverse = T::ONE / sum;
    p.iter_mut().for_each(|p| *p *= inverse);
    (largest, T::from_f64(sum.into().ln()))
}

/// Runs `work` on each row of `out`, with the same row of `source`.
fn each_row<T: Float>(
    out: &mut [T],
    source: &Tensor<T>,
    width: usize,
    work: impl Fn(&mut [T], &[T]) + Sync,
) {
    let size = job_size(out.len() / width, 8 * width) * width;
    each(
        out.chunks_mut(size).zip(source.values().chunks(size)),
        #[inline(always)]
        |(out, source)| {
            for (out, source) in out.chunks_mut(width).zip(source.chunks(width)) {
                work(out, source);
            }
        },
    );
}

struct Softmax {
    is_logarithm: bool,
}

impl<T: Float> Operation<T> for Softmax {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let [_, width] = inputs[0].as_matrix("softmax")?;
        Ok(inputs[0].build_like(|y| {
            each_row(
                y,
                &inputs[0],
                width,
                #[inline(always)]
                |y, x| {
                    let (largest, rest) = softmax(x, y);
                    if self.is_logarithm {
                        y.iter_mut().zip(x).for_each(|(y, &x)| *y = x - largest - rest);
                    }
                },
            );
        }))
    }

    /// ∂x = p ⊙ (∂p − p·∂p). For y = ln p it is ∂y − pΣ∂y.
    fn backward(&self, mut gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let [_, width] = gradient.as_matrix("softmax")?;
        each_row(
            gradient.values_mut(),
            pass.output,
            width,
            #[inline(always)]
            |gradient, y| {
                if !self.is_logarithm {
                    gradient.iter_mut().zip(y).for_each(|(gradient, &p)| *gradient *= p);
                }
                let sum = total(gradient);
                for (gradient, &y) in gradient.iter_mut().zip(y) {
                    *gradient =
                        *gradient - sum * if self.is_logarithm { y.exp_nonpositive() } else { y };
                }
            },
        );
        pass.give(0, || Ok(gradient))
    }
}

impl<T: Float> Tensor<T> {
    /// Scores to probabilities, along the last axis. A score of −∞ masks its place.
    #[inline(never)]
    pub fn softmax(&self) -> Result<Self, Error> {
        Self::apply(Softmax { is_logarithm: false }, &[self])
    }

    /// Their logarithms.
    #[inline(never)]
    pub fn log_softmax(&self) -> Result<Self, Error> {
        Self::apply(Softmax { is_logarithm: true }, &[self])
    }
}
