//! The update rule, for a few machines at once.
//!
//! It runs at rate 1, and the rate is applied at the end: from w = 0 the two are the same, and this
//! way whole numbers stay exact.
//!
//! An update δ on the visit after t others is in T − t of the T weights that are averaged. So their
//! mean is w − Σtδ/T, and averaging costs nothing on a row with no mistake (Daumé, 2006).

use std::ops::Range;

use mercer_linalg::MatrixView;
use mercer_linalg::simd::vectorized;

use super::planes::{MAX_LANES, Planes, with_lanes};
use crate::schedule::Run;

/// The machines for some neighbouring classes, each against the rest.
#[derive(Clone, Debug)]
pub(super) struct Bank {
    positive: Range<usize>,
    planes: Planes,
    /// Σtδ, if the weights are averaged.
    lag: Option<Planes>,
    visits: u64,
    /// The visit of each lane's last mistake, from 1.
    last_mistakes: [u64; MAX_LANES],
    is_settled: [bool; MAX_LANES],
}

impl Bank {
    pub(super) fn new(positive: Range<usize>, lanes: usize, is_averaged: bool) -> Self {
        Self {
            positive,
            planes: Planes::new(lanes),
            lag: is_averaged.then(|| Planes::new(lanes)),
            visits: 0,
            last_mistakes: [0; MAX_LANES],
            is_settled: [false; MAX_LANES],
        }
    }

    /// The numbers that it keeps for each column.
    pub(super) fn depth(&self) -> usize {
        self.planes.lanes() * (1 + usize::from(self.lag.is_some()))
    }

    pub(super) fn widen(&mut self, width: usize) {
        self.lag.iter_mut().chain([&mut self.planes]).for_each(|planes| planes.widen(width));
    }

    /// Learns from `rows` in turn, and returns the number of mistakes.
    pub(super) fn visit(&mut self, x: MatrixView<'_>, classes: &[u32], rows: &[u32]) -> u64 {
        with_lanes!(self.planes.lanes(), self.visit_with(x, classes, rows))
    }

    fn visit_with<const LANES: usize>(
        &mut self,
        x: MatrixView<'_>,
        classes: &[u32],
        rows: &[u32],
    ) -> u64 {
        let signs = Signs::<LANES>::new(self.positive.clone());
        vectorized(
            #[inline(always)]
            || {
                let mut mistakes = 0;
                for &number in rows {
                    let (row, y) = (x.row(number as usize), signs.of(classes[number as usize]));
                    let scores = self.planes.score::<LANES>(x, row);
                    let (mut steps, mut wrong) = ([0.0; LANES], 0);
                    for lane in 0..LANES {
                        steps[lane] = if y[lane] * scores[lane] <= 0.0 { y[lane] } else { 0.0 };
                        wrong += u64::from(steps[lane] != 0.0);
                    }
                    if wrong > 0 {
                        self.planes.add(row, steps);
                        if let Some(lag) = &mut self.lag {
                            lag.add(row, steps.map(|step| self.visits as f64 * step));
                            for lane in (0..LANES).filter(|&lane| steps[lane] != 0.0) {
                                self.last_mistakes[lane] = self.visits + 1;
                            }
                        }
                        mistakes += wrong;
                    }
                    self.visits += 1;
                }
                mistakes
            },
        )
    }

    /// Notes which machines ended `run` with a clean pass. They are not averaged.
    pub(super) fn settle(&mut self, run: &Run) {
        self.is_settled = self.last_mistakes.map(|visit| run.has_settled(visit));
    }

    /// The weights to predict with.
    pub(super) fn finish(self, rate: f64) -> Planes {
        let Self { mut planes, lag, visits, is_settled, .. } = self;
        let lanes = planes.lanes();
        if let Some(lag) = lag.filter(|_| visits > 0) {
            let own = planes.weights.chunks_mut(lanes).chain([&mut planes.biases[..]]);
            for (strip, lag) in own.zip(lag.weights.chunks(lanes).chain([&lag.biases[..]])) {
                for lane in (0..lanes).filter(|&lane| !is_settled[lane]) {
                    strip[lane] -= lag[lane] / visits as f64;
                }
            }
        }
        if rate != 1.0 {
            planes.weights.iter_mut().chain(&mut planes.biases).for_each(|value| *value *= rate);
        }
        planes
    }
}

/// y in each lane: +1 for the lane's own class, −1 for the rest, and 0 in a lane with no machine.
struct Signs<const LANES: usize> {
    first: usize,
    /// For each lane's class, and last for any other.
    table: Vec<[f64; LANES]>,
}

impl<const LANES: usize> Signs<LANES> {
    fn new(positive: Range<usize>) -> Self {
        let sign = |lane, own| match lane {
            _ if lane >= positive.len() => 0.0,
            _ if lane == own => 1.0,
            _ => -1.0,
        };
        let table = (0..=LANES).map(|own| std::array::from_fn(|lane| sign(lane, own))).collect();
        Self { first: positive.start, table }
    }

    #[inline(always)]
    fn of(&self, class: u32) -> [f64; LANES] {
        self.table[(class as usize).wrapping_sub(self.first).min(LANES)]
    }
}
