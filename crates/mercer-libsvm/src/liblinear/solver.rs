//! What each of LIBLINEAR's `-s` numbers means.

use mercer_linear::Loss::{CrammerSinger, Hinge, Logistic, SquaredHinge};
use mercer_linear::Penalty::{L1, L2};
use mercer_linear::RegressionLoss::{Absolute, Squared};
use mercer_linear::{Loss, Penalty, RegressionLoss};

use self::Task::{Classify, OneClass, Regress};

/// The problem that a solver solves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Classes, with this loss and penalty.
    Classify(Loss, Penalty),
    /// Regression with this loss, and the L2 penalty.
    Regress(RegressionLoss),
    /// One class.
    OneClass,
}

/// One of LIBLINEAR's solvers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solver {
    /// Its `-s`.
    pub number: i32,
    /// Its `solver_type` in a model file.
    pub name: &'static str,
    /// Its problem.
    pub task: Task,
    epsilon: f64,
    /// The relative duality gap that stands for the default of `-e`.
    gap: f64,
}

const fn solver(number: i32, name: &'static str, task: Task, epsilon: f64, gap: f64) -> Solver {
    Solver { number, name, task, epsilon, gap }
}

impl Solver {
    /// Each gap is about what the original leaves at its default.
    pub const ALL: [Self; 12] = [
        solver(0, "L2R_LR", Classify(Logistic, L2), 0.01, 1e-5),
        solver(1, "L2R_L2LOSS_SVC_DUAL", Classify(SquaredHinge, L2), 0.1, 1e-5),
        solver(2, "L2R_L2LOSS_SVC", Classify(SquaredHinge, L2), 0.01, 1e-5),
        solver(3, "L2R_L1LOSS_SVC_DUAL", Classify(Hinge, L2), 0.1, 1e-3),
        solver(4, "MCSVM_CS", Classify(CrammerSinger, L2), 0.1, 1e-2),
        solver(5, "L1R_L2LOSS_SVC", Classify(SquaredHinge, L1), 0.01, 1e-3),
        solver(6, "L1R_LR", Classify(Logistic, L1), 0.01, 1e-3),
        solver(7, "L2R_LR_DUAL", Classify(Logistic, L2), 0.1, 1e-5),
        solver(11, "L2R_L2LOSS_SVR", Regress(Squared), 0.0001, 1e-6),
        solver(12, "L2R_L2LOSS_SVR_DUAL", Regress(Squared), 0.1, 1e-4),
        solver(13, "L2R_L1LOSS_SVR_DUAL", Regress(Absolute), 0.1, 1e-2),
        solver(21, "ONECLASS_SVM", OneClass, 0.01, 1e-6),
    ];

    /// The solver of `-s number`.
    pub fn numbered(number: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|solver| solver.number == number)
    }

    /// The relative duality gap at which `liblinear-train` stops, given any `-e`. It follows `-e`
    /// in proportion, within what makes sense and what `f64` can prove.
    pub fn tolerance(self, epsilon: Option<f64>) -> f64 {
        epsilon.map_or(self.gap, |epsilon| (self.gap * epsilon / self.epsilon).clamp(1e-10, 0.5))
    }

    /// For a primal solver `-e` also has its own meaning: a bound on the gradient.
    pub fn gradient_tolerance(self, epsilon: Option<f64>) -> Option<f64> {
        (!self.is_dual()).then(|| epsilon.unwrap_or(self.epsilon))
    }

    /// The default of `-e`.
    pub fn default_epsilon(self) -> f64 {
        self.epsilon
    }

    /// Whether the original works on the dual, and so prints the dual's objective.
    pub(crate) fn is_dual(self) -> bool {
        !matches!(self.number, 0 | 2 | 5 | 6 | 11)
    }

    /// The weights that a model file has for each feature.
    pub(crate) fn functions(self, classes: usize) -> usize {
        if classes == 2 && self.task != Classify(CrammerSinger, L2) { 1 } else { classes }
    }
}
