use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

/// One value for each row: a slice, array or `Vec` or, with its feature, a vector of ndarray's or
/// nalgebra's.
pub trait AsVector<T: Clone> {
    /// The values, copied if they are not adjacent.
    fn as_vector(&self) -> Cow<'_, [T]>;
}

macro_rules! slices {
    ($($list:ty $(where const $length:ident)?),*) => {$(
        impl<T: Clone $(, const $length: usize)?> AsVector<T> for $list {
            fn as_vector(&self) -> Cow<'_, [T]> {
                Cow::Borrowed(self)
            }
        }
    )*};
}
slices!([T], [T; N] where const N, Vec<T>, Cow<'_, [T]>);

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: Clone, V: AsVector<T> + ?Sized> AsVector<T> for $pointer {
            fn as_vector(&self) -> Cow<'_, [T]> {
                V::as_vector(self)
            }
        }
    )*};
}
pointers!(&V, &mut V, Box<V>, Rc<V>, Arc<V>);
