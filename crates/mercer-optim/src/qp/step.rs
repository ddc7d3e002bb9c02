//! One predictor-corrector step (Mehrotra 1992).

use mercer_linalg::simd::dot;

use super::direction::Direction;
use super::kkt_system::KktSystem;
use super::regularisation::Regularisation;
use super::residuals::{Errors, Residuals};
use super::sides::Iterate;
use crate::vectors::larger;

/// Each side is relaxed by this share of its size as its multiplier doubles. Otherwise rounding in a
/// constraint that others imply would send the multipliers to infinity.
const RELAXATION: f64 = 1e-12;
/// The error that a solve may have, as a share of the residuals that the step is to remove.
const ACCURACY: f64 = 0.01;
/// Keeps the slacks from underflowing, where rounding holds the gap open.
const LEAST_MU: f64 = 1e-100;
const MOST_FAILURES: usize = 12;

pub(super) struct Stepper {
    pub(super) regularisation: Regularisation,
    /// Each side's sign · (v − bound) + slack.
    infeasibility: Vec<f64>,
    /// The last step's.
    pub(super) direction: Direction,
    trial: Direction,
}

impl Stepper {
    pub(super) fn new(at: &Iterate) -> Self {
        Self {
            regularisation: Regularisation::new(1e-9, 1e-14),
            infeasibility: at.multipliers.clone(),
            direction: Direction::new(at),
            trial: Direction::new(at),
        }
    }

    /// `residuals` has measured `errors` at `at`. Gives nothing where no step can be found.
    pub(super) fn step(
        &mut self,
        system: &mut KktSystem<'_>,
        at: &mut Iterate,
        residuals: &Residuals<'_>,
        errors: Errors,
        tolerance: f64,
    ) -> Option<()> {
        // A residual far below the tolerance or the gap is not worth the work to keep it there.
        let sizes = [errors.primal, errors.dual]
            .map(|error| error.max(tolerance).max(0.01 * errors.gap.min(1.0)).min(1.0));
        let error = |dual: &[f64], primal: &[f64]| {
            let errors = [residuals.primal.of(primal), residuals.dual.of(dual)];
            (errors[0] / sizes[0]).max(errors[1] / sizes[1]) / ACCURACY
        };
        self.linearise(system, at, residuals);
        let mu = dot(&at.slacks, &at.multipliers) / at.slacks.len().max(1) as f64;
        let (sigma, inaccuracy) = (1..=MOST_FAILURES).find_map(|attempt| {
            if system.factor(self.regularisation).is_ok() {
                let sigma = self.predict(system, at);
                self.direction.corrector((sigma * mu).max(LEAST_MU));
                self.direction.solve(system, at, &self.infeasibility);
                let inaccuracy = system.refine(error);
                if inaccuracy * ACCURACY <= 1.0 || (attempt > 2 && inaccuracy.is_finite()) {
                    return Some((sigma, inaccuracy));
                }
            }
            self.regularisation.strengthen(attempt);
            None
        })?;
        self.direction.read(system, at);
        let [primal, dual] = system.regularisation_error(residuals, self.regularisation.rho);
        self.regularisation.adapt([primal / sizes[0], dual / sizes[1]]);
        self.correct_centrality(system, at, sigma * mu, |dual, primal| {
            error(dual, primal) / inaccuracy.max(1.0)
        });
        self.direction.advance(at, (1.0 - sigma).clamp(0.99, 0.9999));
        at.update(system.problem, &system.sides);
        Some(())
    }

    /// Sets each side's residual and penalty.
    fn linearise(&mut self, system: &mut KktSystem<'_>, at: &Iterate, residuals: &Residuals<'_>) {
        for (k, side) in system.sides.iter().enumerate() {
            let (slack, multiplier) = (at.slacks.get(k), at.multipliers[k]);
            let weight = residuals.primal.weights[side.index];
            let delta = RELAXATION / (weight * larger(multiplier.abs(), 1.0));
            self.infeasibility[k] = slack.unwrap_or(&0.0) - side.room(&at.point.values);
            system.penalties[k] =
                slack.map_or(delta.recip(), |s| multiplier / (s + delta * multiplier));
        }
    }

    /// σ, the share of μ to aim at: the less, the further a step straight at the optimum gets.
    fn predict(&mut self, system: &mut KktSystem<'_>, at: &Iterate) -> f64 {
        if at.slacks.is_empty() {
            return 0.0;
        }
        self.direction.predictor(at);
        self.direction.solve(system, at, &self.infeasibility);
        self.direction.read(system, at);
        self.direction.remaining(at).powi(3).clamp(1e-6, 1.0)
    }

    /// Tries further correctors: the more, the dearer a factorisation is than a solve.
    fn correct_centrality(
        &mut self,
        system: &mut KktSystem<'_>,
        at: &Iterate,
        mu: f64,
        error: impl Fn(&[f64], &[f64]) -> f64,
    ) {
        let shorter = |[primal, dual]: [f64; 2]| primal.min(dual);
        let affordable =
            (system.kkt.factors.solves_per_factor() / 5.0).clamp(1.0, 16.0).log2() as usize;
        // A very short step is worth one corrector at any price.
        let is_blocked = shorter(self.direction.lengths()) < 0.1;
        for _ in 0..affordable.max(is_blocked.into()) {
            let before = self.direction.lengths();
            if shorter(before) > 0.9 {
                break;
            }
            self.trial.gondzio_corrector(&self.direction, at, mu);
            self.trial.solve(system, at, &self.infeasibility);
            let is_accurate = system.refine(&error) <= 10.0;
            self.trial.read(system, at);
            let after = self.trial.lengths();
            let is_longer = after[0] + after[1] >= 1.01 * (before[0] + before[1])
                && shorter(after) >= 0.9 * shorter(before);
            if !(is_accurate && is_longer) {
                break;
            }
            std::mem::swap(&mut self.direction, &mut self.trial);
        }
    }
}
