//! Newton's method on the span of the landmarks, with steps by preconditioned conjugate gradients
//! (Falkon: Rudi, Carratino and Rosasco 2017; Marteau-Ferey, Bach and Rudi 2019).
//!
//! Several problems on the same rows advance together, and share each pass over the kernel matrix.
//! Passes are in `f32` until the tolerance seems met or progress stalls, and then in `f64`.

mod basis;
mod functions;
mod objective;
mod pass;
mod preconditioner;

use mercer_kernel::KernelMatrix;
use mercer_monitor::Monitor;

use self::basis::Basis;
pub(crate) use self::basis::memory_needed;
use self::functions::{Functions, add_multiples};
use self::objective::Point;
pub(crate) use self::objective::{Objective, Problem};
use self::preconditioner::Preconditioner;
use crate::loss::Loss;
use crate::{Certificate, Status};

/// The share of the gap that a step of Newton's is to leave, unless the objective is quadratic.
const FORCING: f64 = 0.1;
const MOST_NEWTON_STEPS: usize = 100;
/// Conjugate gradients in one step of Newton's.
const MOST_INNER_STEPS: usize = 500;

pub(crate) struct Solution {
    /// α of each output of each problem.
    pub(crate) coefficients: Vec<f64>,
    pub(crate) certificates: Vec<Certificate>,
    /// Why any problem that misses the tolerance does.
    pub(crate) shortfall: Status,
    pub(crate) iterations: u64,
}

/// Minimises each objective until its relative gap is within `tolerance`.
pub(crate) fn solve(
    matrix: &KernelMatrix<'_>,
    landmarks: &[u32],
    objective: &Objective<'_>,
    tolerance: f64,
    monitor: &Monitor<'_>,
) -> Solution {
    let count = objective.problems.len();
    let f = Functions::zeros(count, objective.loss.outputs() * landmarks.len());
    let unknown = vec![Certificate::UNKNOWN; count];
    let basis = match Basis::new(matrix, objective.rows, landmarks, monitor) {
        Ok(basis) => basis,
        Err(shortfall) => {
            return Solution {
                coefficients: f.coefficients,
                certificates: unknown,
                shortfall,
                iterations: 0,
            };
        }
    };
    let mut newton = Newton { objective, basis, tolerance, monitor, f, iterations: 0 };
    let (point, shortfall) = match newton.run() {
        Ok(point) => (Ok(point), Status::PrecisionLimit),
        Err(status) => {
            newton.basis.leave_single_precision();
            (objective.measure(&mut newton.basis, &mut newton.f, &|| monitor.may_measure()), status)
        }
    };
    let certificates = point.map_or(unknown, |point| point.certificates);
    Solution {
        coefficients: newton.f.coefficients,
        certificates,
        shortfall,
        iterations: newton.iterations,
    }
}

/// The certificate of these `coefficients`, from one pass in `f64` and no step.
pub(crate) fn certify(
    matrix: &KernelMatrix<'_>,
    landmarks: &[u32],
    objective: &Objective<'_>,
    coefficients: Vec<f64>,
) -> Certificate {
    let size = objective.loss.outputs() * landmarks.len();
    let mut f = Functions { values: vec![0.0; coefficients.len()], coefficients, size };
    let point =
        Basis::new(matrix, objective.rows, landmarks, &Monitor::default()).and_then(|mut basis| {
            basis.leave_single_precision();
            objective.measure(&mut basis, &mut f, &|| Ok(()))
        });
    point.map_or(Certificate::UNKNOWN, |point| point.certificates.into_iter().sum())
}

struct Newton<'a> {
    objective: &'a Objective<'a>,
    basis: Basis<'a>,
    tolerance: f64,
    monitor: &'a Monitor<'a>,
    f: Functions,
    iterations: u64,
}

