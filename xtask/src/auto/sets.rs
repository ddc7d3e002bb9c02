//! The tables, and how each is judged.

use self::Measure::{Accuracy, Auc, BalancedAccuracy, Rmse};

/// What a table's error is. Lower is better in each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Auc,
    Accuracy,
    /// Every model is told of this one, and moves its threshold to suit.
    BalancedAccuracy,
    Rmse,
}

impl Measure {
    pub(super) fn name(self) -> &'static str {
        match self {
            Auc => "1 − AUC",
            Accuracy => "1 − accuracy",
            BalancedAccuracy => "1 − balanced accuracy",
            Rmse => "RMSE",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Set {
    /// That of its files, and then anything after a comma.
    pub(super) name: &'static str,
    pub(super) measure: Measure,
    /// The error to compare with where no peer runs.
    pub(super) reference: f64,
}

impl Set {
    const fn new(name: &'static str, measure: Measure, reference: f64) -> Self {
        Self { name, measure, reference }
    }

    pub(super) fn file_name(&self) -> &'static str {
        self.name.split_once(',').map_or(self.name, |(name, _)| name)
    }
}

/// Each with the error of CatBoost 1.2's defaults.
pub(super) const TWELVE: [Set; 12] = [
    Set::new("adult", Auc, 0.069768),
    Set::new("ames", Rmse, 20419.0),
    Set::new("bank", Auc, 0.051801),
    Set::new("bikes", Rmse, 32.061),
    Set::new("cells", Auc, 0.11708),
    Set::new("churn", Auc, 0.074096),
    Set::new("concrete", Rmse, 4.5642),
    Set::new("credit", Auc, 0.16361),
    Set::new("diamonds", Rmse, 524.94),
    Set::new("hotel", Rmse, 14.109),
    Set::new("housing", Rmse, 46091.0),
    Set::new("jobs", Accuracy, 0.16898),
];

/// Its one column is free text, from which trees learn nothing.
pub(super) const TEXT: Set = Set::new("sms", Accuracy, 0.015);

/// Size, timestamps, text and a rare class, each with the most error that is allowed.
pub(super) const SPECIAL: [Set; 5] = [
    Set::new("flights", Auc, 0.20),
    Set::new("rentals", Rmse, 57.0),
    TEXT,
    Set::new("fraud", Auc, 0.17),
    Set::new("fraud, balanced", BalancedAccuracy, 0.25),
];
