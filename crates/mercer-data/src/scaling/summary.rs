//! The range, mean and deviation of every column, in two passes over the stored values.

use mercer_linalg::MatrixView;

use super::slots::Slots;
use super::{Scaler, Scaling, rules};
use crate::input::{InputError, kept_rows};

/// One column, the zeros that a sparse matrix leaves out included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) mean: f64,
    pub(super) deviation: f64,
    /// The share of the rows where it is not zero.
    pub(super) fill: f64,
    /// Whether the automatic rules leave it as it is.
    pub(super) is_scaled: bool,
}

impl Column {
    pub(super) fn range(&self) -> f64 {
        self.max - self.min
    }

    pub(super) fn peak(&self) -> f64 {
        self.max.max(-self.min)
    }

    pub(super) fn is_mostly_zero(&self) -> bool {
        self.fill <= 0.5
    }

    /// The variance reaches (max − mean)(mean − min) just when every value is at one of the ends.
    pub(super) fn is_two_valued(&self) -> bool {
        let largest = (self.max - self.mean).sqrt() * (self.mean - self.min).sqrt();
        self.deviation >= largest * (1.0 - 1e-7)
    }
}

/// What scaling needs to know about the columns of a matrix.
#[derive(Clone, Debug)]
pub struct FeatureSummary {
    pub(super) slots: Slots,
    pub(super) columns: Vec<Column>,
    pub(super) is_sparse: bool,
    pub(super) has_one_hot: bool,
}

impl FeatureSummary {
    /// Measures finite `features`. With `weights`, one for each row and not all zero, a row of
    /// weight 2 counts twice and a row of weight 0 not at all.
    ///
    /// Panics on other weights, which [`try_of`](Self::try_of) refuses.
    pub fn of(features: MatrixView<'_>, weights: Option<&[f64]>) -> Self {
        Self::try_of(features, weights).expect("a valid weight for each row")
    }

    /// The same for weights that come from a user.
    pub fn try_of(features: MatrixView<'_>, weights: Option<&[f64]>) -> Result<Self, InputError> {
        weights.map(|weights| kept_rows(features, weights)).transpose()?;
        let slots = Slots::of(features);
        let weight = |row| weights.map_or(1.0, |weights| weights[row]);
        let rows = (0..features.rows()).map(|row| (features.row(row), weight(row)));
        let rows = rows.filter(|&(_, weight)| weight > 0.0);
        let total: f64 = rows.clone().map(|(_, weight)| weight).sum();
        let slot = |column| slots.slot(column).expect("every stored column has a slot");

        let (min, max) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut columns =
            vec![
                Column { min, max, mean: 0.0, deviation: 0.0, fill: 0.0, is_scaled: false };
                slots.len()
            ];
        for (row, weight) in rows.clone() {
            let share = weight / total;
            row.for_each(|column, value| {
                let column = &mut columns[slot(column)];
                (column.min, column.max) = (column.min.min(value), column.max.max(value));
                column.mean += share * value;
                column.fill += weight * f64::from(value != 0.0);
            });
        }
        for column in &mut columns {
            // Exact: a full column added the same weights as the total, in the same order.
            if column.fill < total || total == 0.0 {
                (column.min, column.max) = (column.min.min(0.0), column.max.max(0.0));
            }
            column.fill /= total;
            column.mean = column.mean.max(column.min).min(column.max);
        }

        // Squares are taken in units of the column's peak, where they cannot overflow.
        let units: Vec<f64> =
            columns.iter().map(|column| column.peak().max(1e-300).recip()).collect();
        let mut squares = vec![0.0; columns.len()];
        for (row, weight) in rows {
            row.for_each(|column, value| {
                let slot = slot(column);
                let distance = value * units[slot] - columns[slot].mean * units[slot];
                squares[slot] += weight * f64::from(value != 0.0) * distance * distance;
            });
        }
        for ((column, squares), unit) in columns.iter_mut().zip(squares).zip(units) {
            let of_zeros = (1.0 - column.fill) * (column.mean * unit).powi(2);
            column.deviation = (squares / total + of_zeros).sqrt() / unit;
        }
        Ok(Self { slots, columns, is_sparse: features.is_sparse(), has_one_hot: false })
    }

    /// The scaler that `scaling` means for these columns.
    pub fn scaler(&self, scaling: Scaling) -> Scaler {
        rules::scaler(self, scaling)
    }

    /// Says whether some of the columns are one-hot encoded categories, which [`Scaling::Auto`] then
    /// weighs the others against.
    pub fn with_one_hot(self, has_one_hot: bool) -> Self {
        Self { has_one_hot, ..self }
    }

    /// Says that some `features` are on a scale of their own, as TF-IDF's are, which
    /// [`Scaling::Auto`] then keeps.
    pub fn with_scaled(mut self, features: impl IntoIterator<Item = usize>) -> Self {
        for slot in features.into_iter().filter_map(|feature| self.slots.slot(feature)) {
            self.columns[slot].is_scaled = true;
        }
        self
    }

    /// The sum of the columns' variances once `scaler` has been applied.
    pub fn total_variance(&self, scaler: &Scaler) -> f64 {
        let columns = self.slots.columns().zip(&self.columns);
        columns.map(|(index, column)| (column.deviation / scaler.map(index).divisor).powi(2)).sum()
    }
}
