//! From the user's targets to a response, and from scores back to predictions.

use mercer_data::{Affine, TargetScale};
use mercer_nn::Link;
use mercer_nn::table::Response;
use serde::{Deserialize, Serialize};

/// How the members' scores stand to the user's targets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) link: Link,
    /// The scores of a row.
    pub(crate) outputs: usize,
    /// From a regression's targets to the response's.
    map: Affine,
    /// No logit, and no mean on the response's scale, lies outside these.
    bounds: [f64; 2],
}

impl Outcome {
    pub(crate) fn of_classes(count: usize) -> Self {
        let (link, outputs) = if count == 2 { (Link::Logistic, 1) } else { (Link::Softmax, count) };
        Self { link, outputs, map: Affine::IDENTITY, bounds: [-100.0, 100.0] }
    }

    /// A skewed positive target gets the log link, under which effects multiply.
    pub(crate) fn of_numbers(targets: &[f64], standard: Affine) -> Self {
        let (link, map) = match TargetScale::fitting(targets) {
            TargetScale::Linear => (Link::Identity, standard),
            _ => (Link::Exp, Affine { shift: 0.0, divisor: standard.shift }),
        };
        let ends = |[low, high]: [f64; 2], &it: &f64| [low.min(it), high.max(it)];
        let [low, high] = targets.iter().fold([f64::INFINITY, f64::NEG_INFINITY], ends);
        let floor = if low < 0.0 { f64::NEG_INFINITY } else { map.apply(0.0) };
        let [low, high] = [low, high].map(|it| map.apply(it));
        Self { link, outputs: 1, map, bounds: [(2.0 * low - high).max(floor), 2.0 * high - low] }
    }

    pub(crate) fn is_regression(self) -> bool {
        self.link.is_regression()
    }

    pub(crate) fn scale(self, target: f64) -> f64 {
        self.map.apply(target)
    }

    /// The link of the blend. A regression's means are blended under the squared error.
    pub(crate) fn stacking_link(self) -> Link {
        if self.is_regression() { Link::Identity } else { self.link }
    }

    /// From a member's scores to the blend's.
    pub(crate) fn for_stacking(self, mut scores: Vec<f64>) -> Vec<f64> {
        for score in &mut scores {
            *score = self.bounded(if self.link == Link::Exp { score.exp() } else { *score });
        }
        scores
    }

    /// From the blend's scores to predictions, or to the probability of each class.
    pub(crate) fn finish(self, mut scores: Vec<f64>) -> Vec<f64> {
        match self.link {
            Link::Identity | Link::Exp => {
                let least = if self.bounds[0] >= self.scale(0.0) { 0.0 } else { f64::MIN };
                let unscaled = |it| self.map.undo(self.bounded(it)).max(least).min(f64::MAX);
                scores.into_iter().map(unscaled).collect()
            }
            // 1 − p would round a small probability to 0.
            Link::Logistic => {
                scores.into_iter().flat_map(|z| [z, -z].map(|z| 1.0 / (1.0 + z.exp()))).collect()
            }
            Link::Softmax => {
                scores.chunks_mut(self.outputs).for_each(|row| _ = self.link.to_means(row));
                scores
            }
        }
    }

    /// The mean squared error in the user's units, or the log loss.
    pub(crate) fn loss(self, response: &Response, rows: &[usize], finished: &[f64]) -> f64 {
        let loss = |(&row, values): (&usize, &[f64])| {
            let target = response.targets[row];
            response.weights[row]
                * match self.is_regression() {
                    true => (values[0] - self.map.undo(target)).powi(2),
                    false => -values[target as usize].ln(),
                }
        };
        let total: f64 = rows.iter().map(|&row| response.weights[row]).sum();
        rows.iter().zip(finished.chunks(finished.len() / rows.len())).map(loss).sum::<f64>() / total
    }

    fn bounded(self, score: f64) -> f64 {
        score.max(self.bounds[0]).min(self.bounds[1])
    }
}
