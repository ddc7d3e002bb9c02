use mercer_data::Classes;
use mercer_data::input::{check_count, kept_rows};
use mercer_linalg::MatrixView;

use super::task::{Members, Task};
use crate::design::Design;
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

    /// One function a class. Two classes share one, which is positive for the later.
    pub fn functions(&self) -> &Functions {
        &self.trained.functions
    }

    /// The [`functions`](Self::functions) alone, without a copy.
    pub fn into_functions(self) -> Functions {
        self.trained.functions
    }

    /// Drops the multipliers, which only [`certify`](Self::certify) reads, so that the model's size
    /// does not follow the rows. The gap that it then finds is still true, but may be far wider.
    pub fn without_multipliers(mut self) -> Self {
        self.trained.forget_multipliers();
        self
    }

    /// The value of each of the [`functions`](Self::functions), one row after another.
    pub fn scores<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        self.trained.scores(x.into())
    }

    /// The probability of each class, one row after another. It needs the logistic loss.
    pub fn probabilities<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        if self.loss() != Loss::Logistic {
            return Err(Error::Combination { what: "a probability", needs: "the logistic loss" });
        }
        let scores = self.scores(x)?;
        Ok(scores.chunks(self.functions().count()).flat_map(probabilities_from_scores).collect())
    }
}

impl<L: PartialOrd + Clone> ClassifierModel<L> {
    /// The class of each row: the one with the highest score, and the earliest of those that tie.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<L>, Error> {
        let winner = |scores: &[f64]| match scores {
            [score] => usize::from(*score > 0.0),
            _ => (1..scores.len())
                .fold(0, |best, at| if scores[at] > scores[best] { at } else { best }),
        };
        let scores = self.scores(x)?;
        let rows = scores.chunks(self.functions().count());
        Ok(rows.map(|scores| self.classes()[winner(scores)].clone()).collect())
    }

    /// Recomputes the certificate from the model and its training data. No solver takes part.
    pub fn certify<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        self.certify_weighted(x, labels, &vec![1.0; x.rows()])
    }

    /// The same, for a model trained with row weights.
    pub fn certify_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        check_count(x, "labels", labels.len())?;
        let kept = kept_rows(x, weights)?;
        let members = Members::new(&self.classes, labels, &kept, weights)?;
        let design = Design::new(x, &kept, self.task.objective.intercept)?;
        self.task.certify(&design, &members, &self.trained)
    }
}

/// One row's probabilities from its logistic scores. One score z gives σ(−z) and σ(z); several give
/// each one's σ over the sum of all.
pub fn probabilities_from_scores(scores: &[f64]) -> Vec<f64> {
    // In logarithms, so that scores which are all very low still share out 1.
    let log_sigmoid = |score: f64| score.min(0.0) - (-score.abs()).exp().ln_1p();
    let mut shares: Vec<f64> = match scores {
        [score] => vec![log_sigmoid(-score), log_sigmoid(*score)],
        _ => scores.iter().copied().map(log_sigmoid).collect(),
    };
    let highest = shares.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    shares.iter_mut().for_each(|share| *share = (*share - highest).exp());
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}
