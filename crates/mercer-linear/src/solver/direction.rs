//! The Newton direction: solves (I + XᵀDX)·d = −gradient.
//!
//! Narrow data factorises the matrix, which no bad scaling can slow. Wide data uses conjugate
//! gradients, until one solve has cost more than a factorisation would. Their preconditioner follows
//! Hsia, Chiang and Lin, "Preconditioned conjugate gradient methods in truncated Newton frameworks
//! for large-scale linear classification" (2018).

use super::cholesky::Cholesky;
use super::gram::Gram;
use super::run::Run;
use crate::design::{add, dot};
use crate::problem::Problem;

/// What conjugate gradients leave of the residual.
const FORCING: f64 = 0.1;
const MOST_PRODUCTS: usize = 500;
/// The share of the loss's diagonal in the preconditioner. The whole of it does harm on text.
const DIAGONAL_SHARE: f64 = 0.01;

pub(super) struct Directions<'a> {
    problem: &'a Problem<'a>,
    /// The penalty's curvature for each weight.
    ridge: Vec<f64>,
    gram: Option<Gram>,
    /// How many products cost as much as a factorisation, if there is room for one.
    break_even: Option<usize>,
}

impl<'a> Directions<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, memory: usize) -> Self {
        let rows = &problem.design.rows;
        let mut ridge = vec![1.0; problem.penalised()];
        // A free intercept has no curvature at all when no row has.
        ridge.resize(problem.width(), 1e-6 * problem.terms[0].cost.min(1.0));
        let break_even = Gram::fits(rows, memory).then(|| Gram::cost_in_products(rows) as usize);
        let gram = (break_even.is_some() && Gram::is_cheap(rows)).then(|| Gram::new(rows));
        Self { problem, ridge, gram, break_even }
    }

    pub(super) fn find(&mut self, descent: &[f64], curvatures: &[f64], run: &mut Run) -> Vec<f64> {
        let Problem { design, team, .. } = self.problem;
        if let Some(gram) = &mut self.gram {
            gram.update(&design.rows, curvatures, *team);
            return Cholesky::of(gram.triangle().to_vec(), &self.ridge).solve(descent);
        }
        let (direction, products) = self.conjugate_gradients(descent, curvatures, run);
        self.break_even = self.break_even.map(|left| left.saturating_sub(products / 4));
        if self.break_even.is_some_and(|left| left < products) {
            self.gram = Some(Gram::new(&design.rows));
        }
        direction
    }

    /// Also returns the number of products with the Hessian.
    fn conjugate_gradients(
        &self,
        descent: &[f64],
        curvatures: &[f64],
        run: &mut Run,
    ) -> (Vec<f64>, usize) {
        let (rows, team, width) = (&self.problem.design.rows, self.problem.team, descent.len());
        let curved: Vec<usize> = (0..rows.len()).filter(|&row| curvatures[row] > 0.0).collect();
        let hessian_times = |vector: &[f64]| {
            let mut product = team.accumulate(curved.len(), width, |index, sum| {
                let line = rows.line(curved[index]);
                line.add_to(curvatures[curved[index]] * line.dot(vector), sum);
            });
            product.iter_mut().zip(&self.ridge).zip(vector).for_each(|((sum, r), v)| *sum += r * v);
            product
        };
        let mut scales = team.accumulate(curved.len(), width, |index, sum| {
            let curvature = DIAGONAL_SHARE * curvatures[curved[index]];
            rows.line(curved[index]).for_each(|at, value| sum[at] += curvature * value * value);
        });
        scales.iter_mut().zip(&self.ridge).for_each(|(scale, r)| *scale = (*scale + r).recip());

        let (mut solution, mut search) = (vec![0.0; width], vec![0.0; width]);
        let (mut residual, mut scaled) = (descent.to_vec(), vec![0.0; width]);
        let (mut goal, mut last_size) = (0.0, f64::INFINITY);
        for products in 0..MOST_PRODUCTS {
            scaled.iter_mut().zip(&residual).zip(&scales).for_each(|((out, r), s)| *out = r * s);
            let size = dot(&residual, &scaled);
            if products == 0 {
                goal = FORCING * FORCING * size;
            }
            if size <= goal || size.is_nan() || run.advance(0).is_err() {
                return (solution, products);
            }
            let memory = size / last_size;
            search.iter_mut().zip(&scaled).for_each(|(search, s)| *search = s + memory * *search);
            let product = hessian_times(&search);
            let step = size / dot(&search, &product);
            add(step, &search, &mut solution);
            add(-step, &product, &mut residual);
            last_size = size;
        }
        (solution, MOST_PRODUCTS)
    }
}
