//! Training the members together.

use mercer_data::Split;
use mercer_linalg::threads::try_par_map;
use mercer_monitor::{Monitor, Status};
use mercer_optim::descent::{Decay, Schedule};

use super::layers::Shape;
use super::learner::{Learner, Settings};
use super::{Encoding, Frame, Lookups, MainEffects, Response, TableNetworkModel};
use crate::Error;
use crate::error::require;

/// A table network's hyperparameters.
#[derive(Clone, Copy, Debug)]
pub struct TableNetwork {
    /// Hidden layers, of 128 units each.
    pub depth: u8,
    /// The most pieces that a number is cut into.
    pub pieces: usize,
    /// The most categories or terms of one column that get an embedding.
    pub levels: usize,
    /// The most passes over the rows.
    pub epochs: f64,
    /// The rows of a step.
    pub batch_size: usize,
    /// AdamW's highest rate.
    pub learning_rate: f64,
    /// The share of the hidden units that a step drops.
    pub dropout: f32,
    /// Decides the first weights, the batches and the dropout.
    pub seed: u64,
}

impl Default for TableNetwork {
    fn default() -> Self {
        Self {
            depth: 2,
            pieces: 48,
            levels: 2048,
            epochs: 40.0,
            batch_size: 128,
            learning_rate: 0.0025,
            dropout: 0.1,
            seed: 0,
        }
    }
}

/// The models of a cross-validation.
#[derive(Clone, Debug)]
pub struct CrossFit<Model> {
    /// One for each split, or none if training was stopped before there were any.
    pub members: Vec<Model>,
    /// Each member's scores for its held-out rows, one split after another.
    pub held_out: Vec<f64>,
    /// Why training ended.
    pub status: Status,
}

impl TableNetwork {
    /// How often the members are validated. Each round is one of a monitor's problems.
    pub const ROUNDS: usize = 24;

    /// Trains a member on each of the `splits`. Where there are `starts`, each split's gives the
    /// bases, how far to trust each, and the first embeddings. The last serves any further splits.
    pub fn cross_fit(
        &self,
        frame: &Frame,
        response: &Response,
        splits: &[Split],
        starts: &[MainEffects],
        monitor: &Monitor<'_>,
    ) -> Result<CrossFit<TableNetworkModel>, Error> {
        self.check(frame, response, splits)?;
        require(starts.iter().all(MainEffects::is_consistent), "effects that fit their bases")?;
        let Self { depth, batch_size, dropout, .. } = *self;
        let shape = Shape { depth, outputs: response.outputs as u32 };
        let settings = Settings { shape, batch_size, dropout };
        let learners = try_par_map(splits.iter().zip(0..), |(split, number)| {
            let seed = self.seed.wrapping_mul(1 << 16).wrapping_add(number);
            let encoded =
                self.encode(frame, split, starts.get(number as usize).or(starts.last()), monitor);
            let learner =
                |(start, lookups)| Learner::new(start, lookups, response, split, settings, seed);
            encoded.ok().map(learner).transpose()
        })?;
        let mut learners = Vec::from_iter(learners.into_iter().flatten());

        let (mut status, mut best) = (monitor.poll().err().unwrap_or(Status::Trained), None);
        let (mut least_loss, mut best_round) = (f64::INFINITY, 0);
        for round in 1..=Self::ROUNDS {
            if status != Status::Trained || round > best_round + patience(best_round) {
                break;
            }
            let ends = try_par_map(&mut learners, |learner| {
                let status = self.train(learner, round, monitor)?;
                Ok::<_, Error>((status, monitor.may_measure().ok().map(|()| learner.validate())))
            })?;
            status = ends.iter().map(|end| end.0).fold(status, Status::worse);
            monitor.finish_problem();
            let Some(ends) = ends.into_iter().map(|end| end.1).collect::<Option<Vec<_>>>() else {
                status = monitor.poll().err().unwrap_or(status);
                break;
            };
            let (weights, scores): (Vec<_>, Vec<_>) = ends.into_iter().unzip();
            let scores = scores.concat();
            let loss = held_out_loss(response, splits, scores.clone());
            if loss <= least_loss {
                (least_loss, best_round, best) = (loss, round, Some((weights, scores)));
            }
        }
        let (weights, held_out) = best.unwrap_or_default();
        let members = learners.into_iter().zip(weights);
        let members = members.map(|(it, weights)| TableNetworkModel {
            encoding: it.encoding,
            shape,
            weights,
        });
        Ok(CrossFit { members: members.collect(), held_out, status })
    }

