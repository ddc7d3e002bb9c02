//! An exponential of sparse points whose entries are all 1, with no exponential left to compute:
//!
//! ```text
//! 2^(slope·x·z + offset(x) + offset(z)) = 2^offset(x) · 2^offset(z) · Π 2^(slope·zₖ), over x's columns k
//! ```

use super::finish::Sink;
use crate::simd::{Simd, Vector};
use crate::{Aligned, Points, Real};

/// 2^(slope·zₖ) across the lanes, for each column k.
#[derive(Clone, Debug)]
pub(super) struct IndicatorPanel<T> {
    strips: Aligned<T>,
}

impl<T: Real> IndicatorPanel<T> {
    pub(super) fn pack(points: &Points<T>, indices: &[u32], lanes: usize, slope: f64) -> Self {
        let (mut strips, factor) =
            (Aligned::filled(points.width() * lanes, T::from_f64(1.0)), T::from_f64(slope.exp2()));
        for (lane, &index) in indices.iter().enumerate() {
            points
                .columns(index)
                .iter()
                .for_each(|&column| strips[column as usize * lanes + lane] = factor);
        }
        Self { strips }
    }

    /// `scales` is each lane's 2^offset. The points must be as wide as the panel's.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &self,
        simd: S,
        scales: &[T],
        points: &Points<T>,
        rows: &[u32],
        sink: Sink<'_, T>,
    ) {
        let mut lanes = Aligned::zeros(scales.len());
        match sink {
            Sink::Values { values, stride, count } => {
                for (&row, values) in rows.iter().zip(values.chunks_mut(stride)) {
                    let is_whole = count == scales.len();
                    let out = if is_whole { &mut values[..count] } else { &mut lanes[..] };
                    self.row::<S, false>(simd, scales, points, row, out);
                    if !is_whole {
                        values[..count].copy_from_slice(&lanes[..count]);
                    }
                }
            }
            Sink::Sums { weights, sums } => {
                lanes
                    .iter_mut()
                    .zip(scales.iter().zip(weights))
                    .for_each(|(lane, (&scale, &weight))| *lane = scale * weight);
                for (&row, sum) in rows.iter().zip(sums) {
                    *sum += (self.row::<S, true>(simd, &lanes, points, row, &mut []).sum()
                        * points.offset(row))
                    .into();
                }
            }
        }
    }

    /// Multiplies `start` by the strips of one point, and either sums that or scales and stores it.
    #[inline(always)]
    fn row<S: Simd, const SUM: bool>(
        &self,
        simd: S,
        start: &[T],
        points: &Points<T>,
        row: u32,
        out: &mut [T],
    ) -> Vector<S, T> {
        let (columns, scale) = (points.columns(row), points.offset(row));
        let (mut lane, mut total) = (0, Vector::splat(simd, T::default()));
        macro_rules! while_there_are {
            ($($registers:literal),*) => {$(
                while lane + Vector::<S, T, $registers>::LANES <= start.len() {
                    let mut product = Vector::<S, T, $registers>::load(simd, &start[lane..]);
                    for &column in columns {
                        // SAFETY: `Points` keeps columns below its width, there is a strip for each,
                        // and the loop's condition keeps the read inside it.
                        product = product * unsafe { Vector::read(simd, self.strips.as_ptr().add(column as usize * start.len() + lane)) };
                    }
                    if SUM {
                        total = total + product.fold();
                    } else {
                        (product * Vector::splat(simd, scale)).store(&mut out[lane..]);
                    }
                    lane += Vector::<S, T, $registers>::LANES;
                }
            )*};
        }
        while_there_are!(16, 12, 8, 4, 2, 1);
        total
    }
}
