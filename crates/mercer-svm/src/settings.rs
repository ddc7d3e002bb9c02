//! The settings that every formulation has.

use std::fmt;
use std::sync::Arc;

use mercer_monitor::{Limits, Monitor, Observer};
use mercer_optim::smo::Smo;

use crate::Error;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) solver: Smo,
    pub(crate) limits: Limits,
    pub(crate) observer: Option<Arc<dyn Observer>>,
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Settings");
        fields.field("solver", &self.solver).field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        require_positive("the tolerance", self.solver.tolerance)
    }

    pub(crate) fn monitor(&self, problems: usize) -> Monitor<'_> {
        Monitor::new(self.limits, self.observer.as_deref(), problems)
    }
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    wanted: &'static str,
    value: f64,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, wanted, value }) }
}

pub(crate) fn require_positive(name: &'static str, value: f64) -> Result<(), Error> {
    require(value > 0.0 && value.is_finite(), name, "a finite number above 0", value)
}

pub(crate) fn require_share(nu: f64) -> Result<(), Error> {
    require(nu > 0.0 && nu <= 1.0, "ν", "above 0 and at most 1", nu)
}

/// The builder methods for a field `settings`.
macro_rules! setters {
    () => {
        /// The largest KKT violation to accept, in the units of the score. The default is 0.001.
        pub fn tolerance(mut self, tolerance: f64) -> Self {
            self.settings.solver.tolerance = tolerance;
            self
        }

        /// Whether to set aside rows that seem settled, which changes only the speed. On by default.
        pub fn shrinking(mut self, shrinking: bool) -> Self {
            self.settings.solver.shrinking = shrinking;
            self
        }

        /// Limits on time, iterations and cache memory.
        pub fn limits(mut self, limits: $crate::Limits) -> Self {
            self.settings.limits = limits;
            self
        }

        /// Watches the fit, and can cancel it.
        pub fn observer(mut self, observer: std::sync::Arc<dyn $crate::Observer>) -> Self {
            self.settings.observer = Some(observer);
            self
        }
    };
}
pub(crate) use setters;
