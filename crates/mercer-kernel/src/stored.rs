//! A symmetric matrix that lies whole in memory: a precomputed kernel, or a [`Table`](crate::Table).

use std::sync::OnceLock;

use mercer_linalg::Real;
use mercer_linalg::threads::par_for_each;
use mercer_optim::smo::{Columns, Cost, Gram, add_rows};

/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 16;
/// The shortest piece of a row that streams well, and the longest whose sums stay in the cache.
const PIECE: (usize, usize) = (1024, 4096);
/// Where more than one entry in so many is wanted, most cache lines of a row are read anyway.
const SPARSEST_STREAM: usize = 12;

/// The values, row after row.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a, E> {
    pub(crate) values: &'a [E],
    pub(crate) order: usize,
    pub(crate) stride: usize,
    /// Each point's row and column, unless that is its own number.
    pub(crate) places: Option<&'a [u32]>,
}

impl<'a, E: Real> Stored<'a, E> {
    fn place(&self, point: u32) -> u32 {
        self.places.map_or(point, |places| places[point as usize])
    }

    fn row(&self, place: u32) -> &'a [E] {
        &self.values[place as usize * self.stride..][..self.order]
    }

    pub(crate) fn select<T: Real>(self, columns: &[u32]) -> Box<dyn Columns<T> + 'a> {
        let columns = columns.iter().map(|&column| self.place(column)).collect();
        Box::new(StoredColumns { matrix: self, columns, sorted: OnceLock::new() })
    }
}

impl<E: Real> Gram<f64> for Stored<'_, E> {
    fn order(&self) -> usize {
        self.places.map_or(self.order, <[u32]>::len)
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<f64> + '_> {
        self.select(columns)
    }

    fn diagonal(&self, point: u32) -> f64 {
        self.row(self.place(point))[self.place(point) as usize].into()
    }

    /// The entries are exact by definition, so only their sums are rounded.
    fn error(&self, point: u32) -> f64 {
        32.0 * f64::ROUNDOFF * self.diagonal(point).abs()
    }

    fn cost(&self) -> Cost {
        Cost::STORED
    }
}

struct StoredColumns<'a, E> {
    matrix: Stored<'a, E>,
    /// Their places.
    columns: Vec<u32>,
    /// Those by rising place, each with its index: a row is read many times faster in order.
    sorted: OnceLock<Vec<(u32, u32)>>,
}

impl<E: Real, T: Real> Columns<T> for StoredColumns<'_, E> {
    fn block(&self, rows: &[u32], values: &mut [T], stride: usize) {
        let (matrix, stride) = (self.matrix, stride.max(1));
        let sorted = self.sorted.get_or_init(|| {
            let mut sorted = Vec::from_iter(self.columns.iter().copied().zip(0..));
            sorted.sort_unstable();
            sorted
        });
        let step = TASK_VALUES / 4 / self.columns.len().max(1) + 1;
        par_for_each(values.chunks_mut(step * stride).zip(rows.chunks(step)), |(values, rows)| {
            for (values, &row) in values.chunks_mut(stride).zip(rows) {
                let row = matrix.row(matrix.place(row));
                for &(place, index) in sorted {
                    values[index as usize] = T::from_f64(row[place as usize].into());
                }
            }
        });
    }

    /// By symmetry, each column is read as a row.
    fn add_sums(&self, rows: &[u32], weights: &[f64], sums: &mut [f64]) {
        let matrix = self.matrix;
        let each = self.columns.iter().zip(weights);
        let columns = Vec::from_iter(each.map(|(&column, &weight)| (matrix.row(column), weight)));
        let share = matrix.order.div_ceil(rayon::current_num_threads()).clamp(PIECE.0, PIECE.1);
        let step = share.max(TASK_VALUES / columns.len().max(1));
        if SPARSEST_STREAM * rows.len() >= matrix.order {
            let mut all = vec![0.0; matrix.order];
            let parts = (0..).step_by(step).zip(all.chunks_mut(step));
            par_for_each(parts, |(start, sums)| add_rows(&columns, start, sums));
            let wanted = rows.iter().map(|&row| all[matrix.place(row) as usize]);
            return sums.iter_mut().zip(wanted).for_each(|(sum, more)| *sum += more);
        }
        par_for_each(sums.chunks_mut(step / 4).zip(rows.chunks(step / 4)), |(sums, rows)| {
            let places = Vec::from_iter(rows.iter().map(|&row| matrix.place(row) as usize));
            for (column, weight) in &columns {
                for (sum, &place) in sums.iter_mut().zip(&places) {
                    *sum += weight * column[place].into();
                }
            }
        });
    }
}
