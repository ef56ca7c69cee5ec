//! The floor: a loop that only reads the bytes, which no solver can beat by much.

#![allow(unsafe_code)]

use crate::simd::board_or_stand_in;

/// Reads every line of 64 bytes, with the widest loads that this processor has, and returns a checksum.
///
/// Like a solver, it need not read a line of another length.
pub fn read(lines: &[&[u8]]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    {
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has AVX-512.
            return unsafe { with_avx512(lines) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { with_avx2(lines) };
        }
    }
    checksum(lines)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn with_avx512(lines: &[&[u8]]) -> u64 {
    checksum(lines)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(lines: &[&[u8]]) -> u64 {
    checksum(lines)
}

#[inline(always)]
fn checksum(lines: &[&[u8]]) -> u64 {
    let mut sums = [0; 8];
    for line in lines {
        for (sum, word) in sums.iter_mut().zip(board_or_stand_in(line).as_chunks().0) {
            *sum ^= u64::from_le_bytes(*word);
        }
    }
    sums.into_iter().fold(0, |checksum, sum| checksum ^ sum)
}
