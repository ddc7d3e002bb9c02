use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Limits, Status};

/// How long a stopped computation may go on measuring the point that it returns, besides a tenth of
/// its time limit. The promise is half a second, of which the rest is for the piece of work that is
/// then under way, and for putting the model together.
const GRACE: Duration = Duration::from_millis(200);

/// Where a computation stands.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Solver steps so far, over all problems.
    pub iterations: u64,
    /// The distance from optimality that a solver last reported, on the scale of its tolerance.
    pub violation: f64,
    /// Problems finished, such as pairs of classes.
    pub solved: usize,
    /// Problems in all.
    pub problems: usize,
    /// Time since the start.
    pub elapsed: Duration,
}

/// Watches a computation and can cancel it. It is called often and from any thread, so keep it cheap.
pub trait Observer: Send + Sync {
    /// Returns `Break` to cancel.
    fn observe(&self, progress: &Progress) -> ControlFlow<()>;
}

impl<F: Fn(&Progress) -> ControlFlow<()> + Send + Sync> Observer for F {
    fn observe(&self, progress: &Progress) -> ControlFlow<()> {
        self(progress)
    }
}

/// One running computation's limits and observer, shared by the solvers that work on it.
pub struct Monitor<'a> {
    limits: Limits,
    observer: Option<&'a dyn Observer>,
    problems: usize,
    start: Instant,
    iterations: AtomicU64,
    violation_bits: AtomicU64,
    solved: AtomicUsize,
    cancelled_at: OnceLock<Instant>,
}

impl Default for Monitor<'_> {
    fn default() -> Self {
        Self::new(Limits::default(), None, 1)
    }
}

impl<'a> Monitor<'a> {
    /// Starts the clock on a computation made of `problems` problems.
    pub fn new(limits: Limits, observer: Option<&'a dyn Observer>, problems: usize) -> Self {
        Self {
            limits,
            observer,
            problems,
            start: Instant::now(),
            iterations: AtomicU64::new(0),
            violation_bits: AtomicU64::new(f64::INFINITY.to_bits()),
            solved: AtomicUsize::new(0),
            cancelled_at: OnceLock::new(),
        }
    }

    /// The limits that it was given.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Where the computation stands.
    pub fn progress(&self) -> Progress {
        Progress {
            iterations: self.iterations.load(Relaxed),
            violation: f64::from_bits(self.violation_bits.load(Relaxed)),
            solved: self.solved.load(Relaxed),
            problems: self.problems,
            elapsed: self.start.elapsed(),
        }
    }

    /// Records more steps, and fails with the reason if the observer or the clock says to stop.
    /// Each solver holds its own steps against the iteration limit, so that where it stops does
    /// not depend on how threads are scheduled.
    pub fn advance(&self, iterations: u64, violation: f64) -> Result<(), Status> {
        self.iterations.fetch_add(iterations, Relaxed);
        self.violation_bits.store(violation.to_bits(), Relaxed);
        self.poll()
    }

    /// Fails with the reason if the observer or the clock says to stop. Work that takes no steps,
    /// and can take long, asks this between its pieces.
    pub fn poll(&self) -> Result<(), Status> {
        if self.cancelled().is_some() {
            Err(Status::Cancelled)
        } else if self.limits.time.is_some_and(|limit| self.start.elapsed() >= limit) {
            Err(Status::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Fails a fifth of a second after a cancellation, or after the time limit and a tenth more. Work
    /// that measures a solution asks this, not [`poll`](Self::poll): a stopped solver still owes its
    /// certificate, if that is soon done.
    pub fn may_measure(&self) -> Result<(), Status> {
        self.may_spend(Duration::ZERO)
    }

    /// The same for work that cannot be cut short: it fails already if so much `time` would end past
    /// what the time limit allows.
    pub fn may_spend(&self, time: Duration) -> Result<(), Status> {
        let overruns = |limit: Duration| {
            (self.start.elapsed() + time).saturating_sub(limit) > limit / 10 + GRACE
        };
        match self.cancelled() {
            Some(moment) if moment.elapsed() > GRACE => Err(Status::Cancelled),
            _ if self.limits.time.is_some_and(overruns) => Err(Status::TimeLimit),
            _ => Ok(()),
        }
    }

    /// Records that one of the problems is done.
    pub fn finish_problem(&self) {
        self.solved.fetch_add(1, Relaxed);
    }

    fn cancelled(&self) -> Option<&Instant> {
        if self.observer?.observe(&self.progress()).is_break() {
            self.cancelled_at.get_or_init(Instant::now);
        }
        self.cancelled_at.get()
    }
}
