//! Taking tensors apart along an axis, and joining them.

use std::ops::Range;

use crate::error::{require_below, require_same};
use crate::loops::{add_to, update};
use crate::{Backward, Error, Float, Gradient, Operation, Tensor};

struct Select {
    axis: usize,
    indices: Vec<usize>,
}

impl Select {
    /// The input's and the output's place of each block of entries that moves as one.
    fn moves(
        &self,
        [before, len, after]: [usize; 3],
    ) -> impl Iterator<Item = (Range<usize>, usize)> {
        let sources = (0..before).flat_map(move |outer| {
            self.indices.iter().map(move |index| (outer * len + index) * after)
        });
        sources.enumerate().map(move |(number, source)| (source..source + after, number * after))
    }
}

impl<T: Float> Operation<T> for Select {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, lengths) = (&inputs[0], inputs[0].around("select", self.axis)?);
        require_below("select", &self.indices, lengths[1])?;
        Tensor::build(&x.shape_with(self.axis, self.indices.len()), |y| {
            for (from, to) in self.moves(lengths) {
                y[to..][..from.len()].copy_from_slice(&x.values()[from]);
            }
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, lengths) = (&pass.inputs[0], pass.inputs[0].around("select", self.axis)?);
        if self.axis == 0 {
            return pass.give(0, || Gradient::of_rows(&self.indices, gradient.values(), x));
        }
        let d_x = x.build_like(|d_x| {
            d_x.fill(T::ZERO);
            self.moves(lengths)
                .for_each(|(to, from)| add_to(&mut d_x[to], &gradient.values()[from..]));
        });
        pass.give(0, || Ok(d_x))
    }
}

/// A range of the first axis, which is one piece of memory.
struct Rows(Range<usize>);

impl<T: Float> Operation<T> for Rows {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, [_, _, width]) = (&inputs[0], inputs[0].around("slice", 0)?);
        Tensor::build(&x.shape_with(0, self.0.len()), |y| {
            update(y, &x.values()[self.0.start * width..], <[T]>::copy_from_slice)
        })
    }

    fn backward(&self, values: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        pass.give(0, || Ok(Gradient::Rows { rows: self.0.clone().collect(), values }))
    }
}

struct Concat(usize);

impl<T: Float> Operation<T> for Concat {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let first = inputs.first().ok_or(Error::shape("concat", "at least one tensor", &[]))?;
        let ([before, ..], mut len) = (first.around("concat", self.0)?, 0);
        for part in inputs {
            len += part.around("concat", self.0)?[1];
            require_same("concat", &first.shape_with(self.0, part.shape()[self.0]), part.shape())
                .map_err(|_| Error::shapes("concat", first.shape(), part.shape()))?;
        }
        Tensor::build(&first.shape_with(self.0, len), |y| {
            let mut place = 0;
            let parts = |outer| inputs.iter().map(move |part| (outer, part.values()));
            for (outer, part) in (0..before).flat_map(parts) {
                let size = part.len() / before;
                y[place..][..size].copy_from_slice(&part[outer * size..][..size]);
                place += size;
            }
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let mut end = 0;
        for (number, part) in pass.inputs.iter().enumerate() {
            let start = end;
            end += part.shape()[self.0];
            pass.give(number, || gradient.slice(self.0, start..end))?;
        }
        Ok(())
    }
}

impl<T: Float> Tensor<T> {
    /// These places along `axis`, in any order and any number of times. Along the first axis this
    /// is an embedding, and the gradient has only the rows that were taken.
    #[doc(alias = "index_select")]
    #[inline(never)]
    pub fn select(&self, axis: usize, indices: &[usize]) -> Result<Self, Error> {
        Self::apply(Select { axis, indices: indices.into() }, &[self])
    }

    /// A range of places along `axis`.
    #[doc(alias = "narrow")]
    #[inline(never)]
    pub fn slice(&self, axis: usize, range: Range<usize>) -> Result<Self, Error> {
        let [_, len, _] = self.around("slice", axis)?;
        require_below("slice", range.clone().next_back().as_slice(), len)?;
        if axis == 0 && !range.is_empty() {
            Self::apply(Rows(range), &[self])
        } else {
            self.select(axis, &range.collect::<Vec<_>>())
        }
    }

    /// Joins tensors that agree on every axis but `axis`.
    #[doc(alias = "cat")]
    #[inline(never)]
    pub fn concat(parts: &[&Self], axis: usize) -> Result<Self, Error> {
        Self::apply(Concat(axis), parts)
    }
}
