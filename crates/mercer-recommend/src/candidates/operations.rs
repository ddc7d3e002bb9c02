//! The two operations that the generator adds to the usual ones.

use mercer_linalg::simd::{sum_of_terms, vectorized};
use mercer_nn::{Backward, Float, Operation, Tensor, TensorError as Error};

/// For each bag of (row, weight), the weighted sum of those rows of a table.
pub(super) struct Average(pub(super) Vec<Vec<(u32, f32)>>);

#[inline(always)]
pub(super) fn add_scaled<T: Float>(sum: &mut [T], factor: T, row: &[T]) {
    for (sum, &value) in sum.iter_mut().zip(row) {
        *sum += factor * value;
    }
}

impl Average {
    /// Calls `add(out, start of a bag, start of a row, weight)` for every entry, on zeros.
    fn sums<T: Float>(
        &self,
        shape: &[usize],
        add: impl Fn(&mut [T], usize, usize, T),
    ) -> Result<Tensor<T>, Error> {
        let mut sums = Tensor::zeros(shape)?;
        let out = sums.values_mut();
        vectorized(
            #[inline(always)]
            || {
                for (number, bag) in self.0.iter().enumerate() {
                    for &(row, weight) in bag {
                        let weight = T::from_f64(weight.into());
                        add(out, number * shape[1], row as usize * shape[1], weight);
                    }
                }
            },
        );
        Ok(sums)
    }
}

impl<T: Float> Operation<T> for Average {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (table, width) = (inputs[0].values(), inputs[0].shape()[1]);
        self.sums(&[self.0.len(), width], |out, bag, row, weight| {
            add_scaled(&mut out[bag..][..width], weight, &table[row..]);
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (shape, gradient) = (pass.inputs[0].shape(), gradient.values());
        pass.give(0, || {
            self.sums(shape, |out, bag, row, weight| {
                add_scaled(&mut out[row..][..shape[1]], weight, &gradient[bag..]);
            })
        })
    }
}

/// Brings each row x to its own length ℓ: y = ℓx/‖x‖, so ∂x = ℓ(∂y − x(x·∂y)/‖x‖²)/‖x‖.
pub(super) struct Normalise(pub(super) Vec<f32>);

/// ‖x‖², kept from 0.
#[inline(always)]
fn square<T: Float>(x: &[T]) -> f64 {
    sum_of_terms(x, x, |x, z| x * z) + 1e-20
}

impl<T: Float> Operation<T> for Normalise {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, width) = (&inputs[0], inputs[0].shape()[1]);
        let rows = x.values().chunks(width).zip(&self.0);
        Ok(x.build_like(|y| {
            vectorized(
                #[inline(always)]
                || {
                    for (y, (x, &length)) in y.chunks_mut(width).zip(rows) {
                        let factor = T::from_f64(f64::from(length) / square(x).sqrt());
                        for (y, &x) in y.iter_mut().zip(x) {
                            *y = factor * x;
                        }
                    }
                },
            );
        }))
    }

    fn backward(&self, mut gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, width) = (&pass.inputs[0], pass.inputs[0].shape()[1]);
        let (gradients, rows) = (gradient.values_mut(), x.values().chunks(width).zip(&self.0));
        vectorized(
            #[inline(always)]
            || {
                for (gradients, (x, &length)) in gradients.chunks_mut(width).zip(rows) {
                    let square = square(x);
                    let along = T::from_f64(sum_of_terms(x, gradients, |x, z| x * z) / square);
                    let factor = T::from_f64(f64::from(length) / square.sqrt());
                    for (gradient, &x) in gradients.iter_mut().zip(x) {
                        *gradient = factor * (*gradient - along * x);
                    }
                }
            },
        );
        pass.give(0, || Ok(gradient))
    }
}

#[cfg(test)]
mod tests {
    use mercer_nn::gradient_error;

    use super::*;

    #[test]
    fn values_are_right_and_gradients_match_finite_differences() {
        let table = Tensor::new(&[3, 2], &[3.0, 4.0, -1.0, 0.0, 0.5, 2.0]).unwrap();
        let average = |x: &[Tensor<f64>]| {
            let bags = vec![vec![(0, 0.5), (2, 0.25)], vec![], vec![(0, 1.0)]];
            Tensor::apply(Average(bags), &[&x[0]])
        };
        let normalise =
            |x: &[Tensor<f64>]| Tensor::apply(Normalise(vec![10.0, 0.5, 1.0]), &[&x[0]]);
        let inputs = [table];
        assert_eq!(average(&inputs).unwrap().values(), [1.625, 2.5, 0.0, 0.0, 3.0, 4.0]);
        assert_eq!(normalise(&inputs).unwrap().values()[..4], [6.0, 8.0, -0.5, 0.0]);
        assert!(gradient_error(&inputs, average).unwrap() < 1e-7);
        assert!(gradient_error(&inputs, normalise).unwrap() < 1e-7);
    }
}
