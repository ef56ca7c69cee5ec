//! Adds downloads, class lists and choices of versions to a contest's `handins/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_base::provenance;
use boardjudge_entry::names;
use boardjudge_reports::record::CourseTerms;
use boardjudge_reports::text::listed;
use itertools::Itertools;
use rayon::prelude::*;

use super::ENTRIES;
use super::class::Class;
use super::class_list::ClassList;
use super::download::{Download, Hints};
use super::entrants::{self, Owner};
use super::import_report::Report;
use super::index::{Index, Student, joint_id};
use super::people::{described, merged, pair_up};
use super::store::{Digested, GIT_ATTRIBUTES, HandIn, Novelty, Received, Store};
use super::{arrivals, exceptions, lateness};

/// How many IDs a message shows.
const EXAMPLES: usize = 3;

/// What to import.
pub(crate) struct Request<'a> {
    pub(crate) downloads: &'a [PathBuf],
    pub(crate) rosters: &'a [PathBuf],
    pub(crate) assignment: Option<&'a str>,
    /// Pairs of an ID and the number of the version that is to count.
    pub(crate) choices: &'a [(String, usize)],
}

/// Everything is read and checked before anything is written.
pub(crate) fn import(contest: &Path, terms: &CourseTerms, request: &Request) -> Result<Report> {
    let lists: Vec<ClassList> = request.rosters.iter().map(|path| ClassList::read(path)).try_collect()?;
    let mut store = Store::open(contest)?;
    let known = store.index.versions.len();
    let mut rows = Vec::new();
    for list in &lists {
        for (student, listing) in enrol(&mut store.index.students, list)?.into_iter().zip(&list.listings) {
            rows.extend(list.arrival(listing)?.map(|arrival| (student, arrival)));
        }
    }
    let assignment = request.assignment.or(store.index.assignment.as_deref());
    let hints = Hints::new(&store.index, assignment, terms.deadline.as_deref().and_then(lateness::seconds));
    let downloads: Vec<Download> = request.downloads.iter().map(|path| Download::open(path, &hints)).try_collect()?;
    let received: Vec<Vec<Received>> = downloads.iter().map(|download| receive(&mut store, download)).try_collect()?;
    check_against_roster(&store.index, request, &received, known)?;
    let received = received.concat();
    arrivals::attach(&mut store.index, rows, &received);
    note_replacements(contest, &mut store.index, terms, known);
    let mut chosen = Vec::new();
    for (id, number) in request.choices {
        chosen.push(choose(&mut store.index, terms, id, *number).with_context(|| format!("--use {id}={number}"))?);
    }
    let index = store.commit()?;
    let attributes = contest.join(GIT_ATTRIBUTES.0);
    if !attributes.exists() {
        fs::write(&attributes, GIT_ATTRIBUTES.1).with_context(|| format!("cannot write {}", attributes.display()))?;
    }
    let unchanged = received.iter().filter(|one| one.novelty != Novelty::New).count();
    let unplaced = downloads.into_iter().flat_map(|download| download.unplaced).collect();
    Ok(Report::new(&index, terms, known, &chosen, unchanged, unplaced))
}

/// Adds a list to the class, and returns each row's place in it. Its columns replace what earlier lists said, and
/// nobody is removed.
fn enrol(students: &mut Vec<Student>, list: &ClassList) -> Result<Vec<usize>> {
    let listed = list.listings.iter().map(|listing| &listing.student.person).collect_vec();
    let known = students.iter().map(|student| &student.person).collect_vec();
    // Moodle numbers its participants anew for each assignment, so on another list the same number is anyone's.
    let pairs = pair_up(&listed, &known, |_, old| students[old].is_participant == list.is_worksheet());
    for (listing, _) in list.listings.iter().zip(&pairs).filter(|(_, paired)| paired.is_none()) {
        let new = &listing.student.person;
        let mut holders = known.iter().enumerate().filter(|(_, old)| old.id.eq_ignore_ascii_case(&new.id));
        if let Some((_, old)) =
            holders.find(|(at, old)| !pairs.contains(&Some(*at)) && (old.email.is_empty() || new.email.is_empty()))
        {
            let message = format!(
                "{} has the ID that another list gave to {}; correct the name, or give both lists a column `email`",
                described(new),
                old.name
            );
            bail!(list.sheet.error_at(&list.sheet.rows[listing.row], message));
        }
    }
    let place = |(new, paired): (Student, Option<usize>)| {
        let Some(at) = paired else {
            students.push(new);
            return students.len() - 1;
        };
        let old = std::mem::take(&mut students[at]);
        students[at] = Student {
            person: merged(&old.person, &new.person),
            hides_team: if new.team.is_some() { new.hides_team } else { old.hides_team },
            team: new.team.or(old.team),
            alias: new.alias.or(old.alias),
            group: new.group.or(old.group),
            is_participant: new.is_participant || old.is_participant,
            awaited: old.awaited,
            joined_as: old.joined_as,
        };
        at
    };
    Ok(list.listings.iter().map(|listing| listing.student.clone()).zip(pairs).map(place).collect())
}

