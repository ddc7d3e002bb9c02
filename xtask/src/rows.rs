//! Labelled rows, and the ways in which the suites prepare them.

use mercer_linalg::Matrix;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

#[derive(Clone)]
pub(crate) struct Rows {
    pub(crate) x: Matrix,
    pub(crate) y: Vec<f64>,
}

/// `0..count` in a random order that is the same every time.
pub(crate) fn shuffled(count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    order
}

impl Rows {
    pub(crate) fn len(&self) -> usize {
        self.y.len()
    }

    pub(crate) fn cols(&self) -> usize {
        self.x.view().cols()
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self { x: self.x.view().select_rows(rows), y: rows.iter().map(|&i| self.y[i]).collect() }
    }

    /// At most `count` rows at random: several of the files are sorted by class.
    pub(crate) fn sample(&self, count: usize) -> Self {
        self.select(&shuffled(self.len())[..count.min(self.len())])
    }

    /// Row `index` as `cols` plain numbers.
    pub(crate) fn dense_row(&self, index: usize, cols: usize) -> Vec<f64> {
        let row = self.x.view().row(index);
        (0..cols).map(|column| row.get(column)).collect()
    }

    /// Sparse rows of `cols` columns, made from the non-zeros of `dense_row(index)`.
    pub(crate) fn rebuilt(&self, cols: usize, dense_row: impl Fn(usize) -> Vec<f64>) -> Self {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for index in 0..self.len() {
            for (column, value) in (0..).zip(dense_row(index)).filter(|&(_, value)| value != 0.0) {
                columns.push(column);
                values.push(value);
            }
            starts.push(values.len());
        }
        let x = Matrix::sparse(starts, columns, values, cols).expect("rows are `cols` wide");
        Self { x, y: self.y.clone() }
    }
}

#[derive(Clone)]
pub(crate) struct Split {
    pub(crate) train: Rows,
    pub(crate) test: Rows,
}

impl Split {
    /// Maps each training column onto [`lower`, 1] and drops constant ones, as `svm-scale` does.
    pub(crate) fn scaled(&self, lower: f64) -> Self {
        let cols = self.train.cols();
        let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); cols];
        for index in 0..self.train.len() {
            for ((min, max), value) in ranges.iter_mut().zip(self.train.dense_row(index, cols)) {
                (*min, *max) = (min.min(value), max.max(value));
            }
        }
        let scale = |(value, &(min, max)): (f64, &(f64, f64))| {
            if min < max { lower + (1.0 - lower) * (value - min) / (max - min) } else { 0.0 }
        };
        let apply = |rows: &Rows| {
            rows.rebuilt(cols, |index| {
                rows.dense_row(index, cols).into_iter().zip(&ranges).map(scale).collect()
            })
        };
        Self { train: apply(&self.train), test: apply(&self.test) }
    }

    pub(crate) fn with_targets_over(mut self, divisor: f64) -> Self {
        self.train.y.iter_mut().chain(&mut self.test.y).for_each(|target| *target /= divisor);
        self
    }
}
