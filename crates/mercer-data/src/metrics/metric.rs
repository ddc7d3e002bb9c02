use std::fmt;

/// An evaluation metric.
///
/// With two classes, precision, recall, F1 and average precision are those of the positive class.
/// With more, they and the AUC are macro averages, one-vs-rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The share of rows that are right.
    Accuracy,
    /// The mean of each class's recall, so that a rare class counts as much as a common one.
    BalancedAccuracy,
    /// Of the rows predicted to be in a class, the share that are.
    Precision,
    /// Of the rows that are in a class, the share predicted to be.
    Recall,
    /// The harmonic mean of precision and recall.
    F1,
    /// The area under the ROC curve: the chance that a row of a class scores above a row of another.
    Auc,
    /// The area under the precision-recall curve: the mean precision at each of a class's rows.
    AveragePrecision,
    /// The mean of −ln(the probability of the true class).
    LogLoss,
    /// The root of the mean squared error.
    Rmse,
    /// The mean absolute error.
    Mae,
    /// The mean squared error.
    Mse,
    /// The share of the target's variance that the predictions explain.
    R2,
}

use Metric::*;

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 12] = [
        Accuracy,
        BalancedAccuracy,
        Precision,
        Recall,
        F1,
        Auc,
        AveragePrecision,
        LogLoss,
        Rmse,
        Mae,
        Mse,
        R2,
    ];

    /// Those to choose a model by. A useless model can have the best precision or the best recall.
    pub const FOR_SELECTION: [Self; 9] =
        [Accuracy, BalancedAccuracy, F1, Auc, AveragePrecision, LogLoss, Rmse, Mae, R2];

    /// Its name, as a flag spells it.
    pub fn name(self) -> &'static str {
        match self {
            Accuracy => "accuracy",
            BalancedAccuracy => "balanced-accuracy",
            Precision => "precision",
            Recall => "recall",
            F1 => "f1",
            Auc => "auc",
            AveragePrecision => "average-precision",
            LogLoss => "log-loss",
            Rmse => "rmse",
            Mae => "mae",
            Mse => "mse",
            R2 => "r2",
        }
    }

    /// Its name, as JSON spells it.
    pub fn key(self) -> String {
        self.name().replace('-', "_")
    }

    /// The metric with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|metric| metric.name() == name)
    }

    /// Whether it judges classes, and not a regression.
    pub fn is_for_classes(self) -> bool {
        !matches!(self, Rmse | Mae | Mse | R2)
    }

    /// Whether it is a share of rows, which reads well as a percentage.
    pub fn is_share(self) -> bool {
        matches!(self, Accuracy | BalancedAccuracy | Precision | Recall | F1)
    }

    /// Whether it judges the order of the rows' scores, whatever the threshold.
    pub fn is_ranking(self) -> bool {
        matches!(self, Auc | AveragePrecision)
    }

    /// Whether a better model has more of it.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, LogLoss | Rmse | Mae | Mse)
    }

    /// `value`, with its sign set so that higher is better.
    pub fn signed(self, value: f64) -> f64 {
        if self.higher_is_better() { value } else { -value }
    }
}

impl fmt::Display for Metric {
    /// Its name, as a sentence spells it.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self {
            R2 => "R²".into(),
            F1 | Auc | Rmse | Mae | Mse => self.name().to_uppercase(),
            _ => self.name().replace('-', " "),
        })
    }
}
