//! The search for a classifier with probabilities.
//!
//! Such a model does not predict by the vote, so the vote's score is not its own. But calibration
//! takes five more fits for each. So the vote only picks a few finalists, which are then fitted,
//! calibrated and asked on every split just as the final model will be.

use std::time::Instant;

use mercer_linalg::MatrixView;

use super::{ClassTask, class_number};
use crate::search::Matrices;
use crate::{
    Kernel, Predictions, Result, Search, Setting, Split, Status, Svc, Trial, Trials, Validation,
};

pub(super) fn search<K: Kernel + Clone, L: PartialOrd + Clone + Sync>(
    svc: &Svc<K, L>,
    search: &Search,
    validation: &Validation<'_>,
    task: &ClassTask<'_, L>,
) -> Result<Trials> {
    let (start, limits) = (Instant::now(), svc.settings.oversight.limits);
    let mut settings = svc.settings.clone();
    settings.oversight.limits.time = limits.time.map(|time| time / 2);

    let by_vote = search.run(task, &svc.kernel, validation, &settings)?;
    let untuned = Setting { c: svc.c, gamma: svc.kernel.gamma(), epsilon: None };

    let splits = validation.checked_splits()?;
    let rows: Vec<usize> = splits.iter().flat_map(|split| &split.test).copied().collect();
    let matrices = Matrices::new(validation, splits.len(), 0)?;
    let (mut trials, mut stop) = (Vec::new(), Some(by_vote.status).filter(is_stop));
    'finalists: for finalist in search.finalists(&by_vote, untuned) {
        let mut found =
            OutOfFold { task, predicted: vec![], probabilities: vec![], status: Status::Optimal };
        for (number, split) in splits.iter().enumerate() {
            let left = limits.after(start.elapsed());
            if stop == Some(Status::Cancelled) || left.time.is_some_and(|time| time.is_zero()) {
                stop = stop.or(Some(Status::TimeLimit));
                break 'finalists;
            }
            let svc = svc.with(finalist).limits(left);
            let status = matrices.with(number, |x| found.add(&svc.any_class_count(), x, split))?;
            if is_stop(&status) {
                stop = Some(status);
                break 'finalists;
            }
        }
        trials.push(found.trial(finalist, &rows, splits.len()));
    }
    let mut trials = Trials::new(trials, stop, start.elapsed());
    // With no time for any finalist, the vote's choice is still better than none.
    let unscored = |best| Trial { score: f64::NAN, is_full: false, splits: 0, ..best };
    trials.best = trials.best.or(by_vote.best.map(unscored));
    Ok(trials)
}

fn is_stop(status: &Status) -> bool {
    matches!(status, Status::TimeLimit | Status::Cancelled)
}

/// What one setting's models said of their test rows, one split after another.
struct OutOfFold<'a, L> {
    task: &'a ClassTask<'a, L>,
    predicted: Vec<L>,
    probabilities: Vec<f64>,
    status: Status,
}

impl<L: PartialOrd + Clone + Sync> OutOfFold<'_, L> {
    /// Fits the training rows of `split` and, unless that is stopped, predicts its test rows.
    fn add(
        &mut self,
        svc: &Svc<impl Kernel + Clone, L>,
        x: MatrixView<'_>,
        split: &Split,
    ) -> Result<Status> {
        let (Split { train, test }, task) = (split, self.task);
        let first = &task.labels[train[0]];
        if train.iter().all(|&row| task.labels[row] == *first) {
            self.predicted.extend(test.iter().map(|_| first.clone()));
            self.spread(&vec![1.0; test.len()], std::slice::from_ref(first));
            return Ok(Status::Optimal);
        }
        let mut weights = vec![0.0; x.rows()];
        train.iter().for_each(|&row| weights[row] = task.weights[row]);
        let fit = svc.fit_weighted(x, task.labels, &weights)?;
        self.status = self.status.max(fit.report.status);
        if !is_stop(&fit.report.status) {
            let probabilities = fit.model.probabilities(x.select_rows(test).view())?;
            self.predicted.extend(fit.model.decide(&probabilities));
            self.spread(&probabilities, fit.model.classes());
        }
        Ok(fit.report.status)
    }

    /// Adds rows of probabilities for the classes `known`. Any other class has none.
    fn spread(&mut self, probabilities: &[f64], known: &[L]) {
        let classes = &self.task.classes;
        for row in probabilities.chunks(known.len()) {
            let start = self.probabilities.len();
            self.probabilities.resize(start + classes.labels().len(), 0.0);
            for (label, &probability) in known.iter().zip(row) {
                self.probabilities[start + class_number(classes, label) as usize] = probability;
            }
        }
    }

    fn trial(&self, setting: Setting, rows: &[usize], splits: usize) -> Trial {
        let Self { task, predicted, probabilities, status } = self;
        let classes = task.classes.labels();
        let leads = || probabilities.chunks(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
        let scores = if classes.len() == 2 { &leads() } else { probabilities };
        let found = Predictions { setting, rows, predicted, classes, scores, probabilities };
        Trial::full(setting, (task.judge)(&found), splits, *status)
    }
}
