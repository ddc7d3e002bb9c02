//! The losses. Each is the negative log-likelihood of a target y under a canonical link, so its
//! gradient in a row's scores is μ − y, where μ is the mean that the scores predict.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    /// ½(s − y)².
    Squared,
    /// ln(1 + eˢ) − ys, for y in {0, 1}.
    Logistic,
    /// ln Σeˢ − y·s, for a one-hot y over so many classes.
    Softmax(usize),
}

impl Loss {
    /// The scores, and the targets, that a row has.
    pub(crate) fn outputs(self) -> usize {
        if let Self::Softmax(classes) = self { classes } else { 1 }
    }

    pub(crate) fn value(self, scores: &[f64], targets: &[f64]) -> f64 {
        let (s, y) = (scores[0], targets[0]);
        match self {
            Self::Squared => 0.5 * (s - y) * (s - y),
            Self::Logistic => (s.max(0.0) - y * s) + (-s.abs()).exp().ln_1p(),
            Self::Softmax(_) => log_sum_exp(scores) - dot(scores, targets),
        }
    }

    /// Turns scores into μ.
    pub(crate) fn to_means(self, scores: &mut [f64]) {
        match self {
            Self::Squared => {}
            Self::Logistic => scores[0] = 1.0 / (1.0 + (-scores[0]).exp()),
            Self::Softmax(_) => {
                let normaliser = log_sum_exp(scores);
                scores.iter_mut().for_each(|score| *score = (*score - normaliser).exp());
            }
        }
    }

    /// Multiplies `change` by the Hessian in the scores, which for softmax is diag(μ) − μμᵀ.
    pub(crate) fn apply_hessian(self, means: &[f64], change: &mut [f64]) {
        if let Self::Softmax(_) = self {
            let shared = dot(means, change);
            change.iter_mut().zip(means).for_each(|(it, mean)| *it = mean * (*it - shared));
        } else {
            change[0] *= self.curvature(means);
        }
    }

    /// The mean of that Hessian's eigenvalues, but for softmax's one that is always 0.
    pub(crate) fn curvature(self, means: &[f64]) -> f64 {
        match self {
            Self::Squared => 1.0,
            Self::Logistic => means[0] * (1.0 - means[0]),
            Self::Softmax(classes) => (1.0 - dot(means, means)) / (classes - 1) as f64,
        }
    }
}

fn dot(x: &[f64], z: &[f64]) -> f64 {
    x.iter().zip(z).map(|(x, z)| x * z).sum()
}

fn log_sum_exp(scores: &[f64]) -> f64 {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    highest + scores.iter().map(|score| (score - highest).exp()).sum::<f64>().ln()
}
