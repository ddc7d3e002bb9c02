use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::{Limits, Monitor, Observer};

/// The limits and the observer, as a model's settings keep them until a computation starts.
#[derive(Clone, Default)]
pub struct Oversight {
    /// What the computation may spend.
    pub limits: Limits,
    /// Who watches it.
    pub observer: Option<Arc<dyn Observer>>,
}

impl Oversight {
    /// Starts the clock on a computation made of `problems` problems.
    pub fn monitor(&self, problems: usize) -> Monitor<'_> {
        Monitor::new(self.limits, self.observer.as_deref(), problems)
    }

    /// The same, with the time that is left once `elapsed` has been spent.
    pub fn after(&self, elapsed: Duration) -> Self {
        Self { limits: self.limits.after(elapsed), ..self.clone() }
    }
}

impl fmt::Debug for Oversight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Oversight").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// The builder methods `limits`, `observer` and `oversight`, for settings that keep an [`Oversight`]
/// in this field: `oversight_setters!(settings.oversight)`.
#[macro_export]
macro_rules! oversight_setters {
    ($($field:ident).+) => {
        /// Limits on time, iterations and memory.
        pub fn limits(mut self, limits: $crate::Limits) -> Self {
            self.$($field).+.limits = limits;
            self
        }

        /// Watches the fit, and can cancel it.
        pub fn observer(mut self, observer: std::sync::Arc<dyn $crate::Observer>) -> Self {
            self.$($field).+.observer = Some(observer);
            self
        }

        /// The limits and the observer together.
        pub fn oversight(mut self, oversight: $crate::Oversight) -> Self {
            self.$($field).+ = oversight;
            self
        }
    };
}
