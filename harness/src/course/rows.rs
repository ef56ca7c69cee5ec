//! Finds the row of a gradebook that each grade belongs in.

use anyhow::Result;
use boardjudge_base::terminal;
use boardjudge_reports::analysis::Grades;
use boardjudge_reports::record::{CourseTerms, Entrant, LateRule, Person};
use itertools::Itertools;

use super::class_list::{ClassList, Listing};
use super::index::Lateness;
use super::people::{has_name, pair_up};
use super::spelling;

pub(super) const CANVAS_MAY_DEDUCT: &str = "Canvas applies its own late policy to the grades that you upload; turn that \
                                            off, or `percent_per_day` here, so that late work is not penalised twice";

/// For each student in the list, the place among `people` of the one whose grade is theirs.
///
/// An ID alone is not enough: a Moodle group can have the number of any student.
pub(super) fn owners(list: &ClassList, people: &[&Person]) -> Vec<Option<usize>> {
    let listed = list.listings.iter().map(|listing| &listing.student.person).collect_vec();
    // A group that was imported with no worksheet is known only by its name in the download.
    let by_name = people.iter().enumerate().filter(|(_, one)| has_name(one) || one.id.contains(' '));
    let by_name = by_name.map(|(at, one)| (spelling::in_file_name(&one.name), at)).into_group_map();
    let groups = list.listings.iter().map(|listing| listing.student.group.as_deref()).collect_vec();
    let namings = groups.iter().flatten().unique().map(|group| spelling::in_file_name(group)).counts();
    let of_group = |group: &Option<&str>| {
        let name = Some(spelling::in_file_name((*group)?)).filter(|name| namings[name] == 1)?;
        by_name.get(&name)?.iter().copied().exactly_one().ok()
    };
    let by_group = groups.iter().map(of_group).collect_vec();

    // Canvas runs a name together, and puts a group's in its place.
    let is_from_canvas = |one: &Person| !one.name.contains(|c: char| c.is_whitespace() || c.is_uppercase());
    let may_differ =
        |row: usize, at: usize| list.is_canvas() && is_from_canvas(people[at]) && listed[row].id == people[at].id;
    let is_group = |row: usize, at: usize| {
        by_group.contains(&Some(at)) && !spelling::are_same(&listed[row].name, &people[at].name)
    };
    let pairs = pair_up(&listed, people, may_differ).into_iter().enumerate();
    let pairs = pairs.map(|(row, paired)| paired.filter(|&at| !is_group(row, at))).collect_vec();
    let is_free = |at: &usize| !pairs.contains(&Some(*at));
    pairs.iter().zip(&by_group).map(|(paired, group)| paired.or(group.filter(is_free))).collect()
}

/// Whether the row shows late work that would lose marks, and the run had only a rule to go by for its lateness.
pub(super) fn contradicts(list: &ClassList, listing: &Listing, entrant: &Entrant, terms: &CourseTerms) -> Result<bool> {
    if terms.late == LateRule::Accept || entrant.lateness_known {
        return Ok(false);
    }
    let lateness = list.arrival(listing)?.map(|arrival| arrival.lateness);
    Ok(matches!(lateness, Some(Lateness::Late | Lateness::BySeconds(_))))
}

pub(super) fn remind_of_canvas(list: &ClassList, grades: &Grades) {
    let is_late = grades.people().any(|(_, grade)| grade.entrant().days_late > 0);
    if list.is_canvas() && is_late && matches!(grades.terms().late, LateRule::Penalty(_)) {
        terminal::note(CANVAS_MAY_DEDUCT);
    }
}
