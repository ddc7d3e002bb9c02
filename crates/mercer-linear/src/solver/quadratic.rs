//! The model ‖w + d‖₁ − v·d + ½dᵀHd, and its minimisation by coordinate descent.

use rand::seq::SliceRandom;

use super::curvature::Curvature;
use super::gradient_rule::violation;
use super::run::{Run, tightened};
use crate::design::dot;
use crate::term::clamp;

/// The least curvature of a column. It has none if all of its rows are clear of the margin.
pub(super) const FLAT: f64 = 1e-12;

pub(super) struct Coordinate {
    feature: usize,
    /// w + d.
    pub(super) weight: f64,
    /// v.
    pub(super) pull: f64,
    /// 1, or 0 for a free intercept.
    price: f64,
}

impl Coordinate {
    /// The weight that minimises the model along this coordinate: a soft threshold.
    #[inline(always)]
    pub(super) fn least(&self, pull: f64, curvature: f64) -> f64 {
        let force = pull + curvature * self.weight;
        (force - clamp(force, -self.price, self.price)) / curvature
    }
}

pub(super) struct Subproblem {
    /// The weights that are not 0 or want to leave it.
    pub(super) coordinates: Vec<Coordinate>,
}

impl Subproblem {
    pub(super) fn new(weights: &[f64], pulls: &[f64], penalised: usize) -> Self {
        let coordinate = |(feature, (&weight, &pull)): (usize, (&f64, &f64))| {
            let price = f64::from(feature < penalised);
            (weight != 0.0 || pull.abs() > price).then_some(Coordinate {
                feature,
                weight,
                pull,
                price,
            })
        };
        Self { coordinates: weights.iter().zip(pulls).enumerate().filter_map(coordinate).collect() }
    }

    pub(super) fn features(&self) -> Vec<usize> {
        self.coordinates.iter().map(|coordinate| coordinate.feature).collect()
    }

    /// How far the optimality conditions are from holding.
    pub(super) fn violation(&self) -> f64 {
        self.coordinates.iter().map(|each| violation(each.weight, each.pull, each.price)).sum()
    }

    /// The violation at which a solve may stop.
    pub(super) fn goal(&self, forcing: f64, run: &Run) -> f64 {
        tightened(forcing, run.iterations as usize) * self.violation()
    }

    /// How far the model would fall on `step`, whose product with H is `bend`.
    pub(super) fn gain(&self, step: &[f64], bend: &[f64]) -> f64 {
        let share = |(each, (step, bend)): (&Coordinate, (&f64, &f64))| {
            let growth = (each.weight + step).abs() - each.weight.abs();
            (each.pull - bend / 2.0) * step - each.price * growth
        };
        self.coordinates.iter().zip(step.iter().zip(bend)).map(share).sum()
    }

    /// Takes that step, and centres the model on its end.
    pub(super) fn shift(&mut self, step: &[f64], bend: &[f64]) {
        for (each, (step, bend)) in self.coordinates.iter_mut().zip(step.iter().zip(bend)) {
            each.weight += step;
            each.pull -= bend;
        }
    }

    /// Coordinate descent.
    pub(super) fn solve<H: Curvature>(&mut self, mut hessian: H, run: &mut Run) {
        let goal = self.goal(H::FORCING, run);
        let mut active: Vec<usize> = (0..self.coordinates.len()).collect();
        for pass in 0..H::MOST_PASSES {
            if pass >= 16 && pass.is_power_of_two() {
                self.accelerate(&mut hessian, pass, goal, run);
            }
            let mut total = 0.0;
            active.shuffle(&mut run.random);
            for &at in &active {
                let coordinate = &mut self.coordinates[at];
                let pull = coordinate.pull - hessian.product(at);
                total += violation(coordinate.weight, pull, coordinate.price);
                let next = coordinate.least(pull, hessian.diagonal(at).max(FLAT));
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

    /// Columns that are nearly dependent make coordinate descent creep. While no weight changes its
    /// sign the model is smooth, so conjugate gradients take over until one reaches 0.
    fn accelerate(
        &mut self,
        hessian: &mut impl Curvature,
        most_steps: usize,
        goal: f64,
        run: &Run,
    ) {
        let support: Vec<usize> =
            (0..self.coordinates.len()).filter(|&at| self.coordinates[at].weight != 0.0).collect();
        let scales: Vec<f64> =
            support.iter().map(|&at| hessian.diagonal(at).max(FLAT).recip()).collect();
        let (mut search, mut last_size) = (vec![0.0; support.len()], f64::INFINITY);
        for _ in (0..most_steps).take_while(|_| run.monitor.poll().is_ok()) {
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
            let fall = dot(&residual, &search);
            let bend = (fall - dot(&self.residual(hessian, &support), &search)).max(1e-9 * size);
            let rooms = support
                .iter()
                .zip(&search)
                .map(|(&at, change)| -self.coordinates[at].weight / change);
            let room = rooms.filter(|&room| room > 0.0).fold(f64::INFINITY, f64::min);
            let step = room.min(fall.max(0.0) / bend);
            for (&at, &change) in support.iter().zip(&search) {
                hessian.shift(at, (step - 1.0) * change);
                self.coordinates[at].weight += step * change;
            }
            if step == room {
                return;
            }
        }
    }

    /// The model's negative gradient in weights that are not 0.
    fn residual(&self, hessian: &impl Curvature, support: &[usize]) -> Vec<f64> {
        let entry = |&at: &usize| {
            let Coordinate { weight, pull, price, .. } = self.coordinates[at];
            pull - hessian.product(at) - price.copysign(weight)
        };
        support.iter().map(entry).collect()
    }

    /// d, for every feature.
    pub(super) fn direction(&self, weights: &[f64]) -> Vec<f64> {
        let mut direction = vec![0.0; weights.len()];
        self.coordinates
            .iter()
            .for_each(|each| direction[each.feature] = each.weight - weights[each.feature]);
        direction
    }
}
