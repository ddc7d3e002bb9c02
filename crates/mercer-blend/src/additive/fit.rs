//! Steps of L-BFGS on the coefficients, in turn with updates of each basis's variance τ².
//!
//! Within a basis the Hessian is tridiagonal. Those blocks precondition the descent, and give each
//! basis's effective degrees of freedom.

use std::ops::Range;

use mercer_monitor::{Limits, Monitor, Status};
use mercer_nn::Link;
use mercer_nn::table::{Basis, Encoding, Lookups, Response, knob};
use mercer_optim::descent::Descent;

use super::score;
use super::tridiagonal::{Factor, Tridiagonal};
use crate::Error;

/// The coefficients of each output, and why the fit ended.
pub(super) fn fit(
    encoding: &Encoding,
    lookups: &Lookups,
    response: &Response,
    rows: &[usize],
    monitor: &Monitor<'_>,
) -> Result<(Vec<f64>, Vec<f64>, Status), Error> {
    let size = encoding.slots() + 1;
    let data = Data { lookups, response, rows, size };
    let mut priors = Vec::from_iter(
        encoding.ranges().map(|(basis, slots)| Prior::new(basis, slots, encoding.variables())),
    );
    let mut coefficients = vec![0.0; size * response.outputs];
    for (own, intercept) in coefficients.chunks_mut(size).zip(response.intercepts(rows)) {
        own[size - 1] = intercept;
    }
    let mut allowed = monitor.limits().iterations.unwrap_or(u64::MAX);
    let (mut freedom, rounds) =
        (Vec::from_iter(priors.iter().map(|_| 0.0)), knob("AROUNDS", 6.0) as usize);
    for round in 0..rounds {
        let (hessians, squares) = data.curvature(&coefficients, &priors);
        let dispersion = match response.link {
            Link::Identity | Link::Exp => (squares
                / (rows.len() as f64 - freedom.iter().sum::<f64>()).max(rows.len() as f64 / 4.0))
            .max(1e-9),
            Link::Logistic | Link::Softmax => 1.0,
        };
        let factors = |penalty: &Tridiagonal| {
            Vec::from_iter(hessians.iter().map(|it| sum(it, penalty).cholesky()))
        };
        if round > 0 {
            let inverses = Vec::from_iter(
                factors(&penalty(&priors, dispersion, size)).iter().map(Factor::inverse_band),
            );
            freedom = priors
                .iter_mut()
                .map(|it| it.update(&coefficients, &hessians, &inverses))
                .collect();
        }
        let penalty = penalty(&priors, dispersion, size);
        let steps = knob(
            if round + 1 == rounds { "ALAST" } else { "ASTEPS" },
            if round + 1 == rounds { 16.0 } else { 6.0 },
        ) as u64;
        let stop = data.descend(
            &mut coefficients,
            &penalty,
            &factors(&penalty),
            steps.min(allowed),
            dispersion,
            monitor,
        )?;
        if let Some(status) = stop.or((allowed < steps).then_some(Status::IterationLimit)) {
            return Ok((coefficients, freedom, status));
        }
        allowed -= steps;
    }
    Ok((coefficients, freedom, Status::Trained))
}

/// One basis's coefficients are normal, with the precision P/τ².
struct Prior {
    slots: Range<usize>,
    is_smooth: bool,
    /// P.
    shape: Tridiagonal,
    /// τ², and what it is taken to be before any data.
    variance: f64,
    first_variance: f64,
}

impl Prior {
    fn new(basis: &Basis, slots: Range<usize>, variables: usize) -> Self {
        let (count, is_smooth) = (slots.len(), matches!(basis, Basis::Pieces(_)));
        let mut shape = Tridiagonal { diagonal: vec![1.0; count], below: vec![0.0; count] };
        if is_smooth {
            (0..count)
                .for_each(|k| shape.diagonal[k] = f64::from(k > 0) + f64::from(k + 1 < count));
            shape.below[1..].fill(-1.0);
            // The intercept holds the level, so the middle knot is held near 0.
            shape.diagonal[count / 2] += 1.0;
        }
        let variance = match basis {
            Basis::Pieces(_) => knob("APIECE", 1.0) / (count * variables) as f64,
            Basis::Terms { .. } => knob("ATERM", 30.0),
            Basis::Linear { .. } => knob("ALIN", 1.0) / variables as f64,
            Basis::Levels(_) => knob("ALEV", 0.3) / variables as f64,
        };
        Self { slots, is_smooth, shape, variance, first_variance: variance }
    }

