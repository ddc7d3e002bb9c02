//! Plain loops, vectorised and shared among the threads.
//!
//! A closure that is handed to these is compiled for the processor's widest vectors only if it is
//! inlined, so the hot ones are marked `#[inline(always)]`.

use mercer_linalg::simd::vectorized;
use mercer_linalg::threads::{job_size, par_for_each};

use crate::Float;

/// Runs `work` on each job.
pub(crate) fn each<J: Send>(jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
    par_for_each(jobs, |job| {
        vectorized(
            #[inline(always)]
            || work(job),
        );
    });
}

/// Runs `work` on pieces of `out`, and the same pieces of `source` unless that is empty.
pub(crate) fn update<T: Float>(out: &mut [T], source: &[T], work: impl Fn(&mut [T], &[T]) + Sync) {
    let size = job_size(out.len(), 1);
    each(
        (0..).step_by(size).zip(out.chunks_mut(size)),
        #[inline(always)]
        |(first, out)| work(out, source.get(first..first + out.len()).unwrap_or_default()),
    );
}

/// The first `len` of each. A loop to `len` then needs no checks, which lets it be vectorised.
#[inline(always)]
pub(crate) fn cut<T, const N: usize>(mut slices: [&[T]; N], len: usize) -> [&[T]; N] {
    for slice in &mut slices {
        *slice = &slice[..len];
    }
    slices
}

#[inline(always)]
pub(crate) fn add_to<T: Float>(sums: &mut [T], terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// Adds each column of `rows`, which is as wide as `sums`.
#[inline(always)]
pub(crate) fn add_columns<T: Float>(sums: &mut [T], rows: &[T]) {
    // Narrow rows are taken many at a time, to fill the vectors.
    let (width, mut wide) = (sums.len(), [T::ZERO; 256]);
    let span =
        if width < 32 && rows.len() >= 1024 { wide.len() / (8 * width) * 8 * width } else { 0 };
    let (many, rest) = rows.split_at(rows.len().checked_div(span).unwrap_or(0) * span);
    for rows in many.chunks_exact(span.max(1)) {
        add_to(&mut wide, rows);
    }
    for row in wide[..span].chunks_exact(width).chain(rest.chunks_exact(width)) {
        add_to(sums, row);
    }
}

/// Runs `work` on each job with `width` zeros of its own, and returns those, job after job.
pub(crate) fn partial_sums<J: Send, T: Float>(
    jobs: impl ExactSizeIterator<Item = J>,
    width: usize,
    work: impl Fn(J, &mut [T]) + Sync,
) -> Vec<T> {
    let mut parts = vec![T::ZERO; jobs.len() * width];
    each(
        jobs.zip(parts.chunks_mut(width)),
        #[inline(always)]
        |(job, part)| {
            // A job's own memory, so that no two threads write to one cache line.
            let mut sums = vec![T::ZERO; width];
            work(job, &mut sums);
            part.copy_from_slice(&sums);
        },
    );
    parts
}

/// Writes the sum of each column of `rows`, which is as wide as `sums`.
pub(crate) fn column_sums<T: Float>(rows: &[T], sums: &mut [T]) {
    let width = sums.len();
    let size = job_size(rows.len() / width, width) * width;
    let parts = partial_sums(
        rows.chunks(size),
        width,
        #[inline(always)]
        |rows, part| add_columns(part, rows),
    );
    sums.fill(T::ZERO);
    add_columns(sums, &parts);
}
