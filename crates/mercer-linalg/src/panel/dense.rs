//! Products of dense points, a register tile at a time.

use super::Shape;
use crate::simd::{Simd, Vector};
use crate::{Aligned, Points, Product, Real};

/// Streamed points in a register tile.
const TILE_ROWS: usize = 6;
/// Columns summed in registers before the sums are put by. That much of a strip fits the
/// first-level cache, and summing in stages also keeps the rounding error small.
pub(super) const DEPTH: usize = 128;

/// Points in strips a tile wide. Within a strip, one column of all its points is contiguous.
#[derive(Clone, Debug)]
pub(super) struct DensePanel<T> {
    values: Aligned<T>,
    lanes: usize,
}

/// How many registers wide the next strip is.
#[inline(always)]
fn strip_registers(shape: Shape, lanes_left: usize) -> usize {
    1 << (lanes_left / shape.register_lanes).min(shape.tile_registers).ilog2()
}

impl<T: Real> DensePanel<T> {
    pub(super) fn pack(points: &Points<T>, indices: &[u32], lanes: usize, shape: Shape) -> Self {
        let width = points.width();
        let mut values = Aligned::zeros(width * lanes);
        let mut start = 0;
        while start < lanes {
            let span = strip_registers(shape, lanes - start) * shape.register_lanes;
            let strip = &mut values[start * width..][..span * width];
            for (block, columns) in strip.chunks_mut(span * DEPTH).enumerate() {
                for lane in 0..span {
                    // Spare lanes repeat the first point, so that their values are finite.
                    let row = points.dense_row(*indices.get(start + lane).unwrap_or(&indices[0]));
                    for (column, &value) in
                        columns.chunks_exact_mut(span).zip(&row[block * DEPTH..])
                    {
                        column[lane] = value;
                    }
                }
            }
            start += span;
        }
        Self { values, lanes }
    }

    /// Writes the products of `rows` with every lane to `tile`, whose rows are a multiple of six.
    #[inline(always)]
    pub(super) fn products<S: Simd>(
        &self,
        simd: S,
        product: Product,
        points: &Points<T>,
        rows: &[u32],
        next_rows: &[u32],
        tile: &mut [T],
    ) {
        let (shape, width, lanes) = (Shape::on::<S, T>(), points.width(), self.lanes);
        for from in (0..width).step_by(DEPTH) {
            let depth = DEPTH.min(width - from);
            let mut start = 0;
            while start < lanes {
                let registers = strip_registers(shape, lanes - start);
                let span = registers * shape.register_lanes;
                let strip = &self.values[start * width + from * span..][..depth * span];
                for (number, six) in rows.chunks(TILE_ROWS).enumerate() {
                    let mut streamed = [&[][..]; TILE_ROWS];
                    for (index, row) in streamed.iter_mut().enumerate() {
                        *row = &points.dense_row(six[index.min(six.len() - 1)])[from..][..depth];
                    }
                    let out = &mut tile[number * TILE_ROWS * lanes + start..];
                    let step = Step { strip, streamed, lanes, is_first: from == 0 };
                    match registers {
                        4 if shape.tile_registers == 4 => step.run::<S, 4>(simd, product, out),
                        2 => step.run::<S, 2>(simd, product, out),
                        _ => step.run::<S, 1>(simd, product, out),
                    }
                }
                if width > 32 {
                    // Each strip fetches its share of what the next stage streams.
                    let (ahead, from) =
                        if from + depth < width { (rows, from + depth) } else { (next_rows, 0) };
                    let share = rows.len() * start / lanes..rows.len() * (start + span) / lanes;
                    for &row in ahead.iter().take(share.end).skip(share.start) {
                        prefetch(&points.dense_row(row)[from..width.min(from + DEPTH)]);
                    }
                }
                start += span;
            }
        }
    }
}

#[inline(always)]
fn prefetch<T>(values: &[T]) {
    for _line in values.iter().step_by(64 / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch(std::ptr::from_ref(_line).cast(), _MM_HINT_T1);
        }
    }
}

/// Six streamed points against one strip, over at most `DEPTH` columns.
struct Step<'a, T> {
    strip: &'a [T],
    streamed: [&'a [T]; TILE_ROWS],
    lanes: usize,
    is_first: bool,
}

impl<T: Real> Step<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const N: usize>(&self, simd: S, product: Product, out: &mut [T]) {
        let sums = match product {
            Product::Dot => self.sums::<S, N, false>(simd),
            Product::SquaredDistance => self.sums::<S, N, true>(simd),
        };
        for (row, sum) in sums.iter().enumerate() {
            let out = &mut out[row * self.lanes..];
            if self.is_first { *sum } else { *sum + Vector::load(simd, out) }.store(out);
        }
    }

    #[inline(always)]
    fn sums<S: Simd, const N: usize, const DISTANCE: bool>(
        &self,
        simd: S,
    ) -> [Vector<S, T, N>; TILE_ROWS] {
        let mut sums = [Vector::<S, T, N>::splat(simd, T::default()); TILE_ROWS];
        let columns = self.strip.chunks_exact(Vector::<S, T, N>::LANES);
        for row in self.streamed {
            assert!(row.len() >= columns.len());
        }
        for (column, packed) in columns.enumerate() {
            let z = Vector::load(simd, packed);
            for (sum, row) in sums.iter_mut().zip(&self.streamed) {
                // SAFETY: every row was checked above to reach the last column.
                let x = Vector::splat(simd, unsafe { *row.get_unchecked(column) });
                *sum = if DISTANCE { (x - z).mul_add(x - z, *sum) } else { x.mul_add(z, *sum) };
            }
        }
        sums
    }
}
