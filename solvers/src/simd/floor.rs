//! A loop that reads the bytes and does nothing else. Its time is the lower bound for any solver.

use super::vector::{Cpu, board_or_stand_in};
use super::{BackEnd, Simd};

/// Reads every line of 64 bytes, with the loads that the solver `simd` uses, and returns a checksum.
///
/// Like a solver, it need not read a line of another length.
pub fn read(lines: &[&[u8]]) -> u64 {
    let sums = match Simd::fastest().back_end {
        #[cfg(target_arch = "x86_64")]
        BackEnd::Avx512(cpu) => sum(cpu, lines),
        #[cfg(target_arch = "x86_64")]
        BackEnd::Avx2(cpu) => sum(cpu, lines),
        #[cfg(target_arch = "x86_64")]
        BackEnd::Ssse3(cpu) => sum(cpu, lines),
        #[cfg(target_arch = "aarch64")]
        BackEnd::Neon(cpu) => sum(cpu, lines),
        BackEnd::Portable(cpu) => sum(cpu, lines),
    };
    sums.as_chunks().0.iter().fold(0, |checksum, &word| checksum ^ u64::from_le_bytes(word))
}

fn sum<C: Cpu>(cpu: C, lines: &[&[u8]]) -> [u8; 64] {
    cpu.run(
        #[inline(always)]
        || {
            let mut sums = [cpu.splat(0); 4];
            for line in lines {
                for (sum, part) in sums.iter_mut().zip(board_or_stand_in(line).chunks_exact(C::BYTES)) {
                    *sum = *sum ^ cpu.load(part);
                }
            }
            let mut bytes = [0; 64];
            cpu.store(sums[0] ^ sums[1] ^ sums[2] ^ sums[3], &mut bytes);
            bytes
        },
    )
}
