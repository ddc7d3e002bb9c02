//! How rows become the points that the micro-kernels read, and which formula then gives the kernel.
//!
//! The choice follows the values, not how the user stored them. RBF needs the most care: the quick
//! form ‖x‖² + ‖z‖² − 2x·z cancels when points lie far from the origin in units of 1/√γ. So dense
//! points are centred, and where that is not enough their differences are taken directly.

use std::f64::consts::LOG2_E;

use mercer_linalg::simd::vectorized;
use mercer_linalg::{Curve, Formula, MatrixView, Points, Product, Real, Row};
use rayon::prelude::*;

use crate::rounding::{self, Size};
use crate::{Error, StandardKernel};

/// Rows from which the density and the centre are estimated.
const SAMPLE: usize = 512;
/// A sparse product costs about this many dense columns for each entry.
const SPARSE_ENTRY_COST: f64 = 2.0;
/// Past this γ‖x‖², the quick form of RBF costs single precision too many digits.
const FAR: f64 = 64.0;
/// Past this, it costs double precision too many.
const TOO_FAR: f64 = 1e5;
/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct Embedding {
    pub(crate) kernel: StandardKernel,
    pub(crate) product: Product,
    pub(crate) is_dense: bool,
    pub(crate) width: usize,
    /// The columns in use, where they are few among very many.
    columns: Option<Vec<u32>>,
    /// Subtracted from dense points. Zero unless the kernel is RBF.
    centre: Vec<f64>,
    /// Entries in an average row.
    entries: f64,
}

impl Embedding {
    /// Suits `kernel` to the rows of `x`, and measures each. `None` where no fused form is accurate.
    pub(crate) fn choose(
        kernel: StandardKernel,
        x: MatrixView<'_>,
    ) -> Result<Option<(Self, Vec<Size>)>, Error> {
        if kernel == StandardKernel::Precomputed {
            return Ok(None);
        }
        let columns = (x.is_sparse() && x.cols() > x.stored() + 1024).then(|| columns_in_use(x));
        let width = columns.as_ref().map_or(x.cols(), Vec::len).max(1);
        let mut entries = 0;
        sample(x).for_each(|row| row.for_each(|_, value| entries += usize::from(value != 0.0)));
        let entries = entries as f64 / sample(x).len().max(1) as f64;
        let mut embedding = Self {
            kernel,
            product: Product::Dot,
            is_dense: false,
            width,
            columns,
            centre: Vec::new(),
            entries,
        };
        if width as f64 <= SPARSE_ENTRY_COST * entries + 8.0 {
            embedding.make_dense(x);
        }
        let mut sizes = embedding.measure_all(x);
        if let StandardKernel::Rbf { gamma } = kernel {
            let reach = |sizes: &[Size]| {
                gamma * sizes.iter().map(|size| size.squared_norm).fold(0.0, f64::max)
            };
            if !embedding.is_dense
                && reach(&sizes) > 4.0 * FAR
                && width as f64 <= 16.0 * entries + 64.0
            {
                embedding.make_dense(x);
                sizes = embedding.measure_all(x);
            }
            if embedding.is_dense && reach(&sizes) > FAR {
                embedding.product = Product::SquaredDistance;
            } else if reach(&sizes) > TOO_FAR {
                return Ok(None);
            }
        }
        let is_finite = |&size: &Size| {
            size.squared_norm < 1e300 && rounding::error::<f64>(&embedding, size).is_finite()
        };
        if sizes.iter().all(is_finite) {
            Ok(Some((embedding, sizes)))
        } else {
            Err(Error::Overflow)
        }
    }

    fn make_dense(&mut self, x: MatrixView<'_>) {
        let mut centre = vec![0.0; self.width];
        if matches!(self.kernel, StandardKernel::Rbf { .. }) {
            let share = 1.0 / sample(x).len() as f64;
            sample(x).for_each(|row| {
                self.for_each_known(row, |column, value| centre[column] += share * value)
            });
        }
        (self.is_dense, self.centre) = (true, centre);
    }

    pub(crate) fn formula(&self) -> Formula {
        let (degree, gamma, _) = self.kernel.parameters();
        let (slope, curve) = match (self.kernel, self.product) {
            (StandardKernel::Rbf { .. }, Product::Dot) => (2.0 * gamma * LOG2_E, Curve::Exp2),
            (StandardKernel::Rbf { .. }, Product::SquaredDistance) => {
                (-gamma * LOG2_E, Curve::Exp2)
            }
            (StandardKernel::Sigmoid { .. }, _) => (gamma, Curve::Tanh),
            _ => (gamma, Curve::Power(degree)),
        };
        Formula { product: self.product, slope, curve }
    }

