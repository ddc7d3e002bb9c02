//! Checks a gradient against central differences, (f(x + h) − f(x − h))/2h.
//!
//! No one h suits every scale, so it tries ever smaller ones. The error of an estimate is its
//! distance from the one before, plus what rounding in f could do to it.

use super::Error;
use super::error::require_start;

/// Agreement to this share settles a coordinate.
const AGREEMENT: f64 = 1e-6;

/// A coordinate in which a gradient is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The coordinate.
    pub index: usize,
    /// What the function wrote.
    pub given: f64,
    /// What its values imply.
    pub estimate: f64,
}

/// The coordinates in which the gradient that `function` writes at `x` disagrees with its values.
/// Check at a point with nothing special about it: at 0, many mistakes vanish.
#[doc(alias("check_grad", "gradcheck"))]
pub fn check_gradient(
    mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
    x: &[f64],
) -> Result<Vec<Mismatch>, Error> {
    require_start(x)?;
    let (mut gradient, mut unused) = (vec![0.0; x.len()], vec![0.0; x.len()]);
    let mut moved = x.to_vec();
    function(x, &mut gradient);
    let mut mismatches = Vec::new();
    for (index, &given) in gradient.iter().enumerate() {
        let along = |coordinate| {
            moved[index] = coordinate;
            unused.fill(0.0);
            function(&moved, &mut unused)
        };
        let (estimate, error) =
            derivative(along, x[index], given).ok_or(Error::NotFinite(index))?;
        moved[index] = x[index];
        if !given.is_finite() || (given - estimate).abs() > 4.0 * error + AGREEMENT * estimate.abs()
        {
            mismatches.push(Mismatch { index, given, estimate });
        }
    }
    Ok(mismatches)
}

/// The derivative at `x`, and its least error: 0 if two estimates running agree with `given`.
fn derivative(mut function: impl FnMut(f64) -> f64, x: f64, given: f64) -> Option<(f64, f64)> {
    let shortest = 1e-8 * if x == 0.0 { 1e-4 } else { x.abs().clamp(1e-290, 1.0) };
    let (mut h, mut previous, mut size) = (1e-2 * x.abs().max(1.0), f64::NAN, 0.0);
    let mut best: Option<(f64, f64)> = None;
    while h > shortest.max(1e-14 * x.abs()) {
        let (above, below) = (function(x + h), function(x - h));
        let estimate = (above - below) / ((x + h) - (x - h));
        if [previous, estimate].iter().all(|each| (each - given).abs() <= AGREEMENT * given.abs()) {
            return Some((estimate, 0.0));
        }
        if estimate.is_finite() {
            // Near a zero of f its terms are larger than it is, so `size` is slow to forget.
            size = f64::max(0.25 * size, above.abs() + below.abs());
        }
        let error = (estimate - previous).abs() + 4.0 * f64::EPSILON * size / h;
        if error < best.map_or(f64::INFINITY, |(_, least)| least) {
            best = Some((estimate, error));
        }
        (h, previous) = (h / 4.0, estimate);
    }
    best
}
