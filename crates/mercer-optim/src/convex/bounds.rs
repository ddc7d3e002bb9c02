//! Bounds on the variables: constraints like any other, but they also restrict the functions' domains.

use super::{Affine, Function};

#[derive(Clone)]
pub(super) struct Bounds {
    pub(super) lower: Vec<f64>,
    pub(super) upper: Vec<f64>,
}

impl Bounds {
    /// Each finite bound as a constraint, of the variables that are fixed or else of those that are not.
    pub(super) fn sides(&self, fixed: bool) -> impl Iterator<Item = Box<dyn Function + '_>> {
        let (Self { lower, upper }, len) = (self, self.lower.len());
        let sides = (0..len).flat_map(|j| [(j, -1.0, lower[j]), (j, 1.0, upper[j])]);
        sides.filter_map(move |(j, sign, level)| {
            // `f64::MAX` means no bound, and its square would overflow.
            let is_side = if fixed { sign > 0.0 } else { sign * level < 1e100 };
            let is_kept = is_side && fixed == (lower[j] == upper[j]);
            let row = || Vec::from_iter((0..len).map(|i| if i == j { sign } else { 0.0 }));
            is_kept.then(|| Box::new(Affine::new(row(), -sign * level)) as _)
        })
    }

    /// `x`, with each entry that is on or past a bound moved well inside.
    pub(super) fn enter(&self, x: &[f64]) -> Vec<f64> {
        let entry = |((&x, &lower), &upper): ((&f64, &f64), &f64)| {
            let depth = |bound: f64| (0.5 * (upper - lower)).min((0.01 * bound.abs()).max(1.0));
            match x {
                _ if x <= lower => lower + depth(lower),
                _ if x >= upper => upper - depth(upper),
                _ => x,
            }
        };
        x.iter().zip(&self.lower).zip(&self.upper).map(entry).collect()
    }

    /// A fixed variable is an equality, which holds only to rounding.
    fn contain(&self, x: &[f64]) -> bool {
        let mut entries = x.iter().zip(&self.lower).zip(&self.upper);
        entries.all(|((x, lower), upper)| (lower..=upper).contains(&x) || lower == upper)
    }
}

/// A function whose domain ends at the bounds.
pub(super) struct Restricted<'a>(pub(super) &'a dyn Function, pub(super) &'a Bounds);

impl Function for Restricted<'_> {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        if self.1.contain(x) { self.0.evaluate(x, gradient) } else { f64::NAN }
    }

    fn hessian(&self, x: &[f64], hessian: &mut [f64]) -> bool {
        self.0.hessian(x, hessian)
    }

    fn is_affine(&self) -> bool {
        self.0.is_affine()
    }
}
