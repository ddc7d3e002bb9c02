//! Functions of each entry by itself.

use crate::loops::update;
use crate::{Activation, Backward, Error, Float, Operation, Tensor};

impl<T: Float> Operation<T> for Activation {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        Ok(inputs[0].build_like(|y| {
            update(
                y,
                inputs[0].values(),
                #[inline(always)]
                |y, x| {
                    y.copy_from_slice(x);
                    self.apply(y);
                },
            );
        }))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let gradient = before_activation(*self, pass.output, gradient);
        pass.give(0, || Ok(gradient))
    }
}

/// The gradient at what `activation` was applied to, from that at its `output`.
pub(super) fn before_activation<T: Float>(
    activation: Activation,
    output: &Tensor<T>,
    mut gradient: Tensor<T>,
) -> Tensor<T> {
    if activation != Activation::Identity {
        update(
            gradient.values_mut(),
            output.values(),
            #[inline(always)]
            |gradient, y| activation.pull_back(y, gradient),
        );
    }
    gradient
}

/// y = value(x), with dy/dx = derivative(x).
struct Map<V, S> {
    value: V,
    derivative: S,
}

impl<T: Float, V, S> Operation<T> for Map<V, S>
where
    V: Fn(f64) -> f64 + Send + Sync + 'static,
    S: Fn(f64) -> f64 + Send + Sync + 'static,
{
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let value = |(y, &x): (&mut T, &T)| *y = T::from_f64((self.value)(x.into()));
        Ok(inputs[0].build_like(|y| {
            update(y, inputs[0].values(), |y, x| y.iter_mut().zip(x).for_each(value))
        }))
    }

    fn backward(&self, mut gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let chain =
            |(gradient, &x): (&mut T, &T)| *gradient *= T::from_f64((self.derivative)(x.into()));
        update(gradient.values_mut(), pass.inputs[0].values(), |at, x| {
            at.iter_mut().zip(x).for_each(chain)
        });
        pass.give(0, || Ok(gradient))
    }
}

impl<T: Float> Tensor<T> {
    /// ReLU, the sigmoid or tanh of each entry.
    #[inline(never)]
    pub fn activate(&self, activation: Activation) -> Result<Self, Error> {
        if activation == Activation::Identity {
            Ok(self.clone())
        } else {
            Self::apply(activation, &[self])
        }
    }

    /// Any function of each entry, given with its derivative.
    pub fn map(
        &self,
        value: impl Fn(f64) -> f64 + Send + Sync + 'static,
        derivative: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::apply(Map { value, derivative }, &[self])
    }

    /// Each entry times `factor`.
    #[inline(never)]
    pub fn scale(&self, factor: f64) -> Result<Self, Error> {
        self.map(move |x| factor * x, move |_| factor)
    }

    /// eˣ.
    #[inline(never)]
    pub fn exp(&self) -> Result<Self, Error> {
        self.map(f64::exp, f64::exp)
    }

    /// ln x.
    pub fn ln(&self) -> Result<Self, Error> {
        self.map(f64::ln, f64::recip)
    }

    /// √x.
    pub fn sqrt(&self) -> Result<Self, Error> {
        self.map(f64::sqrt, |x| 0.5 / x.sqrt())
    }

    /// x².
    #[inline(never)]
    pub fn square(&self) -> Result<Self, Error> {
        self.map(|x| x * x, |x| 2.0 * x)
    }
}
