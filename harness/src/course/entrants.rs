//! Works out from the imports who the entrants are, and which version of each one's work counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardjudge_reports::record::{CourseTerms, Entrant, LateRule, Participation, Person};
use boardjudge_reports::units::counted;
use itertools::Itertools;
use jiff::Timestamp;

use super::people::{merged, pair_up};
use super::store::{self, Index, Lateness, Student, Version, is_from_team, joint_id};
use super::terms::exception;
use boardjudge_base::terminal;

const SECONDS_A_DAY: u64 = 86_400;

/// An entrant, with what the index holds for it.
#[derive(Default)]
pub(super) struct Owner {
    pub(super) entrant: Entrant,
    /// The indices of its versions, oldest first.
    pub(super) versions: Vec<usize>,
    /// The index of the one to judge.
    counts: Option<usize>,
    /// Its members who are on no roster.
    pub(super) unlisted: Vec<Person>,
}

/// Each imported or listed entrant, with the file or folder to judge, if there is one.
pub(crate) fn imported(contest: &Path, terms: &CourseTerms) -> Result<Vec<(Entrant, Option<PathBuf>)>> {
    let index = Index::read(contest)?;
    let owners = of_index(&index, terms);
    warn_of_unknown_times(&owners, terms);
    let with_path = |owner: Owner| {
        let path = owner.counts.map(|at| contest.join(store::FOLDER).join(&index.versions[at].path));
        if let Some(path) = &path {
            ensure!(path.exists(), "{} was imported, and is gone; restore it", path.display());
        }
        Ok((owner.entrant, path))
    };
    owners.into_iter().map(with_path).collect()
}

pub(super) fn warn_of_unknown_times(owners: &[Owner], terms: &CourseTerms) {
    let undated = owners.iter().filter(|owner| owner.counts.is_some() && !owner.entrant.lateness_known).count();
    if undated > 0 && (terms.deadline.is_some() || terms.late != LateRule::Accept) {
        terminal::warn(format!(
            "nothing tells when {} came, so none of them is late; import Moodle's grading worksheet, or a roster with a \
             column `submitted`, with --roster",
            counted(undated as u64, "hand-in")
        ));
    }
}

pub(super) fn of_index(index: &Index, terms: &CourseTerms) -> Vec<Owner> {
    let team_named = |version: &Version| {
        let mut names = index.students.iter().flat_map(|student| [&student.team, &student.group]).flatten();
        names.find(|team| is_from_team(&version.senders, team))
    };
    let teams = index.versions.iter().map(team_named).collect_vec();
    let (class, unlisted) = class(index, &teams);
    let team_of = |student: &Student| {
        let group = student.group.clone().filter(|group| teams.contains(&Some(group)));
        student.team.clone().filter(|team| !team.is_empty()).or(group)
    };
    let place: BTreeMap<&str, usize> = class.iter().enumerate().map(|(at, one)| (&*one.person.id, at)).collect();

    // Each student belongs to one entrant: the team on the roster, or else the senders of their last hand-in.
    let mut belongs: Vec<String> = class.iter().map(|one| team_of(one).unwrap_or(one.person.id.clone())).collect();
    let mut versions: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for at in in_order((0..index.versions.len()).collect(), &index.versions) {
        let senders = &index.versions[at].senders;
        let members = senders.iter().filter(|_| teams[at].is_none()).map(|sender| place[&*sender.id]).collect_vec();
        let team = teams[at].cloned().or(members.iter().find_map(|&member| team_of(&class[member])));
        let id = team.unwrap_or_else(|| joint_id(senders));
        for &member in members.iter().filter(|&&member| team_of(&class[member]).is_none()) {
            belongs[member].clone_from(&id);
        }
        versions.entry(id).or_default().push(at);
    }

    let groups = belongs.into_iter().zip(&class).into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
    let owner = |(id, students): (String, Vec<&Student>)| {
        let members = students.iter().map(|student| student.person.clone()).collect_vec();
        let unlisted = members.iter().filter(|member| unlisted.contains(&member.id)).cloned().collect();
        let versions = in_order(versions.remove(&id).unwrap_or_default(), &index.versions);
        let mut entrant = Entrant::new(id, "", members);
        (entrant.owner, entrant.aliased) = public_name(&students, students.iter().find_map(|one| team_of(one)));
        let mut owner = Owner { entrant, versions, unlisted, ..Owner::default() };
        owner.choose(&index.versions, terms);
        owner
    };
    groups.map(owner).collect()
}

