//! Hill climbing on ever more of the data, in rungs as in successive halving.
//!
//! 1. A *coarse grid* tries settings far apart on a small sample.
//! 2. Each later *rung* has four times the rows, and climbs from the last one's best. These use only
//!    as many splits as give a steady score, and the last of them has all the training rows.
//! 3. The *final* cross-validates the best lines in full.
//!
//! A large regression does all that with rough fits, and only its winner is fitted to the tolerance.
//! Samples can lead a classifier astray, so its untuned setting always gets a chance on all the rows.

use super::moves::Moves;
use super::rung::Rung;
use super::runner::{Budget, Runner};
use super::space::Space;
use super::validation::training_rows;
use super::{Split, Task};
use crate::Result;

/// The least sample, in all and for each class.
const SAMPLE_ROWS: (usize, usize) = (500, 30);
/// Test rows that tell a good setting from a poor one.
const STEADY_ROWS: usize = 1000;
/// Test rows that tell the best setting from the next, which spares the others the final.
const DECISIVE_ROWS: usize = 3000;
/// With fewer, the final starts with this many lines, and this many settings of each.
const FINAL: (usize, usize) = (2, 3);
/// The most trials in the coarse grid, in a later rung, and in the final.
const QUOTAS: (usize, usize, usize) = (48, 30, 15);
/// A space no larger than this may as well be tried in full.
pub(super) const FINALISTS: usize = FINAL.0 * FINAL.1;

pub(super) struct Plan {
    /// Of the coarse grid, and of each later rung.
    budgets: Vec<Budget>,
    is_decisive: bool,
    /// A single function's score is often so flat in γ that few test rows point the wrong way.
    /// Its final then goes on for as long as it gains.
    may_be_flat: bool,
}

impl Plan {
    pub(super) fn new(splits: &[Split], task: &dyn Task) -> Self {
        let width = task.width();
        let least = SAMPLE_ROWS.0.max(SAMPLE_ROWS.1 * width);
        let quarterings = |least: usize| (training_rows(splits) / least).max(1).ilog(4);
        // Far below the full size a sample misleads, so there it has to be larger.
        let samples = quarterings(least).min(quarterings(2 * least).max(2));
        let tested = |count| splits.iter().rev().take(count).map(|s| s.test.len()).sum::<usize>();
        let count = (1..splits.len()).find(|&count| tested(count) >= STEADY_ROWS);
        let splits = count.filter(|_| samples > 0).unwrap_or(Budget::FULL.splits);
        let is_rough = samples > 0 && task.tube().is_some();
        let budget = |times: u32| Budget { share: 0.25f64.powi(times as i32), splits, is_rough };
        let budgets = (0..=samples).rev().map(budget).collect();
        let is_decisive = samples > 0 && tested(splits) >= DECISIVE_ROWS;
        Self { budgets, is_decisive, may_be_flat: width == 1 && !is_decisive }
    }

    /// The most trials that it can take.
    pub(super) fn len(&self) -> usize {
        QUOTAS.0 + (self.budgets.len() - 1) * QUOTAS.1 + QUOTAS.2 + 1
    }

    pub(super) fn run(&self, runner: &mut Runner<'_>, space: &Space) -> Result<()> {
        let (mut start, mut finalists) = (None, Vec::new());
        let (lines, cells) = if self.is_decisive { (1, 1) } else { FINAL };
        for (number, &budget) in self.budgets.iter().enumerate() {
            let is_last = budget.share == 1.0;
            if is_last && number > 0 {
                // A coarse grid of all the rows would take longer than all the rest.
                start = start.or(Some(space.centre()));
            }
            let is_cheap = !is_last || number == 0;
            let moves = Moves { space, is_cheap, is_frugal: is_last && self.is_decisive };
            let quota = if number == 0 { QUOTAS.0 } else { QUOTAS.1 };
            let mut rung = Rung::new(runner, space, budget, quota);
            rung.try_cells(start.map_or_else(|| moves.coarse_grid(), |start| moves.around(start)))?;
            while rung.try_near_best(|rung, best| moves.onward(rung, best))? {}
            if is_last {
                rung.try_near_best(|rung, best| moves.half_step(rung, best))?;
                rung.try_cells(space.untuned().into_iter().filter(|_| self.is_decisive).collect())?;
            }
            // A coarse grid in which no setting learnt is no guide, so the next sample gets another.
            start = rung.simplest_near_best().filter(|_| start.is_some() || rung.has_learnt());
            finalists = rung.finish(lines, cells);
        }
        let is_rough = self.budgets[0].is_rough;
        let budget = Budget { is_rough: is_rough && !self.is_decisive, ..Budget::FULL };
        let mut last = Rung::new(runner, space, budget, QUOTAS.2);
        if self.budgets.last() != Some(&Budget::FULL) {
            let untuned =
                space.untuned().filter(|cell| !self.is_decisive && !finalists.contains(cell));
            finalists.extend(untuned);
            last.try_cells(finalists)?;
            let moves = Moves { space, is_cheap: false, is_frugal: false };
            while self.may_be_flat && last.try_near_best(|rung, best| moves.beyond(rung, best))? {}
        }
        let winner = last.finish(budget.is_rough.into(), 1);
        let mut confirmation = Rung::new(runner, space, Budget::FULL, 1);
        confirmation.try_cells(winner)?;
        confirmation.finish(0, 0);
        Ok(())
    }
}
