//! Recognises one person in two lists, by IDs alone. Names prove nothing: two students can share one.

use std::collections::BTreeMap;

use boardjudge_reports::record::Person;
use itertools::Itertools;

type Ids = fn(&Person) -> Vec<&str>;

/// For each of `these`, the index of the same person among `those`. Nobody is used twice.
///
/// One system's ID can equal another's student number by chance, so the surest kinds of match are made first.
pub(super) fn pair_up(these: &[&Person], those: &[&Person]) -> Vec<Option<usize>> {
    let (email, main, any): (Ids, Ids, Ids) =
        (|one| vec![one.email.as_str()], |one| vec![one.id.as_str()], |one| one.ids().collect());
    let (mut pairs, mut used) = (vec![None; these.len()], vec![false; those.len()]);
    for (ours, theirs) in [(email, email), (main, main), (main, any), (any, any)] {
        let ours = sole_holders(these, ours, |index| pairs[index].is_none());
        let theirs = sole_holders(those, theirs, |index| !used[index]);
        for (id, this) in ours {
            if let Some(&that) = theirs.get(&id).filter(|&&that| !used[that] && pairs[this].is_none()) {
                (pairs[this], used[that]) = (Some(that), true);
            }
        }
    }
    pairs
}

/// The IDs that only one of the free people has, each with that person's index.
fn sole_holders(people: &[&Person], ids: Ids, is_free: impl Fn(usize) -> bool) -> BTreeMap<String, usize> {
    let free = people.iter().enumerate().filter(|&(index, _)| is_free(index));
    let held = free.flat_map(|(index, one)| ids(one).into_iter().map(move |id| (id.to_lowercase(), index)));
    let holders = held.filter(|(id, _)| !id.is_empty()).unique().into_group_map();
    holders.into_iter().filter(|(_, holders)| holders.len() == 1).map(|(id, holders)| (id, holders[0])).collect()
}

/// `person` with the name and address of `listed`, where it has them, and all of its IDs.
pub(super) fn merged(person: &Person, listed: &Person) -> Person {
    let mut all = person.clone();
    if listed.name != listed.id {
        all.name.clone_from(&listed.name);
    }
    if !listed.email.is_empty() {
        all.email.clone_from(&listed.email);
    }
    for id in person.ids().chain(listed.ids()) {
        if !all.has_id(id) {
            all.other_ids.push(id.to_owned());
        }
    }
    all
}

/// For a message: the name, and the ID that tells it from a namesake's.
pub(super) fn described(Person { id, name, .. }: &Person) -> String {
    if id == name { id.clone() } else { format!("{name} ({id})") }
}
