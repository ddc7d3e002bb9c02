//! New kernels from old.
//!
//! If K₁ and K₂ are positive semi-definite, so are K₁ + K₂ (their features side by side), K₁·K₂
//! (every product of a feature of each: Schur's theorem) and a·K₁ for a > 0 (each feature times
//! √a). See Shawe-Taylor and Cristianini, *Kernel Methods for Pattern Analysis*, chapter 3.
//!
//! A combination's γ is that of its first part to have one. Any other part's keeps its ratio to it.

use mercer_linalg::Row;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Error, Kernel, StandardKernel};

/// K₁(x, z) + K₂(x, z).
///
/// ```
/// use mercer_kernel::{Kernel, Linear, Rbf, Row, Scaled, Sum};
///
/// let kernel = Sum(Rbf::new(0.5), Scaled(0.25, Linear));
/// let x = Row::from(&[2.0, 2.0][..]);
/// assert_eq!(kernel.value(x, x), 1.0 + 0.25 * 8.0);
/// assert!(kernel.is_positive_semidefinite());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sum<A, B>(pub A, pub B);

/// K₁(x, z) · K₂(x, z).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Product<A, B>(pub A, pub B);

/// a · K(x, z), for a finite a above 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaled<K>(pub f64, pub K);

macro_rules! binary_kernel {
    ($name:ident, $operator:tt) => {
        impl<A: Kernel, B: Kernel> Kernel for $name<A, B> {
            fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
                self.0.value(x, z) $operator self.1.value(x, z)
            }

            fn is_positive_semidefinite(&self) -> bool {
                self.0.is_positive_semidefinite() && self.1.is_positive_semidefinite()
            }

            fn validate(&self) -> Result<(), Error> {
                validate_part(&self.0).and(validate_part(&self.1))
            }

            fn gamma(&self) -> Option<f64> {
                self.0.gamma().or(self.1.gamma())
            }

            fn set_gamma(&mut self, gamma: f64) {
                let ratio = self.1.gamma().zip(self.0.gamma()).map_or(1.0, |(b, a)| b / a);
                self.0.set_gamma(gamma);
                self.1.set_gamma(ratio * gamma);
            }
        }
    };
}
binary_kernel!(Sum, +);
binary_kernel!(Product, *);

impl<K: Kernel> Kernel for Scaled<K> {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        self.0 * self.1.value(x, z)
    }

    fn is_positive_semidefinite(&self) -> bool {
        self.0 > 0.0 && self.1.is_positive_semidefinite()
    }

    fn validate(&self) -> Result<(), Error> {
        let is_valid = self.0 > 0.0 && self.0.is_finite();
        require(is_valid, "a kernel's factor", "a finite number above 0", self.0)?;
        validate_part(&self.1)
    }

    fn gamma(&self) -> Option<f64> {
        self.1.gamma()
    }

    fn set_gamma(&mut self, gamma: f64) {
        self.1.set_gamma(gamma);
    }
}

/// A precomputed kernel's rows are not points, so no other kernel could share them.
fn validate_part(part: &dyn Kernel) -> Result<(), Error> {
    match part.standard() {
        Some(StandardKernel::Precomputed) => Err(Error::PrecomputedPart),
        _ => part.validate(),
    }
}
