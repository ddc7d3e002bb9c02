//! What a LIBLINEAR model file holds, and its predictions.

use mercer_linalg::IntoMatrix;
use mercer_linear::{Functions, Loss, probabilities_from_scores};

use super::{Solver, Task};
use crate::Error;

/// A LIBLINEAR model. Index *i* of a data file is column *i* of a matrix.
///
/// ```
/// let file = "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias 1\nw\n0.5\n0.5\n-2\n";
/// let model = mercer_libsvm::liblinear::Model::read(file.as_bytes())?;
/// assert_eq!(model.predict(&[[0.0, 4.0, 3.0], [0.0, 0.0, 1.0]])?, [1.0, -1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) solver: Solver,
    /// Empty unless it is a classifier.
    pub(crate) labels: Vec<i32>,
    pub(crate) features: usize,
    /// The value of the constant feature. Below 0, there is none.
    pub(crate) bias: f64,
    pub(crate) functions: Functions,
    /// A one-class model's rho, where `functions`, which are finite, cannot hold it.
    pub(crate) infinite_rho: Option<f64>,
}

impl Model {
    /// The solver that trained it.
    pub fn solver(&self) -> Solver {
        self.solver
    }

    /// The classes in the file's order, which is not sorted. One-class has 1 and −1; a regression, none.
    pub fn labels(&self) -> &[i32] {
        if self.solver.task == Task::OneClass { &[1, -1] } else { &self.labels }
    }

    /// The largest index that it was trained on. Larger ones are ignored.
    pub fn features(&self) -> usize {
        self.features
    }

    /// Its weights and intercepts, in the order of the file. An infinite rho is left out.
    pub fn functions(&self) -> &Functions {
        &self.functions
    }

    /// Whether [`probabilities`](Self::probabilities) has any to give.
    pub fn has_probabilities(&self) -> bool {
        matches!(self.solver.task, Task::Classify(Loss::Logistic, _))
    }

    /// LIBLINEAR's decision values, one row after another: one for each of the
    /// [`functions`](Self::functions). With two labels, a positive first value means the first.
    #[doc(alias = "decision_function")]
    pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        let mut scores = self.functions.scores(x)?;
        if let Some(rho) = self.infinite_rho {
            scores.fill(-rho);
        }
        Ok(scores)
    }

    /// Each row's value, or the label with the highest score: the first of those that tie.
    pub fn predict<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>, Error> {
        let scores = self.scores(x)?;
        Ok(scores.chunks(self.functions.count()).map(|scores| self.answer(scores)).collect())
    }

    /// What `liblinear-predict -b 1` writes: each row's label, and then, one row after another, the
    /// probability of each of the [`labels`](Self::labels).
    #[doc(alias = "predict_proba")]
    pub fn probabilities<'a>(&self, x: impl IntoMatrix<'a>) -> Result<(Vec<f64>, Vec<f64>), Error> {
        if !self.has_probabilities() {
            return Err(Error::failed("only logistic regression (-s 0, 6 or 7) has probabilities"));
        }
        let scores = self.scores(x)?;
        let rows = || scores.chunks(self.functions.count());
        let shares = |scores: &[f64]| match self.labels.len() {
            1 => vec![1.0],
            2 => probabilities_from_scores(&[-scores[0]]),
            _ => probabilities_from_scores(scores),
        };
        Ok((rows().map(|scores| self.answer(scores)).collect(), rows().flat_map(shares).collect()))
    }

    fn answer(&self, scores: &[f64]) -> f64 {
        match self.labels() {
            [] => scores[0],
            &[first, second] => f64::from(if scores[0] > 0.0 { first } else { second }),
            labels => f64::from(labels[mercer_data::most_probable(scores, |_| 1.0)]),
        }
    }
}
