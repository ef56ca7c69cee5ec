//! Finds whom a key of `[extensions]` or `[disqualified]` means, or a name in `--use` or `entries/`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use boardjudge_base::terminal;
use boardjudge_reports::record::{Course, Entrant, LateRule, Participation, Person};
use itertools::Itertools;

use super::lateness::seconds;
use super::people::without_zeros;
use super::spelling;

/// The place of the only entrant with this ID, or else with a member who has it. The surest kind of match decides.
pub(crate) fn find(id: &str, entrants: &[&Entrant]) -> Option<usize> {
    let typed = spelling::typed(id);
    let number = without_zeros(id);
    let has_member = |entrant: &Entrant, has_it: &dyn Fn(&Person) -> bool| entrant.members.iter().any(has_it);
    let tests: [&dyn Fn(&Entrant) -> bool; 5] = [
        &|entrant| entrant.id == id,
        &|entrant| spelling::typed(&entrant.id) == typed,
        &|entrant| has_member(entrant, &|member| member.id.eq_ignore_ascii_case(id)),
        &|entrant| has_member(entrant, &|member| member.has_id(id)),
        &|entrant| has_member(entrant, &|member| member.ids().any(|own| without_zeros(own) == number)),
    ];
    let found = tests.iter().map(|test| entrants.iter().positions(|entrant| test(entrant)).collect_vec());
    found.into_iter().find(|found| !found.is_empty())?.into_iter().exactly_one().ok()
}

/// Each entrant's value in the table. A team whose members have several extensions gets the latest.
pub(crate) fn assign<'a, 'b>(
    table: &'a BTreeMap<String, String>,
    entrants: impl Iterator<Item = &'b Entrant>,
) -> Vec<Option<&'a String>> {
    let entrants = entrants.collect_vec();
    let mut values: Vec<Option<&String>> = vec![None; entrants.len()];
    for (id, value) in table {
        if let Some(at) = find(id, &entrants) {
            values[at] = values[at].into_iter().chain([value]).max_by_key(|value| seconds(value));
        }
    }
    values
}

/// Deals with keys that mean nobody, since each may be a mistyped ID. Before the final, a student may simply not have
/// handed in yet.
pub(crate) fn check(course: &mut Course) -> Result<()> {
    let entrants = course.entrants.iter().collect_vec();
    let stranger = |table: &BTreeMap<String, String>| table.keys().find(|id| find(id, &entrants).is_none()).cloned();
    let complaint = |title: &str, id: &str| {
        format!("[{title}] names {id}, who is no entrant; correct it to an ID from `grades`, or remove it")
    };
    let disqualified = stranger(&course.terms.disqualified);
    let extended = stranger(&course.terms.extensions);
    match disqualified {
        Some(id) if course.practice.is_none() => bail!(complaint("disqualified", &id)),
        Some(id) => terminal::warn(complaint("disqualified", &id)),
        None => {}
    }
    let Some(id) = extended else { return Ok(()) };
    terminal::warn(complaint("extensions", &id));
    let could_be_meant = |entrant: &&mut Entrant| {
        let is_disqualified = matches!(entrant.participation, Participation::Disqualified(_));
        let lost_a_version = entrant.version.is_some_and(|(number, of)| number < of);
        let has_lost = match course.terms.late {
            LateRule::Accept => false,
            LateRule::Penalty(_) => entrant.days_late > 0,
            LateRule::Refuse => entrant.days_late > 0 || lost_a_version,
        };
        has_lost && entrant.extension.is_none() && !is_disqualified
    };
    for entrant in course.entrants.iter_mut().filter(could_be_meant) {
        entrant.held.get_or_insert_with(|| format!("it had late work, and {}", complaint("extensions", &id)));
    }
    Ok(())
}
