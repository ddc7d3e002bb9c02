//! Training an [`MlpNetwork`] on from the weights that it has: an epoch at a time, or by L-BFGS.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mercer_data::input::{check_features, kept_rows};
use mercer_linalg::Values;
use mercer_monitor::{Limits, Monitor, Status};
use mercer_optim::descent::{Descent, Rule, Solution, Stepper};
use serde::{Deserialize, Serialize};

use super::architecture::{Architecture, Link, MlpObjective};
use super::model::{MlpNetwork, either, widened};
use crate::error::require;
use crate::training::squared_norm;
use crate::{Error, Float, Tensor, on_threads};

/// What a rule, such as Adam, keeps from one [epoch](MlpNetwork::train_epoch) to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OptimiserState {
    rule: Rule,
    single: Option<Stepper<f32>>,
    double: Option<Stepper<f64>>,
}

impl OptimiserState {
    /// Before the first step.
    pub fn new(rule: impl Into<Rule>) -> Self {
        Self { rule: rule.into(), single: None, double: None }
    }
}

impl MlpNetwork {
    /// Steps on each of the `batches` of rows, and returns their mean objective. A `monitor` that
    /// says to stop leaves the rest out. It does not look for NaN in the features.
    #[doc(alias("partial_fit", "warm_start"))]
    pub fn train_epoch<'a>(
        &mut self,
        objective: MlpObjective<'_>,
        batches: impl Iterator<Item = &'a [usize]> + Send,
        state: &mut OptimiserState,
        rate: f64,
        monitor: &Monitor<'_>,
    ) -> Result<f64, Error> {
        let (architecture, OptimiserState { rule, single, double }) = (&self.architecture, state);
        architecture.check(objective)?;
        let batches = batches.take_while(|_| monitor.advance(1, f64::NAN).is_ok());
        on_threads(|| match &mut self.weights {
            Values::F32(it) => architecture.epoch(it, objective, batches, single, *rule, rate),
            Values::F64(it) => architecture.epoch(it, objective, batches, double, *rule, rate),
        })
    }

    /// L-BFGS on all the rows in `f64`, until no entry of the gradient is above `tolerance`. To reach
    /// `max_evaluations` of the objective counts as an iteration limit.
    pub fn minimise(
        &mut self,
        objective: MlpObjective<'_>,
        tolerance: f64,
        max_evaluations: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Solution, Error> {
        self.architecture.check(objective)?;
        check_features(objective.x)?;
        let rows = kept_rows(objective.x, objective.weights)?;
        let (evaluations, mut failure) = (AtomicU64::new(0), None);
        let function = |weights: &[f64], gradient: &mut [f64]| {
            evaluations.fetch_add(1, Relaxed);
            let value =
                on_threads(|| self.architecture.evaluate(weights, objective, &rows, gradient));
            value.map_err(|error| failure = Some(error)).unwrap_or(f64::NAN)
        };
        let observer = |_: &_| {
            let goes_on =
                evaluations.load(Relaxed) < max_evaluations && monitor.advance(1, 0.0).is_ok();
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let own = Monitor::new(Limits { time: None, ..monitor.limits() }, Some(&observer), 1);
        let start = either!(&self.weights, it => widened(it));
        let mut solution =
            Descent::lbfgs(10).tolerance(tolerance).minimise(function, &start, &own)?;
        failure.map_or(Ok(()), Err)?;
        if solution.status == Status::Cancelled {
            solution.status = monitor.poll().err().unwrap_or(Status::IterationLimit);
        }
        either!(&mut self.weights, it => *it = solution.x.iter().map(|&x| x as _).collect());
        Ok(solution)
    }
}

impl Architecture {
    fn epoch<'a, T: Float>(
        &self,
        weights: &mut [T],
        objective: MlpObjective<'_>,
        batches: impl Iterator<Item = &'a [usize]>,
        stepper: &mut Option<Stepper<T>>,
        rule: Rule,
        rate: f64,
    ) -> Result<f64, Error> {
        let stepper = match stepper {
            Some(stepper) => stepper,
            None => stepper.insert(Stepper::new(rule, weights.len())?),
        };
        let (mut gradient, mut sum, mut seen) = (weights.to_vec(), 0.0, 0.0);
        for rows in batches {
            let is_inside = rows.iter().all(|&row| row < objective.x.rows());
            require(is_inside, "a batch's row does not exist")?;
            if rows.iter().any(|&row| objective.weights[row] > 0.0) {
                sum += self.evaluate(weights, objective, rows, &mut gradient)? * rows.len() as f64;
                seen += rows.len() as f64;
                stepper.step(rate, weights, &gradient)?;
            }
        }
        Ok(sum / seen)
    }

    /// The objective on these rows. It writes the gradient.
    fn evaluate<T: Float>(
        &self,
        weights: &[T],
        objective: MlpObjective<'_>,
        rows: &[usize],
        gradient: &mut [T],
    ) -> Result<f64, Error> {
        let total: f64 = rows.iter().map(|&row| objective.weights[row]).sum();
        let tensors = Vec::from_iter(self.tensors(weights)?.into_iter().map(Tensor::tracked));
        let (mut value, mut rest) = (0.0, &mut *gradient);
        let penalties = [objective.penalty / total, 0.0];
        for (tensor, penalty) in tensors.iter().zip(penalties.iter().cycle()) {
            let (own, factor) = (tensor.values(), T::from_f64(*penalty));
            value += 0.5 * penalty * squared_norm(own);
            let part = rest.split_off_mut(..own.len()).unwrap_or_default();
            part.iter_mut().zip(own).for_each(|(entry, &weight)| *entry = factor * weight);
        }
        let half = if self.link == Link::Identity { 0.5 } else { 1.0 };
        for rows in rows.chunks(self.batch_size()) {
            let scale = half * (rows.len() * self.target_count()) as f64 / total;
            let loss = self.loss(&tensors, objective, rows, scale)?;
            value += loss.item()?.into();
            let (found, mut rest) = (loss.backward()?, &mut *gradient);
            for more in tensors.iter().map(|tensor| found.dense(tensor)) {
                let part = rest.split_off_mut(..more.values().len()).unwrap_or_default();
                part.iter_mut().zip(more.values()).for_each(|(entry, &more)| *entry += more);
            }
        }
        Ok(value)
    }
}
