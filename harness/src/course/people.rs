//! Recognises one person in two lists, by IDs. A name proves nothing, since two students can share one. But different
//! names show that two IDs are equal only by chance.

use std::collections::BTreeMap;

use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::spelling;

/// What a Moodle download calls everyone when marking is anonymous.
const ANONYMOUS: &str = "Participant";

type Ids = fn(&Person) -> Vec<String>;

/// For each of `these`, the index of the same person among `those`. Nobody is used twice.
///
/// One system's ID can equal another's student number by chance, so the surest kinds of match are made first. Two
/// people with unlike names are paired only by an email address, or last of all, if `may_differ` in their indices.
pub(super) fn pair_up(
    these: &[&Person],
    those: &[&Person],
    may_differ: impl Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let email: Ids = |one| vec![one.email.to_lowercase()];
    let main: Ids = |one| vec![one.id.to_lowercase()];
    let any: Ids = |one| one.ids().map(str::to_lowercase).collect();
    let address: Ids = |one| one.ids().filter(|id| id.contains('@')).map(str::to_lowercase).collect();
    let number: Ids = |one| one.ids().map(without_zeros).collect();
    let always: &dyn Fn(usize, usize) -> bool = &|_, _| true;
    let alike: &dyn Fn(usize, usize) -> bool = &|this, that| could_be_one(these[this], those[that]);
    let passes = [
        (email, email, always),
        (address, address, always),
        (main, main, alike),
        (main, any, alike),
        (any, any, alike),
        (number, number, alike),
        (main, main, &may_differ),
        (main, any, &may_differ),
    ];
    let mut pairs = vec![None; these.len()];
    let mut is_taken = vec![false; those.len()];
    for (ours, theirs, may_pair) in passes {
        let mut holders: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for that in (0..those.len()).filter(|&that| !is_taken[that]) {
            theirs(those[that]).into_iter().for_each(|id| holders.entry(id).or_default().push(that));
        }
        holders.remove("");
        let only_match = |this: usize| {
            let ids = ours(these[this]);
            let found = ids.iter().filter_map(|id| holders.get(id)).flatten().unique();
            Some((*found.filter(|&&that| may_pair(this, that)).exactly_one().ok()?, this))
        };
        let claims = (0..these.len()).filter(|&this| pairs[this].is_none()).filter_map(only_match).into_group_map();
        for (that, claimants) in claims {
            if let [this] = claimants[..] {
                pairs[this] = Some(that);
                is_taken[that] = true;
            }
        }
    }
    pairs
}

/// The same for a number and for what a spreadsheet leaves of it, and for an ID in any case.
pub(super) fn without_zeros(id: &str) -> String {
    let number = Some(id.trim_start_matches('0')).filter(|_| id.bytes().all(|byte| byte.is_ascii_digit()));
    number.filter(|number| !number.is_empty()).unwrap_or(id).to_lowercase()
}

pub(super) fn has_name(person: &Person) -> bool {
    !person.has_id(&person.name) && person.name != ANONYMOUS
}

/// Whether their names allow it.
pub(super) fn could_be_one(this: &Person, that: &Person) -> bool {
    !has_name(this) || !has_name(that) || spelling::are_alike(&this.name, &that.name)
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
