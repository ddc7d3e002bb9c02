//! All classes as one problem: minimise ½Σₘ‖wₘ‖² + Σᵢ cᵢ·maxₘ([m ≠ yᵢ] + wₘ·xᵢ − w_yᵢ·xᵢ).
//!
//! In the dual, wₘ = Σᵢ βᵢₘxᵢ, and a row's β is cᵢ on its own class less cᵢ shared out among all.
//! The best sharing for one row is a projection on a simplex. Keerthi, Sundararajan, Chang, Hsieh and
//! Lin, "A sequential dual method for large scale multi-class linear SVMs" (2008).
//! On unscaled data that method stalls, and [`newton`] takes over.

mod newton;

use std::time::{Duration, Instant};

use mercer_linalg::threads::par_for_each;
use mercer_monitor::{Monitor, Status};
use rand::seq::SliceRandom;

use super::run::{ROW_WORK, Run, Stall, sweep_work};
use crate::design::{Design, dot};
use crate::trained::{Solved, Trained};
use crate::workers::Workers;
use crate::{Certificate, Error, Part};

/// Under an iteration limit, Newton's method takes over after so many passes: half of scikit-learn's
/// default limit. A share of the user's own would let a higher limit end at a worse point.
const MOST_PASSES: u64 = 500;
/// A pass costs as much as one for each class, so it polls the monitor after so many rows.
const ROWS_PER_POLL: usize = 1024;

/// Weights are stored by column and then class; multipliers by row and then class.
pub(crate) struct CrammerSinger<'a> {
    pub(crate) design: &'a Design,
    pub(crate) classes: usize,
    /// Each row's class and cost.
    pub(crate) rows: Vec<(usize, f64)>,
}

/// Weights and multipliers, and what [`CrammerSinger::evaluate`] makes of them.
#[derive(Clone)]
struct Point {
    weights: Vec<f64>,
    beta: Vec<f64>,
    certificate: Certificate,
    /// The time that evaluating it took. None at the start.
    evaluation_time: Option<Duration>,
}

