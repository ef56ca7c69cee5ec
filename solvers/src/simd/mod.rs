//! The solver `simd`, which judges many boards at once with vector instructions.
//!
//! Most back ends run the bit-sliced `kernel`. It transposes a batch so that one vector holds one fact about one square
//! of every board. The rules are then bitwise operations on those vectors, written once and compiled for each
//! instruction set. Its steps are `transpose`, then `king`, `army` and `census` for the material, and `attack` for
//! checks. `avx512` has a faster way of its own.
//!
//! What only a few boards need, both leave to `second_look`, which asks `check` for a last move. Calls that are too
//! short for a batch go to `single`, or without AVX2 to `table`.

#![allow(unsafe_code)]

mod army;
mod attack;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod board;
mod census;
mod check;
mod codes;
mod count;
pub mod floor;
mod kernel;
mod king;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod prefetch;
mod second_look;
mod shifts;
#[cfg(target_arch = "x86_64")]
mod single;
#[cfg(target_arch = "x86_64")]
mod ssse3;
mod transpose;
mod vector;

use std::sync::LazyLock;

use second_look::MOST_LINES;

use crate::{Rules, Solver, Verdict, table};

/// The name of every back end, whether or not this processor can run it.
pub const BACK_ENDS: [&str; 5] = ["avx512", "avx2", "ssse3", "neon", "portable"];

/// The back end that the solver `simd` runs on this processor, or `table` if it has no vectors that `simd` can use.
pub fn best_name() -> &'static str {
    let Simd { name, back_end } = Simd::fastest();
    back_end.if_worthwhile().map_or("table", |_| name)
}

/// The verdict of one line, by the fastest method that this processor has.
///
/// It allocates nothing, so it suits a chess program that asks about one position at a time. For many lines, one call
/// of [`Solver::solve`] is faster.
///
/// ```
/// use boardjudge_solvers::{Rules, Verdict, verdict};
///
/// let fools_mate = b"rnb.kbnrpppp.ppp............p.........Pq.....P..PPPPP..PRNBQKBNR";
/// assert_eq!(verdict(fools_mate, Rules::STANDARD), Verdict::Check);
/// assert_eq!(verdict(b"too short", Rules::STANDARD), Verdict::Invalid);
/// ```
pub fn verdict(line: &[u8], rules: Rules) -> Verdict {
    Simd::fastest().back_end.verdict(line, rules)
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
    Portable(portable::Portable),
}

impl BackEnd {
    /// `portable` is slower than `table`, so it runs only when asked for by name.
    fn if_worthwhile(self) -> Option<Self> {
        (!matches!(self, Self::Portable(_))).then_some(self)
    }

    #[inline(always)]
    fn verdict(self, line: &[u8], rules: Rules) -> Verdict {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => single::verdict(cpu, cpu.0, line, rules),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => single::verdict(cpu, cpu, line, rules),
            _ => table::verdict(line, rules),
        }
    }

    /// Whether it lacks `single`, and so leaves short calls to `table`.
    #[inline(always)]
    fn is_narrow(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(_) | Self::Avx2(_) = self {
            return false;
        }
        true
    }

    /// How many lines at the end of a call are judged faster one at a time than as a batch.
    #[inline(always)]
    fn left_over(self, lines: usize) -> usize {
        let (rest, fewest_for_a_batch) = match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => (lines, 5),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => (lines % 256, 40),
            _ => (lines, 0),
        };
        if rest < fewest_for_a_batch { rest } else { 0 }
    }

    #[inline(always)]
    fn solve(self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        match (lines, verdicts) {
            (lines, verdicts) if self.is_narrow() && lines.len() < 24 => table::solve(rules, lines, verdicts),
            ([line], [place]) => *place = self.verdict(line, rules),
            (lines, verdicts) => self.solve_many(rules, lines, verdicts),
        }
    }

    #[inline(never)]
    fn solve_many(self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        let (lines, rest) = lines.split_at(lines.len() - self.left_over(lines.len()));
        for (lines, verdicts) in lines.chunks(MOST_LINES).zip(verdicts.chunks_mut(MOST_LINES)) {
            match self {
                #[cfg(target_arch = "x86_64")]
                Self::Avx512(cpu) => avx512::solve(cpu, rules, lines, verdicts),
                #[cfg(target_arch = "x86_64")]
                Self::Avx2(cpu) => kernel::solve(cpu, rules, lines, verdicts),
                #[cfg(target_arch = "x86_64")]
                Self::Ssse3(cpu) => kernel::solve(cpu, rules, lines, verdicts),
                #[cfg(target_arch = "aarch64")]
                Self::Neon(cpu) => kernel::solve(cpu, rules, lines, verdicts),
                Self::Portable(cpu) => kernel::solve(cpu, rules, lines, verdicts),
            }
        }
        for (line, place) in rest.iter().zip(&mut verdicts[lines.len()..]) {
            *place = self.verdict(line, rules);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Simd {
    name: &'static str,
    back_end: BackEnd,
}

impl Simd {
    /// The solver `simd`.
    pub(crate) fn best() -> Best {
        Best(Self::fastest().back_end.if_worthwhile())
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
            ("portable", Some(BackEnd::Portable(portable::Portable))),
        ];
        detected.into_iter().filter_map(|(name, back_end)| Some(Self { name, back_end: back_end? }))
    }

    fn fastest() -> Self {
        static FASTEST: LazyLock<Simd> =
            LazyLock::new(|| Simd::back_ends().next().expect("every processor runs the portable back end"));
        *FASTEST
    }
}

impl Solver for Simd {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        self.back_end.solve(rules, lines, verdicts);
    }
}

/// The solver `simd`: the fastest back end, or else `table`.
pub(crate) struct Best(Option<BackEnd>);

impl Solver for Best {
    fn name(&self) -> &str {
        "simd"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        match self.0 {
            Some(back_end) => back_end.solve(rules, lines, verdicts),
            None => table::solve(rules, lines, verdicts),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_vectors_simd_gives_every_call_to_table() {
        for Simd { name, back_end } in Simd::back_ends() {
            assert_eq!(back_end.if_worthwhile().is_none(), name == "portable");
        }
    }
}
