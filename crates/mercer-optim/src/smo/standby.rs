//! Keeping threads awake through the short serial part of a round.
//!
//! An idle rayon thread falls asleep within microseconds, and waking it can take as long as the work
//! that it is woken for.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a thread stands by with nothing to do.
const PATIENCE: Duration = Duration::from_millis(20);
const MOST_THREADS: usize = 8;

/// Runs `work`, while other threads of the pool stand by to take whatever it shares out.
pub(super) fn with_threads_standing_by<R>(work: impl FnOnce() -> R) -> R {
    let (is_done, owner) = (AtomicBool::new(false), rayon::current_thread_index());
    let stand_by = || {
        let mut last_busy = Instant::now();
        while !is_done.load(Relaxed)
            && rayon::current_thread_index() != owner
            && last_busy.elapsed() < PATIENCE
        {
            match rayon::yield_now() {
                Some(rayon::Yield::Executed) => last_busy = Instant::now(),
                _ => std::thread::yield_now(),
            }
        }
    };
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(MOST_THREADS))
            .for_each(|_| scope.spawn(|_| stand_by()));
        let result = work();
        is_done.store(true, Relaxed);
        result
    })
}
