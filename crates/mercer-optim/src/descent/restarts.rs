//! Multistart: descents from random starts, for a function with many local minima.

use mercer_linalg::sort;
use mercer_linalg::threads::try_par_map;
use mercer_monitor::Monitor;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::error::require;
use super::set::require_bounds;
use super::{Descent, Error, Solution};
use crate::vectors::largest;

/// Starts drawn evenly from a box. The descents are free to leave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restarts<'a> {
    /// How many. A larger count keeps the starts of a smaller one.
    pub count: usize,
    /// Decides them all.
    pub seed: u64,
    /// The box's lowest corner.
    pub lower: &'a [f64],
    /// Its highest.
    pub upper: &'a [f64],
}

impl Descent {
    /// Descends from each start, on the current rayon pool, and returns every end, the lowest first.
    /// The number of threads changes no bit, unless the monitor cuts the work short.
    pub fn restart(
        &self,
        function: impl Fn(&[f64], &mut [f64]) -> f64 + Sync,
        Restarts { count, seed, lower, upper }: Restarts<'_>,
        monitor: &Monitor<'_>,
    ) -> Result<Vec<Solution>, Error> {
        require_bounds(lower, upper, lower.len())?;
        require(largest(lower).max(largest(upper)).is_finite(), "a finite box to start in")?;
        require(count > 0, "at least one start")?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = |(lower, upper): (&f64, &f64)| {
            let share: f64 = random.random();
            (1.0 - share) * lower + share * upper
        };
        let starts: Vec<Vec<f64>> =
            (0..count).map(|_| lower.iter().zip(upper).map(&mut draw).collect()).collect();
        let mut ends = try_par_map(&starts, |start| self.minimise(&function, start, monitor))?;
        // `min` turns NaN into ∞, which sorts last.
        sort::by_key(&mut ends, |it| it.value.min(f64::INFINITY));
        Ok(ends)
    }
}
