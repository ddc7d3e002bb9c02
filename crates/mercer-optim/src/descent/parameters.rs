//! What a rule works on.

use mercer_linalg::Real;

/// Some parameters, their gradient, and their running moments. A moment that is not kept is empty.
pub(super) struct Parameters<'a, T> {
    pub(super) x: &'a mut [T],
    pub(super) gradient: &'a [T],
    pub(super) moments: [&'a mut [T]; 2],
}

/// What is the same for every parameter in one step.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    pub(super) rate: f64,
    /// What each moment is divided by, for having started at 0.
    pub(super) corrections: [f64; 2],
}

/// A moment, or 0 once it is nearly subnormal. With no gradient to feed it, it would settle among
/// the subnormal numbers, which some processors take a hundred times as long over.
#[inline(always)]
pub(super) fn flushed<T: Real>(moment: T) -> T {
    let tiny = if size_of::<T>() == 4 { 1e-36 } else { 1e-300 };
    if T::from_f64(moment.into().abs()) < T::from_f64(tiny) { T::default() } else { moment }
}
