//! Asks for lines before they are read, so that memory and processor work together.
//!
//! It guesses that lines lie one after another, as they do in a file. A wrong guess costs only the hint.

const CACHE_LINE: usize = 64;
/// About two dozen lines. Much further, and they would push the batch out of the first-level cache.
const DISTANCE: usize = 24 * 66;
/// Fewer lines than this may well be in the second-level cache already, and [`NextBatch`] would then only cost 4%.
pub(super) const LARGE_CALL: usize = 8192;

#[inline(always)]
pub(super) fn lines_after(board: &[u8; 64]) {
    hint::<FIRST_LEVEL>(board.as_ptr().wrapping_add(DISTANCE));
}

/// What the kernel asks for while it judges a batch. Memory serves only a few requests at once, so every loop asks for
/// a little. `()` asks for nothing.
pub(super) trait Prefetcher {
    fn after(batch: &[&[u8]]) -> Self;

    /// For each eight boards that are read.
    fn fetch_for_group(&mut self) {}

    /// For each of about 80 later steps on vectors of this type.
    fn fetch<V>(&mut self) {}
}

impl Prefetcher for () {
    fn after(_: &[&[u8]]) {}
}

/// Brings the whole of the next batch into the second-level cache.
pub(super) struct NextBatch {
    text: *const u8,
    slices: *const u8,
}

impl Prefetcher for NextBatch {
    #[inline(always)]
    fn after(batch: &[&[u8]]) -> Self {
        let text = batch.last().map_or(std::ptr::null(), |line| line.as_ptr_range().end);
        Self { text, slices: batch.as_ptr_range().end.cast() }
    }

    #[inline(always)]
    fn fetch_for_group(&mut self) {
        advance(&mut self.text, 3);
        advance(&mut self.slices, 2);
    }

    #[inline(always)]
    fn fetch<V>(&mut self) {
        advance(&mut self.text, size_of::<V>() / 16);
    }
}

#[inline(always)]
fn advance(address: &mut *const u8, cache_lines: usize) {
    for _ in 0..cache_lines {
        hint::<SECOND_LEVEL>(*address);
        *address = address.wrapping_add(CACHE_LINE);
    }
}

/// The values of `_MM_HINT_T0` and `_MM_HINT_T1`.
const FIRST_LEVEL: i32 = 3;
const SECOND_LEVEL: i32 = 2;

#[inline(always)]
fn hint<const LEVEL: i32>(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is a hint that cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<LEVEL>(address.cast());
    }
    // Stable Rust has no such intrinsic for other processors.
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
