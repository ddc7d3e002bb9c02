//! Weighted matrix factorisation for implicit feedback, by alternating least squares (Hu, Koren and
//! Volinsky, 2008). Each user gets a vector xᵤ and each item a vector yᵢ, to minimise
//!
//! L = Σᵤᵢ cᵤᵢ(pᵤᵢ − xᵤ·yᵢ)² + λ(Σᵤ‖xᵤ‖² + Σᵢ‖yᵢ‖²)
//!
//! over every pair. Where there is an interaction, p is 1 and c is the [`Confidence`] in that; elsewhere
//! p is 0 and c is 1. With one side fixed L is a convex quadratic in the other, so the two alternate.
//!
//! ```
//! use mercer_recommend::factorisation::Factorisation;
//! use mercer_recommend::{Log, Repeats, top_items};
//!
//! let mut log = Log::default();
//! for (user, items) in [("ann", "ab"), ("bo", "abc"), ("cy", "bc"), ("di", "xy"), ("ed", "xy")] {
//!     for item in items.chars() {
//!         log.add(user, &item.to_string(), 1.0, None)?;
//!     }
//! }
//! let plays = log.finish(Repeats::Add)?;
//!
//! let fit = Factorisation::new(2).regularisation(1.0).fit(&plays)?;
//! assert!(fit.report.status.is_success());
//! let best = top_items(fit.model.user(0), fit.model.items(), 1, plays.of(0).items);
//! assert_eq!(plays.items().get(best[0].item), "c");
//! # Ok::<(), mercer_recommend::Error>(())
//! ```

mod basis;
mod confidence;
mod row;
mod settings;
mod side;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use std::time::Duration;

pub use self::confidence::Confidence;
use self::confidence::Weights;
pub use self::settings::{Factorisation, MAX_FACTORS};
use self::side::{Side, Step};
use crate::{Error, Fit, HasStatus, Interactions, Result, Status};

/// The most sweeps, unless the limits give another number of iterations.
const SWEEPS: u64 = 500;

mercer_data::checked_serde! {
    /// Each user's and each item's latent vector. Their inner product is near 1 for a pair that is
    /// likely, and near 0 for one that is not.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Factors {
        width: usize,
        users: Vec<f32>,
        items: Vec<f32>,
    }
}

impl Factors {
    mercer_estimator::file_methods!();

    fn is_consistent(&self) -> bool {
        let are_vectors = |all: &[f32]| all.len().checked_rem(self.width) == Some(0);
        are_vectors(&self.users) && are_vectors(&self.items)
    }

    /// The length of a vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The users' vectors, one after another. That of a user with no interaction is 0.
    pub fn users(&self) -> &[f32] {
        &self.users
    }

    /// The items' vectors, likewise.
    pub fn items(&self) -> &[f32] {
        &self.items
    }

    /// The vector of the user with this index.
    pub fn user(&self, user: u32) -> &[f32] {
        &self.users[user as usize * self.width..][..self.width]
    }

    /// The vector of the item with this index.
    pub fn item(&self, item: u32) -> &[f32] {
        &self.items[item as usize * self.width..][..self.width]
    }
}

/// Why the factorisation stopped, and how near to stationary it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// `Stationary` if the violation is within the tolerance. L is not convex, so never `Optimal`.
    pub status: Status,
    /// L. This and the violation are infinite if a stop left no time to measure them.
    pub loss: f64,
    /// No change to the users alone, or to the items alone, lowers L by more than this share of it.
    /// It is 0 exactly where the gradient is.
    pub violation: f64,
    /// How many times both sides have moved.
    pub sweeps: u64,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl HasStatus for Report {
    fn status(&self) -> Status {
        self.status
    }
}

impl Factorisation {
    /// Runs on the current rayon pool. The number of threads does not change a bit of the answer.
    pub fn fit(&self, interactions: &Interactions) -> Result<Fit<Factors, Report>> {
        self.check()?;
        let monitor = self.oversight.monitor(1);
        let weights = Weights::of(interactions, self.confidence)?;
        let mut items = Side::new(weights.transposed(interactions.items().len()), self);
        let mut users = Side::new(weights, self);
        items.randomise(self.seed);

        let most_sweeps = monitor.limits().iterations.unwrap_or(SWEEPS);
        let (mut sweeps, mut violation) = (0, f64::INFINITY);
        let sweep = |users: &mut Side, items: &mut Side, step| {
            Ok(users.turn(items, step, &monitor)?.worse(items.turn(users, step, &monitor)?))
        };
        let end = loop {
            let stop = monitor.advance(sweeps.min(1), violation).err();
            let stop = stop.or((sweeps >= most_sweeps).then_some(Status::IterationLimit));
            let stop = stop.or(violation.is_nan().then_some(Status::NotFinite));
            // A turn measures only its own side, and only before it moves.
            if stop.is_some() || violation <= self.tolerance {
                match sweep(&mut users, &mut items, Step::Measure) {
                    Ok(both) if stop.is_none() && both.violation() > self.tolerance => {}
                    end => break end.map(|both| (stop, both)),
                }
            }
            let step = if sweeps < 2 { Step::Exact } else { Step::OverRelaxed };
            match sweep(&mut users, &mut items, step) {
                Ok(both) => violation = both.violation(),
                Err(status) => break Err(status),
            }
            Side::balance(&mut users, &mut items);
            sweeps += 1;
        };
        let (stop, loss, violation) = match end {
            Ok((stop, last)) if last.violation().is_finite() => (stop, last.loss, last.violation()),
            Err(status) if !violation.is_nan() => (Some(status), f64::INFINITY, f64::INFINITY),
            _ => {
                let fault =
                    "the factors overflowed; lower the confidence, or raise the regularisation";
                return Err(Error::Setting(fault.into()));
            }
        };
        let status = stop.filter(|_| violation > self.tolerance).unwrap_or(Status::Stationary);
        let model = Factors { width: self.factors, users: users.vectors(), items: items.vectors() };
        let elapsed = monitor.progress().elapsed;
        Ok(Fit { model, report: Report { status, loss, violation, sweeps, elapsed } })
    }
}
