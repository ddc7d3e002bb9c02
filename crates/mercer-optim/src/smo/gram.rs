//! All that the solver sees of the data: a block of K, and a weighted sum of K's columns.

use std::ops::Range;

use mercer_linalg::Real;
use mercer_monitor::Status;

/// Columns in one call for a weighted sum.
pub(super) const COLUMNS_AT_ONCE: usize = 256;
/// Multiply-adds between two polls of the monitor: a few hundredths of a second.
const WORK_BETWEEN_POLLS: f64 = 2e9;

/// What a matrix's values cost, which decides whether they are worth caching.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// The time that one value takes, counted in multiply-adds of a dense `f32` product.
    pub per_value: f64,
    /// What is kept of the matrix.
    pub storage: Storage,
}

/// What a [`Gram`] matrix keeps in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Nothing but what gives each value.
    None,
    /// The X of K = XXᵀ.
    Factor,
    /// Every value. A block is gathered, where a sum streams whole rows.
    Whole,
}

impl Cost {
    /// Of a matrix that lies whole in memory.
    pub const STORED: Self = Self { per_value: 64.0, storage: Storage::Whole };

    /// Whether [`Columns::add_sums`] is much cheaper than the values that it stands for.
    pub fn has_cheap_sums(self) -> bool {
        self.storage != Storage::None
    }

    /// Whether a value costs much more to compute than to keep and read again.
    pub fn is_high(self) -> bool {
        self.per_value >= 160.0
    }
}

/// A symmetric matrix K, computed on demand in precision `T`.
pub trait Gram<T: Real>: Sync {
    /// The number of rows.
    fn order(&self) -> usize;

    /// Prepares some columns, to be read against any rows.
    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<T> + '_>;

    /// K(i, i).
    fn diagonal(&self, point: u32) -> f64;

    /// An eᵢ such that K(i, j) is never off by more than eᵢ + eⱼ, alone or as a term of a sum.
    fn error(&self, point: u32) -> f64;

    /// What its values cost.
    fn cost(&self) -> Cost;
}

impl<T: Real, G: Gram<T>> Gram<T> for &G {
    fn order(&self) -> usize {
        G::order(self)
    }

    fn columns(&self, columns: &[u32]) -> Box<dyn Columns<T> + '_> {
        G::columns(self, columns)
    }

    fn diagonal(&self, point: u32) -> f64 {
        G::diagonal(self, point)
    }

    fn error(&self, point: u32) -> f64 {
        G::error(self, point)
    }

    fn cost(&self) -> Cost {
        G::cost(self)
    }
}

/// Some columns of a [`Gram`] matrix. It may use the current rayon pool.
pub trait Columns<T: Real>: Send + Sync {
    /// Writes K(rowᵢ, columnⱼ) to `values[i * stride + j]`.
    fn block(&self, rows: &[u32], values: &mut [T], stride: usize);

    /// sumsᵢ += Σⱼ K(rowᵢ, columnⱼ)·weightⱼ.
    fn add_sums(&self, rows: &[u32], weights: &[f64], sums: &mut [f64]);
}

/// K(rows, columns)·weights, in pieces. It asks `may_go_on` before each.
pub fn product<T: Real>(
    gram: &dyn Gram<T>,
    rows: &[u32],
    columns: &[u32],
    weights: &[f64],
    may_go_on: impl Fn() -> Result<(), Status>,
) -> Result<Vec<f64>, Status> {
    let mut sums = vec![0.0; rows.len()];
    if gram.cost().has_cheap_sums() && !columns.is_empty() {
        may_go_on()?;
        gram.columns(columns).add_sums(rows, weights, &mut sums);
        return Ok(sums);
    }
    for (columns, weights) in columns.chunks(COLUMNS_AT_ONCE).zip(weights.chunks(COLUMNS_AT_ONCE)) {
        let columns = gram.columns(columns);
        for piece in pieces(0..rows.len(), gram.cost()) {
            may_go_on()?;
            columns.add_sums(&rows[piece.clone()], weights, &mut sums[piece]);
        }
    }
    Ok(sums)
}

/// Cuts `rows` so that a weighted sum over one piece is soon done.
pub(super) fn pieces(rows: Range<usize>, cost: Cost) -> impl Iterator<Item = Range<usize>> {
    // Through a factor, a row costs what one value does, but memory bounds its speed.
    let values = if cost.has_cheap_sums() { 32 } else { COLUMNS_AT_ONCE };
    let step = (WORK_BETWEEN_POLLS / (cost.per_value * values as f64)).clamp(1.0, 1e9) as usize;
    rows.clone().step_by(step).map(move |start| start..rows.end.min(start + step))
}
