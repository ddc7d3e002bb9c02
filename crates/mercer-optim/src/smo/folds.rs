//! Each variable's slope in a solution that it had no part in: what cross-validation asks for.
//!
//! Every fold starts from the full solution and its gradient, and pins its own variables to 0. They
//! stay in the problem, so their slopes are kept up to date with the rest, and all the folds share
//! one row cache.

use mercer_linalg::Real;
use mercer_monitor::{Monitor, Status};

use super::descent::{Descent, Stop};
use super::variables::Variables;
use super::{Error, Gram, Problem, Smo, Workspace};

/// The slopes of variables that were held out.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// (Kβ + p)ᵢ + b, with the β and b of the fold that holds i out. `None` if no finished fold did.
    pub slopes: Vec<Option<f64>>,
    /// What kept a fold from its tolerance, if anything did.
    pub shortfall: Option<Status>,
    /// Steps taken.
    pub iterations: u64,
}

impl Smo {
    /// Solves `problem` again without each of `folds`, which list variables. Its starts must be a
    /// solution with Σβ = 0 and this `gradient`, its boxes must hold 0, and ‖β‖₁ must be free.
    ///
    /// The slopes are as precise as descent leaves them, which may be in single precision.
    pub fn hold_out(
        &self,
        workspace: &mut Workspace,
        problem: Problem<'_>,
        gradient: &[f64],
        folds: &[Vec<usize>],
        monitor: &Monitor<'_>,
    ) -> Result<HeldOut, Error> {
        problem.check(self.tolerance)?;
        let len = problem.variables.len();
        let is_valid = gradient.len() == len
            && !problem.keeps_l1_norm
            && folds.iter().flatten().all(|&index| index < len)
            && problem
                .variables
                .iter()
                .all(|variable| variable.lower <= 0.0 && variable.upper >= 0.0);
        if !is_valid {
            return Err(Error::Folds);
        }
        let held_out = HeldOut { slopes: vec![None; len], shortfall: None, iterations: 0 };
        let mut run = Run { settings: self, problem: &problem, gradient, folds, monitor, held_out };
        let stop = rayon::scope(|_| match problem.fast.map(|fast| run.solve(fast, workspace)) {
            Some(outcome @ (Ok(()) | Err(Stop::Interrupted(_)))) => outcome.err(),
            _ => run.solve(problem.exact, workspace).err(),
        });
        run.held_out.shortfall = stop.map(Stop::status).transpose()?;
        Ok(run.held_out)
    }
}

struct Run<'a> {
    settings: &'a Smo,
    problem: &'a Problem<'a>,
    gradient: &'a [f64],
    /// Those not yet solved.
    folds: &'a [Vec<usize>],
    monitor: &'a Monitor<'a>,
    held_out: HeldOut,
}

impl Run<'_> {
    fn solve<T: Real>(
        &mut self,
        gram: &dyn Gram<T>,
        workspace: &mut Workspace,
    ) -> Result<(), Stop> {
        let mut variables = Variables::new(&self.problem.variables, self.problem.l1_weight, false);
        let mut descent =
            Descent::new(gram, &mut variables, self.settings, self.monitor, workspace);
        while let [fold, rest @ ..] = self.folds {
            let mut is_held = vec![false; self.gradient.len()];
            fold.iter().for_each(|&index| is_held[index] = true);
            self.start_from_solution(descent.variables);
            let (moved, changes) = pin(descent.variables, &is_held);
            descent.update_gradient(0..is_held.len(), &moved, &changes)?;
            let outcome = descent.run();
            self.held_out.iterations += descent.variables.iterations;
            outcome?;
            descent.variables.drop_residues();
            let multiplier = descent.variables.multiplier();
            for (&index, slope) in
                descent.variables.original.iter().zip(&descent.variables.gradient)
            {
                if is_held[index as usize] {
                    self.held_out.slopes[index as usize] = Some(slope + multiplier);
                }
            }
            self.folds = rest;
        }
        Ok(())
    }

    /// Keeps the order that shrinking has left, since the cache follows it.
    fn start_from_solution(&self, variables: &mut Variables) {
        for index in 0..variables.len() {
            let original = variables.original[index] as usize;
            let given = self.problem.variables[original];
            variables.bounds[index] = (given.lower, given.upper);
            variables.gradient[index] = self.gradient[original];
            variables.set(index, given.start);
        }
        variables.error.fill(0.0);
        variables.iterations = 0;
    }
}

/// Pins the held variables to 0, and draws others towards 0 until Σβ is 0 again. Returns those that
/// moved, and by how much.
fn pin(variables: &mut Variables, is_held: &[bool]) -> (Vec<usize>, Vec<f64>) {
    let (held, kept): (Vec<usize>, Vec<usize>) =
        (0..variables.len()).partition(|&index| is_held[variables.original[index] as usize]);
    held.iter().for_each(|&index| variables.bounds[index] = (0.0, 0.0));
    let mut excess: f64 = kept.iter().map(|&index| variables.beta[index]).sum();
    let drawn = kept.iter().map(|&index| {
        let beta = variables.beta[index];
        let taken = excess.clamp(beta.min(0.0), beta.max(0.0));
        excess -= taken;
        beta - taken
    });
    let beta: Vec<f64> = held.iter().map(|_| 0.0).chain(drawn).collect();
    let moves = variables.move_to(&[&held[..], &kept].concat(), &beta);
    held.iter().for_each(|&index| variables.set(index, 0.0));
    moves
}
