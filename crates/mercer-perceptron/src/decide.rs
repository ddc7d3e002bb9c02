//! From the machines' scores to classes, for either form.

use mercer_data::Classes;
use mercer_linalg::MatrixView;
use rayon::prelude::*;

use crate::Error;
use crate::examples::all_rows;

/// Rows that are scored together.
pub(crate) const BATCH: usize = 1024;

/// Gives every machine's f(x) at some rows, one row after another.
pub(crate) trait Scorer: Fn(&[u32]) -> Vec<f64> + Sync {}
impl<F: Fn(&[u32]) -> Vec<f64> + Sync> Scorer for F {}

pub(crate) fn finite(scores: Vec<f64>) -> Result<Vec<f64>, Error> {
    if scores.iter().all(|score| score.is_finite()) { Ok(scores) } else { Err(Error::Overflow) }
}

/// `keep` of each batch's scores, joined.
fn by_batch<T: Clone + Send>(
    x: MatrixView<'_>,
    scorer: impl Scorer,
    keep: impl Fn(Vec<f64>) -> Vec<T> + Sync,
) -> Result<Vec<T>, Error> {
    let rows = all_rows(x)?;
    let batches = rows.par_chunks(BATCH).map(|rows| finite(scorer(rows)).map(&keep));
    Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
}

pub(crate) fn scores(x: MatrixView<'_>, scorer: impl Scorer) -> Result<Vec<f64>, Error> {
    by_batch(x, scorer, |scores| scores)
}

/// With two classes sign(0) = +1. With more, the highest score wins, and the earliest of a tie.
pub(crate) fn classes<L: Clone>(
    classes: &Classes<L>,
    x: MatrixView<'_>,
    scorer: impl Scorer,
) -> Result<Vec<L>, Error> {
    let count = classes.labels().len();
    let highest = |scores: &[f64]| {
        (1..count).fold(0, |best, k| if scores[k] > scores[best] { k } else { best })
    };
    let winners = by_batch(x, scorer, |scores| match count {
        2 => scores.iter().map(|&score| usize::from(score >= 0.0)).collect(),
        _ => scores.chunks(count).map(highest).collect(),
    })?;
    Ok(winners.into_iter().map(|class| classes.labels()[class].clone()).collect())
}
