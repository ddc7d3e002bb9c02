//! Products of dense points, a register tile at a time.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::simd::{Simd, TileShape, Vector, outlined, prefetch, vectorized};
use crate::{Aligned, Points, Product, Real};

/// Streamed points in a register tile.
const TILE_ROWS: usize = 6;
/// The most streamed points in one call.
pub(super) const LARGEST_GROUP: usize = 48;
/// Columns summed in registers before the sums are put by. That much of a strip fits the
/// first-level cache, and summing in stages also keeps the rounding error small.
pub(super) const DEPTH: usize = 128;
/// Up to this width, the curve takes about as long as the product, and gains from running beside it.
pub(super) const NARROW: usize = 32;

/// Points in strips a tile wide. Within a strip, one column of all its points is contiguous.
#[derive(Clone, Debug)]
pub(super) struct DensePanel<T> {
    values: Aligned<T>,
    lanes: usize,
    /// For bytes: by stage and lane, what the streamed points' `ZERO_BYTE` adds to a sum.
    excess: Aligned<T>,
}

/// How many registers wide the next strip is.
#[inline(always)]
fn strip_registers(shape: TileShape, lanes_left: usize) -> usize {
    1 << (lanes_left / shape.register_lanes).min(shape.tile_registers).ilog2()
}

impl<T: Real> DensePanel<T> {
    pub(super) fn pack(
        points: &Points<T>,
        indices: &[u32],
        lanes: usize,
        shape: TileShape,
    ) -> Self {
        let width = points.width();
        let mut values = Aligned::zeros(width * lanes);
        let mut start = 0;
        while start < lanes {
            let span = strip_registers(shape, lanes - start) * shape.register_lanes;
            let strip = &mut values[start * width..][..span * width];
            for (number, lane) in (start..start + span).step_by(4).enumerate() {
                // Spare lanes repeat the first point, so that their values are finite.
                let point =
                    |lane: usize| points.dense_row(*indices.get(lane).unwrap_or(&indices[0]));
                let (a, b, c, d) = (point(lane), point(lane + 1), point(lane + 2), point(lane + 3));
                let sources = a.iter().zip(b).zip(c).zip(d);
                for (column, (((&a, &b), &c), &d)) in strip.chunks_exact_mut(span).zip(sources) {
                    match column[4 * number..].first_chunk_mut() {
                        Some(four) => *four = [a, b, c, d],
                        None => column.copy_from_slice(&[a, b, c][..span]),
                    }
                }
            }
            start += span;
        }
        Self { values, lanes, excess: Aligned::default() }
    }

    /// The processor multiplies unsigned bytes by signed ones, so the panel's become signed.
    pub(super) fn with_signed_bytes(mut self, points: &Points<T>, indices: &[u32]) -> Self {
        let zero = u32::from(Product::ZERO_BYTE);
        self.excess = Aligned::zeros(points.width().div_ceil(DEPTH) * self.lanes);
        vectorized(
            #[inline(always)]
            || {
                for byte in cast_slice_mut::<T, u8>(&mut self.values) {
                    *byte ^= Product::ZERO_BYTE;
                }
                for lane in 0..self.lanes {
                    let point = points.dense_row(*indices.get(lane).unwrap_or(&indices[0]));
                    for (stage, part) in point.chunks(DEPTH).enumerate() {
                        let bytes = cast_slice::<T, u8>(part);
                        let total = bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
                        let signed = f64::from(total) - f64::from(zero) * bytes.len() as f64;
                        self.excess[stage * self.lanes + lane] =
                            T::from_f64(f64::from(zero) * signed);
                    }
                }
            },
        );
        self
    }

    /// The products of six points with the two registers from `lane` on, as they stand in the
    /// processor. The panel must have been packed in strips that wide.
    #[inline(always)]
    pub(super) fn six_by_two<S: Simd>(
        &self,
        simd: S,
        six: &[&[T]; TILE_ROWS],
        lane: usize,
    ) -> [Vector<S, T, TILE_ROWS>; 2] {
        let (width, span) = (six[0].len(), Vector::<S, T, 2>::LANES);
        let strip = &self.values[lane * width..][..span * width];
        let mut sums = [Vector::<S, T, TILE_ROWS>::splat(simd, T::default()); 2];
        assert!(six.iter().all(|point| point.len() == width));
        for (column, packed) in strip.chunks_exact(span).enumerate() {
            let z = Vector::<S, T, 2>::load(simd, packed);
            for (row, point) in six.iter().enumerate() {
                // SAFETY: the strip has `width` columns, and so has each point.
                let x = Vector::splat(simd, unsafe { *point.get_unchecked(column) });
                for (register, sums) in sums.iter_mut().enumerate() {
                    sums.set_part(row, x.mul_add(z.part(register), sums.part(row)));
                }
            }
        }
        sums
    }

