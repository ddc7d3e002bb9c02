//! From a tile of products to kernel values, stored or summed.

use crate::simd::{Simd, Vector};
use crate::{Curve, Formula, Points, Real};

/// Rows finished together. A curve is one long chain of operations, and six chains fill the pipes.
const ROWS: usize = 6;

/// Where kernel values go.
pub(super) enum Sink<'a, T> {
    Values { values: &'a mut [T], stride: usize, count: usize },
    Sums { weights: &'a [T], sums: &'a mut [f64] },
}

pub(super) struct Finish<'a, T> {
    pub(super) formula: Formula,
    /// One for each lane.
    pub(super) offsets: &'a [T],
    pub(super) points: &'a Points<T>,
}

impl<T: Real> Finish<'_, T> {
    /// Finishes `rows`, the first of which is number `first` of the sweep. The tile's rows are a
    /// multiple of six.
    #[inline(always)]
    pub(super) fn group<S: Simd>(
        &self,
        simd: S,
        tile: &mut [T],
        rows: &[u32],
        first: usize,
        sink: &mut Sink<'_, T>,
    ) {
        let tiles = tile.chunks_exact_mut(ROWS * self.offsets.len());
        for (number, (six, tile)) in rows.chunks(ROWS).zip(tiles).enumerate() {
            let first = first + number * ROWS;
            // Naming the curve in each arm compiles a loop for each, with no test inside.
            match self.formula.curve {
                Curve::Exp2 => self.six(simd, Curve::Exp2, tile, six, first, sink),
                Curve::Tanh => self.six(simd, Curve::Tanh, tile, six, first, sink),
                Curve::Power(n) => self.six(simd, Curve::Power(n), tile, six, first, sink),
            }
        }
    }

    #[inline(always)]
    fn six<S: Simd>(
        &self,
        simd: S,
        curve: Curve,
        tile: &mut [T],
        rows: &[u32],
        first: usize,
        sink: &mut Sink<'_, T>,
    ) {
        let (lanes, step) = (self.offsets.len(), Vector::<S, T>::LANES);
        let mut row_offsets = Vector::<S, T, ROWS>::splat(simd, T::default());
        for row in 0..ROWS {
            let offset = self.points.offset(rows[row.min(rows.len() - 1)]);
            row_offsets.set_part(row, Vector::splat(simd, offset));
        }
        match sink {
            Sink::Values { values, stride, count } if *count == lanes && rows.len() == ROWS => {
                let values = &mut values[first * *stride..];
                assert!(values.len() >= (ROWS - 1) * *stride + lanes && *stride >= lanes);
                for register in 0..lanes / step {
                    let lane = register * step;
                    let value = self.values(simd, curve, tile, lane, row_offsets);
                    for row in 0..ROWS {
                        // SAFETY: every row has just been checked to have all its lanes.
                        unsafe {
                            value.part(row).write(values.as_mut_ptr().add(row * *stride + lane))
                        };
                    }
                }
            }
            // A ragged edge goes through the tile.
            Sink::Values { values, stride, count } => {
                for register in 0..lanes / step {
                    let lane = register * step;
                    let value = self.values(simd, curve, tile, lane, row_offsets);
                    for row in 0..ROWS {
                        value.part(row).store(&mut tile[row * lanes + lane..]);
                    }
                }
                for (row, tile) in tile.chunks_exact(lanes).take(rows.len()).enumerate() {
                    values[(first + row) * *stride..][..*count].copy_from_slice(&tile[..*count]);
                }
            }
            Sink::Sums { weights, sums } => {
                let mut total = row_offsets.constant(0.0);
                for (register, weights) in weights.chunks_exact(step).enumerate() {
                    let value = self.values(simd, curve, tile, register * step, row_offsets);
                    total = value.mul_add(Vector::load(simd, weights).repeat(), total);
                }
                for row in 0..ROWS {
                    if row < rows.len() {
                        sums[first + row] += total.part(row).sum().into();
                    }
                }
            }
        }
    }

    /// One register of each of six rows.
    #[inline(always)]
    fn values<S: Simd>(
        &self,
        simd: S,
        curve: Curve,
        tile: &[T],
        lane: usize,
        row_offsets: Vector<S, T, ROWS>,
    ) -> Vector<S, T, ROWS> {
        let lanes = self.offsets.len();
        let offsets = row_offsets + Vector::load(simd, &self.offsets[lane..]).repeat();
        assert!(tile.len() >= ROWS * lanes);
        let mut products = offsets;
        for row in 0..ROWS {
            // SAFETY: the tile has `ROWS` rows, and loading the offsets showed that a register
            // from `lane` ends within a row.
            products.set_part(row, unsafe {
                Vector::read(simd, tile.as_ptr().add(row * lanes + lane))
            });
        }
        let argument = products.mul_add(products.constant(self.formula.slope), offsets);
        match curve {
            Curve::Exp2 => argument.exp2(),
            Curve::Tanh => argument.tanh(),
            Curve::Power(exponent) => argument.powi(exponent),
        }
    }
}
