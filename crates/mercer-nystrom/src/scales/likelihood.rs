//! The marginal likelihood of a Gaussian process, and its gradient.
//!
//! With n rows, m targets for each, and A = signal·K + noise·diag(1/weights):
//!
//! ```text
//! loss = (Σ yᵀA⁻¹y / m + ln det A) / 2n         G = ∂loss/∂A = (A⁻¹ − Σ ααᵀ / m) / 2n,  α = A⁻¹y
//! ∂loss/∂ln sⱼ = Σᵢₖ Wᵢₖ(xᵢⱼ − xₖⱼ)²             W = signal · G ∘ k′(r)/r
//! ```
//!
//! That sum is 2·xⱼᵀ(diag(W·1) − W)xⱼ, so one GEMM gives it for every feature.

use std::convert::Infallible;

use mercer_kernel::StandardKernel;
use mercer_linalg::cholesky::{Cholesky, start_of};
use mercer_linalg::network::{Float, Gemm, Start, StridedView};
use mercer_linalg::simd::{dot, sum_of_terms, vectorized};
use mercer_linalg::{Curve, Formula, Panel, Points, Product};

use super::batches::Batch;

/// Laplace's k′(r)/r has a pole at 0, where a pair's true share of the gradient is at most r.
const LEAST_DISTANCE: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(super) struct Variances {
    pub(super) signal: f64,
    pub(super) noise: f64,
}

/// With respect to the logarithm of each.
pub(super) struct Gradient {
    pub(super) signal: f64,
    pub(super) noise: f64,
    /// One for each of the batch's features.
    pub(super) scales: Vec<f64>,
}

pub(super) fn negative_log_likelihood(
    kernel: StandardKernel,
    batch: &Batch,
    Variances { signal, noise }: Variances,
) -> (f64, Gradient) {
    let count = batch.weights.len();
    let (values, derivatives) = values_and_derivatives(kernel, squared_distances(batch));
    let noises: Vec<f64> = batch.weights.iter().map(|weight| (noise / weight).min(1e100)).collect();
    let mut triangle = Vec::with_capacity(start_of(count));
    for (row, values) in values.chunks(count).enumerate() {
        triangle.extend(values[..=row].iter().map(|value| signal * value));
    }
    let Ok(factor) = Cholesky::with_ridge::<Infallible>(triangle, &noises, || Ok(()));

    let outputs = batch.targets.len() / count;
    let (mut g, mut alphas) = (factor.inverse(), vec![0.0; batch.targets.len()]);
    let targets = StridedView::matrix(&batch.targets, count, outputs);
    Gemm::new(StridedView::matrix(&g, count, count), targets).par_write(&mut alphas, outputs);
    let loss = dot(&batch.targets, &alphas) / outputs as f64 + factor.log_determinant();
    let negated: Vec<f64> = alphas.iter().map(|alpha| -alpha / outputs as f64).collect();
    let [left, right] = [&negated, &alphas].map(|it| StridedView::matrix(it, count, outputs));
    Gemm::new(left, right.transposed()).start(Start::Keep).par_write(&mut g, count);

    let share = 0.5 / count as f64;
    let gradient = Gradient {
        signal: share
            * signal
            * vectorized(
                #[inline(always)]
                || dot(&g, &values),
            ),
        noise: share * (0..count).map(|row| g[row * count + row] * noises[row]).sum::<f64>(),
        scales: weighted_squares(batch, g, &derivatives, share * signal),
    };
    (share * loss, gradient)
}

fn squared_distances(batch: &Batch) -> Vec<f64> {
    let count = batch.weights.len();
    let points = Points::dense(batch.features.len(), batch.x.clone(), vec![0.0; count]);
    let formula = Formula { product: Product::SquaredDistance, slope: 1.0, curve: Curve::Power(1) };
    let (rows, mut all) = (Vec::from_iter(0..count as u32), vec![0.0; count * count]);
    for columns in rows.chunks(Panel::<f64>::CAPACITY) {
        let panel = Panel::pack(formula, &points, columns);
        panel.fill(&points, &rows, &mut all[columns[0] as usize..], count);
    }
    all
}

