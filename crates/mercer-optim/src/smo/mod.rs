//! Sequential minimal optimisation, for a box and a fixed sum:
//!
//! ```text
//! minimise    ½βᵀKβ + pᵀβ + ε‖β‖₁
//! subject to  lowerᵢ ≤ βᵢ ≤ upperᵢ,   Σβᵢ = what it is at the start
//! ```
//!
//! Raising βᵢ and lowering βⱼ alike keeps the sum. So β is optimal when no variable that can rise
//! has a lower gradient than one that can fall; the largest such difference is the *violation*.
//!
//! A problem may keep ‖β‖₁ too, and ε is then the multiplier of that constraint.
//!
//! The solver works in mixed precision. It descends in `f32` where it may, bounding the error that
//! this leaves in each entry of the gradient. It then recomputes in `f64` every entry that could
//! matter, and goes on in `f64` if the violation turns out too large. If it is stopped, it returns
//! the best point that it has seen.

mod active_set;
mod arena;
mod best;
mod block;
mod cache;
mod checkpoints;
mod cholesky;
mod descent;
mod duplicates;
mod entries;
mod folds;
mod gram;
mod inner;
mod lanes;
mod newton;
mod pairs;
mod path;
mod primal;
mod problem;
mod selection;
mod settings;
mod shrinking;
mod sides;
mod strategy;
mod subproblem;
mod variables;
mod verify;
mod workspace;

use mercer_linalg::threads::in_pool;
use mercer_monitor::{Monitor, Status};

use self::best::move_to_best;
pub use self::cache::add_rows;
use self::checkpoints::Schedule;
use self::descent::{Descent, Stop};
use self::duplicates::Duplicates;
pub use self::entries::Entries;
pub use self::folds::HeldOut;
pub use self::gram::{Columns, Cost, Gram, Storage, product};
pub use self::path::PathPoint;
use self::problem::Result;
pub use self::problem::{Error, Problem, Solution, Variable};
pub use self::settings::Smo;
pub use self::strategy::sample_key;
use self::variables::Variables;
use self::verify::{Need, verify};
pub use self::workspace::{Pages, Workspace};

/// Times that a corrected gradient may send the solver back before precision is blamed.
const ATTEMPTS: usize = 12;

impl Smo {
    /// Solves `problem` on the current rayon pool.
    pub fn solve(&self, problem: Problem<'_>, monitor: &Monitor<'_>) -> Result<Solution, Error> {
        self.solve_in_passes(&mut Workspace::default(), problem, monitor, &mut |_, _| None)
    }

    /// The same with memory that earlier problems have used, and a tolerance that may depend on the
    /// answer: at each stop `revise` gets the status and ε, and may name a tolerance to go on with.
    pub fn solve_in_passes(
        &self,
        workspace: &mut Workspace,
        mut problem: Problem<'_>,
        monitor: &Monitor<'_>,
        revise: &mut dyn FnMut(Status, f64) -> Option<f64>,
    ) -> Result<Solution, Error> {
        problem.check(self.tolerance)?;
        let duplicates = Duplicates::merge(&mut problem);
        let given = std::mem::take(&mut problem.variables);
        let mut variables = Variables::new(&given, problem.l1_weight, problem.keeps_l1_norm);
        drop(given);
        let is_limited = monitor.limits().iterations.is_some();
        variables.keep_checkpoints(if is_limited { Schedule::DENSE } else { Schedule::SPARSE });
        let mut pass = Pass { smo: *self, problem: &problem, monitor };
        let (mut status, mut is_verified) = loop {
            // From inside the pool, sharing out a step's work costs no switch of threads.
            let verdict = in_pool(|| pass.minimise(&mut variables, workspace))?;
            let Some(next) = revise(verdict.0, variables.finite_l1_weight()) else { break verdict };
            problem.check(next)?;
            pass.smo.tolerance = next;
        };
        let mut best = None;
        if status.is_stopped() {
            let stop = Some(Stop::Interrupted(status));
            let verdict = in_pool(|| {
                best = move_to_best(problem.exact, &mut variables, status, monitor);
                pass.verdict(&mut variables, stop, Need::Objective)
            });
            (status, is_verified) = verdict?.unwrap_or((status, false));
        }
        if let Some(duplicates) = duplicates {
            variables = duplicates.split(variables);
        }
        let mut solution = variables.into_solution(status, is_verified);
        if let Some(best) = best.filter(|_| status.is_stopped()) {
            (solution.multiplier, solution.l1_weight) = (best.multiplier, best.l1_weight);
        }
        Ok(solution)
    }

