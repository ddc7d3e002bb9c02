//! Falkon's preconditioner (Rudi, Carratino and Rosasco 2017): the Hessian as it would be if the
//! landmarks stood for all the rows.
//!
//! With a curvature Dⱼ at each landmark, that takes coefficients α to (DK_mm + λI)α. It is the
//! Hessian itself for one problem of one output, if every row is a landmark.

use mercer_linalg::cholesky::Cholesky;
use mercer_monitor::Monitor;

use super::basis::Basis;
use super::functions::Functions;
use crate::Status;

/// λ/D is at most this times the kernel's scale, or Kα below would be lost to cancellation.
const LARGEST_RIDGE: f64 = 1e4;

pub(super) struct Preconditioner {
    /// Of K_mm + λD⁻¹.
    factor: Cholesky,
    /// λD⁻¹.
    ridge: Vec<f64>,
    lambda: f64,
}

impl Preconditioner {
    /// From each row's weight times its loss's curvature.
    pub(super) fn new(
        basis: &Basis<'_>,
        curvatures: &[f64],
        lambda: f64,
        monitor: &Monitor<'_>,
    ) -> Result<Self, Status> {
        let mean = curvatures.iter().sum::<f64>() / curvatures.len() as f64;
        let others = curvatures.len() as f64 / basis.places.len() as f64 - 1.0;
        let ridge = |&place: &usize| {
            // The other rows that a landmark stands for are only partly like it.
            let curvature = curvatures[place] + others * (0.4 * curvatures[place] + 0.6 * mean);
            (lambda / curvature.max(0.0)).min(LARGEST_RIDGE * basis.scale)
        };
        let ridge: Vec<f64> = basis.places.iter().map(ridge).collect();
        Ok(Self { factor: basis.factorise(&ridge, monitor)?, ridge, lambda })
    }

    /// Solves (K_mm + λD⁻¹)α = D⁻¹r, which also gives K_mm·α.
    pub(super) fn solve(&self, residual: &Functions) -> Functions {
        let ridge = || self.ridge.iter().cycle();
        let scaled = residual.coefficients.iter().zip(ridge());
        let mut values: Vec<f64> = scaled.map(|(r, ridge)| r * (ridge / self.lambda)).collect();
        let coefficients = self.factor.solve(&values);
        for ((value, coefficient), ridge) in values.iter_mut().zip(&coefficients).zip(ridge()) {
            *value -= ridge * coefficient;
        }
        Functions { coefficients, values, size: residual.size }
    }
}
