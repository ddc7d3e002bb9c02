//! Sharing out work that lasts only microseconds.
//!
//! An idle rayon thread falls asleep at once, and waking it can take as long as the work that it is
//! woken for.
//!
//! Each function hands its work to rayon as a `dyn` closure, so that rayon's code is compiled once
//! and not at every call.

use std::convert::Infallible;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

/// How long a thread spins with nothing to do.
const SPIN_TIME: Duration = Duration::from_millis(20);
const MOST_SPINNING: usize = 8;

/// Runs `work`, while other threads of the pool spin, ready to take whatever it spawns.
pub fn with_spinning_workers<R>(work: impl FnOnce() -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    spin_during(&mut || result = work.take().map(|work| work()));
    result.expect("the work has run")
}

fn spin_during(work: &mut dyn FnMut()) {
    let (is_done, owner) = (AtomicBool::new(false), rayon::current_thread_index());
    let spin = || {
        let mut last_busy = Instant::now();
        while !is_done.load(Relaxed)
            && rayon::current_thread_index() != owner
            && last_busy.elapsed() < SPIN_TIME
        {
            match rayon::yield_now() {
                Some(rayon::Yield::Executed) => last_busy = Instant::now(),
                _ => std::thread::yield_now(),
            }
        }
    };
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(MOST_SPINNING)).for_each(|_| scope.spawn(|_| spin()));
        work();
        is_done.store(true, Relaxed);
    });
}

/// Runs `work` on a thread of the current rayon pool.
pub fn in_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    fn scope(work: &mut (dyn FnMut() + Send)) {
        rayon::scope(|_| work());
    }
    let (mut work, mut result) = (Some(work), None);
    scope(&mut || result = work.take().map(|work| work()));
    result.expect("the work has run")
}

/// Runs both, and at once if a thread of the current pool is free.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(a: &mut (dyn FnMut() + Send), b: &mut (dyn FnMut() + Send)) {
        rayon::join(a, b);
    }
    let (mut a, mut b, mut first, mut second) = (Some(a), Some(b), None, None);
    both(&mut || first = a.take().map(|a| a()), &mut || second = b.take().map(|b| b()));
    first.zip(second).expect("the work has run")
}

/// Runs `work` inside the current rayon pool, with its other threads spinning. Small jobs are
/// then shared at almost no cost.
pub fn on_threads<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    in_pool(|| with_spinning_workers(work))
}

/// The result of each job, in their order. Any thread of the current pool may take any one job.
pub fn par_map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let Ok(results) = try_par_map(jobs, |job| Ok::<_, Infallible>(work(job)));
    results
}

/// The items of every job's result, in their order.
pub fn par_flat_map<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> Vec<R> + Sync,
) -> Vec<R> {
    let mut parts = par_map(jobs, work).into_iter();
    let mut all = parts.next().unwrap_or_default();
    all.reserve(parts.as_slice().iter().map(Vec::len).sum());
    parts.for_each(|part| all.extend(part));
    all
}

/// [`par_map`], or the first error in the jobs' order. No job after a failed one is begun.
pub fn try_par_map<J: Send, R: Send, E: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(work);
    }
    let slots = Vec::from_iter(jobs.into_iter().map(|job| Mutex::new((Some(job), None))));
    let first_error = AtomicUsize::new(usize::MAX);
    for_each_index(slots.len(), &|index| {
        if let Ok((job, result)) = slots[index].lock().as_deref_mut()
            && index < first_error.load(Relaxed)
        {
            *result = job.take().map(&work);
            if matches!(result, Some(Err(_))) {
                first_error.fetch_min(index, Relaxed);
            }
        }
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Runs `work` on each job, on the current rayon pool. The caller takes jobs from the front and the
/// others from the back, so that from one call to the next a thread tends to get the same memory.
pub fn par_for_each<J: Send>(jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
    let jobs: Vec<_> = jobs.collect();
    let (count, jobs) = (jobs.len(), Mutex::new(jobs.into_iter()));
    run_all(count, &|is_caller| {
        let next =
            jobs.lock().ok().and_then(|mut it| if is_caller { it.next() } else { it.next_back() });
        next.map(&work).is_some()
    });
}

/// `run_one` says whether it found a job.
fn run_all(count: usize, run_one: &(dyn Fn(bool) -> bool + Sync)) {
    let workers = count.min(rayon::current_num_threads()).saturating_sub(1);
    if workers == 0 {
        while run_one(true) {}
        return;
    }
    let busy = AtomicUsize::new(0);
    rayon::in_place_scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|_| {
                busy.fetch_add(1, Relaxed);
                while run_one(false) {}
                busy.fetch_sub(1, Relaxed);
            });
        }
        while run_one(true) {}
        // The scope would wait too, but asleep.
        let start = Instant::now();
        while busy.load(Relaxed) > 0 && start.elapsed() < SPIN_TIME / 20 {
            std::hint::spin_loop();
        }
    });
}

/// How many of `count` items go in a job, if each costs about `cost` simple operations on a number.
pub fn job_size(count: usize, cost: usize) -> usize {
    // A job outweighs the cost of handing it over, and its numbers fit the second-level cache.
    const LEAST: usize = 8 << 10;
    const MOST: usize = 64 << 10;
    let (work, threads) = (count.saturating_mul(cost), rayon::current_num_threads());
    let jobs = work.div_ceil(MOST).next_multiple_of(threads).min(work / LEAST);
    count.div_ceil(jobs.max(1)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        assert_eq!(on_threads(|| par_map(0..99, |job| job + 1)), Vec::from_iter(1..100));
        assert_eq!(par_flat_map(0..4, |job| vec![job; job]), [1, 2, 2, 3, 3, 3]);
        assert_eq!(try_par_map(0..99, |job| if job < 40 { Ok(()) } else { Err(job) }), Err(40));
    }
}
