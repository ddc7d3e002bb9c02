use crate::{Error, Float, Init, Module, Parameter, Parts, Pass, Tensor, parts};

/// A table with a learned row for each item. A step of training touches only the rows that it used.
#[derive(Debug)]
pub struct Embedding<T: Float = f32> {
    /// [items, width].
    pub weight: Parameter<T>,
}

impl<T: Float> Embedding<T> {
    /// A table whose entries start with a variance of 1.
    pub fn new(items: usize, width: usize, init: &mut Init) -> Result<Self, Error> {
        Ok(Self { weight: Parameter::new(init.uniform(&[items, width], 1.0)?) })
    }

    /// The rows of `items`, which are laid out as `shape`. The result has one more axis.
    pub fn look_up(
        &self,
        items: &[usize],
        shape: &[usize],
        pass: &Pass,
    ) -> Result<Tensor<T>, Error> {
        let rows = self.weight.get(pass).select(0, items)?;
        Ok(rows.reshape(&[shape, &rows.shape()[1..]].concat())?)
    }
}

impl<T: Float> Module<T> for Embedding<T> {
    fn parts(&self) -> Parts<'_, T> {
        parts![self: weight]
    }
}