    /// τ² ← βᵀPβ / edf, where edf = tr((H + φP/τ²)⁻¹H). Returns edf.
    fn update(
        &mut self,
        coefficients: &[f64],
        hessians: &[Tridiagonal],
        inverses: &[Tridiagonal],
    ) -> f64 {
        // The first variance counts as so many degrees of freedom.
        let strength = knob("ANU", 0.3);
        let (mut energy, mut freedom) = (0.0, 0.0);
        let outputs = coefficients.chunks(coefficients.len() / hessians.len());
        for ((all, hessian), inverse) in outputs.zip(hessians).zip(inverses) {
            let own = &all[self.slots.clone()];
            for (k, slot) in self.slots.clone().enumerate() {
                energy += own[k] * self.shape.times(own, k);
                freedom += inverse.diagonal[slot] * hessian.diagonal[slot]
                    + 2.0 * inverse.below[slot] * hessian.below[slot];
            }
            freedom -= f64::from(self.is_smooth) * knob("ASUB", 1.0);
        }
        let freedom = f64::max(freedom, 0.0);
        self.variance = (energy + strength * self.first_variance) / (freedom + strength);
        if self.first_variance == knob("ATERM", 30.0) {
            self.variance = self.variance.max(knob("ATERMMIN", 0.0));
        }
        freedom
    }
}

/// φP/τ² of every basis, and next to nothing for the intercept.
fn penalty(priors: &[Prior], dispersion: f64, size: usize) -> Tridiagonal {
    let mut all = Tridiagonal::zeros(size);
    for Prior { slots, shape, variance, .. } in priors {
        for (k, slot) in slots.clone().enumerate() {
            all.diagonal[slot] = dispersion / variance * shape.diagonal[k];
            all.below[slot] = dispersion / variance * shape.below[k];
        }
    }
    all.diagonal[size - 1] = 1e-3 * dispersion;
    all
}

fn sum(a: &Tridiagonal, b: &Tridiagonal) -> Tridiagonal {
    let add = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + b).collect();
    Tridiagonal { diagonal: add(&a.diagonal, &b.diagonal), below: add(&a.below, &b.below) }
}

struct Data<'a> {
    lookups: &'a Lookups,
    response: &'a Response,
    rows: &'a [usize],
    /// The coefficients of one output.
    size: usize,
}

impl Data<'_> {
    fn scores(&self, at: usize, coefficients: &[f64], out: &mut [f64]) {
        for (out, own) in out.iter_mut().zip(coefficients.chunks(self.size)) {
            *out = score(self.lookups, at, own);
        }
    }

    /// Each output's Hessian within the bases, and the sum of the squared Pearson residuals.
    fn curvature(&self, coefficients: &[f64], priors: &[Prior]) -> (Vec<Tridiagonal>, f64) {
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
    fn objective(&self, coefficients: &[f64], penalty: &Tridiagonal, gradient: &mut [f64]) -> f64 {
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

    /// So many `steps` on u, where β = β₀ + L⁻ᵀu. Returns why it was stopped, if it was.
    fn descend(
        &self,
        coefficients: &mut Vec<f64>,
        penalty: &Tridiagonal,
        factors: &[Factor],
        steps: u64,
        dispersion: f64,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Status>, Error> {
        let moved = |u: &[f64]| {
            let mut moved = u.to_vec();
            moved.chunks_mut(self.size).zip(factors).for_each(|(it, l)| l.solve_transposed(it));
            moved.iter_mut().zip(&*coefficients).for_each(|(it, start)| *it += start);
            moved
        };
        let objective = |u: &[f64], gradient: &mut [f64]| {
            let value = self.objective(&moved(u), penalty, gradient);
            gradient.chunks_mut(self.size).zip(factors).for_each(|(it, l)| l.solve(it));
            value
        };
        let watch = |_: &_| match monitor.advance(1, f64::INFINITY) {
            Ok(()) => std::ops::ControlFlow::Continue(()),
            Err(_) => std::ops::ControlFlow::Break(()),
        };
        let own =
            Monitor::new(Limits { iterations: Some(steps), ..Limits::default() }, Some(&watch), 1);
        // The gradient in u counts standard errors.
        let descent = Descent::lbfgs(8).tolerance(knob("ATOL", 0.02) * dispersion.sqrt());
        let solution = descent.minimise(objective, &vec![0.0; coefficients.len()], &own)?;
        *coefficients = moved(&solution.x);
        Ok(monitor.poll().err())
    }
}
