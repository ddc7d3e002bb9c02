//! β as it was at some step counts, from which a stopped solver finds its [best point](super::best).
//!
//! The counts grow geometrically, and do not depend on the limit. So a later stop has every
//! checkpoint that an earlier one has.

use super::variables::Variables;

/// When the next checkpoint is due.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub(super) due: u64,
    /// The interval after a checkpoint is its step count over this.
    pub(super) divisor: u64,
}

impl Schedule {
    const NEVER: Self = Self { due: u64::MAX, divisor: 1 };
    /// Under an iteration limit, where the steps after the last checkpoint are lost.
    pub(super) const DENSE: Self = Self { due: 1, divisor: 8 };
    /// Too few to slow a fit that is never stopped.
    pub(super) const SPARSE: Self = Self { due: 2048, divisor: 2 };
}

/// The variables that have moved since the checkpoint before, by their places in the problem, and
/// their values.
pub(super) type Checkpoint = (Vec<u32>, Vec<f64>);

pub(super) struct Checkpoints {
    pub(super) schedule: Schedule,
    /// The first is the start, as a move from 0.
    pub(super) all: Vec<Checkpoint>,
    /// β at the last of them.
    last: Vec<f64>,
}

impl Checkpoints {
    pub(super) const NONE: Self =
        Self { schedule: Schedule::NEVER, all: Vec::new(), last: Vec::new() };
}

impl Variables {
    /// Takes the first checkpoint.
    pub(super) fn keep_checkpoints(&mut self, schedule: Schedule) {
        self.checkpoints = Checkpoints { schedule, all: Vec::new(), last: vec![0.0; self.len()] };
        self.checkpoint(&[], &[]);
    }

    /// Records β as it would be with the variables `members` at `values`.
    pub(super) fn checkpoint(&mut self, members: &[usize], values: &[f64]) {
        let mut beta = self.in_given_order(&self.beta);
        for (&index, &value) in members.iter().zip(values) {
            beta[self.original[index] as usize] = value;
        }
        let Checkpoints { all, last, .. } = &mut self.checkpoints;
        let moved = (0..).zip(&beta).zip(&*last).filter(|((_, now), before)| now != before);
        all.push(moved.map(|((place, &now), _)| (place, now)).unzip());
        *last = beta;
    }
}
