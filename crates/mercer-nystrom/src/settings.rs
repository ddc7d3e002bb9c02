//! The settings that both machines have, and the way from checked targets to fitted functions.

use mercer_data::input::{check_features, require_positive};
use mercer_kernel::{Expansion, KernelMatrix};
use mercer_monitor::Monitor;

use crate::landmarks::Landmarks;
use crate::loss::Loss;
use crate::machine::Machine;
use crate::solver::{Objective, Problem, Solution, memory_needed, solve};
use crate::{
    Certificate, Error, Fit, Kernel, KernelError, MatrixView, Oversight, Report, Result, Status,
};

/// Up to this many bytes, the factors are not held against the memory limit.
const SMALL_FACTORS: usize = 64 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) lambda: f64,
    pub(crate) landmarks: Landmarks,
    pub(crate) seed: u64,
    pub(crate) tolerance: f64,
    pub(crate) oversight: Oversight,
}

impl Default for Settings {
    fn default() -> Self {
        let (landmarks, oversight) = (Landmarks::Drawn(2000), Oversight::default());
        Self { lambda: 1.0, landmarks, seed: 0, tolerance: 1e-4, oversight }
    }
}

impl Settings {
    /// Solves the `problems` together. Each run of `per_model` of them becomes one machine.
    pub(crate) fn fit<K: Kernel + Clone>(
        &self,
        kernel: &K,
        x: MatrixView<'_>,
        (loss, problems): (Loss, &[Problem<'_>]),
        per_model: usize,
    ) -> Result<Vec<Fit<Machine<K>>>> {
        let monitor = self.oversight.monitor(1);
        let (landmarks, solution) = self.solve(kernel, x, loss, problems, &monitor)?;
        monitor.finish_problem();
        let Solution { coefficients, certificates, shortfall, iterations } = solution;
        let mut expansions = coefficients.chunks(landmarks.len()).map(|coefficients| Expansion {
            centres: landmarks.clone(),
            coefficients: coefficients.to_vec(),
        });
        let fit = |(problems, certificates): (&[Problem<'_>], &[Certificate])| {
            let intercepts = Vec::from_iter(problems.iter().flat_map(|it| it.intercepts.clone()));
            let expansions = expansions.by_ref().take(intercepts.len()).collect();
            let certificate = certificates.iter().copied().sum();
            let status = if certificates.iter().all(|it| it.relative_gap() <= self.tolerance) {
                Status::Optimal
            } else if certificate == Certificate::UNKNOWN && !shortfall.is_stopped() {
                Status::NotFinite
            } else {
                shortfall
            };
            let report =
                Report { status, certificate, iterations, elapsed: monitor.progress().elapsed };
            Fit {
                model: Machine::new(kernel.clone(), x, expansions, intercepts, self.lambda),
                report,
            }
        };
        Ok(problems.chunks(per_model).zip(certificates.chunks(per_model)).map(fit).collect())
    }

    fn solve(
        &self,
        kernel: &dyn Kernel,
        x: MatrixView<'_>,
        loss: Loss,
        problems: &[Problem<'_>],
        monitor: &Monitor<'_>,
    ) -> Result<(Vec<u32>, Solution)> {
        require_positive("λ", self.lambda)?;
        require_positive("the tolerance", self.tolerance)?;
        check_features(x)?;
        let matrix = KernelMatrix::within(kernel, x, monitor)?;
        if !matrix.is_positive_semidefinite() {
            return Err(Error::IndefiniteKernel);
        }
        let has_weight = |&row: &u32| problems.iter().any(|it| it.weights[row as usize] > 0.0);
        let mut rows: Vec<u32> = (0..x.rows() as u32).filter(has_weight).collect();
        let landmarks = self.landmarks.choose(&rows, matrix.first_equal(), self.seed)?;
        let (needed, limit) = (memory_needed(landmarks.len()), monitor.limits().memory);
        if needed > limit.max(SMALL_FACTORS) {
            return Err(Error::TooManyLandmarks { landmarks: landmarks.len(), needed, limit });
        }
        if landmarks.iter().any(|&row| !matrix.exact().diagonal(row).is_finite()) {
            return Err(KernelError::Overflow.into());
        }
        rows.extend(landmarks.iter().filter(|row| !has_weight(row)));
        rows.sort_unstable();
        let objective = Objective { loss, lambda: self.lambda, problems, rows: &rows };
        let solution = solve(&matrix, &landmarks, &objective, self.tolerance, monitor);
        Ok((landmarks, solution))
    }
}

/// The builder methods for a field `settings`.
macro_rules! setters {
    () => {
        /// λ, the weight of the penalty ½‖f‖² beside the sum of the losses. The default is 1.
        #[doc(alias = "alpha")]
        pub fn lambda(mut self, lambda: f64) -> Self {
            self.settings.lambda = lambda;
            self
        }

        /// Draws up to so many distinct rows as landmarks. The default is 2,000. With as many as
        /// there are rows, the machine is exact.
        #[doc(alias = "n_components")]
        pub fn landmarks(mut self, count: usize) -> Self {
            self.settings.landmarks = $crate::landmarks::Landmarks::Drawn(count);
            self
        }

        /// Takes these rows as the landmarks. They may have weight 0.
        pub fn landmark_rows(mut self, rows: impl IntoIterator<Item = usize>) -> Self {
            self.settings.landmarks = $crate::landmarks::Landmarks::Rows(Vec::from_iter(rows));
            self
        }

        /// The seed of the landmarks' draw. The default is 0.
        #[doc(alias = "random_state")]
        pub fn seed(mut self, seed: u64) -> Self {
            self.settings.seed = seed;
            self
        }

        /// The largest duality gap to accept, as a fraction of the objective. The default is 10⁻⁴.
        #[doc(alias = "tol")]
        pub fn tolerance(mut self, tolerance: f64) -> Self {
            self.settings.tolerance = tolerance;
            self
        }

        mercer_monitor::oversight_setters!(settings.oversight);
    };
}
pub(crate) use setters;
