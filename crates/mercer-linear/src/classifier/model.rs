use mercer_data::Classes;
use mercer_data::input::{check_count, kept_rows};
use mercer_linalg::sort::argmax;
use mercer_linalg::{IntoMatrix, MatrixView};

use super::task::{Task, targets};
use crate::design::Design;
use crate::model::model;
use crate::trained::Trained;
use crate::{Certificate, Error, Functions, Loss, Method};

mercer_data::checked_serde! {
    /// A trained linear classifier.
    #[derive(Clone, Debug, PartialEq)]
    pub struct ClassifierModel<L> {
        pub(super) classes: Classes<L>,
        pub(super) task: Task,
        pub(super) trained: Trained,
    }
}

model!(ClassifierModel<L> => L);

impl<L> ClassifierModel<L> {
    fn is_consistent(&self) -> bool {
        self.classes().len() >= 2
            && self.task.class_weights.len() == self.classes().len()
            && self.task.check(Method::Auto).is_ok()
            && self.trained.is_consistent(self.task.functions())
    }

    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        self.classes.labels()
    }

    /// The loss that it was trained with.
    pub fn loss(&self) -> Loss {
        self.task.loss
    }

    /// The [`functions`](Self::functions) alone, without a copy.
    pub fn into_functions(self) -> Functions {
        self.trained.functions
    }

    /// The decision value of each of the [`functions`](Self::functions), one row after another. Two
    /// classes share one, which is positive for the later.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.trained.scores(x)
    }

    /// The probability of each class, one row after another. It needs the logistic loss.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        if self.loss() != Loss::Logistic {
            return Err(Error::Combination { what: "a probability", needs: "the logistic loss" });
        }
        let scores = self.scores(x)?;
        Ok(scores.chunks(self.functions().count()).flat_map(probabilities_from_scores).collect())
    }
}

/// The number of each row's class, from its `count` scores.
#[inline(never)]
fn winners(scores: &[f64], count: usize) -> Vec<u32> {
    match count {
        1 => scores.iter().map(|&score| u32::from(score > 0.0)).collect(),
        _ => scores.chunks(count).map(|scores| argmax(scores) as u32).collect(),
    }
}

impl<L: PartialOrd + Clone> ClassifierModel<L> {
    /// The class of each row: the one with the highest score, and the earliest of those that tie.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>, Error> {
        let winners = winners(&self.scores(x)?, self.functions().count());
        let classes = self.classes();
        Ok(winners.iter().map(|&class| classes[class as usize].clone()).collect())
    }

    mercer_estimator::certify_methods!(labels: L => Result<Certificate, Error>);

    fn certify_rows(
        &self,
        x: MatrixView<'_>,
        y: &[L],
        weights: &[f64],
    ) -> Result<Certificate, Error> {
        check_count(x, "labels", y.len())?;
        let kept = kept_rows(x, weights)?;
        let targets = targets(&self.classes, y, &kept, weights)?;
        let design = Design::new(x, &kept, self.task.objective.intercept)?;
        self.task.certify(&design, &targets, &self.trained)
    }
}

/// One row's probabilities from its logistic scores. One score z gives σ(−z) and σ(z); several give
/// each one's σ over the sum of all.
pub fn probabilities_from_scores(scores: &[f64]) -> Vec<f64> {
    // In logarithms, so that scores which are all very low still sum to 1.
    let log_sigmoid = |score: f64| score.min(0.0) - (-score.abs()).exp().ln_1p();
    let mut values: Vec<f64> = match scores {
        [score] => vec![log_sigmoid(-score), log_sigmoid(*score)],
        _ => scores.iter().copied().map(log_sigmoid).collect(),
    };
    let highest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter_mut().for_each(|value| *value = (*value - highest).exp());
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    values
}
