//! The solvers, and the choice among them.

mod best;
mod checkpoints;
mod crammer_singer;
mod direction;
mod dual;
mod gradient_rule;
mod gram;
mod hessian;
mod inner;
mod line_search;
mod newton;
mod one_class;
mod proximal;
mod quadratic;
mod run;
mod smoothing;
mod spectral;

use mercer_linalg::threads::{in_pool, try_par_map};
use mercer_monitor::{Monitor, Status};

use self::best::Best;
pub(crate) use self::crammer_singer::CrammerSinger;
use self::gram::Gram;
pub(crate) use self::inner::prepare;
pub(crate) use self::one_class::OneClassProblem;
pub(crate) use self::run::Run;
use self::run::Stall;
use crate::design::Design;
use crate::problem::Problem;
use crate::settings::Settings;
use crate::term::LossKind;
use crate::trained::Solved;
use crate::{Certificate, Error, Method, Part, Penalty};

/// Where a solver stopped.
struct Solution {
    weights: Vec<f64>,
    beta: Vec<f64>,
    /// Whether β follows from the weights.
    is_implied: bool,
    certificate: Certificate,
    status: Status,
}

impl Solution {
    /// For a stop that leaves no time to measure the multipliers. The bound is that of β = 0.
    fn without_multipliers(
        problem: &Problem,
        weights: Vec<f64>,
        objective: f64,
        status: Status,
    ) -> Self {
        let (beta, certificate) =
            (vec![0.0; problem.len()], Certificate::new(objective, objective));
        Self { weights, beta, is_implied: false, certificate, status }
    }
}

/// Solves `count` problems side by side. `formulate` gives each, and perhaps weights to start from.
pub(crate) fn solve_all<'a>(
    count: usize,
    design: &Design,
    settings: &Settings,
    monitor: &Monitor<'_>,
    formulate: &(dyn Fn(usize) -> (Problem<'a>, Option<Vec<f64>>) + Sync),
) -> Result<(Vec<Solved>, Vec<Part>), Error> {
    let solve_one = |number| {
        if let Err(status) = monitor.may_measure() {
            let (weights, certificate) = (vec![0.0; design.rows.width()], Certificate::UNKNOWN);
            let part = Part { status, certificate, iterations: 0, support_vectors: 0 };
            return Ok((Solved::new(weights, None), part));
        }
        let (problem, start) = formulate(number);
        if !problem.terms.iter().all(|term| term.cost.is_normal()) {
            return Err(Error::Overflow);
        }
        let (mut run, mut best) = (Run::new(settings, monitor), Best::NONE);
        let last = solve(&problem, start, settings.method, &mut run, &mut best);
        for weights in run.checkpoints.take(last.status, monitor) {
            best.offer_checkpoint(&problem, &weights);
        }
        let Solution { weights, beta, is_implied, certificate, status } = best.improve(last);
        let part = run.finish(status, certificate, &beta)?;
        Ok((Solved::new(weights, (!is_implied).then_some(beta)), part))
    };
    // From inside the pool, a solver's short parallel steps need not wake a waiting thread.
    Ok(in_pool(|| try_par_map(0..count, solve_one))?.into_iter().unzip())
}

fn solve(
    problem: &Problem,
    start: Option<Vec<f64>>,
    method: Method,
    run: &mut Run,
    best: &mut Best,
) -> Solution {
    let zeros = || vec![0.0; problem.width()];
    if problem.objective.penalty == Penalty::L1 {
        return proximal::solve(problem, start.unwrap_or_else(zeros), run);
    } else if method == Method::Dual {
        return dual::solve(problem, Stall::patient(&problem.design.rows), run, best);
    }
    let is_narrow = Gram::is_cheap(&problem.design.rows);
    let is_smooth = problem.kind() != LossKind::Linear;
    let prefers_newton = is_smooth && (is_narrow || start.is_some());
    if method == Method::Newton || prefers_newton || !problem.objective.has_box_dual() {
        return newton::solve(problem, start.unwrap_or_else(zeros), None, run, best);
    }
    let patience = if is_narrow { 6 } else { 40 };
    let first = dual::solve(problem, Stall::new(0.1, patience, &problem.design.rows), run, best);
    let at_zero = || problem.terms.iter().map(|term| term.value(0.0)).sum();
    if first.status != Status::IterationLimit || run.advance(0) == Err(Status::IterationLimit) {
        first
    } else if first.certificate.primal_objective < at_zero() {
        newton::solve(problem, first.weights, Some(first.beta), run, best)
    } else {
        newton::solve(problem, zeros(), None, run, best)
    }
}
