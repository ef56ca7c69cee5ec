//! The copy of a record from which everything public is made.
//!
//! Pages are not trusted to leave things out. They get a record that has no personal data, and no text that came from
//! an entrant's files: no file name, no name from an `entry.toml`, and nothing that a compiler or a program printed.

use std::collections::BTreeMap;

use super::{Entrant, Entry, Participation, Record, Status};

impl Record {
    /// The record as anyone may see it. Its entries are in the same order, and are named after their owners.
    pub fn public(&self) -> Self {
        let entrants = self.course.iter().flat_map(|course| &course.entrants);
        let owners: BTreeMap<&str, &str> =
            entrants.filter_map(|entrant| Some((entrant.entry()?, entrant.owner.as_str()))).collect();
        let public_name = |name: &str| owners.get(name).copied().unwrap_or(name).to_owned();

        let mut record = self.without_personal_data();
        for entry in record.contest.iter_mut().flat_map(|contest| &mut contest.entries) {
            entry.name = public_name(&entry.name);
            entry.drop_own_text();
        }
        // A line number with its verdict is a part of the key.
        let secret = record.contest.iter_mut().filter(|contest| contest.secret);
        for revision in secret.flat_map(|contest| &mut contest.revisions) {
            revision.changed_boards.iter_mut().for_each(|changed| changed.lines.clear());
        }
        for place in &mut record.former_places {
            place.entry = public_name(&place.entry);
        }
        if let Some(round) = &mut record.function_round {
            round.entries = round.entries.iter().map(|(name, &samples)| (public_name(name), samples)).collect();
        }
        if let Some(course) = &mut record.course {
            course.entrants.iter_mut().for_each(Entrant::drop_own_text);
        }
        record
    }
}

impl Entry {
    /// The judge's own remarks go too, since many of them name a file.
    fn drop_own_text(&mut self) {
        self.reason = match self.status {
            Status::Ok => String::new(),
            status => format!("It {}.", status.in_words()),
        };
        self.log.clear();
        self.warnings.clear();
        self.build = None;
        self.answers = None;
        // Anyone who has a classmate's files could find that classmate's alias by their digest.
        self.source_sha256 = None;
        if let Some(correctness) = &mut self.correctness {
            correctness.examples.clear();
            correctness.tests.iter_mut().for_each(|tested| tested.wrong_boards = None);
        }
        if let Some(timing) = &mut self.timing {
            timing.failure.iter_mut().for_each(|failure| *failure = "it failed the speed round".to_owned());
            timing.wrong.clear();
            timing.examples.clear();
        }
    }
}

impl Entrant {
    fn drop_own_text(&mut self) {
        self.display_name = None;
        self.files.clear();
        if let Participation::Judged(entry) = &mut self.participation {
            entry.clone_from(&self.owner);
        }
    }
}
