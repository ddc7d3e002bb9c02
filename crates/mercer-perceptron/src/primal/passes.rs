//! Some blocks of machines that one thread takes through the packed rows.

use mercer_monitor::{Monitor, Status};

use super::arithmetic::GROUP;
use super::packed::{Packed, SHARED_ROWS};
use super::weights::Weights;
use crate::examples::Examples;
use crate::schedule::{Learner, Run, Schedule};

/// Stored values between two polls of the monitor: about a millisecond.
const VALUES_PER_POLL: usize = 1 << 20;

pub(super) struct Passes<'a> {
    pub(super) blocks: &'a mut [Weights],
    pub(super) x: &'a Packed<'a>,
    /// The mean number of values stored in a row.
    pub(super) row_len: usize,
    pub(super) examples: &'a Examples,
    pub(super) monitor: &'a Monitor<'a>,
}

impl Passes<'_> {
    pub(super) fn run(&mut self, schedule: Schedule) -> Run {
        let run = schedule.run(&self.examples.rows, self.piece(), self.monitor, self);
        self.blocks.iter_mut().for_each(|block| block.end(&run));
        run
    }

    /// Rows between two polls.
    fn piece(&self) -> usize {
        (VALUES_PER_POLL / (self.blocks.len() * (self.row_len + 16))).max(SHARED_ROWS)
    }

    /// Rows that a block takes before the next has its turn.
    fn turn(&self) -> usize {
        if self.blocks.len() > 1 { SHARED_ROWS } else { usize::MAX }
    }
}

impl Learner for Passes<'_> {
    fn visit(&mut self, rows: &[u32]) -> u64 {
        let (turns, x, examples) = (rows.chunks(self.turn()), self.x, self.examples);
        let visit =
            |rows| self.blocks.iter_mut().map(|it| it.visit(x, examples, rows)).sum::<u64>();
        turns.map(visit).sum()
    }

    fn checkpoint(&mut self) -> Result<(), Status> {
        let mut errors = vec![[0.0; GROUP]; self.blocks.len()];
        for piece in self.examples.rows.chunks(self.piece()) {
            self.monitor.may_measure()?;
            for rows in piece.chunks(self.turn()) {
                for (block, errors) in self.blocks.iter().zip(&mut errors) {
                    block.count((self.x, self.examples, rows), errors, |y, score| y * score <= 0.0);
                }
            }
        }
        self.blocks.iter_mut().zip(errors).for_each(|(block, errors)| block.offer(errors));
        Ok(())
    }
}
