//! Sums of products with no rounding, as expansions (Shewchuk 1997).

/// A number as a sum of parts that do not overlap, the smallest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Exact(Vec<f64>);

impl Exact {
    pub(super) fn plus(mut self, mut carry: f64) -> Self {
        self.0.retain_mut(|part| {
            let (large, small) =
                if carry.abs() > part.abs() { (carry, *part) } else { (*part, carry) };
            carry = large + small;
            *part = small - (carry - large);
            *part != 0.0
        });
        self.0.push(carry);
        self
    }

    /// Adds `other` times `factor`.
    pub(super) fn plus_product(self, other: &Self, factor: f64) -> Self {
        other.0.iter().fold(self, |sum, &part| {
            sum.plus(part * factor).plus(part.mul_add(factor, -(part * factor)))
        })
    }

    pub(super) fn dot(x: &[f64], z: &[f64]) -> Self {
        x.iter().zip(z).fold(Self::default(), |sum, (&x, &z)| sum.plus_product(&Self(vec![x]), z))
    }

    pub(super) fn rounded(&self) -> f64 {
        self.0.iter().sum()
    }
}
