//! How rows become the points that the micro-kernels read, and which formula then gives the kernel.

use std::f64::consts::LOG2_E;

use mercer_linalg::simd::{dot, vectorized};
use mercer_linalg::threads::{par_flat_map, par_map};
use mercer_linalg::{Curve, Formula, MatrixView, Points, Product, Real, Row};

use crate::StandardKernel;
use crate::grid::Grid;
use crate::rounding::Size;

/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    /// With the number of entries in an average row.
    Sparse(f64),
    /// The same, where every entry is taken as 1.
    Indicators(f64),
    Dense(Product),
    Grid(Grid),
}

#[derive(Clone, Debug)]
pub(crate) struct Embedding {
    pub(crate) kernel: StandardKernel,
    pub(crate) layout: Layout,
    pub(crate) width: usize,
    /// Of an average row's entries, those in columns too rare for a sparse panel's strips of them
    /// to stay in the first-level cache.
    pub(crate) rare_entries: f64,
    /// The columns in use, where they are few among very many.
    pub(crate) columns: Option<Vec<u32>>,
    /// Subtracted from points that are not sparse. Zero unless the kernel is radial.
    pub(crate) centre: Vec<f64>,
}

impl Embedding {
    pub(crate) fn formula(&self) -> Formula {
        let (product, unit) = match self.layout {
            Layout::Sparse(_) if self.takes_differences() => (Product::SquaredDistance, 1.0),
            Layout::Sparse(_) => (Product::Dot, 1.0),
            Layout::Indicators(_) => (Product::Overlap, 1.0),
            Layout::Dense(product) => (product, 1.0),
            Layout::Grid(Grid { step, is_bytes: true }) => (Product::ByteDot, step * step),
            Layout::Grid(Grid { step, .. }) => (Product::IntegerDot, step * step),
        };
        let (degree, gamma, _) = self.kernel.parameters();
        let (slope, curve) = match (self.kernel, product) {
            (StandardKernel::Rbf { .. }, Product::SquaredDistance) => {
                (-gamma * LOG2_E, Curve::Exp2)
            }
            (StandardKernel::Rbf { .. }, _) => (2.0 * gamma * LOG2_E, Curve::Exp2),
            (StandardKernel::Laplace { .. }, _) => (gamma, Curve::Laplace),
            (StandardKernel::Matern { .. }, _) => (5.0 * gamma, Curve::Matern),
            (StandardKernel::Sigmoid { .. }, _) => (gamma, Curve::Tanh),
            _ => (gamma, Curve::Power(degree)),
        };
        Formula { product, slope: slope * unit, curve }
    }

    /// A point's share of what the formula adds to the product.
    fn offset(&self, size: Size) -> f64 {
        let squared_norm = if self.takes_differences() { size.unseen } else { size.squared_norm };
        match self.kernel {
            StandardKernel::Rbf { gamma } => -gamma * LOG2_E * squared_norm,
            StandardKernel::Laplace { gamma } => gamma * squared_norm,
            StandardKernel::Matern { gamma } => 5.0 * gamma * squared_norm,
            _ => self.kernel.parameters().2 / 2.0,
        }
    }

    pub(crate) fn takes_differences(&self) -> bool {
        self.kernel.takes_root() || matches!(self.layout, Layout::Dense(Product::SquaredDistance))
    }

    /// Whether products go through an inverted index.
    pub(crate) fn is_wide_and_sparse(&self) -> bool {
        matches!(self.layout, Layout::Sparse(_)) && self.width > mercer_linalg::Panel::<f64>::NARROW
    }

    /// The `T`s that a point takes, unless it is sparse.
    pub(crate) fn packed_width<T: Real>(&self) -> usize {
        match self.layout {
            Layout::Grid(grid) => self.width.div_ceil(grid.values_in::<T>()),
            _ => self.width,
        }
    }

    /// About what a point takes.
    pub(crate) fn bytes<T: Real>(&self) -> usize {
        match self.layout {
            Layout::Sparse(entries) => (entries as usize + 1) * (size_of::<T>() + size_of::<u32>()),
            Layout::Indicators(entries) => (entries as usize + 3) * size_of::<u32>(),
            _ => self.packed_width::<T>() * size_of::<T>(),
        }
    }

    /// The time that one value takes in precision `T`, in multiply-adds of a dense `f32` product.
    pub(crate) fn cost<T: Real>(&self) -> f64 {
        let product = match self.layout {
            Layout::Sparse(entries) => 2.0 * entries + 3.0 * self.rare_entries,
            Layout::Indicators(entries) => entries / 4.0,
            Layout::Dense(_) => self.width as f64,
            Layout::Grid(_) => 1.2 * self.packed_width::<T>() as f64,
        };
        let curve = match self.layout {
            _ if !self.kernel.takes_root() => 10.0,
            // Its dot products have to become distances first.
            Layout::Sparse(_) => 40.0,
            _ => 16.0,
        };
        (product + curve) * (size_of::<T>() / 4) as f64
    }

