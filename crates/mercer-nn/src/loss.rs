//! Losses, each a mean over a batch. `weights` has one number for each row, which multiplies its
//! loss.

use mercer_autograd::Error as TensorError;

use crate::{Error, Float, Tensor};

/// The mean of (y − t)² over every entry.
pub fn quadratic<T: Float>(
    y: &Tensor<T>,
    targets: &Tensor<T>,
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    // Broadcasting a column against a row would silently compare every pair.
    if y.shape() != targets.shape() {
        return Err(TensorError::shapes("quadratic loss", y.shape(), targets.shape()).into());
    }
    mean(&y.sub(targets)?.square()?, weights)
}

/// The mean of −ln softmax(scores)\[class\]. The last axis has a score for each class.
pub fn cross_entropy<T: Float>(
    scores: &Tensor<T>,
    classes: &[usize],
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    mean(&scores.cross_entropy(classes)?, weights)
}

/// The mean of −t ln σ(x) − (1 − t) ln(1 − σ(x)) over every score x and its target t.
pub fn logistic<T: Float>(
    scores: &Tensor<T>,
    targets: &Tensor<T>,
    weights: Option<&[T]>,
) -> Result<Tensor<T>, Error> {
    mean(&scores.logistic_loss(targets)?, weights)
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
