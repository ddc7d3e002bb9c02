//! The ν formulations of Schölkopf, Smola, Williamson and Bartlett (2000), in which the primal
//! chooses the width of the margin or of the tube:
//!
//! ```text
//! classes      minimise ½‖w‖² + Σ (ρ − yᵢf(xᵢ))₊ − ρ·ν·rows
//! regression   minimise ½‖w‖² + C Σ (|yᵢ − f(xᵢ)| − ε)₊ + ε·C·ν·rows    with ε ≥ 0
//! ```
//!
//! The first is a [`Dual`] with targets 0 and ε = −ρ. In both duals the last term becomes a bound on
//! Σ|βᵢ|. So at most a share ν of the rows can have slack, and at least that share are support
//! vectors.

use mercer_monitor::Status;

use crate::Result;
use crate::dual::{Dual, Example, l1_norm};
use crate::solver::{Iterate, Solver};
use crate::start::start;

/// A ρ under this share of one row's own term, βᵢK(xᵢ, xᵢ), counts as no margin at all.
const NO_MARGIN: f64 = 1e-8;
/// The most that a tolerance is tightened at once, while ρ is still uncertain.
const TIGHTENING: f64 = 100.0;
const PASSES: usize = 16;

impl Dual {
    /// The ν problem on these classes, scaled so that its margin is ρ = 1.
    pub(crate) fn with_free_margin(mut self, nu: f64) -> Self {
        self.examples.iter_mut().for_each(|example| example.target = 0.0);
        let rows: f64 = self.examples.iter().map(|example| example.upper - example.lower).sum();
        Self { epsilon: -1.0, l1_norm: Some(nu * rows), ..self }
    }

    /// The ν problem on this regression.
    pub(crate) fn with_free_tube(self, nu: f64) -> Self {
        let rows: f64 = self.examples.iter().map(|example| example.upper).sum();
        Self { l1_norm: Some(nu * rows), ..self }
    }
}

/// Half of the norm on each side of 0, and whether there is room for that.
fn even_start(solver: &mut Solver<'_>, dual: &Dual) -> Result<(Vec<f64>, bool)> {
    start(solver, dual, [dual.l1_norm.unwrap_or_default() / 2.0; 2])
}

/// Solves a problem with a free margin ρ, and divides the solution by ρ. That then solves the same
/// classes with C multiplied by 1/ρ, which is returned too.
pub(crate) fn classify(solver: &mut Solver<'_>, dual: &Dual) -> Result<(Iterate, f64)> {
    let own_term = |example: &Example| {
        (example.upper - example.lower) * solver.matrix.exact().diagonal(example.row as u32).abs()
    };
    let thinnest =
        NO_MARGIN * dual.examples.iter().map(own_term).sum::<f64>() / dual.examples.len() as f64;

    // The tolerance has to hold after the division too, and ρ is only known once it does.
    let wanted = solver.smo.tolerance;
    let (mut tolerance, mut passes) = (wanted, 0);
    let mut revise = |status: Status, epsilon: f64| {
        let rho = -epsilon;
        let is_too_fine = status == Status::PrecisionLimit && 2.0 * tolerance < wanted * rho;
        let has_more_to_do =
            status.is_success() && tolerance > wanted * rho && rho + tolerance > thinnest;
        (has_more_to_do || is_too_fine).then_some(())?;
        passes += 1;
        tolerance = (0.8 * wanted * rho).max(tolerance / TIGHTENING);
        (passes < PASSES).then_some(tolerance)
    };
    let (beta, _) = even_start(solver, dual)?;
    let mut iterate = solver.solve_in_passes(dual, &beta, wanted, &mut revise)?;
    if passes == PASSES {
        iterate.status = Status::PrecisionLimit;
    }

    let rho = -iterate.epsilon;
    if rho <= thinnest {
        let has_ended = iterate.status <= Status::PrecisionLimit;
        let status = if has_ended { Status::Infeasible } else { iterate.status };
        return Ok((Iterate { status, sums: None, ..iterate }, 1.0));
    }
    let scale = 1.0 / rho;
    let values = iterate.beta.iter_mut().chain(iterate.sums.iter_mut().flatten());
    values.chain([&mut iterate.bias]).for_each(|value| *value *= scale);
    Ok((iterate, scale))
}

/// Solves a regression with a free tube.
pub(crate) fn regress(solver: &mut Solver<'_>, dual: &Dual) -> Result<Iterate> {
    // Mostly the bound on Σ|βᵢ| is reached, which an ε of at least 0 then proves.
    if let (beta, true) = even_start(solver, dual)? {
        let iterate = solver.solve_from(dual, &beta, solver.smo.tolerance)?;
        if iterate.epsilon >= 0.0 || iterate.status > Status::PrecisionLimit {
            return Ok(Iterate { epsilon: iterate.epsilon.max(0.0), ..iterate });
        }
    }
    // Otherwise it seldom matters, and ε is 0.
    let fixed_tube = |epsilon| Dual { epsilon, l1_norm: None, ..dual.clone() };
    let iterate = solver.solve(&fixed_tube(0.0))?;
    if dual.l1_norm.is_none_or(|bound| l1_norm(&iterate.beta) <= bound) {
        return Ok(iterate);
    }
    // With β as a positive part plus a negative part, keeping their sums is a convex problem
    // whatever the sign of ε. It has twice the variables.
    let parts =
        |&whole: &Example| [Example { lower: 0.0, ..whole }, Example { upper: 0.0, ..whole }];
    let split = Dual { examples: dual.examples.iter().flat_map(parts).collect(), ..*dual };
    let (beta, _) = even_start(solver, &split)?;
    let parts = solver.solve_from(&split, &beta, solver.smo.tolerance / 4.0)?;
    let beta: Vec<f64> = parts.beta.chunks(2).map(|parts| parts[0] + parts[1]).collect();
    let epsilon = parts.epsilon.max(0.0);
    if !parts.status.is_success() {
        return Ok(Iterate { beta, epsilon, sums: None, ..parts });
    }
    // This only measures β. A step here could keep the objective and still change Σ|βᵢ|.
    solver.solve_from(&fixed_tube(epsilon), &beta, f64::MAX)
}
