//! Works out from the index who the entrants are, what public pages call them, and which versions are theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardjudge_reports::record::{Course, CourseTerms, Entrant, Participation, Person};
use itertools::Itertools;

use super::class::{Class, Source};
use super::counting::{Counting, Obstacle};
use super::index::{self, Index, Origin, Student, joint_id};
use super::lateness::Calendar;
use super::people::{could_be_one, described, has_name};
use super::{aliases, exceptions, order, spelling, store};

/// An entrant, with what the index holds for it.
#[derive(Default)]
pub(super) struct Owner {
    pub(super) entrant: Entrant,
    /// The places of its versions in the index, oldest first.
    pub(super) versions: Vec<usize>,
    /// The places of its members in the class.
    pub(super) students: Vec<usize>,
    pub(super) counting: Counting,
    /// Its members who are on no roster.
    pub(super) unlisted: Vec<Person>,
}

/// An imported or listed entrant.
pub(crate) struct Imported {
    pub(crate) entrant: Entrant,
    /// The file or folder to judge, if there is one.
    pub(crate) path: Option<PathBuf>,
    /// Why its work cannot be judged, unless a file in `entries/` replaces it.
    pub(crate) obstacle: Option<String>,
    /// Whether even its lateness is open until the obstacle is gone.
    pub(crate) lateness_depends_on_obstacle: bool,
    /// Whether work came after a file in `entries/` had replaced its hand-in.
    pub(crate) follows_replacement: bool,
}

/// Who hands in together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Team(String),
    Students(Vec<usize>),
}

pub(crate) fn imported(contest: &Path, terms: &CourseTerms) -> Result<Vec<Imported>> {
    let index = Index::read(contest)?;
    let with_path = |Owner { entrant, counting, .. }: Owner| {
        let version = counting.judged.map(|at| &index.versions[at]);
        let follows_replacement = version.is_some_and(|version| version.follows_replacement);
        let lateness_depends_on_obstacle =
            counting.penalties_differ && matches!(counting.obstacle, Some(Obstacle::Order | Obstacle::Senders(_)));
        let mut obstacle = counting.obstacle.map(|obstacle| obstacle.message(&entrant.id));
        let mut path = None;
        if let Some(version) = version.filter(|_| obstacle.is_none()) {
            path = store::intact(contest, version)?;
            let damaged = Obstacle::Damaged(Path::new(index::FOLDER).join(version.folder()));
            obstacle = path.is_none().then(|| damaged.message(&entrant.id));
        }
        Ok(Imported { entrant, path, obstacle, lateness_depends_on_obstacle, follows_replacement })
    };
    of_index(&index, terms).into_iter().map(with_path).collect()
}

/// Whether some work was handed in, and cannot be judged until the organiser settles something.
pub(crate) fn leaves_work_out(course: &Course) -> bool {
    course.entrants.iter().any(|entrant| entrant.held.is_some() && entrant.participation == Participation::Missing)
}

/// In the order of their IDs.
pub(super) fn of_index(index: &Index, terms: &CourseTerms) -> Vec<Owner> {
    let class = Class::of(index);
    let mut owners = group(index, &class);
    name_publicly(&mut owners, &class, &index.alias_key);
    let extensions = exceptions::assign(&terms.extensions, owners.iter().map(|owner| &owner.entrant));
    let calendar = Calendar::new(terms, &index.versions);
    let has_roster = index.has_roster();
    for (owner, extension) in owners.iter_mut().zip(extensions) {
        if has_roster && !owner.unlisted.is_empty() {
            owner.entrant.notes.push("not on the roster".to_owned());
        }
        owner.entrant.notes.extend(canvas_group(owner, index, &class));
        let is_awaited = owner.students.iter().any(|&student| class.students[student].awaited.is_some());
        let rivals = rival_senders(owner, index, &class);
        owner.count(&index.versions, &calendar, terms.late, extension, rivals);
        if is_awaited && !owner.versions.is_empty() {
            let hold = "the worksheet shows a later change than any imported version; download the hand-ins again, and \
                        import them, or say which version counts with `import --use`";
            owner.entrant.held = Some(hold.to_owned());
        } else if is_awaited {
            owner.entrant.notes.push("the class list shows a hand-in, but no files of it were imported".to_owned());
        }
        if let Some(doubt) = owner.students.iter().find_map(|student| class.doubts.get(student)) {
            owner.counting.obstacle = Some(Obstacle::Owner(doubt.clone()));
        }
    }
    owners.sort_by(|a, b| a.entrant.id.cmp(&b.entrant.id));
    owners
}

