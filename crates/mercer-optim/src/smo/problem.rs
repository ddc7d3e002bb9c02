//! What goes into the solver and what comes out.

use mercer_monitor::Status;

use super::Gram;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// One βᵢ.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its row and column of the matrix. Variables may share one, and are then quicker to solve for.
    pub point: u32,
    /// Its entry of p.
    pub linear: f64,
    /// Its least value, or −∞.
    pub lower: f64,
    /// Its greatest value, or ∞.
    pub upper: f64,
    /// Its value at the start. The starts fix the sum; an earlier solution makes a warm start.
    pub start: f64,
}

/// Minimise ½βᵀKβ + pᵀβ + ε‖β‖₁ over a box, keeping Σβ.
pub struct Problem<'a> {
    /// K.
    pub exact: &'a dyn Gram<f64>,
    /// K in single precision, where that is quicker and near enough to steer by.
    pub fast: Option<&'a dyn Gram<f32>>,
    /// β, with p and the box.
    pub variables: Vec<Variable>,
    /// ε.
    pub l1_weight: f64,
    /// Whether ‖β‖₁ stays what it is at the start, in which case ε is found and not given. Where a
    /// variable can take both signs, the solution is optimal only if that ε is at least 0.
    pub keeps_l1_norm: bool,
    /// Whether K is known to be positive semi-definite. Only then is a solution called optimal.
    pub is_convex: bool,
}

impl<'a> Problem<'a> {
    /// A problem with ε = 0, solved in `f64` throughout and not known to be convex.
    pub fn new(matrix: &'a dyn Gram<f64>, variables: Vec<Variable>) -> Self {
        let (exact, fast) = (matrix, None);
        Self { exact, fast, variables, l1_weight: 0.0, keeps_l1_norm: false, is_convex: false }
    }

    pub(super) fn check(&self, tolerance: f64) -> Result<(), Error> {
        let is_size = |value| (0.0..f64::INFINITY).contains(&value);
        if !(tolerance > 0.0 && is_size(tolerance) && is_size(self.l1_weight)) {
            return Err(Error::Settings);
        }
        let order = self.exact.order().min(self.fast.map_or(usize::MAX, Gram::order));
        let is_valid = |variable: &Variable| {
            (variable.point as usize) < order
                && variable.linear.is_finite()
                && variable.start.is_finite()
                && (variable.lower..=variable.upper).contains(&variable.start)
        };
        let invalid = self.variables.iter().position(|variable| !is_valid(variable));
        invalid.map_or(Ok(()), |index| Err(Error::Variable(index)))
    }
}

/// Where the solver stopped. β is feasible whatever the status.
///
/// If a limit or the observer stopped it, and every box holds 0, then β is the blend of its iterates
/// that it found best for the primal problem, with the b and ε that are best for that β. For that the
/// boxes must all be finite, or all be infinite with Σβ = 0.
/// Where ‖β‖₁ is kept and a variable can take both signs, such a blend may have less of it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Why it stopped. `Infeasible` means that a ray was found along which the objective has no
    /// lower bound. Without one, such a problem ends at `PrecisionLimit`, with a vast β.
    pub status: Status,
    /// Steps taken.
    pub iterations: u64,
    /// β.
    pub beta: Vec<f64>,
    /// The multiplier b of the sum: minus the mean gradient of the free variables or, where there are
    /// none, the middle of its interval of optimal values.
    pub multiplier: f64,
    /// ε: as given, or the multiplier of ‖β‖₁.
    pub l1_weight: f64,
    /// Kβ + p. An entry is true in `f64` unless its β is 0 and is proven to be clear of violating,
    /// in which case the true entry is clear too. `None` if there was no time to verify it.
    pub gradient: Option<Vec<f64>>,
}

/// Why a problem cannot be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("the tolerance must be above 0, ε at least 0, and both finite")]
    Settings,
    #[error(
        "variable {0} needs a point in the matrix, a finite linear term, and a finite start within its bounds"
    )]
    Variable(usize),
    #[error("folds need a gradient for each variable, boxes that hold 0, and a free ‖β‖₁")]
    Folds,
    #[error("a path needs starts of 0, a free ‖β‖₁, and finite scales that rise from above 0")]
    Path,
    #[error("the matrix or the gradient holds NaN or has overflowed")]
    NotFinite,
}
