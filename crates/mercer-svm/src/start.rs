//! A warm start, for when a sum keeps β from starting at 0.
//!
//! A row that starts on the wrong bound costs a whole column of K to put there, and another to take
//! back. So a large problem first solves a sample of itself, and starts with the rows to which that
//! solution gives the most slack.

use mercer_linalg::sort;
use mercer_optim::smo::{product, sample_key};

use crate::Result;
use crate::dual::{Dual, Example};
use crate::solver::{Solver, problem};

/// With fewer rows, a poor start costs less than a sample does.
const LARGE: usize = 4096;
/// One row in so many is in the sample.
const THINNING: usize = 6;
/// The most steps for each of its rows. So a start does not depend on the iteration limit.
const ROUGH_STEPS: u64 = 50;

/// A β, and whether the boxes had room for the sums that were asked for.
type Start = (Vec<f64>, bool);

/// A start for `dual` whose positive and negative parts have these `sizes`.
pub(crate) fn start(solver: &mut Solver<'_>, dual: &Dual, sizes: [f64; 2]) -> Result<Start> {
    let order = evenly_mixed(dual.examples.len());
    let gradient = if order.len() >= LARGE && solver.monitor.poll().is_ok() {
        solve_sample(solver, dual, &order, sizes)?
    } else {
        None
    };
    let ranked = gradient.map(|gradient| {
        let mut order = order.clone();
        sort::by_key(&mut order, |&at| gradient[at]);
        fill(dual, &order, sizes)
    });
    Ok(ranked.filter(|&(_, has_room)| has_room).unwrap_or_else(|| fill(dual, &order, sizes)))
}

/// `0..count`, in an order whose every beginning takes evenly from the whole.
pub(crate) fn evenly_mixed(count: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    sort::by_key(&mut order, |&place| sample_key(place));
    order
}

/// `dual` on one row in `thinning`, the first by `order`, each with that many times its cost.
pub(crate) fn thinned(dual: &Dual, order: &[usize], thinning: usize) -> Dual {
    let mut places = order[..order.len() / thinning].to_vec();
    sort::indices(&mut places);
    let scaled = |place: usize| {
        let (example, scale) = (dual.examples[place], thinning as f64);
        Example { lower: scale * example.lower, upper: scale * example.upper, ..example }
    };
    Dual { examples: places.into_iter().map(scaled).collect(), ..*dual }
}

/// Kβ − y at every row, with the β that solves a sample of the problem, if that is any guide.
fn solve_sample(
    solver: &mut Solver<'_>,
    dual: &Dual,
    order: &[usize],
    sizes: [f64; 2],
) -> Result<Option<Vec<f64>>> {
    let sample = thinned(dual, order, THINNING);
    let (beta, true) = start(solver, &sample, sizes)? else { return Ok(None) };
    let (matrix, monitor, steps) = (solver.matrix, solver.monitor, ROUGH_STEPS * beta.len() as u64);
    let (smo, problem) = (solver.rough(), problem(matrix, &sample, &beta));
    let beta = smo.solve_roughly(&mut solver.workspace, problem, steps, monitor)?;

    let support = sample.examples.iter().zip(beta).filter(|&(_, beta)| beta != 0.0);
    let is_free =
        |(example, beta): &(&Example, f64)| example.lower < *beta && *beta < example.upper;
    // Where nearly all are free, neighbours on their bounds would add up to a worse start than any.
    let (free, all) = (support.clone().filter(is_free).count(), support.clone().count());
    if 4 * free > 3 * all {
        return Ok(None);
    }
    let (rows, beta): (Vec<u32>, Vec<f64>) =
        support.map(|(example, beta)| (example.row as u32, beta)).unzip();
    let sums = match matrix.fast() {
        Some(fast) => product(fast, &dual.rows(), &rows, &beta, || monitor.poll()),
        None => product(matrix.exact(), &dual.rows(), &rows, &beta, || monitor.poll()),
    };
    Ok(sums.ok().map(|sums| dual.residuals(&sums)))
}

/// Fills upper bounds from the front of `order`, and lower bounds from its back.
fn fill(dual: &Dual, order: &[usize], [mut positive, mut negative]: [f64; 2]) -> Start {
    let (mut beta, rounding) = (vec![0.0; order.len()], 1e-12 * (positive + negative));
    for &place in order {
        if positive > rounding {
            beta[place] = dual.examples[place].upper.min(positive);
            positive -= beta[place];
        }
    }
    for &place in order.iter().rev() {
        if negative > rounding && beta[place] == 0.0 {
            beta[place] = dual.examples[place].lower.max(-negative);
            negative += beta[place];
        }
    }
    (beta, positive.max(negative) <= rounding)
}
