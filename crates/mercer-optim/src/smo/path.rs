//! The regularisation path: one problem under ever wider boxes, as when C rises, with each solution
//! as the warm start of the next.
//!
//! Multiplying β by t makes its gradient t(Kβ) + p, so a start costs no values of K.

use mercer_linalg::Real;
use mercer_linalg::threads::in_pool;
use mercer_monitor::{Monitor, Status};

use super::descent::{Descent, Stop};
use super::duplicates::Duplicates;
use super::variables::Variables;
use super::verify::Need;
use super::{ATTEMPTS, Error, Gram, Pass, Problem, Result, Smo, Workspace};

/// Up to this many variables, all of K is computed once, in `f64`, and serves the whole path.
const SMALL_PATH: usize = 512;
/// Past this share of the tolerance, the rounding of `f32` makes descent in it a waste.
const LARGEST_NOISE: f64 = 0.2;
/// β grows with its boxes if there are more than this many variables on a bound for each free one.
const HELD_OVER_FREE: f64 = 0.2;

/// The solution at one scale of a path: β is `carried` times the last β, plus `changes`.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPoint {
    /// Why the solver stopped there.
    pub status: Status,
    /// How much of the last solution's β it keeps.
    pub carried: f64,
    /// Points, and what is added at each. They are far fewer, as a rule, than the β that are not 0.
    pub changes: Vec<(u32, f64)>,
    /// The multiplier b of the sum.
    pub multiplier: f64,
}

impl Smo {
    /// Solves `problem` with its boxes multiplied by each of `scales`, which rise from above 0.
    /// Every variable must start at 0, and ‖β‖₁ must be free.
    ///
    /// If time runs out or the observer cancels, it returns the solutions that it had finished.
    pub fn follow_path(
        &self,
        workspace: &mut Workspace,
        mut problem: Problem<'_>,
        scales: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Vec<PathPoint>, Error> {
        problem.check(self.tolerance)?;
        let is_valid = !problem.keeps_l1_norm
            && problem.variables.iter().all(|variable| variable.start == 0.0)
            && scales.is_sorted_by(|a, b| a < b)
            && scales.iter().all(|scale| *scale > 0.0 && scale.is_finite());
        if !is_valid {
            return Err(Error::Path);
        }
        Duplicates::merge(&mut problem);
        let mut variables = Variables::new(&problem.variables, problem.l1_weight, false);
        let (fast, exact) = (problem.fast.filter(|_| variables.len() > SMALL_PATH), problem.exact);
        let pass = Pass { smo: *self, problem: &problem, monitor };
        let mut path = Path { pass, scales, segment: None, solutions: Vec::new() };
        in_pool(|| match fast.map(|fast| path.go_on(fast, &mut variables, workspace)) {
            None | Some(Ok(Halt::Precision)) => path.go_on(exact, &mut variables, workspace),
            Some(end) => end,
        })?;
        Ok(path.solutions)
    }
}

struct Path<'a> {
    pass: Pass<'a>,
    scales: &'a [f64],
    /// The way to the next solution, once it is begun.
    segment: Option<Segment>,
    solutions: Vec<PathPoint>,
}

struct Segment {
    carried: f64,
    /// β where it began, in the problem's order.
    start: Vec<f64>,
}

enum Halt {
    End,
    /// The rest of the path needs `f64`.
    Precision,
}

