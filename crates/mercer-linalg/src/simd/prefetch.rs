/// Starts to bring `values` into the second-level cache.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    prefetch_at(values.as_ptr(), values.len());
}

/// The same for `len` values at any address.
#[inline(always)]
pub(crate) fn prefetch_at<T>(_start: *const T, len: usize) {
    for _offset in (0..len).step_by(64 / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch(_start.wrapping_add(_offset).cast(), _MM_HINT_T1);
        }
    }
}
