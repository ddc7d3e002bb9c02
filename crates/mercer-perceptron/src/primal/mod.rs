//! The primal form, on w itself (Rosenblatt, 1958). A fit is the online learner, shown the same
//! batch until it makes no mistake.

mod arithmetic;
mod bank;
mod model;
mod online;
mod packed;
mod passes;
mod planes;
mod slots;
mod weighted;

use mercer_linalg::MatrixView;
use rayon::prelude::*;

use self::bank::Bank;
pub use self::model::{Plane, PrimalModel};
pub use self::online::Online;
use self::packed::is_wide;
pub use self::weighted::{Patience, Weighted};
use crate::examples::{Examples, all_rows};
use crate::{Error, Fit, Perceptron, Report};

/// Stored values between two looks at the monitor: about a millisecond.
const VALUES_BETWEEN_LOOKS: usize = 1 << 20;

/// Wide rows that stay in the cache while several machines take their turns at them.
const SHARED_ROWS: usize = 16;

/// The form of a [`Perceptron`] that keeps w.
#[derive(Clone, Copy, Debug)]
pub struct Primal;

impl Perceptron<Primal> {
    /// The perceptron on w itself. A pass takes time in proportion to the non-zeros.
    pub fn primal() -> Self {
        Self::new(Primal)
    }

    /// Trains on the rows of `x`.
    pub fn fit<'a, L: PartialOrd + Clone>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Fit<PrimalModel<L>>, Error> {
        self.train(x.into(), labels, None)
    }

    /// Trains on these rows alone, in this order. A row may come more than once.
    pub fn fit_rows<'a, L: PartialOrd + Clone>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        rows: &[usize],
    ) -> Result<Fit<PrimalModel<L>>, Error> {
        self.train(x.into(), labels, Some(rows))
    }

    fn train<L: PartialOrd + Clone>(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        rows: Option<&[usize]>,
    ) -> Result<Fit<PrimalModel<L>>, Error> {
        let (examples, classes) = Examples::with_classes(x, labels, rows)?;
        // Eight wide planes would not fit in the cache, and a mistake in one would rewrite them all.
        // So those are kept apart, and each thread takes several through a few rows at a time.
        let mut learner = Online::new(self, classes, !is_wide(x))?;
        let banks = learner.banks.len();
        let share = if is_wide(x) { banks.div_ceil(rayon::current_num_threads()) } else { 1 };
        let (monitor, schedule) = (self.oversight.monitor(banks.div_ceil(share)), self.schedule());
        let all = all_rows(x)?;
        let (packed, squared_reach) = learner.admit(x, &all, &examples.rows)?;

        let piece =
            (VALUES_BETWEEN_LOOKS / (share * (x.stored() / x.rows() + 16))).max(SHARED_ROWS);
        let step = if share > 1 { SHARED_ROWS } else { piece };
        let learn = |banks: &mut [Bank]| {
            let mut visit = |rows: &[u32]| -> u64 {
                banks.iter_mut().map(|bank| bank.visit(&packed, &examples.classes, rows)).sum()
            };
            let run = schedule.run(&examples.rows, piece, &monitor, |rows| {
                rows.chunks(step).map(&mut visit).sum()
            });
            banks.iter_mut().for_each(|bank| bank.settle(&run));
            run
        };
        let runs: Vec<_> = learner.banks.par_chunks_mut(share).with_max_len(1).map(learn).collect();
        let model = learner.into_model();
        let certificate = model.measure(&packed, &examples, squared_reach, &monitor)?;
        Ok(Fit { model, report: Report::of(&runs, certificate, &monitor) })
    }
}
