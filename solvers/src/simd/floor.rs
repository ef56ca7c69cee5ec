//! A loop that reads the bytes and does nothing else. Its time is the lower bound for any solver.

use super::Simd;
use super::transpose::board_or_stand_in;
use super::vector::{Cpu, VectorTask};

/// Reads every line of 64 bytes, with the loads that the solver `simd` uses, and returns a checksum.
///
/// Like a solver, it need not read a line of another length.
pub fn read(lines: &[&[u8]]) -> u64 {
    let mut sums = [0; 64];
    Simd::fastest().back_end.run(Read { lines, sums: &mut sums });
    sums.as_chunks().0.iter().fold(0, |checksum, &word| checksum ^ u64::from_le_bytes(word))
}

struct Read<'a> {
    lines: &'a [&'a [u8]],
    sums: &'a mut [u8; 64],
}

impl VectorTask for Read<'_> {
    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let mut sums = [cpu.splat(0); 4];
        for line in self.lines {
            for (sum, part) in sums.iter_mut().zip(board_or_stand_in(line).chunks_exact(C::BYTES)) {
                *sum = *sum ^ cpu.load(part);
            }
        }
        cpu.store(sums[0] ^ sums[1] ^ sums[2] ^ sums[3], self.sums);
    }
}
