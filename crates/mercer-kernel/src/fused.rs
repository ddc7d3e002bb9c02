//! The kernel matrix on the fused micro-kernels.

use std::sync::Arc;

use mercer_linalg::{MatrixView, Panel, Points, Real};
use mercer_optim::smo::{Cost, Gram};
use rayon::prelude::*;

use crate::StandardKernel;
use crate::embedding::Embedding;
use crate::rounding::{self, Size};

/// Multiply-adds that make a task worth handing to another thread: some 20 µs.
const TASK_WORK: f64 = 1e6;
/// Tasks are whole groups of the micro-kernel's.
const TASK_ROWS: usize = 48;

/// The data, and what was chosen for it.
pub(crate) struct Source<'a> {
    pub(crate) x: MatrixView<'a>,
    pub(crate) embedding: Embedding,
    pub(crate) sizes: Vec<Size>,
}

impl Source<'_> {
    fn embed<T: Real>(&self, rows: &[u32]) -> Points<T> {
        self.embedding.embed(self.x, rows, rows.iter().map(|&row| self.sizes[row as usize]))
    }
}

pub(crate) struct Fused<'a, T> {
    source: Arc<Source<'a>>,
    /// Every row. Without it rows are embedded as they are needed, which saves a second copy.
    packed: Option<Points<T>>,
    errors: Vec<f64>,
}

impl<'a, T: Real> Fused<'a, T> {
    pub(crate) fn new(source: Arc<Source<'a>>, keep_copy: bool) -> Self {
        let packed =
            keep_copy.then(|| source.embed(&(0..source.x.rows() as u32).collect::<Vec<_>>()));
        let summing = Panel::<T>::sum_roundings();
        let errors = source
            .sizes
            .iter()
            .map(|&size| rounding::error_in_sum::<T>(&source.embedding, size, summing))
            .collect();
        Self { source, packed, errors }
    }

    fn with_points<R>(&self, rows: &[u32], work: impl FnOnce(&Points<T>, &[u32]) -> R) -> R {
        match &self.packed {
            Some(points) => work(points, rows),
            None => work(&self.source.embed(rows), &(0..rows.len() as u32).collect::<Vec<_>>()),
        }
    }

    fn panels(&self, columns: &[u32]) -> Vec<Panel<T>> {
        let formula = self.source.embedding.formula();
        let pack = |columns| {
            self.with_points(columns, |points, columns| Panel::pack(formula, points, columns))
        };
        let panels_in_task = if self.cost().per_value > 100.0 { 1 } else { 4 };
        columns.par_chunks(Panel::<T>::CAPACITY).with_min_len(panels_in_task).map(pack).collect()
    }

    fn rows_in_task(&self, columns: usize) -> usize {
        let rows = TASK_WORK / (self.cost().per_value * columns.max(16) as f64);
        (rows as usize + 1).next_multiple_of(TASK_ROWS)
    }
}

impl<T: Real> Gram<T> for Fused<'_, T> {
    fn order(&self) -> usize {
        self.errors.len()
    }

    fn block(&self, rows: &[u32], columns: &[u32], values: &mut [T], stride: usize) {
        if columns.is_empty() {
            return;
        }
        let (panels, step) = (self.panels(columns), self.rows_in_task(columns.len()));
        values.par_chunks_mut(step * stride).zip(rows.par_chunks(step)).for_each(
            |(values, rows)| {
                self.with_points(rows, |points, rows| {
                    for (number, panel) in panels.iter().enumerate() {
                        panel.fill(
                            points,
                            rows,
                            &mut values[number * Panel::<T>::CAPACITY..],
                            stride,
                        );
                    }
                });
            },
        );
    }

    fn add_sums(&self, rows: &[u32], columns: &[u32], weights: &[f64], sums: &mut [f64]) {
        if columns.is_empty() {
            return;
        }
        if self.cost().is_factored {
            // Σⱼ (x·zⱼ)wⱼ = x·Σⱼ wⱼzⱼ.
            let mut direction = vec![T::default(); self.source.embedding.width];
            self.with_points(columns, |points, columns| {
                points.add_weighted(columns, weights, &mut direction)
            });
            let step = self.rows_in_task(1);
            return sums.par_chunks_mut(step).zip(rows.par_chunks(step)).for_each(
                |(sums, rows)| {
                    self.with_points(rows, |points, rows| {
                        points.add_projections(rows, &direction, sums)
                    });
                },
            );
        }
        let (panels, step) = (self.panels(columns), self.rows_in_task(columns.len()));
        sums.par_chunks_mut(step).zip(rows.par_chunks(step)).for_each(|(sums, rows)| {
            self.with_points(rows, |points, rows| {
                for (panel, weights) in panels.iter().zip(weights.chunks(Panel::<T>::CAPACITY)) {
                    panel.add_sums(weights, points, rows, sums);
                }
            });
        });
    }

    fn error(&self, point: u32) -> f64 {
        self.errors[point as usize]
    }

    fn cost(&self) -> Cost {
        let embedding = &self.source.embedding;
        Cost {
            per_value: embedding.cost::<T>(),
            is_factored: embedding.kernel == StandardKernel::Linear,
        }
    }
}
