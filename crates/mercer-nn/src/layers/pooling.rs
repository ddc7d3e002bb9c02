//! Layers that shrink or flatten [image, row, column, channel].

use super::plain_layer;
use crate::{Float, Tensor, TensorError, Window};

/// The largest in each window.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "MaxPool2d")]
pub struct MaxPool(pub Window);

plain_layer!(MaxPool, |own, x, _| x.max_pool(own.0));

/// The same, with one more window where the stride would leave pixels over: PyTorch's `ceil_mode`.
#[derive(Clone, Copy, Debug)]
pub struct CeilMaxPool(pub Window);

plain_layer!(CeilMaxPool, |own, x, _| x.max_pool_ceil(own.0));

/// The mean of each window.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "AvgPool2d")]
pub struct AveragePool(pub Window);

plain_layer!(AveragePool, |own, x, _| x.average_pool(own.0));

/// Images or sequences as [item, place, channel].
fn places<T: Float>(x: &Tensor<T>) -> Result<Tensor<T>, TensorError> {
    match x.shape() {
        [items, middle @ .., channels] => x.reshape(&[*items, middle.iter().product(), *channels]),
        shape => Err(TensorError::shape("pooling", "at least [items, channels]", shape)),
    }
}

fn rows<T: Float>(x: &Tensor<T>) -> Result<Tensor<T>, TensorError> {
    x.reshape(&[x.shape()[0], x.shape()[1] * x.shape()[2]])
}

/// Each channel's mean over a whole image or sequence.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "AdaptiveAvgPool2d")]
pub struct GlobalAveragePool;

plain_layer!(GlobalAveragePool, |_, x, _| rows(&places(x)?.mean(1)?));

/// Each channel's largest over a whole image or sequence.
#[derive(Clone, Copy, Debug)]
pub struct GlobalMaxPool;

plain_layer!(GlobalMaxPool, |_, x, _| rows(&places(x)?.max(1)?));

/// Each image as one row, channel after channel, which is the order that PyTorch's weights expect.
#[derive(Clone, Copy, Debug)]
pub struct Flatten;

plain_layer!(Flatten, |_, x, _| rows(&places(x)?.permute(&[0, 2, 1])?));
