//! Where the live server adds uploads and newcomers to the store.
//!
//! The desk keeps the index in memory, and reads it again only if an import has changed it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::{CourseTerms, Person};
use itertools::Itertools;
use jiff::Timestamp;

use super::dates::{DateSource, FileDate};
use super::import::note_replacements;
use super::index::{self, Index, Origin, Student};
use super::roll::Roll;
use super::store::{HandIn, Store};

/// Changes whenever a file does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp(Option<(u64, u64, i64, i64)>);

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().map(|found| (found.ino(), found.len(), found.ctime(), found.ctime_nsec())))
    }
}

pub(crate) struct Upload {
    /// The sender's place among the students.
    pub(crate) student: usize,
    /// Each file's name, and where it lies until it is stored.
    pub(crate) files: Vec<(PathBuf, PathBuf)>,
    pub(crate) time: Timestamp,
}

pub(crate) struct Newcomer {
    pub(crate) person: Person,
    pub(crate) address: String,
}

pub(crate) struct Receipt {
    /// Each upload's place in the index.
    pub(crate) places: Vec<usize>,
    /// Whether an import had changed the index since the desk last looked.
    pub(crate) follows_import: bool,
}

pub(crate) struct Desk {
    contest: PathBuf,
    index: Index,
    /// Of the file that `index` equals. It is absent after a failure.
    stamp: Option<Stamp>,
}

impl Desk {
    pub(crate) fn open(contest: &Path) -> Result<Self> {
        let mut desk = Self { contest: contest.to_owned(), index: Index::default(), stamp: None };
        desk.refresh()?;
        Ok(desk)
    }

    fn stamp_now(&self) -> Stamp {
        Stamp::of(&self.contest.join(index::FOLDER).join(index::FILE))
    }

    /// Reads the index if it has changed, and says whether it had.
    pub(crate) fn refresh(&mut self) -> Result<bool> {
        let stamp = Some(self.stamp_now());
        if stamp == self.stamp {
            return Ok(false);
        }
        self.index = Index::read(&self.contest)?;
        self.stamp = stamp;
        Ok(true)
    }

    pub(crate) fn roll(&self, terms: &CourseTerms) -> Roll {
        Roll::of(&self.contest, &self.index, terms)
    }

    /// Stores all or nothing. When it returns, they are on the disk.
    pub(crate) fn receive(
        &mut self,
        terms: &CourseTerms,
        uploads: &[&Upload],
        newcomers: &[&Newcomer],
    ) -> Result<Receipt> {
        let hand_ins: Vec<HandIn> = uploads.iter().map(|upload| self.hand_in(upload)).try_collect()?;
        let mut follows_import = false;
        let contest = self.contest.clone();
        let mut store = Store::open_with(&contest, || {
            follows_import = self.refresh()?;
            self.stamp = None;
            Ok(std::mem::take(&mut self.index))
        })?;
        let known = store.index.versions.len();
        let mut places = Vec::new();
        for (upload, hand_in) in uploads.iter().zip(&hand_ins) {
            let student = store.index.students.get(upload.student);
            ensure!(
                student.is_some_and(|student| student.person.id == hand_in.senders[0].id),
                "the roster was replaced"
            );
            places.push(store.add(&hand_in.digested()?).at);
        }
        for Newcomer { person, address } in newcomers {
            let joined_as = Some(address.clone());
            store.index.students.push(Student { person: person.clone(), joined_as, ..Student::default() });
        }
        note_replacements(&contest, &mut store.index, terms, known);
        store.write()?;
        self.stamp = Some(self.stamp_now());
        self.index = std::mem::take(&mut store.index);
        Ok(Receipt { places, follows_import })
    }

    fn hand_in(&self, Upload { student, files, time }: &Upload) -> Result<HandIn> {
        let Person { id, name, .. } = &self.index.students.get(*student).context("the index cannot be read")?.person;
        Ok(HandIn {
            senders: vec![Person::new(id, name)],
            origin: Origin::Server,
            uploader: Some(*student),
            files: files.clone(),
            time: Some(time.as_second()),
            // This sets it in order with imports that have no time.
            date: time
                .as_nanosecond()
                .try_into()
                .ok()
                .map(|nanoseconds| FileDate { nanoseconds, source: DateSource::Disk }),
            ..HandIn::default()
        })
    }
}
