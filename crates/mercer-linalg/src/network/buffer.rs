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
    idle_size: usize,
    used_size: usize,
    most_used: usize,
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { idle: Vec::new(), idle_size: 0, used_size: 0, most_used: 0 });

/// The most idle buffers, so that a search of them stays short.
const MOST_IDLE: usize = 1024;

fn pool() -> MutexGuard<'static, Pool> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn take(&mut self, size: usize) -> Option<Aligned<f64>> {
        let fits = |idle: &Aligned<f64>| (size..=size + size / 4).contains(&idle.len());
        let exact = self.idle.iter().rposition(|idle| idle.len() == size);
        let found =
            exact.or_else(|| self.idle.iter().rposition(fits)).map(|at| self.idle.remove(at));
        self.idle_size -= found.as_ref().map_or(0, |found| found.len());
        self.used_size += found.as_ref().map_or(size, |found| found.len());
        self.most_used = self.most_used.max(self.used_size);
        // Sizes that keep changing must not pile up.
        let allowed = self.most_used + self.most_used / 2 + (1 << 20);
        while found.is_none() && self.used_size + self.idle_size > allowed {
            self.free_oldest();
        }
        found
    }

    fn give_back(&mut self, storage: Aligned<f64>) {
        self.used_size -= storage.len();
        self.idle_size += storage.len();
        self.idle.push(storage);
        if self.idle.len() > MOST_IDLE {
            self.free_oldest();
        }
    }

    fn free_oldest(&mut self) {
        self.idle_size -= self.idle.remove(0).len();
    }
}

/// Gives the memory that is kept for later buffers back to the system.
pub fn release_buffers() {
    let mut pool = pool();
    *pool = Pool { idle: Vec::new(), idle_size: 0, most_used: pool.used_size, ..*pool };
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
        let size = len.saturating_mul(size_of::<T>()).div_ceil(8);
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
        pool().give_back(std::mem::take(&mut self.storage));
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
