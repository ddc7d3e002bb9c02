//! Training a [`Network`] a pass at a time, or by L-BFGS.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mercer_data::input::{check_count, check_features, check_width, kept_rows, require};
use mercer_linalg::Values;
use mercer_monitor::{Limits, Monitor, Status};
use mercer_nn::{Float, Rule, on_threads};
use mercer_optim::descent::{Descent, Solution, Stepper};
use serde::{Deserialize, Serialize};

use super::network::{Network, Shape, either};
use super::objective::{Lesson, narrowed};
use crate::Error;

/// What a rule remembers from one pass to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moments {
    rule: Rule,
    single: Option<Stepper<f32>>,
    double: Option<Stepper<f64>>,
}

impl Moments {
    /// Before the first step.
    pub fn new(rule: impl Into<Rule>) -> Self {
        Self { rule: rule.into(), single: None, double: None }
    }
}

impl Network {
    /// Steps on each of the `batches` of rows, and returns their mean objective. A `monitor` that
    /// says to stop leaves the rest out. It does not look for NaN in the data.
    pub fn pass<'a>(
        &mut self,
        lesson: Lesson<'_>,
        batches: impl Iterator<Item = &'a [usize]> + Send,
        (moments, rate): (&mut Moments, f64),
        monitor: &Monitor<'_>,
    ) -> Result<f64, Error> {
        self.check(lesson)?;
        let (shape, pace) = (&self.shape, (moments.rule, rate));
        on_threads(|| match &mut self.weights {
            Values::F32(it) => shape.pass(it, lesson, batches, &mut moments.single, pace, monitor),
            Values::F64(it) => shape.pass(it, lesson, batches, &mut moments.double, pace, monitor),
        })
    }

    /// Descends on all the rows in `f64`, until no slope is above `tolerance`, or the objective has
    /// been computed `most_calls` times, which counts as an iteration limit.
    pub fn minimise(
        &mut self,
        lesson: Lesson<'_>,
        (tolerance, most_calls): (f64, u64),
        monitor: &Monitor<'_>,
    ) -> Result<Solution, Error> {
        self.check(lesson)?;
        check_features(lesson.x)?;
        let (shape, rows) = (&self.shape, kept_rows(lesson.x, lesson.weights)?);
        let start: Vec<f64> = either!(&self.weights, it => widened(it));
        let (calls, fault) = (AtomicU64::new(0), Cell::new(None));
        let count = |more| calls.fetch_add(more, Relaxed);
        let objective = |weights: &[f64], gradient: &mut [f64]| {
            count(1);
            let value = on_threads(|| shape.objective(weights, lesson, &rows, gradient));
            value.map_err(|error| fault.set(Some(error))).unwrap_or(f64::NAN)
        };
        let observer = |_: &_| match count(0) < most_calls && monitor.advance(1, 0.0).is_ok() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let own = Monitor::new(Limits { time: None, ..monitor.limits() }, Some(&observer), 1);
        let solution = Descent::lbfgs(10).tolerance(tolerance).minimise(objective, &start, &own);
        let mut solution = solution.map_err(mercer_nn::Error::from)?;
        fault.take().map_or(Ok(()), Err)?;
        if solution.status == Status::Cancelled {
            solution.status = monitor.advance(0, 0.0).err().unwrap_or(Status::IterationLimit);
        }
        either!(&mut self.weights, it => *it = narrowed(&solution.x));
        Ok(solution)
    }

    fn check(&self, Lesson { x, targets, weights, .. }: Lesson<'_>) -> Result<(), Error> {
        check_width(Some(self.widths()[0]), x)?;
        check_count(x, "weights", weights.len())?;
        Ok(check_count(x, "targets", targets.len() / self.shape.target_count())?)
    }
}

fn widened<T: Float>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

impl Shape {
    fn pass<'a, T: Float>(
        &self,
        weights: &mut [T],
        lesson: Lesson<'_>,
        batches: impl Iterator<Item = &'a [usize]>,
        stepper: &mut Option<Stepper<T>>,
        (rule, rate): (Rule, f64),
        monitor: &Monitor<'_>,
    ) -> Result<f64, Error> {
        let refusal = mercer_nn::Error::from;
        let stepper = match stepper {
            Some(stepper) => stepper,
            None => stepper.insert(Stepper::new(rule, weights.len()).map_err(refusal)?),
        };
        let (mut gradient, mut sum, mut seen) = (weights.to_vec(), 0.0, 0.0);
        for rows in batches.take_while(|_| monitor.advance(1, f64::NAN).is_ok()) {
            let last = rows.iter().copied().max().unwrap_or(0);
            require(last < lesson.x.rows(), "a batch's row", "one of the rows", last as f64)?;
            if rows.iter().any(|&row| lesson.weights[row] > 0.0) {
                sum += self.objective(weights, lesson, rows, &mut gradient)? * rows.len() as f64;
                seen += rows.len() as f64;
                stepper.step(rate, weights, &gradient).map_err(refusal)?;
            }
        }
        Ok(sum / seen)
    }
}
