//! The same numbers in another shape or order.

use mercer_linalg::sort;

use crate::strides::{Runs, strides};
use crate::tensor::count;
use crate::{Backward, Error, Float, Operation, Tensor};

struct Reshape(Vec<usize>);

impl<T: Float> Operation<T> for Reshape {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        if count(&self.0)? != inputs[0].values().len() {
            return Err(Error::shapes("reshape", inputs[0].shape(), &self.0));
        }
        Ok(inputs[0].viewed_as(&self.0))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let shape = pass.inputs[0].shape();
        pass.give(0, || Ok(gradient.viewed_as(shape)))
    }
}

struct Permute(Vec<usize>);

impl Permute {
    fn inverse(&self) -> Vec<usize> {
        let mut axes: Vec<_> = (0..self.0.len()).collect();
        sort::by_key(&mut axes, |&axis| self.0[axis]);
        axes
    }
}

impl<T: Float> Operation<T> for Permute {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let x = &inputs[0];
        if !self.inverse().iter().map(|&axis| self.0[axis]).eq(0..x.shape().len()) {
            return Err(Error::shapes("permute", x.shape(), &self.0));
        }
        let permuted = |old: &[usize]| -> Vec<_> { self.0.iter().map(|&axis| old[axis]).collect() };
        let shape = permuted(x.shape());
        let runs = Runs::new(&shape, [&permuted(&strides(x.shape()))]);
        Tensor::build(&shape, |y| {
            for (run, [start]) in y.chunks_mut(runs.len).zip(runs.starts()) {
                let x = &x.values()[start..];
                run.iter_mut().enumerate().for_each(|(place, y)| *y = x[place * runs.steps[0]]);
            }
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        pass.give(0, || gradient.permute(&self.inverse()))
    }
}

impl<T: Float> Tensor<T> {
    /// The same numbers in the same order, with no copy.
    #[inline(never)]
    pub fn reshape(&self, shape: &[usize]) -> Result<Self, Error> {
        Self::apply(Reshape(shape.into()), &[self])
    }

    /// Axis i of the result is axis `axes[i]` of this. A matrix's transpose is `permute(&[1, 0])`.
    #[doc(alias = "transpose")]
    #[inline(never)]
    pub fn permute(&self, axes: &[usize]) -> Result<Self, Error> {
        Self::apply(Permute(axes.into()), &[self])
    }
}
