//! From a start to a status.

use mercer_monitor::Status;

use super::curvature::witness;
use super::feasibility;
use super::problem::{Point, Problem};
use super::run::{End, follow};

pub(super) fn solve(problem: &Problem<'_>, start: Point) -> End {
    if start.non_finite().is_some() {
        return End::at(start, Status::NotFinite, 0);
    } else if let witness @ Some(_) = witness(problem, &start.x) {
        return End { witness, ..End::at(start, Status::NotConvex, 0) };
    }
    let mut end = solve_with_phase_one(problem, &start);
    if end.status == Status::Unbounded {
        end = confirm_unbounded(problem, &start, end);
    }
    if !end.is_interrupted(problem.monitor)
        && let witness @ Some(_) = witness(problem, &end.point.x)
    {
        return End { witness, ..End::at(end.point, Status::NotConvex, end.iterations) };
    }
    end
}

/// Follows the path. If that fails from an infeasible start, asks whether any point is feasible.
fn solve_with_phase_one(problem: &Problem<'_>, start: &Point) -> End {
    let is_infeasible = problem.worst_violation(start) > 0.0;
    let first = follow(problem, start, is_infeasible, 0);
    if first.status == Status::Optimal || !is_infeasible || first.is_interrupted(problem.monitor) {
        return first;
    }
    let found = feasibility::find(problem, start, &first, None);
    let (is_feasible, iterations) = (found.status == Status::Optimal, found.iterations);
    let end = if found.status == Status::Infeasible || found.is_interrupted(problem.monitor) {
        found
    } else if first.status == Status::Unbounded {
        End { iterations, ..first.clone() }
    } else {
        let is_usable = is_feasible && found.point.non_finite().is_none();
        let start = if is_usable { &found.point } else { start };
        follow(problem, start, false, iterations)
    };
    match end.status {
        Status::Unbounded if !is_feasible => End { status: Status::PrecisionLimit, ..end },
        status if status.is_stopped() && problem.rank(&first.point) < problem.rank(&end.point) => {
            End { status, iterations: end.iterations, ..first }
        }
        _ => end,
    }
}

/// A run may diverge outside a curved constraint. The program is then unbounded only if a feasible
/// point has fallen half as far.
fn confirm_unbounded(problem: &Problem<'_>, start: &Point, far: End) -> End {
    let holds = |k| {
        problem.violation(&far.point, k)
            <= 2.0 * start.scale(k) + 1e-9 * far.point.terms(k, f64::abs)
    };
    let fall = start.values[0] - far.point.values[0];
    let infeasible_gain = |k: usize| far.weights[k].abs() * problem.violation(&far.point, k);
    if problem.constraints().all(|k| holds(k) && infeasible_gain(k) <= 1e-3 * fall) {
        return far;
    }
    let halfway = start.values[0] - 0.5 * fall;
    let found = feasibility::find(problem, &far.point, &far, Some(halfway));
    let status = match found.status {
        Status::Optimal => Status::Unbounded,
        status if found.is_interrupted(problem.monitor) => status,
        _ => Status::PrecisionLimit,
    };
    End::at(found.point, status, found.iterations)
}
