//! A matrix in compressed sparse rows (CSR), and the one product that the solver needs of it.

use mercer_linalg::simd::{dot, vectorized};

/// Rows this long, with no gaps, are worth vector instructions.
const RUN: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rows {
    starts: Vec<usize>,
    columns: Vec<u32>,
    pub(super) values: Vec<f64>,
}

impl Rows {
    pub(super) fn empty(rows: usize) -> Self {
        Self { starts: vec![0; rows + 1], columns: Vec::new(), values: Vec::new() }
    }

    /// Adds a row, from entries in rising order of column. Zeros are left out.
    pub(super) fn push(&mut self, entries: impl IntoIterator<Item = (usize, f64)>) {
        for (column, value) in entries.into_iter().filter(|&(_, value)| value != 0.0) {
            self.columns.push(column as u32);
            self.values.push(value);
        }
        self.starts.push(self.values.len());
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = (&[u32], &[f64])> {
        let spans = self.starts.windows(2);
        spans.map(|span| (&self.columns[span[0]..span[1]], &self.values[span[0]..span[1]]))
    }

    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let span = self.starts[row]..self.starts[row + 1];
        span.map(|place| (self.columns[place] as usize, self.values[place]))
    }

    /// Each entry's row, column and value, in plain loops that inline into vectorised code.
    #[inline(always)]
    pub(super) fn visit(&self, mut visit: impl FnMut(usize, usize, f64)) {
        for (row, (columns, values)) in self.rows().enumerate() {
            for (&column, &value) in columns.iter().zip(values) {
                visit(row, column as usize, value);
            }
        }
    }

    pub(super) fn transposed(&self, columns: usize) -> Self {
        let mut starts = vec![0; columns + 1];
        self.columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
        (0..columns).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, mut result) = (starts.clone(), Self { starts, ..self.clone() });
        self.visit(|row, column, value| {
            (result.columns[next[column]], result.values[next[column]]) = (row as u32, value);
            next[column] += 1;
        });
        result
    }

    pub(super) fn scale(&mut self, by_row: &[f64], by_column: &[f64]) {
        for (span, factor) in self.starts.windows(2).zip(by_row) {
            for place in span[0]..span[1] {
                self.values[place] *= factor * by_column[self.columns[place] as usize];
            }
        }
    }

    /// Adds Mx to `forward` and Mᵀy to `backward`, in one pass over M.
    pub(super) fn multiply(&self, x: &[f64], forward: &mut [f64], y: &[f64], backward: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for (((columns, values), sum), &y) in self.rows().zip(forward).zip(y) {
                    let length = columns.len();
                    if length >= RUN && (columns[length - 1] - columns[0]) as usize == length - 1 {
                        let first = columns[0] as usize;
                        *sum += dot(values, &x[first..]);
                        backward[first..].iter_mut().zip(values).for_each(|(to, m)| *to += m * y);
                    } else {
                        let mut row_sum = 0.0;
                        for (&column, value) in columns.iter().zip(values) {
                            row_sum += value * x[column as usize];
                            backward[column as usize] += value * y;
                        }
                        *sum += row_sum;
                    }
                }
            },
        );
    }

    /// Each row's Σⱼ Mᵢⱼ² weightⱼ.
    #[inline(always)]
    pub(super) fn weigh_squares(&self, weights: &[f64], sums: &mut [f64]) {
        for ((columns, values), sum) in self.rows().zip(sums) {
            let entries = columns.iter().zip(values);
            *sum = entries.map(|(&column, m)| m * m * weights[column as usize]).sum();
        }
    }
}
