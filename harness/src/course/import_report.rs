//! What an import says: what came, who is missing, what was left, and what the organiser has to decide.

use std::path::Path;

use boardjudge_base::terminal;
use boardjudge_reports::document::{Cell, Document, Table};
use boardjudge_reports::record::{CourseTerms, LateRule, Participation};
use boardjudge_reports::units::counted;
use itertools::Itertools;
use serde::Serialize;

use super::dates;
use super::entrants::{self, Owner};
use super::index::{self, Index, Lateness, Origin, Version, joint_id};
use super::people::described;

/// It serialises as the JSON form of the report.
#[derive(Default, Serialize)]
pub(crate) struct Report {
    /// How many versions were added, and how many were there already.
    added: usize,
    unchanged: usize,
    /// The entrants who have a new version, or for whom one was chosen.
    entrants: Vec<Changed>,
    missing: Vec<String>,
    not_on_roster: Vec<String>,
    unplaced: Vec<String>,
    /// The entrants whose grades are held, by this import or an earlier one.
    held: Vec<Held>,
}

#[derive(Serialize)]
struct Changed {
    id: String,
    name: String,
    versions: usize,
    days_late: u32,
    note: String,
}

#[derive(Serialize)]
struct Held {
    id: String,
    reason: String,
    /// If its work cannot be judged until one of its versions is chosen, these. `--use` counts them from 1.
    versions: Vec<String>,
}

impl Report {
    /// The versions from `known` on are the new ones, and `chosen` are those of `--use`.
    pub(super) fn new(
        index: &Index,
        terms: &CourseTerms,
        known: usize,
        chosen: &[usize],
        unchanged: usize,
        unplaced: Vec<String>,
    ) -> Self {
        let mut report = Self { added: index.versions.len() - known, unchanged, unplaced, ..Self::default() };
        for owner in entrants::of_index(index, terms) {
            let entrant = &owner.entrant;
            if owner.versions.is_empty() {
                report.missing.extend(entrant.members.iter().map(described));
            }
            if index.has_roster() {
                report.not_on_roster.extend(owner.unlisted.iter().map(described));
            }
            if owner.versions.iter().any(|at| *at >= known || chosen.contains(at)) {
                report.entrants.push(Changed::of(&owner, &index.versions));
            }
            report.held.extend(Held::of(&owner, &index.versions));
        }
        let is_late_in_canvas =
            |version: &Version| version.origin == Origin::Canvas && version.arrival.lateness == Lateness::Late;
        if matches!(terms.late, LateRule::Penalty(_)) && index.versions[known..].iter().any(is_late_in_canvas) {
            terminal::note(super::rows::CANVAS_MAY_DEDUCT);
        }
        report
    }

    /// Whether it is known for every entrant which work to judge.
    pub(crate) fn is_decided(&self) -> bool {
        self.held.iter().all(|held| held.versions.is_empty())
    }

    pub(crate) fn document(&self) -> Document {
        let mut document = Document::new(format!(
            "{} imported, {} unchanged, {} missing, {} not placed",
            counted(self.added as u64, "hand-in"),
            self.unchanged,
            self.missing.len(),
            self.unplaced.len()
        ));
        let mut table = Table::new(["ID", "Name", "Versions", "Note"]);
        for Changed { id, name, versions, note, .. } in &self.entrants {
            table.row([Cell::text(id), Cell::text(name), Cell::count(*versions as u64), Cell::text(note)]);
        }
        if !self.entrants.is_empty() {
            document.table(table);
        }
        let lists =
            [("Missing", &self.missing), ("Not on the roster", &self.not_on_roster), ("Not placed", &self.unplaced)];
        for (label, items) in lists {
            document.list(items.iter().map(|item| format!("{label}: {item}")));
        }
        let (graded_later, undecided): (Vec<_>, Vec<_>) = self.held.iter().partition(|held| held.versions.is_empty());
        let by_reason = graded_later.iter().map(|held| (&held.reason, &held.id)).into_group_map();
        for (reason, ids) in by_reason.into_iter().sorted() {
            document.paragraph(format!("Held, {}: {reason}.", ids.iter().join(", ")));
        }
        for Held { id, reason, versions } in undecided {
            document.paragraph(format!("Not judged, {id}: {reason}."));
            document.list(versions.iter().zip(1..).map(|(version, number)| format!("Version {number}: {version}")));
        }
        document
    }
}

impl Changed {
    fn of(owner: &Owner, all: &[Version]) -> Self {
        let entrant = &owner.entrant;
        let senders = owner.versions.iter().map(|&at| joint_id(&all[at].senders)).unique().count();
        let is_held = entrant.held.is_some() || owner.counting.obstacle.is_some();
        let notes = [
            is_held.then(|| "held".to_owned()),
            owner.counting.judged.filter(|&at| all[at].is_empty).map(|_| "empty".to_owned()),
            (entrant.days_late > 0 && !is_held).then(|| format!("{} late", counted(entrant.days_late.into(), "day"))),
            (entrant.participation == Participation::TooLate).then(|| "not judged".to_owned()),
            entrant.version.filter(|(number, of)| number < of).map(|(number, _)| format!("version {number} counts")),
            (senders > 1 && !is_held && entrant.members.len() > 1)
                .then(|| format!("{senders} members handed in, and the newest version is the team's")),
        ];
        Self {
            id: entrant.id.clone(),
            name: entrant.members.iter().map(|member| &member.name).join(" + "),
            versions: owner.versions.len(),
            days_late: entrant.days_late,
            note: notes.into_iter().flatten().chain(entrant.notes.iter().cloned()).join("; "),
        }
    }
}

impl Held {
    fn of(owner: &Owner, all: &[Version]) -> Option<Self> {
        let id = owner.entrant.id.clone();
        let Some(obstacle) = &owner.counting.obstacle else {
            return Some(Self { id, reason: owner.entrant.held.clone()?, versions: Vec::new() });
        };
        let versions = owner.versions.iter().map(|&at| summary(&all[at])).collect();
        Some(Self { reason: obstacle.message(&id), id, versions })
    }
}

fn summary(version: &Version) -> String {
    let time = version.exact_time().or(version.arrival.local_time).or(version.date.map(|date| date.seconds()));
    let place = Path::new(index::FOLDER).join(&version.path).display().to_string();
    let parts = [
        Some(if version.is_too_large { "too large to keep".to_owned() } else { place }),
        Some(format!("from {}", described(&version.senders[0]))),
        time.and_then(dates::shown_local).map(|time| format!("dated {time}")),
    ];
    parts.into_iter().flatten().join(", ")
}
