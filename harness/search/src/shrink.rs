//! Makes a failing case as small as it can: first fewer lines, and then fewer men on each.
//!
//! A smaller case is taken only after a fresh run of just that case has failed in the same way.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::Line;
use super::case::{Case, Symptom, size};
use super::validator::Paced;

/// For each of the two stages. Only a slow start-up or a hang ever uses it up.
const TIME: Duration = Duration::from_secs(120);
/// With more lines than this, their number is the cause, and not what is on them.
const MOST_SIMPLIFIED: usize = 4;

pub(crate) struct Shrinker<'a> {
    paced: &'a Paced<'a>,
    rules: Rules,
    pub case: Case,
    /// Whether any run after the first has shown it again.
    pub repeats: bool,
}

impl<'a> Shrinker<'a> {
    pub(crate) fn new(paced: &'a Paced<'a>, rules: Rules, case: Case) -> Self {
        Self { paced, rules, case, repeats: false }
    }

    /// Takes these lines as the case if they still fail.
    fn accept(&mut self, lines: Vec<Line>, calls: Vec<usize>, target: usize) -> Result<bool> {
        let reply = self.paced.ask(&lines, &calls)?;
        let symptom = match &reply.failure {
            Some(failure) => Some(Symptom::Failed(failure.status)),
            None => Symptom::of(&lines[target], reply.answer(target), self.rules),
        };
        let fails = symptom == Some(self.case.symptom);
        if fails {
            self.case = Case { lines: Arc::new(lines), calls, target, reply: Arc::new(reply), ..self.case };
            self.repeats = true;
        }
        Ok(fails)
    }

    /// Whether the suspect line fails with no other beside it.
    pub(crate) fn isolate(&mut self) -> Result<bool> {
        self.accept(vec![self.case.line().clone()], Vec::new(), 0)
    }

    /// Drops ever shorter stretches: from the end, from the start, and from just before the suspect line.
    pub(crate) fn drop_lines(&mut self) -> Result<()> {
        let deadline = Instant::now() + TIME;
        if self.case.symptom.is_failure() && !self.find_by_single_calls()? {
            self.case.target = self.case.lines.len() - 1;
        }
        self.keep_one_call()?;
        let mut stretch = self.case.lines.len().next_power_of_two() / 2;
        while stretch > 0 && Instant::now() < deadline {
            let (length, target) = (self.case.lines.len(), self.case.target);
            let spare_after = if self.case.symptom.is_failure() { length - 1 } else { length - 1 - target };
            let end = (stretch <= spare_after).then(|| length - stretch..length);
            let before = (stretch <= target).then(|| [0..stretch, target - stretch..target]);
            let mut dropped = false;
            for range in end.into_iter().chain(before.into_iter().flatten()).dedup() {
                dropped = dropped || self.drop(range)?;
            }
            if !dropped {
                stretch /= 2;
            }
        }
        if !self.repeats {
            self.drop(0..0)?;
        }
        Ok(())
    }

    /// A driver writes its answers after each call, so with one board in each, their number points at the culprit.
    fn find_by_single_calls(&mut self) -> Result<bool> {
        let (lines, last) = (self.case.lines.clone(), self.case.lines.len() - 1);
        let reply = self.paced.ask(&lines, &[1])?;
        Ok(reply.failure.is_some() && self.accept(vec![lines[reply.answers.len().min(last)].clone()], Vec::new(), 0)?)
    }

    /// Dropping lines moves the borders of all later calls, so a call that fails by its size is tried by itself first.
    fn keep_one_call(&mut self) -> Result<()> {
        let Case { lines, calls, target, symptom, reply } = self.case.clone();
        let (suspect, mut start) = (if symptom.is_failure() { reply.answers.len().min(target) } else { target }, 0);
        for &length in calls.iter().cycle() {
            let end = (start + length).min(lines.len());
            if suspect < end {
                let target = if symptom.is_failure() { end - 1 } else { target };
                self.accept(lines[start..end].to_vec(), Vec::new(), target - start)?;
                break;
            }
            start = end;
        }
        Ok(())
    }

    fn drop(&mut self, range: Range<usize>) -> Result<bool> {
        let Case { lines, target, .. } = &self.case;
        let lines = [&lines[..range.start], &lines[range.end..]].concat();
        let target = if *target >= range.end { target - range.len() } else { (*target).min(lines.len() - 1) };
        self.accept(lines, self.case.calls.clone(), target)
    }

    pub(crate) fn drop_men(&mut self) -> Result<()> {
        let (deadline, count) = (Instant::now() + TIME, self.case.lines.len());
        let mut progress = count <= MOST_SIMPLIFIED;
        while std::mem::take(&mut progress) {
            for at in 0..count {
                for candidate in self.candidates(at)? {
                    if Instant::now() > deadline {
                        return Ok(());
                    }
                    let mut lines = self.case.lines.to_vec();
                    lines[at] = candidate;
                    if self.accept(lines, self.case.calls.clone(), self.case.target)? {
                        progress = true;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Smaller forms of a line, smallest first. For a lone wrong answer, one run sorts out those that will not fail.
    fn candidates(&self, at: usize) -> Result<Vec<Line>> {
        let is_lone = self.case.lines.len() == 1 && !self.case.symptom.is_failure();
        let all = smaller(&self.case.lines[at], is_lone);
        if !is_lone || all.is_empty() || self.case.symptom == Symptom::NoAnswer || self.case.line().len() != 64 {
            return Ok(all);
        }
        let reply = self.paced.ask(&all, &[1])?;
        let may_fail = |(at, line): &(usize, Line)| {
            reply.failure.is_some() || Symptom::of(line, reply.answer(*at), self.rules) == Some(self.case.symptom)
        };
        Ok(all.into_iter().enumerate().filter(may_fail).map(|(_, line)| line).collect())
    }
}

/// The line with some men taken off, or with its wrong length made less. `in_pairs` also tries every two men.
fn smaller(line: &[u8], in_pairs: bool) -> Vec<Line> {
    const MOST_PIECES: usize = 64;
    let without = |squares: &[usize]| {
        let mut line = line.to_vec();
        squares.iter().for_each(|&square| line[square] = b'.');
        line
    };
    let halvings = |from: usize| std::iter::successors(Some(from), |&length| (length > 1).then(|| length.div_ceil(2)));
    let (kings, men): (Vec<_>, Vec<_>) =
        line.iter().positions(|&byte| byte != b'.').partition(|&square| line[square].eq_ignore_ascii_case(&b'k'));
    let mut all = vec![Line::new()];
    for squares in [&men, &kings] {
        for length in halvings(squares.len().max(1)).take_while(|length| length * MOST_PIECES >= squares.len()) {
            all.extend(squares.chunks(length).map(without));
        }
    }
    if line.len() != 64 {
        all.extend(halvings(line.len().max(1)).map(|cut| line[..line.len().saturating_sub(cut)].to_vec()));
        all.extend(line.get(..65).map(Vec::from));
    } else if in_pairs {
        all.extend(men.iter().tuple_combinations().map(|(&one, &other)| without(&[one, other])));
    }
    all.retain(|candidate| size(candidate) < size(line));
    all.into_iter().sorted_by_cached_key(|candidate| size(candidate)).unique().collect()
}
