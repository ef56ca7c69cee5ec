//! Names a wrong answer, if the entry answers as one of the buggy validators does.

use anyhow::Result;
use boardjudge_solvers::buggy::{self, Buggy};
use boardjudge_solvers::{Rules, reference};
use itertools::Itertools;
use rayon::prelude::*;

use super::case::Case;
use super::suites::Suite;
use super::validator::Paced;

/// Of the boards that show a mistake, the entry is asked this many.
const WITNESSES: usize = 400;
/// The share of them that it must answer in the same way. A second bug may spoil a few.
const LEAST_AGREEMENT: f64 = 0.9;

/// Whether this mistake alone would give the case's wrong answer.
pub(crate) fn explains(mistake: Buggy, case: &Case, rules: Rules) -> bool {
    !case.symptom.is_failure() && case.answer() == Some(mistake.verdict(case.line(), rules))
}

/// One board fits many mistakes, so each of those is tried on the other boards that show it. Of equally good fits the
/// widest wins: whoever does not count the men also accepts nine pawns.
pub(crate) fn name(case: &Case, paced: &Paced, suites: &[Suite], rules: Rules) -> Result<Option<Buggy>> {
    let mut best = None;
    for mistake in buggy::all().into_iter().filter(|&mistake| explains(mistake, case, rules)) {
        let lines = suites.par_iter().flat_map(|suite| suite.list.par_iter());
        let telling: Vec<_> =
            lines.filter(|line| mistake.verdict(line, rules) != reference::verdict(line, rules)).collect();
        let asked = telling.iter().step_by(telling.len() / WITNESSES + 1).map(|&line| line.clone()).collect_vec();
        if asked.is_empty() {
            continue;
        }
        let reply = paced.ask(&asked, &[])?;
        let alike =
            asked.iter().enumerate().filter(|(at, line)| reply.answer(*at) == Some(mistake.verdict(line, rules)));
        let fit = (alike.count() as f64 / asked.len() as f64, telling.len());
        if fit.0 >= LEAST_AGREEMENT && best.is_none_or(|(best, _)| fit > best) {
            best = Some((fit, mistake));
        }
    }
    Ok(best.map(|(_, mistake)| mistake))
}
