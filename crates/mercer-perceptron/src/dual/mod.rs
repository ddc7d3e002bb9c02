//! The dual form (Aizerman, Braverman and Rozonoer, 1964).
//!
//! Every update adds a row to w, so w = Σⱼ αⱼyⱼxⱼ and b = Σⱼ αⱼyⱼ, with αⱼ the rate times the
//! mistakes on row j. Then f(x) = Σⱼ αⱼyⱼK(x, xⱼ) + b needs the rows only through their Gram matrix.

mod model;
mod tally;

use mercer_data::input::{check_features, dense_width};
use mercer_kernel::{Expansions, KernelMatrix};
use mercer_linalg::MatrixView;
use rayon::prelude::*;

pub use self::model::{DualModel, Machine};
use self::tally::{BLOCK, Tally};
use crate::examples::{Examples, positive_classes};
use crate::schedule::Run;
use crate::{Error, Fit, Kernel, Perceptron, Report};

/// The form of a [`Perceptron`] that keeps α, with its kernel.
#[derive(Clone, Copy, Debug)]
pub struct Dual<K>(K);

impl<K: Kernel + Clone> Perceptron<Dual<K>> {
    /// The perceptron on the Gram matrix of `kernel`. With [`Linear`](crate::Linear) it makes the
    /// updates of the primal form. It takes time in proportion to the rows times the mistakes.
    pub fn dual(kernel: K) -> Self {
        Self::new(Dual(kernel))
    }

    /// Trains on the rows of `x`.
    pub fn fit<'a, L: PartialOrd + Clone>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Fit<DualModel<K, L>>, Error> {
        self.train(x.into(), labels, None)
    }

    /// Trains on these rows alone, in this order. A row may come more than once.
    pub fn fit_rows<'a, L: PartialOrd + Clone>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        rows: &[usize],
    ) -> Result<Fit<DualModel<K, L>>, Error> {
        self.train(x.into(), labels, Some(rows))
    }

    fn train<L: PartialOrd + Clone>(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<Fit<DualModel<K, L>>, Error> {
        self.check()?;
        let (examples, classes) = Examples::with_classes(x, labels, rows)?;
        let positive = positive_classes(classes.labels().len());
        let (monitor, schedule) = (self.oversight.monitor(positive.len()), self.schedule());
        check_features(x)?;
        let Dual(kernel) = &self.form;
        let matrix = KernelMatrix::new(kernel, x)?;

        let learn = |class| {
            if let Err(status) = monitor.poll() {
                return Ok((Run::not_begun(&examples.rows, status), Default::default()));
            }
            let mut tally = Tally::new(matrix.exact(), &examples, class);
            let run =
                schedule.run(&examples.rows, BLOCK, &monitor, |rows| tally.visit(rows, &monitor));
            Ok((run, tally.finish(self.rate, self.is_averaged, &run)?))
        };
        // Each machine is a task of its own, and its tally is dropped when it is done.
        let learnt: Result<Vec<_>, Error> =
            positive.into_par_iter().with_max_len(1).map(learn).collect();
        let (runs, (expansions, biases)): (Vec<_>, (_, _)) = learnt?.into_iter().unzip();
        drop(matrix);

        let (functions, support) = Expansions::over_rows(kernel.clone(), x, expansions);
        let (training_rows, dense_width) = (x.rows(), dense_width(x));
        let model = DualModel { classes, functions, biases, support, training_rows, dense_width };
        let certificate = model.measure(x, &examples, model.scorer(x), &monitor)?;
        Ok(Fit { model, report: Report::of(&runs, certificate, &monitor) })
    }
}
