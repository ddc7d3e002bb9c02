//! Small seeded data sets.

use mercer_linear::{Intercept, Loss, Matrix, Method, Penalty, RegressionLoss};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Debug)]
pub(crate) struct Data {
    pub(crate) rows: Vec<Vec<f64>>,
    pub(crate) labels: Vec<usize>,
    pub(crate) targets: Vec<f64>,
}

impl Data {
    /// Classes that overlap. A fraction `density` of the values are not 0.
    pub(crate) fn new(seed: u64, shape: (usize, usize), classes: usize, density: f64) -> Self {
        let (rows, cols) = shape;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let labels: Vec<_> = (0..rows).map(|row| row % classes).collect();
        let mut value = |label, column| {
            let centre = if column % classes == label { 0.7 } else { 0.0 };
            if random.random_bool(density) { centre + random.random_range(-1.0..1.0) } else { 0.0 }
        };
        let rows: Vec<Vec<f64>> =
            labels.iter().map(|&label| (0..cols).map(|at| value(label, at)).collect()).collect();
        let target = |row: &Vec<f64>| 1.0 + 2.0 * row[0] - row[cols - 1] + random.random::<f64>();
        Self { targets: rows.iter().map(target).collect(), rows, labels }
    }

    pub(crate) fn map(mut self, change: impl Fn(usize, f64) -> f64) -> Self {
        for (column, value) in self.rows.iter_mut().flat_map(|row| row.iter_mut().enumerate()) {
            *value = change(column, *value);
        }
        self
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&row| self.rows[row].clone()).collect(),
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
            targets: rows.iter().map(|&row| self.targets[row]).collect(),
        }
    }

    /// With column j numbered `stride`·j.
    pub(crate) fn sparse(&self, stride: u32) -> Matrix {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in &self.rows {
            for (column, &value) in (0..).zip(row).filter(|(_, value)| **value != 0.0) {
                columns.push(column * stride);
                values.push(value);
            }
            starts.push(values.len());
        }
        Matrix::sparse(starts, columns, values, self.rows[0].len() * stride as usize).unwrap()
    }
}

pub(crate) const INTERCEPTS: [Intercept; 3] =
    [Intercept::None, Intercept::Penalised(2.0), Intercept::Free];

pub(crate) const CLASSIFIERS: [(Loss, Penalty); 5] = [
    (Loss::Hinge, Penalty::L2),
    (Loss::SquaredHinge, Penalty::L2),
    (Loss::Logistic, Penalty::L2),
    (Loss::SquaredHinge, Penalty::L1),
    (Loss::Logistic, Penalty::L1),
];

pub(crate) const REGRESSORS: [(RegressionLoss, Penalty); 3] = [
    (RegressionLoss::Absolute, Penalty::L2),
    (RegressionLoss::Squared, Penalty::L2),
    (RegressionLoss::Squared, Penalty::L1),
];

/// The methods that can solve such a problem.
pub(crate) fn methods(penalty: Penalty, intercept: Intercept) -> &'static [Method] {
    let has_dual = penalty == Penalty::L2 && intercept != Intercept::Free;
    if has_dual { &[Method::Auto, Method::Newton, Method::Dual] } else { &[Method::Auto] }
}
