//! The settings of a blend, and its training.

use std::marker::PhantomData;
use std::time::{Duration, Instant};

use mercer_data::input::{
    check_class_count, check_count, check_features, kept_rows, rows_with_targets,
};
use mercer_data::{Affine, Classes, SplitConstraints};
use mercer_estimator::shared::*;
use mercer_estimator::{fit_methods, impl_estimator};
use mercer_linalg::threads::try_par_map;
use mercer_nn::table::{Column, CrossFit, Frame, Response, TableNetwork};

use crate::model::Part;
use crate::plan::Plan;
use crate::problem::{Outcome, Problem};
use crate::stacking::Stack;
use crate::{BlendModel, BlendReport, Ensemble, Entry, Error, Family};

/// An automatic model, for [`Classification`] into labels `L` or for [`Regression`]. It takes
/// features as they are, with no scaling.
#[derive(Clone, Debug)]
#[doc(alias("AutoML", "StackingClassifier", "StackingRegressor"))]
pub struct Blend<Task, L = f64> {
    settings: Settings,
    task: PhantomData<(Task, L)>,
}

#[derive(Clone, Debug, Default)]
struct Settings {
    columns: Option<Vec<Column>>,
    families: Option<Vec<Family>>,
    seed: u64,
    constraints: SplitConstraints,
    oversight: Oversight,
}

impl<Task, L> Default for Blend<Task, L> {
    fn default() -> Self {
        Self { settings: Settings::default(), task: PhantomData }
    }
}

impl<Task, L> Blend<Task, L> {
    /// What the features stand for. By default each is a number.
    pub fn columns(mut self, columns: Vec<Column>) -> Self {
        self.settings.columns = Some(columns);
        self
    }

    /// The families to try. By default, all that suit the table's size.
    pub fn families(mut self, families: &[Family]) -> Self {
        self.settings.families = Some(families.into());
        self
    }

    /// Decides the folds, and all that is random in the members. 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Holds out whole groups, or the latest rows.
    pub fn constraints(mut self, constraints: SplitConstraints) -> Self {
        self.settings.constraints = constraints;
        self
    }

    mercer_monitor::oversight_setters!(settings.oversight);

    /// About how long training on `x` takes at most, on the current rayon pool. A regression has
    /// 0 `classes`.
    pub fn forecast(&self, x: MatrixView<'_>, classes: usize) -> Result<Duration, Error> {
        let settings = &self.settings;
        let frame = settings.frame(x, &Vec::from_iter(0..x.rows()))?.0;
        let plan = Plan::new(&frame, if classes > 2 { classes } else { 1 });
        let seconds: f64 = settings.tried(&plan).iter().filter_map(|&it| plan.seconds(it)).sum();
        let threads = rayon::current_num_threads().min(plan.members);
        Ok(Duration::from_secs_f64(seconds / threads as f64))
    }
}

impl<L: PartialOrd + Clone> Blend<Classification, L> {
    /// Minimises the log loss.
    pub fn classifier() -> Self {
        Self::default()
    }

    fit_methods!(labels: L => FitResult<Self, L>);

    fn train(&self, x: MatrixView<'_>, labels: &[L], weights: &[f64]) -> FitResult<Self, L> {
        check_count(x, "labels", labels.len())?;
        let rows = kept_rows(x, weights)?;
        let classes = Classes::to_learn(rows.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        check_class_count(count, rows.len())?;
        let numbers = rows.iter().map(|&row| classes.index_of(&labels[row]).unwrap_or(0) as f64);
        let (outcome, outputs) = (Outcome::of_classes(count), if count > 2 { count } else { 1 });
        let Fit { model, report } =
            self.settings.fit(x, &rows, outcome, outputs, numbers.collect(), weights)?;
        Ok(Fit { model: BlendModel { classes: classes.labels().into(), ensemble: model }, report })
    }
}

impl Blend<Regression> {
    /// Minimises the squared error.
    pub fn regressor() -> Self {
        Self::default()
    }

    fit_methods!(targets: f64 => FitResult<Self, f64>);

    fn train(&self, x: MatrixView<'_>, targets: &[f64], weights: &[f64]) -> FitResult<Self, f64> {
        let rows = rows_with_targets(x, targets, weights)?;
        let kept = Vec::from_iter(rows.iter().map(|&row| targets[row]));
        let outcome = Outcome::of_numbers(&kept, Affine::standardising(targets, Some(weights))?);
        let scaled = kept.into_iter().map(|it| outcome.scale(it)).collect();
        self.settings.fit(x, &rows, outcome, 1, scaled, weights)
    }
}

impl_estimator!([L: PartialOrd + Clone] Blend<Classification, L>: Classification, L => BlendModel<L>, BlendReport);
impl_estimator!([] Blend<Regression>: Regression, f64 => Ensemble, BlendReport);

impl Settings {
    fn frame(&self, x: MatrixView<'_>, rows: &[usize]) -> Result<(Frame, Vec<Column>), Error> {
        check_features(x)?;
        let count = self.columns.as_ref().map_or(x.cols(), Vec::len);
        let bytes = count.saturating_mul(rows.len()).saturating_mul(size_of::<f64>());
        if x.is_sparse() && bytes > self.oversight.limits.memory.max(16 * x.stored()) {
            return Err(Error::Memory { bytes });
        }
        let columns = self.columns.clone().unwrap_or_else(|| Column::numbers(x.cols()));
        match Column::are_in_order(&columns, x.cols()) {
            true => Ok((Frame::new(x, rows, &columns), columns)),
            false => Err(Error::Columns),
        }
    }