impl CrammerSinger<'_> {
    pub(crate) fn solve(&self, mut run: Run) -> Result<(Vec<Solved>, Part), Error> {
        let (x, classes) = (&self.design.rows, self.classes);
        self.rows.iter().all(|row| row.1.is_normal()).then_some(()).ok_or(Error::Overflow)?;
        let at_zero = self.rows.iter().map(|row| row.1).sum();
        let start = || Point {
            weights: vec![0.0; x.width() * classes],
            beta: vec![0.0; x.len() * classes],
            certificate: Certificate::new(at_zero, at_zero),
            evaluation_time: None,
        };
        let (mut point, mut best) = (start(), start());
        let newton_sweeps = newton::cost_in_sweeps(self, run.monitor.limits().memory);
        let mut status = self.descend(&mut point, &mut best, newton_sweeps, &mut run);
        if status == Status::IterationLimit && newton_sweeps.is_some() && run.advance(0).is_ok() {
            point.clone_from(&best);
            status = newton::solve(self, &mut point, &mut best, &mut run);
        }
        for weights in run.checkpoints.take(status, run.monitor) {
            point.weights = weights;
            // Where time has run out, no more are given.
            let _ = self.measure(&mut point, &mut best, run.monitor);
        }
        let Point { weights, beta, certificate, evaluation_time } =
            if status.is_success() { point } else { best };

        // Parting the multipliers by class and measuring their drift takes about four times as long as
        // evaluating did. Without them, the bound is that of β = 0.
        if evaluation_time
            .is_none_or(|time| status.is_stopped() && run.monitor.may_spend(4 * time).is_err())
        {
            let objective = certificate.primal_objective;
            let solved = |weights| Solved::new(weights, None);
            let part = run.finish(status, Certificate::new(objective, objective), &[])?;
            return Ok((by_class(&weights, classes).into_iter().map(solved).collect(), part));
        }

        let functions: Vec<_> =
            by_class(&weights, classes).into_iter().zip(by_class(&beta, classes)).collect();
        let certificate = certificate.widened(self.drift(&functions));
        let status = run.confirmed(status, certificate);
        let solved = |(weights, beta)| Solved::new(weights, Some(beta));
        Ok((functions.into_iter().map(solved).collect(), run.finish(status, certificate, &beta)?))
    }

    /// Coordinate descent on the dual. Where Newton's method could take over, at the cost of
    /// `newton_sweeps`, it gives way once as many have gained little, or after [`MOST_PASSES`].
    fn descend(
        &self,
        point: &mut Point,
        best: &mut Point,
        newton_sweeps: Option<usize>,
        run: &mut Run,
    ) -> Status {
        let x = &self.design.rows;
        let mut stall = Stall::patient(x);
        let mut slow = newton_sweeps.map(|sweeps| Stall::new(0.1, sweeps, x));
        let shares_limit = newton_sweeps.and(run.monitor.limits().iterations).is_some();
        let is_exhausted = |passes: u64| shares_limit && passes >= MOST_PASSES;
        loop {
            let estimate = point.certificate;
            let stop = run.check(estimate).or_else(|| stall.check(estimate));
            let stop = stop.or_else(|| slow.as_mut()?.check(estimate));
            if let Some(status) =
                stop.or(is_exhausted(run.iterations).then_some(Status::IterationLimit))
            {
                return status;
            }
            let goal = run.round_goal(estimate);
            let mut active: Vec<usize> = (0..x.len()).collect();
            let (mut work, mut threshold) = (sweep_work(x) / 2, f64::INFINITY);
            loop {
                active.shuffle(&mut run.random);
                work += active.iter().map(|&row| x.get(row).len() + ROW_WORK).sum::<usize>();
                let gap = self.sweep(&mut active, &mut threshold, point, run.monitor);
                let is_due =
                    gap <= goal || work >= stall.round(x) || is_exhausted(run.iterations + 1);
                if run.ends_round(is_due, &point.weights, x) {
                    break;
                }
            }
            if run.is_cut_short {
                return Status::IterationLimit;
            }
            stall.spend(work);
            slow.iter_mut().for_each(|slow| slow.spend(work));
            if let Err(status) = self.measure(point, best, run.monitor) {
                return status;
            }
        }
    }

    /// Evaluates `point`, and keeps it if its objective is the least. Neither method lowers that at
    /// every step.
    fn measure(
        &self,
        point: &mut Point,
        best: &mut Point,
        monitor: &Monitor<'_>,
    ) -> Result<(), Status> {
        let start = Instant::now();
        point.certificate = self.evaluate(&point.weights, &point.beta, monitor)?;
        point.evaluation_time = Some(start.elapsed());
        if point.certificate.primal_objective < best.certificate.primal_objective {
            best.weights.copy_from_slice(&point.weights);
            best.beta.copy_from_slice(&point.beta);
            (best.certificate, best.evaluation_time) = (point.certificate, point.evaluation_time);
        }
        Ok(())
    }

    /// A step for each active row, until a stop. Returns the gap that they had. Rows whose best
    /// class leads by more than `threshold` leave, and it becomes the largest move of a score.
    fn sweep(
        &self,
        active: &mut Vec<usize>,
        threshold: &mut f64,
        Point { weights, beta, .. }: &mut Point,
        monitor: &Monitor<'_>,
    ) -> f64 {
        let (mut augmented, mut changes) = (vec![0.0; self.classes], vec![0.0; self.classes]);
        let (mut gap, mut largest_move) = (0.0, 0.0f64);
        let (mut visits, mut is_stopped) = (0, false);
        active.retain(|&row| {
            visits += 1;
            is_stopped = is_stopped || (visits % ROWS_PER_POLL == 0 && monitor.poll().is_err());
            if is_stopped {
                return true;
            }
            let beta = &mut beta[row * self.classes..][..self.classes];
            let ((class, cost), squared_norm) = (self.rows[row], self.design.squared_norms[row]);
            let highest = self.augment(row, weights, &mut augmented);
            let row_gap = row_gap(self.rows[row], beta, &augmented, highest);
            let is_near = |score: &&f64| **score >= highest - *threshold;
            if row_gap == 0.0 && augmented.iter().filter(is_near).count() == 1 {
                return false;
            }
            gap += row_gap;
            augmented.iter_mut().zip(&*beta).for_each(|(it, beta)| *it -= squared_norm * beta);
            augmented[class] += squared_norm * cost;
            project(&mut augmented, squared_norm * cost);
            augmented[class] = 0.0;
            augmented.iter_mut().for_each(|excess| *excess /= -squared_norm);
            augmented[class] = cost.min(-augmented.iter().sum::<f64>());

            for ((change, beta), &next) in changes.iter_mut().zip(beta).zip(&augmented) {
                (*change, *beta) = (next - *beta, next);
                largest_move = largest_move.max(change.abs() * squared_norm);
            }
            self.design.rows.get(row).add_outer_to(&changes, weights);
            true
        });
        *threshold = largest_move;
        gap
    }

    /// The loss-augmented scores: each class's, plus 1 if it is not the row's own. Returns the highest.
    fn augment(&self, row: usize, weights: &[f64], augmented: &mut [f64]) -> f64 {
        augmented.fill(1.0);
        augmented[self.rows[row].0] = 0.0;
        self.design.rows.get(row).add_product_to(weights, augmented);
        augmented.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The certificate, if the weights are exactly those of β.
    fn evaluate(
        &self,
        weights: &[f64],
        beta: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Certificate, Status> {
        let parts = self.design.workers(1).map(self.rows.len(), &|chunk| {
            let mut augmented = vec![0.0; self.classes];
            let evaluate_row = |row: usize| {
                if row % ROWS_PER_POLL == ROWS_PER_POLL - 1 {
                    monitor.may_measure()?;
                }
                let ((class, cost), beta) = (self.rows[row], &beta[row * self.classes..]);
                let highest = self.augment(row, weights, &mut augmented);
                let gap = row_gap(self.rows[row], beta, &augmented, highest);
                Ok(Certificate::new(cost * (highest - augmented[class]), gap))
            };
            chunk.map(evaluate_row).sum::<Result<Certificate, Status>>()
        });
        parts.into_iter().chain([Ok(Certificate::new(dot(weights, weights) / 2.0, 0.0))]).sum()
    }

    /// Σₘ½‖wₘ − Xᵀβₘ‖², of each class's weights and multipliers.
    fn drift(&self, functions: &[(Vec<f64>, Vec<f64>)]) -> f64 {
        let drift = |(w, beta): &(Vec<f64>, Vec<f64>)| self.design.drift(w, beta, Workers::SERIAL);
        self.design.workers(1).sums(self.classes, |class| [drift(&functions[class]), 0.0])[0]
    }

    /// Multipliers that are missing or not feasible count as 0, which always is.
    pub(crate) fn certify(&self, trained: &Trained) -> Certificate {
        let beta = |class| trained.beta(class).unwrap_or_else(|| vec![0.0; self.rows.len()]);
        let mut functions: Vec<_> =
            (0..self.classes).map(|at| (trained.weights(at, self.design), beta(at))).collect();
        for (row, &(class, cost)) in self.rows.iter().enumerate() {
            let beta = || functions.iter().map(|function| function.1[row]);
            let is_bounded = beta().enumerate().all(|(at, b)| b <= f64::from(at == class) * cost);
            if !is_bounded || beta().sum::<f64>().abs() > 1e-9 * cost {
                functions.iter_mut().for_each(|function| function.1[row] = 0.0);
            }
        }
        let all = &functions;
        let weights = (0..self.design.rows.width()).flat_map(|at| all.iter().map(move |f| f.0[at]));
        let beta = (0..self.rows.len()).flat_map(|at| all.iter().map(move |f| f.1[at]));
        let (weights, beta) = (Vec::from_iter(weights), Vec::from_iter(beta));
        let evaluated = self.evaluate(&weights, &beta, &Monitor::default());
        evaluated.map_or(Certificate::UNKNOWN, |certificate| certificate.widened(self.drift(all)))
    }
}

/// Parts interleaved values into one vector for each class, a few classes to a reading.
fn by_class(values: &[f64], classes: usize) -> Vec<Vec<f64>> {
    let mut vectors: Vec<_> =
        (0..classes).map(|_| Vec::with_capacity(values.len() / classes)).collect();
    par_for_each(vectors.chunks_mut(16).enumerate(), |(group, vectors)| {
        for row in values.chunks(classes) {
            vectors.iter_mut().zip(&row[16 * group..]).for_each(|(all, &value)| all.push(value));
        }
    });
    vectors
}

/// The cost that a row shares out to the classes, each times its distance below the highest score.
fn row_gap((class, cost): (usize, f64), beta: &[f64], augmented: &[f64], highest: f64) -> f64 {
    let share = |at: usize| if at == class { cost - beta[at] } else { -beta[at] };
    (0..augmented.len()).map(|at| share(at) * (highest - augmented[at])).sum()
}

/// Replaces each value by its excess over the level at which those sum to `total`. Michelot (1986).
fn project(values: &mut [f64], total: f64) {
    let highest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter_mut().for_each(|value| *value -= highest);
    let (mut level, mut last_count) = (-total, usize::MAX);
    loop {
        let above = values.iter().filter(|&&value| value > level);
        let (sum, count) = above.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
        if count >= last_count || count == 0 {
            break;
        }
        (level, last_count) = ((sum - total) / count as f64, count);
    }
    values.iter_mut().for_each(|value| *value = (*value - level).max(0.0));
}
