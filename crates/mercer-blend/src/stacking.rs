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

use mercer_monitor::{Limits, Monitor};
use mercer_nn::table::{Response, knob};
use mercer_optim::descent::{Descent, Set};

use crate::Error;

/// More rows than this do not move a few weights.
const MOST_ROWS: usize = 40_000;

pub(crate) struct Stack<'a> {
    /// With the blend's link.
    pub(crate) response: &'a Response,
    pub(crate) rows: &'a [usize],
    pub(crate) constant: &'a [f64],
    /// Each family's, for those rows.
    pub(crate) scores: &'a [Vec<f64>],
}

impl Stack<'_> {
    /// The weights that are best for the rows at these `places`.
    pub(crate) fn weights(&self, places: &[usize]) -> Result<Vec<f64>, Error> {
        let count = self.scores.len();
        let even = vec![1.0 / count as f64; count];
        if places.is_empty() || count == 0 {
            return Ok(even);
        }
        let places =
            Vec::from_iter(places.iter().copied().step_by(places.len().div_ceil(MOST_ROWS)));
        // It is worth a few rows, and so matters only where the families agree or the rows are few.
        let ridge = knob("RIDGE", 4.0) * self.dispersion(&places, &even);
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
    pub(crate) fn blend(&self, place: usize, weights: &[f64], out: &mut [f64]) {
        for (output, (out, constant)) in out.iter_mut().zip(self.constant).enumerate() {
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
            for (gradient, scores) in gradient.iter_mut().zip(self.scores) {
                let offsets = scores[place * blended.len()..].iter().zip(self.constant);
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
        match self.response.link {
            mercer_nn::Link::Identity => {
                places.iter().map(square).sum::<f64>() / places.len() as f64
            }
            _ => 1.0,
        }
    }
}
