//! The best point that a stopped solver has seen.
//!
//! Each step improves the dual, but the [primal](super::primal) objective, which says how good a
//! model is, swings widely until near the end. So a stopped solver goes through its checkpoints, and
//! searches the line from the best point so far to each, as in Franc and Sonnenburg's OCAS (2008).
//! Every such blend is feasible, and its Kβ is the same blend of theirs.

use mercer_monitor::{Monitor, Status};

use super::Gram;
use super::checkpoints::Checkpoint;
use super::gram::product;
use super::primal::{Primal, Value};
use super::variables::Variables;

/// The shares of the way that a line search tries, for as long as the objective falls.
const SHARES: [f64; 8] = [1.0 / 512.0, 1.0 / 64.0, 1.0 / 16.0, 0.125, 0.25, 0.5, 0.75, 1.0];

/// The sizes of the samples that judge in turn, while there is time.
const SAMPLES: [usize; 2] = [64, 1024];

/// Moves `variables` to their best point, and returns its value. They stay where they are if the
/// boxes are not as [`Primal`] needs them, or if there is no time to judge.
///
/// At an iteration limit the checkpoints alone compete, and every variable judges them, so that the
/// objective never rises with the limit.
pub(super) fn move_to_best(
    gram: &dyn Gram<f64>,
    variables: &mut Variables,
    status: Status,
    monitor: &Monitor<'_>,
) -> Option<Value> {
    let all = |is_finite: bool| {
        let fits = |&(lower, upper): &(f64, f64)| {
            (lower..=upper).contains(&0.0) && (upper - lower).is_finite() == is_finite
        };
        variables.bounds.iter().all(fits)
    };
    (monitor.may_measure().is_ok() && (all(true) || (variables.may_rescale && all(false))))
        .then_some(())?;
    // A sample is not worth its time beside the whole of a small problem.
    let mut sizes: Vec<usize> =
        SAMPLES.into_iter().filter(|size| 16 * size < variables.len()).collect();
    if status == Status::IterationLimit || sizes.len() < SAMPLES.len() {
        sizes.push(usize::MAX);
    }
    if status != Status::IterationLimit {
        variables.checkpoint(&[], &[]);
    }
    let (checkpoints, mut start) = (&variables.checkpoints.all, vec![0.0; variables.len()]);
    apply(&checkpoints[0], &mut start);
    let points = variables.in_given_order(&variables.point);
    let primals = sizes.into_iter().map(|size| Primal::sampled(variables, &start, size));
    let search = |primal| Search::run(gram, primal, checkpoints, &points, monitor).ok();
    let found = primals.map_while(search).last()?;
    let beta = found.beta(checkpoints, &start);
    found.install(&beta, variables);
    Some(found.value)
}

fn apply((places, values): &Checkpoint, beta: &mut [f64]) {
    places.iter().zip(values).for_each(|(&place, &value)| beta[place as usize] = value);
}

fn blend(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + share * (to - from) }
}

/// βᵢ and (Kβ)ᵢ for each term of the objective.
type Point = Vec<[f64; 2]>;

struct Search {
    primal: Primal,
    best: Point,
    value: Value,
    /// For each checkpoint after the first, the share of the way that was gone to it, and then back
    /// to the start. From a start at 0, that scales β.
    shares: Vec<[f64; 2]>,
}

impl Search {
    /// `points` are the variables', in the problem's order.
    fn run(
        gram: &dyn Gram<f64>,
        primal: Primal,
        checkpoints: &[Checkpoint],
        points: &[u32],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let (places, rows): (Vec<usize>, Vec<u32>) =
            primal.terms.iter().map(|term| (term.place, term.point)).unzip();
        let (mut beta, mut sums) = (vec![0.0; points.len()], vec![0.0; rows.len()]);
        let mut reach = |checkpoint @ (moved, values): &Checkpoint| -> Result<Point, Status> {
            let change = |(&place, value): (&u32, &f64)| {
                (points[place as usize], value - beta[place as usize])
            };
            let (columns, changes): (Vec<u32>, Vec<f64>) =
                moved.iter().zip(values).map(change).unzip();
            let more = product(gram, &rows, &columns, &changes, || monitor.may_measure())?;
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            apply(checkpoint, &mut beta);
            Ok(places.iter().zip(&sums).map(|(&place, &sum)| [beta[place], sum]).collect())
        };
        let start = reach(&checkpoints[0])?;
        let value = primal.value(start.iter().copied());
        let mut search = Self { primal, best: start.clone(), value, shares: Vec::new() };
        for checkpoint in &checkpoints[1..] {
            let shares =
                [search.towards(&reach(checkpoint)?, monitor)?, search.towards(&start, monitor)?];
            search.shares.push(shares);
        }
        // An overflow is for the caller to find, at the last iterate.
        if sums.iter().all(|sum| sum.is_finite()) { Ok(search) } else { Err(Status::NotFinite) }
    }

    /// Goes the best share of the way to `goal`, and returns it.
    fn towards(&mut self, goal: &Point, monitor: &Monitor<'_>) -> Result<f64, Status> {
        let along = |share| {
            let pairs = self.best.iter().zip(goal);
            pairs.map(move |(from, to)| [0, 1].map(|part| blend(from[part], to[part], share)))
        };
        let mut gone = 0.0;
        for share in SHARES {
            monitor.may_measure()?;
            let value = self.primal.value(along(share));
            if value.beats(self.value) {
                (gone, self.value) = (share, value);
            } else if self.primal.hard_margin.is_none() {
                // Otherwise a point that separates may lie beyond those with more slack.
                break;
            }
        }
        if gone > 0.0 {
            self.best = along(gone).collect();
        }
        Ok(gone)
    }

    /// All of the best β, in the problem's order.
    fn beta(&self, checkpoints: &[Checkpoint], start: &[f64]) -> Vec<f64> {
        let (mut best, mut reached) = (start.to_vec(), start.to_vec());
        for (checkpoint, &[on, back]) in checkpoints[1..].iter().zip(&self.shares) {
            apply(checkpoint, &mut reached);
            for ((best, &reached), &start) in best.iter_mut().zip(&reached).zip(start) {
                *best = blend(blend(*best, reached, on), start, back);
            }
        }
        best
    }

    /// The gradients of the variables that judged are known, and the others are left to be verified.
    fn install(&self, beta: &[f64], variables: &mut Variables) {
        let mut sums = vec![None; beta.len()];
        for (term, &[_, sum]) in self.primal.terms.iter().zip(&self.best) {
            sums[term.place] = Some(sum);
        }
        for index in 0..variables.len() {
            let (place, (lower, upper)) =
                (variables.original[index] as usize, variables.bounds[index]);
            variables.set(index, beta[place].clamp(lower, upper));
            variables.gradient[index] = variables.linear[index] + sums[place].unwrap_or(0.0);
            variables.error[index] = sums[place].map_or(f64::INFINITY, |_| 0.0);
        }
    }
}
