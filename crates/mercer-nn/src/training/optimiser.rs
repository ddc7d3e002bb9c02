use mercer_autograd::{Gradient, Gradients};
use mercer_linalg::simd::{sum_of_terms, vectorized};
use mercer_optim::descent::{Rule, Stepper};
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Error, Float, Module};

/// Takes a rule's steps on all of a network's parameters, for a training loop of your own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[doc(alias = "Optimizer")]
pub struct Optimiser<T: Float = f32> {
    rule: Rule,
    pub(super) clip: Option<f64>,
    /// One for each parameter, from its first gradient on.
    steppers: Vec<Option<Stepper<T>>>,
}

impl<T: Float> Optimiser<T> {
    /// The rule holds the momentum and the weight decay.
    pub fn new(rule: impl Into<Rule>) -> Self {
        Self { rule: rule.into(), clip: None, steppers: Vec::new() }
    }

    /// Shortens a gradient whose norm over all parameters is above `norm`.
    pub fn clip(self, norm: f64) -> Self {
        Self { clip: Some(norm), ..self }
    }

    /// Moves every parameter that has a gradient. An embedding moves only in the rows that have one.
    /// With clipping, a gradient that is not finite is an error, and moves nothing.
    #[inline(never)]
    pub fn step(
        &mut self,
        module: &dyn Module<T>,
        mut gradients: Gradients<T>,
        rate: f64,
    ) -> Result<(), Error> {
        let parameters = module.parameters();
        let mut found: Vec<_> =
            parameters.iter().map(|(_, it)| gradients.remove(&it.variable())).collect();
        if let Some(limit) = self.clip {
            clip(&mut found, limit)?;
        }
        self.steppers.resize(parameters.len(), None);
        let pairs = parameters.iter().zip(found);
        for (((_, parameter), gradient), stepper) in pairs.zip(&mut self.steppers) {
            let Some(gradient) = gradient else { continue };
            let mut tensor = parameter.lock();
            let stepper = match stepper {
                Some(stepper) => stepper,
                None => stepper.insert(Stepper::new(self.rule, tensor.values().len())?),
            };
            let width = tensor.shape().iter().skip(1).product();
            match gradient {
                Gradient::Dense(values) => {
                    stepper.step(rate, tensor.values_mut(), values.values())?
                }
                Gradient::Rows { rows, values } => {
                    stepper.step_rows(rate, tensor.values_mut(), width, &rows, values.values())?
                }
            }
        }
        Ok(())
    }
}

fn clip<T: Float>(gradients: &mut [Option<Gradient<T>>], limit: f64) -> Result<(), Error> {
    require(limit > 0.0, "the norm to clip at must be above 0")?;
    let square = |gradient: &Gradient<T>| squared_norm(gradient.stored().values());
    let norm = gradients.iter().flatten().map(square).sum::<f64>().sqrt();
    if !norm.is_finite() {
        return Err(Error::NotFinite);
    } else if norm > limit {
        gradients.iter_mut().flatten().for_each(|it| it.scale(T::from_f64(limit / norm)));
    }
    Ok(())
}

pub(crate) fn squared_norm<T: Float>(values: &[T]) -> f64 {
    vectorized(
        #[inline(always)]
        || sum_of_terms(values, values, |x, z| x * z),
    )
}
