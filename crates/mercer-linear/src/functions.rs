//! What every model holds: linear functions f(x) = w·x + b that share their columns.

use mercer_data::input::{check_features, rows};
use mercer_linalg::{IntoMatrix, MatrixView};
use rayon::prelude::*;

use crate::Error;
use crate::design::{ColumnIndex, add};

mercer_data::checked_serde! {
    /// One or more linear functions. A column that is not listed has weight 0 in all of them.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Functions {
        columns: Vec<u32>,
        weights: Vec<f64>,
        biases: Vec<f64>,
    }
}

impl Functions {
    /// Takes rising columns, every function's weight for each column in turn, and each function's
    /// b. All must be finite.
    pub fn new(columns: Vec<u32>, weights: Vec<f64>, biases: Vec<f64>) -> Result<Self, Error> {
        let functions = Self { columns, weights, biases };
        if functions.is_consistent() { Ok(functions) } else { Err(Error::Inconsistent) }
    }

    fn is_consistent(&self) -> bool {
        !self.biases.is_empty()
            && self.columns.len().checked_mul(self.count()) == Some(self.weights.len())
            && self.columns.is_sorted_by(|a, b| a < b)
            && self.weights.iter().chain(&self.biases).all(|value| value.is_finite())
    }

    /// How many functions there are.
    pub fn count(&self) -> usize {
        self.biases.len()
    }

    /// The columns that have weights, rising.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// Every function's weight for each of the [`columns`](Self::columns) in turn.
    #[doc(alias = "coef")]
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Every function's weight for one column, unless all are 0 by omission.
    pub fn weights_at(&self, column: usize) -> Option<&[f64]> {
        let place = self.columns.binary_search(&column.try_into().ok()?).ok()?;
        Some(&self.weights[place * self.count()..][..self.count()])
    }

    /// Each function's b.
    #[doc(alias = "intercept")]
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    /// Every function's value, one row after another.
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.scores_of(rows(x)?.view())
    }

    fn scores_of(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        check_features(x)?;
        let (count, places) = (self.count(), ColumnIndex::new(&self.columns, x.stored()));
        let mut scores = vec![0.0; x.rows() * count];
        scores.par_chunks_mut(count).enumerate().with_min_len(256).for_each(|(row, scores)| {
            if let [score] = scores {
                let weight = |column| places.of(column).map_or(0.0, |place| self.weights[place]);
                x.row(row).for_each(|column, value| *score += weight(column) * value);
            } else {
                x.row(row).for_each(|column, value| {
                    if let Some(place) = places.of(column) {
                        add(value, &self.weights[place * count..][..count], scores);
                    }
                });
            }
            add(1.0, &self.biases, scores);
        });
        if scores.iter().all(|score| score.is_finite()) { Ok(scores) } else { Err(Error::Overflow) }
    }
}
