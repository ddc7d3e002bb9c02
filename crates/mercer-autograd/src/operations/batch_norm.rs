//! Batch normalisation (Ioffe and Szegedy 2015), for each channel of the last axis:
//!
//! ```text
//! x̂ = (x − mean)/σ,  σ = √(variance + ε)        y = f(γx̂ + β + shortcut)
//! ```
//!
//! With δ = f′ ⊙ ∂y, the gradients are ∂β = Σδ, ∂γ = Σδx̂ and ∂x = (γ/σ)(δ − (∂β + x̂∂γ)/n). The
//! last part comes from the batch's own moments, and is absent where others are used.

use mercer_linalg::threads::job_size;

use crate::error::require_same;
use crate::loops::{add_columns, add_to, cut, each, partial_sums};
use crate::{Activation, Backward, Error, Float, Operation, Tensor};

/// The mean and the variance of each channel.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Moments<T: Float> {
    pub mean: Tensor<T>,
    pub variance: Tensor<T>,
}

/// The settings of one [`batch_norm`](Tensor::batch_norm).
#[derive(Clone, Copy, Debug)]
pub struct Norm<'a, T: Float> {
    /// γ.
    pub scale: &'a Tensor<T>,
    /// β.
    pub shift: &'a Tensor<T>,
    /// The moments to use, as in inference. With none, the batch's own are.
    pub moments: Option<&'a Moments<T>>,
    /// ε.
    pub epsilon: f64,
    /// Added before the activation, as in a residual network.
    pub shortcut: Option<&'a Tensor<T>>,
    /// f.
    pub activation: Activation,
}

/// Each job finds its own rows' moments while they are in the cache, and these are then pooled.
fn moments<T: Float>(x: &Tensor<T>) -> Result<Moments<T>, Error> {
    let [rows, width] = x.as_matrix("batch_norm")?;
    let jobs = x.values().chunks(job_size(rows, 2 * width) * width);
    let parts = partial_sums(
        jobs.clone(),
        2 * width,
        #[inline(always)]
        |x, part: &mut [T]| {
            let (means, squares) = part.split_at_mut(width);
            add_columns(means, x);
            means.iter_mut().for_each(|sum| *sum = *sum / T::from_f64((x.len() / width) as f64));
            for row in x.chunks_exact(width) {
                for ((square, &x), &mean) in squares.iter_mut().zip(row).zip(&*means) {
                    *square += (x - mean) * (x - mean);
                }
            }
        },
    );
    let parts = || parts.chunks(2 * width).zip(jobs.clone().map(|job| (job.len() / width) as f64));
    let pooled = |term: &dyn Fn(usize, f64, f64, f64) -> f64| {
        Tensor::build(&[width], |out| {
            for (channel, out) in out.iter_mut().enumerate() {
                let terms = parts().map(|(part, count)| {
                    term(channel, count, part[channel].into(), part[width + channel].into())
                });
                *out = T::from_f64(terms.sum::<f64>() / rows as f64);
            }
        })
    };
    let mean: Tensor<T> = pooled(&|_, count, mean, _| count * mean)?;
    let variance = pooled(&|channel, count, own, square| {
        square + count * (own - mean.values()[channel].into()).powi(2)
    })?;
    Ok(Moments { mean, variance })
}

struct BatchNorm<T: Float> {
    mean: Tensor<T>,
    /// 1/σ.
    precision: Tensor<T>,
    are_moments_own: bool,
    activation: Activation,
}

