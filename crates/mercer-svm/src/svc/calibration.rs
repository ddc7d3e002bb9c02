//! Platt scaling (1999), from a score to a probability: a logistic curve fitted to scores that each
//! row got from a machine trained without it.
//!
//! ```text
//! minimise Σ weightᵢ·[log(1 + exp zᵢ) − tᵢzᵢ],    zᵢ = slope·scoreᵢ + intercept
//! ```
//!
//! t is (n + 1)/(n + 2) for the n positive rows and 1/(m + 2) for the m negative ones, which keeps
//! the curve finite where the scores separate the classes.

use mercer_data::Folds;
use mercer_linalg::sort;
use mercer_monitor::{Monitor, Status};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::dual::Dual;
use crate::solver::{Iterate, Solver, problem};

const FOLDS: usize = 5;
const NEWTON_STEPS: usize = 100;

/// P(the later class) = 1 / (1 + exp −(slope·score + intercept)).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Always above 0 in a fitted model.
    pub slope: f64,
    /// The log odds at a score of 0.
    pub intercept: f64,
}

/// How the rows are dealt into folds.
#[derive(Clone, Debug)]
pub(super) enum Folding {
    Seeded(u64),
    Given(Vec<u32>),
}

#[derive(Clone, Copy)]
struct Sample {
    score: f64,
    /// ±1 as given, and t while fitting.
    target: f64,
    weight: f64,
}

/// Calibrates the solution `iterate` of `dual`, and worsens its status if a fold stops short.
pub(super) fn calibrate(
    solver: &mut Solver<'_>,
    dual: &Dual,
    iterate: &mut Iterate,
    row_weights: &[f64],
    folding: &Folding,
) -> Result<Calibration> {
    let Some(sums) = &iterate.sums else { return Ok(Calibration::UNFITTED) };
    let class_of = |place: usize| u32::from(dual.examples[place].target > 0.0);
    let mut sizes = [0; 2];
    (0..sums.len()).for_each(|place| sizes[class_of(place) as usize] += 1);
    // Without the only row of a class there would be no boundary, so that row keeps its own score.
    // So do all rows where the solver has stopped short already.
    let is_held =
        |&place: &usize| sizes[class_of(place) as usize] > 1 && iterate.status.is_success();
    let mut held: Vec<_> = (0..sums.len()).filter(is_held).collect();
    let folds = match folding {
        &Folding::Seeded(seed) => Folds { count: FOLDS, seed }.split(held, class_of),
        Folding::Given(of_row) => {
            let fold_of = |&place: &usize| of_row[dual.examples[place].row];
            let count = |fold: &[usize], class| {
                fold.iter().filter(|&&place| class_of(place) == class).count()
            };
            let leaves_both =
                |fold: &&[usize]| count(fold, 0) < sizes[0] && count(fold, 1) < sizes[1];
            sort::by_key(&mut held, fold_of);
            let folds = held.chunk_by(|a, b| fold_of(a) == fold_of(b));
            folds.filter(leaves_both).map(Vec::from).collect()
        }
    };
    let (problem, gradient) = (problem(solver.matrix, dual, &iterate.beta), dual.residuals(sums));
    let Solver { smo, workspace, monitor, iterations, .. } = solver;
    let held_out = smo.hold_out(workspace, problem, &gradient, &folds, monitor)?;
    *iterations += held_out.iterations;
    iterate.status = held_out.shortfall.map_or(iterate.status, |status| status.max(iterate.status));

    let samples = dual.examples.iter().zip(sums).zip(held_out.gradients);
    let samples = samples.map(|((example, sum), residual)| Sample {
        score: residual.map_or(sum + iterate.bias, |residual| residual + example.target),
        target: example.target,
        weight: row_weights[example.row],
    });
    Ok(Calibration::fit(samples.collect(), solver.monitor).unwrap_or_else(|status| {
        iterate.status = iterate.status.max(status);
        Calibration::UNFITTED
    }))
}

impl Calibration {
    /// Where there are no scores to fit it to.
    pub(super) const UNFITTED: Self = Self { slope: 1.0, intercept: 0.0 };

    /// The probability of the later class.
    pub fn probability(self, score: f64) -> f64 {
        1.0 / (1.0 + (-self.log_odds(score)).exp())
    }

    fn log_odds(self, score: f64) -> f64 {
        self.slope * score + self.intercept
    }

