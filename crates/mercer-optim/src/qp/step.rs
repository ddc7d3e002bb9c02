//! One predictor-corrector step (Mehrotra 1992).

use mercer_linalg::simd::dot;

use super::direction::Direction;
use super::extremes::larger;
use super::gauge::{Errors, Gauge};
use super::regularisation::Regularisation;
use super::sides::Iterate;
use super::springs::Springs;

/// Each side gives by this share of its size as its multiplier doubles. Otherwise rounding in a
/// constraint that others imply would send the multipliers to infinity.
const GIVE: f64 = 1e-12;
/// The error that a solve may have, as a share of the residuals that the step is to remove.
const ACCURACY: f64 = 0.01;
/// Keeps the slacks from underflowing, where rounding holds the gap open.
const LEAST_MU: f64 = 1e-100;
const MOST_FAILURES: usize = 12;

pub(super) struct Stepper {
    pub(super) regularisation: Regularisation,
    /// Each side's sign · (v − bound) + slack.
    residuals: Vec<f64>,
    direction: Direction,
    trial: Direction,
}

impl Stepper {
    pub(super) fn new(at: &Iterate) -> Self {
        Self {
            regularisation: Regularisation::new(1e-9, 1e-14),
            residuals: at.multipliers.clone(),
            direction: Direction::new(at),
            trial: Direction::new(at),
        }
    }

    /// `gauge` has measured `errors` at `at`. Gives nothing where no step can be found.
    pub(super) fn step(
        &mut self,
        springs: &mut Springs<'_>,
        at: &mut Iterate,
        gauge: &Gauge<'_>,
        errors: Errors,
        tolerance: f64,
    ) -> Option<()> {
        // A residual far below the tolerance or the gap is not worth the work to keep it there.
        let sizes = [errors.primal, errors.dual]
            .map(|error| error.max(tolerance).max(0.01 * errors.gap.min(1.0)).min(1.0));
        let error = |dual: &[f64], primal: &[f64]| {
            (gauge.primal.of(primal) / sizes[0]).max(gauge.dual.of(dual) / sizes[1]) / ACCURACY
        };
        self.linearise(springs, at, gauge);
        let mu = dot(&at.slacks, &at.multipliers) / at.slacks.len().max(1) as f64;
        let (sigma, inaccuracy) = (1..=MOST_FAILURES).find_map(|attempt| {
            if springs.factor(self.regularisation).is_ok() {
                let sigma = self.predict(springs, at);
                self.direction.aim_at_centre((sigma * mu).max(LEAST_MU));
                self.direction.pull(springs, at, &self.residuals);
                let inaccuracy = springs.refine(error);
                if inaccuracy * ACCURACY <= 1.0 || (attempt > 2 && inaccuracy.is_finite()) {
                    return Some((sigma, inaccuracy));
                }
            }
            self.regularisation.strengthen(attempt);
            None
        })?;
        self.direction.read(springs, at);
        let [primal, dual] = springs.left(gauge, self.regularisation.rho);
        self.regularisation.adapt([primal / sizes[0], dual / sizes[1]]);
        self.lengthen(springs, at, sigma * mu, |dual, primal| {
            error(dual, primal) / inaccuracy.max(1.0)
        });
        self.direction.advance(at, (1.0 - sigma).clamp(0.99, 0.9999));
        at.update(springs.problem, &springs.sides);
        Some(())
    }

    /// The last step's Δx.
    pub(super) fn heading(&self) -> &[f64] {
        &self.direction.x
    }

    /// Sets each side's residual and stiffness.
    fn linearise(&mut self, springs: &mut Springs<'_>, at: &Iterate, gauge: &Gauge<'_>) {
        for (k, side) in springs.sides.all.iter().enumerate() {
            let (slack, multiplier) = (at.slacks.get(k), at.multipliers[k]);
            let give = GIVE / (gauge.primal.weights[side.index] * larger(multiplier.abs(), 1.0));
            self.residuals[k] = slack.unwrap_or(&0.0) - side.room(&at.point.values);
            springs.stiffness[k] =
                slack.map_or(give.recip(), |slack| multiplier / (slack + give * multiplier));
        }
    }

    /// σ, the share of μ to aim at: the less, the further a step straight at the optimum gets.
    fn predict(&mut self, springs: &mut Springs<'_>, at: &Iterate) -> f64 {
        if at.slacks.is_empty() {
            return 0.0;
        }
        self.direction.aim_at_zero(at);
        self.direction.pull(springs, at, &self.residuals);
        self.direction.read(springs, at);
        self.direction.remaining(at).powi(3).clamp(1e-6, 1.0)
    }

    /// Tries further correctors: the more, the dearer a factorisation is than a solve.
    fn lengthen(
        &mut self,
        springs: &mut Springs<'_>,
        at: &Iterate,
        mu: f64,
        error: impl Fn(&[f64], &[f64]) -> f64,
    ) {
        let shorter = |[primal, dual]: [f64; 2]| primal.min(dual);
        let affordable = (springs.kkt.solves_per_factor() / 5.0).clamp(1.0, 16.0).log2() as usize;
        // A very short step is worth one corrector at any price.
        let is_blocked = shorter(self.direction.lengths()) < 0.1;
        for _ in 0..affordable.max(is_blocked.into()) {
            let before = self.direction.lengths();
            if shorter(before) > 0.9 {
                break;
            }
            self.trial.aim_further_than(&self.direction, at, mu);
            self.trial.pull(springs, at, &self.residuals);
            let is_accurate = springs.refine(&error) <= 10.0;
            self.trial.read(springs, at);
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
