//! Permutation importance: how much worse a model scores once one column's values are shuffled among
//! the rows. The features that one column became move together.

use std::ops::Range;
use std::time::{Duration, Instant};

use mercer_linalg::{Matrix, MatrixView, sort};
use mercer_pipeline::{EncodedExamples, Error, Evaluation, Metric, Pipeline};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::{affordable, columns, sample};

/// Wide rows are fewer, so that the sample has about `VALUES` values.
const ROWS: Range<usize> = 200..2000;
const VALUES: usize = 1 << 20;
const SHUFFLES: usize = 5;
/// Columns that it does not reach are left out, and so are further shuffles that would not fit.
const TIME: Duration = Duration::from_secs(5);

pub(crate) struct Importance {
    pub(crate) metric: Metric,
    /// The size of the sample, and of the whole.
    pub(crate) rows: usize,
    pub(crate) all_rows: usize,
    /// The largest first.
    pub(crate) losses: Vec<Loss>,
    /// How many columns vary, but had no time.
    pub(crate) skipped: usize,
}

/// What the score lost when a column was shuffled.
pub(crate) struct Loss {
    pub(crate) column: String,
    pub(crate) by_shuffle: Vec<f64>,
}

impl Loss {
    pub(crate) fn mean(&self) -> f64 {
        self.by_shuffle.iter().sum::<f64>() / self.by_shuffle.len() as f64
    }
}

impl Importance {
    /// None if no column varies, if the kernel is precomputed, or if the metric has no value.
    pub(crate) fn of(
        pipeline: &Pipeline,
        examples: &EncodedExamples,
        metric: Metric,
        seed: u64,
    ) -> Result<Option<Self>, Error> {
        if pipeline.encoder().scaler().is_none() {
            return Ok(None);
        }
        let (whole, present) = (examples.view(), examples.present_rows());
        let most =
            (VALUES / whole.stored().div_ceil(whole.rows()).max(1)).clamp(ROWS.start, ROWS.end);
        let most = affordable(pipeline, most);
        let (all_rows, examples) = (present.len(), examples.select(&sample(present, most, seed)));
        let signed_score = |examples: &EncodedExamples| {
            let mut evaluation = Evaluation::new(pipeline.encoder(), most).only(metric);
            evaluation.append(pipeline, examples)?;
            Ok::<_, Error>(evaluation.score(metric).map(|score| metric.signed(score)))
        };
        let x = examples.view();
        let (columns, Some(intact)) =
            (columns::varying(pipeline.encoder(), x), signed_score(&examples)?)
        else {
            return Ok(None);
        };

        let (mut random, start) = (Xoshiro256PlusPlus::seed_from_u64(seed), Instant::now());
        let (mut permutation, mut losses) = (Vec::from_iter(0..x.rows()), Vec::<Loss>::new());
        for round in 0..SHUFFLES as u32 {
            if round > 0 && start.elapsed() * (round + 1) > TIME * round {
                break;
            }
            permutation.shuffle(&mut random);
            for (place, column) in columns.iter().enumerate() {
                if round == 0 && start.elapsed() > TIME {
                    break;
                } else if round == 0 {
                    losses.push(Loss { column: column.name.clone(), by_shuffle: Vec::new() });
                }
                let shuffled = permuted(x, &column.features, &permutation);
                let left = signed_score(&examples.with_features(shuffled))?;
                losses[place].by_shuffle.push(intact - left.unwrap_or(intact));
            }
        }
        sort::by_key(&mut losses, |it| -it.mean());
        let (rows, skipped) = (x.rows(), columns.len() - losses.len());
        Ok((!losses.is_empty()).then_some(Self { metric, rows, all_rows, losses, skipped }))
    }
}

/// `x`, with each row's `features` taken from its row in the `permutation`.
fn permuted(x: MatrixView<'_>, features: &Range<usize>, permutation: &[usize]) -> Matrix {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for (row, &other) in permutation.iter().enumerate() {
        let parts =
            [(row, 0..features.start), (other, features.clone()), (row, features.end..x.cols())];
        for (source, part) in parts {
            x.row(source).for_each(|column, value| {
                if part.contains(&column) {
                    columns.push(column as u32);
                    values.push(value);
                }
            });
        }
        starts.push(values.len());
    }
    let matrix = match x.is_sparse() {
        true => Matrix::sparse(starts, columns, values, x.cols()),
        false => Matrix::dense(values, x.rows(), x.cols()),
    };
    matrix.expect("the shape and the order of the columns are kept")
}
