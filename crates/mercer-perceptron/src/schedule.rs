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
}

/// How some passes went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// `Optimal` after a pass with no mistake.
    pub(crate) status: Status,
    /// Those that were finished.
    pub(crate) passes: u64,
    pub(crate) mistakes: u64,
    rows: u64,
}

impl Run {
    /// No pass over `rows` yet.
    pub(crate) fn before(rows: &[u32]) -> Self {
        Self { status: Status::IterationLimit, passes: 0, mistakes: 0, rows: rows.len() as u64 }
    }

    /// None at all, for this reason.
    pub(crate) fn not_begun(rows: &[u32], status: Status) -> Self {
        Self { status, ..Self::before(rows) }
    }

    /// Whether a machine whose last mistake was on this visit, from 1, has had a clean pass since.
    pub(crate) fn has_settled(&self, last_mistake: u64) -> bool {
        self.passes > last_mistake.div_ceil(self.rows)
    }
}

impl Schedule {
    /// Hands `rows` to `visit` in pieces of at most `piece`. It returns its mistakes on them.
    pub(crate) fn run(
        self,
        rows: &[u32],
        piece: usize,
        monitor: &Monitor<'_>,
        mut visit: impl FnMut(&[u32]) -> u64,
    ) -> Run {
        let mut run = Run::before(rows);
        let mut shuffled =
            self.seed.map(|seed| (rows.to_vec(), Xoshiro256PlusPlus::seed_from_u64(seed)));
        let mut last_pass = f64::INFINITY;
        let mut go = || {
            while last_pass > 0.0 {
                if run.passes == self.passes {
                    return Err(Status::IterationLimit);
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
                    run.mistakes += visit(rows);
                }
                run.passes += 1;
                last_pass = (run.mistakes - before) as f64;
            }
            Ok(Status::Optimal)
        };
        run.status = go().unwrap_or_else(|stopped| stopped);
        monitor.finish_problem();
        run
    }
}
