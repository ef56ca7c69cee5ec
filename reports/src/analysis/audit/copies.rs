//! Finds entrants whose code is alike once comments, layout and names are removed, or is like a known solution.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::fingerprint::{Fingerprint, SourceFile};
use super::leads::{Owner, owner};
use crate::record::{Contest, Entrant};

/// Two programs are alike if this percentage of the shorter one is in the other.
pub(crate) const ALIKE_PERCENT: usize = 50;

/// Fewer shared runs of tokens, which is a few lines, count only if they are all that both programs have.
const FEWEST_SHARED: usize = 50;

/// The code that an audit compares.
#[derive(Default)]
pub struct Sources {
    /// Each entrant's files, by the entrant's ID. One whose files could not be found is absent.
    pub entrants: BTreeMap<String, Vec<SourceFile>>,
    /// The kit's files. Code that is in them is nobody's own.
    pub handed_out: Vec<SourceFile>,
    /// Complete solutions, each in one file.
    pub solutions: Vec<SourceFile>,
}

#[derive(Serialize)]
pub(crate) struct Copies {
    pub(crate) like_a_solution: Vec<LikeSolution>,
    pub(crate) alike_sources: Vec<Alike>,
    /// Those who added no code to the kit's.
    pub(crate) only_the_kit: Vec<Owner>,
    /// Those who were judged, and whose files could not be found.
    pub(crate) not_compared: Vec<Owner>,
}

#[derive(Serialize)]
pub(crate) struct LikeSolution {
    pub(crate) solution: String,
    #[serde(flatten)]
    pub(crate) group: Alike,
}

#[derive(Serialize)]
pub(crate) struct Alike {
    pub(crate) entrants: Vec<Owner>,
    /// The lowest likeness that puts one of them in the group.
    pub(crate) percent: usize,
}

impl Copies {
    pub(super) fn of(entrants: &[Entrant], contest: &Contest, sources: &Sources) -> Self {
        let kit = Fingerprint::of(&sources.handed_out);
        let solutions = sources.solutions.iter().map(|file| (&file.name, Fingerprint::of([file]).without(&kit)));
        let solutions = solutions.collect_vec();
        let mut by_solution: BTreeMap<&String, Alike> = BTreeMap::new();
        let mut only_the_kit = Vec::new();
        let mut not_compared = Vec::new();
        let mut programs = Vec::new();
        let is_program = |entrant: &&Entrant| {
            contest.entries.iter().any(|entry| entrant.entry() == Some(&entry.name) && entry.language != "answers")
        };
        for entrant in entrants.iter().filter(is_program) {
            let Some(files) = sources.entrants.get(&entrant.id) else {
                not_compared.push(owner(entrant));
                continue;
            };
            let all = Fingerprint::of(files);
            let has_code = all.len() > 0;
            let mut own = all.without(&kit);
            if has_code && own.len() == 0 {
                only_the_kit.push(owner(entrant));
            }
            let likenesses = solutions.iter().filter_map(|(name, code)| Some((likeness(&own, code)?, *name, code)));
            if let Some((percent, name, code)) = likenesses.max_by_key(|(percent, ..)| *percent) {
                let group = by_solution.entry(name).or_insert(Alike { entrants: Vec::new(), percent });
                group.entrants.push(owner(entrant));
                group.percent = group.percent.min(percent);
                // Two who took one solution are alike only in what they added to it.
                own = own.without(code);
            }
            programs.push((entrant, own));
        }
        let like_a_solution =
            by_solution.into_iter().map(|(name, group)| LikeSolution { solution: name.clone(), group }).collect();
        Self { like_a_solution, alike_sources: groups(programs), only_the_kit, not_compared }
    }
}

/// The percentage of the shorter program that is in the other, if they are alike.
fn likeness(one: &Fingerprint, other: &Fingerprint) -> Option<usize> {
    let shared = one.shared_with(other);
    let percent = (shared * 100).checked_div(one.len().min(other.len()))?;
    (one == other || (shared >= FEWEST_SHARED && percent >= ALIKE_PERCENT)).then_some(percent)
}

/// Each member of a group is like at least one other. The closest groups come first.
fn groups(mut left: Vec<(&Entrant, Fingerprint)>) -> Vec<Alike> {
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let mut members = vec![first];
        let mut percent = 100;
        let mut next = 0;
        while let Some((_, code)) = members.get(next) {
            let is_alike = |(_, other): &mut (&Entrant, Fingerprint)| {
                likeness(code, other).inspect(|&found| percent = percent.min(found)).is_some()
            };
            let found = left.extract_if(.., is_alike).collect_vec();
            members.extend(found);
            next += 1;
        }
        if members.len() > 1 {
            let entrants = members.iter().map(|(entrant, _)| owner(entrant)).sorted_by(|a, b| a.id.cmp(&b.id));
            groups.push(Alike { entrants: entrants.collect(), percent });
        }
    }
    groups.sort_by(|a, b| b.percent.cmp(&a.percent).then_with(|| a.entrants[0].id.cmp(&b.entrants[0].id)));
    groups
}
