//! H = XᵀDX, in the two forms that coordinate descent can use.
//!
//! They are the covariance and the naive updates of Friedman, Hastie and Tibshirani, "Regularization
//! paths for generalized linear models via coordinate descent" (2010).

use super::gram::Gram;
use crate::design::{Packed, add};
use crate::workers::Workers;

/// H among some features, which it numbers from 0, and its product with a d that starts at 0.
pub(super) trait Hessian {
    /// How many passes are worth making before the model is renewed.
    const MAX_PASSES: usize;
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

impl Hessian for Explicit {
    const MAX_PASSES: usize = 2000;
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
    columns: &'a Packed,
    features: Vec<usize>,
    diagonal: Vec<f64>,
    /// Each row's entry of D and of DXd, side by side so that one trip to memory brings both.
    rows: Vec<[f64; 2]>,
}

impl<'a> ByColumns<'a> {
    pub(super) fn new(
        columns: &'a Packed,
        curvatures: &[f64],
        features: Vec<usize>,
        workers: Workers,
    ) -> Self {
        let diagonal = workers.collect(features.len(), |at| {
            let mut sum = 0.0;
            columns.get(features[at]).for_each(|row, value| sum += curvatures[row] * value * value);
            sum
        });
        let rows = curvatures.iter().map(|&curvature| [curvature, 0.0]).collect();
        Self { columns, features, diagonal, rows }
    }
}

impl Hessian for ByColumns<'_> {
    const MAX_PASSES: usize = 150;
    const FORCING: f64 = 0.4;

    fn diagonal(&self, at: usize) -> f64 {
        self.diagonal[at]
    }

    fn product(&self, at: usize) -> f64 {
        let (rows, mut sum) = (&self.rows[..], 0.0);
        self.columns.get(self.features[at]).for_each(|row, value| sum += value * rows[row][1]);
        sum
    }

    fn shift(&mut self, at: usize, change: f64) {
        let (rows, column) = (&mut self.rows[..], self.columns.get(self.features[at]));
        column.for_each(|row, value| rows[row][1] += change * value * rows[row][0]);
    }
}
