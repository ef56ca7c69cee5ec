//! Finds entrants who handed in alike code or identical files, or gave the same unusual wrong answers. None of it proves copying.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use boardjudge_solvers::Verdict;
use itertools::Itertools;
use serde::Serialize;

use super::copies::{Copies, Sources};
use crate::analysis::Evidence;
use crate::analysis::feedback::{ErrorPattern, Finding, Misses};
use crate::record::{Checksum, Contest, Entrant, Entry, Record};

/// Fewer shared wrong answers than this are easily chance.
const FEWEST_SHARED: usize = 3;

/// Two entries are alike if they share this percentage of each one's unusual wrong answers.
const ALIKE_PERCENT: usize = 80;

#[derive(Serialize)]
pub(crate) struct Leads {
    #[serde(flatten)]
    pub(crate) copies: Copies,
    pub(crate) identical_files: Vec<IdenticalFiles>,
    pub(crate) same_wrong_answers: Vec<SameWrongAnswers>,
}

#[derive(Serialize)]
pub(crate) struct Owner {
    pub(crate) id: String,
    pub(crate) name: String,
}

#[derive(Serialize)]
pub(crate) struct IdenticalFiles {
    pub(crate) entrants: Vec<Owner>,
    /// As the first of them named the files.
    pub(crate) files: Vec<String>,
    /// Whether they handed in files of the kit, and nothing of their own.
    pub(crate) from_kit: bool,
}

#[derive(Serialize)]
pub(crate) struct SameWrongAnswers {
    pub(crate) entrants: Vec<Owner>,
    /// Where all of them give the same unusual wrong answer, counted from 1.
    pub(crate) lines: Vec<usize>,
}

/// The index of a board, and that of a wrong answer to it. 32 bits keep a large class small in memory.
type Miss = (u32, u8);

impl Leads {
    pub(super) fn of<E>(
        record: &Record,
        evidence: &Evidence,
        sources: &Sources,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let entrants = record.entrants();
        let same_wrong_answers = same_wrong_answers(&entrants, record.contest_or_empty(), evidence, answers)?;
        let copies = Copies::of(&entrants, record.contest_or_empty(), sources);
        Ok(Self { copies, identical_files: identical_files(&entrants), same_wrong_answers })
    }
}

pub(super) fn owner(entrant: &Entrant) -> Owner {
    Owner { id: entrant.id.clone(), name: entrant.members.iter().map(|member| &member.name).join(" + ") }
}

/// The smallest groups come first: a file that many share was probably handed out.
fn identical_files(entrants: &[Entrant]) -> Vec<IdenticalFiles> {
    let mut holders: BTreeMap<&str, (&Checksum, BTreeSet<usize>)> = BTreeMap::new();
    for (index, entrant) in entrants.iter().enumerate() {
        let has_own = entrant.sources.iter().any(|file| !file.in_kit);
        for file in entrant.sources.iter().filter(|file| !(file.in_kit && has_own)) {
            holders.entry(&file.sha256).or_insert((file, BTreeSet::new())).1.insert(index);
        }
    }
    let mut groups: BTreeMap<BTreeSet<usize>, Vec<&Checksum>> = BTreeMap::new();
    for (file, group) in holders.into_values().filter(|(_, group)| group.len() > 1) {
        groups.entry(group).or_default().push(file);
    }
    let leads = groups.into_iter().map(|(group, files)| IdenticalFiles {
        entrants: group.into_iter().map(|index| owner(&entrants[index])).collect(),
        files: files.iter().map(|file| file.name.clone()).sorted().collect(),
        from_kit: files.iter().all(|file| file.in_kit),
    });
    leads.sorted_by_key(|lead| (lead.from_kit, lead.entrants.len())).collect()
}

fn same_wrong_answers<E>(
    entrants: &[Entrant],
    contest: &Contest,
    evidence: &Evidence,
    answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
) -> Result<Vec<SameWrongAnswers>, E> {
    let entry_of = |entrant: &Entrant| contest.entries.iter().find(|entry| entrant.entry() == Some(&entry.name));
    let judged = entrants.iter().filter_map(|entrant| Some((entrant, entry_of(entrant)?))).collect_vec();
    let mut counts = vec![[0_usize; 3]; evidence.key.len().min(ErrorPattern::LINES)];
    let mut all: Vec<(&Entrant, &Entry, Vec<Miss>)> = Vec::new();
    for &(entrant, entry) in judged.iter().filter(|(_, entry)| entry.tally.wrong() >= FEWEST_SHARED as u64) {
        let given = answers(entry)?.into_iter().take(counts.len()).enumerate();
        let given = given.filter_map(|(line, answer)| Some((line, answer?)));
        let wrong = given.filter(|&(line, answer)| answer != evidence.key[line] && contest.scores(line));
        let misses = wrong.map(|(line, answer)| (line as u32, answer.index() as u8)).collect_vec();
        misses.iter().for_each(|&(line, answer)| counts[line as usize][usize::from(answer)] += 1);
        all.push((entrant, entry, misses));
    }
    // A wrong answer is unusual if at most a quarter of the class gives it, or three in a small class.
    let most = (judged.len() / 4).max(3);
    for (_, _, misses) in &mut all {
        misses.retain(|&(line, answer)| counts[line as usize][usize::from(answer)] <= most);
    }

    let patterns = LazyCell::new(|| ErrorPattern::all(evidence));
    let mut leads = Vec::new();
    while let Some((entrant, entry, misses)) = all.pop() {
        let alike = all.extract_if(.., |(_, _, other)| are_alike(&misses, other)).collect_vec();
        if alike.is_empty()
            || is_typical(&Misses::new(evidence, contest, &answers(entry)?).findings(None, || &patterns))
        {
            continue;
        }
        let shared = misses.iter().filter(|miss| alike.iter().all(|(_, _, other)| other.binary_search(miss).is_ok()));
        leads.push(SameWrongAnswers {
            lines: shared.map(|&(line, _)| line as usize + 1).collect(),
            entrants: alike.iter().map(|one| one.0).chain([entrant]).map(owner).collect(),
        });
    }
    leads.reverse();
    Ok(leads)
}

/// Both lists are in order. The comparison stops once too many differ, so that most pairs cost little.
fn are_alike(a: &[Miss], b: &[Miss]) -> bool {
    let needed = (a.len().max(b.len()) * ALIKE_PERCENT).div_ceil(100).max(FEWEST_SHARED);
    let mut unshared = a.iter().filter(|miss| b.binary_search(miss).is_err());
    a.len().min(b.len()) >= needed && unshared.nth(a.len() - needed).is_none()
}

/// Whether the wrong answers are those of a known mistake, which two people can make alone.
fn is_typical(findings: &[Finding]) -> bool {
    let is_unusual = |finding: &Finding| matches!(finding, Finding::Unexplained(FEWEST_SHARED..));
    findings.iter().any(|finding| matches!(finding, Finding::OtherRules { .. }))
        || !(findings.is_empty() || findings.iter().any(is_unusual))
}
