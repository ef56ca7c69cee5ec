//! The entrants and their versions, as the live server needs them. Owners, aliases and lateness are those of `judge`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use boardjudge_reports::live::{Competitor, HandedIn};
use boardjudge_reports::record::{CourseTerms, Participation, Person};
use itertools::Itertools;

use super::counting::Obstacle;
use super::entrants::{self, Owner};
use super::exceptions;
use super::index::{self, Index};
use super::lateness::{Calendar, seconds};

/// The IDs of the rows of `links.csv` that are no student's.
pub(crate) const ORGANISER: &str = "organiser";
pub(crate) const JOIN: &str = "join";

pub(crate) struct Roll {
    /// In the order of their IDs.
    pub(crate) competitors: Vec<Competitor>,
    /// Those on the roster and those who have joined, in the order of the index.
    pub(crate) members: Vec<Member>,
    pub(crate) has_roster: bool,
    /// For each version of the index: its owner, and its place among that owner's versions.
    places: Vec<Option<(usize, usize)>>,
    store: PathBuf,
}

pub(crate) struct Member {
    /// The ID on the first roster that had this person. It never changes, and nobody else has it.
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) email: String,
    pub(crate) competitor: usize,
}

impl Roll {
    pub(super) fn of(contest: &Path, index: &Index, terms: &CourseTerms) -> Self {
        let owners = entrants::of_index(index, terms);
        let mut members = members(index);
        for (competitor, owner) in owners.iter().enumerate() {
            for &student in owner.students.iter().filter(|&&student| student < index.students.len()) {
                members[student].competitor = competitor;
            }
        }
        let reasons = exceptions::assign(&terms.disqualified, owners.iter().map(|owner| &owner.entrant));
        let calendar = Calendar::new(terms, &index.versions);
        let competitors =
            owners.into_iter().zip(reasons).map(|(owner, reason)| competitor(owner, reason, index, &calendar));
        let competitors = competitors.collect_vec();
        let mut places = vec![None; index.versions.len()];
        for (owner, competitor) in competitors.iter().enumerate() {
            competitor.versions.iter().enumerate().for_each(|(at, version)| places[version.id] = Some((owner, at)));
        }
        Self { competitors, members, has_roster: index.has_roster(), places, store: contest.join(index::FOLDER) }
    }

    /// The version with this ID, and its owner's place among the competitors.
    pub(crate) fn version(&self, id: usize) -> Option<(usize, &HandedIn)> {
        let (owner, at) = (*self.places.get(id)?)?;
        Some((owner, &self.competitors[owner].versions[at]))
    }

    /// The file or folder to judge.
    pub(crate) fn path_of(&self, version: &HandedIn) -> PathBuf {
        self.store.join(&version.path)
    }

    /// The folder of its files.
    pub(crate) fn folder_of(&self, version: &HandedIn) -> PathBuf {
        self.store.join(version.path.components().take(2).collect::<PathBuf>())
    }
}

fn members(index: &Index) -> Vec<Member> {
    let mut taken = HashSet::from([ORGANISER, JOIN].map(str::to_owned));
    let member = |student: &index::Student| {
        let Person { id, name, email, .. } = &student.person;
        let mut keys = [id.clone()].into_iter().chain((2..).map(|number| format!("{id} ({number})")));
        let key = keys.find(|key| taken.insert(key.clone())).expect("there is no end of numbers");
        let email = student.joined_as.as_ref().filter(|_| email.is_empty()).unwrap_or(email);
        Member { key, name: name.clone(), email: email.clone(), competitor: usize::MAX }
    };
    index.students.iter().map(member).collect()
}

fn competitor(owner: Owner, disqualification: Option<&String>, index: &Index, calendar: &Calendar) -> Competitor {
    let Owner { mut entrant, versions: own, counting, .. } = owner;
    let due = entrant.extension.as_deref().and_then(seconds);
    // As in the count: the same files are as late as their earliest copy.
    let mut copies: HashMap<&str, (usize, u32)> = HashMap::new();
    for &at in &own {
        let days = calendar.days_late(&index.versions[at], due).least;
        let (first, least) = copies.entry(&index.versions[at].sha256).or_insert((at, days));
        *first = at.min(*first);
        *least = days.min(*least);
    }
    let is_disputed = matches!(counting.obstacle, Some(Obstacle::Owner(_) | Obstacle::Senders(_)));
    let handed_in = |(&id, number): (&usize, usize)| {
        let version = &index.versions[id];
        let (first_copy, days_late) = copies[version.sha256.as_str()];
        HandedIn {
            id,
            number,
            first_copy,
            sha256: version.sha256.clone(),
            path: version.path.clone(),
            sender: version.senders[0].name.clone(),
            time: version.exact_time().or(version.arrival.local_time).or(version.date.map(|date| date.seconds())),
            days_late,
            is_upload: version.uploader.is_some(),
            is_refused: counting.refused.contains(&id),
        }
    };
    // A download that may be someone else's is shown to nobody until that is settled.
    let is_shown = |version: &HandedIn| version.is_upload || !(is_disputed || index.versions[version.id].is_too_large);
    let versions = own.iter().zip(1..).map(handed_in).filter(is_shown).collect_vec();
    if let Some(obstacle) = &counting.obstacle {
        entrant.held = Some(obstacle.message(&entrant.id));
    }
    if let Some(reason) = disqualification {
        entrant.participation = Participation::Disqualified(reason.clone());
    }
    let counts = versions.iter().position(|version| Some(version.id) == counting.judged && counting.obstacle.is_none());
    Competitor { entrant, versions, counts }
}
