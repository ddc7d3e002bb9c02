//! The training data, packed once for all of a fit's problems.
//!
//! Rows of weight 0 and columns of zeros are left out, and the intercept's constant is one more
//! column. What is stored follows the values, not the way that they came: dense where most are not
//! 0, `f32` where that is exact, and no values at all where every one is 1.

mod block;
mod column_index;
mod packed;
mod vector;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mercer_data::input::{check_features, dense_width};
use mercer_linalg::MatrixView;

pub(crate) use self::column_index::ColumnIndex;
pub(crate) use self::packed::Packed;
use self::packed::Precision;
pub(crate) use self::vector::{Vector, add, dot};
use crate::workers::Workers;
use crate::{Error, Intercept};

pub(crate) struct Design {
    pub(crate) rows: Packed,
    /// The same matrix, for a solver that takes a column at a time.
    pub(crate) columns: Option<Packed>,
    /// The user's number for each column, but for the constant.
    pub(crate) features: Vec<u32>,
    pub(crate) constant: Option<f64>,
    /// ‖x‖² of each row, and never quite 0, so that it can divide.
    pub(crate) squared_norms: Vec<f64>,
    /// The width of dense input.
    pub(crate) dense_width: Option<usize>,
}

impl Design {
    pub(crate) fn new(x: MatrixView<'_>, kept: &[usize], b: Intercept) -> Result<Self, Error> {
        u32::try_from(x.rows().max(x.cols())).map_err(|_| Error::TooLarge)?;
        let (workers, constant) = (Workers::new(x.stored(), 0, 1), b.constant());
        let Summary { features, counts, squared_norms, precision } =
            Summary::of(x, kept, constant, workers);
        // NaN is an error even in a row of weight 0, which the summary does not see.
        let is_finite = squared_norms.iter().all(|norm| norm.is_finite());
        if !is_finite || kept.len() < x.rows() {
            check_features(x)?;
        }
        is_finite.then_some(()).ok_or(Error::Overflow)?;

        let width = features.len() + usize::from(constant.is_some());
        let is_dense = 2 * counts.iter().sum::<usize>() > kept.len().saturating_mul(width);
        let precision = if is_dense { precision.max(Precision::Single) } else { precision };
        let mut starts = vec![0; kept.len() + 1];
        for (row, count) in counts.into_iter().enumerate() {
            starts[row + 1] = starts[row] + if is_dense { width } else { count };
        }
        let places = ColumnIndex::new(&features, x.stored());
        let (layout, chunks) = ((width, is_dense, precision), workers.chunks(kept.len()));
        let rows = Packed::build(layout, starts, chunks, |chunk, starts, mut writer| {
            for row in chunk {
                let mut next = starts[row];
                x.row(kept[row]).for_each(
                    #[inline(always)]
                    |column, value| {
                        if let Some(at) = places.of(column).filter(|_| value != 0.0) {
                            let index = if is_dense { starts[row] + at } else { next };
                            writer.set(index, at as u32, value);
                            next += 1;
                        }
                    },
                );
                if let Some(constant) = constant {
                    writer.set(starts[row + 1] - 1, width as u32 - 1, constant);
                }
            }
        });
        let dense_width = dense_width(x);
        Ok(Self { rows, columns: None, features, constant, squared_norms, dense_width })
    }

    /// ½‖w − Xᵀβ‖².
    pub(crate) fn drift(&self, weights: &[f64], beta: &[f64], workers: Workers) -> f64 {
        let combination = self.rows.combine(beta, workers);
        weights.iter().zip(combination).map(|(w, v)| (w - v).powi(2) / 2.0).sum()
    }

    /// The threads for one of `problems` that run side by side.
    pub(crate) fn workers(&self, problems: usize) -> Workers {
        Workers::new(self.rows.stored(), self.rows.width(), problems)
    }
}

/// What one reading of the data finds.
struct Summary {
    features: Vec<u32>,
    /// The non-zeros of each row.
    counts: Vec<usize>,
    squared_norms: Vec<f64>,
    precision: Precision,
}

impl Summary {
    fn of(x: MatrixView<'_>, kept: &[usize], constant: Option<f64>, workers: Workers) -> Self {
        let table_len = if ColumnIndex::suits_table(x.cols(), x.stored()) { x.cols() } else { 0 };
        let is_used: Vec<_> = (0..table_len).map(|_| AtomicBool::new(false)).collect();
        let mut parts = workers.map(kept.len(), &|chunk| {
            let mut features = Vec::new();
            let mut counts = Vec::with_capacity(chunk.len());
            let mut squared_norms = Vec::with_capacity(chunk.len());
            let mut are_ones = constant.is_none_or(|value| value == 1.0);
            let mut are_singles = constant.is_none_or(|value| f64::from(value as f32) == value);
            for &row in &kept[chunk] {
                let (mut count, mut norm) = constant.map_or((0, 0.0), |value| (1, value * value));
                x.row(row).for_each(
                    #[inline(always)]
                    |column, value| {
                        if value != 0.0 {
                            (count, norm) = (count + 1, norm + value * value);
                            are_ones &= value == 1.0;
                            are_singles &= f64::from(value as f32) == value;
                            match is_used.get(column) {
                                // Writing every time would make the threads fight for the line.
                                Some(flag) if flag.load(Relaxed) => {}
                                Some(flag) => flag.store(true, Relaxed),
                                None => features.push(column as u32),
                            }
                        }
                    },
                );
                counts.push(count);
                squared_norms.push(norm + 1e-200);
            }
            let precision = match (are_ones, are_singles) {
                (true, _) => Precision::Ones,
                (_, true) => Precision::Single,
                _ => Precision::Double,
            };
            Self { features, counts, squared_norms, precision }
        });
        let mut all = parts.remove(0);
        for part in parts {
            all.features.extend(part.features);
            all.counts.extend(part.counts);
            all.squared_norms.extend(part.squared_norms);
            all.precision = all.precision.max(part.precision);
        }
        all.features.sort_unstable();
        all.features.dedup();
        all.features
            .extend((0..).zip(is_used).filter_map(|(at, used)| used.into_inner().then_some(at)));
        all
    }
}
