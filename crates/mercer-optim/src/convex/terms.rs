//! How large the Lagrangian's terms are before they cancel, which sets the size of its rounding.

use super::problem::Point;
use crate::vectors::{add_scaled, largest, update};

/// What rounding may do to a sum, as a share of its terms.
pub(super) const ROUNDING: f64 = 1e-14;
/// Multipliers account for rounding only up to this many times the objective's gradient.
const MOST_MULTIPLIED: f64 = 1e4;

pub(super) struct Terms {
    /// Of each entry of ∇L: Σₖ|wₖ∇fₖ| + |H||x|.
    pub(super) gradient: Vec<f64>,
    /// The same, but multipliers that have blown up count for no more than `MOST_MULTIPLIED`.
    pub(super) resolved: Vec<f64>,
    /// Σₖ|wₖ∇fₖ|ᵀ|x|.
    pub(super) linear: f64,
    /// |x|ᵀ|H||x|.
    pub(super) quadratic: f64,
}

impl Terms {
    pub(super) fn new(point: &Point, hessian: &[f64], weights: &[f64], far: f64) -> Self {
        let weigh = |row: &[f64]| {
            row.iter().zip(&point.x).map(|(entry, x)| entry.abs() * x.abs().min(far)).sum()
        };
        let curvatures: Vec<f64> = hessian.chunks_exact(point.x.len()).map(weigh).collect();
        let mut gradient = vec![0.0; curvatures.len()];
        for (k, &weight) in weights.iter().enumerate() {
            update(&mut gradient, point.gradient(k), |terms, g| terms + (weight * g).abs());
        }
        let (linear, quadratic) = (weigh(&gradient), weigh(&curvatures));
        let most = MOST_MULTIPLIED * largest(point.gradient(0)).max(largest(&curvatures)).max(1.0);
        let resolved = gradient.iter().zip(&curvatures).map(|(g, h)| g.min(most) + h).collect();
        add_scaled(&mut gradient, 1.0, &curvatures);
        Self { gradient, resolved, linear, quadratic }
    }
}
