//! The threads that work on one problem. Each takes a fixed chunk, so sums come out the same.

use std::ops::Range;

use mercer_linalg::threads::{par_flat_map, par_for_each, par_map};

/// The fewest stored values that are worth a thread.
const MIN_CHUNK: usize = 30_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Workers(usize);

impl Workers {
    pub(crate) const SERIAL: Self = Self(1);

    /// For one of `problems` that run side by side. Each thread's chunk of the `stored` values has
    /// to outweigh a sum of its own, `width` long.
    pub(crate) fn new(stored: usize, width: usize, problems: usize) -> Self {
        Self((rayon::current_num_threads() / problems).min(stored / width.max(MIN_CHUNK)).max(1))
    }

    /// Each thread's chunk of `0..len`.
    pub(crate) fn chunks(self, len: usize) -> impl Iterator<Item = Range<usize>> {
        let chunk = len.div_ceil(self.0);
        (0..self.0).map(move |part| len.min(part * chunk)..len.min((part + 1) * chunk))
    }

    /// `work` on each chunk of `0..len`.
    pub(crate) fn map<T: Send>(
        self,
        len: usize,
        work: &(dyn Fn(Range<usize>) -> T + Sync),
    ) -> Vec<T> {
        if self.0 == 1 {
            return vec![work(0..len)];
        }
        par_map(self.chunks(len), work)
    }

    /// `work` on each of `jobs`, which the threads take as they come free.
    pub(crate) fn for_each<J: Send>(self, jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
        if self.0 == 1 {
            return jobs.for_each(work);
        }
        par_for_each(jobs, work);
    }

    /// Both `values` of each of `0..len`.
    #[inline]
    pub(crate) fn unzip(
        self,
        len: usize,
        values: impl Fn(usize) -> (f64, f64) + Sync,
    ) -> (Vec<f64>, Vec<f64>) {
        const JOB: usize = 2048;
        let (mut firsts, mut seconds) = (vec![0.0; len], vec![0.0; len]);
        let jobs = firsts.chunks_mut(JOB).zip(seconds.chunks_mut(JOB)).enumerate();
        self.for_each(jobs, |(job, (firsts, seconds))| {
            for (index, (first, second)) in (job * JOB..).zip(firsts.iter_mut().zip(seconds)) {
                (*first, *second) = values(index);
            }
        });
        (firsts, seconds)
    }

    /// `value` of each of `0..len`.
    #[inline]
    pub(crate) fn collect<T: Send>(self, len: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
        if self.0 == 1 {
            return (0..len).map(value).collect();
        }
        par_flat_map(Self(16 * self.0).chunks(len), |chunk| chunk.map(&value).collect())
    }

    /// The sums of `terms` over `0..len`.
    #[inline]
    pub(crate) fn sums(self, len: usize, terms: impl Fn(usize) -> [f64; 2] + Sync) -> [f64; 2] {
        let add = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a + c, b + d];
        let parts = self.map(len, &|chunk| chunk.map(&terms).fold([0.0; 2], add));
        parts.into_iter().fold([0.0; 2], add)
    }

    /// The vector of `width` zeros, after `add` for each of `0..len`.
    #[inline]
    pub(crate) fn accumulate(
        self,
        len: usize,
        width: usize,
        add: impl Fn(usize, &mut [f64]) + Sync,
    ) -> Vec<f64> {
        let parts = self.map(len, &|chunk| {
            let mut sum = vec![0.0; width];
            chunk.for_each(|index| add(index, &mut sum));
            sum
        });
        let merge = |mut sum: Vec<f64>, part: Vec<f64>| {
            sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
            sum
        };
        parts.into_iter().reduce(merge).unwrap_or_default()
    }
}
