//! What every model holds: functions f(x) = Σⱼ αⱼK(x, zⱼ) + b over the landmarks.

use mercer_data::input::{check_features, check_width, dense_width};
use mercer_kernel::{Evaluator, Expansion, Expansions, KernelMatrix};
use mercer_linalg::threads::par_flat_map;

use crate::loss::Loss;
use crate::solver::{Objective, Problem, certify};
use crate::{Certificate, Error, Kernel, KernelError, MatrixView, Result, StandardKernel};

mercer_data::checked_serde! {
    #[derive(Clone, Debug)]
    pub(crate) struct Machine<K> {
        pub(crate) functions: Expansions<K>,
        pub(crate) intercepts: Vec<f64>,
        /// The training row of each landmark.
        pub(crate) landmark_rows: Vec<usize>,
        lambda: f64,
        training_rows: usize,
        dense_width: Option<usize>,
    }
}

impl<K> Machine<K> {
    fn is_consistent(&self) -> bool {
        let centres = self.functions.centres();
        !self.intercepts.is_empty()
            && self.intercepts.len() == self.functions.expansions().len()
            && centres.rows() > 0
            && self.functions.expansions().iter().all(|f| f.centres.len() == centres.rows())
            && self.landmark_rows.len() == centres.rows()
            && self.landmark_rows.is_sorted_by(|a, b| a < b)
            && self.landmark_rows.last() < Some(&self.training_rows)
            && centres.find_non_finite().is_none()
    }
}

impl<K: Kernel> Machine<K> {
    pub(crate) fn new(
        kernel: K,
        x: MatrixView<'_>,
        expansions: Vec<Expansion>,
        intercepts: Vec<f64>,
        lambda: f64,
    ) -> Self {
        let (functions, landmark_rows) = Expansions::over_rows(kernel, x, expansions);
        Self {
            functions,
            intercepts,
            landmark_rows,
            lambda,
            training_rows: x.rows(),
            dense_width: dense_width(x),
        }
    }

    /// Its certificate on the training rows, whose `targets` and `weights` have been checked.
    pub(crate) fn certify(
        &self,
        x: MatrixView<'_>,
        loss: Loss,
        targets: &[f64],
        weights: &[f64],
    ) -> Result<Certificate> {
        let (kernel, centres) = (self.functions.kernel(), self.functions.centres());
        check_features(x)?;
        let is_precomputed = kernel.standard() == Some(StandardKernel::Precomputed);
        let is_kept =
            |(at, &row)| is_precomputed || centres.row(at).squared_distance(x.row(row)) == 0.0;
        if x.rows() != self.training_rows || !self.landmark_rows.iter().enumerate().all(is_kept) {
            return Err(Error::OtherData);
        }
        let matrix = KernelMatrix::new(kernel, x)?;
        let landmarks = Vec::from_iter(self.landmark_rows.iter().map(|&row| row as u32));
        let takes_part =
            |row: &u32| weights[*row as usize] > 0.0 || landmarks.binary_search(row).is_ok();
        let rows = &Vec::from_iter((0..x.rows() as u32).filter(takes_part));
        let problems = &[Problem { weights, targets, intercepts: self.intercepts.clone() }];
        let objective = Objective { loss, lambda: self.lambda, problems, rows };
        let coefficients = self.functions.expansions().iter().flat_map(|f| f.coefficients.clone());
        Ok(certify(&matrix, &landmarks, &objective, coefficients.collect()))
    }

    /// Every function at every row, one row after another, in double precision.
    pub(crate) fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        let (kernel, expected, found) = (self.functions.kernel(), self.training_rows, x.cols());
        kernel.validate()?;
        if kernel.standard() == Some(StandardKernel::Precomputed) && found != expected {
            return Err(KernelError::PrecomputedWidth { expected, found }.into());
        }
        let count = u32::try_from(x.rows()).map_err(|_| KernelError::TooManyRows(x.rows()))?;
        check_width(self.dense_width, x)?;
        check_features(x)?;
        let (rows, evaluator) = (Vec::from_iter(0..count), self.functions.exact());
        let scores = par_flat_map(rows.chunks(Evaluator::<K>::BATCH), |rows| {
            let batch = &evaluator.evaluate(x, rows);
            let row =
                |at| self.intercepts.iter().enumerate().map(move |(f, b)| batch.values(f)[at] + b);
            (0..rows.len()).flat_map(row).collect()
        });
        let is_finite = scores.iter().all(|score: &f64| score.is_finite());
        if is_finite { Ok(scores) } else { Err(KernelError::Overflow.into()) }
    }
}

/// The methods of a model with a field `machine`.
macro_rules! model_methods {
    () => {
        /// The kernel.
        pub fn kernel(&self) -> &K {
            self.machine.functions.kernel()
        }

        /// The landmarks, in the order of their rows. With a precomputed kernel, only their numbers.
        pub fn landmarks(&self) -> MatrixView<'_> {
            self.machine.functions.centres()
        }

        /// The training row of each landmark.
        pub fn landmark_rows(&self) -> &[usize] {
            &self.machine.landmark_rows
        }

        /// α of each function, with one entry for each landmark.
        #[doc(alias = "dual_coef")]
        pub fn coefficients(&self) -> Vec<&[f64]> {
            self.machine.functions.expansions().iter().map(|f| &f.coefficients[..]).collect()
        }

        /// b of each function: the best constant model, to which it tends far from the landmarks.
        #[doc(alias = "bias")]
        pub fn intercepts(&self) -> &[f64] {
            &self.machine.intercepts
        }

        mercer_estimator::file_methods!();
    };
}
pub(crate) use model_methods;
