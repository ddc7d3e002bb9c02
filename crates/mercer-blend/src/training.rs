//! Training a blend: plan the work, cross-validate each family, and stack them.

use std::time::{Duration, Instant};

use mercer_data::SplitConstraints;
use mercer_data::input::{check_count, check_features, require};
use mercer_estimator::shared::*;
use mercer_linalg::sort;
use mercer_nn::table::{Column, CrossFit, Frame, Response};

use crate::family::Member;
use crate::model::Part;
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::problem::Problem;
use crate::stacking::Stack;
use crate::{BlendReport, Ensemble, Entry, Error, Family, duplicates};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) columns: Option<Vec<Column>>,
    pub(crate) families: Option<Vec<Family>>,
    pub(crate) folds: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) constraints: SplitConstraints,
    pub(crate) oversight: Oversight,
}

/// A family that has members, and the seconds that it took.
type Trained = (Family, CrossFit<Member>, f64);

impl Settings {
    pub(crate) fn forecast(&self, x: MatrixView<'_>, outputs: usize) -> Result<Duration, Error> {
        let plan = self.plan(x, x.rows(), &self.columns(x)?, outputs)?;
        let seconds: f64 = self.tried(&plan).iter().filter_map(|&it| plan.seconds(it)).sum();
        let threads = rayon::current_num_threads().min(plan.members);
        Ok(Duration::from_secs_f64(seconds / threads as f64))
    }

    /// `targets` are those of `rows`, on the response's scale.
    pub(crate) fn fit(
        &self,
        x: MatrixView<'_>,
        rows: &[usize],
        outcome: Outcome,
        targets: Vec<f64>,
        weights: &[f64],
    ) -> Result<Fit<Ensemble, BlendReport>, Error> {
        let (start, columns) = (Instant::now(), self.columns(x)?);
        check_features(x)?;
        let mean: f64 = rows.iter().map(|&row| weights[row] / rows.len() as f64).sum();
        let weights = rows.iter().map(|&row| weights[row] / mean).collect();
        let response = Response { link: outcome.link, outputs: outcome.outputs, targets, weights };
        let mut problem = self.problem(x, rows, &columns, response)?;
        let (trained, status) = self.train_families(&mut problem, start)?;

        let scores = trained.iter().map(|(_, fit, _)| fit.held_out.clone());
        let stack = Stack::new(problem, outcome, scores);
        let (weights, blended) = stack.cross_fit()?;
        let (mut leaderboard, mut parts) = (Vec::new(), Vec::new());
        for (at, ((family, fit, seconds), weight)) in trained.into_iter().zip(weights).enumerate() {
            let (out_of_fold, loss) = stack.assess(&stack.scores[at]);
            leaderboard.push(Entry {
                family,
                status: fit.status,
                weight,
                out_of_fold,
                loss,
                seconds,
            });
            parts.extend((weight > 0.0).then_some(Part { family, weight, members: fit.members }));
        }
        sort::by_key(&mut leaderboard, |it| it.loss);
        let (out_of_fold, loss) = stack.assess(&blended);
        let report = BlendReport {
            status,
            leaderboard,
            rows: stack.rows.iter().map(|&row| rows[row]).collect(),
            out_of_fold,
            loss,
            baseline_loss: stack.assess(&stack.constant.repeat(stack.rows.len())).1,
            folds: stack.folds,
        };
        let model = Ensemble { width: x.cols(), columns, outcome, constant: stack.constant, parts };
        Ok(Fit { model, report })
    }

    fn columns(&self, x: MatrixView<'_>) -> Result<Vec<Column>, Error> {
        // Every column is held in full, however sparse it is.
        let count = self.columns.as_ref().map_or(x.cols(), Vec::len);
        let bytes = count.saturating_mul(x.rows()).saturating_mul(size_of::<f64>());
        if bytes > self.oversight.limits.memory.max(64 * x.stored()) {
            return Err(Error::Memory { bytes });
        }
        let columns = self.columns.clone().unwrap_or_else(|| Column::numbers(x.cols()));
        Column::are_in_order(&columns, x.cols()).then_some(columns).ok_or(Error::Columns)
    }

    fn plan(
        &self,
        x: MatrixView<'_>,
        rows: usize,
        columns: &[Column],
        outputs: usize,
    ) -> Result<Plan, Error> {
        let folds = self.folds.unwrap_or(2);
        require(folds >= 2, "the number of folds", "at least 2", folds as f64)?;
        // Some rows tell how long a text is.
        let sample = Vec::from_iter((0..x.rows()).step_by(x.rows() / 1000 + 1));
        Ok(Plan::new(rows.max(1), &Frame::new(x, &sample, columns), outputs, self.folds))
    }

    fn problem(
        &self,
        x: MatrixView<'_>,
        rows: &[usize],
        columns: &[Column],
        response: Response,
    ) -> Result<Problem, Error> {
        let SplitConstraints { groups, times } = &self.constraints;
        groups.iter().try_for_each(|it| check_count(x, "groups", it.len()))?;
        times.iter().try_for_each(|it| check_count(x, "times", it.len()))?;
        let frame = Frame::new(x, rows, columns);
        let groups = match groups {
            Some(all) => Some(rows.iter().map(|&row| all[row]).collect()),
            None if times.is_none() => duplicates::groups(&frame, &response.targets),
            None => None,
        };
        let constraints = SplitConstraints {
            groups,
            times: times.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect()),
        };
        let plan = self.plan(x, rows.len(), columns, response.outputs)?;
        let splits = plan.splits(&response, &constraints, self.seed);
        if splits.is_empty() {
            return Err(Error::NoSplit);
        }
        let (observer, main_effects) = (self.oversight.observer.clone(), Vec::new());
        Ok(Problem { frame, response, splits, plan, seed: self.seed, observer, main_effects })
    }

    fn tried(&self, plan: &Plan) -> Vec<Family> {
        let is_tried = |family: &Family| match &self.families {
            Some(chosen) => chosen.contains(family),
            None => plan.seconds(*family).is_some(),
        };
        Family::ALL.iter().copied().filter(is_tried).collect()
    }

    fn train_families(
        &self,
        problem: &mut Problem,
        start: Instant,
    ) -> Result<(Vec<Trained>, Status), Error> {
        let (families, oversight) =
            (self.tried(&problem.plan), self.oversight.after(start.elapsed()));
        let monitor = oversight.monitor(families.iter().map(|&it| problem.plan.problems(it)).sum());
        let (mut trained, mut status) = (Vec::new(), Status::Trained);
        for family in families {
            if let Err(stop) = monitor.poll() {
                return Ok((trained, status.worse(stop)));
            }
            let (start, solved) = (Instant::now(), monitor.progress().solved);
            let fit = family.cross_fit(problem, &monitor)?;
            for _ in monitor.progress().solved..solved + problem.plan.problems(family) {
                monitor.finish_problem();
            }
            if fit.status.is_stopped() {
                status = status.worse(fit.status);
            }
            if !fit.members.is_empty() {
                trained.push((family, fit, start.elapsed().as_secs_f64()));
            }
        }
        Ok((trained, status))
    }
}
