//! Targets, as a generalised linear model has them. Each link is its loss's canonical one, so the
//! loss's gradient in the scores is always the predicted mean less the target.

use crate::Link;

/// The targets of a [`Frame`](super::Frame)'s rows.
#[derive(Clone, Debug)]
pub struct Response {
    /// From scores to means.
    pub link: Link,
    /// The scores of a row: one for each class under a softmax, and otherwise one.
    pub outputs: usize,
    /// The number of a class, or a quantity of about 1 in size.
    pub targets: Vec<f64>,
    /// Sample weights, with a mean of 1.
    pub weights: Vec<f64>,
}

impl Response {
    /// Whether it has a target and a weight for so many rows, and an output for each class.
    pub(super) fn fits(&self, rows: usize) -> bool {
        let classes = 0.0..self.outputs as f64;
        let has_outputs = match self.link {
            Link::Softmax => self.targets.iter().all(|it| classes.contains(it)),
            _ => self.outputs == 1,
        };
        has_outputs && self.targets.len() == rows && self.weights.len() == rows
    }

    /// What an output's mean should be in a row.
    #[inline]
    pub fn wanted(&self, row: usize, output: usize) -> f64 {
        match self.link {
            Link::Softmax => f64::from(self.targets[row] == output as f64),
            _ => self.targets[row],
        }
    }

    /// A row's weighted loss. Its `scores` are overwritten with their gradient.
    #[inline]
    pub fn loss(&self, row: usize, scores: &mut [f64]) -> f64 {
        let (target, score) = (self.targets[row], scores[0]);
        let own = if self.link == Link::Softmax { scores[target as usize] } else { target * score };
        let loss = self.link.to_means(scores) - own;
        for (output, mean) in scores.iter_mut().enumerate() {
            *mean = self.weights[row] * (*mean - self.wanted(row, output));
        }
        self.weights[row] * loss
    }

    /// The constant scores that fit `rows` best.
    pub fn intercepts(&self, rows: &[usize]) -> Vec<f64> {
        let total: f64 = rows.iter().map(|&row| self.weights[row]).sum();
        let intercept = |output| {
            let sum: f64 = rows.iter().map(|&it| self.weights[it] * self.wanted(it, output)).sum();
            // Half a row keeps the score of a class finite in a fold that lacks it.
            match self.link {
                Link::Identity => sum / total,
                Link::Logistic => ((sum + 0.5) / ((total - sum).max(0.0) + 0.5)).ln(),
                Link::Exp | Link::Softmax => ((sum + 0.5) / (total + 0.5)).ln(),
            }
        };
        (0..self.outputs).map(intercept).collect()
    }
}

impl Link {
    /// Turns one row's scores z into means, which are ∇A(z), and returns the log-partition function
    /// A(z). The loss of a target y is A(z) − y·z.
    #[inline]
    pub fn to_means(self, scores: &mut [f64]) -> f64 {
        /// No target of about 1 in size needs more, and the loss stays finite.
        const LARGEST_EXPONENT: f64 = 50.0;
        let z = scores[0];
        match self {
            Self::Identity => z * z / 2.0,
            Self::Exp => {
                scores[0] = z.min(LARGEST_EXPONENT).exp();
                scores[0] * (1.0 + (z - LARGEST_EXPONENT).max(0.0))
            }
            Self::Logistic => {
                let odds = (-z.abs()).exp();
                scores[0] = if z < 0.0 { odds } else { 1.0 } / (1.0 + odds);
                z.max(0.0) + (1.0 + odds).ln()
            }
            Self::Softmax => {
                let largest = scores.iter().copied().fold(z, f64::max);
                scores.iter_mut().for_each(|it| *it = (*it - largest).exp());
                let total: f64 = scores.iter().sum();
                scores.iter_mut().for_each(|it| *it /= total);
                largest + total.ln()
            }
        }
    }

    /// The variance function: the loss's second derivative in a score that has this `mean`.
    #[inline]
    pub fn variance(self, mean: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Exp => mean,
            Self::Logistic | Self::Softmax => mean * (1.0 - mean),
        }
    }
}
