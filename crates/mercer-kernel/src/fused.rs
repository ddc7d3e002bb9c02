//! The kernel matrix on the fused micro-kernels.

use std::sync::{Arc, OnceLock};

use mercer_linalg::threads::par_flat_map;
use mercer_linalg::{MatrixView, Panel, Points, Real};
use mercer_optim::smo::{Columns, Cost, Gram, Storage};
use rayon::prelude::*;

use crate::choice::Choice;
use crate::rounding;
use crate::{StandardKernel, Table, once};

/// Multiply-adds that make a task worth handing to another thread: some 40 µs.
const TASK_WORK: f64 = 2e6;
/// Tasks are whole groups of the micro-kernel's.
const TASK_ROWS: usize = 48;

pub(crate) struct Fused<'a, T> {
    x: MatrixView<'a>,
    choice: Arc<Choice>,
    /// Every row. Without it rows are embedded as they are needed, which saves a second copy.
    packed: Option<OnceLock<Points<T>>>,
    errors: Vec<f64>,
}

impl<'a, T: Real> Fused<'a, T> {
    pub(crate) fn new(x: MatrixView<'a>, choice: Arc<Choice>, keep_copy: bool) -> Self {
        let error = |&size| rounding::error::<T>(&choice.embedding, size);
        let errors = par_flat_map(choice.sizes.chunks(4096), |all| all.iter().map(error).collect());
        let matrix = Self { x, choice, packed: keep_copy.then(OnceLock::new), errors };
        // Few rows may well be tabulated, and their copy never read.
        if x.rows() > Table::FEW_ROWS {
            matrix.packed();
        }
        matrix
    }

    fn packed(&self) -> Option<&Points<T>> {
        let embed = || self.embed(&Vec::from_iter(0..self.x.rows() as u32));
        self.packed.as_ref().map(|packed| once(packed, embed))
    }

    fn embed(&self, rows: &[u32]) -> Points<T> {
        let sizes = rows.iter().map(|&row| self.choice.sizes[row as usize]);
        self.choice.embedding.embed(self.x, rows, sizes)
    }

    fn with_points<R>(&self, rows: &[u32], work: impl FnOnce(&Points<T>, &[u32]) -> R) -> R {
        match self.packed() {
            Some(points) => work(points, rows),
            None => work(&self.embed(rows), &(0..rows.len() as u32).collect::<Vec<_>>()),
        }
    }

    fn panels(&self, columns: &[u32]) -> Vec<Panel<T>> {
        let formula = self.choice.embedding.formula();
        let pack = |columns| {
            self.with_points(columns, |points, columns| Panel::pack(formula, points, columns))
        };
        let panels_in_task = if self.cost().per_value > 100.0 { 1 } else { 4 };
        let tasks = columns.chunks(panels_in_task * Panel::<T>::CAPACITY);
        par_flat_map(tasks, |columns| columns.chunks(Panel::<T>::CAPACITY).map(pack).collect())
    }

    /// Runs `work` on tasks of `rows` against this many columns. Each row has `stride` of `out`.
    fn share_out<O: Send>(
        &self,
        columns: usize,
        rows: &[u32],
        out: &mut [O],
        stride: usize,
        work: impl Fn(&Points<T>, &[u32], &mut [O]) + Sync,
    ) {
        let step = (TASK_WORK / (self.cost().per_value * columns.max(16) as f64)) as usize + 1;
        let is_long = columns > 256 && !self.cost().is_high();
        let step = step.next_multiple_of(if is_long { TASK_ROWS / 2 } else { TASK_ROWS });
        let tasks = out.par_chunks_mut(step * stride).zip(rows.par_chunks(step)).with_max_len(2);
        tasks
            .for_each(|(out, rows)| self.with_points(rows, |points, rows| work(points, rows, out)));
    }
}

impl<T: Real> Gram<T> for Fused<'_, T> {
    fn order(&self) -> usize {
        self.errors.len()
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<T> + '_> {
        self.packed();
        let panels = if self.cost().has_cheap_sums() {
            OnceLock::new()
        } else {
            self.panels(columns).into()
        };
        Box::new(FusedColumns { matrix: self, columns: columns.to_vec(), panels })
    }

    fn diagonal(&self, point: u32) -> f64 {
        self.choice.embedding.kernel.diagonal(self.choice.sizes[point as usize].squared_norm)
    }

    fn error(&self, point: u32) -> f64 {
        self.errors[point as usize]
    }

    fn cost(&self) -> Cost {
        let is_linear = self.choice.embedding.kernel == StandardKernel::Linear;
        let storage = if is_linear { Storage::Factor } else { Storage::None };
        Cost { per_value: self.choice.embedding.cost::<T>(), storage }
    }
}

struct FusedColumns<'a, T> {
    matrix: &'a Fused<'a, T>,
    columns: Vec<u32>,
    /// A linear kernel's sums have no need of them.
    panels: OnceLock<Vec<Panel<T>>>,
}

impl<T: Real> FusedColumns<'_, T> {
    fn panels(&self) -> &[Panel<T>] {
        once(&self.panels, || self.matrix.panels(&self.columns)).as_slice()
    }
}

impl<T: Real> Columns<T> for FusedColumns<'_, T> {
    fn block(&self, rows: &[u32], values: &mut [T], stride: usize) {
        if self.columns.is_empty() {
            return;
        }
        let panels = self.panels();
        self.matrix.share_out(self.columns.len(), rows, values, stride, |points, rows, values| {
            for (number, panel) in panels.iter().enumerate() {
                panel.fill(points, rows, &mut values[number * Panel::<T>::CAPACITY..], stride);
            }
        });
    }

    fn add_sums(&self, rows: &[u32], weights: &[f64], sums: &mut [f64]) {
        let matrix = self.matrix;
        if matrix.cost().has_cheap_sums() {
            // Σⱼ (x·zⱼ)wⱼ = x·Σⱼ wⱼzⱼ.
            let mut direction = vec![T::default(); matrix.choice.embedding.width];
            matrix.with_points(&self.columns, |points, columns| {
                points.add_weighted(columns, weights, &mut direction)
            });
            return matrix.share_out(1, rows, sums, 1, |points, rows, sums| {
                points.add_projections(rows, &direction, sums)
            });
        }
        let panels = self.panels();
        matrix.share_out(self.columns.len(), rows, sums, 1, |points, rows, sums| {
            for (panel, weights) in panels.iter().zip(weights.chunks(Panel::<T>::CAPACITY)) {
                panel.add_sums(weights, points, rows, sums);
            }
        });
    }
}
