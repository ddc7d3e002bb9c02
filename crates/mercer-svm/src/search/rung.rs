//! The adaptive search's trials at one budget, whose scores can be compared.

use super::Trial;
use super::runner::{Budget, Runner};
use super::space::{Cell, Space};
use crate::Result;

/// A score is near the best within this share of the way down to the upper quartile.
const NEAR: f64 = 0.5;

pub(super) struct Rung<'a, 'b> {
    runner: &'a mut Runner<'b>,
    space: &'a Space,
    pub(super) budget: Budget,
    /// How many more trials it may take.
    quota: usize,
    /// The best first.
    trials: Vec<(Cell, Trial)>,
}

impl<'a, 'b> Rung<'a, 'b> {
    pub(super) fn new(
        runner: &'a mut Runner<'b>,
        space: &'a Space,
        budget: Budget,
        quota: usize,
    ) -> Self {
        Self { runner, space, budget, quota, trials: Vec::new() }
    }

    /// Tries those of `cells` that are new, in order as far as its quota goes, and says whether it tried any.
    pub(super) fn try_cells(&mut self, mut cells: Vec<Cell>) -> Result<bool> {
        cells.retain(|cell| self.trials.iter().all(|(tried, _)| tried != cell));
        cells.truncate(self.quota);
        let Some(&first) = cells.first() else { return Ok(false) };
        self.quota -= cells.len();
        let trials = self.runner.run(&self.space.lines(cells, first), self.budget)?;
        self.trials.extend(trials.iter().map(|&trial| (self.space.cell_of(trial.setting), trial)));
        // The climb follows the score itself, and leaves near ties to the final choice.
        Trial::rank(&mut self.trials, |&(_, trial)| Trial { margin: 0.0, ..trial });
        Ok(!trials.is_empty())
    }

    /// The same for the cells that `choose` finds, given the best so far.
    pub(super) fn try_near_best(
        &mut self,
        choose: impl FnOnce(&Self, Cell) -> Vec<Cell>,
    ) -> Result<bool> {
        let Some(&(best, _)) = self.trials.first() else { return Ok(false) };
        self.try_cells(choose(self, best))
    }

    /// Small differences between samples' scores are chance, and a larger C is slower.
    pub(super) fn simplest_near_best(&self) -> Option<Cell> {
        let score = |rank: usize| Some(self.trials.get(rank)?.1.score);
        let (best, quartile) = (score(0)?, score(self.trials.len() / 4)?);
        let near =
            self.trials.iter().filter(|(_, trial)| trial.score >= best - NEAR * (best - quartile));
        near.min_by_key(|(cell, _)| cell.c).or(self.trials.first()).map(|&(cell, _)| cell)
    }

    /// Those tried, the best first.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.trials.iter().map(|&(cell, _)| cell)
    }

    /// Those of them in `cell`'s line.
    pub(super) fn line(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.cells().filter(move |other| other.is_in_line_with(&cell))
    }

    /// Whether any setting has beaten the simplest.
    pub(super) fn has_learnt(&self) -> bool {
        let simplest = self.trials.iter().min_by(|a, b| a.1.setting.by_simplicity(&b.1.setting));
        simplest.map(|&(cell, _)| cell) != self.cells().next()
    }

    /// Gives up what is left of its quota, and returns the best `cells` of each of its best `lines`.
    pub(super) fn finish(self, lines: usize, cells: usize) -> Vec<Cell> {
        self.runner.skip(self.quota);
        let leaders = self.cells().filter(|&cell| self.line(cell).next() == Some(cell));
        leaders.take(lines).flat_map(|leader| self.line(leader).take(cells)).collect()
    }
}
