//! Matches the senders of the stored versions with the students and teams on the roster.

use std::collections::{BTreeMap, BTreeSet};

use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::index::{Index, Origin, Student, Version};
use super::people::{described, has_name, merged, pair_up};
use super::spelling;

/// The roster, and everyone else who handed in.
pub(super) struct Class {
    /// Those of the index come first, in its order. Whoever handed in has the course system's ID, which its gradebook
    /// has too. No two have the same main ID.
    pub(super) students: Vec<Student>,
    /// How many of them are on the roster.
    pub(super) listed: usize,
    /// One for each version of the index.
    pub(super) sources: Vec<Source>,
    /// The senders who could be taken for someone on the roster, each with what would settle it.
    pub(super) doubts: BTreeMap<usize, String>,
}

/// Whose a version is.
#[derive(Clone, PartialEq)]
pub(super) enum Source {
    /// It bears the name of this team or group.
    Team(String),
    Students(Vec<usize>),
}

/// The names of the teams and groups, by two forms that a download may give them.
struct Teams([BTreeMap<String, Vec<String>>; 2]);

impl Class {
    pub(super) fn of(index: &Index) -> Self {
        let mut students = index.students.clone();
        unify_spellings(&mut students);
        let teams = Teams::of(&students);
        let mut class = Self { listed: students.len(), students, sources: Vec::new(), doubts: BTreeMap::new() };
        let mut senders = BTreeSet::new();
        // The server knows who sent an upload.
        let uploads = index.versions.iter().enumerate().filter_map(|(at, version)| Some((at, version.uploader?)));
        let mut sources: BTreeMap<_, _> = uploads.map(|(at, student)| (at, Source::Students(vec![student]))).collect();
        let imported = index.versions.iter().enumerate().filter(|(_, version)| version.uploader.is_none());
        for origin in imported.clone().map(|(_, version)| version.origin).unique() {
            let versions = imported.clone().filter(|(_, version)| version.origin == origin);
            let known = class.identify(origin, versions.clone().map(|(_, version)| version), &teams, &mut senders);
            sources.extend(versions.map(|(at, version)| (at, source_of(version, &known))));
        }
        class.sources = sources.into_values().collect();
        class.make_ids_distinct(&senders);
        class
    }

