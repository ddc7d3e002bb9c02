//! Losses, each a mean over a batch. `weights` has a sample weight for each row, which multiplies
//! its loss.

use crate::{Error, Float, Tensor, TensorError};

/// The mean of (y − t)² over every entry.
#[doc(alias("mse_loss", "MSELoss"))]
pub fn quadratic<T: Float>(
    y: &Tensor<T>,
    targets: &Tensor<T>,
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    require_same("quadratic loss", y.shape(), targets.shape())?;
    mean(&y.sub(targets)?.square()?, weights)
}

/// The mean of −ln softmax(scores)\[class\]. The last axis has a score for each class.
#[doc(alias = "CrossEntropyLoss")]
pub fn cross_entropy<T: Float>(
    scores: &Tensor<T>,
    classes: &[usize],
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    mean(&scores.cross_entropy(classes)?, weights)
}

/// The mean of −t ln σ(x) − (1 − t) ln(1 − σ(x)) over every score x and its target t.
#[doc(alias = "BCEWithLogitsLoss")]
pub fn logistic<T: Float>(
    scores: &Tensor<T>,
    targets: &Tensor<T>,
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    mean(&scores.logistic_loss(targets)?, weights)
}

/// The mean of eˣ − tx − (t − t ln t), half of Poisson's deviance, over every score x and its count t.
pub fn poisson<T: Float>(
    scores: &Tensor<T>,
    counts: &Tensor<T>,
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    require_same("Poisson loss", scores.shape(), counts.shape())?;
    let least = counts.map(|t| if t > 0.0 { t - t * t.ln() } else { 0.0 }, |t| -t.ln())?;
    mean(&scores.exp()?.sub(&scores.mul(counts)?)?.sub(&least)?, weights)
}

/// Broadcasting a column against a row would silently compare every pair.
fn require_same(loss: &'static str, y: &[usize], targets: &[usize]) -> Result<(), TensorError> {
    if y == targets { Ok(()) } else { Err(TensorError::shapes(loss, y, targets)) }
}

/// A row is all but the last axis, unless there is only one.
fn mean<T: Float>(losses: &Tensor<T>, weights: Option<&[T]>) -> Result<Tensor<T>, Error> {
    let Some(weights) = weights else { return Ok(losses.mean_all()?) };
    let mut shape = losses.shape().to_vec();
    if let [_, .., last] = &mut shape[..] {
        *last = 1;
    }
    let weights = Tensor::new(&shape, weights)
        .map_err(|_| TensorError::shapes("weights", &[weights.len()], &shape))?;
    Ok(losses.mul(&weights)?.mean_all()?)
}
