//! Jobs that each need much memory, so that only so many may run at once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::{Error, Result};

/// The results of jobs `0..count`, which `workers` take in that order. Each worker has its own
/// `state`. Threads that run out of jobs help with those still going.
pub(crate) fn share_out<S, R: Send>(
    count: usize,
    workers: usize,
    state: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, usize) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (next, job) = (AtomicUsize::new(0), &job);
    let work = |_| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let mut state = state();
        let taken = taken.take_while(|&number| number < count);
        taken.map(move |number| Ok((number, job(&mut state, number)?)))
    };
    let results = (0..workers).into_par_iter().with_max_len(1).flat_map_iter(work);
    let mut results = results.collect::<Result<Vec<_>, Error>>()?;
    results.sort_unstable_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
