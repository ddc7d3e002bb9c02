//! The kernel cache: rows of K within a memory limit, where values cost more to compute than to read.
//!
//! A row holds its values against a prefix of the variables, so shrinking shortens what is
//! computed, and widening again computes only the rest. The least recently used rows make room.

use std::ops::Range;

use mercer_linalg::simd::vectorized;
use mercer_linalg::threads::par_for_each;
use mercer_linalg::{Aligned, Real, sort};

use super::Gram;
use super::arena::Arena;
use super::workspace::Pages;

/// Values computed at a time when filling rows.
const FILL_VALUES: usize = 1 << 18;
/// Rows that are filled together.
const BAND: usize = 16;
/// Values that make a task worth handing to another thread.
const TASK_VALUES: usize = 1 << 17;

/// What one slot holds.
#[derive(Clone, Copy)]
struct Row {
    variable: usize,
    len: usize,
    last_used: u64,
}

pub(super) struct KernelCache<'a, T: Real> {
    gram: &'a dyn Gram<T>,
    arena: Arena<'a, T>,
    /// By slot.
    rows: Vec<Row>,
    /// By variable. Empty where nothing is cached.
    slots: Vec<Option<usize>>,
    clock: u64,
    /// New values arrive here, with a row of the cache in each column.
    block: Aligned<T>,
}

impl<'a, T: Real> KernelCache<'a, T> {
    pub(super) fn new(
        gram: &'a dyn Gram<T>,
        memory: &'a mut Vec<Pages>,
        variables: usize,
        bytes: usize,
    ) -> Self {
        let is_worthwhile = gram.cost().is_high() && !gram.cost().has_cheap_sums();
        // An eighth is left for scratch space.
        let bytes = if is_worthwhile { bytes - bytes / 8 } else { 0 };
        let arena = Arena::new(memory, variables, bytes);
        let slots = vec![None; if arena.capacity > 0 { variables } else { 0 }];
        Self { gram, arena, rows: Vec::new(), slots, clock: 0, block: Aligned::default() }
    }