    fn tried(&self, plan: &Plan) -> Vec<Family> {
        let suited = Family::ALL.iter().copied().filter(|&it| plan.seconds(it).is_some());
        self.families.clone().unwrap_or_else(|| suited.collect())
    }

    fn fit(
        &self,
        x: MatrixView<'_>,
        rows: &[usize],
        outcome: Outcome,
        outputs: usize,
        targets: Vec<f64>,
        weights: &[f64],
    ) -> Result<Fit<Ensemble, BlendReport>, Error> {
        let start = Instant::now();
        let (frame, columns) = self.frame(x, rows)?;
        let mean: f64 = rows.iter().map(|&row| weights[row] / rows.len() as f64).sum();
        let weights = rows.iter().map(|&row| weights[row] / mean).collect();
        let response = Response { link: outcome.link, outputs, targets, weights };
        let SplitConstraints { groups, times } = &self.constraints;
        groups.iter().try_for_each(|it| check_count(x, "groups", it.len()))?;
        times.iter().try_for_each(|it| check_count(x, "times", it.len()))?;
        let constraints = SplitConstraints {
            groups: groups.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect()),
            times: times.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect()),
        };
        let plan = Plan::new(&frame, outputs);
        let splits = plan.splits(&response, outcome.is_regression(), &constraints, self.seed);
        if splits.is_empty() {
            return Err(Error::NoSplit);
        }
        let problem = Problem {
            frame,
            response,
            splits,
            plan,
            seed: self.seed,
            main_effects: Default::default(),
        };

        let families = self.tried(&plan);
        let oversight = self.oversight.after(start.elapsed());
        let monitor = oversight.monitor(families.len() * TableNetwork::ROUNDS);
        let (mut status, mut parts, mut scores, mut leaderboard) =
            (Status::Trained, vec![], vec![], vec![]);
        for (done, family) in (1..).zip(families) {
            if let Err(stop) = monitor.poll() {
                status = status.worse(stop);
                break;
            }
            let start = Instant::now();
            let CrossFit { members, held_out, status: own } =
                family.cross_fit(&problem, &monitor)?;
            (monitor.progress().solved..done * TableNetwork::ROUNDS)
                .for_each(|_| monitor.finish_problem());
            if own.is_stopped() {
                status = status.worse(own);
            }
            if !members.is_empty() {
                let seconds = start.elapsed().as_secs_f64();
                leaderboard.push(Entry {
                    family,
                    status: own,
                    weight: 0.0,
                    out_of_fold: vec![],
                    loss: 0.0,
                    seconds,
                });
                parts.push(Part { family, weight: 0.0, members });
                scores.push(outcome.for_stacking(held_out));
            }
        }

        let held_out = problem.held_out();
        let Problem { response, splits, .. } = problem;
        let response = Response { link: outcome.stacking_link(), ..response };
        let constant = response.intercepts(&Vec::from_iter(0..rows.len()));
        let stack =
            Stack { response: &response, rows: &held_out, constant: &constant, scores: &scores };
        let folds = Vec::from_iter(
            (0..).zip(&splits).flat_map(|(fold, it)| it.test.iter().map(move |_| fold)),
        );
        // The last leaves no fold out.
        let mut all_weights = try_par_map(0..=splits.len() as u32, |fold| {
            stack.weights(&Vec::from_iter((0..folds.len()).filter(|&place| folds[place] != fold)))
        })?;
        let mut blended = constant.repeat(folds.len());
        for (place, out) in blended.chunks_mut(outputs).enumerate() {
            stack.blend(place, &all_weights[folds[place] as usize], out);
        }

        let mut order = Vec::from_iter(0..held_out.len());
        order.sort_unstable_by_key(|&place| held_out[place]);
        let sorted = Vec::from_iter(order.iter().map(|&place| held_out[place]));
        let finish = |scores: &[f64]| {
            let scores = order.iter().flat_map(|&place| &scores[place * outputs..][..outputs]);
            let values = outcome.finish(scores.copied().collect(), outputs);
            (outcome.loss(&response, &sorted, &values), values)
        };
        for (at, weight) in all_weights.pop().unwrap_or_default().into_iter().enumerate() {
            (parts[at].weight, leaderboard[at].weight) = (weight, weight);
            (leaderboard[at].loss, leaderboard[at].out_of_fold) = finish(&scores[at]);
        }
        leaderboard.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        parts.retain(|part| part.weight > 0.0);
        let (loss, out_of_fold) = finish(&blended);
        let report = BlendReport {
            status,
            leaderboard,
            rows: sorted.iter().map(|&row| rows[row]).collect(),
            folds: order.iter().map(|&place| folds[place]).collect(),
            out_of_fold,
            loss,
            baseline_loss: finish(&constant.repeat(folds.len())).0,
        };
        Ok(Fit { model: Ensemble { width: x.cols(), columns, outcome, constant, parts }, report })
    }
}
