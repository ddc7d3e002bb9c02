//! The choices of loss, penalty, intercept and method.

use serde::{Deserialize, Serialize};

/// A classifier's loss on a row with label y = ±1 and score z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// max(0, 1 − yz): the soft-margin SVM.
    Hinge,
    /// max(0, 1 − yz)².
    #[default]
    SquaredHinge,
    /// ln(1 + e^(−yz)), which gives probabilities.
    Logistic,
    /// The hinge of the true class's lead over the best other. All classes are one problem.
    CrammerSinger,
}

/// A regression's loss on an error e, beyond a tube of half-width ε.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RegressionLoss {
    /// max(0, |e| − ε).
    Absolute,
    /// max(0, |e| − ε)².
    #[default]
    Squared,
}

/// The regulariser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Penalty {
    /// ½‖w‖².
    #[default]
    L2,
    /// ‖w‖₁, which makes many weights exactly 0. It needs a squared or logistic loss.
    L1,
}

/// How to reach the optimum. The choice changes the time, and not the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Newton's method where its steps are cheap. Otherwise the dual, and Newton's if that stalls.
    #[default]
    Auto,
    /// Coordinate descent on the dual: quick on wide, scaled data. It needs the L2 penalty, and no
    /// free intercept.
    Dual,
    /// Newton's method on the primal, which copes with unscaled data and a large C.
    Newton,
}

/// The b in w·x + b.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intercept {
    /// b = 0.
    None,
    /// One more feature has this constant value, and its weight is penalised like the others.
    /// The larger the value, the freer b is.
    Penalised(f64),
    /// b is not penalised.
    Free,
}

impl Default for Intercept {
    /// `Penalised(1.0)`.
    fn default() -> Self {
        Self::Penalised(1.0)
    }
}

impl Intercept {
    /// The value of the constant feature.
    pub(crate) fn constant(self) -> Option<f64> {
        match self {
            Self::None => None,
            Self::Penalised(value) => Some(value),
            Self::Free => Some(1.0),
        }
    }
}