    fn stored(&self, index: usize) -> &[T] {
        let slot = self.slots.get(index).copied().flatten();
        slot.map_or(&[], |slot| &self.arena.slot(slot)[..self.rows[slot].len])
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
        par_for_each(values.chunks_mut(64 * stride).zip(members.chunks(64)), |(values, some)| {
            for (values, &member) in values.chunks_mut(stride).zip(some) {
                let row = self.stored(member);
                if row.len() > last {
                    values.iter_mut().zip(members).for_each(|(value, &other)| *value = row[other]);
                }
            }
        });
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
            let tasks = sums.chunks_mut(step).enumerate();
            par_for_each(tasks, |(number, sums)| add_rows(&known, number * step, sums));
        }
    }

    /// Extends to the end of `range` the rows that reach its start, as far as there is room.
    fn extend(&mut self, points: &[u32], range: Range<usize>, wanted: &[usize]) {
        if self.slots.is_empty() {
            return;
        }
        self.clock += 1;
        for slot in wanted.iter().filter_map(|&index| self.slots[index]) {
            self.rows[slot].last_used = self.clock;
        }
        let reaching = wanted.iter().filter(|&&index| range.contains(&self.stored(index).len()));
        let reaching: Vec<usize> = reaching.copied().collect();
        let absent = reaching.iter().copied().filter(|&index| self.slots[index].is_none());
        self.allocate(absent.collect());
        let mut short: Vec<usize> =
            reaching.iter().filter_map(|&index| self.slots[index]).collect();
        sort::by_key(&mut short, |&slot| self.rows[slot].len);
        let lengths: Vec<usize> = short.iter().map(|&slot| self.rows[slot].len).collect();
        // A few rows cost as much as a register of them, so rows of unequal length go together.
        let ends = lengths.iter().skip(1).copied().chain([range.end]);
        for (count, (&start, end)) in lengths.iter().zip(ends).enumerate() {
            if start < end {
                self.append(points, &short[..=count], start..end);
            }
        }
    }

    /// Appends the values for `range` to the rows in `slots`, which end at its start.
    fn append(&mut self, points: &[u32], slots: &[usize], range: Range<usize>) {
        let (mut columns, mut rows) = (Vec::new(), Vec::new());
        let mut slots = slots.to_vec();
        sort::indices(&mut slots);
        let mut slots = slots.into_iter().peekable();
        for (slot, (values, row)) in self.arena.slots_mut().zip(&mut self.rows).enumerate() {
            if slots.next_if_eq(&slot).is_some() {
                row.len = range.end;
                columns.push(points[row.variable]);
                rows.push(values);
            }
        }
        // Whole cache lines, and an odd number, which keeps a column from falling into one set.
        let stride = (columns.len().div_ceil(BAND) | 1) * BAND;
        let (columns, step) =
            (self.gram.columns(&columns), (FILL_VALUES / stride).min(range.len()));
        if self.block.len() < step * stride {
            self.block = Aligned::zeros(step * stride);
        }
        for (start, points) in range.clone().step_by(step).zip(points[range].chunks(step)) {
            let block = &mut self.block[..points.len() * stride];
            columns.block(points, block, stride);
            let block = &*block;
            par_for_each(rows.chunks_mut(BAND).enumerate(), |(number, rows)| {
                for (start, tile) in (start..).step_by(128).zip(block.chunks(128 * stride)) {
                    for (column, row) in (number * BAND..).zip(&mut *rows) {
                        for (value, values) in
                            row[start..].iter_mut().zip(tile.chunks_exact(stride))
                        {
                            *value = values[column];
                        }
                    }
                }
            });
        }
    }

    /// Gives `variables` empty slots: new ones while there is room, and then those of the least
    /// recently used rows. Some may go without.
    fn allocate(&mut self, variables: Vec<usize>) {
        let (used, mut spare) = (self.rows.len(), Vec::new());
        let new = used..self.arena.capacity.min(used + variables.len());
        if new.len() < variables.len() {
            spare.extend((0..used).filter(|&slot| self.rows[slot].last_used < self.clock));
            sort::by_key(&mut spare, |&slot| self.rows[slot].last_used);
        }
        self.arena.reserve(new.end);
        for (variable, slot) in variables.into_iter().zip(new.chain(spare)) {
            let row = Row { variable, len: 0, last_used: self.clock };
            match self.rows.get_mut(slot) {
                Some(old) => self.slots[std::mem::replace(old, row).variable] = None,
                None => self.rows.push(row),
            }
            self.slots[variable] = Some(slot);
        }
    }

    /// Follows swaps of variables: disjoint pairs (a, b) with a < b, both rising.
    pub(super) fn swap(&mut self, swaps: &[(usize, usize)]) {
        if self.rows.is_empty() {
            return;
        }
        for &(a, b) in swaps {
            self.slots.swap(a, b);
            for variable in [a, b] {
                if let Some(slot) = self.slots[variable] {
                    self.rows[slot].variable = variable;
                }
            }
        }
        let mut stored: Vec<_> = self.arena.slots_mut().zip(&mut self.rows).collect();
        let task_rows = TASK_VALUES / 8 / swaps.len().max(1) + 1;
        par_for_each(stored.chunks_mut(task_rows), |rows| {
            for (values, row) in rows {
                for &(a, b) in swaps {
                    if b >= row.len {
                        row.len = row.len.min(a);
                        break;
                    }
                    values.swap(a, b);
                }
            }
        });
    }
}

/// sumsᵢ += Σ weight·row\[start + i\].
pub fn add_rows<T: Real>(rows: &[(&[T], f64)], start: usize, sums: &mut [f64]) {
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
        let mut memory = Vec::new();
        let mut cache = KernelCache::new(&gram, &mut memory, points.len(), 40_000);
        for round in 0..60 {
            let columns: Vec<usize> = (0..9).map(|step| (round * 5 + step * 3) % 200).collect();
            let mut sums = vec![0.0; 200 - round % 3 * 50];
            cache.add_sums(&points, 0..sums.len(), &columns, &[1.0; 9], &mut sums);
            let naive = |row| columns.iter().map(|&column| entry(row, column)).sum::<f64>();
            assert!(sums.iter().enumerate().all(|(row, &sum)| sum == naive(row)));
        }
        let bytes: usize = memory.iter().map(Pages::bytes).sum();
        assert!((30_000..=40_000).contains(&bytes), "{bytes}");
    }
}
