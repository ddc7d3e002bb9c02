//! Jobs that each need much memory, so that only so many may run at once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mercer_linalg::sort;
use mercer_linalg::threads::try_par_map;

use crate::Result;

/// The results of jobs `0..count`, which `workers` take in that order. Each worker has its own
/// `state`. Threads that run out of jobs help with those still going.
pub(crate) fn share_out<S, R: Send>(
    count: usize,
    workers: usize,
    state: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, usize) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let work = |_| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let mut state = state();
        let taken = taken.take_while(|&number| number < count);
        let done: Result<Vec<_>> =
            taken.map(|number| Ok((number, job(&mut state, number)?))).collect();
        // After an error, the other workers take no more.
        done.inspect_err(|_| next.store(count, Relaxed))
    };
    let mut results = Vec::from_iter(try_par_map(0..workers, work)?.into_iter().flatten());
    sort::by_key(&mut results, |&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
