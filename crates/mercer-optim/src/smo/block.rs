//! The working set's square block of K.
//!
//! Where values are cheap, its rows are computed only when a step needs them. Most variables never
//! move, so the working set can then be large, and a small problem is one working set.

use mercer_linalg::Real;
use mercer_linalg::simd::MAX_LANES;

use super::workspace::Pages;
use super::{Columns, Gram};

const ABSENT: usize = usize::MAX;

#[derive(Default)]
pub(super) struct Block<'a, T> {
    pub(super) points: Vec<u32>,
    /// Rows are this long: whole registers, padded with zeros.
    pub(super) stride: usize,
    pub(super) diagonal: Vec<T>,
    /// The rows, in the order that they were computed. The system only maps what is written.
    values: &'a mut [T],
    /// Where each row starts.
    starts: Vec<usize>,
    columns: Option<Box<dyn Columns<T> + 'a>>,
    pub(super) rows_present: usize,
    pub(super) is_finite: bool,
}

fn stride(size: usize) -> usize {
    size.next_multiple_of(2 * MAX_LANES)
}

impl<'a, T: Real> Block<'a, T> {
    /// An empty block that can hold `capacity` variables.
    pub(super) fn new(pages: &'a mut Pages, capacity: usize) -> Self {
        pages.reserve(capacity * stride(capacity) * size_of::<T>());
        Self { values: pages.values_mut(), is_finite: true, ..Self::default() }
    }

    fn clear(&mut self, points: Vec<u32>) {
        (self.stride, self.starts) = (stride(points.len()), vec![ABSENT; points.len()]);
        (self.points, self.columns, self.rows_present) = (points, None, 0);
    }

    /// Turns to other points, and leaves their rows for [`fetch`](Self::fetch).
    pub(super) fn load_lazily(&mut self, gram: &'a dyn Gram<T>, points: Vec<u32>) {
        self.clear(points);
        self.diagonal =
            self.points.iter().map(|&point| T::from_f64(gram.diagonal(point))).collect();
        self.columns = Some(gram.columns(&self.points));
    }

    /// Turns to other points. `fill` writes every row now, given the stride.
    pub(super) fn load(&mut self, points: Vec<u32>, fill: impl FnOnce(&[u32], &mut [T], usize)) {
        self.clear(points);
        let size = self.points.len();
        fill(&self.points, &mut self.values[..size * self.stride], self.stride);
        self.diagonal.resize(size, T::default());
        (0..size).for_each(|place| self.adopt_next_row(place));
    }

    /// Computes rows that are absent.
    pub(super) fn fetch(&mut self, places: &[usize]) {
        let Some(columns) = &self.columns else { return };
        let rows: Vec<u32> = places.iter().map(|&place| self.points[place]).collect();
        let values = &mut self.values[self.rows_present * self.stride..];
        columns.block(&rows, &mut values[..rows.len() * self.stride], self.stride);
        places.iter().for_each(|&place| self.adopt_next_row(place));
    }

    fn adopt_next_row(&mut self, place: usize) {
        self.starts[place] = self.rows_present * self.stride;
        self.rows_present += 1;
        let row = &mut self.values[self.starts[place]..][..self.stride];
        row[self.points.len()..].fill(T::default());
        self.diagonal[place] = row[place];
        // Single precision is only offered where it cannot overflow.
        self.is_finite &= size_of::<T>() == 4
            || row.iter().fold(true, |all, &value| all & value.into().is_finite());
    }

    #[inline(always)]
    pub(super) fn has(&self, place: usize) -> bool {
        self.starts[place] != ABSENT
    }

    /// A row that is present.
    #[inline(always)]
    pub(super) fn row(&self, place: usize) -> &[T] {
        &self.values[self.starts[place]..][..self.stride]
    }
}
