//! Validators that each make one typical mistake, for testing datasets and for recognising what an entry got wrong.

mod attacks;
mod careless;
mod mistake;
mod reading;

use mistake::{MISTAKES, Mistake};
use reading::Board;

use crate::{Rules, Solver, Verdict};

/// A validator that is right but for one mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buggy {
    mistake: Mistake,
    name: &'static str,
    words: &'static str,
}

/// Every buggy validator.
pub fn all() -> Vec<Buggy> {
    MISTAKES.iter().map(|&(mistake, name, words)| Buggy { mistake, name, words }).collect()
}

/// The buggy validator of that name, such as `back-rank-pawns`.
pub fn by_name(name: &str) -> Option<Buggy> {
    all().into_iter().find(|buggy| buggy.name == name)
}

/// The answer of each of these validators for one line. Sharing their work, this is far faster than asking each.
pub fn verdicts(validators: &[Buggy], line: &[u8], rules: Rules) -> impl Iterator<Item = Verdict> {
    let board = Board::read(line, None);
    validators.iter().map(move |validator| match &board {
        Some(board) => careless::judge(board, rules, Some(validator.mistake)),
        None if validator.mistake.misreads_lines() => validator.verdict(line, rules),
        None => Verdict::Invalid,
    })
}

impl Buggy {
    /// What it does wrong, as the rest of a sentence about it: "accepts pawns on the back rank".
    pub fn mistake(self) -> &'static str {
        self.words
    }

    /// Whether that is a mistake under these rules. Where it is not, every verdict is right.
    pub fn applies(self, rules: Rules) -> bool {
        self.mistake.applies(rules)
    }

    /// Its answer for one line.
    pub fn verdict(self, line: &[u8], rules: Rules) -> Verdict {
        careless::verdict(line, rules, Some(self.mistake))
    }
}

impl Solver for Buggy {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        for (line, answer) in lines.iter().zip(verdicts) {
            *answer = self.verdict(line, rules);
        }
    }
}
