//! Data whose values are whole multiples of one step, as pixels and counts are.
//!
//! Such points can be multiplied as integers. Nothing is taken on trust: what a point loses by being
//! snapped to the grid is measured, and enters its error bound.

use mercer_linalg::{Product, Real};

/// Adding and subtracting this rounds to a whole number, and leaves it in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
const LARGEST: f64 = Product::LARGEST_INTEGER as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub(crate) step: f64,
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
        (1.0..=LARGEST).contains(&steps).then(|| Self { step: greatest / steps })
    }

    /// The nearest number of steps that the micro-kernel takes, plus `ROUNDER`.
    #[inline(always)]
    fn steps(self, value: f64) -> f64 {
        (value * self.step.recip()).clamp(-LARGEST, LARGEST) + ROUNDER
    }

    /// The nearest value on the grid.
    #[inline(always)]
    pub(crate) fn snap(self, value: f64) -> f64 {
        (self.steps(value) - ROUNDER) * self.step
    }

    /// Writes `values`, in steps, into the bits of `out`.
    #[inline(always)]
    pub(crate) fn write<T: Real>(self, values: &[f64], out: &mut [T]) {
        for (integer, &value) in bytemuck::cast_slice_mut::<T, i16>(out).iter_mut().zip(values) {
            *integer = self.steps(value).to_bits() as i16;
        }
    }
}
