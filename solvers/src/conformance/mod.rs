//! The test suite that every solver must pass, the built-in ones and your own.
//!
//! ```
//! use boardjudge_solvers::{by_name, conformance};
//!
//! conformance::check(&*by_name("simd")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod cases;

use std::fmt;

pub use boards::{attacker_and_king_pairs, crowds, every_byte_on_every_square, played_boards, random_boards};
pub use cases::{Case, cases};

use crate::reference::{self, Reference};
use crate::{Rules, Solver, Verdict};

const SEED: u64 = 2007;
const LONGEST_BATCH: usize = 1025;

/// Runs the whole suite, which takes about a second in an optimised build, and returns the first wrong answer.
pub fn check(solver: &dyn Solver) -> Result<(), Mismatch> {
    let presets = Rules::PRESETS.map(|(_, rules)| rules);
    let random = random_boards(SEED, 4_000);
    check_cases(solver)?;
    check_lines(solver, "every byte on every square", &every_byte_on_every_square(), &presets)?;
    check_lines(solver, "attacker and king pairs", &attacker_and_king_pairs(), &[Rules::LITERAL, Rules::STANDARD])?;
    check_lines(solver, "crowded boards", &crowds(), &presets)?;
    check_lines(solver, "legal play", &played_boards(SEED, 4_000), &presets)?;
    check_lines(solver, "random boards", &random, &every_rules())?;
    check_symmetries(solver, &random)?;
    check_batch_lengths(solver, &random)
}

/// Each of the sixteen settings of the four switches.
pub fn every_rules() -> [Rules; 16] {
    std::array::from_fn(|bits| Rules {
        back_rank_pawn: bits & 1 != 0,
        both_in_check: bits & 2 != 0,
        impossible_check: bits & 4 != 0,
        promotion: bits & 8 != 0,
    })
}

/// A wrong answer. It prints as sentences that say why the right answer is right.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Mismatch {
    solver: String,
    part: &'static str,
    rules: Rules,
    line: Vec<u8>,
    index: usize,
    batch_length: usize,
    expected: Verdict,
    answered: Verdict,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, part, rules, line, index, batch_length, expected, answered } = self;
        write!(f, "{solver} answers {answered} instead of {expected} for \"{}\" ", line.escape_ascii())?;
        write!(f, "under {rules} rules ({part}, line {} of {batch_length}).", index + 1)?;
        let reasons = reference::examine(line, *rules);
        reasons.findings.iter().try_for_each(|finding| write!(f, " {}", finding.sentence))?;
        reasons.checks.iter().try_for_each(|check| write!(f, " {}", check.sentence))
    }
}

/// The same as `Display`, since this is what a failed test prints.
impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn check_cases(solver: &dyn Solver) -> Result<(), Mismatch> {
    let cases = cases();
    let lines: Vec<_> = cases.iter().map(|case| case.line).collect();
    Rules::PRESETS.into_iter().enumerate().try_for_each(|(preset, (_, rules))| {
        let key: Vec<_> = cases.iter().map(|case| case.verdicts[preset].1).collect();
        compare(solver, "cases", rules, &lines, &key)
    })
}

fn check_lines(solver: &dyn Solver, part: &'static str, lines: &[Vec<u8>], rules: &[Rules]) -> Result<(), Mismatch> {
    let lines = slices(lines);
    rules.iter().try_for_each(|&rules| compare(solver, part, rules, &lines, &Reference.verdicts(rules, &lines)))
}

/// A changed board must get the verdict of the original, so this tests the reference as well.
fn check_symmetries(solver: &dyn Solver, lines: &[Vec<u8>]) -> Result<(), Mismatch> {
    let swap_case = |&byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte };
    let recolour = |line: &Vec<u8>| line.chunks(8).rev().flatten().map(swap_case).collect();
    let mirror = |line: &Vec<u8>| line.chunks(8).flat_map(|row| row.iter().rev()).copied().collect();
    let recoloured: Vec<Vec<u8>> = lines.iter().map(recolour).collect();
    let mirrored: Vec<Vec<u8>> = lines.iter().map(mirror).collect();
    for (_, rules) in Rules::PRESETS {
        let key = Reference.verdicts(rules, &slices(lines));
        compare(solver, "colour symmetry", rules, &slices(&recoloured), &key)?;
        // Castling, which may be the last move, has no mirror image.
        if !rules.impossible_check {
            compare(solver, "mirror symmetry", rules, &slices(&mirrored), &key)?;
        }
    }
    Ok(())
}

/// Every tail of the widest vector, alone and after a whole batch, under each setting of the switches in turn. A solver
/// may have other code for short calls, so those get every setting.
fn check_batch_lengths(solver: &dyn Solver, lines: &[Vec<u8>]) -> Result<(), Mismatch> {
    let lines = slices(&lines[..2 * LONGEST_BATCH]);
    every_rules().into_iter().enumerate().try_for_each(|(turn, rules)| {
        let key = Reference.verdicts(rules, &lines);
        let is_tried = |&length: &usize| length <= 72 || length % 17 == turn || rules == Rules::CHALLENGE;
        (0..=LONGEST_BATCH).filter(is_tried).try_for_each(|length| {
            let batch = length..2 * length;
            compare(solver, "batch lengths", rules, &lines[batch.clone()], &key[batch])
        })
    })
}

fn compare(
    solver: &dyn Solver,
    part: &'static str,
    rules: Rules,
    lines: &[&[u8]],
    key: &[Verdict],
) -> Result<(), Mismatch> {
    // Starting from wrong answers catches a solver that leaves some unwritten.
    let mut answers: Vec<_> = key.iter().map(|verdict| Verdict::ALL[(verdict.index() + 1) % 3]).collect();
    solver.solve(rules, lines, &mut answers);
    let Some(index) = answers.iter().zip(key).position(|(answer, expected)| answer != expected) else { return Ok(()) };
    Err(Mismatch {
        solver: solver.name().to_owned(),
        part,
        rules,
        line: lines[index].to_vec(),
        index,
        batch_length: lines.len(),
        expected: key[index],
        answered: answers[index],
    })
}

fn slices(lines: &[Vec<u8>]) -> Vec<&[u8]> {
    lines.iter().map(Vec::as_slice).collect()
}
