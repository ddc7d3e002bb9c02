//! From a family of kernels to one kernel.

use serde::Deserialize;

use crate::{Options, StandardKernel};

/// A family of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KernelKind {
    /// x·z
    Linear,
    /// (γ x·z + coef0)^degree
    #[serde(rename = "poly")]
    Polynomial,
    /// exp(−γ‖x − z‖²)
    Rbf,
    /// tanh(γ x·z + coef0)
    Sigmoid,
    /// The features are kernel values.
    Precomputed,
    /// exp(−r), with r = √γ‖x − z‖
    Laplace,
    /// (1 + √5·r + 5r²/3)·exp(−√5·r)
    Matern,
}

impl KernelKind {
    /// Whether it depends only on ‖x − z‖.
    pub(crate) fn is_radial(self) -> bool {
        matches!(self, Self::Rbf | Self::Laplace | Self::Matern)
    }

    /// The options that it reads.
    pub(crate) fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Linear | Self::Precomputed => &[],
            Self::Polynomial => &["gamma", "degree", "coef0"],
            Self::Rbf | Self::Laplace | Self::Matern => &["gamma"],
            Self::Sigmoid => &["gamma", "coef0"],
        }
    }

    /// γ is that of the `options`, or else the `default_gamma`, or else 1.
    pub(crate) fn with(
        self,
        options: &Options,
        default_gamma: &dyn Fn() -> Option<f64>,
    ) -> StandardKernel {
        let (degree, coef0) = (options.degree.unwrap_or(3), options.coef0.unwrap_or(0.0));
        let default_gamma = || default_gamma().filter(|gamma| gamma.is_normal());
        let gamma = || options.gamma.or_else(default_gamma).unwrap_or(1.0);
        match self {
            Self::Linear => StandardKernel::Linear,
            Self::Polynomial => StandardKernel::Polynomial { degree, gamma: gamma(), coef0 },
            Self::Rbf => StandardKernel::Rbf { gamma: gamma() },
            Self::Sigmoid => StandardKernel::Sigmoid { gamma: gamma(), coef0 },
            Self::Precomputed => StandardKernel::Precomputed,
            Self::Laplace => StandardKernel::Laplace { gamma: gamma() },
            Self::Matern => StandardKernel::Matern { gamma: gamma() },
        }
    }
}
