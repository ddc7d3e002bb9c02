//! Handing a [`Dual`] to SMO, and judging what comes back.

use std::time::{Duration, Instant};

use mercer_kernel::{Expansion, KernelMatrix, Table};
use mercer_monitor::{Monitor, Progress, Status};
use mercer_optim::smo::{Problem, Smo, Solution, Variable, Workspace};

use crate::dual::{Dual, Example};
use crate::{Certificate, Fit, Report, Result};

/// A sample's tolerance over its problem's.
const ROUGHNESS: f64 = 100.0;

/// Solves problems on one matrix, one after another.
pub(crate) struct Solver<'a> {
    pub(crate) matrix: &'a KernelMatrix<'a>,
    pub(crate) smo: Smo,
    pub(crate) monitor: &'a Monitor<'a>,
    pub(crate) workspace: Workspace,
    /// The last problem's, if it had one.
    pub(crate) table: Option<Table>,
    /// Since the last problem was finished.
    pub(crate) iterations: u64,
    start: Instant,
}

/// Where a solver stopped.
pub(crate) struct Iterate {
    pub(crate) status: Status,
    pub(crate) beta: Vec<f64>,
    /// Kβ, true wherever the certificate depends on it. `None` if that could not be ensured.
    pub(crate) sums: Option<Vec<f64>>,
    pub(crate) bias: f64,
    pub(crate) epsilon: f64,
}

/// One function, and how its training went.
pub(crate) struct Solved {
    /// Over training rows.
    pub(crate) expansion: Expansion,
    pub(crate) bias: f64,
    /// ‖w‖² = βᵀKβ.
    pub(crate) squared_norm: f64,
    pub(crate) report: Report,
}

impl Solved {
    /// The function 0, for a problem that there was no time to pose.
    pub(crate) fn not_begun(status: Status) -> Self {
        let (certificate, elapsed) = (Certificate::UNKNOWN, Duration::ZERO);
        let report = Report { status, certificate, iterations: 0, elapsed };
        Self { expansion: Expansion::default(), bias: 0.0, squared_norm: 0.0, report }
    }
}

/// The reports of the functions `solved`, each and together. They go with a `model` made of those.
pub(crate) fn fit_of<M>(
    solved: Vec<Solved>,
    monitor: &Monitor<'_>,
    model: impl FnOnce(Vec<Solved>) -> M,
) -> Fit<M> {
    let parts: Vec<Report> = solved.iter().map(|part| part.report).collect();
    let status = parts.iter().map(|part| part.status).fold(Status::Optimal, Ord::max);
    let certificate = parts.iter().fold(Certificate::EMPTY, |all, part| all.join(part.certificate));
    let (model, Progress { iterations, elapsed, .. }) = (model(solved), monitor.progress());
    Fit { model, report: Report { status, certificate, iterations, elapsed }, parts }
}

impl<'a> Solver<'a> {
    pub(crate) fn new(matrix: &'a KernelMatrix<'a>, smo: Smo, monitor: &'a Monitor<'a>) -> Self {
        let workspace = Workspace::default();
        Self { matrix, smo, monitor, workspace, table: None, iterations: 0, start: Instant::now() }
    }

    /// Does `work` with another form of the matrix, and other settings.
    pub(crate) fn lend<R>(
        &mut self,
        matrix: &KernelMatrix<'_>,
        smo: Smo,
        work: &mut dyn FnMut(&mut Solver<'_>) -> R,
    ) -> R {
        let workspace = std::mem::take(&mut self.workspace);
        let mut other = Solver { matrix, smo, workspace, table: None, ..*self };
        let result = work(&mut other);
        (self.workspace, self.iterations, self.start) =
            (other.workspace, other.iterations, other.start);
        result
    }

    /// The settings for a sample.
    pub(crate) fn rough(&self) -> Smo {
        Smo { tolerance: (ROUGHNESS * self.smo.tolerance).min(f64::MAX), ..self.smo }
    }

    pub(crate) fn solve(&mut self, dual: &Dual) -> Result<Iterate> {
        self.solve_from(dual, &vec![0.0; dual.examples.len()], self.smo.tolerance)
    }

    /// The solver keeps the sums of the warm start `beta`, so that must meet the dual's.
    pub(crate) fn solve_from(
        &mut self,
        dual: &Dual,
        beta: &[f64],
        tolerance: f64,
    ) -> Result<Iterate> {
        self.solve_in_passes(dual, beta, tolerance, &mut |_, _| None)
    }

    /// Goes on for as long as `revise`, given the status and ε, names another tolerance.
    pub(crate) fn solve_in_passes(
        &mut self,
        dual: &Dual,
        start: &[f64],
        tolerance: f64,
        revise: &mut dyn FnMut(Status, f64) -> Option<f64>,
    ) -> Result<Iterate> {
        let (smo, problem) = (Smo { tolerance, ..self.smo }, problem(self.matrix, dual, start));
        let mut solution =
            smo.solve_in_passes(&mut self.workspace, problem, self.monitor, revise)?;
        self.iterations += solution.iterations;
        for (gradient, example) in solution.gradient.iter_mut().flatten().zip(&dual.examples) {
            *gradient += example.target;
        }
        let Solution { status, beta, gradient: sums, multiplier: bias, l1_weight, .. } = solution;
        Ok(Iterate { status, beta, sums, bias, epsilon: l1_weight })
    }

    /// Certifies `iterate` as the answer to `dual`.
    pub(crate) fn finish(&mut self, dual: &Dual, iterate: Iterate) -> Solved {
        let Iterate { mut status, beta, sums, bias, .. } = iterate;
        let is_convex = self.matrix.is_positive_semidefinite();
        let (certificate, squared_norm) = sums.map_or((Certificate::UNKNOWN, f64::NAN), |sums| {
            Certificate::of(dual, &beta, &sums, bias, is_convex)
        });
        // Where classes overlap, β grows without end until rounding swamps the scores.
        let has_no_margin = dual.is_hard() && certificate.primal_objective.is_infinite();
        if status == Status::PrecisionLimit && has_no_margin {
            status = Status::Infeasible;
        }
        let support = dual.examples.iter().zip(beta).filter(|&(_, beta)| beta != 0.0);
        let (centres, coefficients) =
            support.map(|(example, beta)| (example.row as u32, beta)).unzip();
        let (iterations, elapsed) = (self.iterations, self.start.elapsed());
        (self.iterations, self.start) = (0, Instant::now());
        self.monitor.finish_problem();
        let report = Report { status, certificate, iterations, elapsed };
        Solved { expansion: Expansion { centres, coefficients }, bias, squared_norm, report }
    }
}

/// `dual` as SMO takes it.
pub(crate) fn problem<'a>(matrix: &'a KernelMatrix<'_>, dual: &Dual, start: &[f64]) -> Problem<'a> {
    let variable = |(&Example { row, target, lower, upper }, &start)| Variable {
        point: row as u32,
        linear: -target,
        lower,
        upper,
        start,
    };
    let variables = dual.examples.iter().zip(start).map(variable).collect();
    let keeps_l1_norm = dual.l1_norm.is_some();
    let l1_weight = if keeps_l1_norm { 0.0 } else { dual.epsilon };
    Problem { keeps_l1_norm, ..matrix.problem(variables, l1_weight) }
}
