//! Newton's direction. For each side, with slack s, multiplier λ and residual e,
//!
//! ```text
//! sign · Δv + Δs = −e        λΔs + sΔλ = aim
//! ```
//!
//! Without Δs that is a penalty of λ/s, whose target is −e − aim/λ.

use mercer_linalg::simd::{dot, vectorized};

use super::kkt_system::KktSystem;
use super::sides::Iterate;
use crate::vectors::{add_scaled, larger, largest_of, smaller};

#[derive(Clone)]
pub(super) struct Direction {
    /// The change that it aims at in each sλ.
    aims: Vec<f64>,
    pub(super) x: Vec<f64>,
    slacks: Vec<f64>,
    multipliers: Vec<f64>,
    /// The primal and the dual step at which a slack or a multiplier reaches 0.
    limits: [f64; 2],
}

impl Direction {
    pub(super) fn new(at: &Iterate) -> Self {
        Self {
            aims: at.slacks.clone(),
            x: at.point.x().into(),
            slacks: at.slacks.clone(),
            multipliers: at.multipliers.clone(),
            limits: [0.0; 2],
        }
    }

    /// Mehrotra's predictor: every product to 0.
    pub(super) fn predictor(&mut self, at: &Iterate) {
        for ((aim, slack), multiplier) in self.aims.iter_mut().zip(&at.slacks).zip(&at.multipliers)
        {
            *aim = -slack * multiplier;
        }
    }

    /// His corrector: every product to `mu`, allowing for the predictor's ΔsΔλ.
    pub(super) fn corrector(&mut self, mu: f64) {
        for ((aim, slack), change) in self.aims.iter_mut().zip(&self.slacks).zip(&self.multipliers)
        {
            *aim += mu - slack * change;
        }
    }

    /// Gondzio's (1996) corrector: as `other`, but the products that would stray far from `mu` on
    /// a longer step are drawn back.
    pub(super) fn gondzio_corrector(&mut self, other: &Self, at: &Iterate, mu: f64) {
        let products =
            other.products(at, other.lengths().map(|length| (1.5 * length + 0.1).min(1.0)));
        for ((aim, earlier), product) in self.aims.iter_mut().zip(&other.aims).zip(products) {
            let wanted = smaller(larger(product, 0.1 * mu), 10.0 * mu);
            *aim = earlier + larger(wanted - product, -10.0 * mu);
        }
    }

    /// Gives the system its targets, and solves for them.
    pub(super) fn solve(&self, system: &mut KktSystem<'_>, at: &Iterate, residuals: &[f64]) {
        system.targets.iter_mut().zip(residuals).for_each(|(target, e)| *target = -e);
        vectorized(
            #[inline(always)]
            || {
                for ((target, aim), lambda) in
                    system.targets.iter_mut().zip(&self.aims).zip(&at.multipliers)
                {
                    *target -= aim / lambda;
                }
            },
        );
        system.solve(&at.point.dual_residual);
    }

    /// Takes the system's solution.
    pub(super) fn read(&mut self, system: &KktSystem<'_>, at: &Iterate) {
        self.x.copy_from_slice(system.primal_step());
        system.dual_step(&mut self.multipliers);
        let count = self.slacks.len();
        let (aims, slacks) = (&self.aims[..count], &at.slacks[..count]);
        let (multipliers, changes) = (&at.multipliers[..count], &self.multipliers[..count]);
        self.limits = vectorized(
            #[inline(always)]
            || {
                for (k, slack_change) in self.slacks.iter_mut().enumerate() {
                    *slack_change = (aims[k] - slacks[k] * changes[k]) / multipliers[k];
                }
                [limit(slacks, &self.slacks), limit(multipliers, changes)]
            },
        );
    }

    /// The primal and the dual step, of at most 1, that the bounds allow.
    pub(super) fn lengths(&self) -> [f64; 2] {
        self.limits.map(|limit| limit.min(1.0))
    }

    /// Each sλ after steps of these lengths.
    fn products(&self, at: &Iterate, [primal, dual]: [f64; 2]) -> impl Iterator<Item = f64> {
        let slacks = at.slacks.iter().zip(&self.slacks).map(move |(s, change)| s + primal * change);
        let multipliers = at.multipliers.iter().zip(&self.multipliers);
        slacks.zip(multipliers).map(move |(s, (lambda, change))| s * (lambda + dual * change))
    }

    /// The share of Σsλ that would remain.
    pub(super) fn remaining(&self, at: &Iterate) -> f64 {
        self.products(at, self.lengths()).sum::<f64>() / dot(&at.slacks, &at.multipliers)
    }

    /// Steps this `share` of the way to the bounds.
    pub(super) fn advance(&self, at: &mut Iterate, share: f64) {
        let [primal, dual] = self.limits.map(|limit| (share * limit).min(1.0));
        add_scaled(&mut at.point.values, primal, &self.x);
        add_scaled(&mut at.slacks, primal, &self.slacks);
        add_scaled(&mut at.multipliers, dual, &self.multipliers);
    }
}

/// The longest step that leaves every value at 0 or above.
#[inline(always)]
fn limit(values: &[f64], changes: &[f64]) -> f64 {
    largest_of(values.iter().zip(changes).map(|(value, &change)| smaller(0.0, change) / value))
        .recip()
}
