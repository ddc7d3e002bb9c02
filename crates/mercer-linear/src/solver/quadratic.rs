//! The model ‖w + d‖₁ − v·d + ½dᵀHd, and its minimisation by coordinate descent.

use rand::seq::SliceRandom;

use super::gradient_rule::violation;
use super::hessian::Hessian;
use super::run::{Run, tightened};
use crate::design::dot;
use crate::term::clamp;

/// The least curvature of a column. It has none if all of its rows are clear of the margin.
pub(super) const MIN_CURVATURE: f64 = 1e-12;

pub(super) struct Coordinate {
    feature: usize,
    /// w + d.
    pub(super) weight: f64,
    /// v = Xᵀβ, the negative gradient of the loss.
    pub(super) correlation: f64,
    /// 1, or 0 for a free intercept.
    lambda: f64,
}

impl Coordinate {
    /// The weight that minimises the model along this coordinate: a soft threshold.
    #[inline(always)]
    pub(super) fn minimiser(&self, correlation: f64, curvature: f64) -> f64 {
        let unpenalised = correlation + curvature * self.weight;
        (unpenalised - clamp(unpenalised, -self.lambda, self.lambda)) / curvature
    }
}

pub(super) struct Subproblem {
    /// The weights that are not 0 or want to leave it.
    pub(super) coordinates: Vec<Coordinate>,
}

impl Subproblem {
    pub(super) fn new(weights: &[f64], correlations: &[f64], penalised: usize) -> Self {
        let coordinate = |feature: usize| {
            let (weight, correlation) = (weights[feature], correlations[feature]);
            Coordinate { feature, weight, correlation, lambda: f64::from(feature < penalised) }
        };
        let is_active = |it: &Coordinate| it.weight != 0.0 || it.correlation.abs() > it.lambda;
        Self { coordinates: (0..weights.len()).map(coordinate).filter(is_active).collect() }
    }

    pub(super) fn features(&self) -> Vec<usize> {
        self.coordinates.iter().map(|coordinate| coordinate.feature).collect()
    }

    /// How far the optimality conditions are from holding.
    pub(super) fn violation(&self) -> f64 {
        self.coordinates.iter().map(|it| violation(it.weight, it.correlation, it.lambda)).sum()
    }

    /// The violation at which a solve may stop.
    pub(super) fn goal(&self, forcing: f64, run: &Run) -> f64 {
        tightened(forcing, run.iterations as usize) * self.violation()
    }

    /// How far the model would fall on `step`, whose product with H is `product`.
    pub(super) fn gain(&self, step: &[f64], product: &[f64]) -> f64 {
        let term = |(each, (step, product)): (&Coordinate, (&f64, &f64))| {
            let growth = (each.weight + step).abs() - each.weight.abs();
            (each.correlation - product / 2.0) * step - each.lambda * growth
        };
        self.coordinates.iter().zip(step.iter().zip(product)).map(term).sum()
    }

    /// Takes that step, and centres the model on its end.
    pub(super) fn shift(&mut self, step: &[f64], product: &[f64]) {
        for (each, (step, product)) in self.coordinates.iter_mut().zip(step.iter().zip(product)) {
            each.weight += step;
            each.correlation -= product;
        }
    }

    /// Coordinate descent.
    pub(super) fn solve<H: Hessian>(&mut self, mut hessian: H, run: &mut Run) {
        let goal = self.goal(H::FORCING, run);
        let mut active: Vec<usize> = (0..self.coordinates.len()).collect();
        for pass in 0..H::MAX_PASSES {
            if pass >= 16 && pass.is_power_of_two() {
                self.accelerate(&mut hessian, pass, goal, run);
            }
            let mut total = 0.0;
            active.shuffle(&mut run.random);
            for &at in &active {
                let coordinate = &mut self.coordinates[at];
                let correlation = coordinate.correlation - hessian.product(at);
                total += violation(coordinate.weight, correlation, coordinate.lambda);
                let next =
                    coordinate.minimiser(correlation, hessian.diagonal(at).max(MIN_CURVATURE));
                if next != coordinate.weight {
                    hessian.shift(at, next - coordinate.weight);
                    coordinate.weight = next;
                }
            }
            if total <= goal || total.is_nan() || run.advance(0).is_err() {
                return;
            }
        }
    }

    /// Columns that are nearly dependent make coordinate descent slow. While no weight changes its
    /// sign the model is smooth, so conjugate gradients take over until one reaches 0.
    fn accelerate(&mut self, hessian: &mut impl Hessian, max_steps: usize, goal: f64, run: &Run) {
        let support: Vec<usize> =
            (0..self.coordinates.len()).filter(|&at| self.coordinates[at].weight != 0.0).collect();
        let scales: Vec<f64> =
            support.iter().map(|&at| hessian.diagonal(at).max(MIN_CURVATURE).recip()).collect();
        let (mut search, mut last_size) = (vec![0.0; support.len()], f64::INFINITY);
        for _ in (0..max_steps).take_while(|_| run.monitor.poll().is_ok()) {
            let residual = self.residual(hessian, &support);
            let scaled: Vec<f64> =
                residual.iter().zip(&scales).map(|(r, scale)| r * scale).collect();
            let size = dot(&residual, &scaled);
            if size.is_nan() || residual.iter().map(|r| r.abs()).sum::<f64>() <= goal / 2.0 {
                return;
            }
            search.iter_mut().zip(scaled).for_each(|(p, s)| *p = s + size / last_size * *p);
            last_size = size;

            // A trial step of 1 measures the curvature.
            support.iter().zip(&search).for_each(|(&at, &change)| hessian.shift(at, change));
            let decrease = dot(&residual, &search);
            let curvature =
                (decrease - dot(&self.residual(hessian, &support), &search)).max(1e-9 * size);
            let to_zero = |(&at, change): (&usize, &f64)| -self.coordinates[at].weight / change;
            let crossings = support.iter().zip(&search).map(to_zero).filter(|&step| step > 0.0);
            let max_step = crossings.fold(f64::INFINITY, f64::min);
            let step = max_step.min(decrease.max(0.0) / curvature);
            for (&at, &change) in support.iter().zip(&search) {
                hessian.shift(at, (step - 1.0) * change);
                self.coordinates[at].weight += step * change;
            }
            if step == max_step {
                return;
            }
        }
    }

    /// The model's negative gradient in weights that are not 0.
    fn residual(&self, hessian: &impl Hessian, support: &[usize]) -> Vec<f64> {
        let entry = |&at: &usize| {
            let Coordinate { weight, correlation, lambda, .. } = self.coordinates[at];
            correlation - hessian.product(at) - lambda.copysign(weight)
        };
        support.iter().map(entry).collect()
    }

    /// d, for every feature.
    pub(super) fn direction(&self, weights: &[f64]) -> Vec<f64> {
        let mut direction = vec![0.0; weights.len()];
        self.coordinates
            .iter()
            .for_each(|it| direction[it.feature] = it.weight - weights[it.feature]);
        direction
    }
}