/// k(r) and k′(r)/r, from r².
fn values_and_derivatives(kernel: StandardKernel, mut values: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
    let mut derivatives = vec![0.0; values.len()];
    let pairs = values.iter_mut().zip(&mut derivatives);
    vectorized(
        #[inline(always)]
        || match kernel {
            StandardKernel::Laplace { .. } => {
                for (value, derivative) in pairs {
                    let r = value.sqrt();
                    *value = (-r).exp_nonpositive();
                    *derivative = if r > LEAST_DISTANCE { -*value / r } else { 0.0 };
                }
            }
            StandardKernel::Matern { .. } => {
                for (value, derivative) in pairs {
                    let s = (5.0 * *value).sqrt();
                    let decay = (-s).exp_nonpositive();
                    *value = (1.0 + s + s * s * (1.0 / 3.0)) * decay;
                    *derivative = -5.0 / 3.0 * (1.0 + s) * decay;
                }
            }
            _ => {
                for (value, derivative) in pairs {
                    *value = (-*value).exp_nonpositive();
                    *derivative = -2.0 * *value;
                }
            }
        },
    );
    (values, derivatives)
}

/// Σᵢₖ Wᵢₖ(xᵢⱼ − xₖⱼ)² for each feature j, where W = `factor` · `w` ∘ `derivatives`.
fn weighted_squares(batch: &Batch, mut w: Vec<f64>, derivatives: &[f64], factor: f64) -> Vec<f64> {
    let (count, width) = (batch.weights.len(), batch.features.len());
    let (mut products, mut sums) = (vec![0.0; count * width], vec![0.0; width]);
    if width == 0 {
        return sums;
    }
    // With each row's sum taken from its diagonal, W is minus a graph Laplacian.
    vectorized(
        #[inline(always)]
        || {
            for (row, (w, derivatives)) in
                w.chunks_mut(count).zip(derivatives.chunks(count)).enumerate()
            {
                w.iter_mut().zip(derivatives).for_each(|(w, derivative)| *w *= derivative);
                w[row] -= sum_of_terms(w, w, |w, _| w);
            }
        },
    );
    let x = StridedView::matrix(&batch.x, count, width);
    Gemm::new(StridedView::matrix(&w, count, count), x).par_write(&mut products, width);
    for (x, products) in batch.x.chunks(width).zip(products.chunks(width)) {
        for ((sum, x), product) in sums.iter_mut().zip(x).zip(products) {
            *sum -= 2.0 * factor * x * product;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use mercer_kernel::{Kernel, Laplace, Matern, Rbf, Row};
    use mercer_optim::descent::check_gradient;

    use super::*;

    fn kernels() -> [StandardKernel; 3] {
        [Laplace::new(1.0).into(), Matern::new(1.0).into(), Rbf::new(1.0).into()]
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        // More rows than a panel holds, some of them equal, with two targets each.
        let wave = |at: usize| (at as f64).powi(2).sin();
        let batch = Batch {
            features: vec![0, 1, 2],
            x: (0..3 * 140).map(|at| wave(at % 390)).collect(),
            targets: (0..2 * 140).map(|at| wave(at + 1000)).collect(),
            weights: (0..140).map(|at| 1.0 + 0.5 * wave(at)).collect(),
        };
        for kernel in kernels() {
            let loss = |logs: &[f64], out: &mut [f64]| {
                let mut batch = batch.clone();
                batch.x.iter_mut().zip(logs[2..].iter().cycle()).for_each(|(x, s)| *x *= s.exp());
                let variances = Variances { signal: logs[0].exp(), noise: logs[1].exp() };
                let (loss, gradient) = negative_log_likelihood(kernel, &batch, variances);
                out.copy_from_slice(
                    &[vec![gradient.signal, gradient.noise], gradient.scales].concat(),
                );
                loss
            };
            let mismatches = check_gradient(loss, &[0.3, -1.2, 0.4, -0.7, 0.1]).unwrap();
            assert!(mismatches.is_empty(), "{kernel:?}: {mismatches:?}");
        }
    }

    #[test]
    fn two_rows_have_the_density_of_a_bivariate_normal() {
        let (x, y) = (vec![0.0, 0.7], vec![1.0, -0.5]);
        let batch = Batch { features: vec![0], x, targets: y, weights: vec![1.0, 0.5] };
        for kernel in kernels() {
            let covariance = 2.0 * kernel.value(Row::from(&[0.0][..]), Row::from(&[0.7][..]));
            let determinant = 2.3 * 2.6 - covariance * covariance;
            let form = (2.6 + covariance + 2.3 * 0.25) / determinant;
            let variances = Variances { signal: 2.0, noise: 0.3 };
            let (loss, _) = negative_log_likelihood(kernel, &batch, variances);
            assert!((loss - (form + determinant.ln()) / 4.0).abs() < 1e-14, "{kernel:?}");
        }
    }
}
