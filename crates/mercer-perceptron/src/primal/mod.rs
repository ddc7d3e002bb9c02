//! The primal form, on w itself (Rosenblatt, 1958). A fit is the online learner, shown the same
//! batch until it makes no mistake.

mod arithmetic;
mod model;
mod online;
mod packed;
mod passes;
mod planes;
mod sgd;
mod slots;
mod weights;

use mercer_data::Classes;
use mercer_linalg::MatrixView;
use mercer_linalg::threads::par_map;

pub use self::model::{Plane, PrimalModel};
pub use self::online::Online;
use self::packed::is_wide;
use self::passes::Passes;
pub use self::sgd::{Patience, Weighted};
use crate::examples::{Examples, all_rows};
use crate::fit::{Fitted, Form};
use crate::{Error, Fit, Perceptron, Report};

/// The form of a [`Perceptron`] that keeps w.
#[derive(Clone, Copy, Debug)]
pub struct Primal;

impl Perceptron<Primal> {
    /// The perceptron on w itself. A pass takes time in proportion to the non-zeros.
    pub fn primal() -> Self {
        Self::new(Primal)
    }

    /// Starts to learn these classes online, with the rate and the averaging of these settings.
    pub fn online<L: PartialOrd + Clone>(&self, classes: &[L]) -> Result<Online<L>, Error> {
        Online::new(self, Classes::to_learn(classes.iter().enumerate())?, true)
    }
}

impl Form for Primal {
    type Model<L: PartialOrd + Clone> = PrimalModel<L>;

    fn train<L: PartialOrd + Clone>(
        settings: &Perceptron<Self>,
        x: MatrixView<'_>,
        (examples, classes): (Examples, Classes<L>),
    ) -> Fitted<Self, L> {
        // Eight wide planes would not fit in the cache, and a mistake in one would rewrite them all.
        // So those are kept apart, and each thread takes several through a few rows at a time.
        let mut learner = Online::new(settings, classes, !is_wide(x))?;
        let (count, row_len) = (learner.blocks.len(), x.stored() / x.rows());
        let per_thread = if is_wide(x) { count.div_ceil(rayon::current_num_threads()) } else { 1 };
        let (monitor, all) =
            (&settings.oversight.monitor(count.div_ceil(per_thread)), all_rows(x)?);
        let (x, max_squared_norm) = learner.prepare(x, &all, &examples.rows)?;

        let (x, examples, schedule) = (&x, &examples, settings.schedule());
        let learn = |blocks: &mut _| Passes { blocks, x, row_len, examples, monitor }.run(schedule);
        let runs = par_map(learner.blocks.chunks_mut(per_thread), learn);
        let model = learner.into_model();
        let certificate = model.measure(x, examples, max_squared_norm, monitor)?;
        Ok(Fit { model, report: Report::of(&runs, certificate, monitor) })
    }
}
