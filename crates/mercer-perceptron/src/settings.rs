//! The settings that both forms have.

use mercer_data::input::{InputError, require_share};
use mercer_monitor::Oversight;

use crate::schedule::Schedule;

/// The most passes over the rows, unless [`Perceptron::passes`] says otherwise.
pub const DEFAULT_PASSES: u64 = 100;

/// Settings for a perceptron. Start from [`primal`](Self::primal) or [`dual`](Self::dual).
///
/// To its limits and its observer, an iteration is a pass, and the violation is the number of
/// mistakes in the last one. There is no cache to limit.
#[derive(Clone, Debug)]
pub struct Perceptron<Form> {
    pub(crate) form: Form,
    pub(crate) rate: f64,
    pub(crate) is_averaged: bool,
    schedule: Schedule,
    pub(crate) oversight: Oversight,
}

impl<Form> Perceptron<Form> {
    pub(crate) fn new(form: Form) -> Self {
        let schedule = Schedule { passes: DEFAULT_PASSES, seed: None };
        Self { form, rate: 1.0, is_averaged: false, schedule, oversight: Oversight::default() }
    }

    /// The size of an update, above 0 and at most 1. The default is 1. Since w and b start at 0,
    /// it scales them and changes no decision.
    pub fn rate(mut self, rate: f64) -> Self {
        self.rate = rate;
        self
    }

    /// The most passes over the rows. A pass with no mistake is the last.
    pub fn passes(mut self, passes: u64) -> Self {
        self.schedule.passes = passes;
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
        self.schedule.seed = Some(seed);
        self
    }

    mercer_monitor::oversight_setters!(oversight);

    pub(crate) fn check(&self) -> Result<(), InputError> {
        require_share("the rate", self.rate)
    }

    pub(crate) fn schedule(&self) -> Schedule {
        let passes = self.schedule.passes.min(self.oversight.limits.iterations.unwrap_or(u64::MAX));
        Schedule { passes, ..self.schedule }
    }
}