impl<T: Float> Operation<T> for BatchNorm<T> {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, [rows, width]) = (&inputs[0], inputs[0].as_matrix("batch_norm")?);
        for each_channel in [&inputs[1], &inputs[2], &self.mean, &self.precision] {
            require_same("batch_norm", &[width], each_channel.shape())
                .map_err(|_| Error::shapes("batch_norm", x.shape(), each_channel.shape()))?;
        }
        inputs[3..].iter().try_for_each(|it| require_same("shortcut", x.shape(), it.shape()))?;
        let (gains, size) = (inputs[1].mul(&self.precision)?, job_size(rows, 2 * width) * width);
        let [mean, gains, shifts] = [&self.mean, &gains, &inputs[2]].map(Tensor::values);
        Ok(x.build_like(|y| {
            each(
                (0..).step_by(size).zip(y.chunks_mut(size)),
                #[inline(always)]
                |(first, y)| {
                    for (first, y) in (first..).step_by(width).zip(y.chunks_exact_mut(width)) {
                        let [x, mean, gains, shifts] =
                            cut([&x.values()[first..], mean, gains, shifts], y.len());
                        for c in 0..y.len() {
                            y[c] = (x[c] - mean[c]) * gains[c] + shifts[c];
                        }
                        if let Some(shortcut) = inputs.get(3) {
                            add_to(y, &shortcut.values()[first..]);
                        }
                        self.activation.apply(y);
                    }
                },
            );
        }))
    }

    fn backward(&self, mut delta: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, y, [rows, width]) = (&pass.inputs[0], pass.output, delta.as_matrix("batch_norm")?);
        let (mean, size) = (&self.mean.values()[..width], job_size(rows, 2 * width) * width);
        let jobs = delta.values_mut().chunks_mut(size).zip(x.values().chunks(size));
        let parts = partial_sums(
            jobs.zip(y.values().chunks(size)),
            2 * width,
            #[inline(always)]
            |((delta, x), y), part: &mut [T]| {
                self.activation.pull_back(y, delta);
                let (plain, weighted) = part.split_at_mut(width);
                add_columns(plain, delta);
                for (delta, x) in delta.chunks_exact(width).zip(x.chunks_exact(width)) {
                    let [delta, x, mean] = cut([delta, x, mean], weighted.len());
                    for c in 0..weighted.len() {
                        weighted[c] += delta[c] * (x[c] - mean[c]);
                    }
                }
            },
        );
        let sums =
            Tensor::new(&[parts.len() / width / 2, 2, width], &parts)?.summed_to(&[2, width])?;
        let d_shift = Tensor::new(&[width], &sums.values()[..width])?;
        let d_scale = Tensor::new(&[width], &sums.values()[width..])?.mul(&self.precision)?;

        let gains = pass.inputs[1].mul(&self.precision)?;
        let share = if self.are_moments_own { 1.0 / rows as f64 } else { 0.0 };
        let (mean_term, variance_term) =
            (d_shift.scale(share)?, d_scale.mul(&self.precision)?.scale(share)?);
        let [gains, mean_term, variance_term] =
            [&gains, &mean_term, &variance_term].map(Tensor::values);
        pass.give(0, || {
            Ok(x.build_like(|d_x| {
                each(
                    d_x.chunks_mut(size)
                        .zip(delta.values().chunks(size).zip(x.values().chunks(size))),
                    #[inline(always)]
                    |(d_x, (delta, x))| {
                        let rows = delta.chunks_exact(width).zip(x.chunks_exact(width));
                        for (d_x, (delta, x)) in d_x.chunks_exact_mut(width).zip(rows) {
                            let [delta, x, mean, gains, mean_term, variance_term] =
                                cut([delta, x, mean, gains, mean_term, variance_term], d_x.len());
                            for c in 0..d_x.len() {
                                d_x[c] = gains[c]
                                    * (delta[c]
                                        - mean_term[c]
                                        - (x[c] - mean[c]) * variance_term[c]);
                            }
                        }
                    },
                );
            }))
        })?;
        pass.give(1, || Ok(d_scale))?;
        pass.give(2, || Ok(d_shift))?;
        pass.give(3, || Ok(delta))
    }
}

impl<T: Float> Tensor<T> {
    /// Normalises each channel of the last axis over all the other axes. Also returns the moments
    /// that it used, which are constants.
    #[inline(never)]
    pub fn batch_norm(&self, norm: Norm<'_, T>) -> Result<(Self, Moments<T>), Error> {
        let Norm { scale, shift, epsilon, shortcut, activation, .. } = norm;
        let used = norm.moments.map_or_else(|| moments(self), |given| Ok(given.clone()))?;
        let precision = used.variance.build_like(|out| {
            for (out, &variance) in out.iter_mut().zip(used.variance.values()) {
                *out = T::from_f64((variance.into() + epsilon).sqrt().recip());
            }
        });
        let are_moments_own = norm.moments.is_none();
        let operation =
            BatchNorm { mean: used.mean.detached(), precision, are_moments_own, activation };
        let inputs: Vec<_> = [self, scale, shift].into_iter().chain(shortcut).collect();
        Ok((Self::apply(operation, &inputs)?, used))
    }
}
