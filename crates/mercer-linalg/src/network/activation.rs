use serde::{Deserialize, Serialize};

use super::Float;

/// A function y = f(x) whose derivative can be told from y, so that it can be fused into what made x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    /// y = x.
    #[default]
    Identity,
    /// y = max(0, x).
    Relu,
    /// y = 1/(1 + e⁻ˣ), with the derivative y(1 − y).
    Sigmoid,
    /// y = tanh x, with the derivative 1 − y².
    Tanh,
}

impl Activation {
    /// Replaces each x by y.
    #[inline(always)]
    pub fn apply<T: Float>(self, values: &mut [T]) {
        match self {
            Self::Identity => {}
            Self::Relu => {
                for x in values {
                    // Without the sum this becomes a masked store, which is slow on AMD's processors.
                    *x = T::ZERO + if *x < T::ZERO { T::ZERO } else { *x };
                }
            }
            Self::Sigmoid => {
                for x in values {
                    *x = x.sigmoid();
                }
            }
            Self::Tanh => {
                for x in values {
                    *x = x.tanh();
                }
            }
        }
    }

    /// Turns the gradient at y into that at x.
    #[inline(always)]
    pub fn pull_back<T: Float>(self, outputs: &[T], gradient: &mut [T]) {
        let pairs = gradient.iter_mut().zip(outputs);
        match self {
            Self::Identity => {}
            Self::Relu => {
                for (gradient, &y) in pairs {
                    *gradient = T::ZERO + if y > T::ZERO { *gradient } else { T::ZERO };
                }
            }
            Self::Sigmoid => {
                for (gradient, &y) in pairs {
                    *gradient *= y * (T::ONE - y);
                }
            }
            Self::Tanh => {
                for (gradient, &y) in pairs {
                    *gradient *= T::ONE - y * y;
                }
            }
        }
    }
}
