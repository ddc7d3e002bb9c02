//! A kernel machine on landmarks, with a learnt scale for each column.
//!
//! Splits are taken in groups. A group learns its encoding and its scales from the rows that all its
//! splits train on, and not from those that they hold out. Its splits then share one kernel matrix,
//! and are solved together with a machine on every row, which is the member that is kept.
//!
//! A regression takes a date's trend from the additive model of the same split, as an offset, so
//! that what it learns of the other columns holds at any date. The scales see the first split's.

mod features;
mod model;
mod plan;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use mercer_data::Split;
use mercer_linalg::threads::try_par_map;
use mercer_monitor::{Monitor, Observer};
use mercer_nn::Link;
use mercer_nn::table::{CrossFit, Response};
use mercer_nystrom::{
    Fit, KernelLogistic, KernelRidge, Laplace, LearntScales, Limits, Matern, MatrixView, Oversight,
    Progress, ScaleLearning, Status,
};

use self::features::Features;
pub(crate) use self::model::KernelModel;
use self::model::Machine;
pub(crate) use self::plan::KernelPlan;
use self::plan::group_size;
use crate::Error;
use crate::additive::AdditiveModel;
use crate::problem::Problem;

/// The gap is a cautious bound: a closer solution predicts no better.
const TOLERANCE: f64 = 0.03;
/// Steps of conjugate gradients, past which a machine is taken as it is.
const MOST_STEPS: u64 = 80;
/// Bytes of kernel values that are kept, by all groups together.
const MOST_MEMORY: usize = 640 << 20;
/// λ over the learnt noise. It is under 1 because the blend averages and shrinks its members.
const SQUARED_PENALTY: f64 = 0.5;
/// λ over the learnt noise times the labels' variance.
const LOGISTIC_PENALTY: f64 = 0.15;
/// Enough rows to tell a variance.
const SAMPLE: usize = 500;

pub(crate) fn cross_fit(
    problem: &Problem,
    monitor: &Monitor<'_>,
) -> Result<CrossFit<KernelModel>, Error> {
    let splits = Vec::from_iter(problem.splits.iter().filter(|split| !split.test.is_empty()));
    let held_out: usize = splits.iter().map(|split| split.test.len()).sum();
    let size = group_size(splits.len(), held_out as f64 / problem.frame.rows() as f64);
    let groups = splits.chunks(size);
    let memory = monitor.limits().memory.min(MOST_MEMORY) / groups.len().max(1);
    let fits = try_par_map((0..).zip(groups), |(number, splits)| {
        let seed = problem.seed.wrapping_add(number);
        Group { problem, splits, first: number as usize * size, seed, memory, monitor }.fit()
    })?;
    let mut all = CrossFit { members: Vec::new(), held_out: Vec::new(), status: Status::Trained };
    let is_whole = fits.iter().all(|fit| !fit.members.is_empty());
    for CrossFit { members, held_out, status } in fits {
        all.status = all.status.worse(status);
        if is_whole {
            all.members.extend(members);
            all.held_out.extend(held_out);
        }
    }
    Ok(all)
}

struct Group<'a> {
    problem: &'a Problem,
    splits: &'a [&'a Split],
    /// The place of its first split among the problem's.
    first: usize,
    seed: u64,
    memory: usize,
    monitor: &'a Monitor<'a>,
}