/// The roster and all who handed in, each once, and the IDs of those who are not on the roster.
///
/// Whoever handed in keeps the course system's ID, which its gradebook has too.
fn class(index: &Index, teams: &[Option<&String>]) -> (Vec<Student>, Vec<String>) {
    let personal = index.versions.iter().zip(teams).rev().filter(|(_, team)| team.is_none());
    let senders = personal.flat_map(|(version, _)| &version.senders).unique_by(|sender| &sender.id).collect_vec();
    let (mut class, mut unlisted) = (index.students.clone(), Vec::new());
    let pairs = pair_up(&senders, &index.students.iter().map(|student| &student.person).collect_vec());
    for (sender, at) in senders.into_iter().zip(pairs) {
        if let Some(at) = at {
            class[at].person = merged(sender, &class[at].person);
        } else {
            unlisted.push(sender.id.clone());
            class.push(Student { person: sender.clone(), team: None, alias: None, group: None });
        }
    }
    (class, unlisted)
}

/// By time or by Canvas's numbers, if all have them, and otherwise in the order of import.
fn in_order(mut indices: Vec<usize>, versions: &[Version]) -> Vec<usize> {
    let timed = indices.iter().all(|&at| versions[at].time.is_some());
    let numbered = indices.iter().all(|&at| versions[at].file_id.is_some());
    indices.sort_by_key(|&at| (versions[at].time.filter(|_| timed), versions[at].file_id.filter(|_| numbered), at));
    indices
}

/// What public pages call these students, and whether it hides a real name.
fn public_name(students: &[&Student], team: Option<String>) -> (String, bool) {
    let alias = |student: &&Student| student.alias.clone().filter(|alias| !alias.is_empty());
    let aliases = students.iter().filter_map(alias).unique().collect_vec();
    match (team, &aliases[..]) {
        (Some(_), [only]) => (only.clone(), true),
        (Some(team), _) => (team, true),
        (None, _) => {
            let names = students.iter().map(|student| alias(student).unwrap_or(student.person.name.clone()));
            (names.unique().join(" + "), !aliases.is_empty())
        }
    }
}

impl Owner {
    /// The last version counts, or the last that was on time if late work is refused.
    fn choose(&mut self, all: &[Version], terms: &CourseTerms) {
        let entrant = &mut self.entrant;
        entrant.extension = exception(&terms.extensions, entrant).cloned();
        let [deadline, extension] = [&terms.deadline, &entrant.extension].map(|time| time.as_ref()?.parse().ok());
        let own = self.versions.iter().map(|&at| &all[at]).collect_vec();
        // Sending the same files again, as to correct a name in the course system, makes nobody late.
        let days = |version: &Version| {
            let same = own.iter().filter(|other| other.sha256 == version.sha256);
            same.map(|same| days_late(same, deadline, extension, terms.grace_minutes)).min().unwrap_or(0)
        };
        let allowed = own.iter().rposition(|version| terms.late != LateRule::Refuse || days(version) == 0);
        let Some(shown) = allowed.or(own.len().checked_sub(1)) else { return };
        let version = own[shown];
        entrant.version = Some((shown + 1, own.len()));
        entrant.handed_in = version.handed_in().map(|time| time.to_string());
        entrant.days_late = days(version);
        entrant.lateness_known = version.time.is_some() || version.lateness != Lateness::Unknown;
        self.counts = allowed.map(|at| self.versions[at]);
        if allowed.is_none() {
            entrant.participation = Participation::TooLate;
        }
    }
}

/// A time is set against the deadline. Without one of the two, the course system's own mark decides.
fn days_late(version: &Version, deadline: Option<Timestamp>, extension: Option<Timestamp>, grace_minutes: u32) -> u32 {
    let [deadline, extension] = [deadline, extension].map(|time| time.map(Timestamp::as_second));
    let seconds = match (version.time.zip(extension.or(deadline)), version.lateness, extension) {
        (Some((time, due)), ..) => time.saturating_sub(due),
        (None, Lateness::BySeconds(seconds), None) => seconds,
        (None, Lateness::BySeconds(seconds), Some(until)) => deadline.map_or(0, |due| seconds - (until - due)),
        (None, Lateness::Late, None) => return 1,
        (None, ..) => 0,
    };
    let seconds = u64::try_from(seconds.saturating_sub(i64::from(grace_minutes) * 60)).unwrap_or(0);
    u32::try_from(seconds.div_ceil(SECONDS_A_DAY)).unwrap_or(u32::MAX)
}
