//! From the machines' scores to classes, for either form.

use mercer_data::Classes;
use mercer_data::input::check_features;
use mercer_linalg::MatrixView;
use mercer_linalg::sort::argmax;
use mercer_linalg::threads::try_par_map;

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
pub(crate) fn by_batch<T: Clone + Send>(
    x: MatrixView<'_>,
    scorer: impl Scorer,
    keep: impl Fn(Vec<f64>) -> Vec<T> + Sync,
) -> Result<Vec<T>, Error> {
    let rows = all_rows(x)?;
    let kept = try_par_map(rows.chunks(BATCH), |rows| finite(scorer(rows)).map(&keep));
    if kept.is_err() {
        // A plane's score shows any NaN in its row, so only now is it looked for.
        check_features(x)?;
    }
    Ok(kept?.concat())
}

/// With two classes sign(0) = +1. With more, the highest score wins, and the earliest of a tie.
pub(crate) fn classes<L: Clone>(
    classes: &Classes<L>,
    x: MatrixView<'_>,
    scorer: impl Scorer,
) -> Result<Vec<L>, Error> {
    let labels = classes.labels();
    let winners = winners(labels.len(), x, &scorer)?;
    Ok(winners.iter().map(|&class| labels[class as usize].clone()).collect())
}

#[inline(never)]
fn winners(count: usize, x: MatrixView<'_>, scorer: &dyn Scorer) -> Result<Vec<u32>, Error> {
    by_batch(x, scorer, |scores| match count {
        2 => scores.iter().map(|&score| u32::from(score >= 0.0)).collect(),
        _ => scores.chunks(count).map(|scores| argmax(scores) as u32).collect(),
    })
}

/// The methods and the `Predictor` of a model with a field `classes`, and methods `scorer` and
/// `certify_rows`.
macro_rules! model {
    ($model:ident $(<$kernel:ident>)?) => {
        impl<$($kernel,)? L> $model<$($kernel,)? L> {
            /// The labels, sorted.
            pub fn classes(&self) -> &[L] {
                self.classes.labels()
            }

            fn positive(&self) -> std::ops::Range<usize> {
                $crate::examples::positive_classes(self.classes().len())
            }

            mercer_estimator::file_methods!();
        }

        impl<$($kernel: $crate::Kernel,)? L: PartialOrd + Clone> $model<$($kernel,)? L> {
            /// The class of each row. Of two, the later where f(x) ≥ 0. Of more, the one with the
            /// highest score, and the earliest of those that tie.
            pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<L>, Error> {
                let x = input::rows(x)?;
                $crate::predict::classes(&self.classes, x.view(), self.scorer(x.view())?)
            }

            /// Each machine's decision value f(x), one row after another.
            #[doc(alias = "decision_function")]
            pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
                let x = input::rows(x)?;
                $crate::predict::by_batch(x.view(), self.scorer(x.view())?, |scores| scores)
            }

            /// [`certify_rows`](Self::certify_rows) on all the rows.
            pub fn certify<'a>(
                &self,
                x: impl IntoMatrix<'a>,
                labels: &(impl AsVector<L> + ?Sized),
            ) -> Result<Certificate, Error> {
                let x = input::rows(x)?;
                self.certify_rows(x.view(), labels, &Vec::from_iter(0..x.view().rows()))
            }
        }

        mercer_estimator::impl_predictor!(
            [$($kernel: $crate::Kernel,)? L: PartialOrd + Clone] $model<$($kernel,)? L> => L, Error
        );
    };
}
pub(crate) use model;