impl Group<'_> {
    /// It has no member if it is stopped early, or if no column varies.
    fn fit(&self) -> Result<CrossFit<KernelModel>, Error> {
        let Problem { frame, response, .. } = self.problem;
        let mut fit =
            CrossFit { members: Vec::new(), held_out: Vec::new(), status: Status::Trained };
        let (all, weights) = (Vec::from_iter(0..frame.rows()), self.weights());
        let common =
            Vec::from_iter((0..frame.rows()).filter(|&row| weights.iter().all(|it| it[row] > 0.0)));
        if common.len() < 2 {
            return Ok(fit);
        }
        let features = match Features::new(frame, &common, self.monitor) {
            Ok(features) if features.width() > 0 => features,
            other => return Ok(CrossFit { status: other.err().unwrap_or(fit.status), ..fit }),
        };
        let mut trends = self.trends();
        let offsets = Vec::from_iter(trends.iter().map(|it| it.scores(frame)));
        let pairs =
            offsets.iter().zip(&weights).map(|(it, weights)| residuals(response, it, weights));
        let pairs = Vec::from_iter(pairs);
        let unscaled = features.points(frame, &common);
        let learnt = self.learn_scales(&features, unscaled.view(), &pairs[0], &common)?;
        if learnt.status.is_stopped() {
            return Ok(CrossFit { status: learnt.status, ..fit });
        }
        let features = features.scaled(unscaled.view(), &learnt.scales);
        let x = features.points(frame, &all);
        let mut fits = match response.link {
            Link::Identity | Link::Exp => self.regress(x.view(), &learnt, &pairs, &common)?,
            Link::Logistic | Link::Softmax => {
                self.classify(x.view(), &learnt, &weights, &common)?
            }
        };
        for ((split, Fit { model, .. }), offsets) in self.splits.iter().zip(&fits).zip(&offsets) {
            let (x, offsets) =
                (x.view().select_rows(&split.test), split.test.iter().map(|&it| offsets[it]));
            fit.held_out.extend(model.scores(x.view(), offsets));
        }
        // The scales are not proved optimal, so only a stop by the user is worth a status of its own.
        let own_limit = self.monitor.limits().iterations.is_none_or(|it| it >= MOST_STEPS);
        let is_stop =
            |it: &Status| it.is_stopped() && !(*it == Status::IterationLimit && own_limit);
        fit.status =
            fits.iter().map(|it| it.report.status).filter(is_stop).fold(fit.status, Status::worse);
        let member =
            |(fit, trend): (Fit<_>, _)| KernelModel { features, machine: fit.model, trend };
        fit.members.extend(fits.pop().zip(trends.pop()).map(member));
        Ok(fit)
    }

    /// The sample weights of each split's training rows, and last those of every row.
    fn weights(&self) -> Vec<Vec<f64>> {
        let all = &self.problem.response.weights;
        let of_split = |split: &&Split| {
            let mut weights = vec![0.0; all.len()];
            split.train.iter().for_each(|&row| weights[row] = all[row]);
            weights
        };
        self.splits.iter().map(of_split).chain([all.clone()]).collect()
    }

    /// The trend of each split, and last that of the split with the latest rows. Classes have none.
    fn trends(&self) -> Vec<AdditiveModel> {
        let Problem { frame, response, main_effects, .. } = self.problem;
        let is_regression = response.link.is_regression();
        let own = (self.first..).take(self.splits.len()).map(|at| main_effects.get(at));
        let all = own.chain([main_effects.last()]);
        all.map(|it| AdditiveModel::trend(it.filter(|_| is_regression), frame)).collect()
    }

    fn learn_scales(
        &self,
        features: &Features,
        x: MatrixView<'_>,
        (targets, weights): &Residuals,
        rows: &[usize],
    ) -> Result<LearntScales, Error> {
        let Problem { response, plan, .. } = self.problem;
        let learning = ScaleLearning::new()
            .groups(features.groups())
            .batch_size(plan.kernel.batch_size)
            .seed(self.seed)
            .oversight(self.oversight());
        // Quantities vary more smoothly than classes do.
        let learning = match response.link {
            Link::Identity | Link::Exp => learning.kernel(Matern::new(1.0)),
            Link::Logistic | Link::Softmax => learning.kernel(Laplace::new(1.0)),
        };
        let of_row = |&row: &usize| &targets[row * response.outputs..][..response.outputs];
        let targets = Vec::from_iter(rows.iter().flat_map(of_row).copied());
        let weights = Vec::from_iter(rows.iter().map(|&row| weights[row]));
        Ok(learning.fit_weighted(x, &targets, &weights)?)
    }

    fn regress(
        &self,
        x: MatrixView<'_>,
        learnt: &LearntScales,
        pairs: &[Residuals],
        common: &[usize],
    ) -> Result<Vec<Fit<Machine>>, Error> {
        let fits = KernelRidge::new(learnt.kernel)
            .lambda(SQUARED_PENALTY * learnt.noise)
            .landmarks(self.landmarks())
            .tolerance(TOLERANCE)
            .seed(self.seed)
            .oversight(self.oversight())
            .fit_each(x, pairs)?;
        let sample = Vec::from_iter(common.iter().copied().step_by(common.len().div_ceil(SAMPLE)));
        let mut machines = Vec::new();
        for (Fit { model: ridge, report }, (targets, _)) in fits.into_iter().zip(pairs) {
            let model = if self.problem.response.link == Link::Exp {
                let roots = ridge.predict(x.select_rows(&sample))?.into_iter().zip(&sample);
                let squares = roots.map(|(root, &row)| (root - targets[row]).powi(2));
                Machine::Root { variance: squares.sum::<f64>() / sample.len() as f64, ridge }
            } else {
                Machine::Ridge(ridge)
            };
            machines.push(Fit { model, report });
        }
        Ok(machines)
    }

    fn classify(
        &self,
        x: MatrixView<'_>,
        learnt: &LearntScales,
        weights: &[Vec<f64>],
        common: &[usize],
    ) -> Result<Vec<Fit<Machine>>, Error> {
        let response = &self.problem.response;
        let mut shares = response.intercepts(common);
        response.link.to_means(&mut shares);
        let variance = shares.iter().map(|p| p * (1.0 - p)).sum::<f64>() / shares.len() as f64;
        let labels = Vec::from_iter(response.targets.iter().map(|&class| class as u32));
        let fits = KernelLogistic::new(learnt.kernel)
            .lambda(LOGISTIC_PENALTY * variance * learnt.noise)
            .landmarks(self.landmarks())
            .tolerance(TOLERANCE)
            .seed(self.seed)
            .any_class_count()
            .oversight(self.oversight())
            .fit_each(x, &labels, weights)?;
        let fit = |Fit { model, report }| Fit { model: Machine::Logistic(model), report };
        Ok(fits.into_iter().map(fit).collect())
    }

    /// As planned, unless their factors would not fit the memory.
    fn landmarks(&self) -> usize {
        self.problem.plan.kernel.landmarks.min((self.memory / size_of::<f64>()).isqrt().max(100))
    }

    /// What is left of the limits. The observer goes on seeing the whole blend's progress.
    fn oversight(&self) -> Oversight {
        let (start, limits) = (self.monitor.progress(), self.monitor.limits());
        let observer = self.problem.observer.clone().map(|observer| {
            Arc::new(move |own: &Progress| {
                let mut whole = start;
                whole.elapsed += own.elapsed;
                observer.observe(&whole)
            }) as Arc<dyn Observer>
        });
        let iterations = Some(limits.iterations.unwrap_or(MOST_STEPS).min(MOST_STEPS));
        Oversight {
            limits: Limits { iterations, memory: self.memory, ..limits.after(start.elapsed) },
            observer,
        }
    }
}

/// What the squared loss is fitted to, row after row, and each row's weight.
type Residuals = (Vec<f64>, Vec<f64>);

/// Under the log link, (√y − e^(o/2)·f)² = eᵒ·(√(y/eᵒ) − f)² for an offset o.
fn residuals(response: &Response, offsets: &[f64], weights: &[f64]) -> Residuals {
    let rows = offsets.iter().enumerate();
    if response.link == Link::Exp {
        let root =
            |(row, offset): (usize, &f64)| (response.targets[row].max(0.0) / offset.exp()).sqrt();
        let weights = weights.iter().zip(offsets).map(|(weight, offset)| weight * offset.exp());
        return (rows.map(root).collect(), weights.collect());
    }
    let of_row =
        |(row, &offset)| (0..response.outputs).map(move |it| response.wanted(row, it) - offset);
    (rows.flat_map(of_row).collect(), weights.to_vec())
}
