use mercer_autograd::{Moments, Norm};

use crate::parameter::Role;
use crate::{Activation, Error, Float, Layer, Module, Parameter, Parts, Pass, Tensor, parts};

/// Normalises each channel of the last axis: by the batch's moments in training, and by their
/// running means in inference. A batch of one value has no variance, so it gets the running ones.
#[derive(Debug)]
#[allow(missing_docs)]
#[doc(alias("BatchNorm1d", "BatchNorm2d"))]
pub struct BatchNorm<T: Float = f32> {
    pub weight: Parameter<T>,
    pub bias: Parameter<T>,
    pub running_mean: Parameter<T>,
    pub running_var: Parameter<T>,
    num_batches_tracked: Parameter<T>,
    /// Added to the variance. 10⁻⁵ by default.
    pub epsilon: f64,
    /// Each batch's share in the running moments. 0.1 by default.
    pub momentum: f64,
}

impl<T: Float> BatchNorm<T> {
    /// For so many channels.
    #[inline(never)]
    pub fn new(channels: usize) -> Result<Self, Error> {
        let (zeros, ones) =
            (Tensor::zeros(&[channels])?, Tensor::build(&[channels], |ones| ones.fill(T::ONE))?);
        Ok(Self {
            weight: Parameter::new(ones.clone()),
            bias: Parameter::new(zeros.clone()),
            running_mean: Parameter::statistic(zeros),
            running_var: Parameter::statistic(ones),
            num_batches_tracked: Parameter::with_role(Tensor::scalar(T::ZERO), Role::Count),
            epsilon: 1e-5,
            momentum: 0.1,
        })
    }

    /// activation(normalised x + shortcut) in one pass, which is how a residual block ends.
    #[inline(never)]
    pub fn join(
        &self,
        x: &Tensor<T>,
        shortcut: Option<&Tensor<T>>,
        activation: Activation,
        pass: &Pass,
    ) -> Result<Tensor<T>, Error> {
        let running =
            Moments { mean: self.running_mean.value(), variance: self.running_var.value() };
        let rows = x.shape().iter().rev().skip(1).product::<usize>() as f64;
        let is_learning = pass.is_training && self.weight.is_trained() && rows > 1.0;
        let (y, batch) = x.batch_norm(Norm {
            scale: &self.weight.get(pass),
            shift: &self.bias.get(pass),
            moments: (!is_learning).then_some(&running),
            epsilon: self.epsilon,
            shortcut,
            activation,
        })?;
        if is_learning {
            let blend = |old: &Tensor<T>, new: &Tensor<T>, unbias: f64| {
                old.scale(1.0 - self.momentum)?.add(&new.scale(self.momentum * unbias)?)
            };
            self.running_mean.set(&blend(&running.mean, &batch.mean, 1.0)?)?;
            let unbias = rows / (rows - 1.0);
            self.running_var.set(&blend(&running.variance, &batch.variance, unbias)?)?;
            self.num_batches_tracked.lock().values_mut()[0] += T::ONE;
        }
        Ok(y)
    }
}

impl<T: Float> Module<T> for BatchNorm<T> {
    fn parts(&self) -> Parts<'_, T> {
        parts![self: weight, bias, running_mean, running_var, num_batches_tracked]
    }
}

impl<T: Float> Layer<T> for BatchNorm<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        self.forward_then(x, Activation::Identity, pass)
    }

    fn forward_then(
        &self,
        x: &Tensor<T>,
        activation: Activation,
        pass: &mut Pass,
    ) -> Result<Tensor<T>, Error> {
        self.join(x, None, activation, pass)
    }
}
