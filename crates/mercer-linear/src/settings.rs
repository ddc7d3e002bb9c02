//! The settings that the models share.

use mercer_data::input::{InputError, require_positive};
use mercer_monitor::Oversight;

use crate::Method;

/// How to solve, whatever the problem.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) method: Method,
    pub(crate) tolerance: f64,
    pub(crate) gradient_tolerance: Option<f64>,
    pub(crate) seed: u64,
    pub(crate) oversight: Oversight,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            tolerance: 1e-4,
            gradient_tolerance: None,
            seed: 0,
            oversight: Oversight::default(),
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), InputError> {
        require_positive("the gradient's tolerance", self.gradient_tolerance.unwrap_or(1.0))?;
        require_positive("the tolerance", self.tolerance)
    }
}

/// The builder methods for a field `settings`.
macro_rules! setters {
    () => {
        /// The largest duality gap to accept, as a fraction of the objective. The default is 0.0001.
        #[doc(alias = "tol")]
        pub fn tolerance(mut self, tolerance: f64) -> Self {
            self.settings.tolerance = tolerance;
            self
        }

        mercer_monitor::oversight_setters!(settings.oversight);
    };
}
pub(crate) use setters;

/// The further builder methods of a model that also has a field `objective`.
macro_rules! objective_setters {
    () => {
        /// The cost of a unit of loss, and so the inverse of the regularisation. The default is 1.
        pub fn c(mut self, c: f64) -> Self {
            self.objective.c = c;
            self
        }

        /// The regulariser. The default is L2.
        pub fn penalty(mut self, penalty: $crate::Penalty) -> Self {
            self.objective.penalty = penalty;
            self
        }

        /// The kind of intercept. The default is a constant feature of 1.
        #[doc(alias("fit_intercept", "intercept_scaling"))]
        pub fn intercept(mut self, intercept: $crate::Intercept) -> Self {
            self.objective.intercept = intercept;
            self
        }

        /// How to reach the optimum. By default the data decides.
        pub fn method(mut self, method: $crate::Method) -> Self {
            self.settings.method = method;
            self
        }

        /// Lets Newton's method on a smooth loss also stop, as LIBLINEAR's does, when the gradient's
        /// norm is within this fraction of its norm at 0, times the minority class's of the rows. The
        /// status is then `Stationary`, a success, however wide the gap. Off by default.
        pub fn gradient_tolerance(mut self, tolerance: f64) -> Self {
            self.settings.gradient_tolerance = Some(tolerance);
            self
        }

        /// Seeds the order in which coordinate descent takes its steps. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.settings.seed = seed;
            self
        }
    };
}
pub(crate) use objective_setters;
