//! Where cached rows lie: slots of one length, in chunks that are mapped as they are needed.

use std::marker::PhantomData;

use mercer_linalg::Real;

use super::workspace::Pages;

/// Large enough for huge pages.
const CHUNK_BYTES: usize = 16 << 20;

pub(super) struct Arena<'a, T> {
    chunks: &'a mut Vec<Pages>,
    slot_len: usize,
    slots_in_each: usize,
    chunk_bytes: usize,
    /// The most slots that there is memory for.
    pub(super) capacity: usize,
    precision: PhantomData<T>,
}

impl<'a, T: Real> Arena<'a, T> {
    /// Slots for `slot_len` values, in `bytes` at most.
    pub(super) fn new(chunks: &'a mut Vec<Pages>, slot_len: usize, bytes: usize) -> Self {
        let slot_len = slot_len.max(1);
        let slot_bytes = slot_len * size_of::<T>();
        let chunk_bytes =
            CHUNK_BYTES.min(bytes / 8).max(slot_bytes).next_multiple_of(size_of::<f64>());
        let (count, slots_in_each) = (bytes / chunk_bytes, chunk_bytes / slot_bytes);
        // What an earlier problem left counts against the same limit.
        chunks.retain(|chunk| chunk.bytes() == chunk_bytes);
        chunks.truncate(count);
        let capacity = count * slots_in_each;
        Self { chunks, slot_len, slots_in_each, chunk_bytes, capacity, precision: PhantomData }
    }

    /// Makes sure of the first `slots`.
    pub(super) fn reserve(&mut self, slots: usize) {
        while self.chunks.len() * self.slots_in_each < slots {
            let mut chunk = Pages::default();
            chunk.reserve(self.chunk_bytes);
            self.chunks.push(chunk);
        }
    }

    pub(super) fn slot(&self, slot: usize) -> &[T] {
        let chunk = self.chunks[slot / self.slots_in_each].values();
        &chunk[slot % self.slots_in_each * self.slot_len..][..self.slot_len]
    }

    /// Every reserved slot, in order.
    pub(super) fn slots_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let (len, count) = (self.slot_len, self.slots_in_each);
        let chunks = self.chunks.iter_mut();
        chunks.flat_map(move |chunk| chunk.values_mut().chunks_exact_mut(len).take(count))
    }
}
