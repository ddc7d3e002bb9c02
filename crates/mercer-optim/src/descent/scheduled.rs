//! A rule's steps at scheduled rates: one for each batch, in a new order on every pass.

use mercer_monitor::Status;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::driver::{Outcome, Step};
use super::objective::{Objective, Point};
use super::{Error, Rule, Schedule, Stepper};

/// How the terms of a mean are split into minibatches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batches {
    /// Terms in all.
    pub terms: usize,
    /// Terms in a batch. The last of a pass takes what is left.
    pub size: usize,
    /// Decides their order.
    pub seed: u64,
}

pub(super) struct Scheduled {
    stepper: Stepper<f64>,
    schedule: Schedule,
    order: Vec<usize>,
    batch_size: usize,
    random: Xoshiro256PlusPlus,
}

impl Scheduled {
    pub(super) fn new(
        mut rule: Rule,
        schedule: Schedule,
        batches: Batches,
        len: usize,
        objective: &mut Objective<'_>,
    ) -> Result<Self, Error> {
        rule.check()?;
        schedule.check()?;
        // Coupled decay is a penalty. In the objective, it is measured along with the rest.
        match &mut rule {
            Rule::Sgd(sgd) => objective.penalty = std::mem::take(&mut sgd.weight_decay),
            Rule::Adam(adam) => {
                objective.set.require_box("Adam")?;
                if !adam.is_decoupled {
                    objective.penalty = std::mem::take(&mut adam.weight_decay);
                }
            }
        }
        Ok(Self {
            stepper: Stepper::new(rule, len)?,
            schedule,
            order: (0..batches.terms).collect(),
            batch_size: batches.size,
            random: Xoshiro256PlusPlus::seed_from_u64(batches.seed),
        })
    }
}

impl Step for Scheduled {
    fn step(&mut self, objective: &mut Objective<'_>, from: &Point, to: &mut Point) -> Outcome {
        to.copy_from(from);
        self.order.shuffle(&mut self.random);
        for batch in self.order.chunks(self.batch_size) {
            if batch.len() < self.order.len() {
                objective.monitor.advance(0, objective.monitor.progress().violation)?;
                objective.evaluate(to, Some(batch));
                if !to.is_finite() {
                    return Err(Status::NotFinite);
                }
            }
            let rate = self.schedule.at(self.stepper.steps());
            self.stepper.advance(rate, &mut to.x, &to.gradient);
            objective.set.project_unchecked(&mut to.x);
        }
        objective.evaluate(to, None);
        Ok(())
    }
}
