//! The limits that all the searches of one solve share.

use std::cell::Cell;
use std::time::Duration;

use mercer_monitor::{Monitor, Status};

/// Multiplications a second on one thread, by which the first factorisation is timed. A quicker
/// machine would still run out of time, since a solve takes several.
const SPEED: f64 = 1e10;

pub(super) struct Budget<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) iterations: Cell<u64>,
    /// When the clock was last read.
    last: Cell<Duration>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(monitor: &'a Monitor<'a>) -> Self {
        Self { monitor, iterations: 0.into(), last: monitor.progress().elapsed.into() }
    }

    /// Asks for the first factorisation, which takes so many `multiplications`.
    pub(super) fn begin(&self, multiplications: f64) -> Result<(), Status> {
        let seconds = multiplications / (SPEED * rayon::current_num_threads() as f64);
        self.monitor.poll().and(self.monitor.may_spend(Duration::from_secs_f64(seconds)))
    }

    /// Asks for a later one. It cannot be interrupted, so it is refused if, taking as long as
    /// the last, it would end well past the time limit.
    pub(super) fn factor(&self, steps: u64, error: f64) -> Result<(), Status> {
        let limits = self.monitor.limits();
        if limits.iterations.is_some_and(|limit| self.iterations.get() + steps > limit) {
            return Err(Status::IterationLimit);
        }
        self.monitor.advance(steps, error)?;
        if limits.time.is_some() {
            let now = self.monitor.progress().elapsed;
            self.monitor.may_spend(now - self.last.replace(now))?;
        }
        self.iterations.set(self.iterations.get() + steps);
        Ok(())
    }
}
