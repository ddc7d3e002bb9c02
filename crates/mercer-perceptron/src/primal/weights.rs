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
use crate::examples::Examples;
use crate::schedule::Run;

/// A block of one-vs-rest machines, for some neighbouring classes.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    pub(super) positive: Range<usize>,
    pub(super) planes: Planes,
    /// Each lane's step on a row of each lane's class, and last of any other. NaN, which is never
    /// wrong, marks a lane that does not learn.
    pub(super) steps: [[f64; GROUP]; GROUP + 1],
    /// Under sample weights, multiplies the steps of b.
    pub(super) bias_rate: f64,
    /// Under sample weights, each lane's Σ max(0, −y·f(x)).
    pub(super) losses: [f64; GROUP],
    /// Σtδ, if the weights are averaged.
    lag: Option<Planes>,
    visits: u64,
    /// The visit of each lane's last mistake, from 1.
    last_mistakes: [u64; GROUP],
    is_settled: [bool; GROUP],
    /// Each lane's fewest training errors at a checkpoint, and its plane there.
    pocket: Option<([f64; GROUP], Planes)>,
}

impl Weights {
    pub(super) fn new(positive: Range<usize>, lanes: usize, is_averaged: bool) -> Self {
        let sign = |lane, own| match lane {
            _ if lane >= positive.len() => f64::NAN,
            _ if lane == own => 1.0,
            _ => -1.0,
        };
        Self {
            steps: from_fn(|own| from_fn(|lane| sign(lane, own))),
            positive,
            planes: Planes::new(lanes),
            bias_rate: 1.0,
            losses: [0.0; GROUP],
            lag: is_averaged.then(|| Planes::new(lanes)),
            visits: 0,
            last_mistakes: [0; GROUP],
            is_settled: [false; GROUP],
            pocket: None,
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
    pub(super) fn visit(&mut self, x: &Packed<'_>, examples: &Examples, rows: &[u32]) -> u64 {
        let set = InstructionSet::current();
        match (self.planes.lanes(), examples.weights.is_empty()) {
            (1, true) => set.run(Visit::<1, false>(self, x, examples, rows)),
            (1, false) => set.run(Visit::<1, true>(self, x, examples, rows)),
            (_, true) => set.run(Visit::<GROUP, false>(self, x, examples, rows)),
            (_, false) => set.run(Visit::<GROUP, true>(self, x, examples, rows)),
        }
    }

    /// Adds to each lane's `sums` the weight of the `rows` for which `counts(y, f(x))`.
    pub(super) fn count(
        &self,
        (x, examples, rows): (&Packed<'_>, &Examples, &[u32]),
        sums: &mut [f64; GROUP],
        counts: impl Fn(f64, f64) -> bool,
    ) {
        let scores = self.planes.scores(x, rows);
        for (&row, scores) in rows.iter().zip(scores.chunks(self.planes.lanes())) {
            for ((sum, &score), class) in sums.iter_mut().zip(scores).zip(self.positive.clone()) {
                *sum += examples.weight(row) * f64::from(counts(examples.sign(row, class), score));
            }
        }
    }

    /// Pockets each machine, unless it has had fewer than these `errors`.
    pub(super) fn offer(&mut self, errors: [f64; GROUP]) {
        let (fewest, best) = self.pocket.get_or_insert_with(|| (errors, self.planes.clone()));
        for lane in 0..self.positive.len() {
            if errors[lane] <= fewest[lane] {
                fewest[lane] = errors[lane];
                best.copy_lane(&self.planes, lane);
            }
        }
    }

    /// Notes which machines ended `run` with a clean pass, as those are not averaged. If it was cut
    /// short, takes the planes from the pocket.
    pub(super) fn end(&mut self, run: &Run) {
        self.is_settled = self.last_mistakes.map(|visit| run.has_settled(visit));
        if let Some((_, best)) = self.pocket.take().filter(|_| run.is_cut_short) {
            self.planes = best;
        }
    }

    /// The weights to predict with.
    pub(super) fn finish(self, rate: f64) -> Planes {
        let Self { mut planes, lag, visits, is_settled, .. } = self;
        let lanes = planes.lanes();
        if let Some(lag) = lag.filter(|_| visits > 0) {
            let own = planes.weights.chunks_mut(lanes).chain([&mut planes.biases[..]]);
            for (weights, lag) in own.zip(lag.weights.chunks(lanes).chain([&lag.biases[..]])) {
                for lane in (0..lanes).filter(|&lane| !is_settled[lane]) {
                    weights[lane] -= lag[lane] / visits as f64;
                }
            }
        }
        if rate != 1.0 {
            planes.weights.iter_mut().chain(&mut planes.biases).for_each(|value| *value *= rate);
        }
        planes
    }
}

struct Visit<'a, const LANES: usize, const IS_WEIGHTED: bool>(
    &'a mut Weights,
    &'a Packed<'a>,
    &'a Examples,
    &'a [u32],
);

impl<const LANES: usize, const IS_WEIGHTED: bool> Task for Visit<'_, LANES, IS_WEIGHTED> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let Self(block, x, Examples { classes, weights, .. }, rows) = self;
        let (classes, first, bias_rate) = (&classes[..], block.positive.start, block.bias_rate);
        let table: [[f64; LANES]; GROUP + 1] = block.steps.map(|steps| from_fn(|lane| steps[lane]));
        let (mut planes, mut mistakes, mut visits) = (block.planes.as_lanes(), 0, block.visits);
        for_each_point!(x, rows, LANES, |row, x| {
            let y = table[(classes[row] as usize).wrapping_sub(first).min(LANES)];
            let scores: [f64; LANES] = planes.score(simd, x);
            let (mut steps, mut wrong) = ([0.0; LANES], 0);
            for lane in 0..LANES {
                let is_wrong = y[lane] * scores[lane] <= 0.0;
                steps[lane] = if is_wrong { y[lane] } else { 0.0 };
                wrong += u64::from(is_wrong);
            }
            if wrong > 0 {
                mistakes += wrong;
                // A lone machine's step is known before its score is, so the update need not wait.
                let mut steps = if LANES == 1 { y } else { steps };
                let mut bias_steps = steps;
                if IS_WEIGHTED {
                    for lane in 0..LANES {
                        block.losses[lane] += f64::from(steps[lane] != 0.0) * scores[lane].abs();
                        steps[lane] *= weights[row];
                        bias_steps[lane] = bias_rate * steps[lane];
                    }
                }
                planes.add(simd, x, steps, bias_steps);
                if let Some(lag) = &mut block.lag {
                    let lagged = steps.map(|step| visits as f64 * step);
                    lag.as_lanes().add(simd, x, lagged, lagged);
                    for lane in (0..LANES).filter(|&lane| steps[lane] != 0.0) {
                        block.last_mistakes[lane] = visits + 1;
                    }
                }
            }
            visits += 1;
        });
        block.visits = visits;
        mistakes
    }
}
