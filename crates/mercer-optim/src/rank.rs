//! The order of points, for a solve that stops short.

/// Points that are this near to feasible are ranked by their objective.
pub(crate) const FEASIBLE: f64 = 1e-8;

/// Lower is better. NaN is worst.
pub(crate) fn rank(violation: f64, objective: f64) -> [f64; 2] {
    let violation = if objective.is_nan() { objective } else { violation };
    [violation.min(f64::INFINITY).max(FEASIBLE), objective]
}
