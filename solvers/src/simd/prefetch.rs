//! Asks for lines a little before they are read, so that memory and processor work together.

/// About two dozen lines. Much further, and they would push the batch out of the first-level cache.
const DISTANCE: usize = 24 * 66;

/// Guesses that lines lie one after another, as they do in a file. A wrong guess costs only the hint.
#[inline(always)]
pub(super) fn lines_after(board: &[u8; 64]) {
    let address = board.as_ptr().wrapping_add(DISTANCE);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is a hint that cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // Stable Rust has no such intrinsic for other processors.
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
