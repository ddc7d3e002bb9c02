//! The dual form (Aizerman, Braverman and Rozonoer, 1964).
//!
//! Every update adds a row to w, so w = Σⱼ αⱼyⱼxⱼ and b = Σⱼ αⱼyⱼ, with αⱼ the rate times the
//! mistakes on row j. Then f(x) = Σⱼ αⱼyⱼK(x, xⱼ) + b needs the rows only through their Gram matrix.

mod counts;
mod model;

use mercer_data::Classes;
use mercer_data::input::{check_features, dense_width};
use mercer_kernel::{Expansions, KernelMatrix};
use mercer_linalg::MatrixView;
use mercer_linalg::threads::try_par_map;

use self::counts::{BLOCK, Counts};
pub use self::model::{DualModel, Machine};
use crate::examples::{Examples, positive_classes};
use crate::fit::{Fitted, Form};
use crate::schedule::Run;
use crate::{Error, Fit, Kernel, Perceptron, Report};

/// The form of a [`Perceptron`] that keeps α, with its kernel.
#[derive(Clone, Copy, Debug)]
pub struct Dual<K>(K);

impl<K: Kernel + Clone> Perceptron<Dual<K>> {
    /// The kernel perceptron, on the Gram matrix. With [`Linear`](crate::Linear) it makes the
    /// updates of the primal form. It takes time in proportion to the rows times the mistakes.
    pub fn dual(kernel: K) -> Self {
        Self::new(Dual(kernel))
    }
}

impl<K: Kernel + Clone> Form for Dual<K> {
    type Model<L: PartialOrd + Clone> = DualModel<K, L>;

    fn train<L: PartialOrd + Clone>(
        settings: &Perceptron<Self>,
        x: MatrixView<'_>,
        (examples, classes): (Examples, Classes<L>),
    ) -> Fitted<Self, L> {
        settings.check()?;
        let positive = positive_classes(classes.labels().len());
        let (monitor, schedule) = (settings.oversight.monitor(positive.len()), settings.schedule());
        check_features(x)?;
        let Dual(kernel) = &settings.form;
        let matrix = KernelMatrix::new(kernel, x)?;

        let learn = |class| {
            if let Err(status) = monitor.poll() {
                return Ok((Run::before(&examples.rows, status), Default::default()));
            }
            let mut counts = Counts::new(matrix.exact(), &examples, class, &monitor);
            let run = schedule.run(&examples.rows, BLOCK, &monitor, &mut counts);
            Ok((run, counts.finish(settings.rate, settings.is_averaged, &run)?))
        };
        // Each machine is a task of its own, and its counts are dropped when it is done.
        let learnt: Result<_, Error> = try_par_map(positive, learn);
        let (runs, (expansions, biases)): (Vec<_>, (_, _)) = learnt?.into_iter().unzip();
        drop(matrix);

        let (functions, support) = Expansions::over_rows(kernel.clone(), x, expansions);
        let (training_rows, dense_width) = (x.rows(), dense_width(x));
        let model = DualModel { classes, functions, biases, support, training_rows, dense_width };
        let certificate = model.measure(x, &examples, model.unchecked_scorer(x), &monitor)?;
        Ok(Fit { model, report: Report::of(&runs, certificate, &monitor) })
    }
}
