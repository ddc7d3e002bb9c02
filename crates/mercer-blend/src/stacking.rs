//! Blend weights from out-of-fold scores s₁ … sₘ, with b the best constant:
//!
//! ```text
//! minimise Σᵢ loss(yᵢ, b + Σₘ wₘ(sᵢₘ − b)) + ridge    subject to w ≥ 0
//! ```
//!
//! The loss is a proper score: the log loss, or the squared error. The weights need not sum to 1,
//! so they also calibrate, and on a target of noise they fall to 0.
//!
//! Wolpert, "Stacked generalization" (1992); Breiman, "Stacked regressions" (1996).

use mercer_linalg::threads::try_par_map;
use mercer_monitor::{Limits, Monitor};
use mercer_nn::table::Response;
use mercer_optim::descent::{Descent, Set};

use crate::Error;
use crate::outcome::Outcome;
use crate::problem::Problem;

/// More scores than this do not move a few weights.
const MOST_SCORES: usize = 30_000;

/// The out-of-fold scores. A *place* is a position among the held-out rows.
pub(crate) struct Stack {
    outcome: Outcome,
    /// With the blend's link.
    response: Response,
    /// Rising, and the fold of each.
    pub(crate) rows: Vec<usize>,
    pub(crate) folds: Vec<u32>,
    pub(crate) constant: Vec<f64>,
    /// Each family's, for those rows.
    pub(crate) scores: Vec<Vec<f64>>,
}

impl Stack {
    /// Each family's `scores` are those of one split after another.
    pub(crate) fn new(
        problem: Problem,
        outcome: Outcome,
        scores: impl Iterator<Item = Vec<f64>>,
    ) -> Self {
        let held_out = (0..)
            .zip(&problem.splits)
            .flat_map(|(fold, it)| it.test.iter().map(move |&row| (row, fold)));
        let mut held_out = Vec::from_iter(held_out.zip(0_usize..));
        held_out.sort_unstable();
        let in_order = |all: Vec<f64>| {
            let own = |&(_, at): &(_, usize)| &all[at * outcome.outputs..][..outcome.outputs];
            outcome.for_stacking(held_out.iter().flat_map(own).copied().collect())
        };
        let response = Response { link: outcome.stacking_link(), ..problem.response };
        let constant = response.intercepts(&Vec::from_iter(0..problem.frame.rows()));
        let (rows, folds) = held_out.iter().map(|it| it.0).unzip();
        Self { outcome, response, rows, folds, constant, scores: scores.map(in_order).collect() }
    }

    /// The weights, and each row's blended scores under the weights that the other folds give.
    pub(crate) fn cross_fit(&self) -> Result<(Vec<f64>, Vec<f64>), Error> {
        // A lone fold is halved.
        let is_lone = self.folds.iter().all(|&it| it == self.folds[0]);
        let fold_of = |place: usize| match is_lone {
            true => 2 * place / self.rows.len(),
            false => self.folds[place] as usize,
        };
        let places = 0..self.rows.len();
        let folds = places.clone().map(fold_of).max().map_or(0, |last| last + 1);
        // The last leaves no fold out.
        let mut weights = try_par_map(0..=folds, |fold| {
            self.weights(&Vec::from_iter(places.clone().filter(|&it| fold_of(it) != fold)))
        })?;
        let mut blended = self.constant.repeat(self.rows.len());
        for (place, out) in blended.chunks_mut(self.constant.len()).enumerate() {
            self.blend(place, &weights[fold_of(place)], out);
        }
        Ok((weights.pop().unwrap_or_default(), blended))
    }

    /// What these scores of the held-out rows predict, and their loss.
    pub(crate) fn assess(&self, scores: &[f64]) -> (Vec<f64>, f64) {
        let values = self.outcome.finish(scores.into());
        let loss = self.outcome.loss(&self.response, &self.rows, &values);
        (values, loss)
    }

    /// The weights that are best for the rows at these `places`.
    fn weights(&self, places: &[usize]) -> Result<Vec<f64>, Error> {
        let count = self.scores.len();
        let even = vec![1.0 / count as f64; count];
        if places.is_empty() || count == 0 {
            return Ok(even);
        }
        let places = Vec::from_iter(
            places
                .iter()
                .copied()
                .step_by((places.len() * self.constant.len()).div_ceil(MOST_SCORES)),
        );
        // It is worth a few rows, and so matters only where the families agree or the rows are few.
        let ridge = 4.0 * self.dispersion(&places, &even);
        let objective = |weights: &[f64], gradient: &mut [f64]| {
            let mut value = self.loss(&places, weights, gradient);
            for (gradient, (weight, even)) in gradient.iter_mut().zip(weights.iter().zip(&even)) {
                value += ridge * (weight - even).powi(2) / 2.0;
                *gradient = (*gradient + ridge * (weight - even)) / places.len() as f64;
            }
            value / places.len() as f64
        };
        let positive = Set::Box { lower: vec![0.0; count], upper: vec![f64::INFINITY; count] };
        let limits = Limits { iterations: Some(30), ..Limits::default() };
        let descent = Descent::lbfgs(5).within(positive).tolerance(1e-5 * ridge);
        Ok(descent.minimise(objective, &even, &Monitor::new(limits, None, 1))?.x)
    }

    /// Writes the blend's scores for the row at one place.
    fn blend(&self, place: usize, weights: &[f64], out: &mut [f64]) {
        for (output, (out, constant)) in out.iter_mut().zip(&self.constant).enumerate() {
            let at = place * self.constant.len() + output;
            let terms = self.scores.iter().zip(weights).map(|(it, w)| w * (it[at] - constant));
            *out = constant + terms.sum::<f64>();
        }
    }

    fn loss(&self, places: &[usize], weights: &[f64], gradient: &mut [f64]) -> f64 {
        let (mut sum, mut blended) = (0.0, self.constant.to_vec());
        for &place in places {
            self.blend(place, weights, &mut blended);
            sum += self.response.loss(self.rows[place], &mut blended);
            for (gradient, scores) in gradient.iter_mut().zip(&self.scores) {
                let offsets = scores[place * blended.len()..].iter().zip(&self.constant);
                *gradient += offsets.zip(&blended).map(|((s, b), g)| g * (s - b)).sum::<f64>();
            }
        }
        sum
    }

    /// The variance of a regression's residuals, and 1 for classes.
    fn dispersion(&self, places: &[usize], weights: &[f64]) -> f64 {
        let square = |&place: &usize| {
            let (mut blended, row) = ([0.0], self.rows[place]);
            self.blend(place, weights, &mut blended);
            self.response.weights[row] * (blended[0] - self.response.targets[row]).powi(2)
        };
        match self.outcome.is_regression() {
            true => places.iter().map(square).sum::<f64>() / places.len() as f64,
            false => 1.0,
        }
    }
}
