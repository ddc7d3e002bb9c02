//! Descent methods, for a smooth f and a simple convex set C:
//!
//! ```text
//! minimise f(x)   subject to x ∈ C
//! ```
//!
//! With P the projection onto C, x is stationary when x = P(x − ∇f(x)). The largest entry of the
//! difference is the *violation*; with no set, it is the largest entry of the gradient. See Nocedal
//! and Wright, *Numerical Optimization* (2006).
//!
//! [`Descent`] runs a method to its end. A training loop of your own takes the same steps through a
//! [`Stepper`].
//!
//! ```
//! use mercer_optim::descent::Descent;
//!
//! let parabola = |x: &[f64], gradient: &mut [f64]| {
//!     gradient[0] = 2.0 * (x[0] - 3.0);
//!     (x[0] - 3.0).powi(2)
//! };
//! let solution = Descent::lbfgs(10).minimise(parabola, &[0.0], &Default::default())?;
//! assert!(solution.status.is_success() && (solution.x[0] - 3.0).abs() < 1e-6);
//! # Ok::<(), mercer_optim::descent::Error>(())
//! ```

mod adam;
mod check;
mod driver;
mod error;
mod lbfgs;
mod objective;
mod parameters;
mod restarts;
mod rule;
mod schedule;
mod scheduled;
mod set;
mod sgd;
mod spectral;
mod stepper;
mod wolfe;

use mercer_monitor::Monitor;

pub use self::adam::Adam;
pub use self::check::{Mismatch, check_gradient};
pub use self::driver::Solution;
use self::driver::{Step, drive};
pub use self::error::Error;
use self::error::{is_size, require, require_start};
use self::lbfgs::Lbfgs;
use self::objective::Objective;
pub use self::restarts::Restarts;
pub use self::rule::Rule;
pub use self::schedule::{Decay, Schedule};
pub use self::scheduled::Batches;
use self::scheduled::Scheduled;
pub use self::set::Set;
pub use self::sgd::Sgd;
use self::spectral::Spectral;
pub use self::stepper::Stepper;

/// A method and its settings.
#[derive(Clone, Debug)]
pub struct Descent {
    method: Method,
    set: Set,
    tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Lbfgs(usize),
    LineSearch,
    Scheduled(Rule, Schedule),
}

impl Descent {
    /// L-BFGS, which remembers its last `memory` steps; 10 is usual. Try it first.
    #[doc(alias("L-BFGS-B", "quasi-Newton"))]
    pub fn lbfgs(memory: usize) -> Self {
        Self::new(Method::Lbfgs(memory))
    }

    /// Projected gradient descent with a line search. It needs no rate, and keeps to any [`Set`].
    pub fn line_search() -> Self {
        Self::new(Method::LineSearch)
    }

    /// The steps of [`Sgd`] or [`Adam`], at a fixed rate or on a [`Schedule`].
    pub fn scheduled(rule: impl Into<Rule>, schedule: impl Into<Schedule>) -> Self {
        Self::new(Method::Scheduled(rule.into(), schedule.into()))
    }

    fn new(method: Method) -> Self {
        Self { method, set: Set::Everywhere, tolerance: 1e-6 }
    }

    /// Keeps x in `set`. The function is never called outside it.
    pub fn within(self, set: Set) -> Self {
        Self { set, ..self }
    }

    /// The largest violation to accept, in the gradient's own units. 1e-6 by default.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Descends from `start`. `function(x, gradient)` returns f(x), and writes ∇f(x) over zeros.
    #[doc(alias = "minimize")]
    pub fn minimise(
        &self,
        mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
        start: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Solution, Error> {
        let whole = Batches { terms: 1, size: 1, seed: 0 };
        self.minimise_mean(|x, _, gradient| function(x, gradient), whole, start, monitor)
    }

    /// [`minimise`](Self::minimise) for a function that can fail. Its first error ends the descent.
    #[doc(alias = "try_minimize")]
    pub fn try_minimise<E: From<Error>>(
        &self,
        mut function: impl FnMut(&[f64], &mut [f64]) -> Result<f64, E>,
        start: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Solution, E> {
        let mut last = Ok(0.0);
        let until_failure = |x: &[f64], gradient: &mut [f64]| {
            if last.is_ok() {
                last = function(x, gradient);
            }
            *last.as_ref().unwrap_or(&f64::NAN)
        };
        let solution = self.minimise(until_failure, start, monitor)?;
        last.map(|_| solution)
    }

    /// Stochastic descent on a mean of many terms. `function(x, batch, gradient)` gives the mean of
    /// the terms that `batch` lists. An iteration is a pass over them all, after which the whole
    /// mean is measured. The methods that search a line take every term at once.
    pub fn minimise_mean(
        &self,
        mut function: impl FnMut(&[f64], &[usize], &mut [f64]) -> f64,
        batches: Batches,
        start: &[f64],
        monitor: &Monitor<'_>,
    ) -> Result<Solution, Error> {
        require(is_size(self.tolerance), "a finite tolerance ≥ 0")?;
        require(batches.terms > 0 && batches.size > 0, "at least one term, and one in a batch")?;
        require_start(start)?;
        self.set.check(start.len())?;
        let (function, set, every_term) = (&mut function, &self.set, (0..batches.terms).collect());
        let objective =
            &mut Objective { function, every_term, set, monitor, penalty: 0.0, evaluations: 0 };
        let (mut method, rule): (Box<dyn Step>, _) = match self.method {
            Method::Lbfgs(memory) => (Box::new(Lbfgs::new(memory, start.len(), set)?), None),
            Method::LineSearch => (Box::new(Spectral::new(start.len())), None),
            Method::Scheduled(rule, schedule) => {
                let method = Scheduled::new(rule, schedule, batches, start.len(), objective)?;
                (Box::new(method), Some(rule))
            }
        };
        Ok(drive(&mut *method, rule, objective, start, self.tolerance))
    }
}
