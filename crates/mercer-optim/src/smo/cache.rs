//! Rows of K kept within a memory limit, where computing a value costs more than reading it.
//!
//! A row holds its values against a prefix of the variables, so shrinking shortens what is
//! computed, and widening again computes only the rest. The least recently used rows make room.

use std::ops::Range;

use mercer_linalg::Real;
use mercer_linalg::simd::vectorized;
use rayon::prelude::*;

use super::Gram;

/// Values computed at a time when filling rows.
const FILL_VALUES: usize = 1 << 18;
/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 17;

#[derive(Clone, Default)]
struct Row<T> {
    values: Vec<T>,
    last_used: u64,
}

pub(super) struct RowCache<'a, T: Real> {
    gram: &'a dyn Gram<T>,
    /// By variable. Empty until a row is stored.
    rows: Vec<Row<T>>,
    /// Rows that still fit.
    room: usize,
    clock: u64,
}

impl<'a, T: Real> RowCache<'a, T> {
    pub(super) fn new(gram: &'a dyn Gram<T>, variables: usize, bytes: usize) -> Self {
        let cost = gram.cost();
        let is_worthwhile = cost.is_high() && !cost.is_factored;
        // An eighth is left for scratch space and the allocator.
        let room =
            if is_worthwhile { (bytes - bytes / 8) / size_of::<T>() / variables.max(1) } else { 0 };
        Self { gram, rows: Vec::new(), room, clock: 0 }
    }

    fn stored(&self, index: usize) -> &[T] {
        self.rows.get(index).map_or(&[], |row| &row.values)
    }

    /// Writes the square block of K for the variables `members`, whose points are `points`.
    pub(super) fn block(&self, members: &[usize], points: &[u32], values: &mut [T], stride: usize) {
        let last = members.iter().copied().max().unwrap_or(0);
        let (known, unknown): (Vec<usize>, Vec<usize>) =
            (0..members.len()).partition(|&place| self.stored(members[place]).len() > last);
        if known.is_empty() {
            return self.gram.columns(points).block(points, values, stride);
        }
        let unknown_points: Vec<u32> = unknown.iter().map(|&place| points[place]).collect();
        let mut computed = vec![T::default(); unknown.len().pow(2)];
        self.gram.columns(&unknown_points).block(&unknown_points, &mut computed, unknown.len());
        values.par_chunks_mut(stride).zip(members).with_min_len(64).for_each(
            |(values, &member)| {
                let row = self.stored(member);
                if row.len() > last {
                    values.iter_mut().zip(members).for_each(|(value, &other)| *value = row[other]);
                }
            },
        );
        for (rank, &place) in unknown.iter().enumerate() {
            for &other in &known {
                values[place * stride + other] = values[other * stride + place];
            }
            for (&other, &value) in unknown.iter().zip(&computed[rank * unknown.len()..]) {
                values[place * stride + other] = value;
            }
        }
    }

    /// sumsᵢ += Σⱼ K(i, columnⱼ)·weightⱼ for the variables i in `range`.
    pub(super) fn add_sums(
        &mut self,
        points: &[u32],
        range: Range<usize>,
        columns: &[usize],
        weights: &[f64],
        sums: &mut [f64],
    ) {
        self.extend(points, range.clone(), columns);
        let (mut known, mut unknown_points, mut unknown_weights) =
            (Vec::new(), Vec::new(), Vec::new());
        for (&column, &weight) in columns.iter().zip(weights) {
            if let Some(values) = self.stored(column).get(range.clone()) {
                known.push((values, weight));
            } else {
                unknown_points.push(points[column]);
                unknown_weights.push(weight);
            }
        }
        if !unknown_points.is_empty() {
            self.gram.columns(&unknown_points).add_sums(&points[range], &unknown_weights, sums);
        }
        if !known.is_empty() {
            let step = (TASK_VALUES / known.len()).clamp(1024, 4096);
            sums.par_chunks_mut(step)
                .enumerate()
                .for_each(|(number, sums)| add_rows(&known, number * step, sums));
        }
    }

    /// Extends to the end of `range` the rows that reach its start, as far as there is room.
    fn extend(&mut self, points: &[u32], range: Range<usize>, wanted: &[usize]) {
        // Every row takes the same space, however short, and hands it on when evicted. Freed rows
        // leave holes that the allocator does not reuse, and memory would pass the limit.
        let len = points.len();
        if self.rows.is_empty() {
            if self.room == 0 {
                return;
            }
            self.rows.resize(points.len(), Row::default());
        }
        self.clock += 1;
        wanted.iter().for_each(|&index| self.rows[index].last_used = self.clock);
        let mut short: Vec<usize> = wanted
            .iter()
            .copied()
            .filter(|&index| range.contains(&self.stored(index).len()))
            .collect();
        let homeless =
            short.iter().filter(|&&index| self.rows[index].values.capacity() == 0).count();
        let mut buffers = self.buffers(homeless, len);
        short.retain(|&index| {
            let values = &mut self.rows[index].values;
            values.capacity() > 0 || buffers.pop().map(|buffer| *values = buffer).is_some()
        });
        short.sort_by_key(|&index| self.stored(index).len());
        let lengths: Vec<usize> = short.iter().map(|&index| self.stored(index).len()).collect();
        // A few rows cost as much as a register of them, so rows of unequal length go together.
        let ends = lengths.iter().skip(1).copied().chain([range.end]);
        for (count, (&start, end)) in lengths.iter().zip(ends).enumerate() {
            if start < end {
                self.append(points, &short[..=count], start..end);
            }
        }
    }