fn receive(store: &mut Store, download: &Download) -> Result<Vec<Received>> {
    let works: Vec<Digested> = download.hand_ins.par_iter().map(HandIn::digested).collect::<Result<_>>()?;
    let content = content_digest(&works)?;
    // A copy of a folder has new dates, so only its content tells that it was seen. An archive has its dates inside.
    let is_seen = store.index.downloads.contains(download.sha256.as_ref().unwrap_or(&content));
    let receive = |work: &Digested| {
        // With nothing newer to undo, a later download of the same files only confirms them.
        let known = is_seen.then(|| store.recognise(work)).flatten().filter(|known| !store.is_newest(known.at, work));
        known.unwrap_or_else(|| store.add(work))
    };
    let received = works.iter().map(receive).collect();
    for digest in download.sha256.iter().cloned().chain([content]) {
        if !store.index.downloads.contains(&digest) {
            store.index.downloads.push(digest);
        }
    }
    store.index.assignment = download.assignment.clone().or(store.index.assignment.take());
    Ok(received)
}

/// Of who sent what and when, whatever the dates of the files.
fn content_digest(works: &[Digested]) -> Result<String> {
    let facts = works.iter().map(|Digested { hand_in, sha256, .. }| {
        (joint_id(&hand_in.senders), sha256, hand_in.time, hand_in.local_time, hand_in.file_id)
    });
    provenance::digest(&facts.sorted().collect_vec())
}

/// A download in which nobody is on the roster has been misread, or belongs to another class.
fn check_against_roster(index: &Index, request: &Request, received: &[Vec<Received>], known: usize) -> Result<()> {
    if !index.has_roster() {
        return Ok(());
    }
    let class = Class::of(index);
    let refusal = |what: String, versions: &[usize]| {
        let senders = versions.iter().map(|&at| described(&index.versions[at].senders[0])).unique();
        let students = index.students.iter().map(|student| described(&student.person));
        format!(
            "{what}: the hand-ins are from {}, and the roster has {}; give the course system's own class list with \
             --roster, or add these IDs to yours",
            listed(senders.take(EXAMPLES)),
            listed(students.take(EXAMPLES)),
        )
    };
    for (path, received) in request.downloads.iter().zip(received) {
        let versions = received.iter().map(|one| one.at).collect_vec();
        let is_familiar = |&at: &usize| class.is_on_roster(at) || class.sources[..known].contains(&class.sources[at]);
        let what = format!("{} matches nobody on the roster", path.display());
        ensure!(versions.iter().any(is_familiar), refusal(what, &versions));
    }
    let all = (0..index.versions.len()).collect_vec();
    if let Some(roster) = request.rosters.last().filter(|_| !all.is_empty()) {
        let what = format!("{} matches nobody who has handed in", roster.display());
        ensure!(all.iter().any(|&at| class.is_on_roster(at)), refusal(what, &all));
    }
    Ok(())
}

/// Marks the new versions of those whose earlier work has a replacement in `entries/`.
pub(super) fn note_replacements(contest: &Path, index: &mut Index, terms: &CourseTerms, known: usize) {
    let files = fs::read_dir(contest.join(ENTRIES)).into_iter().flatten().flatten().collect_vec();
    if files.is_empty() {
        return;
    }
    let owners = entrants::of_index(index, terms);
    let entrants = owners.iter().map(|owner| &owner.entrant).collect_vec();
    for replaced in files.iter().filter_map(|file| exceptions::find(&names::of_path(&file.path()), &entrants)) {
        for &at in owners[replaced].versions.iter().filter(|&&at| at >= known) {
            index.versions[at].follows_replacement = true;
        }
    }
}

/// Makes one of an entrant's versions count, and returns its place in the index.
fn choose(index: &mut Index, terms: &CourseTerms, id: &str, number: usize) -> Result<usize> {
    let owners = entrants::of_index(index, terms);
    let found = exceptions::find(id, &owners.iter().map(|owner| &owner.entrant).collect_vec());
    let Owner { versions, students, counting, .. } =
        &owners[found.with_context(|| format!("{id} is no entrant; use an ID that `import` or `grades` shows"))?];
    ensure!(!versions.is_empty(), "{id} has handed in nothing");
    let at = number.checked_sub(1).and_then(|place| versions.get(place).copied());
    let at = at.with_context(|| format!("the versions of {id} are numbered from 1 to {}", versions.len()))?;
    ensure!(!index.versions[at].is_too_large, "that version was too large to keep; put its sources in {ENTRIES}/");
    ensure!(!counting.refused.contains(&at), "that version was late, and late work is refused; give {id} an extension");
    versions.iter().for_each(|&other| index.versions[other].chosen_among = None);
    index.versions[at].chosen_among = Some(index.versions.len());
    index.versions[at].follows_replacement = false;
    for &student in students {
        if let Some(student) = index.students.get_mut(student) {
            student.awaited = None;
        }
    }
    Ok(at)
}