    /// Finds each sender, by ID in lower case. `seen` has the students who have the ID of a download already.
    fn identify<'a>(
        &mut self,
        origin: Origin,
        versions: impl DoubleEndedIterator<Item = &'a Version>,
        teams: &Teams,
        seen: &mut BTreeSet<usize>,
    ) -> BTreeMap<String, Source> {
        let senders = versions.rev().flat_map(|version| &version.senders);
        let senders = senders.unique_by(|sender| sender.id.to_lowercase()).collect_vec();
        // A Moodle group's number may be anyone's. Canvas gives a group's name with a member's ID.
        let may_differ = |_, student| origin != Origin::Moodle || student >= self.listed;
        let pairs = pair_up(&senders, &self.students.iter().map(|student| &student.person).collect_vec(), may_differ);
        let mut known = BTreeMap::new();
        for (sender, paired) in senders.into_iter().zip(pairs) {
            let named = if origin == Origin::Gradescope { &[] } else { teams.called(&sender.name) };
            let is_group = |&at: &usize| {
                let listed = &self.students[at].person;
                let is_namesake = !has_name(listed) || spelling::are_same(&listed.name, &sender.name);
                origin == Origin::Moodle && !named.is_empty() && !is_namesake
            };
            let source = match (paired.filter(|at| !is_group(at)), named) {
                (Some(at), _) => {
                    let person = &mut self.students[at].person;
                    let is_first = seen.insert(at);
                    *person = if is_first { merged(sender, person) } else { merged(person, &unnamed(sender)) };
                    Source::Students(vec![at])
                }
                (None, [team]) => Source::Team(team.clone()),
                (None, teams) => Source::Students(vec![self.add_stranger(sender, teams, seen)]),
            };
            known.insert(sender.id.to_lowercase(), source);
        }
        known
    }

    /// Adds a sender who is not on the roster. `teams` are those that its name could mean.
    fn add_stranger(&mut self, sender: &Person, teams: &[String], seen: &mut BTreeSet<usize>) -> usize {
        let at = self.students.len();
        let holder = self.students[..self.listed].iter().find(|student| student.person.has_id(&sender.id));
        let mut person = sender.clone();
        if let Some(holder) = holder {
            person.id = described(sender);
            let doubt = format!(
                "it came from {}, but the roster gives that ID to {}; import the course system's own class list with \
                 --roster, or correct the roster",
                described(sender),
                holder.person.name
            );
            self.doubts.insert(at, doubt);
        } else if !teams.is_empty() {
            let doubt = format!("its name could mean {}; rename one, and import again", teams.join(" or "));
            self.doubts.insert(at, doubt);
        }
        self.students.push(Student { person, ..Student::default() });
        seen.insert(at);
        at
    }

    /// One student's number on a roster can be another's ID in the download. Those in `senders` keep theirs.
    fn make_ids_distinct(&mut self, senders: &BTreeSet<usize>) {
        let mut taken = BTreeSet::new();
        for at in (0..self.students.len()).sorted_by_key(|at| !senders.contains(at)) {
            let person = &mut self.students[at].person;
            if !taken.insert(person.id.to_lowercase()) {
                let mut others = person.ids().map(str::to_owned).chain((1..).map(|n| format!("{} ({n})", person.id)));
                let free = others.find(|id| taken.insert(id.to_lowercase())).expect("there is no end of numbers");
                drop(others);
                person.other_ids.push(std::mem::replace(&mut person.id, free));
            }
        }
    }

    /// The team on the roster, or else the group, if something bears its name.
    pub(super) fn team_of(&self, student: usize) -> Option<&String> {
        let Student { team, group, .. } = &self.students[student];
        let has_work =
            |group: &&String| self.sources.iter().any(|source| matches!(source, Source::Team(name) if name == *group));
        team.as_ref().filter(|team| !team.is_empty()).or_else(|| group.as_ref().filter(has_work))
    }

    /// Whether this student sent the version, or is in the team that did.
    pub(super) fn has_sent(&self, student: usize, version: usize) -> bool {
        let Student { team, group, .. } = &self.students[student];
        match &self.sources[version] {
            Source::Team(name) => [team, group].into_iter().flatten().any(|own| own == name),
            Source::Students(senders) => senders.contains(&student),
        }
    }

    pub(super) fn is_on_roster(&self, version: usize) -> bool {
        match &self.sources[version] {
            Source::Team(_) => true,
            Source::Students(senders) => senders.iter().any(|&sender| sender < self.listed),
        }
    }
}

fn unnamed(sender: &Person) -> Person {
    let mut person = sender.clone();
    person.name.clone_from(&sender.id);
    person
}

fn source_of(version: &Version, known: &BTreeMap<String, Source>) -> Source {
    let mut students = Vec::new();
    for sender in &version.senders {
        match &known[&sender.id.to_lowercase()] {
            Source::Students(found) => students.extend(found),
            team => return team.clone(),
        }
    }
    Source::Students(students)
}

/// Teams are typed by hand, and a capital letter or another form of an accent must not split one.
fn unify_spellings(students: &mut [Student]) {
    let mut spellings = BTreeMap::new();
    for name in students.iter_mut().flat_map(|student| [&mut student.team, &mut student.group]).flatten() {
        let first = spellings.entry(spelling::typed(name)).or_insert_with(|| spelling::composed(name));
        name.clone_from(first);
    }
}

impl Teams {
    const FORMS: [fn(&str) -> String; 2] = [spelling::in_file_name, |name| spelling::words(name).concat()];

    fn of(students: &[Student]) -> Self {
        let names = students.iter().flat_map(|student| [&student.team, &student.group]).flatten().unique();
        let names = names.cloned().collect_vec();
        Self(Self::FORMS.map(|form| {
            let forms = names.iter().map(|name| (form(name), name.clone())).filter(|(form, _)| !form.is_empty());
            forms.into_group_map().into_iter().collect()
        }))
    }

    fn called(&self, name: &str) -> &[String] {
        Self::FORMS.iter().zip(&self.0).find_map(|(form, teams)| teams.get(&form(name))).map_or(&[], Vec::as_slice)
    }
}
