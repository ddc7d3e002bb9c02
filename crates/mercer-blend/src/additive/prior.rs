//! How large each basis's coefficients may be, learnt by empirical Bayes.

use std::ops::Range;

use mercer_nn::table::{Basis, Encoding};

use super::tridiagonal::Tridiagonal;

/// One basis's coefficients are normal, with the precision P/τ².
pub(super) struct Prior {
    pub(super) slots: Range<usize>,
    pub(super) is_smooth: bool,
    /// P.
    shape: Tridiagonal,
    /// τ², and what it is taken to be before any data.
    variance: f64,
    first_variance: f64,
    /// The degrees of freedom that the first variance counts as.
    strength: f64,
}

impl Prior {
    pub(super) fn all_of(encoding: &Encoding, rows: usize) -> Vec<Self> {
        let variables = encoding.variables();
        encoding.ranges().map(|(basis, slots)| Self::new(basis, slots, variables, rows)).collect()
    }

    fn new(basis: &Basis, slots: Range<usize>, variables: usize, rows: usize) -> Self {
        let (count, is_smooth) = (slots.len(), matches!(basis, Basis::Pieces(_)));
        let mut shape = Tridiagonal { diagonal: vec![1.0; count], below: vec![0.0; count] };
        if is_smooth {
            (0..count)
                .for_each(|k| shape.diagonal[k] = f64::from(k > 0) + f64::from(k + 1 < count));
            shape.below[1..].fill(-1.0);
            // The intercept holds the level, so the middle knot is held near 0.
            shape.diagonal[count / 2] += 1.0;
        }
        let variance = match basis {
            Basis::Pieces(_) => 1.0 / (count * variables) as f64,
            Basis::Terms { .. } => 30.0,
            Basis::Linear { .. } => 1.0 / variables as f64,
            Basis::Levels(_) => 0.3 / variables as f64,
        };
        // In a wide table each basis has only a sliver of the rows' degrees of freedom.
        let strength = 0.1 * (rows as f64 / (2 * variables) as f64).min(1.0);
        Self { slots, is_smooth, shape, variance, first_variance: variance, strength }
    }

    /// τ² ← βᵀPβ / edf, where edf = tr((H + φP/τ²)⁻¹H). Returns edf.
    pub(super) fn update(
        &mut self,
        coefficients: &[f64],
        hessians: &[Tridiagonal],
        inverses: &[Tridiagonal],
    ) -> f64 {
        let (mut energy, mut freedom) = (0.0, 0.0);
        let outputs = coefficients.chunks(coefficients.len() / hessians.len());
        for ((all, hessian), inverse) in outputs.zip(hessians).zip(inverses) {
            let own = &all[self.slots.clone()];
            for (k, slot) in self.slots.clone().enumerate() {
                energy += own[k] * self.shape.times(own, k);
                freedom += inverse.diagonal[slot] * hessian.diagonal[slot]
                    + 2.0 * inverse.below[slot] * hessian.below[slot];
            }
            // A constant is the intercept's.
            freedom -= f64::from(self.is_smooth);
        }
        let freedom = f64::max(freedom, 0.0);
        self.variance = (energy + self.strength * self.first_variance) / (freedom + self.strength);
        freedom
    }
}

/// φP/τ² of every basis, and next to nothing for the intercept.
pub(super) fn penalty(priors: &[Prior], dispersion: f64, size: usize) -> Tridiagonal {
    let mut all = Tridiagonal::zeros(size);
    for Prior { slots, shape, variance, .. } in priors {
        for (k, slot) in slots.clone().enumerate() {
            all.diagonal[slot] = dispersion / variance * shape.diagonal[k];
            all.below[slot] = dispersion / variance * shape.below[k];
        }
    }
    all.diagonal[size - 1] = 1e-3 * dispersion;
    all
}
