//! Gradients, whole or for a few rows.

use std::collections::BTreeMap;

use mercer_linalg::threads::{job_size, par_for_each};

use crate::error::{require_below, require_same};
use crate::loops::{add_to, update};
use crate::{Error, Float, Tensor};

/// The gradient at one tensor.
#[derive(Clone, Debug, PartialEq)]
pub enum Gradient<T: Float> {
    /// In the tensor's own shape.
    Dense(Tensor<T>),
    /// 0 but for some places along the first axis, as an embedding's is.
    Rows {
        /// Those places, strictly rising.
        rows: Vec<usize>,
        /// The gradient at each.
        values: Tensor<T>,
    },
}

impl<T: Float> From<Tensor<T>> for Gradient<T> {
    fn from(tensor: Tensor<T>) -> Self {
        Self::Dense(tensor)
    }
}

impl<T: Float> Gradient<T> {
    /// Sums the rows of `values`, each `width` long, that belong to the same place.
    pub(crate) fn of_rows(places: &[usize], values: &[T], like: &Tensor<T>) -> Result<Self, Error> {
        let mut rows = places.to_vec();
        rows.sort_unstable();
        rows.dedup();
        let mut sums = Tensor::zeros(&like.shape_with(0, rows.len()))?;
        let (width, out) = (like.shape()[1..].iter().product::<usize>(), sums.values_mut());
        for (place, values) in places.iter().zip(values.chunks(width.max(1))) {
            add_to(&mut out[rows.partition_point(|row| row < place) * width..], values);
        }
        Ok(Self::Rows { rows, values: sums })
    }

    /// The numbers that it stores.
    pub fn stored(&self) -> &Tensor<T> {
        let (Self::Dense(values) | Self::Rows { values, .. }) = self;
        values
    }

    /// Multiplies it by `factor`.
    pub fn scale(&mut self, factor: T) {
        let (Self::Dense(values) | Self::Rows { values, .. }) = self;
        update(values.values_mut(), &[], |values, _| {
            values.iter_mut().for_each(|value| *value *= factor)
        });
    }

    #[inline(never)]
    pub(crate) fn check(&self, shape: &[usize]) -> Result<(), Error> {
        match (self, shape) {
            (Self::Rows { rows, values }, [count, rest @ ..])
                if rows.is_sorted_by(|a, b| a < b) =>
            {
                require_below("backward", rows, *count)?;
                require_same("backward", values.shape(), &[&[rows.len()], rest].concat())
            }
            (Self::Rows { .. }, _) => {
                Err(Error::shape("backward", "rows that rise strictly", shape))
            }
            (Self::Dense(values), _) => require_same("backward", values.shape(), shape),
        }
    }

    #[inline(never)]
    pub(crate) fn into_dense(self, like: &Tensor<T>) -> Tensor<T> {
        match self {
            Self::Dense(values) => values,
            Self::Rows { rows, values } => like.build_like(|out| {
                let width = like.shape()[1..].iter().product::<usize>().max(1);
                let group = job_size(out.len() / width, width);
                let jobs = (0..).step_by(group).zip(out.chunks_mut(group * width));
                let stored = |place: usize| &values.values()[place * width..][..width];
                par_for_each(jobs, |(first, out)| {
                    for (row, out) in (first..).zip(out.chunks_mut(width)) {
                        match rows.binary_search(&row) {
                            Ok(place) => out.copy_from_slice(stored(place)),
                            Err(_) => out.fill(T::ZERO),
                        }
                    }
                });
            }),
        }
    }

    pub(crate) fn add(&mut self, mut other: Self) -> Result<(), Error> {
        // The later arrival is the less likely to be shared, and so to need a copy.
        if matches!(other, Self::Dense(_)) {
            std::mem::swap(self, &mut other);
        }
        match (&mut *self, other) {
            (Self::Dense(sum), Self::Rows { rows, values }) => {
                let (out, width) =
                    (sum.values_mut(), values.shape()[1..].iter().product::<usize>());
                for (row, values) in rows.iter().zip(values.values().chunks(width.max(1))) {
                    add_to(&mut out[row * width..], values);
                }
            }
            (Self::Rows { rows, values }, Self::Rows { rows: more, values: others }) => {
                let all = [values.values(), others.values()].concat();
                *self = Self::of_rows(&[&rows[..], &more].concat(), &all, values)?;
            }
            (Self::Dense(sum) | Self::Rows { values: sum, .. }, Self::Dense(part)) => {
                update(sum.values_mut(), part.values(), add_to);
            }
        }
        Ok(())
    }
}

/// The gradient at each variable of a graph.
#[derive(Clone, Debug, Default)]
pub struct Gradients<T: Float = f32>(pub(crate) BTreeMap<u64, Gradient<T>>);

impl<T: Float> Gradients<T> {
    /// None if the result does not depend on `variable`.
    pub fn get(&self, variable: &Tensor<T>) -> Option<&Gradient<T>> {
        self.0.get(&variable.node.as_ref()?.number)
    }

    /// Takes it out, so that it can be changed with no copy.
    pub fn remove(&mut self, variable: &Tensor<T>) -> Option<Gradient<T>> {
        self.0.remove(&variable.node.as_ref()?.number)
    }

    /// The gradient in the variable's own shape, with 0 wherever there is none.
    pub fn dense(&self, variable: &Tensor<T>) -> Tensor<T> {
        match self.get(variable) {
            Some(gradient) => gradient.clone().into_dense(variable),
            None => variable.build_like(|out| out.fill(T::ZERO)),
        }
    }
}