    /// A point's share of what the formula adds to the product.
    fn offset(&self, size: Size) -> f64 {
        match (self.kernel, self.product) {
            (StandardKernel::Rbf { gamma }, Product::Dot) => -gamma * LOG2_E * size.squared_norm,
            (StandardKernel::Rbf { gamma }, Product::SquaredDistance) => {
                -gamma * LOG2_E * size.unseen
            }
            _ => self.kernel.parameters().2 / 2.0,
        }
    }

    /// The time that one value takes in precision `T`, in multiply-adds of a dense `f32` product.
    pub(crate) fn cost<T: Real>(&self) -> f64 {
        let product =
            if self.is_dense { self.width as f64 } else { SPARSE_ENTRY_COST * self.entries };
        (product + 10.0) * (size_of::<T>() / 4) as f64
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
    fn for_each_known(&self, row: Row<'_>, mut visit: impl FnMut(usize, f64)) {
        row.for_each(|column, value| {
            if let Some(place) = self.place(column).filter(|_| value != 0.0) {
                visit(place, value);
            }
        });
    }

    #[inline(always)]
    fn write_dense<T: Real>(&self, row: Row<'_>, centre: &[f64], out: &mut [T]) {
        if self.columns.is_none() {
            return row.write_centred(centre, out);
        }
        Row::from(&[0.0f64; 0][..]).write_centred(centre, out);
        self.for_each_known(row, |place, value| out[place] = T::from_f64(value - centre[place]));
    }

    fn measure_all(&self, x: MatrixView<'_>) -> Vec<Size> {
        let rows: Vec<u32> = (0..x.rows() as u32).collect();
        let step = TASK_VALUES * x.rows() / x.stored().max(1) + 1;
        rows.par_chunks(step).flat_map_iter(|rows| self.measure(x, rows)).collect()
    }

    /// The sizes of some rows of `x`.
    pub(crate) fn measure(&self, x: MatrixView<'_>, rows: &[u32]) -> Vec<Size> {
        let has_unseen = self.columns.is_some() || x.cols() > self.width;
        let mut centred = vec![0.0f64; self.centre.len()];
        let measure = |&row: &u32| {
            let (row, mut size) = (x.row(row as usize), Size::default());
            if self.is_dense {
                self.write_dense(row, &self.centre, &mut centred);
                size.squared_norm = Row::from(&centred[..]).dot(Row::from(&centred[..]));
            } else {
                self.for_each_known(row, |_, value| {
                    size.squared_norm += value * value;
                    size.entries += 1;
                });
            }
            if has_unseen {
                row.for_each(|column, value| {
                    size.unseen += self.place(column).map_or(value * value, |_| 0.0)
                });
                size.squared_norm += size.unseen;
            }
            size
        };
        rows.iter().map(measure).collect()
    }

    /// Copies some rows of `x`, whose sizes are given.
    pub(crate) fn embed<T: Real>(
        &self,
        x: MatrixView<'_>,
        rows: &[u32],
        sizes: impl Iterator<Item = Size>,
    ) -> Points<T> {
        let offsets = sizes.map(|size| T::from_f64(self.offset(size))).collect();
        if !self.is_dense {
            let capacity = (self.entries * 1.1) as usize * rows.len() + rows.len();
            let (mut starts, mut columns, mut values) =
                (vec![0], Vec::with_capacity(capacity), Vec::with_capacity(capacity));
            for &row in rows {
                self.for_each_known(x.row(row as usize), |place, value| {
                    columns.push(place as u32);
                    values.push(T::from_f64(value));
                });
                starts.push(values.len());
            }
            return Points::sparse(self.width, starts, columns, values, offsets);
        }
        // Differences of the user's own numbers are exact where centred ones would be rounded.
        let origin = (self.product == Product::SquaredDistance && size_of::<T>() == 8)
            .then(|| vec![0.0; self.width]);
        let centre = origin.as_ref().unwrap_or(&self.centre);
        let mut values = vec![T::default(); rows.len() * self.width];
        let write = |(values, rows): (&mut [T], &[u32])| {
            vectorized(
                #[inline(always)]
                || {
                    for (out, &row) in values.chunks_exact_mut(self.width).zip(rows) {
                        self.write_dense(x.row(row as usize), centre, out);
                    }
                },
            )
        };
        let step = (TASK_VALUES / self.width).max(512);
        values.par_chunks_mut(step * self.width).zip(rows.par_chunks(step)).for_each(write);
        Points::dense(self.width, values, offsets)
    }
}

fn sample(x: MatrixView<'_>) -> impl ExactSizeIterator<Item = Row<'_>> {
    (0..x.rows()).step_by(x.rows() / SAMPLE + 1).map(move |row| x.row(row))
}

fn columns_in_use(x: MatrixView<'_>) -> Vec<u32> {
    let mut columns = Vec::with_capacity(x.stored());
    (0..x.rows()).for_each(|row| x.row(row).for_each(|column, _| columns.push(column as u32)));
    columns.par_sort_unstable();
    columns.dedup();
    columns.shrink_to_fit();
    columns
}
