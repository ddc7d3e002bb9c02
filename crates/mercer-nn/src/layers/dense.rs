use crate::{Error, Float, Init, Parameter, Tensor};

/// y = xW + b, along the last axis.
#[derive(Debug)]
#[doc(alias = "Linear")]
pub struct Dense<T: Float = f32> {
    /// [inputs, outputs].
    pub weight: Parameter<T>,
    /// One for each output.
    pub bias: Option<Parameter<T>>,
}

impl<T: Float> Dense<T> {
    /// From so many inputs to so many outputs.
    pub fn new(inputs: usize, outputs: usize, init: &mut Init) -> Result<Self, Error> {
        let weight = Parameter::new(init.weights(&[inputs, outputs], inputs, outputs)?);
        let bias = Some(Parameter::new(Tensor::zeros(&[outputs])?));
        Ok(Self { weight: weight.saved_as(&[1, 0]), bias })
    }
}

super::weighted_layer!(Dense, |_, x, weight, bias, activation| x.dense(weight, bias, activation));
