//! Products of sparse points, at a cost that follows the streamed point's entries.
//!
//! A column that many of the panel's points use is a dense strip across the lanes. Where the points
//! are wide, as text is, the other columns are lists of (lane, value): an inverted index.

use super::strips::combine;
use crate::simd::Simd;
use crate::{Aligned, Points, Real};

/// Up to this width, every column is a strip.
pub(super) const NARROW: usize = 1024;
/// A list costs about as much for each of its entries as a strip does for this many bytes.
const STRIP_BYTES_PER_ENTRY: usize = 96;

/// Where one column is: strip `start` if `len` is `STRIP`, else a span of the postings.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    start: u32,
    len: u32,
}

const STRIP: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct SparsePanel<T> {
    strips: Aligned<T>,
    /// By column. Empty where every column is a strip.
    places: Vec<Place>,
    postings: Vec<(u32, T)>,
}

/// A streamed point's entries, sorted by the kind of their column.
#[derive(Default)]
pub(super) struct Scratch<T> {
    strips: Vec<u32>,
    strip_values: Vec<T>,
    lists: Vec<(Place, T)>,
}

#[inline(always)]
fn for_each_entry<T: Real>(
    points: &Points<T>,
    indices: &[u32],
    mut visit: impl FnMut(usize, usize, T),
) {
    for (lane, &index) in indices.iter().enumerate() {
        let (columns, values) = points.sparse_row(index);
        for (&column, &value) in columns.iter().zip(values) {
            visit(lane, column as usize, value);
        }
    }
}

impl<T: Real> SparsePanel<T> {
    pub(super) fn pack(points: &Points<T>, indices: &[u32], lanes: usize) -> Self {
        if points.width() <= NARROW {
            let mut strips = Aligned::zeros(points.width() * lanes);
            for_each_entry(points, indices, |lane, column, value| {
                strips[column * lanes + lane] = value
            });
            return Self { strips, places: Vec::new(), postings: Vec::new() };
        }
        let (mut places, mut used) = (vec![Place::default(); points.width()], Vec::new());
        for_each_entry(points, indices, |_, column, _| {
            if places[column].len == 0 {
                used.push(column);
            }
            places[column].len += 1;
        });
        let longest_list = (lanes * size_of::<T>() / STRIP_BYTES_PER_ENTRY).max(1) as u32;
        let (mut strip_count, mut posting_count) = (0, 0);
        for column in used {
            let len = places[column].len;
            if len > longest_list {
                places[column] = Place { start: strip_count, len: STRIP };
                strip_count += 1;
            } else {
                places[column] = Place { start: posting_count, len: 0 };
                posting_count += len;
            }
        }
        let mut strips = Aligned::zeros(strip_count as usize * lanes);
        let mut postings = vec![(0, T::default()); posting_count as usize];
        for_each_entry(points, indices, |lane, column, value| {
            let place = &mut places[column];
            if place.len == STRIP {
                strips[place.start as usize * lanes + lane] = value;
            } else {
                postings[(place.start + place.len) as usize] = (lane as u32, value);
                place.len += 1;
            }
        });
        Self { strips, places, postings }
    }

    /// Writes one point's dot product with every lane. It must be as wide as the panel's points.
    #[inline(always)]
    pub(super) fn products<S: Simd>(
        &self,
        simd: S,
        (columns, values): (&[u32], &[T]),
        scratch: &mut Scratch<T>,
        out: &mut [T],
    ) {
        if self.places.is_empty() {
            // SAFETY: `Points` keeps columns below its width, and there is a strip for each.
            return unsafe { combine(simd, &self.strips, (columns, values), out) };
        }
        if scratch.lists.len() < columns.len() {
            scratch.strips.resize(columns.len(), 0);
            scratch.strip_values.resize(columns.len(), T::default());
            scratch.lists.resize(columns.len(), Default::default());
        }
        // Write to both and advance one: the kind of a column is too random to branch on.
        let (mut strips, mut lists) = (0, 0);
        for (&column, &value) in columns.iter().zip(values) {
            let place = self.places[column as usize];
            (scratch.strips[strips], scratch.strip_values[strips]) = (place.start, value);
            scratch.lists[lists] = (place, value);
            strips += usize::from(place.len == STRIP);
            lists += usize::from((1..STRIP).contains(&place.len));
        }
        let terms = (&scratch.strips[..strips], &scratch.strip_values[..strips]);
        // SAFETY: these are the starts of places marked `STRIP`, which `pack` numbered.
        unsafe { combine(simd, &self.strips, terms, out) };
        for &(place, value) in &scratch.lists[..lists] {
            for &(lane, packed) in &self.postings[place.start as usize..][..place.len as usize] {
                out[lane as usize] += value * packed;
            }
        }
    }
}