    /// Appends the values for `range` to rows that end at its start.
    fn append(&mut self, points: &[u32], indices: &[usize], range: Range<usize>) {
        let columns: Vec<u32> = indices.iter().map(|&index| points[index]).collect();
        let mut rows: Vec<Vec<T>> =
            indices.iter().map(|&index| std::mem::take(&mut self.rows[index].values)).collect();
        // An odd stride keeps a column from falling into one set of the processor's cache.
        let stride = columns.len() | 1;
        let (columns, step) =
            (self.gram.columns(&columns), (FILL_VALUES / stride).min(range.len()));
        let mut buffer = vec![T::default(); step * stride];
        for points in points[range].chunks(step) {
            let block = &mut buffer[..points.len() * stride];
            columns.block(points, block, stride);
            let block = &*block;
            rows.par_chunks_mut(16).enumerate().for_each(|(number, rows)| {
                for tile in block.chunks(256 * stride) {
                    for (column, row) in (number * 16..).zip(&mut *rows) {
                        row.extend(tile.chunks_exact(stride).map(|values| values[column]));
                    }
                }
            });
        }
        indices.iter().zip(rows).for_each(|(&index, values)| self.rows[index].values = values);
    }

    /// Up to `count` empty buffers for `len` values: new ones while there is room, and then those
    /// of the least recently used rows.
    fn buffers(&mut self, count: usize, len: usize) -> Vec<Vec<T>> {
        let new = count.min(self.room);
        self.room -= new;
        let mut buffers: Vec<Vec<T>> = (0..new).map(|_| Vec::with_capacity(len)).collect();
        if new < count {
            let is_spare =
                |row: &&mut Row<T>| row.values.capacity() > 0 && row.last_used < self.clock;
            let mut spare: Vec<&mut Row<T>> = self.rows.iter_mut().filter(is_spare).collect();
            spare.sort_by_key(|row| row.last_used);
            for row in spare.into_iter().take(count - new) {
                row.values.clear();
                buffers.push(std::mem::take(&mut row.values));
            }
        }
        buffers
    }

    /// Follows swaps of variables: disjoint pairs (a, b) with a < b, both rising.
    pub(super) fn swap(&mut self, swaps: &[(usize, usize)]) {
        if self.rows.is_empty() {
            return;
        }
        swaps.iter().for_each(|&(a, b)| self.rows.swap(a, b));
        let stored: Vec<&mut Vec<T>> =
            self.rows.iter_mut().map(|row| &mut row.values).filter(|row| !row.is_empty()).collect();
        stored.into_par_iter().with_min_len(TASK_VALUES / 8 / swaps.len().max(1) + 1).for_each(
            |row| {
                for &(a, b) in swaps {
                    if b >= row.len() {
                        return row.truncate(a);
                    }
                    row.swap(a, b);
                }
            },
        );
    }
}

/// sumsᵢ += Σ weight·row\[start + i\].
pub(super) fn add_rows<T: Real>(rows: &[(&[T], f64)], start: usize, sums: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            let len = sums.len();
            let (fours, rest) = rows.as_chunks::<4>();
            for [a, b, c, d] in fours {
                let (w, x, y, z) = (
                    &a.0[start..][..len],
                    &b.0[start..][..len],
                    &c.0[start..][..len],
                    &d.0[start..][..len],
                );
                for index in 0..len {
                    sums[index] += (a.1 * w[index].into() + b.1 * x[index].into())
                        + (c.1 * y[index].into() + d.1 * z[index].into());
                }
            }
            for (row, weight) in rest {
                for (sum, &value) in sums.iter_mut().zip(&row[start..]) {
                    *sum += weight * value.into();
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::smo::Entries;

    #[test]
    fn a_full_cache_stays_within_its_bytes_and_its_sums_stay_right() {
        let entry = |i: usize, j: usize| (i * j % 17) as f64;
        let (gram, points) =
            (Entries::new(200, entry).costing(1000.0), (0..200).collect::<Vec<u32>>());
        let mut cache = RowCache::new(&gram, points.len(), 40_000);
        for round in 0..60 {
            let columns: Vec<usize> = (0..9).map(|step| (round * 5 + step * 3) % 200).collect();
            let mut sums = vec![0.0; 200 - round % 3 * 50];
            cache.add_sums(&points, 0..sums.len(), &columns, &[1.0; 9], &mut sums);
            let naive = |row| columns.iter().map(|&column| entry(row, column)).sum::<f64>();
            assert!(sums.iter().enumerate().all(|(row, &sum)| sum == naive(row)));
        }
        let bytes: usize = cache.rows.iter().map(|row| 8 * row.values.capacity()).sum();
        assert!((30_000..=40_000).contains(&bytes), "{bytes}");
    }
}
