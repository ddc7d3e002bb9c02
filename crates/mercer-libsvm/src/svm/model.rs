use mercer_data::input::{self, check_features};
use mercer_kernel::{Batch, Evaluator, Expansions, StandardKernel};
use mercer_linalg::threads::par_flat_map;
use mercer_linalg::{IntoMatrix, MatrixView};

use super::file::{Header, ModelFile, Probability};
use super::kernel::{self, Predicting};
use super::{Kind, probability, vote};
use crate::tokens::Tokens;
use crate::{Error, Malformed};

/// The most scores in one batch, which bounds the memory of a model with many classes.
const SCORES_AT_ONCE: usize = 1 << 22;

/// A model in LIBSVM's format, which answers as LIBSVM does.
///
/// The feature with index *i* is column *i* of the data, as `mercer-io` reads it.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) header: Header,
    pub(super) functions: Expansions<Predicting>,
}

impl Model {
    /// Whether a file that starts with these bytes is meant as such a model. 16 are enough.
    pub fn recognises(head: &[u8]) -> bool {
        Tokens::new(head).next() == Some(b"svm_type")
    }

    /// Reads the bytes of a model file.
    pub fn read(text: &[u8]) -> Result<Self, Malformed> {
        ModelFile::read(text).map(|file| Self::of(&file))
    }

    pub(crate) fn of(file: &ModelFile) -> Self {
        let kernel = Predicting(file.header.kernel);
        let (functions, _) = Expansions::over_rows(kernel, file.vectors.view(), file.expansions());
        Self { header: file.header.clone(), functions }
    }

    /// The formulation.
    pub fn kind(&self) -> Kind {
        self.header.kind
    }

    /// The kernel.
    pub fn kernel(&self) -> StandardKernel {
        self.header.kernel
    }

    /// The classes in the file's order, which is not sorted. One-class has 1 and −1; a regression, none.
    pub fn labels(&self) -> &[i32] {
        if self.kind() == Kind::OneClass { &[1, -1] } else { &self.header.labels }
    }

    /// The support vectors. With a precomputed kernel, only their serials.
    pub fn support_vectors(&self) -> MatrixView<'_> {
        self.functions.centres()
    }

    /// Whether [`probabilities`](Self::probabilities) has any to give.
    pub fn has_probabilities(&self) -> bool {
        self.header.probability.is_some() && !self.kind().is_regression()
    }

    /// For a regression trained with `-b 1`, the scale of a Laplace distribution of its errors.
    pub fn laplace_scale(&self) -> Option<f64> {
        match self.header.probability {
            Some(Probability::Laplace(scale)) => Some(scale),
            _ => None,
        }
    }

    /// Each row's value, or the label that wins the most pairs: the first of those that tie.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        if self.kind().is_regression() {
            return self.scores(x);
        }
        let x = input::rows(x)?;
        let winners = vote::winners(self, x.view(), &self.checked_rows(x.view())?);
        Ok(winners.into_iter().map(|class| self.labels()[class].into()).collect())
    }

    /// LIBSVM's decision values, one row after another: one for each pair of
    /// [`labels`](Self::labels), (0, 1), (0, 2), …, and positive for the pair's first.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        self.map_scores(x, |scores, out| out.extend(scores))
    }

    /// What `svm-predict -b 1` writes: each row's label, and then, one row after another, the
    /// probability of each of the [`labels`](Self::labels). A classifier gives the most probable.
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let labels = self.labels();
        match &self.header.probability {
            Some(Probability::Sigmoids { a, b }) => {
                let all = self.map_scores(x, |scores, out| {
                    out.extend(probability::of_classes(labels.len(), scores, a, b));
                })?;
                let likeliest = |row| labels[mercer_data::most_probable(row, |_| 1.0)].into();
                Ok((all.chunks(labels.len()).map(likeliest).collect(), all))
            }
            Some(Probability::Marks(marks)) => {
                let scores = self.scores(x)?;
                let normal = scores.iter().map(|&score| probability::of_normal(score, marks));
                let sign = |&score: &f64| if score > 0.0 { 1.0 } else { -1.0 };
                Ok((scores.iter().map(sign).collect(), normal.flat_map(|p| [p, 1.0 - p]).collect()))
            }
            _ => Err(Error::failed("the model has no probabilities: train it with -b 1")),
        }
    }

    /// Joins what `push` makes of each row's scores, in double precision.
    fn map_scores<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        push: impl Fn(&[f64], &mut Vec<f64>) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let x = input::rows(x)?;
        let (x, rows, rho) = (x.view(), self.checked_rows(x.view())?, &self.header.rho);
        Ok(self.map_batches(&self.functions.exact(), x, &rows, |batch, rows| {
            let (mut out, mut scores) = (Vec::new(), Vec::new());
            for place in 0..rows {
                scores.clear();
                scores.extend(rho.iter().enumerate().map(|(f, rho)| batch.values(f)[place] - rho));
                push(&scores, &mut out);
            }
            out
        }))
    }

    /// Joins what `map` makes of each batch of `rows`, given the batch and its length.
    pub(super) fn map_batches<T: Send>(
        &self,
        evaluator: &Evaluator<'_, Predicting>,
        x: MatrixView<'_>,
        rows: &[u32],
        map: impl Fn(&Batch<'_>, usize) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let size = SCORES_AT_ONCE / self.header.rho.len().max(1);
        let batches = rows.chunks(size.clamp(16, Evaluator::<Predicting>::BATCH));
        par_flat_map(batches, |rows| map(&evaluator.evaluate(x, rows), rows.len()))
    }

    /// The numbers of all the rows of `x`, if the model can take them.
    fn checked_rows(&self, x: MatrixView<'_>) -> Result<Vec<u32>, Error> {
        let rows = u32::try_from(x.rows());
        let rows = rows.map_err(|_| Error::failed(mercer_kernel::Error::TooManyRows(x.rows())))?;
        check_features(x)?;
        let (vectors, last) = (self.support_vectors(), x.cols().saturating_sub(1));
        let serials = (0..vectors.rows()).map(|row| kernel::serial(vectors.row(row)));
        if self.kernel() == StandardKernel::Precomputed
            && rows > 0
            && let Some(serial) = serials.max()
            && serial > last
        {
            return Err(Error::Failed(format!(
                "the model needs kernel values up to index {serial}, but the data ends at {last}"
            )));
        }
        Ok((0..rows).collect())
    }
}
