//! The settings that every formulation has.

use mercer_data::input::{InputError, require_positive};
use mercer_monitor::Oversight;
use mercer_optim::smo::Smo;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) solver: Smo,
    pub(crate) oversight: Oversight,
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), InputError> {
        require_positive("the tolerance", self.solver.tolerance)
    }
}

/// The builder methods for a field `settings`.
macro_rules! setters {
    () => {
        /// The largest KKT violation to accept, in the units of the score. The default is 0.001.
        #[doc(alias = "tol")]
        pub fn tolerance(mut self, tolerance: f64) -> Self {
            self.settings.solver.tolerance = tolerance;
            self
        }

        /// Whether to set aside rows that seem settled, which changes only the speed. On by default.
        pub fn shrinking(mut self, shrinking: bool) -> Self {
            self.settings.solver.shrinking = shrinking;
            self
        }

        mercer_monitor::oversight_setters!(settings.oversight);
    };
}
pub(crate) use setters;
