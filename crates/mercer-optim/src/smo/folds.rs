//! Each variable's gradient in a solution that it had no part in: what cross-validation asks for.
//!
//! Every fold starts from the full solution and its gradient, and takes its own variables' boxes
//! away. They stay in the problem, so their gradients are kept up to date with the rest.

use mercer_linalg::Real;
use mercer_linalg::threads::{in_pool, par_map};
use mercer_monitor::{Monitor, Status};

use super::descent::{Descent, Stop};
use super::duplicates::Duplicates;
use super::variables::Variables;
use super::{Error, Gram, Problem, Smo, Variable, Workspace};

/// The gradients of variables that were held out.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// (Kβ + p)ᵢ + b, with the β and b of the fold that holds i out. `None` if no finished fold did.
    pub gradients: Vec<Option<f64>>,
    /// What kept a fold from its tolerance, if anything did.
    pub shortfall: Option<Status>,
    /// Steps taken.
    pub iterations: u64,
}

impl Smo {
    /// Solves `problem` again without each of `folds`, which list variables. Its starts must be a
    /// solution with Σβ = 0 and this `gradient`, its boxes must hold 0, and ‖β‖₁ must be free.
    ///
    /// The gradients are as precise as descent leaves them, which may be in single precision.
    pub fn hold_out(
        &self,
        workspace: &mut Workspace,
        mut problem: Problem<'_>,
        gradient: &[f64],
        folds: &[Vec<usize>],
        monitor: &Monitor<'_>,
    ) -> Result<HeldOut, Error> {
        problem.check(self.tolerance)?;
        let given = problem.variables.clone();
        let is_valid = gradient.len() == given.len()
            && !problem.keeps_l1_norm
            && folds.iter().flatten().all(|&index| index < given.len())
            && given.iter().all(|variable| variable.lower <= 0.0 && variable.upper >= 0.0);
        if !is_valid {
            return Err(Error::Folds);
        }
        let merged_into = Duplicates::merge(&mut problem)
            .map_or_else(|| (0..given.len() as u32).collect(), |duplicates| duplicates.merged_into);
        let mut merged = vec![0.0; problem.variables.len()];
        merged_into.iter().zip(gradient).for_each(|(&to, &entry)| merged[to as usize] = entry);
        let full = Full { problem, given, merged_into, gradient: merged, monitor };
        let runs = full.share_out(folds, self, workspace);

        let mut held_out =
            HeldOut { gradients: vec![None; gradient.len()], shortfall: None, iterations: 0 };
        for Run { gradients, iterations, stop } in runs {
            gradients.into_iter().for_each(|(at, entry)| held_out.gradients[at] = Some(entry));
            held_out.shortfall = held_out.shortfall.max(stop.map(Stop::status).transpose()?);
            held_out.iterations += iterations;
        }
        Ok(held_out)
    }
}

/// The solution that every fold starts from.
struct Full<'a> {
    /// With its duplicates merged.
    problem: Problem<'a>,
    given: Vec<Variable>,
    /// Where each of those is in `problem`.
    merged_into: Vec<u32>,
    /// In the order of `problem`.
    gradient: Vec<f64>,
    monitor: &'a Monitor<'a>,
}

/// What came of one thread's folds.
#[derive(Default)]
struct Run {
    gradients: Vec<(usize, f64)>,
    iterations: u64,
    stop: Option<Stop>,
}

