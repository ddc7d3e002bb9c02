//! What every model holds: linear functions f(x) = w·x + b that share their columns.

use mercer_data::input::{check_features, rows};
use mercer_linalg::threads::par_for_each;
use mercer_linalg::{Element, IntoMatrix, MatrixView};

use crate::design::{ColumnIndex, add};
use crate::{Error, dense_scores};

mercer_data::checked_serde! {
    /// One or more linear functions. A column that is not listed has weight 0 in all of them.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Functions {
        #[serde(with = "mercer_linalg::long_vec")]
        columns: Vec<u32>,
        #[serde(with = "mercer_linalg::long_vec")]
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
        let mut scores = vec![0.0; x.rows() * self.count()];
        match (x.dense_values::<f64>(), x.dense_values::<f32>()) {
            (Some(values), _) if x.cols() > 0 => self.score_dense(values, x.cols(), &mut scores),
            (_, Some(values)) if x.cols() > 0 => self.score_dense(values, x.cols(), &mut scores),
            _ => self.score_sparse(x, &mut scores),
        }
        // Every value is a term of its row's scores, if only times 0, so those show a NaN too.
        if scores.iter().fold(true, |all, score| all & score.is_finite()) {
            return Ok(scores);
        }
        check_features(x)?;
        Err(Error::Overflow)
    }

    fn score_dense<T: Element>(&self, values: &[T], width: usize, scores: &mut [f64]) {
        let (count, stride) = (self.count(), dense_scores::stride(self.count()));
        let is_whole = self.columns.get(width - 1).is_some_and(|&last| last as usize == width - 1);
        if count == stride && is_whole {
            return dense_scores::write(
                &self.weights[..width * count],
                &self.biases,
                values,
                scores,
            );
        }
        let mut padded = vec![0.0; width * stride];
        let columns = self.columns.iter().map(|&it| it as usize).take_while(|&it| it < width);
        for (column, weights) in columns.zip(self.weights.chunks(count)) {
            padded[column * stride..][..count].copy_from_slice(weights);
        }
        dense_scores::write(&padded, &self.biases, values, scores);
    }

    fn score_sparse(&self, x: MatrixView<'_>, scores: &mut [f64]) {
        let (count, places) = (self.count(), ColumnIndex::new(&self.columns, x.stored()));
        let step =
            dense_scores::job_rows(4 * count.div_ceil(4) * (x.stored() / x.rows().max(1) + 1));
        par_for_each(
            (0..).step_by(step).zip(scores.chunks_mut(step * count)),
            |(first, scores)| {
                for (row, scores) in (first..).zip(scores.chunks_mut(count)) {
                    let (row, weights, mut sum) = (x.row(row), &self.weights[..], 0.0);
                    if count == 1 {
                        let weight = |column| places.of(column).map_or(0.0, |at| weights[at]);
                        row.for_each(|column, value| sum += weight(column) * value);
                    } else {
                        row.for_each(|column, value| match places.of(column) {
                            Some(place) => add(value, &weights[place * count..][..count], scores),
                            None => sum += 0.0 * value,
                        });
                    }
                    scores[0] += sum;
                    add(1.0, &self.biases, scores);
                }
            },
        );
    }
}
