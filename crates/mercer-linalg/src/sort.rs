//! Stable sorting that is compiled once.
//!
//! The standard library's is compiled again for every closure, in about a fifth of a second. These
//! sort the items' indices (an argsort), and then permute the items.

use std::cmp::{Ordering, Reverse};

/// A number to sort by. Floats are in their [total order](f64::total_cmp).
pub trait Key {
    /// An integer with the same order.
    fn ordinal(self) -> u64;
}

impl Key for f64 {
    fn ordinal(self) -> u64 {
        if self.is_sign_negative() { !self.to_bits() } else { self.to_bits() | 1 << 63 }
    }
}

impl Key for f32 {
    fn ordinal(self) -> u64 {
        f64::from(self).ordinal()
    }
}

impl Key for usize {
    fn ordinal(self) -> u64 {
        self as u64
    }
}

impl Key for u64 {
    fn ordinal(self) -> u64 {
        self
    }
}

impl Key for u32 {
    fn ordinal(self) -> u64 {
        self.into()
    }
}

impl<K: Key> Key for Reverse<K> {
    fn ordinal(self) -> u64 {
        !self.0.ordinal()
    }
}

/// Sorts by `key`, which is called once for each item, in their order.
pub fn by_key<T, K: Key>(items: &mut [T], mut key: impl FnMut(&T) -> K) {
    #[inline(never)]
    fn argsort(keys: Vec<u64>) -> Vec<usize> {
        let pair = |(index, key): (usize, u64)| u128::from(key) << 64 | index as u128;
        let mut pairs = Vec::from_iter(keys.into_iter().enumerate().map(pair));
        pairs.sort_unstable();
        pairs.iter().map(|&pair| pair as usize).collect()
    }
    permute(items, argsort(items.iter().map(|item| key(item).ordinal()).collect()));
}

/// Sorts by a total order. It is slower than [`by_key`].
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    #[inline(never)]
    fn argsort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        order.sort_by(|&a, &b| compare(a, b));
        order
    }
    permute(items, argsort(items.len(), &|a, b| compare(&items[a], &items[b])));
}

/// Puts `indices` in rising order.
#[inline(never)]
pub fn indices(indices: &mut [usize]) {
    indices.sort_unstable();
}

/// Puts `values` in their [total order](f64::total_cmp).
#[inline(never)]
pub fn values(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}

/// The place of the highest of `values`, and of those that tie the earliest.
#[inline]
pub fn argmax(values: &[f64]) -> usize {
    (1..values.len()).fold(0, |best, at| if values[at] > values[best] { at } else { best })
}

/// Brings item `order[i]` to place i, a cycle at a time.
fn permute<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut place = start;
        while order[place] != start {
            let from = std::mem::replace(&mut order[place], place);
            items.swap(place, from);
            place = from;
        }
        order[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sorts_are_the_standard_stable_one() {
        let keys = [f64::NEG_INFINITY, -2.5, -0.0, 0.0, 1e-310, 3.0, f64::INFINITY, f64::NAN];
        let items = Vec::from_iter((0..200).map(|at| (keys[at * at % 37 % 8], at)));
        let places = |items: &[(f64, usize)]| Vec::from_iter(items.iter().map(|item| item.1));
        let [mut expected, mut keyed, mut compared] = [0; 3].map(|_| items.clone());
        expected.sort_by(|a, b| b.0.total_cmp(&a.0));
        by_key(&mut keyed, |item| Reverse(item.0));
        by(&mut compared, |a, b| b.0.total_cmp(&a.0));
        assert_eq!([places(&keyed), places(&compared)], [0; 2].map(|_| places(&expected)));
    }
}
