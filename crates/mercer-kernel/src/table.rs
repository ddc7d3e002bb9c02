//! Every kernel value among some rows, computed once in `f64`.
//!
//! By symmetry only half is computed, which costs what the whole would in `f32`. Both the descent
//! and the certificate then only read.

use mercer_linalg::Real;
use mercer_linalg::threads::try_par_map;
use mercer_optim::smo::{Columns, Cost, Gram, Pages};
use mercer_optim::{Monitor, Status};

use crate::KernelMatrix;
use crate::stored::Stored;

/// Rows in a task: few enough that they are still in the cache when they are mirrored.
const BAND: usize = 96;
/// The least and the most columns in a strip. A wide one reads the rows less often, but computes
/// more of its square on the diagonal twice.
const STRIP: (usize, usize) = (128, 512);

/// The kernel's values among some rows of a [`KernelMatrix`]. Filling it again reuses its memory.
#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<u32>,
    /// For each row of the matrix that is among those, or equals one, its place there.
    places: Vec<u32>,
    /// For each place, [`Gram::error`] in single and in double precision.
    errors: Vec<[f64; 2]>,
    values: Pages,
}

/// Whole cache lines, and an odd number, which keeps a column from falling into one set.
fn stride(order: usize) -> usize {
    (order.div_ceil(8) | 1) * 8
}

impl Table {
    /// Up to this many rows, a table costs less than finding out whether it would repay.
    pub const FEW_ROWS: usize = 512;

    /// What a table of so many rows takes.
    pub fn bytes(rows: usize) -> usize {
        rows.saturating_mul(stride(rows)).saturating_mul(size_of::<f64>())
    }

    /// Tabulates `rows` of `matrix`. Fails if the monitor calls a stop.
    pub fn fill(
        &mut self,
        matrix: &KernelMatrix<'_>,
        rows: Vec<u32>,
        monitor: &Monitor<'_>,
    ) -> Result<(), Status> {
        self.prepare(matrix, rows);
        self.compute(matrix.exact(), self.rows.len(), None, monitor)
    }

    /// Tabulates the rows of two other tables of `matrix`, computing only the values between them.
    pub fn join(
        &mut self,
        matrix: &KernelMatrix<'_>,
        [first, second]: [&Self; 2],
        monitor: &Monitor<'_>,
    ) -> Result<(), Status> {
        self.prepare(matrix, [&first.rows[..], &second.rows].concat());
        let (split, stride) = (first.rows.len(), stride(self.rows.len()));
        for (start, part) in [(0, first.stored()), (split, second.stored())] {
            let rows = self.values.values_mut()[start * stride..].chunks_mut(stride);
            for (to, from) in rows.zip(part.values.chunks(part.stride)).take(part.order) {
                to[start..][..part.order].copy_from_slice(&from[..part.order]);
            }
        }
        self.compute(matrix.exact(), split, Some(split), monitor)
    }

    fn prepare(&mut self, matrix: &KernelMatrix<'_>, rows: Vec<u32>) {
        let (exact, fast) = (matrix.exact(), matrix.fast());
        self.places.resize(exact.order(), 0);
        for (place, &row) in (0..).zip(&rows) {
            self.places[row as usize] = place;
            self.places[matrix.first_equal()[row as usize] as usize] = place;
        }
        // Rounding a value to single precision loses less than computing it there.
        let errors = |&row| [fast.map_or(f64::INFINITY, |it| it.error(row)), exact.error(row)];
        self.errors = rows.iter().map(errors).collect();
        self.values.reserve(Self::bytes(rows.len()));
        self.rows = rows;
    }

    /// Computes the first `columns`, a strip at a time, and mirrors them. A strip starts at the row
    /// `from`, or else at the diagonal.
    fn compute(
        &mut self,
        gram: &dyn Gram<f64>,
        columns: usize,
        from: Option<usize>,
        monitor: &Monitor<'_>,
    ) -> Result<(), Status> {
        let (rows, stride) = (&self.rows, stride(self.rows.len()));
        let values = &mut self.values.values_mut::<f64>()[..rows.len() * stride];
        let widest = if from.is_some() { STRIP.1 } else { (columns / 12).clamp(STRIP.0, STRIP.1) };
        let width = columns.div_ceil(columns.div_ceil(widest).max(1)).max(1).next_multiple_of(32);
        for start in (0..columns).step_by(width) {
            monitor.advance(0, f64::INFINITY)?;
            let end = columns.min(start + width);
            let (strip, below) = (gram.columns(&rows[start..end]), from.unwrap_or(end));
            let (upper, lower) = values.split_at_mut(below * stride);
            let upper = &mut upper[start * stride..end * stride];
            if from.is_none() {
                strip.block(&rows[start..end], &mut upper[start..], stride);
            }
            let bands = rows[below..].chunks(BAND).zip(lower.chunks_mut(BAND * stride));
            let mut bands = Vec::from_iter(bands.map(|(rows, values)| (rows, values, Vec::new())));
            for row in upper.chunks_mut(stride) {
                let pieces = row[below..rows.len()].chunks_mut(BAND);
                bands.iter_mut().zip(pieces).for_each(|(band, piece)| band.2.push(piece));
            }
            try_par_map(bands, |(rows, values, mirror)| {
                monitor.poll()?;
                strip.block(rows, &mut values[start..], stride);
                for (column, piece) in (start..).zip(mirror) {
                    let band = values.chunks_exact(stride);
                    piece.iter_mut().zip(band).for_each(|(value, row)| *value = row[column]);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn stored(&self) -> Stored<'_, f64> {
        let (values, order) = (self.values.values(), self.rows.len());
        Stored { values, order, stride: stride(order), places: Some(&self.places) }
    }
}

impl<T: Real> Gram<T> for Table {
    fn order(&self) -> usize {
        self.places.len()
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<T> + '_> {
        self.stored().select(columns)
    }

    fn diagonal(&self, point: u32) -> f64 {
        self.stored().diagonal(point)
    }

    fn error(&self, point: u32) -> f64 {
        self.errors[self.places[point as usize] as usize][size_of::<T>() / 8]
    }

    fn cost(&self) -> Cost {
        Cost::STORED
    }
}