    /// A β to start a like problem from: where descent ends, in at most `most_steps` whatever the
    /// monitor's iteration limit. Nothing is verified.
    pub fn solve_roughly(
        &self,
        workspace: &mut Workspace,
        mut problem: Problem<'_>,
        most_steps: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Vec<f64>, Error> {
        problem.check(self.tolerance)?;
        let duplicates = Duplicates::merge(&mut problem);
        let mut variables =
            Variables::new(&problem.variables, problem.l1_weight, problem.keeps_l1_norm);
        let (exact, state) = (problem.exact, &mut variables);
        // Wherever it ends, β is feasible.
        let _ = in_pool(|| match problem.fast {
            Some(fast) => Descent::new(fast, state, self, monitor, workspace).run_for(most_steps),
            None => Descent::new(exact, state, self, monitor, workspace).run_for(most_steps),
        });
        if let Some(duplicates) = duplicates {
            variables = duplicates.split(variables);
        }
        Ok(variables.in_given_order(&variables.beta))
    }
}

/// Why the solver stopped, and whether there was time to verify the gradient.
type Verdict = (Status, bool);

/// A problem, to be solved to one tolerance.
#[derive(Clone, Copy)]
struct Pass<'a> {
    smo: Smo,
    problem: &'a Problem<'a>,
    monitor: &'a Monitor<'a>,
}

impl Pass<'_> {
    fn minimise(self, variables: &mut Variables, workspace: &mut Workspace) -> Result<Verdict> {
        let (Self { smo, problem: &Problem { exact, fast, .. }, monitor }, mut attempts) =
            (self, 0);
        let descend =
            |fast| Descent::new(fast, variables, &smo, monitor, workspace).run_from_start();
        // Trouble with numbers in `f32` says nothing of the problem.
        let is_interrupted = |stop: &Stop| matches!(stop, Stop::Interrupted(_));
        let mut stop = fast.map(descend).and_then(Result::err).filter(is_interrupted);
        loop {
            if let Some(Stop::Interrupted(status)) = stop {
                return Ok((status, false));
            }
            stop = stop.or((attempts == ATTEMPTS).then_some(Stop::Precision));
            if let Some(verdict) = self.verdict(variables, stop, Need::Objective)? {
                return Ok(verdict);
            }
            stop = Descent::new(exact, variables, &smo, monitor, workspace).run_from_start().err();
            attempts += 1;
        }
    }

    /// Verifies the gradient where descent has ended, for the reason `stop` if it fell short.
    /// `None` if descent should go on.
    fn verdict(
        self,
        variables: &mut Variables,
        stop: Option<Stop>,
        need: Need,
    ) -> Result<Option<Verdict>> {
        let Self { smo, problem, monitor } = self;
        if let Err(status) = verify(problem.exact, variables, need, monitor) {
            return Ok(Some((status, false)));
        }
        if !variables.gradient.iter().all(|gradient| gradient.is_finite()) {
            return Err(Error::NotFinite);
        }
        let violation = variables.extremes(variables.len()).violation();
        let status = if violation <= smo.tolerance && variables.noise() <= smo.tolerance {
            Some(if problem.is_convex { Status::Optimal } else { Status::Stationary })
        } else {
            stop.map(Stop::status).transpose()?
        };
        Ok(status.map(|status| (status, true)))
    }
}
