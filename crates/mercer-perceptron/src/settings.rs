//! The settings that both forms have.

use mercer_data::input::{InputError, require_share};
use mercer_monitor::Oversight;

use crate::schedule::Schedule;

/// The most passes over the rows, unless [`Perceptron::passes`] says otherwise.
pub const DEFAULT_PASSES: u64 = 100;

/// Counting the errors costs nearly a pass, so a fit that may well not be stopped does it seldom.
const CHECKPOINT_PERIOD: u64 = 16;

/// The hyperparameters of a perceptron. Start from [`primal`](Self::primal) or [`dual`](Self::dual).
///
/// To its limits and its observer, an iteration is a pass, and the violation is the number of
/// mistakes in the last one. There is no cache to limit.
///
/// If one of them stops it, each machine returns the checkpoint with the fewest training errors
/// (Gallant's pocket algorithm, 1990), or if [`averaged`](Self::averaged) its mean. The last
/// point is a checkpoint, as is the end of every 16th pass. Under an iteration limit the end of every
/// pass is, which about doubles the time, and the best is returned even if `passes` run out first.
#[derive(Clone, Debug)]
pub struct Perceptron<F> {
    pub(crate) form: F,
    pub(crate) rate: f64,
    pub(crate) is_averaged: bool,
    passes: u64,
    seed: Option<u64>,
    pub(crate) oversight: Oversight,
}

impl<F> Perceptron<F> {
    pub(crate) fn new(form: F) -> Self {
        let oversight = Oversight::default();
        Self { form, rate: 1.0, is_averaged: false, passes: DEFAULT_PASSES, seed: None, oversight }
    }

    /// The learning rate, above 0 and at most 1. The default is 1. Since w and b start at 0,
    /// it scales them and changes no decision.
    #[doc(alias("eta0", "learning_rate"))]
    pub fn rate(mut self, rate: f64) -> Self {
        self.rate = rate;
        self
    }

    /// The most passes (epochs) over the rows, after which the model is the last one, as in the
    /// textbook. A pass with no mistake is the last. The default is 100.
    #[doc(alias("max_iter", "epochs"))]
    pub fn passes(mut self, passes: u64) -> Self {
        self.passes = passes;
        self
    }

    /// Whether to return the mean of w and b over all visits, which predicts far better where the
    /// classes are not separable (Freund and Schapire, 1999). Off by default.
    ///
    /// After a pass with no mistake the weights would never change again, and their mean would
    /// tend to them. So a machine that gets that far returns its last weights.
    pub fn averaged(mut self, is_averaged: bool) -> Self {
        self.is_averaged = is_averaged;
        self
    }

    /// Visits the rows in a new random order on each pass. By default they go in their own order.
    pub fn shuffled(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    mercer_monitor::oversight_setters!(oversight);

    pub(crate) fn check(&self) -> Result<(), InputError> {
        require_share("the rate", self.rate)
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let Oversight { limits, observer } = &self.oversight;
        let checkpoint_period = match limits.iterations {
            _ if self.is_averaged => u64::MAX,
            Some(_) => 1,
            None if limits.time.is_some() || observer.is_some() => CHECKPOINT_PERIOD,
            None => u64::MAX,
        };
        let passes = self.passes.min(limits.iterations.unwrap_or(u64::MAX));
        Schedule { passes, seed: self.seed, checkpoint_period }
    }
}
