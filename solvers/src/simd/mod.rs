//! The bit-sliced solver, which judges as many boards at once as a vector has bits.
//!
//! A batch is transposed so that one vector holds one fact about one square of every board. The rules are then
//! bitwise operations on those vectors, written once and compiled for each instruction set.
//!
//! `kernel` runs the steps: `transpose`, then `king`, `army` and `census` for the material, and `attack` for checks.
//! What only a few boards need, it leaves to `second_look`.

#![allow(unsafe_code)]

mod army;
mod attack;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod census;
mod codes;
mod count;
pub mod floor;
mod kernel;
mod king;
#[cfg(target_arch = "aarch64")]
mod neon;
mod ordinary;
mod portable;
mod prefetch;
mod second_look;
#[cfg(target_arch = "x86_64")]
mod ssse3;
mod transpose;
mod vector;

use std::marker::PhantomData;

use vector::VectorTask;

use crate::{Rules, Solver, Verdict, table};

/// The name of every back end, whether or not this processor can run it.
pub const BACK_ENDS: [&str; 5] = ["avx512", "avx2", "ssse3", "neon", "portable"];

/// The back end that the solver `simd` runs on this processor, or `table` if it has no vectors that `simd` can use.
pub fn best_name() -> &'static str {
    Simd::fastest().name_if_worthwhile().unwrap_or("table")
}

#[derive(Clone, Copy)]
enum BackEnd {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Ssse3(ssse3::Ssse3),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable,
}

impl BackEnd {
    fn run(self, task: impl VectorTask) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => cpu.run(task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.run(task),
            #[cfg(target_arch = "x86_64")]
            Self::Ssse3(cpu) => cpu.run(task),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(cpu) => task.run(cpu),
            Self::Portable => task.run(portable::Portable),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Simd {
    name: &'static str,
    back_end: BackEnd,
    /// A call with fewer lines goes to `table`.
    fewest_lines: usize,
}

impl Simd {
    /// The solver `simd`.
    pub(crate) fn best() -> Self {
        Self::fastest().into_best()
    }

    fn into_best(self) -> Self {
        let fewest_lines = if self.name_if_worthwhile().is_some() { self.fewest_lines } else { usize::MAX };
        Self { name: "simd", fewest_lines, ..self }
    }

    /// `portable` is slower than `table`, so it runs only when asked for by name.
    fn name_if_worthwhile(self) -> Option<&'static str> {
        (!matches!(self.back_end, BackEnd::Portable)).then_some(self.name)
    }

    /// Each back end that this processor can run, by its own name, the fastest first.
    pub(crate) fn back_ends() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", avx512::Avx512::detect().map(BackEnd::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", avx2::Avx2::detect().map(BackEnd::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("ssse3", ssse3::Ssse3::detect().map(BackEnd::Ssse3)),
            #[cfg(target_arch = "aarch64")]
            ("neon", neon::Neon::detect().map(BackEnd::Neon)),
            ("portable", Some(BackEnd::Portable)),
        ];
        detected.into_iter().filter_map(|(name, back_end)| {
            Some(Self { name, back_end: back_end?, fewest_lines: kernel::SMALLEST_BATCH })
        })
    }

    fn fastest() -> Self {
        Self::back_ends().next().expect("every processor runs the portable back end")
    }
}

impl Solver for Simd {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        if lines.len() < self.fewest_lines {
            table::solve(rules, lines, verdicts);
        } else if lines.len() < prefetch::LARGE_CALL {
            self.back_end.run(kernel::Solve { rules, lines, verdicts, prefetcher: PhantomData::<()> });
        } else {
            self.back_end.run(kernel::Solve { rules, lines, verdicts, prefetcher: PhantomData::<prefetch::NextBatch> });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_vectors_simd_gives_every_call_to_table() {
        for back_end in Simd::back_ends() {
            assert_eq!(back_end.into_best().fewest_lines == usize::MAX, back_end.name == "portable");
        }
    }
}
