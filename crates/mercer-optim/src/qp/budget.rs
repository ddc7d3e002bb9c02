//! The limits that all the searches of one solve share.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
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

/// Does a `job` that cannot be interrupted on a thread of its own, and at a stop leaves it to finish
/// alone. Where no thread gives an answer, the job is done on this one.
pub(super) fn wait_for<T: Send + 'static>(
    job: impl Fn() -> T + Clone + Send + 'static,
    monitor: &Monitor<'_>,
) -> Result<T, Status> {
    monitor.poll()?;
    let ((sender, receiver), copy) = (channel(), job.clone());
    let _ = thread::Builder::new().spawn(move || drop(sender.send(copy())));
    loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => monitor.poll()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(job()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier};

    use mercer_monitor::Limits;

    use super::*;

    #[test]
    fn a_job_is_waited_for_only_until_the_time_limit() {
        let limits = Limits { time: Some(Duration::from_millis(50)), ..Limits::default() };
        let never_met = Arc::new(Barrier::new(2));
        let endless = move || never_met.wait().is_leader();
        assert_eq!(wait_for(endless, &Monitor::new(limits, None, 1)), Err(Status::TimeLimit));
        assert_eq!(wait_for(|| 7, &Monitor::default()), Ok(7));
    }
}
