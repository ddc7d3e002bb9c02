//! k-fold cross-validation of any estimator.

use mercer_data::input::{InputError, check_count, check_features, kept_rows, require, rows};
use mercer_data::{Folds, Split, SplitConstraints, UnorderedLabel};
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};
use mercer_monitor::Status;

use crate::{Estimator, HasStatus, Predictor, Task};

/// Scores the true targets against the predicted ones, under sample weights. Higher is better.
pub type Scoring<T> = fn(&[T], &[T], &[f64]) -> f64;

/// How to split the rows and score the predictions, for targets of type `T`.
#[derive(Clone, Debug)]
#[doc(alias("cross_validate", "cross_val_score", "cross_val_predict", "KFold"))]
pub struct CrossValidation<T> {
    folds: Folds,
    constraints: SplitConstraints,
    scoring: Option<Scoring<T>>,
}

/// How an estimator did on rows that it was not fitted to.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores<T> {
    /// The score of all the folds' predictions together.
    pub score: f64,
    /// The score of each fold.
    pub folds: Vec<f64>,
    /// Each row's out-of-fold prediction. Rows of weight 0, and the earliest in time, have none.
    pub predictions: Vec<Option<T>>,
    /// The worst status among the fits.
    pub status: Status,
}

impl<T: Clone> CrossValidation<T> {
    /// So many shuffled folds, stratified for a classifier. With fewer rows, each is a fold.
    pub fn new(folds: usize) -> Self {
        let folds = Folds { count: folds, seed: 0 };
        Self { folds, constraints: SplitConstraints::default(), scoring: None }
    }

    /// Chooses the folds. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.folds.seed = seed;
        self
    }

    /// Each row's group. No group has rows on both sides of a split.
    #[doc(alias = "GroupKFold")]
    pub fn groups(mut self, groups: Vec<u32>) -> Self {
        self.constraints.groups = Some(groups);
        self
    }

    /// Each row's time. Every fold is predicted from earlier rows alone.
    #[doc(alias = "TimeSeriesSplit")]
    pub fn times(mut self, times: Vec<f64>) -> Self {
        self.constraints.times = Some(times);
        self
    }

    /// In place of accuracy or R².
    pub fn scoring(mut self, scoring: Scoring<T>) -> Self {
        self.scoring = Some(scoring);
        self
    }

    /// Fits `estimator` without each fold in turn, and predicts that fold.
    pub fn run<'a, E: Estimator<T>>(
        &self,
        estimator: &E,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<T> + ?Sized),
    ) -> Result<Scores<T>, E::Error> {
        let x = rows(x)?;
        self.run_weighted(estimator, x.view(), targets, &vec![1.0; x.view().rows()])
    }

    /// The same with sample weights, which count in the fits and in the scores.
    pub fn run_weighted<'a, E: Estimator<T>>(
        &self,
        estimator: &E,
        x: impl IntoMatrix<'a>,
        targets: &(impl AsVector<T> + ?Sized),
        weights: &(impl AsVector<f64> + ?Sized),
    ) -> Result<Scores<T>, E::Error> {
        let (x, targets, weights) = (rows(x)?, targets.as_vector(), weights.as_vector());
        let splits = self.splits::<E::Task>(x.view(), &targets, &weights)?;
        let scoring = self.scoring.unwrap_or(E::Task::score);
        let score = |rows: &[usize], predicted: &[T]| {
            scoring(&select(&targets, rows), predicted, &select(&weights, rows))
        };

        let (mut tested, mut predicted) = (Vec::new(), Vec::new());
        let (mut folds, mut status) = (Vec::new(), Status::Optimal);
        for Split { train, test } in splits {
            let (train_x, test_x) = (x.view().select_rows(&train), x.view().select_rows(&test));
            let (train_targets, train_weights) =
                (select(&targets, &train), select(&weights, &train));
            let fit = estimator.fit_view(train_x.view(), &train_targets, &train_weights)?;
            let predictions = fit.model.predict_view(test_x.view())?;
            status = status.worse(fit.report.status());
            folds.push(score(&test, &predictions));
            tested.extend(test);
            predicted.extend(predictions);
        }

        let (score, mut predictions) = (score(&tested, &predicted), vec![None; targets.len()]);
        tested.into_iter().zip(predicted).for_each(|(row, said)| predictions[row] = Some(said));
        Ok(Scores { score, folds, predictions, status })
    }

    /// Checks all the rows here, so that an error has the user's row and not a fold's.
    fn splits<K: Task<T>>(
        &self,
        x: MatrixView<'_>,
        targets: &[T],
        weights: &[f64],
    ) -> Result<Vec<Split>, InputError> {
        let count = self.folds.count;
        require(count >= 2, "the number of folds", "at least 2", count as f64)?;
        check_count(x, "targets", targets.len())?;
        check_constraints(x, &self.constraints)?;
        check_features(x)?;
        let kept = kept_rows(x, weights)?;
        let strata = K::strata(&select(targets, &kept)).map_err(|error| match error {
            InputError::Target { row } => InputError::Target { row: kept[row] },
            InputError::Label(it) => InputError::Label(UnorderedLabel { row: kept[it.row] }),
            other => other,
        })?;
        let stratum = |row| strata[kept.partition_point(|&earlier| earlier < row)];
        let splits = self.constraints.cross(self.folds, &kept, stratum);
        if splits.is_empty() { Err(InputError::NoSplit) } else { Ok(splits) }
    }
}

/// Refuses groups and times unless there is one for each row, and each time is finite.
pub fn check_constraints(x: MatrixView<'_>, it: &SplitConstraints) -> Result<(), InputError> {
    it.groups.iter().try_for_each(|groups| check_count(x, "groups", groups.len()))?;
    it.times.iter().try_for_each(|times| check_count(x, "times", times.len()))?;
    let finite = |&time: &f64| require(time.is_finite(), "each time", "finite", time);
    it.times.iter().flatten().try_for_each(finite)
}

fn select<T: Clone>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row].clone()).collect()
}
