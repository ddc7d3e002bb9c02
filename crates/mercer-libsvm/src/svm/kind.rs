use std::fmt;

/// LIBSVM's formulations, in the order of `-s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Classification with a cost C.
    CSvc,
    /// Classification with a share ν.
    NuSvc,
    /// Novelty detection: 1 for a normal row, and −1 for an outlier.
    OneClass,
    /// Regression with a tube of half-width ε.
    EpsilonSvr,
    /// Regression with a share ν.
    NuSvr,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::CSvc, Self::NuSvc, Self::OneClass, Self::EpsilonSvr, Self::NuSvr];
    pub(crate) const NAMES: [&str; 5] = ["c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr"];

    /// Whether it learns classes from labels.
    pub fn is_classification(self) -> bool {
        matches!(self, Self::CSvc | Self::NuSvc)
    }

    /// Whether it predicts a quantity.
    pub fn is_regression(self) -> bool {
        matches!(self, Self::EpsilonSvr | Self::NuSvr)
    }
}

/// Its name in a model file.
impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Self::NAMES[*self as usize])
    }
}