    /// A split's bases, and the lookups of its training rows and of its held-out ones.
    fn encode(
        &self,
        frame: &Frame,
        split: &Split,
        start: Option<&MainEffects>,
        monitor: &Monitor<'_>,
    ) -> Result<(MainEffects, [Lookups; 2]), Status> {
        let start = match start {
            Some(start) => start.strongest(self.levels),
            None => MainEffects::unknown(Encoding::fit(
                frame,
                &split.train,
                self.pieces,
                self.levels,
                monitor,
            )?),
        };
        let look_up = |rows| start.encoding.try_look_up(frame, rows, monitor);
        let lookups = [look_up(&split.train)?, look_up(&split.test)?];
        Ok((start, lookups))
    }

    /// Takes a member to the end of a `round`.
    fn train(
        &self,
        learner: &mut Learner<'_>,
        round: usize,
        monitor: &Monitor<'_>,
    ) -> Result<Status, Error> {
        /// The steps between two updates of the average, and two looks at the monitor.
        const STRIDE: u64 = 4;
        /// The share of the steps so far that the average spans.
        const AVERAGED: f64 = 0.35;
        let batches = learner.rows().div_ceil(self.batch_size) as f64;
        let per_round = (self.epochs * batches / Self::ROUNDS as f64).ceil() as u64;
        let (per_round, limit) = (per_round.next_multiple_of(STRIDE), monitor.limits().iterations);
        let steps = per_round.saturating_mul(Self::ROUNDS as u64);
        let decay = Decay::Cosine { steps, floor: 0.05 };
        let schedule = Schedule { peak: self.learning_rate, warm_up: per_round / 2, decay };
        while learner.steps() < per_round.saturating_mul(round as u64) {
            if limit == Some(learner.steps()) {
                return Ok(Status::IterationLimit);
            }
            learner.step(schedule.at(learner.steps()))?;
            if learner.steps().is_multiple_of(STRIDE) {
                let span = AVERAGED * learner.steps() as f64;
                learner.update_average((STRIDE as f64 / span).min(1.0) as f32);
                if let Err(status) = monitor.advance(STRIDE, f64::INFINITY) {
                    return Ok(status);
                }
            }
        }
        Ok(Status::Trained)
    }

    fn check(&self, frame: &Frame, response: &Response, splits: &[Split]) -> Result<(), Error> {
        let counts = [self.depth.into(), self.pieces, self.batch_size, response.outputs];
        require(!counts.contains(&0), "a depth, pieces, a batch size and outputs of at least 1")?;
        require((1e-9..1e9).contains(&self.epochs), "a finite number of epochs above 0")?;
        require((0.0..1.0).contains(&self.dropout), "a dropout from 0 and below 1")?;
        require(response.fits(frame.rows()), "a target and a weight for each row")?;
        let is_sound = |Split { train, test }: &Split| {
            !train.is_empty() && train.iter().chain(test).all(|&row| row < frame.rows())
        };
        require(splits.iter().all(is_sound), "splits of the table's rows, with some to train on")
    }
}

/// The rounds to wait for a better one. The later the best, the flatter the curve around it.
fn patience(best_round: usize) -> usize {
    2 + best_round / 2
}

fn held_out_loss(response: &Response, splits: &[Split], mut scores: Vec<f64>) -> f64 {
    let rows = splits.iter().flat_map(|split| &split.test);
    rows.zip(scores.chunks_mut(response.outputs)).map(|(&row, it)| response.loss(row, it)).sum()
}
