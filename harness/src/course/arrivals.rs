//! Gives what a class list says of each hand-in, such as its time, to the version that it describes.
//!
//! A list describes each student's work as it was when the list was downloaded. That is usually the newest version in
//! the downloads that come with it. But lists and downloads may be imported in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::class::Class;
use super::dates::DAY;
use super::index::{Arrival, Index, Lateness, Version};
use super::order;
use super::store::{Novelty, Received};

/// `rows` pairs students of the index with what the lists say, and `received` is what came in the same command.
pub(super) fn attach(index: &mut Index, rows: Vec<(usize, Arrival)>, received: &[Received]) {
    let class = Class::of(index);
    let mut novelties = BTreeMap::new();
    for one in received {
        let known = novelties.entry(one.at).or_insert(one.novelty);
        if *known == Novelty::Same {
            *known = one.novelty;
        }
    }
    let mut by_student = rows.into_iter().into_group_map();
    for student in index.students.iter().positions(|student| student.awaited.is_some()) {
        by_student.entry(student).or_default();
    }
    // No class list describes an upload to the server.
    let imported = index.versions.iter().positions(|version| version.uploader.is_none()).collect_vec();
    let sent_by = |student: usize| imported.iter().copied().filter(|&at| class.has_sent(student, at)).collect_vec();
    let students = by_student.into_iter().map(|(student, rows)| (student, rows, sent_by(student)));
    // In a team, the rows that come last prevail: the sender's own, and that of a member who has an extension.
    let precedence = |(student, rows, own): &(usize, Vec<Arrival>, Vec<usize>)| {
        (!own.is_empty(), rows.iter().any(|row| row.extension.is_some()), *student)
    };
    for (student, mut rows, mut own) in students.sorted_by_key(precedence) {
        let awaited = &mut index.students[student].awaited;
        // A roster may give a team's time on the row of any member.
        let is_stated = rows.iter().chain(&*awaited).all(|row| row.stated_time.is_some());
        if let Some(team) = class.team_of(student).filter(|_| own.is_empty() && is_stated) {
            let members = (0..class.students.len()).filter(|&other| class.team_of(other) == Some(team));
            own = members.flat_map(sent_by).unique().collect();
        }
        let newest_first = order::sorted(&index.versions, &own).into_iter().rev().collect_vec();
        let mut work = Work { all: &mut index.versions, newest_first, novelties: &novelties };
        let outdates = |new: &Arrival, old: &Arrival| new.local_time >= old.local_time;
        if let Some(old) = awaited.take().filter(|old| !rows.iter().any(|new| outdates(new, old))) {
            rows.insert(0, old);
        }
        // The worksheets of one command describe its downloads, from the newest back.
        let times =
            rows.iter().filter_map(|row| row.local_time).sorted_by_key(|&time| Reverse(time)).dedup().collect_vec();
        for row in rows {
            let age = times.iter().position(|&time| Some(time) == row.local_time).unwrap_or(0);
            if !work.take(row, age) && age == 0 {
                let stated_time = row.stated_time.or(awaited.and_then(|old| old.stated_time));
                *awaited = Some(Arrival { stated_time, ..row });
            }
        }
    }
}

/// One student's versions.
struct Work<'a> {
    all: &'a mut [Version],
    newest_first: Vec<usize>,
    /// Of the versions that came in this command.
    novelties: &'a BTreeMap<usize, Novelty>,
}

impl Work<'_> {
    /// False if the row describes work that has not been imported. `age` worksheets in this command are newer.
    fn take(&mut self, row: Arrival, age: usize) -> bool {
        let Some(&newest) = self.newest_first.first() else { return false };
        let came = self.newest_first.iter().copied().filter(|at| self.novelties.contains_key(at)).collect_vec();
        let candidates = if came.is_empty() { &self.newest_first } else { &came };
        let at = candidates[age.min(candidates.len() - 1)];
        if let Some(time) = row.stated_time {
            // The roster describes another version if a download came with it that is older or newer than that one.
            let has_it = |&other: &usize| other != at && self.stated(other) == Some(time);
            if came.is_empty() || !self.newest_first.iter().any(has_it) {
                self.all[at].arrival.stated_time = Some(time);
            }
        }
        match row.local_time {
            Some(time) => self.take_dated(row, time, at) || (at != newest && self.take_dated(row, time, newest)),
            None => {
                if row.lateness != Lateness::Unknown || row.is_draft {
                    self.mark(at, row);
                }
                true
            }
        }
    }

    fn stated(&self, at: usize) -> Option<i64> {
        self.all[at].arrival.stated_time
    }

    fn take_dated(&mut self, row: Arrival, time: i64, at: usize) -> bool {
        let has_it =
            |&&other: &&usize| [self.all[other].arrival.local_time, self.all[other].sent_again].contains(&Some(time));
        if let Some(&holder) = self.newest_first.iter().find(has_it) {
            // A download from before that time cannot have held the work that the row describes.
            let is_too_old = self.all[holder].date.is_some_and(|date| date.seconds() < time - DAY);
            let is_free = self.all[at].arrival.local_time.is_none();
            if !(is_too_old && is_free && order::is_older(self.all, holder, at)) {
                if self.all[holder].sent_again != Some(time) {
                    self.mark(holder, row);
                }
                return true;
            }
            self.all[holder].arrival = Arrival { stated_time: self.stated(holder), ..Arrival::default() };
        }
        let novelty = self.novelties.get(&at).copied();
        let version = &mut self.all[at];
        match version.arrival.local_time {
            None => {}
            Some(known)
                if time < known && matches!(novelty, Some(Novelty::New | Novelty::EarlierCopy)) && !row.is_draft =>
            {
                version.sent_again = version.sent_again.or(Some(known));
            }
            Some(known) if time < version.sent_again.unwrap_or(known) => return true,
            Some(_) if !matches!(novelty, Some(Novelty::New | Novelty::LaterCopy)) => return false,
            Some(_) if version.arrival.is_draft => {}
            Some(_) => {
                // Sending the same files again makes nobody late.
                version.sent_again = Some(time);
                version.arrival.extension = row.extension.or(version.arrival.extension);
                return true;
            }
        }
        self.mark(at, row);
        true
    }

    fn mark(&mut self, at: usize, row: Arrival) {
        let old = self.all[at].arrival;
        self.all[at].arrival = Arrival {
            stated_time: old.stated_time,
            local_time: row.local_time.or(old.local_time),
            extension: row.extension.or(old.extension),
            ..row
        };
    }
}
