//! The update rule, for a few machines at once.
//!
//! It runs at rate 1, and the rate is applied at the end: from w = 0 the two are the same, and this
//! way whole numbers stay exact.
//!
//! An update δ on the visit after t others is in T − t of the T weights that are averaged. So their
//! mean is w − Σtδ/T, and averaging costs nothing on a row with no mistake (Daumé, 2006).

use std::array::from_fn;
use std::ops::Range;

use mercer_linalg::simd::{InstructionSet, Simd, Task};

use super::arithmetic::GROUP;
use super::packed::{Packed, for_each_point};
use super::planes::Planes;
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
    last_mistakes: [u64; GROUP],
    is_settled: [bool; GROUP],
}

impl Bank {
    pub(super) fn new(positive: Range<usize>, lanes: usize, is_averaged: bool) -> Self {
        Self {
            positive,
            planes: Planes::new(lanes),
            lag: is_averaged.then(|| Planes::new(lanes)),
            visits: 0,
            last_mistakes: [0; GROUP],
            is_settled: [false; GROUP],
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
    pub(super) fn visit(&mut self, x: &Packed<'_>, classes: &[u32], rows: &[u32]) -> u64 {
        match self.planes.lanes() {
            1 => InstructionSet::current().run(Visit::<1>(self, x, classes, rows)),
            _ => InstructionSet::current().run(Visit::<GROUP>(self, x, classes, rows)),
        }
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

struct Visit<'a, const LANES: usize>(&'a mut Bank, &'a Packed<'a>, &'a [u32], &'a [u32]);

impl<const LANES: usize> Task for Visit<'_, LANES> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let Self(bank, x, classes, rows) = self;
        let (signs, mut planes) = (Signs::<LANES>::new(&bank.positive), bank.planes.as_lanes());
        let (mut mistakes, mut visits) = (0, bank.visits);
        for_each_point!(x, rows, LANES, |row, x| {
            let (y, scores): (_, [f64; LANES]) = (signs.of(classes[row]), planes.score(simd, x));
            let (mut steps, mut wrong) = ([0.0; LANES], 0);
            for lane in 0..LANES {
                let is_wrong = y[lane] * scores[lane] <= 0.0;
                steps[lane] = if is_wrong { y[lane] } else { 0.0 };
                wrong += u64::from(is_wrong);
            }
            if wrong > 0 {
                mistakes += wrong;
                // A lone machine's step is known before its score is, so the update need not wait.
                planes.add(simd, x, if LANES == 1 { y } else { steps });
                if let Some(lag) = &mut bank.lag {
                    lag.as_lanes().add(simd, x, steps.map(|step| visits as f64 * step));
                    for lane in (0..LANES).filter(|&lane| steps[lane] != 0.0) {
                        bank.last_mistakes[lane] = visits + 1;
                    }
                }
            }
            visits += 1;
        });
        bank.visits = visits;
        mistakes
    }
}

/// y in each lane: +1 for the lane's own class, −1 for the rest, and NaN, which is never wrong, in a
/// lane with no machine.
struct Signs<const LANES: usize> {
    first: usize,
    /// For each lane's class, and last for any other.
    table: [[f64; LANES]; GROUP + 1],
}

impl<const LANES: usize> Signs<LANES> {
    fn new(positive: &Range<usize>) -> Self {
        let sign = |lane, own| match lane {
            _ if lane >= positive.len() => f64::NAN,
            _ if lane == own => 1.0,
            _ => -1.0,
        };
        let table = from_fn(|own| from_fn(|lane| sign(lane, own)));
        Self { first: positive.start, table }
    }

    #[inline(always)]
    fn of(&self, class: u32) -> [f64; LANES] {
        self.table[(class as usize).wrapping_sub(self.first).min(LANES)]
    }
}
