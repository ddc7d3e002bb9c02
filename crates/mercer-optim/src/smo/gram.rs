//! All that the solver sees of the data: a block of K, and a weighted sum of K's columns.

use mercer_linalg::Real;

use super::Error;

/// What a matrix's values cost, which decides whether they are worth caching.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The time that one value takes, counted in multiply-adds of a dense `f32` product.
    pub per_value: f64,
    /// Whether [`Gram::add_sums`] is much cheaper than the values that it stands for, as when
    /// K = XXᵀ.
    pub is_factored: bool,
}

/// A symmetric matrix K, computed on demand in precision `T`. It may use the current rayon pool.
pub trait Gram<T: Real>: Sync {
    /// The number of rows.
    fn order(&self) -> usize;

    /// Writes K(rowᵢ, columnⱼ) to `values[i * stride + j]`.
    fn block(&self, rows: &[u32], columns: &[u32], values: &mut [T], stride: usize);

    /// sumsᵢ += Σⱼ K(rowᵢ, columnⱼ)·weightⱼ.
    fn add_sums(&self, rows: &[u32], columns: &[u32], weights: &[f64], sums: &mut [f64]);

    /// An eᵢ such that K(i, j) is never off by more than eᵢ + eⱼ, alone or as a term of a sum.
    fn error(&self, point: u32) -> f64;

    /// What its values cost.
    fn cost(&self) -> Cost;
}

/// A matrix held whole in memory.
#[derive(Clone, Debug)]
pub struct Table {
    order: usize,
    values: Vec<f64>,
}

impl Table {
    /// Takes a square, symmetric matrix, one row after another.
    pub fn new(values: Vec<f64>) -> Result<Self, Error> {
        let order = values.len().isqrt();
        let is_mirrored = |i| (0..i).all(|j| values[i * order + j] == values[j * order + i]);
        if order * order != values.len() || !(0..order).all(is_mirrored) {
            return Err(Error::NotSymmetric);
        }
        Ok(Self { order, values })
    }

    fn row(&self, row: u32) -> &[f64] {
        &self.values[row as usize * self.order..][..self.order]
    }
}

impl Gram<f64> for Table {
    fn order(&self) -> usize {
        self.order
    }

    fn block(&self, rows: &[u32], columns: &[u32], values: &mut [f64], stride: usize) {
        for (&row, values) in rows.iter().zip(values.chunks_mut(stride)) {
            for (&column, value) in columns.iter().zip(values) {
                *value = self.row(row)[column as usize];
            }
        }
    }

    fn add_sums(&self, rows: &[u32], columns: &[u32], weights: &[f64], sums: &mut [f64]) {
        for (&row, sum) in rows.iter().zip(sums) {
            let terms = columns.iter().zip(weights);
            *sum +=
                terms.map(|(&column, weight)| self.row(row)[column as usize] * weight).sum::<f64>();
        }
    }

    fn error(&self, point: u32) -> f64 {
        32.0 * f64::ROUNDOFF * self.row(point)[point as usize].abs()
    }

    fn cost(&self) -> Cost {
        Cost { per_value: 16.0, is_factored: false }
    }
}
