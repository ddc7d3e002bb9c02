//! The change of basis that makes the unobserved pairs cost nothing.
//!
//! With the side Y fixed, those pairs and the regularisation give every row x the same term xᵀGx,
//! where G = YᵀY + λI = RᵀR. In terms of Rx and R⁻ᵀy the inner products are as they were, and that
//! term is a plain squared length.

use std::convert::Infallible;

use mercer_linalg::cholesky::Cholesky;
use mercer_linalg::network::{Axis, Gemm, Packed, Start, StridedView};
use mercer_linalg::threads::par_map;

/// Rows whose `f64` copy stays in the cache.
const BLOCK: usize = 64;
/// A fixed number, so that the order of the sums does not depend on the threads.
const MOST_JOBS: usize = 32;

/// YᵀY for rows of this width. It is summed in `f64`, whose rounding is far below any λ.
pub(super) fn gram(rows: &[f32], width: usize) -> Vec<f64> {
    let job = (rows.len() / width).div_ceil(MOST_JOBS).max(4 * BLOCK);
    let part = |rows: &[f32]| {
        let (mut sum, mut wide) = (vec![0.0; width * width], Vec::new());
        for block in rows.chunks(BLOCK * width) {
            wide.clear();
            wide.extend(block.iter().map(|&value| f64::from(value)));
            let block = StridedView::matrix(&wide, wide.len() / width, width);
            let product = Gemm::new(block.transposed(), block).start(Start::Keep);
            product.write(&mut sum, Axis::even(width, width));
        }
        sum
    };
    let mut sum = vec![0.0; width * width];
    for part in par_map(rows.chunks(job * width), part) {
        sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
    }
    sum
}

/// Each is a right factor, for vectors that lie in rows.
pub(super) struct Basis {
    /// Takes y to R⁻ᵀy.
    pub(super) of_fixed: Packed<f32>,
    /// Takes x to Rx.
    pub(super) of_moving: Packed<f32>,
    /// Takes Rx to x.
    pub(super) back: Packed<f32>,
}

impl Basis {
    /// From YᵀY, by Cholesky's factorisation.
    pub(super) fn new(gram: &[f64], width: usize, regularisation: f64) -> Self {
        let triangle = (0..width).flat_map(|row| &gram[row * width..][..=row]).copied().collect();
        let ridge = vec![regularisation; width];
        let Ok(factor) = Cholesky::with_ridge(triangle, &ridge, || Ok::<_, Infallible>(()));
        // Rᵀ and R⁻¹.
        let (mut lower, mut inverse) = (Vec::new(), Vec::new());
        for row in 0..width {
            let mut unit: Vec<_> = (0..width).map(|column| f64::from(column == row)).collect();
            factor.forward(&mut unit);
            inverse.extend(unit.iter().map(|&it| it as f32));
            lower.extend((0..width).map(|column| factor.get(row, column) as f32));
        }
        let [lower, inverse] = [&lower, &inverse].map(|it| StridedView::matrix(it, width, width));
        Self {
            of_fixed: Packed::new(inverse),
            of_moving: Packed::new(lower),
            back: Packed::new(inverse.transposed()),
        }
    }
}

/// Writes, or adds, `rows` times one of the factors of a [`Basis`] to `out`.
pub(super) fn apply(
    factor: &Packed<f32>,
    rows: &[f32],
    start: Start<'_, f32>,
    out: &mut [f32],
    width: usize,
) {
    let count = rows.len() / width;
    let product = Gemm::new(StridedView::matrix(rows, count, width), factor);
    product.start(start).write(out, Axis::even(count, width));
}
