//! The objective P(f) = Σᵢ wᵢℓ(f(xᵢ) + b, yᵢ) + ½λ‖f‖², its derivatives and its duality gap.
//!
//! The dual point βᵢ = wᵢ(yᵢ − μᵢ) closes the losses' part of the gap, which leaves ‖∇P‖²/2λ.

use super::basis::Basis;
use super::functions::Functions;
use super::pass::Poll;
use crate::loss::Loss;
use crate::{Certificate, Status};

/// The share of the decrease that the gradient promises, which a step must reach (Armijo's rule).
const SUFFICIENT_DECREASE: f64 = 1e-4;
const MOST_HALVINGS: i32 = 30;

/// What differs between the problems that are solved together.
pub(crate) struct Problem<'a> {
    /// One for each row of the data.
    pub(crate) weights: &'a [f64],
    /// The loss's outputs for each row of the data.
    pub(crate) targets: &'a [f64],
    /// b of each output.
    pub(crate) intercepts: Vec<f64>,
}

/// The objectives of several problems. A table over them has the outputs of each, row after row.
pub(crate) struct Objective<'a> {
    pub(crate) loss: Loss,
    pub(crate) lambda: f64,
    pub(crate) problems: &'a [Problem<'a>],
    /// The rows of the data that take part, rising.
    pub(crate) rows: &'a [u32],
}

/// What is known of the objectives at some functions.
pub(super) struct Point {
    /// f(xᵢ), as a table.
    scores: Vec<f64>,
    /// μ, as a table.
    means: Vec<f64>,
    pub(super) gradient: Functions,
    pub(super) certificates: Vec<Certificate>,
}

impl Objective<'_> {
    /// The columns of a table.
    pub(super) fn columns(&self) -> usize {
        self.problems.len() * self.loss.outputs()
    }

    /// The most that the rows of any problem weigh.
    pub(super) fn largest_weight(&self) -> f64 {
        self.problems.iter().map(|it| it.weights.iter().sum()).fold(0.0, f64::max)
    }

    /// The duality gap where the gradient is this.
    pub(super) fn gaps(&self, gradient: &Functions) -> Vec<f64> {
        gradient.inner(gradient).iter().map(|norm| norm.abs() / (2.0 * self.lambda)).collect()
    }

    pub(super) fn measure(
        &self,
        basis: &mut Basis<'_>,
        f: &mut Functions,
        poll: &Poll<'_>,
    ) -> Result<Point, Status> {
        let outputs = self.loss.outputs();
        let loss_gradient = |place: usize, scores: &mut [f64]| {
            let row = self.rows[place] as usize;
            self.to_means(scores);
            for (means, problem) in scores.chunks_mut(outputs).zip(self.problems) {
                for (mean, target) in means.iter_mut().zip(&problem.targets[row * outputs..]) {
                    let weight = problem.weights[row];
                    *mean = if weight > 0.0 { weight * (*mean - target) } else { 0.0 };
                }
            }
        };
        let pass = basis.pass(f, &loss_gradient, poll)?;
        basis.refresh(f, &pass.scores);
        let (gradient, scores) = (basis.project(&pass, self.lambda, f), pass.scores);
        let mut means = scores.clone();
        means.chunks_mut(self.columns()).for_each(|scores| self.to_means(scores));
        let certificate = |(number, (norm, gap)): (usize, (f64, f64))| {
            let primal = self.losses(number, |at| scores[at]) + 0.5 * self.lambda * norm;
            if (primal - gap).is_finite() {
                Certificate::new(primal, gap)
            } else {
                Certificate::UNKNOWN
            }
        };
        let certificates =
            f.inner(f).into_iter().zip(self.gaps(&gradient)).enumerate().map(certificate).collect();
        Ok(Point { scores, means, gradient, certificates })
    }

    /// The Hessian times `direction`, and the direction's scores.
    pub(super) fn hessian_product(
        &self,
        basis: &mut Basis<'_>,
        point: &Point,
        direction: &Functions,
        poll: &Poll<'_>,
    ) -> Result<(Functions, Vec<f64>), Status> {
        let outputs = self.loss.outputs();
        let loss_hessian = |place: usize, changes: &mut [f64]| {
            let means = point.means[place * changes.len()..].chunks(outputs);
            for ((change, means), problem) in
                changes.chunks_mut(outputs).zip(means).zip(self.problems)
            {
                self.loss.apply_hessian(means, change);
                change.iter_mut().for_each(|it| *it *= problem.weights[self.rows[place] as usize]);
            }
        };
        let pass = basis.pass(direction, &loss_hessian, poll)?;
        Ok((basis.project(&pass, self.lambda, direction), pass.scores))
    }

    /// Each row's weight times its curvature, as a mean over the problems.
    pub(super) fn curvatures(&self, point: &Point) -> Vec<f64> {
        let curvature = |(&row, means): (&u32, &[f64])| {
            let parts = means.chunks(self.loss.outputs()).zip(self.problems);
            let parts =
                parts.map(|(means, it)| it.weights[row as usize] * self.loss.curvature(means));
            parts.sum::<f64>() / self.problems.len() as f64
        };
        self.rows.iter().zip(point.means.chunks(self.columns())).map(curvature).collect()
    }

    /// How far each problem is to go along a `step` whose scores are `changes`, by backtracking.
    pub(super) fn step_lengths(
        &self,
        f: &Functions,
        point: &Point,
        step: &Functions,
        changes: &[f64],
    ) -> Vec<f64> {
        let (slopes, cross, squares) =
            (step.inner(&point.gradient), step.inner(f), step.inner(step));
        let length = |number: usize| {
            let before = self.losses(number, |at| point.scores[at]);
            let is_enough = |&t: &f64| {
                let losses = self.losses(number, |at| point.scores[at] + t * changes[at]);
                let penalty = self.lambda * t * (cross[number] + 0.5 * t * squares[number]);
                // Near the optimum the decrease is below the sum's rounding.
                losses - before + penalty
                    <= SUFFICIENT_DECREASE * t * slopes[number] + 1e-13 * before
            };
            (0..MOST_HALVINGS).map(|halvings| 0.5_f64.powi(halvings)).find(is_enough).unwrap_or(0.0)
        };
        (0..self.problems.len()).map(length).collect()
    }

    /// Σᵢ wᵢℓ of one problem, given each entry of the table of scores.
    fn losses(&self, number: usize, score: impl Fn(usize) -> f64) -> f64 {
        let Problem { weights, targets, intercepts } = &self.problems[number];
        let (outputs, mut scores, mut sum) = (intercepts.len(), intercepts.clone(), 0.0);
        let rows = self.rows.iter().map(|&row| row as usize).enumerate();
        for (place, row) in rows.filter(|&(_, row)| weights[row] > 0.0) {
            let first = (place * self.problems.len() + number) * outputs;
            (0..outputs).for_each(|at| scores[at] = score(first + at) + intercepts[at]);
            sum += weights[row] * self.loss.value(&scores, &targets[row * outputs..]);
        }
        sum
    }

    /// Turns one row of a table from f(x) into μ.
    fn to_means(&self, scores: &mut [f64]) {
        for (scores, problem) in scores.chunks_mut(self.loss.outputs()).zip(self.problems) {
            scores.iter_mut().zip(&problem.intercepts).for_each(|(score, b)| *score += b);
            self.loss.to_means(scores);
        }
    }
}
