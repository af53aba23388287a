//! Asking for memory before it is needed. A tile's rows lie too far apart for the processor to foresee them.

use fearless_simd::prelude::*;

/// How many rows ahead of their use.
pub const AHEAD: usize = 4;

/// Asks for `count` items from the first on, which may pass the last. Does nothing on processors for which Rust has no such instruction.
#[inline(always)]
pub fn prefetch<S: Simd, T>(_simd: S, _items: &[T], _count: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = _simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        const CACHE_LINE_BYTES: usize = 64;
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(address);
            }
        );
        // One more, since the first need not start a line.
        for number in 0..=_count * size_of::<T>() / CACHE_LINE_BYTES {
            line(sse2, _items.as_ptr().cast::<i8>().wrapping_add(number * CACHE_LINE_BYTES));
        }
    }
}