    fn fit(mut samples: Vec<Sample>, monitor: &Monitor<'_>) -> Result<Self, Status> {
        let total = |sign: f64| -> f64 {
            samples.iter().filter(|sample| sample.target == sign).map(|sample| sample.weight).sum()
        };
        // Weights that average under 1 are shares, not counts.
        let unit = ((total(1.0) + total(-1.0)) / samples.len() as f64).min(1.0);
        let (positive, negative) = (total(1.0) / unit, total(-1.0) / unit);
        let (mut squares, rows) = (0.0, positive + negative);
        let (high, low) = ((positive + 1.0) / (positive + 2.0), 1.0 / (negative + 2.0));
        for Sample { score, target, weight } in &mut samples {
            *target = if *target > 0.0 { high } else { low };
            *weight /= unit * rows;
            squares += *weight * *score * *score;
        }
        let prior = Self { slope: 0.0, intercept: ((positive + 1.0) / (negative + 1.0)).ln() };
        let best = prior.minimise(&samples, true, monitor)?;
        // Few rows or no signal can tilt the curve either way by about this much. A higher score
        // must never mean a lower probability.
        let least_slope = 1.0 / (rows * f64::max(squares, 1.0)).sqrt();
        if best.slope >= least_slope {
            Ok(best)
        } else {
            Self { slope: least_slope, ..prior }.minimise(&samples, false, monitor)
        }
    }

    /// Newton's method, halving a step that does not lower the loss.
    fn minimise(
        mut self,
        samples: &[Sample],
        is_slope_free: bool,
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let mut here = self.expand(samples);
        for _ in 0..NEWTON_STEPS {
            monitor.may_measure()?;
            let Taylor { gradient: [g, h], hessian: [a, b, c], .. } = here;
            let determinant = a * c - b * b;
            let step = if is_slope_free && determinant > 1e-12 * a * c {
                [(b * h - c * g) / determinant, (b * g - a * h) / determinant]
            } else {
                [0.0, -h / c]
            };
            let gain = -(g * step[0] + h * step[1]);
            let trial = |halvings| {
                let [slope, intercept] = step.map(|step| step * 0.5f64.powi(halvings));
                let next =
                    Self { slope: self.slope + slope, intercept: self.intercept + intercept };
                Some((next, next.expand(samples))).filter(|(_, there)| there.loss < here.loss)
            };
            match (gain > 1e-12).then(|| (0..40).find_map(trial)).flatten() {
                Some(better) => (self, here) = better,
                None => break,
            }
        }
        Ok(self)
    }

    fn expand(self, samples: &[Sample]) -> Taylor {
        let mut sum = Taylor::default();
        for &Sample { score, target, weight } in samples {
            let z = self.log_odds(score);
            let odds = (-z.abs()).exp();
            let lesser = odds / (1.0 + odds);
            let error = weight * (if z > 0.0 { 1.0 - lesser } else { lesser } - target);
            let curvature = weight * lesser * (1.0 - lesser);
            sum.loss += weight * (z.max(0.0) + odds.ln_1p() - target * z);
            sum.gradient[0] += error * score;
            sum.gradient[1] += error;
            sum.hessian[0] += curvature * score * score;
            sum.hessian[1] += curvature * score;
            sum.hessian[2] += curvature;
        }
        sum
    }
}

/// The loss and its derivatives, by slope and then by intercept.
#[derive(Clone, Copy, Default)]
struct Taylor {
    loss: f64,
    gradient: [f64; 2],
    /// The upper triangle.
    hessian: [f64; 3],
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(groups: &[(f64, f64, usize)]) -> Calibration {
        let copies = |&(score, target, count)| vec![Sample { score, target, weight: 1.0 }; count];
        Calibration::fit(groups.iter().flat_map(copies).collect(), &Monitor::default()).unwrap()
    }

    #[test]
    fn a_curve_through_two_scores_meets_their_smoothed_targets() {
        let curve = fit(&[(2.0, 1.0, 8), (-1.0, -1.0, 18)]);
        assert!((curve.probability(2.0) - 0.9).abs() < 1e-6);
        assert!((curve.probability(-1.0) - 0.05).abs() < 1e-6);
    }

    #[test]
    fn reversed_or_constant_scores_still_give_a_rising_curve() {
        for score in [-1.0, 0.0] {
            let curve = fit(&[(score, 1.0, 8), (-score, -1.0, 8)]);
            assert_eq!(curve.slope, 0.25);
            assert!(curve.intercept.abs() < 1e-9);
        }
    }
}
