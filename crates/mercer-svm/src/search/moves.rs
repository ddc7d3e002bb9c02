//! Where the adaptive search looks next.
//!
//! The score has a ridge on which C·γ stays about the same, so a move in γ takes C the other way.
//! Past the best C, a fit's time grows about as C does, so C rises only while the score does.

use super::rung::Rung;
use super::space::{Cell, Space};

pub(super) struct Moves<'a> {
    pub(super) space: &'a Space,
    /// Whether fits are cheap enough to spend on what matters least: ε, and half steps in C.
    pub(super) is_cheap: bool,
    /// For where fits are slow and the samples were large. More rows suit a larger γ, so it then
    /// goes only that way, and follows C upwards only while C is small.
    pub(super) is_frugal: bool,
}

impl Moves<'_> {
    /// Five values of γ, each with the values of C that are neither too weak nor too slow for it.
    pub(super) fn coarse_grid(&self) -> Vec<Cell> {
        let (space, centre) = (self.space, self.space.centre());
        let line = |steps: isize| {
            let gamma = space.gamma.shift(centre.gamma, steps * space.gamma.stride)?;
            let in_c = (-2).max(-2 - steps)..=3.min(3 - steps);
            Some(space.along_c(Cell { gamma, ..centre }, in_c.map(|steps| steps * space.c.stride)))
        };
        [0, -1, 1, -2, 2].into_iter().filter_map(line).flatten().collect()
    }

    /// `cell`'s line, and those beside it in γ.
    pub(super) fn around(&self, cell: Cell) -> Vec<Cell> {
        let lines = [cell].into_iter().chain(self.beside_in_gamma(cell));
        lines.flat_map(|cell| self.window(cell)).collect()
    }

    /// The untried lines beside `best`, and more of its own line if it lies at an end.
    pub(super) fn onward(&self, rung: &Rung<'_, '_>, best: Cell) -> Vec<Cell> {
        let Space { c, epsilon, .. } = self.space;
        // A sample suits a wider tube than all the rows do.
        let is_sample = rung.budget.share < 1.0;
        let is_worthwhile = |&offset: &isize| self.is_cheap && (offset < 0 || !is_sample);
        let in_epsilon = [-epsilon.stride, epsilon.stride].into_iter().filter(is_worthwhile);
        let in_epsilon = in_epsilon.filter_map(|offset| epsilon.shift(best.epsilon, offset));
        let beside =
            self.beside_in_gamma(best).chain(in_epsilon.map(|epsilon| Cell { epsilon, ..best }));
        let untried = beside.filter(|&cell| rung.line(cell).next().is_none());
        let mut cells: Vec<Cell> = untried.flat_map(|cell| self.window(cell)).collect();
        let may_rise = !self.is_frugal || best.c <= c.centre;
        if may_rise && rung.line(best).all(|cell| cell.c <= best.c) {
            cells.extend(self.space.along_c(best, 1..=c.stride));
        }
        if !self.is_frugal && rung.line(best).all(|cell| cell.c >= best.c) {
            cells.extend(self.space.along_c(best, [-2 * c.stride, -c.stride]));
        }
        cells
    }

    /// The next line in γ, on a side of `best` where none has been tried.
    pub(super) fn beyond(&self, rung: &Rung<'_, '_>, best: Cell) -> Vec<Cell> {
        let side = |cell: &Cell| cell.gamma.cmp(&best.gamma);
        let is_open = |next: &Cell| rung.cells().all(|cell| side(&cell) != side(next));
        self.beside_in_gamma(best).filter(is_open).flat_map(|cell| self.window(cell)).collect()
    }

    /// The line halfway from `best` to the better of those beside it in γ.
    pub(super) fn half_step(&self, rung: &Rung<'_, '_>, best: Cell) -> Vec<Cell> {
        let offset = |cell: Cell| cell.gamma as isize - best.gamma as isize;
        let better =
            rung.cells().map(offset).find(|offset| offset.abs() == self.space.gamma.stride);
        let halfway = better.filter(|offset| offset.abs() > 1);
        let halfway = halfway.and_then(|offset| self.along_ridge(best, offset / 2));
        let in_c = self.space.along_c(best, [-1, 1].into_iter().filter(|_| self.is_cheap));
        [halfway.map_or_else(Vec::new, |cell| self.window(cell)), in_c].concat()
    }

    fn beside_in_gamma(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let stride = self.space.gamma.stride;
        let offsets = [-stride, stride].into_iter().skip(self.is_frugal.into());
        offsets.filter_map(move |offset| self.along_ridge(cell, offset))
    }

    fn along_ridge(&self, cell: Cell, offset: isize) -> Option<Cell> {
        let Space { c, gamma, .. } = self.space;
        let against = cell.c.saturating_add_signed(-offset * c.stride / gamma.stride);
        let (gamma, c) = (gamma.shift(cell.gamma, offset)?, against.min(*c.places().end()));
        Some(Cell { gamma, c, ..cell })
    }

    /// `cell`, a whole step below it in C, and the next value above.
    fn window(&self, cell: Cell) -> Vec<Cell> {
        self.space.along_c(cell, [-self.space.c.stride, 0, 1])
    }
}
