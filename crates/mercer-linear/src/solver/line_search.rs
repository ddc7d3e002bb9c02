//! The least of a convex function of one variable, roughly.
//!
//! This is Newton's method, kept inside a bracket. It reads only derivatives, which stay exact long after
//! differences of the objective have drowned in rounding.

/// A step at which the function has nearly stopped falling; at 0 it falls at the rate `decrease`.
/// `derivatives` gives the first two at a step. NaN if they overflow.
pub(super) fn search(decrease: f64, mut step: f64, derivatives: impl Fn(f64) -> [f64; 2]) -> f64 {
    let (mut low, mut high) = (0.0, f64::INFINITY);
    for _ in 0..60 {
        let [derivative, curvature] = derivatives(step);
        if derivative.is_nan() {
            return f64::NAN;
        } else if (-0.1 * decrease..=0.01 * decrease).contains(&derivative) || decrease <= 0.0 {
            return step;
        }
        *if derivative < 0.0 { &mut low } else { &mut high } = step;
        let next = step - derivative / curvature;
        step = if low < next && next < high { next } else { (low + high.min(4.0 * step)) / 2.0 };
    }
    low
}
