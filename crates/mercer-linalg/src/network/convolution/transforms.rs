//! The small matrices of Winograd's F(4, 3), at the points 0, ±1, ±2 and ∞, each applied to a line
//! of vectors that hold neighbouring channels.

use std::marker::PhantomData;
use std::ops::Range;

use crate::network::{Axis, Float};
use crate::simd::{InstructionSet, Simd, Task, Vector};

/// Multiplies a line of `FROM` by a matrix of `TO` rows.
pub(super) trait Transform<const FROM: usize, const TO: usize> {
    fn line<S: Simd, T: Float>(line: [Vector<S, T>; FROM]) -> [Vector<S, T>; TO];
}

/// Bᵀ, for a tile of the input.
pub(super) struct Input;
/// G, for a filter; and Gᵀ, for its gradient.
pub(super) struct Filter;
/// Aᵀ, for a tile of the output; and A, for its gradient.
pub(super) struct Output;

impl Transform<6, 6> for Input {
    #[inline(always)]
    fn line<S: Simd, T: Float>([a, b, c, d, e, f]: [Vector<S, T>; 6]) -> [Vector<S, T>; 6] {
        let (two, four, less_four, less_five) =
            (a.constant(2.0), a.constant(4.0), a.constant(-4.0), a.constant(-5.0));
        let (even, odd) = (less_four.mul_add(c, e), less_four.mul_add(b, d));
        let (far_even, far_odd) = (e - c, two * (d - b));
        [
            four.mul_add(a, less_five.mul_add(c, e)),
            even + odd,
            even - odd,
            far_even + far_odd,
            far_even - far_odd,
            four.mul_add(b, less_five.mul_add(d, f)),
        ]
    }
}

impl Transform<3, 6> for Filter {
    #[inline(always)]
    fn line<S: Simd, T: Float>([a, b, c]: [Vector<S, T>; 3]) -> [Vector<S, T>; 6] {
        let (near, quarter) = (a.constant(-1.0 / 6.0), a * a.constant(0.25));
        let (far_even, far_odd) =
            ((quarter + c) * a.constant(1.0 / 6.0), b * a.constant(1.0 / 12.0));
        [quarter, (a + c + b) * near, (a + c - b) * near, far_even + far_odd, far_even - far_odd, c]
    }
}

impl Transform<6, 3> for Filter {
    #[inline(always)]
    fn line<S: Simd, T: Float>([a, b, c, d, e, f]: [Vector<S, T>; 6]) -> [Vector<S, T>; 3] {
        let sixth = a.constant(1.0 / 6.0);
        let (near, far) = ((b + c) * sixth, (d + e) * sixth);
        [
            (a + far) * a.constant(0.25) - near,
            (d - e).mul_add(a.constant(0.5), c - b) * sixth,
            far - near + f,
        ]
    }
}

impl Transform<6, 4> for Output {
    #[inline(always)]
    fn line<S: Simd, T: Float>([a, b, c, d, e, f]: [Vector<S, T>; 6]) -> [Vector<S, T>; 4] {
        let (even, odd, far_even, far_odd) = (b + c, b - c, d + e, d - e);
        [
            a + even + far_even,
            far_odd.mul_add(a.constant(2.0), odd),
            far_even.mul_add(a.constant(4.0), even),
            far_odd.mul_add(a.constant(8.0), odd) + f,
        ]
    }
}

impl Transform<4, 6> for Output {
    #[inline(always)]
    fn line<S: Simd, T: Float>([a, b, c, d]: [Vector<S, T>; 4]) -> [Vector<S, T>; 6] {
        let (even, odd, four) = (a + c, b + d, a.constant(4.0));
        let (far_even, far_odd) = (c.mul_add(four, a), d.mul_add(four, b) * a.constant(2.0));
        [a, even + odd, even - odd, far_even + far_odd, far_even - far_odd, d]
    }
}

/// M·tile·Mᵀ for each channel. Entry (i, j) of the result goes to `out` at i·`steps[0]` + j·`steps[1]`,
/// if it is within `kept`. The `channels` of each entry are a whole number of registers.
#[inline(always)]
pub(super) fn transform<M: Transform<FROM, TO>, T: Float, const FROM: usize, const TO: usize>(
    set: InstructionSet,
    entries: [[&[T]; FROM]; FROM],
    channels: Range<usize>,
    out: &mut [T],
    steps: [usize; 2],
    kept: [usize; 2],
) {
    set.run(Tile::<M, T, FROM, TO> { matrix: PhantomData, entries, channels, out, steps, kept });
}

/// The arguments of [`transform`].
struct Tile<'a, M, T, const FROM: usize, const TO: usize> {
    matrix: PhantomData<M>,
    entries: [[&'a [T]; FROM]; FROM],
    channels: Range<usize>,
    out: &'a mut [T],
    steps: [usize; 2],
    kept: [usize; 2],
}

impl<M: Transform<FROM, TO>, T: Float, const FROM: usize, const TO: usize> Task
    for Tile<'_, M, T, FROM, TO>
{
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { entries, channels, out, steps, kept, .. } = self;
        let (zero, lanes) = (Vector::<S, T>::splat(simd, T::ZERO), Vector::<S, T>::LANES);
        assert!(channels.len() % lanes == 0);
        assert!(entries.as_flattened().iter().all(|it| it.len() >= channels.end));
        let places = Axis::nested([(1, 0), (kept[0], steps[0]), (kept[1], steps[1])]);
        assert!(places.fits(channels.len(), out.len()));
        let mut half = [[zero; TO]; FROM];
        for channel in channels.clone().step_by(lanes) {
            for (half, entries) in half.iter_mut().zip(&entries) {
                let mut line = [zero; FROM];
                for (vector, entry) in line.iter_mut().zip(entries) {
                    // SAFETY: the first two assertions cover every entry and channel.
                    *vector = unsafe { Vector::read(simd, entry.as_ptr().add(channel)) };
                }
                *half = M::line(line);
            }
            for j in 0..TO.min(kept[1]) {
                let mut line = [zero; FROM];
                for (vector, half) in line.iter_mut().zip(&half) {
                    *vector = half[j];
                }
                let (line, column) = (M::line(line), j * steps[1] + channel - channels.start);
                for (i, vector) in line.iter().enumerate() {
                    if i < kept[0] {
                        // SAFETY: the third assertion covers the last row, column and channel.
                        unsafe { vector.write(out.as_mut_ptr().add(i * steps[0] + column)) };
                    }
                }
            }
        }
    }
}
