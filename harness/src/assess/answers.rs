//! Checks that a timed entry did the work that earned its points.
//!
//! An entry that was faultless when scored must stay so. Any other may be wrong when timed only where it gives the same
//! wrong answer when it is scored on that board. So guessing gains no time.

use std::cell::RefCell;

use anyhow::{Context, Result};
use boardjudge_datasets::answers::Answers;
use boardjudge_entry::{Failure, Runner};
use boardjudge_measure::{BoardFile, Mistakes, Pool, Tolerance};
use boardjudge_reports::record::{Status, Tally, WrongBoard};
use boardjudge_reports::units;

use super::Member;

/// One wrong board costs an entry its time. So many are kept to show that.
const KEPT_BOARDS: usize = 100;

/// The wrong answers of one entry in a heat.
pub(super) struct Watch<'a> {
    member: &'a Member<'a>,
    pool: &'a Pool<'a>,
    /// The lines of the pool that earn nobody anything, counted from 1.
    unscored: &'a [u64],
    mistakes: RefCell<Mistakes>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(member: &'a Member<'a>, pool: &'a Pool<'a>, unscored: &'a [u64]) -> Self {
        Self { member, pool, unscored, mistakes: RefCell::default() }
    }

    /// Its answers when it was scored, if it has this name.
    pub(super) fn tally_of(&self, name: &str) -> Option<Tally> {
        (self.member.entry.name == name).then_some(self.member.entry.tally)
    }

    fn was_faultless(&self) -> bool {
        self.member.entry.tally.wrong() == 0
    }

    /// Notes the mistakes of each timed run, and stops a faultless entry at its first.
    pub(super) fn tolerance(&self) -> Tolerance<'_> {
        Box::new(move |mistakes, _| {
            let mut noted = self.mistakes.borrow_mut();
            noted.extend(mistakes.iter().filter(|(at, _)| self.unscored.binary_search(&(**at as u64 + 1)).is_err()));
            let is_worse = self.was_faultless() && !noted.is_empty();
            is_worse.then(|| Failure { status: Status::Ok, reason: worse(noted.len()), log: String::new() })
        })
    }

    /// After the heat: the mistakes that cost it its time.
    pub(super) fn unexcused(&self, runner: &Runner, scoring: &Pool) -> Result<Mistakes> {
        let mistakes = self.mistakes.take();
        if mistakes.is_empty() || self.was_faultless() {
            return Ok(mistakes);
        }
        // The boards take their places in the scoring file, so the entry cannot tell this run from its scoring. Of several
        // that fall on one place, the last is asked.
        let size = scoring.key.len();
        let mut asked = vec![None; size];
        mistakes.iter().for_each(|(&at, &answer)| asked[at % size] = Some((at, answer)));
        let lines =
            asked.iter().zip(&scoring.lines).map(|(asked, &own)| asked.map_or(own, |(at, _)| self.pool.lines[at]));
        let file = BoardFile::whole(&Pool { lines: lines.collect(), key: scoring.key.clone(), sha256: String::new() })?;
        let program = self.member.artifact.program().context("only a program can be timed")?;
        let scored = Answers::read(&runner.run(program, file.path(), size)?.answers, size).letters;
        let differs = |&(at, answer): &(usize, _)| scored.get(at % size).copied().flatten() != answer;
        Ok(asked.into_iter().flatten().filter(differs).collect())
    }

    pub(super) fn boards(&self, mistakes: &Mistakes) -> Vec<WrongBoard> {
        let board = |(&at, &answer): (&usize, _)| WrongBoard { line: self.pool.lines[at].to_vec(), answer };
        mistakes.iter().take(KEPT_BOARDS).map(board).collect()
    }
}

pub(super) fn worse(boards: usize) -> String {
    format!("Its answers were worse than when it was scored, on {}.", units::counted(boards as u64, "board"))
}
