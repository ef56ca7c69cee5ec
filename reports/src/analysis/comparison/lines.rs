//! Finds the source lines whose cost grew most between two profiles.
//!
//! Lines are matched by their text, since an edit moves the lines below it. A line that was itself edited is matched
//! with the most similar of the lines that have gone.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Comparison;
use crate::record::{Cost, Profile};

/// A line must account for a fortieth of all the growth.
const LEAST_SHARE: u64 = 40;

/// A line of the new version that costs more than it did.
pub(crate) struct GrownLine {
    /// As in `mine.c:12`.
    pub(crate) place: String,
    pub(crate) text: String,
    /// Absent if the line is new, or did not run before.
    pub(crate) old: Option<Cost>,
    pub(crate) new: Cost,
}

impl GrownLine {
    pub(crate) fn growth(&self) -> u64 {
        self.new.weight().saturating_sub(self.old.map_or(0, Cost::weight))
    }
}

impl Comparison<'_> {
    /// For each profile of something that has regressed, its lines that grew, the worst first.
    pub(crate) fn grown_lines(&self) -> Vec<(&Profile, Vec<GrownLine>)> {
        let [old, new] = self.runs;
        let regressed = new.profiles.iter().filter(|profile| self.is_slower(&profile.name));
        let compared = regressed.filter_map(|new| {
            let old = old.profiles.iter().find(|old| old.name == new.name && old.mcu == new.mcu)?;
            (old.reason.is_none() && old.items == new.items).then(|| (new, grown(old, new)))
        });
        compared.filter(|(_, lines)| !lines.is_empty()).collect()
    }
}

fn lines_of(profile: &Profile) -> Vec<GrownLine> {
    let lines = profile.sources.iter().flat_map(|source| source.lines.iter().map(move |line| (source, line)));
    let with_cost = lines.filter_map(|(source, line)| {
        let place = format!("{}:{}", source.path, line.number);
        Some(GrownLine { place, text: line.text.split_whitespace().join(" "), old: None, new: line.cost? })
    });
    with_cost.collect()
}

fn grown(old: &Profile, new: &Profile) -> Vec<GrownLine> {
    let mut gone = lines_of(old);
    let mut lines = lines_of(new);
    lines.sort_by_key(|line| Reverse(line.new.weight()));
    for line in &mut lines {
        // Of several lines with this text, the one with the nearest cost is most likely the same line.
        let same = gone.iter().positions(|old| old.text == line.text);
        let nearest = same.min_by_key(|&at| gone[at].new.weight().abs_diff(line.new.weight()));
        line.old = nearest.map(|at| gone.swap_remove(at).new);
    }
    for line in lines.iter_mut().filter(|line| line.old.is_none()) {
        let similar = gone.iter().map(|old| similarity(&old.text, &line.text)).enumerate();
        let best = similar.filter(|&(_, shared)| shared > 0).max_by_key(|&(_, shared)| shared);
        line.old = best.map(|(at, _)| gone.swap_remove(at).new);
    }
    let total = lines.iter().map(GrownLine::growth).fold(0, u64::saturating_add);
    lines.retain(|line| line.growth() > total / LEAST_SHARE);
    lines.sort_by_key(|line| Reverse(line.growth()));
    lines
}

/// How many bytes two lines share at their starts and ends, or 0 if that is under two thirds of the shorter.
fn similarity(one: &str, other: &str) -> usize {
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let shorter = one.len().min(other.len());
    let shared = shorter.min(start + end);
    if 3 * shared >= 2 * shorter { shared } else { 0 }
}
