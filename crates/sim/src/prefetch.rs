//! Hints to the processor. They change no result.
//!
//! A large zone's entities and connections do not fit in its cache, and each that is fetched when
//! its turn comes is a long wait. Asked for beforehand, many are fetched at once. What a pointer
//! leads to takes a pass of its own, after the pass that fetched the pointer.

/// How many items a loop asks for at a time.
pub const PREFETCHED: usize = 32;

/// Beyond so much, the processor sees for itself that the rest will be read.
const MAX_BYTES: usize = 1024;
const CACHE_LINE_BYTES: usize = 64;

#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, size) = ((&raw const *value).cast::<i8>(), size_of_val(value).min(MAX_BYTES));
    (0..size).step_by(CACHE_LINE_BYTES).for_each(|offset| ask_for(start.wrapping_add(offset)));
    // Unless it is too small to lie across the end of a line.
    if size > align_of_val(value) {
        ask_for(start.wrapping_add(size - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the standard library has no safe hint yet")]
#[inline]
fn ask_for(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn ask_for(_: *const i8) {}
