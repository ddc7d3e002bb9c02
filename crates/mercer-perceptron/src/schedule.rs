//! Passes over the rows, until one has no mistake. Both forms run on this loop, so they see the
//! same rows in the same order.

use mercer_monitor::{Monitor, Status};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub(crate) passes: u64,
    /// None keeps the rows in their order.
    pub(crate) seed: Option<u64>,
    /// Passes between checkpoints. It is 1 exactly if the user set an iteration limit.
    pub(crate) checkpoint_period: u64,
}

/// Some machines in training.
pub(crate) trait Learner {
    /// Learns from `rows` in turn, and returns the number of mistakes.
    fn visit(&mut self, rows: &[u32]) -> u64;

    /// Counts each machine's training errors, and pockets it unless it has had fewer.
    fn checkpoint(&mut self) -> Result<(), Status>;
}

/// How some passes went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// `Optimal` after a pass with no mistake.
    pub(crate) status: Status,
    /// Those that were finished.
    pub(crate) passes: u64,
    pub(crate) mistakes: u64,
    /// Whether to return what is in the pocket.
    pub(crate) is_cut_short: bool,
    rows: u64,
}

impl Run {
    /// No pass over `rows` yet.
    pub(crate) fn before(rows: &[u32], status: Status) -> Self {
        Self { status, passes: 0, mistakes: 0, is_cut_short: false, rows: rows.len() as u64 }
    }

    /// Whether a machine whose last mistake was on this visit, from 1, has had a clean pass since.
    pub(crate) fn has_settled(&self, last_mistake: u64) -> bool {
        self.passes > last_mistake.div_ceil(self.rows)
    }
}

impl Schedule {
    /// Hands `rows` to `learner` in pieces of at most `piece`.
    pub(crate) fn run(
        self,
        rows: &[u32],
        piece: usize,
        monitor: &Monitor<'_>,
        learner: &mut impl Learner,
    ) -> Run {
        let mut run = Run::before(rows, Status::IterationLimit);
        let mut shuffled =
            self.seed.map(|seed| (rows.to_vec(), Xoshiro256PlusPlus::seed_from_u64(seed)));
        let mut last_pass = f64::INFINITY;
        let mut go = || {
            while last_pass > 0.0 {
                if run.passes == self.passes {
                    return Err(Status::IterationLimit);
                } else if run.passes > 0 && run.passes.is_multiple_of(self.checkpoint_period) {
                    learner.checkpoint()?;
                }
                if shuffled.is_some() {
                    monitor.poll()?;
                }
                let order = shuffled.as_mut().map_or(rows, |(order, random)| {
                    order.shuffle(random);
                    order
                });
                let before = run.mistakes;
                for (number, rows) in order.chunks(piece).enumerate() {
                    monitor.advance(u64::from(number == 0), last_pass)?;
                    run.mistakes += learner.visit(rows);
                }
                run.passes += 1;
                last_pass = (run.mistakes - before) as f64;
            }
            Ok(Status::Optimal)
        };
        run.status = go().unwrap_or_else(|stopped| stopped);
        let is_stopped = match run.status {
            Status::IterationLimit => self.checkpoint_period == 1,
            status => status.is_stopped(),
        };
        if is_stopped && run.passes >= self.checkpoint_period {
            // With no time to measure the last point, the pocket keeps an earlier one.
            let _ = learner.checkpoint();
            run.is_cut_short = true;
        }
        monitor.finish_problem();
        run
    }
}
