//! How far a fused kernel value can be from the truth.
//!
//! Each point gets an eᵢ with |computed − true| ≤ eᵢ + eⱼ. With u the unit roundoff and r the
//! roundings that a term goes through, a dot product is off by at most r·u·‖x‖‖z‖, which is at most
//! r·u·(‖x‖² + ‖z‖²)/2: that is what lets the bound fall into one part for each point.

use mercer_linalg::{Panel, Product, Real};

use crate::StandardKernel;
use crate::embedding::{Embedding, Layout};

/// Covers the terms of second order, which are this small while errors are under `LINEAR_RANGE`.
const SECOND_ORDER: f64 = 1.05;
const LINEAR_RANGE: f64 = 0.01;
/// Terms in one sum of a prediction with many expansions.
pub(crate) const COMBINED_AT_ONCE: usize = 64;

/// What the bound needs to know of a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// After centring, and with `unseen`.
    pub(crate) squared_norm: f64,
    /// The part of it in columns that the embedding does not have.
    pub(crate) unseen: f64,
    /// How far it moved in being snapped to a grid.
    pub(crate) off_grid: f64,
    /// Of a sparse point.
    pub(crate) entries: u32,
}

impl Size {
    /// Whether it lost no more on its grid than it would in single precision.
    pub(crate) fn is_on_grid(self) -> bool {
        self.off_grid <= 1e-5 * self.squared_norm.sqrt()
    }
}

/// eᵢ for a value that is a term of a panel's weighted sum.
pub(crate) fn error<T: Real>(embedding: &Embedding, size: Size) -> f64 {
    error_in_sum::<T>(embedding, size, Panel::<T>::sum_roundings())
}

/// eᵢ for a value that goes through `summing` more roundings.
pub(crate) fn error_in_sum<T: Real>(embedding: &Embedding, size: Size, summing: usize) -> f64 {
    let width = embedding.packed_width::<T>();
    let product = match embedding.layout {
        Layout::Sparse(_) | Layout::Indicators(_) => size.entries as usize,
        _ => Panel::<T>::dense_roundings(embedding.formula().product, width),
    };
    // Rounding the inputs, the slope and the offsets, and combining them.
    let (r, summing) = (product as f64 + 7.0, summing as f64);
    let (degree, gamma, coef0) = embedding.kernel.parameters();
    let reach = gamma * size.squared_norm + coef0.abs();
    // The squared norm is itself a sum in `f64`, in eight parts.
    let in_norm = (size.entries as usize).max(embedding.centre.len() / 8);
    let r = r + in_norm as f64 * f64::ROUNDOFF / T::ROUNDOFF;
    // `exp2` adds 6 roundings and `tanh` 8, half for each point.
    let roundings = match (embedding.kernel, embedding.takes_differences()) {
        // The factors and their products take fewer than r roundings, and each exponent a few in `f64`.
        _ if matches!(embedding.layout, Layout::Indicators(_)) => {
            r + 8.0 * reach * f64::ROUNDOFF / T::ROUNDOFF + summing / 2.0
        }
        // exp(−a) changes by less than a does.
        (StandardKernel::Rbf { .. }, false) => r * reach + (6.0 + summing) / 2.0,
        // a has a relative error, and a·exp(−a) ≤ 0.37. Rounded inputs move √a, and √a·exp(−a) ≤ 0.43.
        (StandardKernel::Rbf { .. }, true) => {
            let inputs = if size_of::<T>() == 4 { 0.86 * reach.sqrt() } else { 0.0 };
            inputs + (0.37 * r + 6.0 + summing) / 2.0
        }
        // Both are functions k of the distance d, with |k′| ≤ 1 and |d·k′| ≤ 0.62, which take
        // 16 roundings. d has half the relative error of d², and rounded inputs move d itself.
        (StandardKernel::Laplace { .. } | StandardKernel::Matern { .. }, _) => {
            let inputs = if size_of::<T>() == 4 { reach.sqrt() } else { 0.0 };
            // Sparse points put 2r·u·reach each into a d² of at least `CLOSE` times their reaches.
            let cancellation = match embedding.layout {
                Layout::Sparse(_) => (reach / Product::CLOSE).sqrt().min(Product::CLOSE.recip()),
                _ => 0.0,
            };
            inputs + (0.31 + cancellation) * r + (16.0 + summing) / 2.0
        }
        (StandardKernel::Sigmoid { .. }, _) => (r * reach + 8.0 + summing) / 2.0,
        _ => magnitude(embedding.kernel, size) * (f64::from(degree) * (r + 1.0) + summing) / 2.0,
    };
    let error = SECOND_ORDER * (T::ROUNDOFF * roundings + 0.86 * gamma.sqrt() * size.off_grid);
    if embedding.kernel.is_radial() && error > LINEAR_RANGE { f64::INFINITY } else { error }
}

/// Whether the bound holds even when multiplied by K(x, z): whether all error is in an exponent.
pub(crate) fn is_relative(embedding: &Embedding, size: Size) -> bool {
    matches!(embedding.kernel, StandardKernel::Rbf { .. })
        && !embedding.takes_differences()
        && size.off_grid == 0.0
}

/// An m with |K(x, z)| ≤ (m(x) + m(z))/2.
pub(crate) fn magnitude(kernel: StandardKernel, size: Size) -> f64 {
    let (degree, gamma, coef0) = kernel.parameters();
    match kernel {
        StandardKernel::Sigmoid { .. } => 1.0,
        _ if kernel.is_radial() => 1.0,
        _ => (gamma * size.squared_norm + coef0.abs()).powf(degree.into()),
    }
}