/// Each student belongs to one entrant: the team on the roster, or else the senders of their last hand-in.
fn group(index: &Index, class: &Class) -> Vec<Owner> {
    let teams = (0..class.students.len()).map(|student| class.team_of(student)).collect_vec();
    let party_of = |source: &Source| match source {
        Source::Team(name) => Party::Team(name.clone()),
        Source::Students(senders) => match senders.iter().find_map(|&sender| teams[sender]) {
            Some(team) => Party::Team(team.clone()),
            None => Party::Students(senders.iter().copied().sorted().dedup().collect()),
        },
    };
    let parties = class.sources.iter().map(party_of).collect_vec();
    let mut sent = vec![Vec::new(); class.students.len()];
    let mut versions: BTreeMap<&Party, Vec<usize>> = BTreeMap::new();
    for (at, source) in class.sources.iter().enumerate() {
        versions.entry(&parties[at]).or_default().push(at);
        if let Source::Students(senders) = source {
            senders.iter().for_each(|&sender| sent[sender].push(at));
        }
    }
    let mut members: BTreeMap<Party, Vec<usize>> = BTreeMap::new();
    for (student, team) in teams.iter().enumerate() {
        let by_work = || order::sorted(&index.versions, &sent[student]).last().map(|&at| parties[at].clone());
        let party = team.map(|team| Party::Team(team.clone())).or_else(by_work);
        members.entry(party.unwrap_or(Party::Students(vec![student]))).or_default().push(student);
    }
    let person = |&student: &usize| &class.students[student].person;
    let ids: BTreeMap<String, usize> = class.students.iter().map(|one| one.person.id.to_lowercase()).zip(0..).collect();
    let owner = |(party, students): (Party, Vec<usize>)| {
        let is_a_students = |name: &String| ids.get(&name.to_lowercase()).is_some_and(|at| !students.contains(at));
        let id = match &party {
            Party::Team(name) if is_a_students(name) => format!("team {name}"),
            Party::Team(name) => name.clone(),
            Party::Students(senders) => joint_id(senders.iter().map(person)),
        };
        Owner {
            entrant: Entrant::new(id, "", students.iter().map(person).cloned().collect()),
            versions: order::sorted(&index.versions, versions.get(&party).map_or(&[], Vec::as_slice)),
            unlisted: students.iter().filter(|&&student| student >= class.listed).map(person).cloned().collect(),
            students,
            counting: Counting::default(),
        }
    };
    members.into_iter().map(owner).collect()
}

/// A name that the organiser chose, or else a generated one. Those who handed in first get theirs first, so that a
/// newcomer changes nobody's.
fn name_publicly(owners: &mut [Owner], class: &Class, key: &str) {
    for owner in owners.iter_mut() {
        let students = owner.students.iter().map(|&student| &class.students[student]).collect_vec();
        owner.entrant.owner = chosen_name(&students).unwrap_or_default();
        owner.entrant.aliased = true;
    }
    let mut taken: BTreeSet<String> = owners.iter().map(|owner| owner.entrant.owner.clone()).collect();
    let unnamed = owners.iter_mut().filter(|owner| owner.entrant.owner.is_empty());
    for owner in unnamed.sorted_by_key(|owner| owner.versions.iter().min().copied().unwrap_or(usize::MAX)) {
        owner.entrant.owner = aliases::generate(key, &owner.entrant.id, &mut taken);
    }
}

/// The members' aliases, or the team's name from the organiser's own roster, unless that names a member.
fn chosen_name(students: &[&Student]) -> Option<String> {
    let alias = |student: &&Student| student.alias.clone().filter(|alias| !alias.is_empty());
    let aliases = students.iter().filter_map(alias).unique().collect_vec();
    let names_a_member = |team: &String| {
        let mut people = students.iter().map(|student| &student.person);
        people.any(|person| person.has_id(team) || (has_name(person) && spelling::are_alike(team, &person.name)))
    };
    let team = students.iter().filter(|student| !student.hides_team).find_map(|student| student.team.clone());
    match (team.filter(|team| !team.is_empty() && !names_a_member(team)), &aliases[..]) {
        (_, [only]) => Some(only.clone()),
        (Some(team), _) => Some(team),
        (None, aliases) => Some(aliases.join(" + ")).filter(|joined| !joined.is_empty()),
    }
}

/// Two senders of the entrant's versions who may be different people: they have one ID and unlike names, or they are
/// two of Moodle's IDs and one of them was taken for the team.
fn rival_senders(owner: &Owner, index: &Index, class: &Class) -> Option<String> {
    let are_rivals = |&(&this, &that): &(&usize, &usize)| {
        let [ours, theirs] = [this, that].map(|at| &index.versions[at].senders[0]);
        let is_moodle = [this, that].iter().all(|&at| index.versions[at].origin == Origin::Moodle);
        let is_by_name = [this, that].iter().any(|&at| matches!(class.sources[at], Source::Team(_)));
        if ours.id == theirs.id { !could_be_one(ours, theirs) } else { is_moodle && is_by_name }
    };
    let imported = owner.versions.iter().filter(|&&at| index.versions[at].uploader.is_none());
    let (&this, &that) = imported.tuple_combinations().find(are_rivals)?;
    Some([this, that].map(|at| described(&index.versions[at].senders[0])).join(" and from "))
}

/// Canvas gives a group's work under one member's ID, and the other members look as if they had sent nothing.
fn canvas_group(owner: &Owner, index: &Index, class: &Class) -> Option<String> {
    let version = &index.versions[*owner.versions.last()?];
    let sender = &version.senders[0];
    let [student] = owner.students[..] else { return None };
    (version.origin == Origin::Canvas && !could_be_one(sender, &class.students[student].person)).then(|| {
        format!("sent under the name {}; if that is a group, import Canvas's group export with --roster", sender.name)
    })
}
