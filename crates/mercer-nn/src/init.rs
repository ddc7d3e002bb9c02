use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Error, Float, Tensor};

/// Draws first weights, evenly from an interval about 0. Biases start at 0.
#[derive(Clone, Debug)]
pub struct Init {
    variance: fn(f64, f64) -> f64,
    random: Xoshiro256PlusPlus,
    /// How many more placeholders it may give, if it gives those and draws nothing.
    budget: Option<usize>,
}

impl Init {
    /// Glorot and Bengio's (2010) variance, 2/(inputs + outputs), which suits tanh and the sigmoid.
    pub fn xavier(seed: u64) -> Self {
        Self::with_variance(seed, |inputs, outputs| 2.0 / (inputs + outputs))
    }

    /// That of He and others (2015), 2/inputs, which suits ReLU.
    #[doc(alias = "kaiming_uniform")]
    pub fn he(seed: u64) -> Self {
        Self::with_variance(seed, |inputs, _| 2.0 / inputs)
    }

    /// Any variance, from how many inputs a unit has and how many outputs it reaches.
    pub fn with_variance(seed: u64, variance: fn(f64, f64) -> f64) -> Self {
        Self { variance, random: Xoshiro256PlusPlus::seed_from_u64(seed), budget: None }
    }

    /// Gives zeros, and fails once more than so many have been asked for.
    pub(crate) fn placeholders(budget: usize) -> Self {
        Self { budget: Some(budget), ..Self::he(0) }
    }

    /// Weights for units with so many inputs and outputs.
    pub fn weights<T: Float>(
        &mut self,
        shape: &[usize],
        inputs: usize,
        outputs: usize,
    ) -> Result<Tensor<T>, Error> {
        self.uniform(shape, (self.variance)(inputs as f64, outputs as f64))
    }

    /// Numbers of this variance.
    pub fn uniform<T: Float>(
        &mut self,
        shape: &[usize],
        variance: f64,
    ) -> Result<Tensor<T>, Error> {
        if let Some(budget) = &mut self.budget {
            let count = shape.iter().fold(1, |count: usize, &len| count.saturating_mul(len));
            let too_few = || Error::Mismatch(vec!["there are too few".into()]);
            *budget = budget.checked_sub(count).ok_or_else(too_few)?;
            return Ok(Tensor::zeros(shape)?);
        }
        let reach = (3.0 * variance).sqrt();
        let draw = || T::from_f64(reach * self.random.random_range(-1.0..1.0));
        Ok(Tensor::build(shape, |values| values.fill_with(draw))?)
    }
}
