//! The right factor of a product, in strips as wide as a register tile.

use std::ops::Range;

use crate::InstructionSet;
use crate::network::{Buffer, Float, Grid};
use crate::panel::Shape;
use crate::threads::share;

/// The most rows that are packed, or multiplied, at a time.
pub(super) const DEPTH: usize = 256;
const WIDEST_STRIP: usize = 64;

/// A right factor laid out for the micro-kernel, to be used many times.
#[derive(Debug)]
pub struct Packed<T> {
    /// Strip after strip, each with all its rows. Spare columns are 0.
    pub(super) values: Buffer<T>,
    pub(super) depth: usize,
    pub(super) width: usize,
    pub(super) set: InstructionSet,
}

impl Shape {
    #[inline(always)]
    pub(super) fn strip(self) -> usize {
        self.register_lanes * self.tile_registers
    }

    /// The width of a strip that has so many columns left to hold.
    #[inline(always)]
    pub(super) fn span(self, columns: usize) -> usize {
        columns.next_power_of_two().clamp(self.register_lanes, self.strip())
    }
}

impl<T: Float> Packed<T> {
    /// Packs `matrix`.
    pub fn new(matrix: Grid<'_, T>) -> Self {
        Self::on(InstructionSet::current(), matrix)
    }

    pub(in crate::network) fn on(set: InstructionSet, matrix: Grid<'_, T>) -> Self {
        let depth = matrix.rows.len();
        Self::build(set, depth, matrix.columns.len(), |columns, span, strip| {
            for (first, out) in (0..).step_by(DEPTH).zip(strip.chunks_mut(DEPTH * span)) {
                let rows = first..depth.min(first + DEPTH);
                set.run(
                    #[inline(always)]
                    || pack_strip(matrix, rows, columns.clone(), span, out),
                );
            }
        })
    }

    /// `fill(columns, span, strip)` writes each strip, whose rows are `span` long.
    pub(in crate::network) fn build(
        set: InstructionSet,
        depth: usize,
        width: usize,
        fill: impl Fn(Range<usize>, usize, &mut [T]) + Sync,
    ) -> Self {
        let shape = Shape::of::<T>(set);
        let mut values = Buffer::stale(depth * width.next_multiple_of(shape.strip()));
        let strips = values.chunks_mut((depth * shape.strip()).max(1)).enumerate();
        let fill = |(number, strip): (usize, &mut [T])| {
            let columns = number * shape.strip()..width.min((number + 1) * shape.strip());
            let span = shape.span(columns.len());
            fill(columns, span, &mut strip[..depth * span]);
        };
        if depth * width < 1 << 14 {
            strips.for_each(fill)
        } else {
            share(strips, fill)
        }
        Self { values, depth, width, set }
    }
}

/// Copies at most [`DEPTH`] rows of one strip to `out`.
#[inline(always)]
pub(super) fn pack_strip<T: Float>(
    matrix: Grid<'_, T>,
    rows: Range<usize>,
    columns: Range<usize>,
    span: usize,
    out: &mut [T],
) {
    let (mut down, mut across) = ([0; DEPTH], [0; WIDEST_STRIP]);
    let (down, across) = (&mut down[..rows.len()], &mut across[..columns.len()]);
    matrix.rows.offsets(rows.start, down);
    matrix.columns.offsets(columns.start, across);
    let out = &mut out[..down.len() * span];
    if across.len() < span {
        out.fill(T::ZERO);
    }
    let is_run = |offsets: &[usize]| offsets.windows(2).all(|pair| pair[1] == pair[0] + 1);
    // Fixed lengths let the compiler move whole registers.
    let mut done = 0;
    if is_run(across) {
        done = across.len() / 8 * 8;
        for (out, &row) in out.chunks_exact_mut(span).zip(&*down) {
            let source = &matrix.values[row + across[0]..][..done];
            for (out, source) in out.as_chunks_mut::<8>().0.iter_mut().zip(source.as_chunks().0) {
                *out = *std::hint::black_box(source);
            }
        }
    } else if is_run(down) {
        for four in across.as_chunks::<4>().0 {
            let [a, b, c, d] = four.map(|column| &matrix.values[down[0] + column..][..down.len()]);
            for ((((out, &a), &b), &c), &d) in
                out.chunks_exact_mut(span).zip(a).zip(b).zip(c).zip(d)
            {
                out[done..done + 4].copy_from_slice(&[a, b, c, d]);
            }
            done += 4;
        }
    }
    for (place, &column) in across.iter().enumerate().skip(done) {
        for (out, &row) in out.chunks_exact_mut(span).zip(&*down) {
            out[place] = matrix.values[row + column];
        }
    }
}
