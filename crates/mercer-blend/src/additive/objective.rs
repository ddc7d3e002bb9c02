//! The penalised loss, and its descent. Within a basis the Hessian is tridiagonal, and those blocks
//! are the preconditioner.

use std::ops::ControlFlow;

use mercer_monitor::{Limits, Monitor};
use mercer_nn::table::{Lookups, Response};
use mercer_optim::descent::Descent;

use super::prior::Prior;
use super::score;
use super::tridiagonal::{Factor, Tridiagonal};
use crate::Error;

pub(super) struct Objective<'a> {
    pub(super) lookups: &'a Lookups,
    pub(super) response: &'a Response,
    pub(super) rows: &'a [usize],
    /// The coefficients of one output.
    pub(super) size: usize,
}

impl Objective<'_> {
    fn scores(&self, at: usize, coefficients: &[f64], out: &mut [f64]) {
        for (out, own) in out.iter_mut().zip(coefficients.chunks(self.size)) {
            *out = score(self.lookups, at, own);
        }
    }

    /// Each output's Hessian within the bases, and the sum of the squared residuals over the
    /// mean of the variance function.
    pub(super) fn curvature(
        &self,
        coefficients: &[f64],
        priors: &[Prior],
    ) -> (Vec<Tridiagonal>, f64) {
        let Response { link, outputs, weights, .. } = self.response;
        let (mut hessians, mut means) =
            (vec![Tridiagonal::zeros(self.size); *outputs], vec![0.0; *outputs]);
        let (mut squares, mut variances) = (0.0, 0.0);
        for (at, &row) in self.rows.iter().enumerate() {
            self.scores(at, coefficients, &mut means);
            link.to_means(&mut means);
            squares += weights[row] * (means[0] - self.response.targets[row]).powi(2);
            variances += weights[row] * link.variance(means[0]);
            for (hessian, &mean) in hessians.iter_mut().zip(&means) {
                let (weight, mut last) = (weights[row] * link.variance(mean), (u32::MAX, 0.0));
                for &(slot, value) in self.lookups.row(at) {
                    let before = if last.0.wrapping_add(1) == slot { last.1 } else { 0.0 };
                    hessian.diagonal[slot as usize] += weight * f64::from(value * value);
                    hessian.below[slot as usize] += weight * f64::from(value * before);
                    last = (slot, value);
                }
                hessian.diagonal[self.size - 1] += weight;
            }
        }
        for Prior { slots, is_smooth, .. } in priors {
            let apart = slots.start..if *is_smooth { slots.start + 1 } else { slots.end };
            hessians.iter_mut().for_each(|it| it.below[apart.clone()].fill(0.0));
        }
        (hessians, squares / variances * self.rows.len() as f64)
    }

    /// The penalised loss. It adds its gradient to what is there.
    fn value(&self, coefficients: &[f64], penalty: &Tridiagonal, gradient: &mut [f64]) -> f64 {
        let (mut value, mut scores) = (0.0, vec![0.0; self.response.outputs]);
        for (at, &row) in self.rows.iter().enumerate() {
            self.scores(at, coefficients, &mut scores);
            value += self.response.loss(row, &mut scores);
            for (gradient, residual) in gradient.chunks_mut(self.size).zip(&scores) {
                for &(slot, value) in self.lookups.row(at) {
                    gradient[slot as usize] += residual * f64::from(value);
                }
                gradient[self.size - 1] += residual;
            }
        }
        for (own, gradient) in coefficients.chunks(self.size).zip(gradient.chunks_mut(self.size)) {
            for (k, gradient) in gradient.iter_mut().enumerate() {
                let pull = penalty.times(own, k);
                value += own[k] * pull / 2.0;
                *gradient += pull;
            }
        }
        value
    }

    /// So many `steps` on u, where β = β₀ + L⁻ᵀu.
    pub(super) fn descend(
        &self,
        coefficients: &mut Vec<f64>,
        penalty: &Tridiagonal,
        factors: &[Factor],
        steps: u64,
        dispersion: f64,
        monitor: &Monitor<'_>,
    ) -> Result<(), Error> {
        let moved = |u: &[f64]| {
            let mut moved = u.to_vec();
            moved.chunks_mut(self.size).zip(factors).for_each(|(it, l)| l.solve_transposed(it));
            moved.iter_mut().zip(&*coefficients).for_each(|(it, start)| *it += start);
            moved
        };
        let objective = |u: &[f64], gradient: &mut [f64]| {
            let value = self.value(&moved(u), penalty, gradient);
            gradient.chunks_mut(self.size).zip(factors).for_each(|(it, l)| l.solve(it));
            value
        };
        let watch = |_: &_| match monitor.advance(1, f64::INFINITY) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let own =
            Monitor::new(Limits { iterations: Some(steps), ..Limits::default() }, Some(&watch), 1);
        // The gradient in u counts standard errors.
        let descent = Descent::lbfgs(8).tolerance(0.02 * dispersion.sqrt());
        let solution = descent.minimise(objective, &vec![0.0; coefficients.len()], &own)?;
        *coefficients = moved(&solution.x);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use mercer_linalg::Matrix;
    use mercer_nn::Link;
    use mercer_nn::table::{Column, Encoding, Frame};

    use super::super::prior::penalty;
    use super::*;

    #[test]
    fn descent_solves_the_normal_equations_of_ridge_regression() {
        let cells = Vec::from_iter((0..120).map(|at| (f64::from(at * at) * 0.37).sin()));
        let (x, rows) = (Matrix::dense(cells, 60, 2).unwrap(), Vec::from_iter(0..60));
        let frame = Frame::new(x.view(), &rows, &Column::numbers(2));
        let encoding = Encoding::fit(&frame, &rows, 4, 9, &Monitor::default()).unwrap();
        let (lookups, size) = (encoding.look_up(&frame, &rows), encoding.slots() + 1);
        let targets = rows.iter().map(|&row| x.view().row(row).get(0).powi(2)).collect();
        let weights = rows.iter().map(|row| 0.5 + (row % 2) as f64).collect();
        let response = Response { link: Link::Identity, outputs: 1, targets, weights };
        let objective = Objective { lookups: &lookups, response: &response, rows: &rows, size };
        let (priors, mut found) = (Prior::all_of(&encoding, 60), vec![0.0; size]);
        let penalty = penalty(&priors, 0.5, size);
        let factor = objective.curvature(&found, &priors).0[0].plus(&penalty).cholesky();
        objective
            .descend(&mut found, &penalty, &[factor], 200, 1e-14, &Monitor::default())
            .unwrap();

        // (XᵀWX + P)β = XᵀWy, with X written out.
        let mut residual = Vec::from_iter((0..size).map(|k| penalty.times(&found, k)));
        for row in rows.iter().copied() {
            let mut dense = vec![0.0; size];
            lookups.row(row).iter().for_each(|&(slot, value)| dense[slot as usize] = value.into());
            dense[size - 1] = 1.0;
            let fitted: f64 = dense.iter().zip(&found).map(|(x, beta)| x * beta).sum();
            let error = response.weights[row] * (fitted - response.targets[row]);
            residual.iter_mut().zip(dense).for_each(|(sum, x)| *sum += x * error);
        }
        assert!(residual.iter().all(|it| it.abs() < 1e-6), "{residual:?}");
    }
}
