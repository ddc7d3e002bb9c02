//! What every model holds: linear functions f(x) = w·x + b that share their columns.

use std::borrow::Cow;

use mercer_data::input::{check_features, rows};
use mercer_linalg::simd::vectorized;
use mercer_linalg::threads::{job_size, par_for_each};
use mercer_linalg::{Element, IntoMatrix, MatrixView};

use crate::Error;
use crate::design::{ColumnIndex, add};

/// Dense rows scored together, so that no sum waits for its own last term.
const ROWS: usize = 6;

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
        match self.count() {
            1 => self.score_in_lanes::<T, 1>(values, width, scores),
            _ => self.score_in_lanes::<T, 8>(values, width, scores),
        }
    }

    /// `LANES` functions at a time.
    fn score_in_lanes<T: Element, const LANES: usize>(
        &self,
        values: &[T],
        width: usize,
        scores: &mut [f64],
    ) {
        let (count, blocks) = (self.count(), self.blocks::<LANES>(width));
        let step = job_size(values.len() / width, blocks.len()).next_multiple_of(ROWS);
        let parts = scores.chunks_mut(step * count).zip(values.chunks(step * width));
        par_for_each(parts, |(scores, values)| {
            for (scores, x) in scores.chunks_mut(ROWS * count).zip(values.chunks(ROWS * width)) {
                for (first, weights) in (0..).step_by(LANES).zip(blocks.chunks(width)) {
                    for (scores, sums) in scores.chunks_mut(count).zip(products(x, weights)) {
                        let terms = sums.iter().zip(&self.biases[first..]);
                        scores[first..]
                            .iter_mut()
                            .zip(terms)
                            .for_each(|(to, (sum, b))| *to = sum + b);
                    }
                }
            }
        });
    }

    /// For each `LANES` functions in turn, their weights for the first `width` columns.
    fn blocks<const LANES: usize>(&self, width: usize) -> Cow<'_, [[f64; LANES]]> {
        let is_whole = self.columns.get(width - 1).is_some_and(|&last| last as usize == width - 1);
        if self.count() == LANES && is_whole {
            return self.weights.as_chunks().0[..width].into();
        }
        let mut blocks = vec![[0.0; LANES]; self.count().div_ceil(LANES) * width];
        let columns = self.columns.iter().map(|&it| it as usize).take_while(|&it| it < width);
        for (column, weights) in columns.zip(self.weights.chunks(self.count())) {
            for (lanes, weights) in
                blocks[column..].iter_mut().step_by(width).zip(weights.chunks(LANES))
            {
                lanes[..weights.len()].copy_from_slice(weights);
            }
        }
        blocks.into()
    }

    fn score_sparse(&self, x: MatrixView<'_>, scores: &mut [f64]) {
        let (count, places) = (self.count(), ColumnIndex::new(&self.columns, x.stored()));
        let step = job_size(x.rows(), 4 * count.div_ceil(4) * (x.stored() / x.rows().max(1) + 1));
        par_for_each(
            (0..).step_by(step).zip(scores.chunks_mut(step * count)),
            |(first, scores)| {
                for (row, scores) in (first..).zip(scores.chunks_mut(count)) {
                    let mut sum = 0.0;
                    x.row(row).for_each(|column, value| match places.of(column) {
                        Some(place) if count == 1 => sum += self.weights[place] * value,
                        Some(place) => add(value, &self.weights[place * count..][..count], scores),
                        None => sum += 0.0 * value,
                    });
                    scores[0] += sum;
                    add(1.0, &self.biases, scores);
                }
            },
        );
    }
}

/// w·x for up to `ROWS` rows and each lane. A sum goes column by column, as a sparse row's does,
/// so that both give the same bits.
fn products<T: Element, const LANES: usize>(
    x: &[T],
    weights: &[[f64; LANES]],
) -> [[f64; LANES]; ROWS] {
    vectorized(
        #[inline(always)]
        || {
            let (width, mut sums) = (weights.len(), [[0.0; LANES]; ROWS]);
            let rows: [&[T]; ROWS] =
                std::array::from_fn(|row| &x[(row * width).min(x.len() - width)..][..width]);
            for (column, weights) in weights.iter().enumerate() {
                for (sums, row) in sums.iter_mut().zip(rows) {
                    let value: f64 = row[column].into();
                    for lane in 0..LANES {
                        sums[lane] += weights[lane] * value;
                    }
                }
            }
            sums
        },
    )
}
