//! Seeded data sets.

use mercer_svm::Matrix;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Debug)]
pub(crate) struct Data {
    pub(crate) rows: Vec<Vec<f64>>,
    pub(crate) labels: Vec<u32>,
    pub(crate) targets: Vec<f64>,
}

impl Data {
    /// Overlapping classes in which `density` of the entries are not 0.
    pub(crate) fn new(seed: u64, count: usize, width: usize, classes: u32, density: f64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let labels: Vec<u32> = (0..count as u32).map(|row| row % classes).collect();
        let unit = (density * width as f64).max(1.0).sqrt();
        let mut entry = |label: u32, column: usize| {
            let shift = if column as u32 % classes == label { 0.8 } else { 0.0 };
            let is_stored = random.random_bool(density);
            if is_stored { (shift + random.random_range(-1.0..1.0)) / unit } else { 0.0 }
        };
        let row = |&label| (0..width).map(|column| entry(label, column)).collect();
        let rows: Vec<Vec<f64>> = labels.iter().map(row).collect();
        let target =
            |row: &Vec<f64>| row.iter().sum::<f64>().sin() + random.random_range(-0.3..0.3);
        let targets = rows.iter().map(target).collect();
        Self { rows, labels, targets }
    }

    pub(crate) fn map(mut self, change: impl Fn(f64) -> f64) -> Self {
        self.rows.iter_mut().flatten().for_each(|value| *value = change(*value));
        self
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&row| self.rows[row].clone()).collect(),
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
            targets: rows.iter().map(|&row| self.targets[row]).collect(),
        }
    }

    pub(crate) fn dense(&self) -> Matrix {
        Matrix::dense(self.rows.concat(), self.rows.len(), self.rows[0].len()).unwrap()
    }

    /// Column j of the data becomes column j·`spread`.
    pub(crate) fn sparse(&self, spread: u32) -> Matrix {
        let (mut starts, mut columns, mut values) = (vec![0], vec![], vec![]);
        for row in &self.rows {
            for (column, &value) in (0..).zip(row).filter(|&(_, &value)| value != 0.0) {
                columns.push(column * spread);
                values.push(value);
            }
            starts.push(values.len());
        }
        Matrix::sparse(starts, columns, values, self.rows[0].len() * spread as usize).unwrap()
    }
}

#[track_caller]
pub(crate) fn assert_close(left: &[f64], right: &[f64], tolerance: f64) {
    assert_eq!(left.len(), right.len());
    for (place, (left, right)) in left.iter().zip(right).enumerate() {
        assert!((left - right).abs() <= tolerance, "{left} and {right} at {place}");
    }
}