impl Path<'_> {
    /// One descent serves every scale, so it keeps the values of K that it has, and what it has
    /// learnt of the problem.
    fn go_on<T: Real>(
        &mut self,
        gram: &dyn Gram<T>,
        variables: &mut Variables,
        workspace: &mut Workspace,
    ) -> Result<Halt, Error> {
        let Pass { smo, monitor, .. } = self.pass;
        let mut descent = Descent::new(gram, variables, &smo, monitor, workspace);
        descent.strategy.expect_repeats(descent.variables.len() <= SMALL_PATH);
        let (is_exact, mut attempts) = (size_of::<T>() == size_of::<f64>(), 0);
        let mut is_rough = is_exact && self.segment.is_some();
        while self.solutions.len() < self.scales.len() {
            if self.segment.is_none() {
                if self.begin_segment(descent.variables).is_none() {
                    continue;
                } else if std::mem::take(&mut is_rough) {
                    // What single precision left in the gradient would grow with every scale.
                    descent.variables.error.fill(f64::INFINITY);
                }
            }
            descent.variables.use_matrix(gram);
            if !is_exact && descent.variables.noise() > LARGEST_NOISE * smo.tolerance {
                descent.variables.error.fill(f64::INFINITY);
                return Ok(Halt::Precision);
            }
            attempts += 1;
            let stop = match descent.run_from_start() {
                Err(Stop::Interrupted(Status::TimeLimit | Status::Cancelled)) => break,
                Err(stop @ Stop::Interrupted(_)) => Some(stop),
                Err(stop) => is_exact.then_some(stop),
                Ok(()) => (attempts > ATTEMPTS).then_some(Stop::Precision),
            };
            match self.pass.verdict(descent.variables, stop, Need::Violation)? {
                Some((status, true)) => {
                    self.end_segment(descent.variables, status);
                    attempts = 0;
                }
                Some((_, false)) => break,
                None if is_exact => {}
                None => return Ok(Halt::Precision),
            }
        }
        Ok(Halt::End)
    }

    /// Widens the boxes to the next scale. Where no box held β back, the last solution is the next.
    fn begin_segment(&mut self, variables: &mut Variables) -> Option<()> {
        let (done, support) = (self.solutions.len(), variables.support().0);
        let is_held = |&&index: &&usize| {
            let (beta, (lower, upper)) = (variables.beta[index], variables.bounds[index]);
            beta == lower || beta == upper
        };
        let held = support.iter().filter(is_held).count();
        if let Some(last) = self.solutions.last().filter(|it| it.status.is_success() && held == 0) {
            self.solutions.push(PathPoint { carried: 1.0, changes: Vec::new(), ..*last });
            return None;
        }
        // Either those that are held have to move, or all the others do.
        let grows = held as f64 > HELD_OVER_FREE * (support.len() - held) as f64;
        let carried = if grows { self.scales[done] / self.scales[done - 1] } else { 1.0 };
        variables.widen(self.pass.problem, self.scales[done], carried);
        variables.may_rescale = done == 0;
        self.segment = Some(Segment { carried, start: variables.in_given_order(&variables.beta) });
        Some(())
    }

    fn end_segment(&mut self, variables: &Variables, status: Status) {
        let Some(Segment { carried, start }) = self.segment.take() else { return };
        let beta = variables.in_given_order(&variables.beta);
        let changes = self.pass.problem.variables.iter().zip(beta).zip(start);
        let changes = changes.map(|((variable, beta), start)| (variable.point, beta - start));
        let changes = changes.filter(|&(_, change)| change != 0.0).collect();
        let multiplier = variables.finite_multiplier();
        self.solutions.push(PathPoint { status, carried, changes, multiplier });
    }
}

impl Variables {
    /// Makes the boxes `scale` times the problem's, and multiplies β by 1 or by as much as they grow.
    fn widen(&mut self, problem: &Problem<'_>, scale: f64, factor: f64) {
        for index in 0..self.len() {
            let given = &problem.variables[self.original[index] as usize];
            let (beta, (lower, upper)) = (self.beta[index], self.bounds[index]);
            let wider = (scale * given.lower, scale * given.upper);
            self.bounds[index] = wider;
            // What was on a bound lands on it exactly.
            let beta = match beta {
                _ if beta == 0.0 || factor == 1.0 => beta,
                _ if beta == lower => wider.0,
                _ if beta == upper => wider.1,
                _ => (factor * beta).clamp(wider.0, wider.1),
            };
            self.set(index, beta);
            self.scale_gradient(index, factor);
        }
        self.iterations = 0;
    }
}
