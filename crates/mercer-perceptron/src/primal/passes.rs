//! The passes of a weighted fit, for a few machines at once.

use std::array::from_fn;

use mercer_linalg::simd::{InstructionSet, Simd, Task};
use mercer_monitor::{Monitor, Status};

use super::arithmetic::GROUP;
use super::packed::{Packed, for_each_point};
use super::planes::Planes;
use super::{Patience, Weighted};
use crate::examples::{Examples, positive_classes};
use crate::schedule::{Run, Schedule};

pub(super) struct Training<'a> {
    pub(super) x: &'a Packed<'a>,
    /// The rows that teach, and those that judge.
    pub(super) lesson: [&'a Examples; 2],
    pub(super) weighted: Weighted<'a>,
    pub(super) rate: f64,
    pub(super) piece: usize,
    pub(super) monitor: &'a Monitor<'a>,
}

impl Training<'_> {
    /// Trains the machines of `planes`, of which the first has this number.
    pub(super) fn run(&self, planes: &mut Planes, first: usize, schedule: Schedule) -> Run {
        let ([examples, judges], weights) = (self.lesson, self.weighted.class_weights);
        let positive: Vec<_> = positive_classes(weights.len()).skip(first).take(GROUP).collect();
        // For each class, its step in each lane. NaN, which is never wrong, marks an idle lane.
        let step = |class: usize, lane: usize| match positive.get(lane) {
            None => f64::NAN,
            Some(&own) if own == class => self.rate * weights[class],
            Some(_) => -self.rate * if weights.len() == 2 { weights[class] } else { 1.0 },
        };
        let mut steps: Vec<[f64; GROUP]> =
            (0..weights.len()).map(|class| from_fn(|lane| step(class, lane))).collect();
        let (mut best, mut idle_passes) = ([f64::NEG_INFINITY; GROUP], [0; GROUP]);
        let mut run = Run::before(&examples.rows);
        while run.status == Status::IterationLimit
            && run.passes < schedule.passes
            && steps[0].iter().any(|step| !step.is_nan())
        {
            let seed = schedule.seed.map(|seed| seed.wrapping_add(run.passes));
            let mut losses = [0.0; GROUP];
            let pass = Schedule { passes: 1, seed }.run(
                &examples.rows,
                self.piece,
                self.monitor,
                |rows| {
                    let (set, losses) = (InstructionSet::current(), &mut losses);
                    match planes.lanes() {
                        1 => set.run(Visit::<1>(self, planes, &steps, rows, losses)),
                        _ => set.run(Visit::<GROUP>(self, planes, &steps, rows, losses)),
                    }
                },
            );
            run.status = pass.status;
            run.passes += pass.passes;
            run.mistakes += pass.mistakes;
            let Some(Patience { passes, tolerance, .. }) = self.weighted.patience else { continue };
            let merits = match judges.rows.is_empty() {
                true => losses.map(|loss| -loss / examples.rows.len() as f64),
                false => self.accuracies(planes, &positive),
            };
            for (lane, merit) in merits.into_iter().enumerate() {
                idle_passes[lane] =
                    if merit < best[lane] + tolerance { idle_passes[lane] + 1 } else { 0 };
                best[lane] = best[lane].max(merit);
                if idle_passes[lane] >= passes {
                    steps.iter_mut().for_each(|steps| steps[lane] = f64::NAN);
                }
            }
        }
        run
    }

    /// Each lane's, on the rows that judge.
    fn accuracies(&self, planes: &Planes, positive: &[usize]) -> [f64; GROUP] {
        let (judges, mut hits, mut total) = (self.lesson[1], [0.0; GROUP], 0.0);
        let scores = planes.scores(self.x, &judges.rows);
        for (&row, scores) in judges.rows.iter().zip(scores.chunks(planes.lanes())) {
            let weight = self.weighted.row_weights[row as usize];
            for ((hits, score), &class) in hits.iter_mut().zip(scores).zip(positive) {
                *hits += weight * f64::from((*score > 0.0) == (judges.sign(row, class) > 0.0));
            }
            total += weight;
        }
        hits.map(|hits| hits / total)
    }
}

/// Learns from some rows in turn, adds to each lane's loss, and returns the number of mistakes.
struct Visit<'a, const LANES: usize>(
    &'a Training<'a>,
    &'a mut Planes,
    &'a [[f64; GROUP]],
    &'a [u32],
    &'a mut [f64; GROUP],
);

impl<const LANES: usize> Task for Visit<'_, LANES> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let Self(training, planes, steps, rows, losses) = self;
        let Weighted { row_weights, bias_rate, .. } = training.weighted;
        let (classes, mut planes, mut mistakes) =
            (&training.lesson[0].classes, planes.as_lanes(), 0);
        for_each_point!(training.x, rows, LANES, |row, x| {
            let (y, scores): (_, [f64; LANES]) =
                (&steps[classes[row] as usize], planes.score(simd, x));
            let is_wrong: [bool; LANES] = from_fn(|lane| y[lane] * scores[lane] <= 0.0);
            if is_wrong.contains(&true) {
                let mut steps = [0.0; LANES];
                for lane in (0..LANES).filter(|&lane| is_wrong[lane]) {
                    steps[lane] = y[lane] * row_weights[row];
                    losses[lane] += scores[lane].abs();
                    mistakes += 1;
                }
                planes.add_apart(simd, x, steps, steps.map(|step| bias_rate * step));
            }
        });
        mistakes
    }
}
