//! From a scaled problem to a status. The search aims at ever smaller errors until its point is
//! proved optimal. Where it stalls, there may be no optimum, or one so far off that steps would
//! never get there. It then starts again with the origin moved to where it was heading.

use std::borrow::Cow;

use mercer_monitor::Status;

use super::boundedness::is_bounded;
use super::budget::Budget;
use super::certificate::Evaluation;
use super::kkt_solver::KktSolver;
use super::optimality::Criterion;
use super::point::Point;
use super::problem::Problem;
use super::proof::{self, Proof};
use super::search::Search;
use crate::vectors::add_scaled;

/// Steps that may fail to halve the error before the search has stalled, and then, if nothing else
/// helps, before it is given up.
const PATIENCE: [usize; 2] = [25, 100];
const MOST_RESTARTS: usize = 10;

pub(super) struct Outcome<'a> {
    pub(super) status: Status,
    pub(super) point: Evaluation<'a>,
    pub(super) proof: Option<Proof>,
}

/// How one search ended.
enum End<'a> {
    Solved(Outcome<'a>),
    Stopped(Status, Evaluation<'a>),
    /// With where it was heading, from its own origin.
    Stalled(Evaluation<'a>, Vec<f64>),
}

pub(super) fn solve<'a>(
    criterion: &Criterion<'a>,
    scaled: &Problem,
    kkt: &mut KktSolver,
    budget: &Budget<'_>,
) -> Outcome<'a> {
    let (mut origin, mut earlier) = (vec![0.0; scaled.variables()], None);
    let (mut shifted, mut restarts) = (Cow::Borrowed(scaled), 0);
    loop {
        let attempt = Attempt { criterion, scaled, budget, origin: &origin, restarts };
        let end = match Search::new(&shifted, criterion.scaling, kkt, budget) {
            Ok(search) => attempt.follow(search),
            Err(status) => End::Stopped(status, Evaluation::origin(criterion.problem)),
        };
        let better = |point: Evaluation<'a>| match earlier {
            Some(earlier) if Evaluation::rank(&earlier) < point.rank() => earlier,
            _ => point,
        };
        match end {
            End::Solved(outcome) => return outcome,
            End::Stopped(status, point) => {
                return Outcome { status, point: better(point), proof: None };
            }
            End::Stalled(point, destination) => {
                earlier = Some(better(point));
                add_scaled(&mut origin, 1.0, &destination);
                (shifted, restarts) = (Cow::Owned(with_origin(scaled, &origin)), restarts + 1);
            }
        }
    }
}

struct Attempt<'a, 'b> {
    criterion: &'b Criterion<'a>,
    scaled: &'b Problem,
    budget: &'b Budget<'b>,
    origin: &'b [f64],
    restarts: usize,
}

impl<'a> Attempt<'a, '_> {
    fn follow(&self, mut search: Search<'_>) -> End<'a> {
        let Criterion { scaling, tolerance, .. } = *self.criterion;
        let (mut target, mut patience) = (tolerance, PATIENCE[0]);
        loop {
            let has_converged = match search.run(target, patience) {
                Ok(has_converged) => has_converged,
                Err(status) => return End::Stopped(status, self.evaluate(search.incumbent())),
            };
            let (point, errors) = search.polished(target, tolerance);
            let mut point = self.evaluate(&point);
            point.absorb_dual_residual();
            if errors.primal.max(errors.dual) <= tolerance
                && let Some(status) = self.criterion.status(&point)
                && is_bounded(self.criterion, &point, &mut search.system)
            {
                return End::Solved(Outcome { status, point, proof: None });
            } else if has_converged {
                target = 0.1 * search.least.worst();
            } else if patience == PATIENCE[1] {
                return End::Stopped(Status::PrecisionLimit, point);
            } else if self.restarts == 0
                && let Some((proof, nearest)) = proof::find(self.scaled, scaling, self.budget)
            {
                let is_ray = matches!(proof, Proof::Unbounded { .. });
                let status = if is_ray { Status::Unbounded } else { Status::Infeasible };
                let point = self.evaluate(&nearest);
                return End::Solved(Outcome { status, point, proof: Some(proof) });
            } else if self.restarts < MOST_RESTARTS
                && point.has_dual_residual()
                && let Some(destination) = search.destination()
            {
                return End::Stalled(point, destination);
            } else {
                patience = PATIENCE[1];
            }
        }
    }

    /// A point of the search, as one of the user's problem.
    fn evaluate(&self, point: &Point) -> Evaluation<'a> {
        let Criterion { problem, scaling, .. } = *self.criterion;
        let (mut x, multipliers) = scaling.unscale(point);
        let shifts = self.origin.iter().zip(&scaling.values).map(|(at, unit)| at * unit);
        x.iter_mut().zip(shifts).for_each(|(x, shift)| *x += shift);
        Evaluation::new(problem, x, multipliers)
    }
}

/// The same problem in x − `origin`.
fn with_origin(problem: &Problem, origin: &[f64]) -> Problem {
    let there = Evaluation::new(problem, origin.into(), vec![0.0; problem.size()]);
    let moved = |bounds: &[f64]| {
        bounds.iter().zip(&there.values).map(|(&bound, value)| -value.less(bound)).collect()
    };
    Problem {
        linear: there.gradient.iter().map(|sum| sum.value()).collect(),
        constant: there.objective.value(),
        lower: moved(&problem.lower),
        upper: moved(&problem.upper),
        ..problem.clone()
    }
}
