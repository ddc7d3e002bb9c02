//! A matrix as a list of vectors, in the fewest bytes that lose nothing.

use std::ops::Range;

use mercer_linalg::threads::{par_for_each, par_map};

use super::Vector;
use crate::workers::Workers;

/// Up to this many entries, the data fits the cache.
const CACHED: usize = 2_000_000;
/// Cached vectors are visited by length within blocks of so many. The processor then guesses where
/// each loop ends, which on short vectors is half of the time.
const BLOCK: usize = 1024;

/// The least that holds every value exactly. Ordered, so the `max` of several serves them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precision {
    Ones,
    Single,
    Double,
}

/// Arrays that the layout and precision do not need are empty.
pub(crate) struct Packed {
    width: usize,
    is_dense: bool,
    precision: Precision,
    starts: Vec<usize>,
    positions: Vec<u32>,
    singles: Vec<f32>,
    doubles: Vec<f64>,
    /// The order in which to visit the vectors. Each [`BLOCK`] is shuffled only within itself.
    order: Vec<u32>,
}

/// The part of the arrays that one thread fills.
pub(super) struct Writer<'a> {
    first: usize,
    positions: &'a mut [u32],
    singles: &'a mut [f32],
    doubles: &'a mut [f64],
}

impl Writer<'_> {
    /// Sets entry `index` of the whole matrix, in whichever arrays there are.
    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, position: u32, value: f64) {
        let index = index - self.first;
        if let Some(slot) = self.positions.get_mut(index) {
            *slot = position;
        }
        if let Some(slot) = self.doubles.get_mut(index) {
            *slot = value;
        } else if let Some(slot) = self.singles.get_mut(index) {
            *slot = value as f32;
        }
    }
}

impl Packed {
    /// Vectors that start at `starts`. `fill` writes each of `chunks`, given the starts.
    pub(super) fn build(
        (width, is_dense, precision): (usize, bool, Precision),
        starts: Vec<usize>,
        chunks: impl Iterator<Item = Range<usize>>,
        fill: impl Fn(Range<usize>, &[usize], Writer<'_>) + Sync,
    ) -> Self {
        fn front<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            rest.split_off_mut(..len).unwrap_or_default()
        }
        let len = |is_needed: bool| if is_needed { starts[starts.len() - 1] } else { 0 };
        let mut positions = vec![0; len(!is_dense)];
        let mut singles = vec![0.0; len(precision == Precision::Single)];
        let mut doubles = vec![0.0; len(precision == Precision::Double)];
        let mut rest = (&mut positions[..], &mut singles[..], &mut doubles[..]);
        let cut = |chunk: Range<usize>| {
            let (first, len) = (starts[chunk.start], starts[chunk.end] - starts[chunk.start]);
            let (positions, singles) = (front(&mut rest.0, len), front(&mut rest.1, len));
            (chunk, Writer { first, positions, singles, doubles: front(&mut rest.2, len) })
        };
        par_map(chunks.map(cut), |(chunk, writer)| fill(chunk, &starts, writer));
        let mut order: Vec<u32> = (0..starts.len() as u32 - 1).collect();
        if !is_dense && positions.len() <= CACHED {
            let len = |&index: &u32| starts[index as usize + 1] - starts[index as usize];
            par_for_each(order.chunks_mut(BLOCK), |block| block.sort_unstable_by_key(len));
        }
        Self { width, is_dense, precision, starts, positions, singles, doubles, order }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.is_dense
    }

    pub(crate) fn is_cached(&self) -> bool {
        self.stored() <= CACHED
    }

    /// Every vector's index, in the order that is quickest to visit.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        self.order.iter().map(|&index| index as usize)
    }

    /// The number of entries.
    pub(crate) fn stored(&self) -> usize {
        self.starts[self.len()]
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Vector<'_> {
        let span = || self.starts[index]..self.starts[index + 1];
        match (self.is_dense, self.precision) {
            (_, Precision::Ones) => Vector::Ones(&self.positions[span()]),
            (true, Precision::Single) => Vector::DenseSingle(&self.singles[span()]),
            (true, Precision::Double) => Vector::DenseDouble(&self.doubles[span()]),
            (_, Precision::Single) => {
                Vector::Single(&self.positions[span()], &self.singles[span()])
            }
            (_, Precision::Double) => {
                Vector::Double(&self.positions[span()], &self.doubles[span()])
            }
        }
    }

    /// Each vector's product with `vector`.
    pub(crate) fn times(&self, vector: &[f64], workers: Workers) -> Vec<f64> {
        let mut products = vec![0.0; self.len()];
        if vector.iter().any(|&value| value != 0.0) {
            let blocks = products.chunks_mut(BLOCK).zip(self.order.chunks(BLOCK));
            workers.for_each(blocks, |(out, order)| {
                for &index in order {
                    out[index as usize % BLOCK] = self.get(index as usize).dot(vector);
                }
            });
        }
        products
    }

    /// The sum of the vectors, each times its factor.
    pub(crate) fn combine(&self, factors: &[f64], workers: Workers) -> Vec<f64> {
        workers.accumulate(self.len(), self.width, |place, sum| {
            let index = self.order[place] as usize;
            if factors[index] != 0.0 {
                self.get(index).add_to(factors[index], sum);
            }
        })
    }

    /// XᵀDX·`vector`, where X has the `used` vectors and D their `factors`.
    pub(crate) fn gram_times(
        &self,
        used: &[usize],
        factors: &[f64],
        vector: &[f64],
        workers: Workers,
    ) -> Vec<f64> {
        workers.accumulate(used.len(), self.width, |index, sum| {
            let row = self.get(used[index]);
            row.add_to(factors[used[index]] * row.dot(vector), sum);
        })
    }

    /// Each thread reads every vector, and writes the positions that are its own.
    pub(crate) fn transposed(&self, workers: Workers) -> Self {
        let mut starts = vec![0; self.width + 1];
        (0..self.len()).for_each(|index| self.get(index).for_each(|at, _| starts[at + 1] += 1));
        (0..self.width).for_each(|at| starts[at + 1] += starts[at]);
        let cut = |entry| starts[..self.width].partition_point(|&start| start < entry);
        let chunks: Vec<_> =
            workers.chunks(self.stored()).map(|chunk| cut(chunk.start)..cut(chunk.end)).collect();
        let layout = (self.len(), self.is_dense, self.precision);
        Self::build(layout, starts, chunks.into_iter(), |chunk, starts, mut writer| {
            let mut next = starts[chunk.clone()].to_vec();
            for index in 0..self.len() {
                self.get(index).for_each(|at, value| {
                    if let Some(next) = next.get_mut(at.wrapping_sub(chunk.start)) {
                        writer.set(*next, index as u32, value);
                        *next += 1;
                    }
                });
            }
        })
    }
}
