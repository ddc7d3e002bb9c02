//! The order of points, for a solve that stops short.

/// Points that are this near to feasible are ranked by their objective.
pub(crate) const FEASIBLE: f64 = 1e-8;

/// Lower is better. NaN is worst.
pub(crate) fn rank(violation: f64, objective: f64) -> [f64; 2] {
    let is_nan = violation.is_nan() || objective.is_nan();
    [if is_nan { f64::INFINITY } else { violation.max(FEASIBLE) }, objective]
}
