use std::ops::{Deref, DerefMut};

use crate::Real;

const CACHE_LINE: usize = 64;

/// A buffer that starts on a cache line, so that no vector load straddles two.
///
/// It takes a little extra from the ordinary allocator, which is much quicker than asking for
/// aligned memory.
#[derive(Debug, Default)]
pub struct Aligned<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Real> Aligned<T> {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let spare = CACHE_LINE / size_of::<T>();
        let mut storage = vec![T::default(); len.saturating_add(spare)];
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(spare);
        storage.truncate(start + len);
        Self { storage, start }
    }
}

impl<T: Clone> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let (values, spare) = (&self.storage[self.start..], CACHE_LINE / size_of::<T>());
        let mut storage: Vec<T> = Vec::with_capacity(values.len() + spare);
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(spare).min(values.len());
        storage.extend_from_slice(&values[..start]);
        storage.extend_from_slice(values);
        Self { storage, start }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}
