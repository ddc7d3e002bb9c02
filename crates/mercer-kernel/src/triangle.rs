//! Every kernel value, computed once: the lower triangle, in strips of columns.
//!
//! It takes half the memory of a [`Table`](crate::Table), and suits only problems of a few rows.

use mercer_linalg::Panel;
use mercer_linalg::threads::try_par_map;
use mercer_optim::Monitor;
use mercer_optim::smo::{Gram, Pages};

const STRIP: usize = Panel::<f64>::CAPACITY;

pub(crate) struct Triangle {
    /// Each row's place in its own order.
    places: Vec<u32>,
    /// Each holds its columns against the rows from its first on.
    strips: Pages,
    /// Where each strip starts.
    starts: Vec<usize>,
}

impl Triangle {
    pub(crate) fn bytes(rows: usize) -> usize {
        rows.saturating_mul(rows + STRIP).saturating_mul(size_of::<f64>() / 2)
    }

    /// Tabulates `rows` in that order. `None` if the monitor calls a stop.
    pub(crate) fn new(gram: &dyn Gram<f64>, rows: &[u32], monitor: &Monitor<'_>) -> Option<Self> {
        let mut places = vec![0; gram.order()];
        (0..).zip(rows).for_each(|(place, &row)| places[row as usize] = place);
        let (mut strips, mut starts, mut parts) = (Pages::default(), vec![0], Vec::new());
        let heights = (1..=rows.len()).rev().step_by(STRIP);
        strips.reserve(heights.sum::<usize>() * STRIP * size_of::<f64>());
        let mut rest = strips.values_mut();
        for (number, columns) in rows.chunks(STRIP).enumerate() {
            let rows = &rows[number * STRIP..];
            starts.push(starts[number] + rows.len() * STRIP);
            parts.push((columns, rows, rest.split_off_mut(..rows.len() * STRIP)?));
        }
        let filled = try_par_map(parts, |(columns, rows, values)| {
            let in_time = monitor.advance(0, f64::INFINITY);
            in_time.map(|_| gram.columns(columns).block(rows, values, STRIP))
        });
        filled.ok()?;
        Some(Self { places, strips, starts })
    }

    #[inline]
    pub(crate) fn entry(&self, i: usize, j: usize) -> f64 {
        let (i, j) = (self.places[i] as usize, self.places[j] as usize);
        let (row, column) = (i.max(j), i.min(j));
        let (strip, lane) = (column / STRIP, column % STRIP);
        self.strips.values()[self.starts[strip] + (row - strip * STRIP) * STRIP + lane]
    }
}
