//! Where cached rows lie: slots of one length, on shelves that are mapped as they are needed.

use std::marker::PhantomData;

use mercer_linalg::Real;

use super::workspace::Pages;

/// Large enough for huge pages.
const SHELF_BYTES: usize = 16 << 20;

pub(super) struct Shelves<'a, T> {
    shelves: &'a mut Vec<Pages>,
    slot_len: usize,
    slots_on_each: usize,
    shelf_bytes: usize,
    /// The most slots that there is memory for.
    pub(super) capacity: usize,
    precision: PhantomData<T>,
}

impl<'a, T: Real> Shelves<'a, T> {
    /// Slots for `slot_len` values, in `bytes` at most.
    pub(super) fn new(shelves: &'a mut Vec<Pages>, slot_len: usize, bytes: usize) -> Self {
        let slot_len = slot_len.max(1);
        let slot_bytes = slot_len * size_of::<T>();
        let shelf_bytes =
            SHELF_BYTES.min(bytes / 8).max(slot_bytes).next_multiple_of(size_of::<f64>());
        let (count, slots_on_each) = (bytes / shelf_bytes, shelf_bytes / slot_bytes);
        // What an earlier problem left counts against the same limit.
        shelves.retain(|shelf| shelf.bytes() == shelf_bytes);
        shelves.truncate(count);
        let capacity = count * slots_on_each;
        Self { shelves, slot_len, slots_on_each, shelf_bytes, capacity, precision: PhantomData }
    }

    /// Makes sure of the first `slots`.
    pub(super) fn reserve(&mut self, slots: usize) {
        while self.shelves.len() * self.slots_on_each < slots {
            let mut shelf = Pages::default();
            shelf.reserve(self.shelf_bytes);
            self.shelves.push(shelf);
        }
    }

    pub(super) fn slot(&self, slot: usize) -> &[T] {
        let shelf = self.shelves[slot / self.slots_on_each].values();
        &shelf[slot % self.slots_on_each * self.slot_len..][..self.slot_len]
    }

    /// Every reserved slot, in order.
    pub(super) fn slots_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let (len, count) = (self.slot_len, self.slots_on_each);
        self.shelves
            .iter_mut()
            .flat_map(move |shelf| shelf.values_mut().chunks_exact_mut(len).take(count))
    }
}
