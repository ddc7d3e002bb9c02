//! From products to kernel values, stored or summed.

use super::dense::DensePanel;
use crate::simd::{MAX_LANES, Simd, Vector, outlined};
use crate::{Curve, Formula, Points, Real};

/// Rows finished together. A curve is one long chain of operations, and six chains fill the pipes.
const ROWS: usize = 6;

/// Where kernel values go.
pub(crate) enum Sink<'a, T> {
    Values { values: &'a mut [T], stride: usize, count: usize },
    Sums { weights: &'a [T], sums: &'a mut [f64] },
}

#[derive(Clone, Copy)]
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
        tile: &[T],
        rows: &[u32],
        first: usize,
        sink: &mut Sink<'_, T>,
    ) {
        // A closure for each curve compiles a loop for each, with no test inside.
        match self.formula.curve {
            Curve::Exp2 => self.tiles(simd, || Curve::Exp2, tile, rows, first, sink),
            Curve::Tanh => self.tiles(simd, || Curve::Tanh, tile, rows, first, sink),
            Curve::Laplace => self.tiles(simd, || Curve::Laplace, tile, rows, first, sink),
            Curve::Matern => self.tiles(simd, || Curve::Matern, tile, rows, first, sink),
            Curve::Power(n) => self.tiles(simd, move || Curve::Power(n), tile, rows, first, sink),
        }
    }

    #[inline(always)]
    fn tiles<S: Simd>(
        &self,
        simd: S,
        curve: impl Fn() -> Curve,
        tile: &[T],
        rows: &[u32],
        first: usize,
        sink: &mut Sink<'_, T>,
    ) {
        outlined(
            simd,
            #[inline(always)]
            move || {
                let (finish, lanes) = (*self, self.offsets.len());
                let tiles = tile.chunks_exact(ROWS * lanes);
                for (number, (six, values)) in rows.chunks(ROWS).zip(tiles).enumerate() {
                    let tile = Tile { values, lanes };
                    finish.six(simd, curve(), tile, six, first + number * ROWS, sink);
                }
            },
        );
    }

    /// A whole sweep under [`Curve::Exp2`], with no tile.
    #[inline(always)]
    pub(super) fn narrow<S: Simd>(
        &self,
        simd: S,
        panel: &DensePanel<T>,
        rows: &[u32],
        sink: &mut Sink<'_, T>,
    ) {
        for (number, rows) in rows.chunks(ROWS).enumerate() {
            let mut six = [&[][..]; ROWS];
            for (row, point) in six.iter_mut().enumerate() {
                *point = self.points.dense_row(rows[row.min(rows.len() - 1)]);
            }
            self.six(simd, Curve::Exp2, Direct { panel, six }, rows, number * ROWS, sink);
        }
    }

    #[inline(always)]
    fn six<S: Simd, const N: usize>(
        &self,
        simd: S,
        curve: Curve,
        products: impl Products<T, N>,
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
        let starts = (0..lanes / (N * step)).map(|number| number * N * step);
        match sink {
            Sink::Values { values, stride, count } => {
                let values = &mut values[first * *stride..];
                for start in starts {
                    let products = products.at(simd, start);
                    for (register, products) in products.into_iter().enumerate() {
                        let lane = start + register * step;
                        let value = self.values(simd, curve, products, lane, row_offsets);
                        if rows.len() == ROWS && lane + step <= *count {
                            for row in 0..ROWS {
                                let place = values.as_mut_ptr().wrapping_add(row * *stride + lane);
                                // SAFETY: `Panel::fill` checked that every row has `count` lanes.
                                unsafe { value.part(row).write(place) };
                            }
                        } else if lane < *count {
                            let mut ragged = [T::default(); ROWS * MAX_LANES];
                            value.store(&mut ragged);
                            let kept = step.min(*count - lane);
                            for (row, ragged) in ragged.chunks(step).take(rows.len()).enumerate() {
                                values[row * *stride + lane..][..kept]
                                    .copy_from_slice(&ragged[..kept]);
                            }
                        }
                    }
                }
            }
            Sink::Sums { weights, sums } => {
                let mut total = row_offsets.constant(0.0);
                for start in starts {
                    let products = products.at(simd, start);
                    for (register, products) in products.into_iter().enumerate() {
                        let lane = start + register * step;
                        let value = self.values(simd, curve, products, lane, row_offsets);
                        total = value.mul_add(Vector::load(simd, &weights[lane..]).repeat(), total);
                    }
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
        products: Vector<S, T, ROWS>,
        lane: usize,
        row_offsets: Vector<S, T, ROWS>,
    ) -> Vector<S, T, ROWS> {
        let offsets = row_offsets + Vector::load(simd, &self.offsets[lane..]).repeat();
        let argument = products.mul_add(products.constant(self.formula.slope), offsets);
        match curve {
            Curve::Exp2 => argument.exp2(),
            Curve::Tanh => argument.tanh(),
            Curve::Laplace => argument.laplace(),
            Curve::Matern => argument.matern(),
            Curve::Power(exponent) => argument.powi(exponent),
        }
    }
}

/// The products of six streamed points with the panel, `N` registers at a time.
trait Products<T: Real, const N: usize> {
    fn at<S: Simd>(&self, simd: S, lane: usize) -> [Vector<S, T, ROWS>; N];
}

/// Computed beforehand: six rows of `lanes`.
struct Tile<'a, T> {
    values: &'a [T],
    lanes: usize,
}

impl<T: Real> Products<T, 1> for Tile<'_, T> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, lane: usize) -> [Vector<S, T, ROWS>; 1] {
        assert!(
            self.values.len() >= ROWS * self.lanes && lane + Vector::<S, T>::LANES <= self.lanes
        );
        let mut products = Vector::splat(simd, T::default());
        for row in 0..ROWS {
            let place = self.values.as_ptr().wrapping_add(row * self.lanes + lane);
            // SAFETY: the tile has this row, and a register from `lane` ends within it.
            products.set_part(row, unsafe { Vector::read(simd, place) });
        }
        [products]
    }
}

/// Computed when asked for.
struct Direct<'a, T> {
    panel: &'a DensePanel<T>,
    six: [&'a [T]; ROWS],
}

impl<T: Real> Products<T, 2> for Direct<'_, T> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, lane: usize) -> [Vector<S, T, ROWS>; 2] {
        self.panel.six_by_two(simd, &self.six, lane)
    }
}
