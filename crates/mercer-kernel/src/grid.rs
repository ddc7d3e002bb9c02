//! Data whose values are whole multiples of one step, as pixels and counts are.
//!
//! Such points can be multiplied as integers. Nothing is taken on trust: what a point loses by being
//! snapped to the grid is measured, and enters its error bound.

use bytemuck::cast_slice_mut;
use mercer_linalg::{Product, Real};

/// Adding and subtracting this rounds to a whole number, and leaves it in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
const LARGEST: f64 = Product::LARGEST_INTEGER as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) step: f64,
    /// Whether a value takes one byte, and not two.
    pub(crate) is_bytes: bool,
}

impl Grid {
    /// The grid that some differences between values suggest, if it is coarse enough.
    pub(crate) fn suggested_by(differences: &[f64]) -> Option<Self> {
        let sizes =
            differences.iter().map(|difference| difference.abs()).filter(|&size| size > 0.0);
        let (least, greatest) =
            sizes.fold((f64::INFINITY, 0.0f64), |(a, b), size| (a.min(size), b.max(size)));
        // The greatest difference gives the step to more digits than the least does.
        let steps = (greatest / least).round();
        (1.0..=LARGEST).contains(&steps).then(|| Self { step: greatest / steps, is_bytes: false })
    }

    /// The values that one `T` holds.
    pub(crate) fn values_in<T>(self) -> usize {
        size_of::<T>() / if self.is_bytes { 1 } else { 2 }
    }

    /// The least and the greatest number of steps from the centre that the micro-kernel takes.
    #[inline(always)]
    pub(crate) fn range(self) -> (f64, f64) {
        if self.is_bytes { (i8::MIN.into(), i8::MAX.into()) } else { (-LARGEST, LARGEST) }
    }

    /// The nearest number of steps that the micro-kernel takes, plus `ROUNDER`.
    #[inline(always)]
    fn steps(self, value: f64) -> f64 {
        let (least, greatest) = self.range();
        (value * self.step.recip()).clamp(least, greatest) + ROUNDER
    }

    /// The nearest value on the grid.
    #[inline(always)]
    pub(crate) fn snap(self, value: f64) -> f64 {
        (self.steps(value) - ROUNDER) * self.step
    }

    /// Writes `values`, in steps, into the bits of `out`.
    #[inline(always)]
    pub(crate) fn write<T: Real>(self, values: &[f64], out: &mut [T]) {
        if self.is_bytes {
            let (bytes, padding) = cast_slice_mut::<T, u8>(out).split_at_mut(values.len());
            for (byte, &value) in bytes.iter_mut().zip(values) {
                *byte = (self.steps(value).to_bits() as u8).wrapping_add(Product::ZERO_BYTE);
            }
            return padding.fill(Product::ZERO_BYTE);
        }
        for (integer, &value) in cast_slice_mut::<T, i16>(out).iter_mut().zip(values) {
            *integer = self.steps(value).to_bits() as i16;
        }
    }
}
