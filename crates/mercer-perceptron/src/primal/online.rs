//! Learning from a stream, a batch at a time.

use mercer_data::Classes;
use mercer_data::input::{self, check_features, check_width, dense_width};
use mercer_linalg::threads::par_map;
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};

use super::arithmetic::GROUP;
use super::model::PrimalModel;
use super::packed::Packed;
use super::slots::Slots;
use super::weights::Weights;
use crate::examples::{Examples, positive_classes};
use crate::{Error, Perceptron};

/// Below this ‖x‖², no number of updates can make a score or ‖w‖² overflow.
const LARGEST_SQUARED_NORM: f64 = 1e200;

/// A primal perceptron that learns as rows arrive. It keeps none of them, and where the stream is
/// cut into batches makes no difference to its updates.
///
/// ```
/// use mercer_perceptron::Perceptron;
///
/// let mut learner = Perceptron::primal().online(&["ham", "spam"])?;
/// assert_eq!(learner.learn(&[[2.0, 0.0]], &["spam"])?, 1); // one mistake
/// assert_eq!(learner.learn(&[[0.0, 2.0], [3.0, 1.0]], &["ham", "spam"])?, 1);
/// assert_eq!(learner.model().predict(&[[1.0, 4.0]])?, ["ham"]);
/// # Ok::<(), mercer_perceptron::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Online<L> {
    classes: Classes<L>,
    rate: f64,
    pub(super) slots: Slots,
    dense_width: Option<usize>,
    pub(super) blocks: Vec<Weights>,
}

impl<L: PartialOrd + Clone> Online<L> {
    pub(super) fn new<F>(
        settings: &Perceptron<F>,
        classes: Classes<L>,
        side_by_side: bool,
    ) -> Result<Self, Error> {
        settings.check()?;
        let positive = positive_classes(classes.labels().len());
        let lanes = if side_by_side && positive.len() > 1 { GROUP } else { 1 };
        let block = |first| {
            Weights::new(first..positive.end.min(first + lanes), lanes, settings.is_averaged)
        };
        let blocks = positive.clone().step_by(lanes).map(block).collect();
        let (rate, slots) = (settings.rate, Slots::default());
        Ok(Self { classes, rate, slots, dense_width: None, blocks })
    }

    /// Visits each row once, in order, and returns the number of mistakes over all machines. A
    /// batch that is refused changes nothing.
    #[doc(alias = "partial_fit")]
    pub fn learn<'a>(
        &mut self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
    ) -> Result<u64, Error> {
        let x = input::rows(x)?;
        let examples = Examples::of(&self.classes, x.view(), &labels.as_vector(), None)?;
        let rows = &examples.rows;
        if rows.is_empty() {
            return Ok(0);
        }
        let (x, _) = self.prepare(x.view(), rows, rows)?;
        Ok(par_map(&mut self.blocks, |block| block.visit(&x, &examples, rows)).into_iter().sum())
    }

    /// A copy of the model as it stands.
    pub fn model(&self) -> PrimalModel<L> {
        self.clone().into_model()
    }

    /// Checks a batch, makes room for its columns, and packs `all` its rows. Also returns the
    /// greatest ‖x‖² among `rows`.
    pub(super) fn prepare<'a>(
        &mut self,
        x: MatrixView<'a>,
        all: &'a [u32],
        rows: &[u32],
    ) -> Result<(Packed<'a>, f64), Error> {
        check_width(self.dense_width, x)?;
        self.slots.extend(x);
        let columns = self.slots.len();
        // An allocation that fails would end the process, so ask first.
        let depth: usize = self.blocks.iter().map(Weights::depth).sum();
        if Vec::<f64>::new().try_reserve_exact(columns.saturating_mul(depth)).is_err() {
            let machines = positive_classes(self.classes.labels().len()).len();
            return Err(Error::TooManyWeights { columns, machines });
        }
        self.blocks.iter_mut().for_each(|block| block.widen(columns));
        let packed = Packed::new(x, all, &self.slots);
        // A NaN or an infinity shows in that norm, which saves a pass to look for one.
        let max_squared_norm = packed.max_squared_norm(rows);
        if max_squared_norm >= LARGEST_SQUARED_NORM {
            check_features(x)?;
            return Err(Error::Overflow);
        }
        self.dense_width = self.dense_width.or(dense_width(x));
        Ok((packed, max_squared_norm))
    }

    pub(super) fn into_model(self) -> PrimalModel<L> {
        let Self { classes, rate, slots, dense_width, blocks } = self;
        let blocks = par_map(blocks, |block| block.finish(rate));
        PrimalModel { classes, slots, dense_width, blocks }
    }
}
