//! The right-hand side of a product, in strips as wide as a register tile.

use std::ops::Range;

use crate::InstructionSet;
use crate::network::{Buffer, Float, StridedView};
use crate::simd::{TileShape, prefetch};
use crate::threads::par_for_each;

/// The most rows, and columns, that are packed or multiplied at a time.
pub(super) const DEPTH: usize = 256;
pub(super) const WIDTH: usize = 128;

/// A right-hand side laid out for the micro-kernel, to be used many times.
#[derive(Debug)]
pub struct Packed<T> {
    /// Strip after strip, each with all its rows.  Spare columns are computed with, but never stored.
    pub(super) values: Buffer<T>,
    pub(super) depth: usize,
    pub(super) width: usize,
    pub(super) set: InstructionSet,
}

impl TileShape {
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
    pub fn new(matrix: StridedView<'_, T>) -> Self {
        Self::on(InstructionSet::current(), matrix)
    }

    #[inline(never)]
    pub(in crate::network) fn on(set: InstructionSet, matrix: StridedView<'_, T>) -> Self {
        let (depth, shape) = (matrix.rows.len(), TileShape::of::<T>(set));
        Self::build(set, depth, matrix.columns.len(), |columns, span, strip| {
            for (first, out) in (0..).step_by(DEPTH).zip(strip.chunks_mut(DEPTH * span)) {
                let rows = first..depth.min(first + DEPTH);
                set.run(
                    #[inline(always)]
                    || pack(matrix, rows, columns.clone(), shape, out),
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
        let shape = TileShape::of::<T>(set);
        let len =
            width.checked_next_multiple_of(shape.strip()).and_then(|it| it.checked_mul(depth));
        let mut values = Buffer::stale(len.expect("the factor is too large"));
        let strips = values.chunks_mut((depth * shape.strip()).max(1)).enumerate();
        let fill = |(number, strip): (usize, &mut [T])| {
            let columns = number * shape.strip()..width.min((number + 1) * shape.strip());
            let span = shape.span(columns.len());
            fill(columns, span, &mut strip[..depth * span]);
        };
        if depth * width < 1 << 14 {
            strips.for_each(fill)
        } else {
            par_for_each(strips, fill)
        }
        Self { values, depth, width, set }
    }
}

/// Copies a block to `out`, whose strips start [`DEPTH`] rows apart.
#[inline(always)]
pub(super) fn pack<T: Float>(
    matrix: StridedView<'_, T>,
    rows: Range<usize>,
    columns: Range<usize>,
    shape: TileShape,
    out: &mut [T],
) {
    let (mut down, mut across, strip) = ([0; DEPTH], [0; WIDTH], shape.strip());
    let (down, across, width) =
        (&mut down[..rows.len()], &mut across[..columns.len()], columns.len());
    matrix.rows.offsets(rows.start, down);
    matrix.columns.offsets(columns.start, across);
    // Where a column starts in `out`, and the length of its strip's rows. A strip is a power of two.
    let place = |column: usize| {
        let first = column & !(strip - 1);
        (first * DEPTH + column - first, shape.span(width - first))
    };
    if width % strip != 0 {
        let (start, span) = place(width / strip * strip);
        out[start..][..down.len() * span].fill(T::ZERO);
    }
    let is_run = |offsets: &[usize]| offsets.windows(2).all(|pair| pair[1] == pair[0] + 1);
    // Fixed lengths let the compiler move whole registers.
    let mut done = 0;
    if strip >= 8 && (width % 8 == 0 || shape.register_lanes >= 8) && is_run(across) {
        // The last eight may take in what follows the row, which lands in spare columns.
        done = width.next_multiple_of(8);
        let places: [_; WIDTH / 8] = std::array::from_fn(|eight| place((8 * eight).min(width - 1)));
        for (number, &row) in down.iter().enumerate() {
            if let Some(ahead) = down.get(number + 8).filter(|_| width > 16) {
                prefetch(&matrix.values[ahead + across[0]..][..width]);
            }
            let source = &matrix.values[row + across[0]..];
            let (eights, rest) = source[..done.min(source.len())].as_chunks::<8>();
            for (eight, (start, span)) in eights.iter().zip(&places) {
                out[start + number * span..][..8].copy_from_slice(eight);
            }
            if !rest.is_empty() {
                let (start, span) = places[eights.len()];
                out[start + number * span..][..rest.len()].copy_from_slice(rest);
            }
        }
    } else if strip >= 4 && !down.is_empty() && is_run(down) {
        for four in across.as_chunks::<4>().0 {
            let [a, b, c, d] = four.map(|column| &matrix.values[down[0] + column..][..down.len()]);
            let (start, span) = place(done);
            for ((((out, &a), &b), &c), &d) in
                out[start..].chunks_mut(span).zip(a).zip(b).zip(c).zip(d)
            {
                out[..4].copy_from_slice(&[a, b, c, d]);
            }
            done += 4;
        }
    }
    for (column, &offset) in across.iter().enumerate().skip(done) {
        let (start, span) = place(column);
        for (number, &row) in down.iter().enumerate() {
            out[start + number * span] = matrix.values[row + offset];
        }
    }
}
