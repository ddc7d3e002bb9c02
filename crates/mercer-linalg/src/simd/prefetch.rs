/// Starts to bring `values` into the second-level cache.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    for _line in values.iter().step_by(64 / size_of::<T>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch(std::ptr::from_ref(_line).cast(), _MM_HINT_T1);
        }
    }
}
