//! Minimises ‖w + d‖₁ − v·d + ½dᵀHd by coordinate descent, where H = XᵀDX.
//!
//! Each step is a soft threshold. Friedman, Hastie and Tibshirani, "Regularization paths for
//! generalized linear models via coordinate descent" (2010), whose two kinds of update these are.

use rand::seq::SliceRandom;

use super::gradient_rule::violation;
use super::gram::Gram;
use super::run::Run;
use crate::design::{Lines, add};
use crate::team::Team;
use crate::term::clamp;

/// H among some features, which it numbers from 0, and its product with a d that starts at 0.
pub(super) trait Curvature {
    /// How many passes are worth making before the model is renewed.
    const MOST_PASSES: usize;
    /// What they should leave of the violation of the optimality conditions.
    const FORCING: f64;
    fn diagonal(&self, at: usize) -> f64;
    /// One entry of Hd.
    fn product(&self, at: usize) -> f64;
    /// Adds to one entry of d.
    fn shift(&mut self, at: usize, change: f64);
}

/// H itself, so that a step costs nothing per row.
pub(super) struct Explicit {
    matrix: Vec<f64>,
    product: Vec<f64>,
}

impl Explicit {
    pub(super) fn new(gram: &Gram, features: Vec<usize>) -> Self {
        let row = |&row: &usize| features.iter().map(move |&column| gram.get(row, column));
        Self { matrix: features.iter().flat_map(row).collect(), product: vec![0.0; features.len()] }
    }
}

impl Curvature for Explicit {
    const MOST_PASSES: usize = 2000;
    const FORCING: f64 = 0.1;

    fn diagonal(&self, at: usize) -> f64 {
        self.matrix[at * self.product.len() + at]
    }

    fn product(&self, at: usize) -> f64 {
        self.product[at]
    }

    fn shift(&mut self, at: usize, change: f64) {
        let order = self.product.len();
        add(change, &self.matrix[at * order..][..order], &mut self.product);
    }
}

/// H through the columns of X.
pub(super) struct ByColumns<'a> {
    columns: &'a Lines,
    features: Vec<usize>,
    diagonal: Vec<f64>,
    /// Each row's entry of D and of DXd, side by side so that one trip to memory brings both.
    rows: Vec<[f64; 2]>,
}

impl<'a> ByColumns<'a> {
    pub(super) fn new(
        columns: &'a Lines,
        curvatures: &[f64],
        features: Vec<usize>,
        team: Team,
    ) -> Self {
        let diagonal = team.collect(features.len(), |at| {
            let mut sum = 0.0;
            columns
                .line(features[at])
                .for_each(|row, value| sum += curvatures[row] * value * value);
            sum
        });
        let rows = curvatures.iter().map(|&curvature| [curvature, 0.0]).collect();
        Self { columns, features, diagonal, rows }
    }
}

impl Curvature for ByColumns<'_> {
    const MOST_PASSES: usize = 150;
    const FORCING: f64 = 0.4;

    fn diagonal(&self, at: usize) -> f64 {
        self.diagonal[at]
    }

    fn product(&self, at: usize) -> f64 {
        let (rows, mut sum) = (&self.rows[..], 0.0);
        self.columns.line(self.features[at]).for_each(|row, value| sum += value * rows[row][1]);
        sum
    }

    fn shift(&mut self, at: usize, change: f64) {
        let (rows, column) = (&mut self.rows[..], self.columns.line(self.features[at]));
        column.for_each(|row, value| rows[row][1] += change * value * rows[row][0]);
    }
}

struct Coordinate {
    feature: usize,
    /// w + d.
    weight: f64,
    /// v.
    pull: f64,
    /// 1, or 0 for a free intercept.
    price: f64,
}

/// The weights that are not 0 or want to leave it.
pub(super) struct Subproblem(Vec<Coordinate>);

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
        Self(weights.iter().zip(pulls).enumerate().filter_map(coordinate).collect())
    }

    pub(super) fn features(&self) -> Vec<usize> {
        self.0.iter().map(|coordinate| coordinate.feature).collect()
    }

    pub(super) fn solve<H: Curvature>(&mut self, mut hessian: H, run: &mut Run) {
        let goal = H::FORCING
            * self.0.iter().map(|each| violation(each.weight, each.pull, each.price)).sum::<f64>();
        let mut active: Vec<usize> = (0..self.0.len()).collect();
        let mut earlier = Vec::new();
        for pass in 0..H::MOST_PASSES {
            if pass >= 4 && pass.is_power_of_two() {
                self.extrapolate(&mut hessian, &earlier);
                earlier = self.0.iter().map(|each| each.weight).collect();
            }
            let mut total = 0.0;
            active.shuffle(&mut run.random);
            for &at in &active {
                let coordinate = &mut self.0[at];
                let pull = coordinate.pull - hessian.product(at);
                total += violation(coordinate.weight, pull, coordinate.price);
                // A column has no curvature if all of its rows are clear of the margin.
                let curvature = hessian.diagonal(at).max(1e-12);
                let force = pull + curvature * coordinate.weight;
                let next = (force - clamp(force, -coordinate.price, coordinate.price)) / curvature;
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

    /// Columns that are nearly dependent make the weights creep in one direction. This goes on that
    /// way to the model's least, or until a weight reaches 0.
    fn extrapolate(&mut self, hessian: &mut impl Curvature, earlier: &[f64]) {
        let moves =
            self.0.iter().zip(earlier).enumerate().filter(|(_, (now, _))| now.weight != 0.0);
        let creep: Vec<_> = moves.map(|(at, (now, then))| (at, now.weight - then)).collect();
        let rooms = creep.iter().map(|&(at, change)| -self.0[at].weight / change);
        let room = rooms.filter(|&room| room > 0.0).fold(f64::INFINITY, f64::min);
        let mut slope_after = |step: f64| -> f64 {
            creep.iter().for_each(|&(at, change)| hessian.shift(at, step * change));
            let slope = |&(at, change): &(usize, f64)| {
                let Coordinate { weight, pull, price, .. } = self.0[at];
                change * (price.copysign(weight) - pull + hessian.product(at))
            };
            creep.iter().map(slope).sum()
        };
        let slope = slope_after(0.0);
        if slope < 0.0 {
            let bend = (slope_after(1.0) - slope).max(-1e-6 * slope);
            let step = room.min(-slope / bend);
            for &(at, change) in &creep {
                hessian.shift(at, (step - 1.0) * change);
                self.0[at].weight += step * change;
            }
        }
    }

    /// d, for every feature.
    pub(super) fn direction(&self, weights: &[f64]) -> Vec<f64> {
        let mut direction = vec![0.0; weights.len()];
        self.0
            .iter()
            .for_each(|each| direction[each.feature] = each.weight - weights[each.feature]);
        direction
    }
}
