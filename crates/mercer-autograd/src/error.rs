use crate::Window;

/// The most values in one tensor.
pub const MAX_VALUES: usize = u32::MAX as usize;

/// Why an operation cannot be done on these tensors.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("{operation}: the shape {left:?} does not fit {right:?}")]
    Shapes { operation: &'static str, left: Vec<usize>, right: Vec<usize> },
    #[error("{operation}: expected {expected}, not the shape {shape:?}")]
    Shape { operation: &'static str, expected: &'static str, shape: Vec<usize> },
    #[error("{operation}: the shape {shape:?} has no axis {axis}")]
    Axis { operation: &'static str, axis: usize, shape: Vec<usize> },
    #[error("{operation}: {index} is not below {count}")]
    Index { operation: &'static str, index: usize, count: usize },
    #[error("{operation}: {window:?} does not fit the shape {shape:?}")]
    Window { operation: &'static str, window: Window, shape: Vec<usize> },
    #[error("a tensor of shape {0:?} is past the limit of {MAX_VALUES} values")]
    TooLarge(Vec<usize>),
    #[error("this was computed from no tracked tensor, so it has no gradient")]
    NotTracked,
    #[error("an operation's `backward` gave no gradient to its input {0}")]
    NoGradient(usize),
}

impl Error {
    /// Two shapes that do not go together.
    pub fn shapes(operation: &'static str, left: &[usize], right: &[usize]) -> Self {
        Self::Shapes { operation, left: left.into(), right: right.into() }
    }

    /// One shape that is not as `expected`.
    pub fn shape(operation: &'static str, expected: &'static str, shape: &[usize]) -> Self {
        Self::Shape { operation, expected, shape: shape.into() }
    }
}

pub(crate) fn require_same(
    operation: &'static str,
    left: &[usize],
    right: &[usize],
) -> Result<(), Error> {
    if left == right { Ok(()) } else { Err(Error::shapes(operation, left, right)) }
}

pub(crate) fn require_below(
    operation: &'static str,
    indices: &[usize],
    count: usize,
) -> Result<(), Error> {
    let outside = indices.iter().find(|&&index| index >= count);
    outside.map_or(Ok(()), |&index| Err(Error::Index { operation, index, count }))
}
