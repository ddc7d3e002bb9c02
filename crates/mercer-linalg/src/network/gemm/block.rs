//! One thread's part of a product, in the loops of Goto and van de Geijn (2008): a strip of the
//! right-hand side stays in the first-level cache while rows of the left stream past it.

use std::ops::Range;
use std::slice::from_raw_parts_mut;

use super::pack::{DEPTH, WIDTH, pack};
use super::{Gemm, Rhs, Start};
use crate::network::{Activation, Axis, Buffer, Float};
use crate::simd::{Simd, Task, TileShape, Vector, outlined, prefetch_at};

/// Rows in a register tile.
pub(super) const TILE: usize = 6;
/// Rows that, beside a block of the right-hand side, stay in the second-level cache.
const HEIGHT: usize = 96;

/// Whoever makes one vouches that `out`, at each of these rows' offsets, has these columns to write
/// to, and that no other thread touches them; and that the ranges lie within the factors.
pub(crate) struct Block<'a, T> {
    pub(super) gemm: Gemm<'a, T>,
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
    pub(super) depths: Range<usize>,
    pub(super) out: *mut T,
    pub(super) out_rows: Axis,
}

// SAFETY: the part of the output that a block points to is its own.
unsafe impl<T: Float> Send for Block<'_, T> {}

impl<T: Float> Task for Block<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (shape, Gemm { lhs, rhs, .. }) = (TileShape::on::<S, T>(), self.gemm);
        let strip = shape.strip();
        // Equal stages, none deeper than lets a strip fit the first-level cache.
        let deepest = ((32 << 10) / (strip * size_of::<T>())).min(DEPTH);
        let stages = self.depths.len().div_ceil(deepest).max(1);
        let stage_depth = self.depths.len().div_ceil(stages);
        let mut scratch = matches!(rhs, Rhs::Plain(_)).then(|| Buffer::stale(DEPTH * WIDTH));
        let (mut steps, mut starts, mut out_starts) = ([0; DEPTH], [0; HEIGHT], [0; HEIGHT]);
        for columns in pieces(&self.columns, WIDTH) {
            for stage in 0..stages {
                let first = self.depths.end.min(self.depths.start + stage * stage_depth);
                let depths = first..self.depths.end.min(first + stage_depth);
                let steps = &mut steps[..depths.len()];
                lhs.columns.offsets(first, steps);
                if let (Rhs::Plain(matrix), Some(scratch)) = (rhs, &mut scratch) {
                    pack(matrix, depths.clone(), columns.clone(), shape, scratch);
                }
                for rows in pieces(&self.rows, HEIGHT) {
                    let (starts, out_starts) =
                        (&mut starts[..rows.len()], &mut out_starts[..rows.len()]);
                    lhs.rows.offsets(rows.start, starts);
                    self.out_rows.offsets(rows.start, out_starts);
                    for part in pieces(&columns, strip) {
                        let span = shape.span(part.len());
                        let values = match (rhs, &scratch) {
                            (Rhs::Packed(packed, skipped), _) => {
                                &packed.values
                                    [part.start * packed.depth + (skipped + first) * span..]
                            }
                            (_, scratch) => &scratch.as_deref().unwrap_or_default()
                                [(part.start - columns.start) * DEPTH..],
                        };
                        let strip = Strip {
                            lhs: lhs.values.as_ptr(),
                            steps,
                            values: &values[..steps.len() * span],
                            start: match self.gemm.start {
                                _ if stage > 0 => Start::Keep,
                                Start::Bias(bias) => Start::Bias(&bias[part.clone()]),
                                start => start,
                            },
                            out: self.out.wrapping_add(part.start),
                            width: part.len(),
                        };
                        // SAFETY: `StridedView::new` checked that every start plus every step lies in the
                        // left-hand side, and the block's maker vouches for the output.
                        unsafe {
                            match span / shape.register_lanes {
                                4 if shape.tile_registers == 4 => {
                                    strip.run::<S, 4>(simd, starts, out_starts)
                                }
                                2 => strip.run::<S, 2>(simd, starts, out_starts),
                                _ => strip.run::<S, 1>(simd, starts, out_starts),
                            }
                        }
                    }
                    if stage + 1 == stages && self.gemm.activation != Activation::Identity {
                        self.activate(out_starts, &columns);
                    }
                }
            }
        }
    }
}

impl<T: Float> Block<'_, T> {
    #[inline(never)]
    pub(crate) fn run(self) {
        self.gemm.set.run(self);
    }

    /// Finishes these rows while they are in the cache. Rows that touch are one run.
    #[inline(always)]
    fn activate(&self, starts: &[usize], columns: &Range<usize>) {
        for run in starts.chunk_by(|one, next| one + columns.len() == *next) {
            let (first, len) = (run[0] + columns.start, run.len() * columns.len());
            // SAFETY: these are the block's own rows and columns, with nothing between them.
            self.gemm.activation.apply(unsafe { from_raw_parts_mut(self.out.add(first), len) });
        }
    }
}

#[inline(always)]
pub(super) fn pieces(
    whole: &Range<usize>,
    size: usize,
) -> impl Iterator<Item = Range<usize>> + use<> {
    let end = whole.end;
    whole.clone().step_by(size).map(move |start| start..end.min(start + size))
}

