//! Every kernel value, computed once: the lower triangle, in strips of columns.

use mercer_linalg::Panel;
use mercer_optim::Monitor;
use mercer_optim::smo::Gram;
use rayon::prelude::*;

const STRIP: usize = Panel::<f64>::CAPACITY;

pub(crate) struct Table {
    /// Each row's place in the table's own order.
    places: Vec<u32>,
    /// Each holds its columns against the rows from its first on.
    strips: Vec<Vec<f64>>,
}

impl Table {
    pub(crate) fn bytes(rows: usize) -> usize {
        rows.saturating_mul(rows + STRIP).saturating_mul(size_of::<f64>() / 2)
    }

    /// Tabulates `rows` in that order. `None` if the monitor calls a stop.
    pub(crate) fn new(gram: &dyn Gram<f64>, rows: &[u32], monitor: &Monitor<'_>) -> Option<Self> {
        let mut places = vec![0; gram.order()];
        (0..).zip(rows).for_each(|(place, &row)| places[row as usize] = place);
        let strip = |(number, columns): (usize, &[u32])| {
            monitor.advance(0, f64::INFINITY).ok()?;
            let rows = &rows[number * STRIP..];
            let mut values = vec![0.0; rows.len() * STRIP];
            gram.columns(columns).block(rows, &mut values, STRIP);
            Some(values)
        };
        let strips =
            rows.par_chunks(STRIP).enumerate().with_max_len(1).map(strip).collect::<Option<_>>()?;
        Some(Self { places, strips })
    }

    #[inline]
    pub(crate) fn entry(&self, i: usize, j: usize) -> f64 {
        let (i, j) = (self.places[i] as usize, self.places[j] as usize);
        let (row, column) = (i.max(j), i.min(j));
        self.strips[column / STRIP][(row - column / STRIP * STRIP) * STRIP + column % STRIP]
    }
}
