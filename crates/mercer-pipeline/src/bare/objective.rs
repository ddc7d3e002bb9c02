//! What a [`Network`](super::Network) minimises. On any rows, it is
//!
//! ```text
//! (Σ weightᵢ·lossᵢ + ½α‖W‖²) / Σ weightᵢ,    where W leaves out the biases
//! ```

use mercer_linalg::MatrixView;
use mercer_linalg::simd::{sum_of_terms, vectorized};
use mercer_nn::{Float, Tensor, loss};

use super::network::{Link, Shape};

/// What a network is to learn.
#[derive(Clone, Copy, Debug)]
pub struct Lesson<'a> {
    /// One point a row.
    pub x: MatrixView<'a>,
    /// Row after row, one for each output. Under softmax, only the number of the row's class.
    pub targets: &'a [f64],
    /// One for each row.
    pub weights: &'a [f64],
    /// α.
    pub penalty: f64,
}

impl Shape {
    pub(super) fn target_count(&self) -> usize {
        if self.link == Link::Softmax { 1 } else { self.output_count() }
    }

    /// On these rows. It writes its gradient.
    pub(super) fn objective<T: Float>(
        &self,
        weights: &[T],
        lesson: Lesson<'_>,
        rows: &[usize],
        gradient: &mut [T],
    ) -> Result<f64, mercer_nn::Error> {
        let total: f64 = rows.iter().map(|&row| lesson.weights[row]).sum();
        let layers: Vec<_> =
            self.layers(weights)?.into_iter().map(|layer| layer.map(Tensor::tracked)).collect();
        let (mut value, mut rest) = (0.0, &mut *gradient);
        for (tensor, penalty) in layers.iter().flat_map(|it| it.iter().zip([lesson.penalty, 0.0])) {
            let (own, factor) = (tensor.values(), T::from_f64(penalty / total));
            value += 0.5 * penalty / total * squared_norm(own);
            let slopes = rest.split_off_mut(..own.len()).unwrap_or_default();
            slopes.iter_mut().zip(own).for_each(|(slope, &weight)| *slope = factor * weight);
        }
        for rows in rows.chunks(self.batch_size()) {
            let loss = self.loss(&self.scores(&layers, lesson.x, rows)?, lesson, rows, total)?;
            value += loss.item()?.into();
            let (found, mut rest) = (loss.backward()?, &mut *gradient);
            for more in layers.iter().flatten().map(|tensor| found.dense(tensor)) {
                let slopes = rest.split_off_mut(..more.values().len()).unwrap_or_default();
                slopes.iter_mut().zip(more.values()).for_each(|(slope, &more)| *slope += more);
            }
        }
        Ok(value)
    }

    /// Σ weightᵢ·lossᵢ over these rows, divided by `total`.
    fn loss<T: Float>(
        &self,
        scores: &Tensor<T>,
        lesson: Lesson<'_>,
        rows: &[usize],
        total: f64,
    ) -> Result<Tensor<T>, mercer_nn::Error> {
        let width = self.target_count();
        // The library's losses are means over the rows and the outputs.
        let scale = (rows.len() * width) as f64 / total;
        let weights: Vec<T> =
            rows.iter().map(|&row| T::from_f64(scale * lesson.weights[row])).collect();
        let targets = rows.iter().flat_map(|&row| &lesson.targets[row * width..][..width]);
        let targets: Vec<f64> = targets.copied().collect();
        let tensor = |values: &[f64]| Tensor::<T>::new(scores.shape(), &narrowed(values));
        match self.link {
            Link::Softmax => {
                let classes: Vec<_> = targets.iter().map(|&class| class as usize).collect();
                loss::cross_entropy(scores, &classes, Some(&weights))
            }
            Link::Logistic => loss::logistic(scores, &tensor(&targets)?, Some(&weights)),
            Link::Identity => {
                Ok(loss::quadratic(scores, &tensor(&targets)?, Some(&weights))?.scale(0.5)?)
            }
            Link::Exp => {
                let least = |&t: &f64| if t > 0.0 { t - t * t.ln() } else { 0.0 };
                let least = tensor(&targets.iter().map(least).collect::<Vec<_>>())?;
                let losses = scores.exp()?.sub(&scores.mul(&tensor(&targets)?)?)?.sub(&least)?;
                Ok(losses.mul(&Tensor::new(&[rows.len(), 1], &weights)?)?.mean_all()?)
            }
        }
    }
}

fn squared_norm<T: Float>(values: &[T]) -> f64 {
    vectorized(
        #[inline(always)]
        || sum_of_terms(values, values, |x, z| x * z),
    )
}

pub(super) fn narrowed<T: Float>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::from_f64(value)).collect()
}
