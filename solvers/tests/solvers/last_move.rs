//! The tuned solvers' search for a last move against the reference's, on checks that only a rare move can explain.

use boardjudge_solvers::reference::{self, Reference};
use boardjudge_solvers::{Rules, Solver, Verdict, available, by_name, conformance};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::conformance::InCallsOf;

/// The board after each rare move of White, from the square of this number on. A dot stays empty, and a `?` may be filled.
const AFTERMATHS: [(usize, &[u8]); 11] = [
    (60, b".RK."),
    (56, b"..KR."),
    // En passant, a double step and a step from the first rank.
    (11, b".???????P???????."),
    (35, b"P???????.???????."),
    (51, b"P???????."),
    // Checks that hardly any move but en passant, a double step and castling can give.
    (11, b".???????Pk??????..?????B?R"),
    (35, b"P?k?????..??????.??????B"),
    (53, b"P????k..RK."),
    // Promotions.
    (3, b"Q"),
    (2, b"N"),
    (4, b"B"),
];

struct Boards(ChaCha8Rng);

impl Boards {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    /// Black often has every piece or every pawn, since that decides whether the last move can have been a capture.
    fn next(&mut self) -> Vec<u8> {
        let mut line = vec![b'?'; 64];
        let (start, men) = AFTERMATHS[self.below(AFTERMATHS.len())];
        line[start..start + men.len()].copy_from_slice(men);
        let placed: Vec<_> = men.iter().copied().filter(u8::is_ascii_alphabetic).collect();
        while !line.contains(&b'k') {
            let square = (start + 46 + self.below(44)) % 64;
            if line[square] == b'?' {
                line[square] = b'k';
            }
        }
        for army in [&b"KQRRBBNN"[..], b"PPPPPPPP", b"qrrbbnn", b"pppppppp"] {
            let (fullness, mut replaced) = ([2, 3, 4, 4][self.below(4)], placed.clone());
            for &man in army {
                if let Some(index) = replaced.iter().position(|&other| other == man) {
                    replaced.swap_remove(index);
                } else if man == b'K' || self.below(4) < fullness {
                    let promoted = man.eq_ignore_ascii_case(&b'p') && self.below(40) == 0;
                    self.place(&mut line, if promoted { man + 2 } else { man });
                }
            }
        }
        line.iter().map(|&byte| if byte == b'?' { b'.' } else { byte }).collect()
    }

    fn place(&mut self, line: &mut [u8], man: u8) {
        let colour = |square: usize| (square / 8 + square) % 2;
        loop {
            let square = self.below(64);
            let is_faulty = match man.to_ascii_uppercase() {
                b'P' => !(8..56).contains(&square),
                b'B' => (0..64).any(|other| line[other] == man && colour(other) == colour(square)),
                _ => false,
            };
            if line[square] == b'?' && (!is_faulty || self.below(64) == 0) {
                line[square] = man;
                return;
            }
        }
    }
}

#[test]
fn tuned_solvers_find_the_same_last_moves_as_the_reference() {
    let mut boards = Boards(ChaCha8Rng::seed_from_u64(18));
    let lenient = Rules { both_in_check: true, promotion: true, ..Rules::LITERAL };
    let checks =
        std::iter::repeat_with(|| boards.next()).filter(|line| reference::verdict(line, lenient) == Verdict::Check);
    let swap_case = |&byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte };
    let in_both_colours = |line: Vec<u8>| [line.chunks(8).rev().flatten().map(swap_case).collect(), line];
    let lines: Vec<Vec<u8>> = checks.take(15_000).flat_map(in_both_colours).collect();
    let lines: Vec<_> = lines.iter().map(Vec::as_slice).collect();

    let mut solvers = available();
    solvers.retain(|solver| !["reference", "cozy-chess", "scalar"].contains(&solver.name()));
    solvers.push(Box::new(InCallsOf(1, by_name("simd").unwrap())));
    for rules in conformance::every_rules().into_iter().filter(|rules| rules.impossible_check && rules.both_in_check) {
        let key = Reference.verdicts(rules, &lines);
        let possible = key.iter().filter(|&&verdict| verdict == Verdict::Check).count();
        assert!((5_000..27_000).contains(&possible), "{possible} under {rules}");
        for solver in &solvers {
            for ((line, expected), verdict) in lines.iter().zip(&key).zip(solver.verdicts(rules, &lines)) {
                assert_eq!(verdict, *expected, "{} under {rules}: {}", solver.name(), line.escape_ascii());
            }
        }
    }
}
