//! What every model holds: functions f(x) = Σⱼ αⱼK(x, zⱼ) + b over the landmarks.

use mercer_data::input::{check_features, check_width, dense_width};
use mercer_kernel::{Evaluator, Expansion, Expansions};
use mercer_linalg::threads::par_flat_map;

use crate::{Kernel, KernelError, MatrixView, Result, StandardKernel};

mercer_data::checked_serde! {
    #[derive(Clone, Debug)]
    pub(crate) struct Machine<K> {
        pub(crate) functions: Expansions<K>,
        pub(crate) intercepts: Vec<f64>,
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
            && centres.find_non_finite().is_none()
    }
}

impl<K: Kernel> Machine<K> {
    pub(crate) fn new(
        kernel: K,
        x: MatrixView<'_>,
        expansions: Vec<Expansion>,
        intercepts: Vec<f64>,
    ) -> Self {
        let (functions, _) = Expansions::over_rows(kernel, x, expansions);
        Self { functions, intercepts, training_rows: x.rows(), dense_width: dense_width(x) }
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
