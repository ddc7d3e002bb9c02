//! Memory that is used again. A training step asks for the same sizes as the one before, and fresh
//! pages from the system cost more than most of what is computed in them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::Aligned;

/// Sizes are in words of eight bytes.
struct Pool {
    /// The longest idle first.
    idle: Vec<Aligned<f64>>,
    /// Of all storage, idle or not.
    held: usize,
    /// What the live buffers asked for, and the most that this has been.
    wanted: usize,
    most_wanted: usize,
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { idle: Vec::new(), held: 0, wanted: 0, most_wanted: 0 });

/// The most idle buffers, so that a search of them stays short.
const MOST_IDLE: usize = 1024;

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    /// None means that the caller is to allocate. Once the pool holds more than was ever wanted at
    /// once, a much larger buffer will do. Past twice that, idle ones make way.
    fn take(&mut self, size: usize) -> Option<Aligned<f64>> {
        self.wanted += size;
        self.most_wanted = self.most_wanted.max(self.wanted);
        let allowed = self.most_wanted.saturating_mul(2) + (1 << 20);
        let is_ample = self.held + size > self.most_wanted;
        let largest = if is_ample { size.saturating_mul(4) } else { size + size / 4 };
        let sizes = || self.idle.iter().map(|idle| idle.len()).enumerate().rev();
        let exact = sizes().find(|&(_, len)| len == size);
        let found = exact.or_else(|| {
            sizes().filter(|(_, len)| (size..=largest).contains(len)).min_by_key(|&(_, len)| len)
        });
        if let Some((place, _)) = found {
            return Some(self.idle.remove(place));
        }
        self.held += size;
        while self.held > allowed && !self.idle.is_empty() {
            self.free_oldest();
        }
        None
    }

    fn free_oldest(&mut self) {
        self.held -= self.idle.remove(0).len();
    }
}

/// Gives the memory that is kept for later buffers back to the system.
pub fn release_buffers() {
    let mut pool = pool();
    while !pool.idle.is_empty() {
        pool.free_oldest();
    }
    pool.most_wanted = pool.wanted;
}

fn words<T>(len: usize) -> usize {
    len.saturating_mul(size_of::<T>()).div_ceil(8)
}

/// An aligned slice whose memory, once dropped, serves a later buffer.
#[derive(Debug)]
pub struct Buffer<T> {
    storage: Aligned<f64>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// `len` values left over from some earlier use, for the caller to overwrite.
    pub fn stale(len: usize) -> Self {
        let size = words::<T>(len);
        let found = pool().take(size);
        Self { storage: found.unwrap_or_else(|| Aligned::zeros(size)), len, element: PhantomData }
    }

    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let mut buffer = Self::stale(len);
        buffer.fill(T::zeroed());
        buffer
    }
}

impl<T: Pod> From<&[T]> for Buffer<T> {
    fn from(values: &[T]) -> Self {
        let mut buffer = Self::stale(values.len());
        buffer.copy_from_slice(values);
        buffer
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let mut pool = pool();
        pool.wanted -= words::<T>(self.len);
        pool.idle.push(std::mem::take(&mut self.storage));
        if pool.idle.len() > MOST_IDLE {
            pool.free_oldest();
        }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &cast_slice(&self.storage)[..self.len]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut cast_slice_mut(&mut self.storage)[..self.len]
    }
}
