//! XᵀDX as an explicit matrix, for data with few columns, and Cholesky's factor.

use mercer_linalg::simd::{self, vectorized};

use super::run::sweep_work;
use crate::design::{Lines, add, dot};
use crate::team::Team;

/// Up to this many products with the Hessian, forming it is the quicker way.
const CHEAP: f64 = 16.0;
/// Beyond this width, the matrix is never formed.
const WIDEST: usize = 4096;
/// A row is counted again once its curvature has changed by this share. The matrix is then within
/// that share of the Hessian in every direction.
const DRIFT: f64 = 0.2;

pub(super) struct Gram {
    /// The lower triangle, packed by rows.
    triangle: Vec<f64>,
    /// The curvature with which each row is in it.
    counted: Vec<f64>,
}

fn start_of(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Gram {
    /// What forming and factorising it costs, in products with the Hessian.
    pub(super) fn cost_in_products(rows: &Lines) -> f64 {
        // Dense arithmetic is vectorised, and does about three entries in the time of one.
        let squares: f64 = (0..rows.len()).map(|row| (rows.line(row).len() as f64).powi(2)).sum();
        let forming = squares / if rows.is_dense() { 4.0 } else { 2.0 };
        (forming + (rows.width() as f64).powi(3) / 18.0) / (2 * sweep_work(rows)) as f64
    }

    pub(super) fn is_cheap(rows: &Lines) -> bool {
        rows.width() <= 64 || (rows.width() <= WIDEST && Self::cost_in_products(rows) <= CHEAP)
    }

    /// Whether every thread can hold one, with its factor and an update.
    pub(super) fn fits(rows: &Lines, memory: usize) -> bool {
        let share = memory / rayon::current_num_threads();
        rows.width() <= WIDEST && 3 * size_of::<f64>() * start_of(rows.width()) <= share
    }

    pub(super) fn new(rows: &Lines) -> Self {
        Self { triangle: vec![0.0; start_of(rows.width())], counted: vec![0.0; rows.len()] }
    }

    pub(super) fn triangle(&self) -> &[f64] {
        &self.triangle
    }

    pub(super) fn get(&self, row: usize, column: usize) -> f64 {
        self.triangle[start_of(row.max(column)) + row.min(column)]
    }

    /// Adds the rows whose curvature has changed, or starts afresh if that is less work.
    pub(super) fn update(&mut self, rows: &Lines, curvatures: &[f64], team: Team) {
        let changed = |counted: &[f64]| -> Vec<usize> {
            let has_drifted =
                |&row: &usize| (curvatures[row] - counted[row]).abs() > DRIFT * curvatures[row];
            (0..rows.len()).filter(has_drifted).collect()
        };
        let mut stale = changed(&self.counted);
        if stale.len() >= curvatures.iter().filter(|&&curvature| curvature > 0.0).count() {
            self.triangle.fill(0.0);
            self.counted.fill(0.0);
            stale = changed(&self.counted);
        }
        let team = if stale.len() < 4 * rows.width() { Team::ALONE } else { team };
        let change = team.accumulate(stale.len(), self.triangle.len(), |index, sum| {
            let row = stale[index];
            rows.line(row).add_square_to(curvatures[row] - self.counted[row], sum);
        });
        add(1.0, &change, &mut self.triangle);
        stale.iter().for_each(|&row| self.counted[row] = curvatures[row]);
    }
}

/// L, where LLᵀ is a triangle plus a diagonal. Packed by rows, with 1/Lᵢᵢ on the diagonal.
pub(super) struct Cholesky(Vec<f64>);

impl Cholesky {
    /// The triangle is positive semi-definite, so a pivot below its ridge is rounding, and is raised.
    pub(super) fn of(mut triangle: Vec<f64>, ridge: &[f64]) -> Self {
        vectorized(
            #[inline(always)]
            || {
                for (order, &ridge) in ridge.iter().enumerate() {
                    let (done, rest) = triangle.split_at_mut(start_of(order));
                    let row = &mut rest[..=order];
                    for at in 0..order {
                        let earlier = &done[start_of(at)..][..=at];
                        row[at] = (row[at] - simd::dot(&earlier[..at], row)) * earlier[at];
                    }
                    let pivot = row[order] - simd::dot(&row[..order], row);
                    row[order] = (ridge + pivot.max(1e-14 * row[order].abs())).sqrt().recip();
                }
            },
        );
        Self(triangle)
    }

    pub(super) fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = right.to_vec();
        let row = |order: usize| &self.0[start_of(order)..][..=order];
        for order in 0..right.len() {
            let row = row(order);
            solution[order] = (solution[order] - dot(&row[..order], &solution)) * row[order];
        }
        for order in (0..right.len()).rev() {
            let row = row(order);
            solution[order] *= row[order];
            add(-solution[order], &row[..order], &mut solution);
        }
        solution
    }
}
