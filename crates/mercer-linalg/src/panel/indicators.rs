//! An exponential of sparse points whose entries are all 1, with no exponential left to compute:
//!
//! ```text
//! 2^(slope·x·z + offset(x) + offset(z)) = 2^offset(x) · 2^offset(z) · 2^(slope·n)
//! ```
//!
//! n, the number of columns that the two share, is counted in a byte, and its power is in a table.

use super::finish::Sink;
use crate::simd::{COUNTS, Powers, Simd, Vector};
use crate::{Panel, Points, Real};

const LANES: usize = Panel::<f32>::CAPACITY;

/// A byte for each lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Strip([u8; LANES]);

#[derive(Clone, Debug)]
pub(super) struct IndicatorPanel<T> {
    /// For each column, 1 in the lanes that have it.
    strips: Vec<Strip>,
    powers: Box<Powers<T>>,
}

/// Hides some latency, and divides `COUNTS` on every instruction set.
type Two<S, T> = Vector<S, T, 2>;

impl<T: Real> IndicatorPanel<T> {
    pub(super) fn pack(points: &Points<T>, indices: &[u32], slope: f64) -> Self {
        let mut strips = vec![Strip([0; LANES]); points.width()];
        for (lane, &index) in indices.iter().enumerate() {
            points.columns(index).iter().for_each(|&column| strips[column as usize].0[lane] = 1);
        }
        Self { strips, powers: Box::new(Powers::new(slope)) }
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
        let mut factors = [T::default(); LANES];
        factors[..scales.len()].copy_from_slice(scales);
        let groups = scales.len().div_ceil(COUNTS);
        match sink {
            Sink::Values { values, stride, count } => {
                let mut ragged = [T::default(); LANES];
                for (&row, values) in rows.iter().zip(values.chunks_mut(stride)) {
                    let is_whole = count == groups * COUNTS;
                    let out = if is_whole { &mut values[..count] } else { &mut ragged[..] };
                    self.row::<S, false>(simd, &factors, groups, points, row, out);
                    if !is_whole {
                        values[..count].copy_from_slice(&ragged[..count]);
                    }
                }
            }
            Sink::Sums { weights, sums } => {
                for (factor, &weight) in factors.iter_mut().zip(weights) {
                    *factor = *factor * weight;
                }
                for (&row, sum) in rows.iter().zip(sums) {
                    let total = self.row::<S, true>(simd, &factors, groups, points, row, &mut []);
                    *sum += (total.sum() * points.offset(row)).into();
                }
            }
        }
    }

    /// Multiplies `factors` by one point's powers, and either sums that or scales and stores it.
    #[inline(always)]
    fn row<S: Simd, const SUM: bool>(
        &self,
        simd: S,
        factors: &[T; LANES],
        groups: usize,
        points: &Points<T>,
        row: u32,
        out: &mut [T],
    ) -> Two<S, T> {
        let mut shared = [0u8; LANES];
        for &column in points.columns(row) {
            for (count, one) in shared.iter_mut().zip(&self.strips[column as usize].0) {
                *count = count.wrapping_add(*one);
            }
        }
        let (scale, mut total) =
            (Two::splat(simd, points.offset(row)), Two::splat(simd, T::default()));
        for (group, &counts) in shared.as_chunks::<COUNTS>().0.iter().enumerate().take(groups) {
            let powers = self.powers.of(simd, counts);
            for part in 0..COUNTS / Two::<S, T>::LANES {
                let (within, first) = (part * Two::<S, T>::LANES, group * COUNTS);
                let power = Two::load(simd, &powers[within..]);
                let factor = Two::load(simd, &factors[first + within..]);
                if SUM {
                    total = power.mul_add(factor, total);
                } else {
                    (power * factor * scale).store(&mut out[first + within..]);
                }
            }
        }
        total
    }
}