impl Full<'_> {
    /// Costly values are best kept in one cache for all the folds. Cheap ones leave threads little
    /// to share within a fold, so each then takes folds of its own.
    fn share_out(&self, folds: &[Vec<usize>], smo: &Smo, workspace: &mut Workspace) -> Vec<Run> {
        let cost = self.problem.fast.map_or(self.problem.exact.cost(), Gram::cost);
        let threads =
            if smo.is_concurrent || cost.is_high() { 1 } else { rayon::current_num_threads() };
        let workers = folds.len().clamp(1, threads);
        let settings = smo.divided_among(workers);
        let mut spare: Vec<Workspace> = (1..workers).map(|_| Workspace::default()).collect();
        let workspaces = std::iter::once(workspace).chain(&mut spare);
        let work = |(worker, workspace)| {
            self.solve(folds.iter().skip(worker).step_by(workers).collect(), &settings, workspace)
        };
        in_pool(|| par_map(workspaces.enumerate(), work))
    }

    fn solve(&self, mut folds: Vec<&Vec<usize>>, settings: &Smo, workspace: &mut Workspace) -> Run {
        let (mut run, Problem { exact, fast, .. }) = (Run::default(), &self.problem);
        run.stop =
            match fast.map(|fast| self.drain(fast, &mut folds, settings, workspace, &mut run)) {
                Some(outcome @ (Ok(()) | Err(Stop::Interrupted(_)))) => outcome.err(),
                _ => self.drain(*exact, &mut folds, settings, workspace, &mut run).err(),
            };
        run
    }

    /// Solves `folds` in precision `T`, and leaves those that it could not.
    fn drain<T: Real>(
        &self,
        gram: &dyn Gram<T>,
        folds: &mut Vec<&Vec<usize>>,
        settings: &Smo,
        workspace: &mut Workspace,
        run: &mut Run,
    ) -> Result<(), Stop> {
        let mut variables = Variables::new(&self.problem.variables, self.problem.l1_weight, false);
        let mut descent = Descent::new(gram, &mut variables, settings, self.monitor, workspace);
        while let Some(&fold) = folds.last() {
            let (moved, changes) = self.start_fold(descent.variables, fold);
            descent.update_gradient(0..self.gradient.len(), &moved, &changes)?;
            let outcome = descent.run();
            run.iterations += descent.variables.iterations;
            outcome?;
            descent.variables.snap_to_bounds();
            let multiplier = descent.variables.multiplier();
            let gradient = descent.variables.in_given_order(&descent.variables.gradient);
            let shifted = |index: usize| gradient[self.merged_into[index] as usize] + multiplier;
            run.gradients.extend(fold.iter().map(|&index| (index, shifted(index))));
            folds.pop();
        }
        Ok(())
    }

    /// A merged variable keeps the boxes of those duplicates that `fold` does not hold.
    fn bounds_without(&self, fold: &[usize]) -> Vec<(f64, f64)> {
        let mut is_held = vec![false; self.given.len()];
        fold.iter().for_each(|&index| is_held[index] = true);
        let mut bounds = vec![(0.0, 0.0); self.gradient.len()];
        for (index, variable) in self.given.iter().enumerate().filter(|&(index, _)| !is_held[index])
        {
            let (lower, upper) = &mut bounds[self.merged_into[index] as usize];
            (*lower, *upper) = (*lower + variable.lower, *upper + variable.upper);
        }
        bounds
    }

    /// Returns to the full solution, cuts it to the boxes that `fold` leaves, and draws some of it
    /// towards 0 until Σβ is 0 again. Returns the variables that this moved, and by how much.
    fn start_fold(&self, variables: &mut Variables, fold: &[usize]) -> (Vec<usize>, Vec<f64>) {
        let (bounds, all): (_, Vec<usize>) =
            (self.bounds_without(fold), (0..variables.len()).collect());
        // The order that shrinking has left stays, since the cache follows it.
        for &index in &all {
            let original = variables.original[index] as usize;
            variables.bounds[index] = bounds[original];
            variables.gradient[index] = self.gradient[original];
            variables.set(index, self.problem.variables[original].start);
        }
        variables.error.fill(0.0);
        variables.iterations = 0;

        let cut = |(beta, &(lower, upper)): (&f64, _)| beta.clamp(lower, upper);
        let mut start: Vec<f64> = variables.beta.iter().zip(&variables.bounds).map(cut).collect();
        let mut excess: f64 = start.iter().sum();
        for beta in &mut start {
            let taken = excess.clamp(beta.min(0.0), beta.max(0.0));
            excess -= taken;
            *beta -= taken;
        }
        variables.move_to(&all, &start)
    }
}
