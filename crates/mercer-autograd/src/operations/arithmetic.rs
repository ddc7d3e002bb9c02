//! The four operations on two tensors, with broadcasting.

use mercer_linalg::simd::vectorized;

use crate::loops::add_to;
use crate::strides::{Runs, broadcast, repeated};
use crate::{Backward, Error, Float, Operation, Tensor};

#[derive(Clone, Copy)]
enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
}

impl<T: Float> Operation<T> for Arithmetic {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        match self {
            Self::Add => combine("add", inputs, |a, b| a + b),
            Self::Sub => combine("sub", inputs, |a, b| a - b),
            Self::Mul => combine("mul", inputs, |a, b| a * b),
            Self::Div => combine("div", inputs, |a, b| a / b),
        }
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (a, b, y) = (&pass.inputs[0], &pass.inputs[1], pass.output);
        pass.give(0, || match self {
            Self::Add | Self::Sub => gradient.summed_to(a.shape()),
            Self::Mul => gradient.mul(b)?.summed_to(a.shape()),
            Self::Div => gradient.div(b)?.summed_to(a.shape()),
        })?;
        pass.give(1, || match self {
            Self::Add => gradient.summed_to(b.shape()),
            Self::Sub => gradient.summed_to(b.shape())?.scale(-1.0),
            Self::Mul => gradient.mul(a)?.summed_to(b.shape()),
            Self::Div => gradient.mul(y)?.summed_to(b.shape())?.div(b)?.scale(-1.0),
        })
    }
}

fn combine<T: Float>(
    name: &'static str,
    inputs: &[Tensor<T>],
    f: impl Fn(T, T) -> T,
) -> Result<Tensor<T>, Error> {
    let (a, b) = (&inputs[0], &inputs[1]);
    let shape = broadcast(name, a.shape(), b.shape())?;
    Tensor::build(&shape, |out| {
        let [left, right] = [a, b].map(|x| repeated(x.shape(), shape.len()));
        let runs = Runs::new(&shape, [&left, &right]);
        vectorized(
            #[inline(always)]
            || {
                for (out, [i, j]) in out.chunks_mut(runs.len).zip(runs.starts()) {
                    let (out, a, b) = (out.iter_mut(), &a.values()[i..], &b.values()[j..]);
                    match runs.steps {
                        [0, _] => out.zip(b).for_each(|(out, &b)| *out = f(a[0], b)),
                        [_, 0] => out.zip(a).for_each(|(out, &a)| *out = f(a, b[0])),
                        _ => out.zip(a).zip(b).for_each(|((out, &a), &b)| *out = f(a, b)),
                    }
                }
            },
        );
    })
}

impl<T: Float> Tensor<T> {
    /// The sum. As in NumPy, an axis that is 1 or missing in one tensor is repeated to fit the other.
    #[inline(never)]
    pub fn add(&self, other: &Self) -> Result<Self, Error> {
        Self::apply(Arithmetic::Add, &[self, other])
    }

    /// The difference, broadcast likewise.
    #[inline(never)]
    pub fn sub(&self, other: &Self) -> Result<Self, Error> {
        Self::apply(Arithmetic::Sub, &[self, other])
    }

    /// The product of each pair of entries, broadcast likewise.
    #[inline(never)]
    pub fn mul(&self, other: &Self) -> Result<Self, Error> {
        Self::apply(Arithmetic::Mul, &[self, other])
    }

    /// The quotient, broadcast likewise.
    #[inline(never)]
    pub fn div(&self, other: &Self) -> Result<Self, Error> {
        Self::apply(Arithmetic::Div, &[self, other])
    }

    /// Undoes a broadcast from `shape`, by summing what was repeated.
    pub(super) fn summed_to(&self, shape: &[usize]) -> Result<Self, Error> {
        if self.shape() == shape {
            return Ok(self.clone());
        }
        let runs = Runs::new(self.shape(), [&repeated(shape, self.shape().len())]);
        Self::build(shape, |sums| {
            sums.fill(T::ZERO);
            vectorized(
                #[inline(always)]
                || {
                    for (run, [start]) in self.values().chunks(runs.len).zip(runs.starts()) {
                        match runs.steps {
                            [0] => sums[start] += super::reduction::total(run),
                            _ => add_to(&mut sums[start..], run),
                        }
                    }
                },
            );
        })
    }
}