    /// Writes the products of `rows` with every lane to `tile`, whose rows are a multiple of six.
    ///
    /// # Safety
    ///
    /// For bytes on AVX-512, the processor must have VNNI.
    #[inline(always)]
    pub(super) unsafe fn products<S: Simd>(
        &self,
        simd: S,
        product: Product,
        points: &Points<T>,
        rows: &[u32],
        next_rows: &[u32],
        tile: &mut [T],
    ) {
        let (shape, width, lanes) = (TileShape::on::<S, T>(), points.width(), self.lanes);
        let tiles = rows.len().div_ceil(TILE_ROWS);
        assert!(tile.len() >= tiles * TILE_ROWS * lanes);
        let mut streamed = [[std::ptr::null(); TILE_ROWS]; LARGEST_GROUP / TILE_ROWS];
        for (index, start) in streamed[..tiles].as_flattened_mut().iter_mut().enumerate() {
            *start = points.dense_row(rows[index.min(rows.len() - 1)]).as_ptr();
        }
        for from in (0..width).step_by(DEPTH) {
            let depth = DEPTH.min(width - from);
            let mut start = 0;
            while start < lanes {
                let registers = strip_registers(shape, lanes - start);
                let span = registers * shape.register_lanes;
                let strip = &self.values[start * width + from * span..][..depth * span];
                let excess = self.excess.get(from / DEPTH * lanes + start..).unwrap_or_default();
                let step = Step { strip, excess, streamed: &streamed[..tiles], from, lanes };
                let out = tile[start..].as_mut_ptr();
                // SAFETY: each streamed point is `width` long and the strip ends within that. The
                // tile has a row for each, and the strip's lanes end within a row. The caller vouches for the processor.
                unsafe {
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

/// Streamed points, six at a time, against one strip, over at most `DEPTH` columns.
#[derive(Clone, Copy)]
struct Step<'a, T> {
    strip: &'a [T],
    excess: &'a [T],
    streamed: &'a [[*const T; TILE_ROWS]],
    /// The strip's first column.
    from: usize,
    lanes: usize,
}

impl<T: Real> Step<'_, T> {
    /// # Safety
    ///
    /// The streamed points must reach the strip's last column, and `out` must have `N` registers
    /// for each of them, `lanes` apart. For bytes on AVX-512, the processor must have VNNI.
    #[inline(always)]
    unsafe fn run<S: Simd, const N: usize>(self, simd: S, product: Product, out: *mut T) {
        use Product::{ByteDot, Dot, IntegerDot, Overlap, SquaredDistance};
        outlined(
            simd,
            #[inline(always)]
            // SAFETY: the caller vouches for all that.
            move || unsafe {
                match product {
                    // Naming the product in each arm compiles a loop for each, with no test inside.
                    Dot | Overlap => self.tiles::<S, N>(simd, Dot, out),
                    SquaredDistance => self.tiles::<S, N>(simd, SquaredDistance, out),
                    IntegerDot => self.tiles::<S, N>(simd, IntegerDot, out),
                    ByteDot => self.tiles::<S, N>(simd, ByteDot, out),
                }
            },
        );
    }

    #[inline(always)]
    unsafe fn tiles<S: Simd, const N: usize>(self, simd: S, product: Product, mut out: *mut T) {
        for six in self.streamed {
            let mut sums = [Vector::<S, T, N>::splat(simd, T::default()); TILE_ROWS];
            let columns = self.strip.chunks_exact(Vector::<S, T, N>::LANES);
            for (column, packed) in (self.from..).zip(columns) {
                let z = Vector::load(simd, packed);
                for (sum, point) in sums.iter_mut().zip(six) {
                    // SAFETY: the point reaches this column.
                    let x = Vector::splat(simd, unsafe { point.add(column).read() });
                    *sum = match product {
                        Product::Dot | Product::Overlap => x.mul_add(z, *sum),
                        Product::SquaredDistance => (x - z).mul_add(x - z, *sum),
                        Product::IntegerDot => x.mul_add_integers(z, *sum),
                        // SAFETY: the caller vouches for the processor.
                        Product::ByteDot => unsafe { x.mul_add_bytes(z, *sum) },
                    };
                }
            }
            for sum in sums {
                let sum = match product {
                    Product::IntegerDot => sum.integers_to_real(),
                    // In `f32` both are under 2²⁴, and so exact.
                    Product::ByteDot => sum.integers_to_real() - Vector::load(simd, self.excess),
                    _ => sum,
                };
                // SAFETY: `out` has this row.
                unsafe {
                    if self.from == 0 { sum } else { sum + Vector::read(simd, out) }.write(out)
                };
                out = out.wrapping_add(self.lanes);
            }
        }
    }
}
