//! The built-in kernels, as one type each and as one choice made at run time.

use mercer_linalg::Row;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Error, Kernel};

/// Any built-in kernel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum StandardKernel {
    /// See [`Linear`].
    Linear,
    /// See [`Polynomial`].
    Polynomial { degree: u32, gamma: f64, coef0: f64 },
    /// See [`Rbf`].
    Rbf { gamma: f64 },
    /// See [`Sigmoid`].
    Sigmoid { gamma: f64, coef0: f64 },
    /// See [`Precomputed`].
    Precomputed,
    /// See [`Laplace`].
    Laplace { gamma: f64 },
    /// See [`Matern`].
    Matern { gamma: f64 },
}

impl Kernel for StandardKernel {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        match *self {
            Self::Linear => x.dot(z),
            Self::Polynomial { degree, gamma, coef0 } => {
                (gamma * x.dot(z) + coef0).powf(degree.into())
            }
            Self::Rbf { gamma } => (-gamma * x.squared_distance(z)).exp(),
            Self::Sigmoid { gamma, coef0 } => (gamma * x.dot(z) + coef0).tanh(),
            Self::Precomputed => x.get(z.get(0) as usize),
            Self::Laplace { gamma } => (-(gamma * x.squared_distance(z)).sqrt()).exp(),
            Self::Matern { gamma } => {
                // Past this the value is 0 anyway, and ∞·0 would not be.
                let s = (5.0 * (gamma * x.squared_distance(z))).sqrt().min(1e3);
                (1.0 + s + s * s / 3.0) * (-s).exp()
            }
        }
    }

    fn is_positive_semidefinite(&self) -> bool {
        match *self {
            Self::Linear | Self::Rbf { .. } | Self::Laplace { .. } | Self::Matern { .. } => true,
            Self::Polynomial { coef0, .. } => coef0 >= 0.0,
            Self::Sigmoid { .. } | Self::Precomputed => false,
        }
    }

    fn standard(&self) -> Option<StandardKernel> {
        Some(*self)
    }

    fn gamma(&self) -> Option<f64> {
        (!matches!(self, Self::Linear | Self::Precomputed)).then(|| self.parameters().1)
    }

    fn set_gamma(&mut self, gamma: f64) {
        *self = self.with_gamma(gamma);
    }
}

impl StandardKernel {
    /// Checks its parameters.
    pub fn check(&self) -> Result<(), Error> {
        let (degree, gamma, coef0) = self.parameters();
        require(degree > 0, "the degree", "at least 1", 0.0)?;
        require(gamma > 0.0 && gamma.is_finite(), "γ", "a finite number above 0", gamma)?;
        require(coef0.is_finite(), "coef0", "a finite number", coef0)
    }

    /// The same kernel with another γ, if it has one.
    pub fn with_gamma(mut self, value: f64) -> Self {
        if let Self::Polynomial { gamma, .. }
        | Self::Rbf { gamma }
        | Self::Sigmoid { gamma, .. }
        | Self::Laplace { gamma }
        | Self::Matern { gamma } = &mut self
        {
            *gamma = value;
        }
        self
    }

    /// Whether it depends only on ‖x − z‖, so that moving the origin changes nothing.
    #[doc(alias = "stationary")]
    pub fn is_radial(&self) -> bool {
        matches!(self, Self::Rbf { .. }) || self.takes_root()
    }

    /// Whether it is computed from the distance itself, and not from its square.
    pub(crate) fn takes_root(&self) -> bool {
        matches!(self, Self::Laplace { .. } | Self::Matern { .. })
    }

    /// K(x, x), from ‖x‖².
    pub(crate) fn diagonal(&self, squared_norm: f64) -> f64 {
        let (degree, gamma, coef0) = self.parameters();
        match self {
            _ if self.is_radial() => 1.0,
            Self::Sigmoid { .. } => (gamma * squared_norm + coef0).tanh(),
            _ => (gamma * squared_norm + coef0).powf(degree.into()),
        }
    }

    /// The degree, γ and coef0, with neutral values for those that it lacks.
    pub(crate) fn parameters(&self) -> (u32, f64, f64) {
        match *self {
            Self::Linear | Self::Precomputed => (1, 1.0, 0.0),
            Self::Polynomial { degree, gamma, coef0 } => (degree, gamma, coef0),
            Self::Rbf { gamma } | Self::Laplace { gamma } | Self::Matern { gamma } => {
                (1, gamma, 0.0)
            }
            Self::Sigmoid { gamma, coef0 } => (1, gamma, coef0),
        }
    }
}

macro_rules! named_kernels {
    ($($(#[$doc:meta])* $name:ident $({ $($field:ident: $type:ty),* })?;)*) => {$(
        named_kernels!(@declare $(#[$doc])* $name $({ $($field: $type),* })?);

        impl From<$name> for StandardKernel {
            fn from($name { $($($field),*)? }: $name) -> Self {
                Self::$name { $($($field),*)? }
            }
        }

        impl Kernel for $name {
            fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
                StandardKernel::from(*self).value(x, z)
            }

            fn standard(&self) -> Option<StandardKernel> {
                Some((*self).into())
            }

            fn gamma(&self) -> Option<f64> {
                StandardKernel::from(*self).gamma()
            }

            fn set_gamma(&mut self, gamma: f64) {
                let changed = StandardKernel::from(*self).with_gamma(gamma);
                if let StandardKernel::$name { $($($field),*)? } = changed {
                    *self = Self { $($($field),*)? };
                }
            }
        }
    )*};
    (@declare $(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name;
    };
    (@declare $(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub struct $name { $(pub $field: $type),* }

        impl $name {
            /// The parameters are checked when the kernel is first used on data.
            pub fn new($($field: $type),*) -> Self {
                Self { $($field),* }
            }
        }
    };
}

named_kernels! {
    /// x·z.
    Linear;
    /// (γ x·z + coef0)^degree.
    Polynomial { degree: u32, gamma: f64, coef0: f64 };
    /// exp(−γ‖x − z‖²).
    Rbf { gamma: f64 };
    /// exp(−r), with r = √γ‖x − z‖ in the Euclidean norm: the Matérn kernel of smoothness ½.
    #[doc(alias = "exponential")]
    Laplace { gamma: f64 };
    /// (1 + √5·r + 5r²/3)·exp(−√5·r), with r = √γ‖x − z‖: the Matérn kernel of smoothness 5/2.
    Matern { gamma: f64 };
    /// tanh(γ x·z + coef0), which is not positive semi-definite in general.
    Sigmoid { gamma: f64, coef0: f64 };
    /// The data are the kernel values: column j of a row is its value against training row j.
    /// In [`Kernel::value`], x is such a row, and z holds only j.
    Precomputed;
}
