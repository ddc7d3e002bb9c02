use mercer_linalg::Row;
use serde::{Deserialize, Serialize};

use crate::{Error, StandardKernel};

/// A symmetric function of two points.
pub trait Kernel: Send + Sync {
    /// K(x, z).
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64;

    /// Whether every matrix of its values is positive semi-definite. Only then can a fit be called
    /// optimal, and have a duality gap. By default, only if it is a built-in kernel that is.
    fn is_positive_semidefinite(&self) -> bool {
        self.standard().is_some_and(|kernel| kernel.is_positive_semidefinite())
    }

    /// The built-in kernel that this equals, if any. Those run on the fused micro-kernels.
    fn standard(&self) -> Option<StandardKernel> {
        None
    }

    /// Checks its parameters. A fit asks this before it asks for any value.
    fn validate(&self) -> Result<(), Error> {
        self.standard().as_ref().map_or(Ok(()), StandardKernel::check)
    }

    /// Its γ: the hyperparameter that a search tunes along with C. By default it has none.
    fn gamma(&self) -> Option<f64> {
        None
    }

    /// Changes its [`gamma`](Self::gamma), if it has one.
    fn set_gamma(&mut self, _gamma: f64) {}
}

/// Declares, on your word, that a kernel is positive semi-definite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PositiveSemidefinite<K>(pub K);

impl<K: Kernel> Kernel for PositiveSemidefinite<K> {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        self.0.value(x, z)
    }

    fn is_positive_semidefinite(&self) -> bool {
        true
    }

    fn standard(&self) -> Option<StandardKernel> {
        self.0.standard()
    }

    fn validate(&self) -> Result<(), Error> {
        self.0.validate()
    }

    fn gamma(&self) -> Option<f64> {
        self.0.gamma()
    }

    fn set_gamma(&mut self, gamma: f64) {
        self.0.set_gamma(gamma);
    }
}
