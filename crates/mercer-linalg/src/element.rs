//! The two precisions that a matrix can hold.

use serde::{Deserialize, Serialize};

/// The stored values of a [`Matrix`](crate::Matrix), row after row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// In single precision.
    F32(#[serde(with = "crate::long_vec")] Vec<f32>),
    /// In double precision.
    F64(#[serde(with = "crate::long_vec")] Vec<f64>),
}

/// The values of a matrix or row, in either precision.
#[derive(Clone, Copy, Debug)]
pub enum Either<Single, Double> {
    F32(Single),
    F64(Double),
}

/// Runs one expression on whichever precision an [`Either`] holds.
macro_rules! either {
    ($either:expr, $inner:pat => $body:expr) => {
        match $either {
            $crate::element::Either::F32($inner) => $body,
            $crate::element::Either::F64($inner) => $body,
        }
    };
}
pub(crate) use either;

pub(crate) type Slice<'a> = Either<&'a [f32], &'a [f64]>;

/// A type that a matrix can hold: `f32` or `f64`.
pub trait Element: Copy + Default + Into<f64> + Send + Sync + 'static {
    /// The nearest value of this type.
    fn from_f64(value: f64) -> Self;
    #[doc(hidden)]
    fn tag_slice(values: &[Self]) -> Slice<'_>;
    #[doc(hidden)]
    fn untag_slice(values: Slice<'_>) -> Option<&[Self]>;
    #[doc(hidden)]
    fn tag_vec(values: Vec<Self>) -> Values;
}

macro_rules! element {
    ($type:ty, $tag:ident) => {
        impl Element for $type {
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $type
            }
            fn tag_slice(values: &[Self]) -> Slice<'_> {
                Either::$tag(values)
            }
            fn untag_slice(values: Slice<'_>) -> Option<&[Self]> {
                if let Either::$tag(values) = values { Some(values) } else { None }
            }
            fn tag_vec(values: Vec<Self>) -> Values {
                Values::$tag(values)
            }
        }
    };
}
element!(f32, F32);
element!(f64, F64);