impl Newton<'_> {
    /// Returns a point that was measured in `f64`, and is optimal or as near as `f64` allows.
    fn run(&mut self) -> Result<Point, Status> {
        let Self { objective, monitor, .. } = *self;
        self.basis.check_precision(objective.largest_weight() / objective.lambda);
        let mut point = self.measure()?;
        let precondition = |basis: &Basis<'_>, point: &Point| {
            Preconditioner::new(basis, &objective.curvatures(point), objective.lambda, monitor)
        };
        let (mut preconditioner, mut made_at) = (precondition(&self.basis, &point)?, 0);
        let mut has_stalled = false;
        for _ in 0..MOST_NEWTON_STEPS {
            if has_stalled || point.certificates.iter().all(|it| self.is_optimal(it)) {
                if !self.basis.leave_single_precision() {
                    return Ok(point);
                }
                (point, has_stalled) = (self.measure()?, false);
                continue;
            }
            if objective.loss != Loss::Squared && self.iterations - made_at >= self.cost_of_factor()
            {
                drop(preconditioner);
                (preconditioner, made_at) = (precondition(&self.basis, &point)?, self.iterations);
            }
            self.basis.keep_values();
            let mut step = Functions::zeros(objective.problems.len(), self.f.size);
            let mut changes = vec![0.0; objective.rows.len() * objective.columns()];
            let outcome =
                self.conjugate_gradients(&point, &preconditioner, &mut step, &mut changes);
            self.f.add(&objective.step_lengths(&self.f, &point, &step, &changes), &step);
            outcome?;
            let next = self.measure()?;
            let mut pairs = point.certificates.iter().zip(&next.certificates);
            has_stalled = !pairs.any(|(before, after)| self.has_improved(before, after));
            point = next;
        }
        Err(Status::IterationLimit)
    }

    /// Solves Hessian·`step` = −gradient, and writes the step's scores to `changes`.
    fn conjugate_gradients(
        &mut self,
        point: &Point,
        preconditioner: &Preconditioner,
        step: &mut Functions,
        changes: &mut [f64],
    ) -> Result<(), Status> {
        let Self { objective, monitor, .. } = *self;
        let (count, outputs) = (objective.problems.len(), objective.loss.outputs());
        let forcing = if objective.loss == Loss::Squared { 1e-10 } else { FORCING };
        let mut values: Vec<f64> =
            point.certificates.iter().map(|it| it.primal_objective).collect();
        let mut is_active: Vec<bool> =
            point.certificates.iter().map(|it| !self.is_optimal(it)).collect();
        let (mut residual, mut direction) = (step.clone(), step.clone());
        residual.add(&vec![-1.0; count], &point.gradient);
        let mut previous = vec![f64::INFINITY; count];
        for _ in 0..MOST_INNER_STEPS {
            if monitor.limits().iterations.is_some_and(|limit| self.iterations >= limit) {
                return Err(Status::IterationLimit);
            }
            let mut next = preconditioner.solve(&residual);
            let norms = next.inner(&residual);
            next.add(&quotients(&norms, &previous, &mut is_active), &direction);
            direction = next;
            let (product, scores) =
                objective
                    .hessian_product(&mut self.basis, point, &direction, &|| monitor.poll())?;
            let lengths = quotients(&norms, &direction.inner(&product), &mut is_active);
            step.add(&lengths, &direction);
            add_multiples(changes, &lengths, &scores, outputs);
            residual.add(&Vec::from_iter(lengths.iter().map(|length| -length)), &product);

            let mut worst = 0.0_f64;
            for (at, gap) in objective.gaps(&residual).into_iter().enumerate() {
                values[at] -= 0.5 * lengths[at] * norms[at];
                let enough = forcing * point.certificates[at].duality_gap;
                is_active[at] &= gap > enough.max(0.5 * self.tolerance * values[at]);
                worst = worst.max(gap / values[at]);
            }
            (previous, self.iterations) = (norms, self.iterations + 1);
            monitor.advance(1, worst)?;
            if !is_active.contains(&true) {
                break;
            }
        }
        Ok(())
    }

    fn measure(&mut self) -> Result<Point, Status> {
        self.objective.measure(&mut self.basis, &mut self.f, &|| self.monitor.poll())
    }

    fn is_optimal(&self, certificate: &Certificate) -> bool {
        certificate.relative_gap() <= self.tolerance
    }

    fn has_improved(&self, before: &Certificate, after: &Certificate) -> bool {
        let share = (0.01 * self.tolerance).max(1e-12);
        let has_fallen = after.primal_objective < (1.0 - share) * before.primal_objective;
        !self.is_optimal(before) && (has_fallen || after.duality_gap < 0.5 * before.duality_gap)
    }

    /// The passes that take about as long as a new preconditioner. One is made after that many.
    fn cost_of_factor(&self) -> u64 {
        let (landmarks, rows) = (self.basis.landmarks.len(), self.objective.rows.len());
        let pass = (rows + 2 * landmarks) * (40 + 10 * self.objective.columns());
        (landmarks * landmarks / pass + 3) as u64
    }
}

/// Each quotient, or 0 for a problem that is done. One whose terms rounding has swamped is done too.
fn quotients(above: &[f64], below: &[f64], is_active: &mut [bool]) -> Vec<f64> {
    let quotient = |((above, below), is_active): ((&f64, &f64), &mut bool)| {
        *is_active &= *above > 0.0 && *below > 0.0 && (above / below).is_finite();
        if *is_active { above / below } else { 0.0 }
    };
    above.iter().zip(below).zip(is_active).map(quotient).collect()
}
