//! The Newton direction: solves (I + XᵀDX)·d = −gradient.
//!
//! Conjugate gradients find it, until one solve has cost more than a factorisation of the matrix,
//! which no bad scaling can slow. Narrow data factorises from the start. The preconditioner follows
//! Hsia, Chiang and Lin, "Preconditioned conjugate gradient methods in truncated Newton frameworks
//! for large-scale linear classification" (2018).

use mercer_linalg::cholesky::Cholesky;
use mercer_monitor::Status;

use super::gram::Gram;
use super::run::{Run, tightened};
use crate::design::{add, dot};
use crate::problem::Problem;
use crate::term::{LossKind, Term};

/// What conjugate gradients leave of the residual.
const FORCING: f64 = 0.1;
const MAX_PRODUCTS: usize = 500;
/// The weight of the loss's diagonal in the preconditioner. The whole of it does harm on text.
const DIAGONAL_WEIGHT: f64 = 0.01;

pub(super) struct Directions<'a> {
    problem: &'a Problem<'a>,
    /// The penalty's curvature for each weight.
    ridge: Vec<f64>,
    gram: Option<Gram>,
    /// Whether the memory limit leaves room for one.
    has_room: bool,
    /// The products that conjugate gradients last took, or a guess.
    products: usize,
    /// How many directions have been found.
    steps: usize,
}

impl<'a> Directions<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, memory: usize) -> Self {
        let mut ridge = vec![1.0; problem.penalised()];
        // A free intercept has no curvature at all when no row has.
        ridge.resize(problem.width(), 1e-6 * problem.terms[0].cost.min(1.0));
        // Under the squared hinge most rows soon lose their curvature, and products grow cheap.
        let Term { kind, low, high, .. } = problem.terms[0];
        let products = if kind == LossKind::Squared && (high - low).is_infinite() { 5 } else { 20 };
        let has_room = Gram::fits(&problem.design.rows, memory);
        Self { problem, ridge, gram: None, has_room, products, steps: 0 }
    }

    /// Fails if there is no time for it, or for a step along it.
    pub(super) fn find(
        &mut self,
        descent: &[f64],
        curvatures: &[f64],
        run: &mut Run,
    ) -> Result<Vec<f64>, Status> {
        let (rows, workers) = (&self.problem.design.rows, self.problem.workers);
        self.steps += 1;
        if self.gram.is_none() {
            let curved: Vec<usize> = rows.indices().filter(|&row| curvatures[row] > 0.0).collect();
            let has_failed = self.products == MAX_PRODUCTS;
            if !self.has_room
                || !(has_failed || Gram::beats(self.products, rows, curved.iter().copied()))
            {
                let direction;
                (direction, self.products) =
                    self.conjugate_gradients(descent, &curved, curvatures, run);
                return run.monitor.may_measure().map(|()| direction);
            }
        }
        let gram = self.gram.get_or_insert_with(|| Gram::new(rows));
        gram.update(rows, curvatures, workers, run.monitor)?;
        let factor =
            Cholesky::with_ridge(gram.triangle.clone(), &self.ridge, || run.monitor.poll())?;
        Ok(factor.solve(descent))
    }

    /// Also returns the number of products with the Hessian.
    fn conjugate_gradients(
        &self,
        descent: &[f64],
        curved: &[usize],
        curvatures: &[f64],
        run: &mut Run,
    ) -> (Vec<f64>, usize) {
        let (rows, workers, width) =
            (&self.problem.design.rows, self.problem.workers, descent.len());
        let hessian_times = |vector: &[f64]| {
            let mut product = rows.gram_times(curved, curvatures, vector, workers);
            product.iter_mut().zip(&self.ridge).zip(vector).for_each(|((sum, r), v)| *sum += r * v);
            product
        };
        let mut scales = workers.accumulate(curved.len(), width, |index, sum| {
            let curvature = DIAGONAL_WEIGHT * curvatures[curved[index]];
            rows.get(curved[index]).for_each(|at, value| sum[at] += curvature * value * value);
        });
        scales.iter_mut().zip(&self.ridge).for_each(|(scale, r)| *scale = (*scale + r).recip());

        let (mut solution, mut search) = (vec![0.0; width], vec![0.0; width]);
        let (mut residual, mut scaled) = (descent.to_vec(), vec![0.0; width]);
        let (mut goal, mut last_size) = (0.0, f64::INFINITY);
        for products in 0..MAX_PRODUCTS {
            scaled.iter_mut().zip(&residual).zip(&scales).for_each(|((out, r), s)| *out = r * s);
            let size = dot(&residual, &scaled);
            if products == 0 {
                goal = tightened(FORCING, self.steps).powi(2) * size;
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
        (solution, MAX_PRODUCTS)
    }
}
