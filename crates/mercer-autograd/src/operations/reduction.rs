//! Sums, means and maxima.

use mercer_linalg::simd::sum_of_terms;

use crate::{Backward, Error, Float, Operation, Tensor};

/// Summed in `f64`.
#[inline(always)]
pub(super) fn total<T: Float>(values: &[T]) -> T {
    T::from_f64(sum_of_terms(values, values, |value, _| value))
}

/// Sums over the axes that are 1, or missing, in this shape.
struct Sum(Vec<usize>);

impl<T: Float> Operation<T> for Sum {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        inputs[0].summed_to(&self.0)
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let shape = pass.inputs[0].shape();
        pass.give(0, || Tensor::zeros(shape)?.add(&gradient))
    }
}

/// The largest along an axis, and where in the input each was first found.
struct Max(usize, Vec<usize>);

impl<T: Float> Operation<T> for Max {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (Self(axis, places), x) = (self, inputs[0].values());
        let [before, len @ (1..), after] = inputs[0].around("max", *axis)? else {
            return Err(Error::shape("max", "an axis that is not empty", inputs[0].shape()));
        };
        let best = |line: usize| {
            let first = line / after * len * after + line % after;
            let later = (1..len).map(|step| first + step * after);
            later
                .fold(first, |best, place| if is_greater(x[place], x[best]) { place } else { best })
        };
        *places = (0..before * after).map(best).collect();
        Tensor::build(&inputs[0].shape_with(*axis, 1), |y| {
            y.iter_mut().zip(places).for_each(|(y, place)| *y = x[*place])
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let d_x = pass.inputs[0].build_like(|d_x| {
            d_x.fill(T::ZERO);
            self.1.iter().zip(gradient.values()).for_each(|(&place, &d_y)| d_x[place] = d_y);
        });
        pass.give(0, || Ok(d_x))
    }
}

/// Whether `value` is the larger. NaN is, so that a maximum does not hide it.
#[inline(always)]
#[allow(clippy::eq_op)]
pub(super) fn is_greater<T: Float>(value: T, best: T) -> bool {
    (value > best) | (value != value)
}

impl<T: Float> Tensor<T> {
    /// The sum along `axis`, which stays, with the length 1.
    #[inline(never)]
    pub fn sum(&self, axis: usize) -> Result<Self, Error> {
        self.around("sum", axis)?;
        Self::apply(Sum(self.shape_with(axis, 1)), &[self])
    }

    /// The mean along `axis`, which stays, with the length 1.
    pub fn mean(&self, axis: usize) -> Result<Self, Error> {
        self.sum(axis)?.scale(1.0 / self.shape()[axis] as f64)
    }

    /// The largest along `axis`, which stays, with the length 1. The first of equals gets the gradient.
    #[inline(never)]
    pub fn max(&self, axis: usize) -> Result<Self, Error> {
        Self::apply(Max(axis, Vec::new()), &[self])
    }

    /// The sum of every entry.
    #[inline(never)]
    pub fn sum_all(&self) -> Result<Self, Error> {
        Self::apply(Sum(Vec::new()), &[self])
    }

    /// The mean of every entry.
    pub fn mean_all(&self) -> Result<Self, Error> {
        self.sum_all()?.scale(1.0 / self.values().len() as f64)
    }
}
