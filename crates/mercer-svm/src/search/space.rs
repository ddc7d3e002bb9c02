//! The values that each parameter may take.

use std::ops::RangeInclusive;

use mercer_data::input::{InputError, require_positive, require_size};
use mercer_linalg::sort;

use super::{KernelFamily, Setting};
use crate::{Error, Result, Row};

/// The values that the user gave, and which defaults stand for the rest.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    pub(super) is_grid: bool,
    pub(super) c: Option<Vec<f64>>,
    pub(super) gamma: Option<Vec<f64>>,
    pub(super) epsilon: Option<Vec<f64>>,
}

pub(super) struct Axis {
    /// Rising. A parameter that the model lacks has none.
    values: Vec<f64>,
    /// The place of the value that is likeliest to suit.
    pub(super) centre: usize,
    /// The places in one step of the adaptive search.
    pub(super) stride: isize,
}

impl Axis {
    const ABSENT: Self = Self { values: Vec::new(), centre: 0, stride: 1 };

    fn new(
        given: &Option<Vec<f64>>,
        default: Vec<f64>,
        centre: f64,
        name: &'static str,
        check: impl Fn(f64) -> Result<(), InputError>,
    ) -> Result<Self> {
        let mut values = given.clone().unwrap_or(default);
        values.iter().copied().try_for_each(check)?;
        sort::values(&mut values);
        values.dedup();
        let distance = |&place: &usize| (values[place] / centre).ln().abs();
        let nearest = (0..values.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let stride = if given.is_some() { 1 } else { 2 };
        Ok(Self { centre: nearest.ok_or(Error::EmptySearch(name))?, values, stride })
    }

    pub(super) fn places(&self) -> RangeInclusive<usize> {
        0..=self.values.len().saturating_sub(1)
    }

    /// The place that lies `offset` from `place`, if the axis reaches so far.
    pub(super) fn shift(&self, place: usize, offset: isize) -> Option<usize> {
        place.checked_add_signed(offset).filter(|place| self.places().contains(place))
    }

    fn place_of(&self, value: Option<f64>) -> usize {
        self.values.partition_point(|&other| Some(other) < value)
    }
}

/// A setting, by its place on each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) gamma: usize,
    pub(super) epsilon: usize,
    pub(super) c: usize,
}

pub(super) struct Space {
    pub(super) c: Axis,
    pub(super) gamma: Axis,
    pub(super) epsilon: Axis,
}

impl Space {
    /// `tube` is a regression's own ε and its targets' spread, which is the unit of C and ε.
    pub(super) fn new(
        search: &Candidates,
        kernel: &dyn KernelFamily,
        tube: Option<(f64, f64)>,
    ) -> Result<Self> {
        let (own_epsilon, unit) = tube.unwrap_or((0.0, 1.0));
        let (own_gamma, point) = (kernel.gamma().unwrap_or(1.0), Row::from(&[1.0][..]));
        // Where K(x, x) grows with γ, as it does not under RBF, a large γ acts as a vast C does.
        let diagonal = |gamma| kernel.at(Some(gamma)).value(point, point);
        let is_radial = kernel.gamma().is_some() && diagonal(1.0) == diagonal(2.0);
        let sharpest = if is_radial { 12 } else { 2 };
        let (c, gamma, epsilon) = if search.is_grid {
            (powers(1.0, -5..=15, 2), powers(1.0, -15..=3, 2), vec![own_epsilon])
        } else {
            let gamma = powers(own_gamma, -10..=sharpest, 1);
            (powers(unit, -6..=12, 1), gamma, powers(unit, -9..=-1, 1))
        };
        let positive = |name| move |value| require_positive(name, value);
        let gamma = || Axis::new(&search.gamma, gamma, own_gamma, "value of γ", positive("γ"));
        let epsilon = || {
            Axis::new(&search.epsilon, epsilon, unit / 8.0, "value of ε", |e| require_size("ε", e))
        };
        Ok(Self {
            c: Axis::new(&search.c, c, 4.0 * unit, "value of C", positive("C in a search"))?,
            gamma: if kernel.gamma().is_some() { gamma()? } else { Axis::ABSENT },
            epsilon: if tube.is_some() { epsilon()? } else { Axis::ABSENT },
        })
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let line = move |gamma, epsilon| self.c.places().map(move |c| Cell { gamma, epsilon, c });
        let plane = move |gamma| self.epsilon.places().flat_map(move |e| line(gamma, e));
        self.gamma.places().flat_map(plane)
    }

    pub(super) fn centre(&self) -> Cell {
        Cell { gamma: self.gamma.centre, epsilon: self.epsilon.centre, c: self.c.centre }
    }

    /// What a classifier is trained with when there is no search, if that is among the cells.
    pub(super) fn untuned(&self) -> Option<Cell> {
        let c = self.c.values.iter().position(|&c| c == 1.0)?;
        self.epsilon.values.is_empty().then(|| Cell { c, ..self.centre() })
    }

    /// The cells in `cell`'s line at `offsets` from it, as far as there are any.
    pub(super) fn along_c(
        &self,
        cell: Cell,
        offsets: impl IntoIterator<Item = isize>,
    ) -> Vec<Cell> {
        let places = offsets.into_iter().filter_map(|offset| self.c.shift(cell.c, offset));
        places.map(|c| Cell { c, ..cell }).collect()
    }

    pub(super) fn cell_of(&self, setting: Setting) -> Cell {
        Cell {
            gamma: self.gamma.place_of(setting.gamma),
            epsilon: self.epsilon.place_of(setting.epsilon),
            c: self.c.place_of(Some(setting.c)),
        }
    }

    /// `cells` as lines, with C rising. Those nearest to `first` in γ come first, as time may run out.
    pub(super) fn lines(&self, mut cells: Vec<Cell>, first: Cell) -> Vec<Vec<Setting>> {
        let key = |&cell: &Cell| (cell.gamma.abs_diff(first.gamma), cell);
        sort::by(&mut cells, |a, b| key(a).cmp(&key(b)));
        let setting = |cell: &Cell| Setting {
            c: self.c.values[cell.c],
            gamma: self.gamma.values.get(cell.gamma).copied(),
            epsilon: self.epsilon.values.get(cell.epsilon).copied(),
        };
        let lines = cells.chunk_by(|a, b| a.is_in_line_with(b));
        lines.map(|line| line.iter().map(setting).collect()).collect()
    }
}

impl Cell {
    pub(super) fn is_in_line_with(&self, other: &Self) -> bool {
        (self.gamma, self.epsilon) == (other.gamma, other.epsilon)
    }
}

/// `unit` times 2 to every `step`th of `exponents`.
fn powers(unit: f64, exponents: RangeInclusive<i32>, step: usize) -> Vec<f64> {
    exponents.step_by(step).map(|exponent| unit * 2f64.powi(exponent)).collect()
}