/// One strip of the right-hand side, over one stage of the depth.
struct Strip<'a, T> {
    lhs: *const T,
    /// The offset of each of the left-hand side's columns.
    steps: &'a [usize],
    values: &'a [T],
    start: Start<'a, T>,
    out: *mut T,
    width: usize,
}

impl<T: Float> Strip<'_, T> {
    /// # Safety
    ///
    /// `lhs` must be readable at each start plus each step, and `out` writable for `width` at
    /// each of `out_starts`.
    #[inline(always)]
    unsafe fn run<S: Simd, const N: usize>(self, simd: S, starts: &[usize], out_starts: &[usize]) {
        outlined(
            simd,
            #[inline(always)]
            // SAFETY: the caller vouches for these.
            move || unsafe { self.tiles::<S, N>(simd, starts, out_starts) },
        );
    }

    #[inline(always)]
    unsafe fn tiles<S: Simd, const N: usize>(
        self,
        simd: S,
        starts: &[usize],
        out_starts: &[usize],
    ) {
        let mut bias = [T::ZERO; 64];
        if let Start::Bias(given) = self.start {
            bias[..given.len()].copy_from_slice(given);
        }
        let mut done = 0;
        // Tiles as even as can be, since a low one has too few sums to hide their latency.
        for remaining in (1..=starts.len().div_ceil(TILE)).rev() {
            let height =
                if starts.len() - done <= (TILE - 1) * remaining { TILE - 1 } else { TILE };
            let rows = done..starts.len().min(done + height);
            done = rows.end;
            let (starts, out_starts) = (&starts[rows.clone()], &out_starts[rows]);
            let first = Vector::<S, T, N>::load(simd, &bias);
            // SAFETY: the caller vouches for these.
            unsafe {
                match starts.len() {
                    ..=2 => self.tile::<S, N, 2>(simd, first, starts, out_starts),
                    3 | 4 => self.tile::<S, N, 4>(simd, first, starts, out_starts),
                    5 => self.tile::<S, N, 5>(simd, first, starts, out_starts),
                    _ => self.tile::<S, N, TILE>(simd, first, starts, out_starts),
                }
            }
        }
    }

    /// The micro-kernel. Rows past the last repeat it, and are not stored.
    #[inline(always)]
    unsafe fn tile<S: Simd, const N: usize, const ROWS: usize>(
        &self,
        simd: S,
        first: Vector<S, T, N>,
        starts: &[usize],
        out_starts: &[usize],
    ) {
        let (lanes, mut rows) = (Vector::<S, T, N>::LANES, [self.lhs; ROWS]);
        for (index, row) in rows.iter_mut().enumerate() {
            *row = self.lhs.wrapping_add(starts[index.min(starts.len() - 1)]);
        }
        for &start in out_starts {
            prefetch_at(self.out.wrapping_add(start), lanes);
        }
        let mut sums = [first; ROWS];
        // Hidden, since the compiler would otherwise work the length out again in every round.
        let (steps, mut values) = std::hint::black_box((self.steps, self.values.as_ptr()));
        for &step in steps {
            // SAFETY: the strip has a vector for each step, and each row reaches every step.
            unsafe {
                let rhs = Vector::read(simd, values);
                for (sum, row) in sums.iter_mut().zip(rows) {
                    *sum = Vector::splat(simd, row.add(step).read()).mul_add(rhs, *sum);
                }
                values = values.add(lanes);
            }
        }
        let is_kept = matches!(self.start, Start::Keep);
        if self.width == lanes && starts.len() == ROWS {
            for (index, sum) in sums.into_iter().enumerate() {
                // SAFETY: the row of the output is as wide as the vector.
                unsafe {
                    let out = self.out.add(out_starts[index]);
                    if is_kept { sum + Vector::read(simd, out) } else { sum }.write(out);
                }
            }
            return;
        }
        let mut spilled = [std::mem::MaybeUninit::<[T; 64]>::uninit(); ROWS];
        for (sum, spilled) in sums.into_iter().zip(&mut spilled) {
            // SAFETY: no vector has more than 64 lanes.
            unsafe { sum.write(spilled.as_mut_ptr().cast()) };
        }
        for (spilled, &start) in spilled.iter().zip(out_starts) {
            // SAFETY: `width` lanes were just written, and the row of the output is that wide.
            unsafe {
                store_part(spilled.as_ptr().cast(), self.out.add(start), self.width, is_kept)
            };
        }
    }
}

/// Copies or adds fewer than 128 values, in one move for each bit of their count.
#[inline(always)]
unsafe fn store_part<T: Float>(mut from: *const T, mut to: *mut T, count: usize, is_added: bool) {
    macro_rules! each_bit {
        ($($size:literal)*) => {$(
            if count & $size != 0 {
                // SAFETY: the sizes sum to `count`, which the caller vouches for on both sides.
                unsafe {
                    let mut values = from.cast::<[T; $size]>().read();
                    if is_added {
                        let earlier = to.cast::<[T; $size]>().read();
                        for index in 0..$size {
                            values[index] += earlier[index];
                        }
                    }
                    to.cast::<[T; $size]>().write(values);
                }
                (from, to) = (from.wrapping_add($size), to.wrapping_add($size));
            }
        )*};
    }
    each_bit!(64 32 16 8 4 2 1);
    let _ = (from, to);
}
