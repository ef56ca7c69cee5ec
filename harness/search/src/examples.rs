//! Finds, for each kind of board that an entry gets wrong, a small one that its author may see.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_entry::{Artifact, Runner};
use boardjudge_reports::record::{BoardKind, WrongBoard};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::case::{Case, Symptom, size};
use super::shrink::Shrinker;
use super::validator::{self, Paced, Reply};

/// Shrinking costs a dozen runs. An entry with more kinds of mistake than this has small wrong boards anyway.
const MOST_SHRUNK: usize = 4;
/// What is left of a secret board may be shown if it has at most this many men, and has lost some.
const MOST_MEN_REVEALED: usize = 6;

type Wrong = [(BoardKind, WrongBoard)];

/// One board for each kind, commonest first. A `secret` one is used only where no `public` one is of its kind.
pub fn examples(runner: &Runner, artifact: &Artifact, public: &Wrong, secret: &Wrong) -> Result<Vec<WrongBoard>> {
    let public = smallest(public);
    let mut secret = smallest(secret);
    secret.retain(|(kind, _)| public.iter().all(|(other, _)| other != kind));
    let lines = public.iter().chain(&secret).map(|(_, board)| board.line.clone()).collect_vec();
    let Some(validator) = validator::of(runner, artifact).filter(|_| !lines.is_empty()) else { return Ok(Vec::new()) };
    let (paced, hang) = Paced::new(&*validator, &lines)?;
    let most = if hang.is_some() { 0 } else { MOST_SHRUNK };
    let rules = runner.conditions().rules;

    let mut examples = Vec::new();
    for (at, &(_, board)) in public.iter().enumerate() {
        let small = if at < most { shrunk(&paced, rules, board)? } else { None };
        examples.push(small.unwrap_or_else(|| board.clone()));
    }
    for (_, board) in secret.into_iter().take(most) {
        let is_safe = |small: &WrongBoard| size(&small.line).0 <= MOST_MEN_REVEALED && small.line != board.line;
        examples.extend(shrunk(&paced, rules, board)?.filter(is_safe));
    }
    Ok(examples)
}

fn smallest(wrong: &Wrong) -> Vec<(BoardKind, &WrongBoard)> {
    let mut by_kind: BTreeMap<BoardKind, Vec<&WrongBoard>> = BTreeMap::new();
    wrong.iter().for_each(|(kind, board)| by_kind.entry(*kind).or_default().push(board));
    let commonest_first = by_kind.into_iter().sorted_by_key(|(_, boards)| Reverse(boards.len()));
    // Of a common mistake, the first boards are enough to choose from.
    let least = |boards: Vec<_>| boards.into_iter().take(1000).min_by_key(|board: &&WrongBoard| size(&board.line));
    commonest_first.filter_map(|(kind, boards)| Some((kind, least(boards)?))).collect()
}

/// Nothing, if the board is answered rightly when it comes alone.
fn shrunk(paced: &Paced, rules: Rules, board: &WrongBoard) -> Result<Option<WrongBoard>> {
    let Some(symptom) = Symptom::of(&board.line, board.answer, rules) else { return Ok(None) };
    let reply = Reply { answers: vec![board.answer], failure: None, seconds: 0.0 };
    let mut shrinker = Shrinker::new(paced, rules, Case::alone(symptom, board.line.clone(), reply));
    if !shrinker.isolate()? {
        return Ok(None);
    }
    shrinker.drop_men()?;
    Ok(Some(WrongBoard { line: shrinker.case.line().clone(), answer: shrinker.case.answer() }))
}
