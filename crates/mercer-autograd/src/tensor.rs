//! An array with a shape, and its place in a graph if it has one.

use std::fmt;
use std::sync::Arc;

use mercer_linalg::network::{Buffer, PackedWeights};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::node::Node;
use crate::{Error, Float, MAX_VALUES};

/// Numbers in row-major order. A clone shares them until one of the two is changed.
#[derive(Clone)]
pub struct Tensor<T: Float = f32> {
    shape: Vec<usize>,
    storage: Arc<Storage<T>>,
    pub(crate) node: Option<Arc<Node>>,
}

struct Storage<T> {
    values: Buffer<T>,
    /// The values packed as weights, for the shape that this storage was made with.
    filters: PackedWeights<T>,
    shape: Vec<usize>,
}

impl<T: Float> Storage<T> {
    fn new(values: Buffer<T>, shape: &[usize]) -> Self {
        Self { values, filters: PackedWeights::default(), shape: shape.into() }
    }
}

impl<T: Float> Clone for Storage<T> {
    fn clone(&self) -> Self {
        Self::new(self.values[..].into(), &self.shape)
    }
}

/// The number of values in a shape. Each axis is held to the limit, even beside one of 0.
pub(crate) fn count(shape: &[usize]) -> Result<usize, Error> {
    let size = shape.iter().try_fold(1_usize, |size, &len| size.checked_mul(len.max(1)));
    let fits = size.is_some_and(|size| size <= MAX_VALUES);
    if fits { Ok(shape.iter().product()) } else { Err(Error::TooLarge(shape.into())) }
}

impl<T: Float> Tensor<T> {
    /// Copies `values`.
    pub fn new(shape: &[usize], values: &[T]) -> Result<Self, Error> {
        if count(shape)? != values.len() {
            return Err(Error::shapes("new", &[values.len()], shape));
        }
        Self::build(shape, |out| out.copy_from_slice(values))
    }

    /// `fill` must write every value: it is handed whatever the memory last held.
    pub fn build(shape: &[usize], fill: impl FnOnce(&mut [T])) -> Result<Self, Error> {
        Ok(Self::filled(shape, count(shape)?, fill))
    }

    /// All 0.
    pub fn zeros(shape: &[usize]) -> Result<Self, Error> {
        Self::build(shape, |out| out.fill(T::ZERO))
    }

    /// One number, with no axes.
    pub fn scalar(value: T) -> Self {
        Self::filled(&[], 1, |out| out[0] = value)
    }

    fn filled(shape: &[usize], len: usize, fill: impl FnOnce(&mut [T])) -> Self {
        let mut storage = Storage::new(Buffer::stale(len), shape);
        fill(&mut storage.values);
        Self { shape: shape.into(), storage: Arc::new(storage), node: None }
    }

    /// As [`build`](Self::build), in this tensor's shape.
    pub fn build_like(&self, fill: impl FnOnce(&mut [T])) -> Self {
        Self::filled(&self.shape, self.values().len(), fill)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The numbers.
    pub fn values(&self) -> &[T] {
        &self.storage.values
    }

    /// The numbers, to change. A graph that used them keeps the old ones.
    pub fn values_mut(&mut self) -> &mut [T] {
        let storage = Arc::make_mut(&mut self.storage);
        storage.filters = PackedWeights::default();
        &mut storage.values
    }

    /// The number in a tensor that has just one.
    pub fn item(&self) -> Result<T, Error> {
        match self.values() {
            &[value] => Ok(value),
            _ => Err(Error::shape("item", "one value", &self.shape)),
        }
    }

    /// The same numbers, as a new variable that gradients can be taken at.
    #[doc(alias = "requires_grad")]
    pub fn tracked(self) -> Self {
        Self { node: Some(Node::new(None, Vec::new())), ..self }
    }

    /// The same numbers, as a constant.
    #[doc(alias("detach", "no_grad"))]
    pub fn detached(&self) -> Self {
        Self { shape: self.shape.clone(), storage: self.storage.clone(), node: None }
    }

    /// Whether a gradient can flow back through it.
    pub fn is_tracked(&self) -> bool {
        self.node.is_some()
    }

    /// The same numbers as a constant of another shape, which has as many.
    pub(crate) fn viewed_as(&self, shape: &[usize]) -> Self {
        Self { shape: shape.into(), storage: self.storage.clone(), node: None }
    }

    /// Where packed forms of these weights may be kept until they change.
    pub(crate) fn filters(&self) -> Option<&PackedWeights<T>> {
        (self.shape == self.storage.shape).then_some(&self.storage.filters)
    }

    /// The lengths before, of and after an axis.
    pub(crate) fn around(&self, operation: &'static str, axis: usize) -> Result<[usize; 3], Error> {
        match self.shape.split_at_checked(axis) {
            Some((before, [len, after @ ..])) => {
                Ok([before.iter().product(), *len, after.iter().product()])
            }
            _ => Err(Error::Axis { operation, axis, shape: self.shape.clone() }),
        }
    }

    /// As a matrix, with the last axis as its columns, of which it must have some.
    pub(crate) fn as_matrix(&self, operation: &'static str) -> Result<[usize; 2], Error> {
        match self.shape.last() {
            Some(&width @ 1..) => Ok([self.values().len() / width, width]),
            _ => Err(Error::shape(operation, "a last axis that is not empty", &self.shape)),
        }
    }

    /// This shape with another length on one axis.
    pub(crate) fn shape_with(&self, axis: usize, len: usize) -> Vec<usize> {
        let mut shape = self.shape.clone();
        shape[axis] = len;
        shape
    }
}

impl<T: Float> PartialEq for Tensor<T> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.values() == other.values()
    }
}

impl<T: Float> fmt::Debug for Tensor<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.values().split_at(self.values().len().min(16));
        let more = if rest.is_empty() { "" } else { " …" };
        write!(formatter, "Tensor{:?} {shown:?}{more}", self.shape)
    }
}

/// A tensor's shape and values, as they are saved.
#[derive(Deserialize)]
#[serde(bound = "T: Float")]
struct Saved<T>(Vec<usize>, #[serde(with = "mercer_linalg::long_vec")] Vec<T>);

impl<T: Float> Serialize for Tensor<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.shape, self.values()).serialize(serializer)
    }
}

impl<'de, T: Float> Deserialize<'de> for Tensor<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::<T>(shape, values) = Saved::deserialize(deserializer)?;
        Self::new(&shape, &values).map_err(serde::de::Error::custom)
    }
}
