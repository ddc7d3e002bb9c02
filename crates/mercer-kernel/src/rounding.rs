//! How far a fused kernel value can be from the truth.
//!
//! Each point gets an eᵢ with |computed − true| ≤ eᵢ + eⱼ. With u the unit roundoff and r the
//! roundings that a term goes through, a dot product is off by at most r·u·‖x‖‖z‖, which is at most
//! r·u·(‖x‖² + ‖z‖²)/2: that is what lets the bound fall into one part for each point.

use mercer_linalg::{Panel, Product, Real};

use crate::StandardKernel;
use crate::embedding::Embedding;

/// Covers the terms of second order, which are this small while errors are under `LINEAR_RANGE`.
const SECOND_ORDER: f64 = 1.05;
const LINEAR_RANGE: f64 = 0.01;
/// Single precision is no guide once one kernel value, out of 1, can be off by this.
const USEFUL_ERROR: f64 = 2e-4;
/// Terms in one sum of a prediction with many expansions.
pub(crate) const COMBINED_AT_ONCE: usize = 64;

/// What the bound needs to know of a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// After centring, and with `unseen`.
    pub(crate) squared_norm: f64,
    /// The part of it in columns that the embedding does not have.
    pub(crate) unseen: f64,
    /// Of a sparse point.
    pub(crate) entries: u32,
}

/// eᵢ for a value that is a term of a panel's weighted sum.
pub(crate) fn error<T: Real>(embedding: &Embedding, size: Size) -> f64 {
    error_in_sum::<T>(embedding, size, Panel::<T>::sum_roundings())
}

/// eᵢ for a value that goes through `summing` more roundings.
pub(crate) fn error_in_sum<T: Real>(embedding: &Embedding, size: Size, summing: usize) -> f64 {
    let product = if embedding.is_dense {
        Panel::<T>::dense_roundings(embedding.width)
    } else {
        size.entries as usize
    };
    // Rounding the inputs, the slope and the offsets, and combining them.
    let (r, summing) = (product as f64 + 7.0, summing as f64);
    let (degree, gamma, coef0) = embedding.kernel.parameters();
    let reach = gamma * size.squared_norm + coef0.abs();
    // `exp2` adds 6 roundings and `tanh` 8, half for each point.
    let roundings = match (embedding.kernel, embedding.product) {
        // exp(−a) changes by less than a does.
        (StandardKernel::Rbf { .. }, Product::Dot) => r * reach + (6.0 + summing) / 2.0,
        // a has a relative error, and a·exp(−a) ≤ 0.37. Rounded inputs move √a, and √a·exp(−a) ≤ 0.43.
        (StandardKernel::Rbf { .. }, Product::SquaredDistance) => {
            let inputs = if size_of::<T>() == 4 { 0.86 * reach.sqrt() } else { 0.0 };
            inputs + (0.37 * r + 6.0 + summing) / 2.0
        }
        (StandardKernel::Sigmoid { .. }, _) => (r * reach + 8.0 + summing) / 2.0,
        _ => magnitude(embedding.kernel, size) * (f64::from(degree) * (r + 1.0) + summing) / 2.0,
    };
    let error = SECOND_ORDER * T::ROUNDOFF * roundings;
    let is_exponential = matches!(embedding.kernel, StandardKernel::Rbf { .. });
    if is_exponential && error > LINEAR_RANGE { f64::INFINITY } else { error }
}

/// An m with |K(x, z)| ≤ (m(x) + m(z))/2.
fn magnitude(kernel: StandardKernel, size: Size) -> f64 {
    let (degree, gamma, coef0) = kernel.parameters();
    match kernel {
        StandardKernel::Rbf { .. } | StandardKernel::Sigmoid { .. } => 1.0,
        _ => (gamma * size.squared_norm + coef0.abs()).powf(degree.into()),
    }
}

/// Whether single precision is quicker on these points, near enough, and far inside its range.
pub(crate) fn suits_f32(embedding: &Embedding, sizes: &[Size]) -> bool {
    let largest = sizes.iter().fold(Size::default(), |a, b| Size {
        squared_norm: a.squared_norm.max(b.squared_norm),
        unseen: 0.0,
        entries: a.entries.max(b.entries),
    });
    let magnitude = magnitude(embedding.kernel, largest);
    let (_, gamma, _) = embedding.kernel.parameters();
    // A linear kernel goes through w, and an inverted index is scalar work: neither would gain.
    let gains = embedding.kernel != StandardKernel::Linear
        && (embedding.is_dense || embedding.width <= Panel::<f32>::NARROW);
    gains
        && [magnitude, gamma, largest.squared_norm]
            .iter()
            .all(|value| (1e-12..1e12).contains(value))
        && error::<f32>(embedding, largest) <= USEFUL_ERROR * magnitude
}
