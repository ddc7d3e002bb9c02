use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use pulp::Simd;

use super::Real;

/// `N` registers of `T`, with arithmetic lane by lane.
///
/// Each operation goes through all `N` before the next begins, which hides its latency.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, T: Real, const N: usize = 1> {
    simd: S,
    pub(super) registers: [T::Register<S>; N],
}

macro_rules! lane_by_lane {
    ($self:ident, $function:ident, $($other:ident),*) => {{
        let mut result = $self;
        for index in 0..N {
            result.registers[index] =
                T::$function($self.simd, $self.registers[index], $($other.registers[index]),*);
        }
        result
    }};
}

macro_rules! across_lanes {
    ($self:ident, $combine:ident, $reduce:ident) => {{
        let mut result = $self.registers[0];
        for index in 1..N {
            result = T::$combine($self.simd, result, $self.registers[index]);
        }
        T::$reduce($self.simd, result)
    }};
}

impl<S: Simd, T: Real, const N: usize> Vector<S, T, N> {
    /// The numbers that it holds.
    pub const LANES: usize = N * size_of::<T::Register<S>>() / size_of::<T>();

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        Self { simd, registers: [T::splat(simd, value); N] }
    }

    /// `value` in every lane, on the instruction set of `self`.
    #[inline(always)]
    pub fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, T::from_f64(value))
    }

    #[inline(always)]
    pub(super) fn filled(self, value: T) -> Self {
        Self::splat(self.simd, value)
    }

    /// The first [`LANES`](Self::LANES) of `values`.
    #[inline(always)]
    pub fn load(simd: S, values: &[T]) -> Self {
        // SAFETY: the slice has just been cut to `LANES` values.
        unsafe { Self::read(simd, values[..Self::LANES].as_ptr()) }
    }

    /// # Safety
    ///
    /// `values` must point at [`LANES`](Self::LANES) readable values.
    #[inline(always)]
    pub(crate) unsafe fn read(simd: S, values: *const T) -> Self {
        let mut vector = Self::splat(simd, T::default());
        for index in 0..N {
            // SAFETY: the caller vouches for N registers' worth, and any bits are a register.
            vector.registers[index] =
                unsafe { values.cast::<T::Register<S>>().add(index).read_unaligned() };
        }
        vector
    }

    /// Overwrites the first [`LANES`](Self::LANES) of `values`.
    #[inline(always)]
    pub fn store(self, values: &mut [T]) {
        // SAFETY: the slice has just been cut to `LANES` values.
        unsafe { self.write(values[..Self::LANES].as_mut_ptr()) }
    }

    /// # Safety
    ///
    /// `values` must point at [`LANES`](Self::LANES) writable values.
    #[inline(always)]
    pub(crate) unsafe fn write(self, values: *mut T) {
        for index in 0..N {
            // SAFETY: the caller vouches for N registers' worth, and any bits are a `T`.
            unsafe {
                values.cast::<T::Register<S>>().add(index).write_unaligned(self.registers[index])
            };
        }
    }

    /// Register `index`.
    #[inline(always)]
    pub fn part(self, index: usize) -> Vector<S, T> {
        Vector { simd: self.simd, registers: [self.registers[index]] }
    }

    /// Replaces register `index`.
    #[inline(always)]
    pub fn set_part(&mut self, index: usize, part: Vector<S, T>) {
        self.registers[index] = part.registers[0];
    }

    /// self·`factor` + `term`, in one rounding where the processor can.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        lane_by_lane!(self, simd_mul_add, factor, term)
    }

    /// The square root of each lane.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        lane_by_lane!(self, simd_sqrt,)
    }

    /// The lesser of each pair of lanes.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        lane_by_lane!(self, simd_min, other)
    }

    /// The greater of each pair of lanes.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        lane_by_lane!(self, simd_max, other)
    }

    #[inline(always)]
    pub(super) fn add_to_exponent(self, integer: Self) -> Self {
        lane_by_lane!(self, add_to_exponent, integer)
    }

    /// The sum of the lanes.
    #[inline(always)]
    pub fn sum(self) -> T {
        across_lanes!(self, simd_add, reduce_sum)
    }

    /// The least lane.
    #[inline(always)]
    pub fn least(self) -> T {
        across_lanes!(self, simd_min, reduce_min)
    }

    /// The greatest lane.
    #[inline(always)]
    pub fn greatest(self) -> T {
        across_lanes!(self, simd_max, reduce_max)
    }
}

impl<S: Simd, T: Real> Vector<S, T> {
    /// This register, `N` times.
    #[inline(always)]
    pub fn repeat<const N: usize>(self) -> Vector<S, T, N> {
        Vector { simd: self.simd, registers: [self.registers[0]; N] }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $function:ident,)*) => {$(
        impl<S: Simd, T: Real, const N: usize> $operator for Vector<S, T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                lane_by_lane!(self, $function, other)
            }
        }
    )*};
}

operators! {
    Add add simd_add,
    Sub sub simd_sub,
    Mul mul simd_mul,
    Div div simd_div,
    BitAnd bitand simd_and,
    BitOr bitor simd_or,
}
