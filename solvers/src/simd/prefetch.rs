//! Prefetches the next batch of lines while the current one is judged, so that memory and processor work together.

/// How often [`Prefetcher::step`] is called for each batch: eight times in each of two passes over each side.
const STEPS: usize = 32;

pub(super) struct Prefetcher<'a>(&'a [&'a [u8]]);

impl<'a> Prefetcher<'a> {
    #[inline(always)]
    pub(super) fn new(next_batch: &'a [&'a [u8]]) -> Self {
        Self(next_batch)
    }

    /// Asks for a few more lines. Asking for all at once would fill the processor's queue of misses and stall it.
    #[inline(always)]
    pub(super) fn step<V>(&mut self) {
        let batch = 8 * size_of::<V>();
        if let Some(lines) = self.0.split_off(..batch / STEPS) {
            for line in lines {
                prefetch(line.as_ptr());
            }
            // The list of lines is in memory too, and must arrive one batch earlier still.
            for four in lines.chunks(4) {
                prefetch(four.as_ptr().wrapping_add(batch).cast());
            }
        }
    }
}

#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is a hint that cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    // Stable Rust has no such intrinsic for other processors.
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