    /// Where a column of the user's lies among the points', if the embedding knows it.
    #[inline(always)]
    fn place(&self, column: usize) -> Option<usize> {
        match &self.columns {
            None => (column < self.width).then_some(column),
            Some(columns) => columns.binary_search_by(|&used| (used as usize).cmp(&column)).ok(),
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_known(&self, row: Row<'_>, mut visit: impl FnMut(usize, f64)) {
        row.for_each(|column, value| {
            if let Some(place) = self.place(column).filter(|_| value != 0.0) {
                visit(place, value);
            }
        });
    }

    #[inline(always)]
    pub(crate) fn write_dense<T: Real>(&self, row: Row<'_>, centre: &[f64], out: &mut [T]) {
        if self.columns.is_none() {
            return row.write_centred(centre, out);
        }
        out.iter_mut().zip(centre).for_each(|(out, centre)| *out = T::from_f64(-centre));
        self.for_each_known(row, |place, value| out[place] = T::from_f64(value - centre[place]));
    }

    pub(crate) fn measure_all(&self, x: MatrixView<'_>) -> Vec<Size> {
        let rows: Vec<u32> = (0..x.rows() as u32).collect();
        let step = TASK_VALUES * x.rows() / x.stored().max(1) + 1;
        par_flat_map(rows.chunks(step), |rows| self.measure(x, rows))
    }

    /// The sizes of some rows of `x`.
    pub(crate) fn measure(&self, x: MatrixView<'_>, rows: &[u32]) -> Vec<Size> {
        let has_unseen = self.columns.is_some() || x.cols() > self.width;
        let (mut centred, mut snapped) = (self.centre.clone(), self.centre.clone());
        let mut sizes = vec![Size::default(); rows.len()];
        vectorized(
            #[inline(always)]
            || {
                for (size, &row) in sizes.iter_mut().zip(rows) {
                    let row = x.row(row as usize);
                    if let Layout::Sparse(_) | Layout::Indicators(_) = self.layout {
                        let is_ones = matches!(self.layout, Layout::Indicators(_));
                        self.for_each_known(row, |_, value| {
                            let snapped = if is_ones { 1.0 } else { value };
                            size.squared_norm += snapped * snapped;
                            size.off_grid += (value - snapped).abs();
                            size.entries += 1;
                        });
                    } else {
                        self.write_dense(row, &self.centre, &mut centred);
                        if let Layout::Grid(grid) = self.layout {
                            for (snapped, lost) in snapped.iter_mut().zip(&mut centred) {
                                *snapped = grid.snap(*lost);
                                *lost -= *snapped;
                            }
                            size.off_grid = dot(&centred, &centred).sqrt();
                            std::mem::swap(&mut centred, &mut snapped);
                        }
                        size.squared_norm = dot(&centred, &centred);
                    }
                    if has_unseen {
                        row.for_each(|column, value| {
                            size.unseen += self.place(column).map_or(value * value, |_| 0.0)
                        });
                        size.squared_norm += size.unseen;
                    }
                }
            },
        );
        sizes
    }

    /// Copies some rows of `x`, whose sizes are given.
    pub(crate) fn embed<T: Real>(
        &self,
        x: MatrixView<'_>,
        rows: &[u32],
        sizes: impl Iterator<Item = Size>,
    ) -> Points<T> {
        let offsets = sizes.map(|size| self.offset(size));
        if let Layout::Sparse(entries) | Layout::Indicators(entries) = self.layout {
            let capacity = ((entries * 1.1) as usize + 1) * rows.len();
            let (mut starts, mut columns, mut values) =
                (vec![0], Vec::with_capacity(capacity), Vec::with_capacity(capacity));
            for &row in rows {
                self.for_each_known(x.row(row as usize), |place, value| {
                    columns.push(place as u32);
                    values.push(T::from_f64(value));
                });
                starts.push(values.len());
            }
            if let Layout::Indicators(_) = self.layout {
                return Points::indicators(self.width, starts, columns, offsets);
            }
            let offsets = offsets.map(T::from_f64).collect();
            return Points::sparse(self.width, starts, columns, values, offsets);
        }
        let (width, step) = (self.packed_width::<T>(), 4 * TASK_VALUES / self.width + 1);
        let mut values = vec![T::default(); rows.len() * width];
        let tasks = values.chunks_mut(step * width).zip(rows.chunks(step));
        par_map(tasks, |(values, rows)| self.write_rows(x, rows, values));
        Points::dense(width, values, offsets.map(T::from_f64).collect())
    }

    fn write_rows<T: Real>(&self, x: MatrixView<'_>, rows: &[u32], values: &mut [T]) {
        let mut scratch = vec![0.0; self.width];
        vectorized(
            #[inline(always)]
            || {
                for (out, &row) in values.chunks_exact_mut(self.packed_width::<T>()).zip(rows) {
                    let row = x.row(row as usize);
                    if let Layout::Grid(grid) = self.layout {
                        self.write_dense(row, &self.centre, &mut scratch);
                        grid.write(&scratch, out);
                    } else {
                        // Differences of the user's own numbers are exact; centred ones are rounded.
                        let is_uncentred = self.takes_differences() && size_of::<T>() == 8;
                        let centre = if is_uncentred { &scratch } else { &self.centre };
                        self.write_dense(row, centre, out);
                    }
                }
            },
        );
    }
}
