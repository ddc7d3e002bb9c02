use std::fmt;
use std::marker::PhantomPinned;

use crate::{Error, Float, Layer, Module, Parts, Pass, Tensor};

/// Layers one after another. An activation is fused into the layer before it.
#[derive(Default)]
pub struct Sequential<T: Float = f32> {
    layers: Vec<(String, Box<dyn Layer<T>>)>,
    /// As a parameter has, since the boxes hide theirs.
    _marker: PhantomPinned,
}

impl<T: Float> Sequential<T> {
    /// No layers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a layer, named by its number from 0, as in PyTorch.
    pub fn then(self, layer: impl Layer<T> + 'static) -> Self {
        let number = self.layers.len().to_string();
        self.then_named(&number, layer)
    }

    /// Adds a layer under a name of its own.
    pub fn then_named(mut self, name: &str, layer: impl Layer<T> + 'static) -> Self {
        self.layers.push((name.into(), Box::new(layer)));
        self
    }
}

/// Each layer's name, with the shapes of its parameters.
impl<T: Float> fmt::Debug for Sequential<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = formatter.debug_struct("Sequential");
        for (name, layer) in &self.layers {
            let shapes = Vec::from_iter(layer.snapshot().iter().map(|it| it.shape().to_vec()));
            all.field(name, &format_args!("{shapes:?}"));
        }
        all.finish()
    }
}

impl<T: Float> Module<T> for Sequential<T> {
    fn parts(&self) -> Parts<'_, T> {
        self.layers.iter().map(|(name, layer)| (name.clone(), &**layer as _)).collect()
    }
}

impl<T: Float> Layer<T> for Sequential<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        let (mut x, mut layers) = (x.clone(), self.layers.iter().peekable());
        while let Some((name, layer)) = layers.next() {
            let next = layers.next_if(|(_, next)| next.as_activation().is_some());
            let activation = next.and_then(|(_, next)| next.as_activation()).unwrap_or_default();
            x = layer.forward_then(&x, activation, pass).map_err(|error| error.within(name))?;
        }
        Ok(x)
    }
}
