//! `handins/index.json`: who is in the class, and what is known of each version that was handed in.
//!
//! It holds facts only. Who owns a version, which one counts and how late it was are worked out from them each time,
//! so the order in which they arrived does not matter. Times are in seconds from 1970.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_base::provenance;
use boardjudge_reports::record::Person;
use serde::{Deserialize, Serialize};

use super::dates::{DateSource, FileDate};

pub(super) const FOLDER: &str = "handins";
pub(super) const FILE: &str = "index.json";

/// The version of the index that this release writes.
const FORMAT: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    format: u32,
    /// Whether it was read from format 1.
    #[serde(skip)]
    is_migrated: bool,
    /// The secret from which aliases are made.
    #[serde(default)]
    pub(super) alias_key: String,
    /// Everyone on any roster so far.
    pub(super) students: Vec<Student>,
    /// In the order of their import. None is ever removed, so its place identifies it.
    pub(super) versions: Vec<Version>,
    /// The digests of the downloads so far, so that an old one cannot undo a resubmission.
    pub(super) downloads: Vec<String>,
    /// What the names of the clones start with.
    pub(super) assignment: Option<String>,
}

/// A field is absent if no roster has had its column.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Student {
    pub(super) person: Person,
    pub(super) team: Option<String>,
    /// Whether the team's name is from a course system, where students may have chosen it.
    pub(super) hides_team: bool,
    pub(super) alias: Option<String>,
    /// Moodle's group, which is a team only if something is handed in under its name.
    pub(super) group: Option<String>,
    /// Whether a Moodle worksheet has listed this student.
    pub(super) is_participant: bool,
    /// What a class list says of work that has not been imported yet.
    pub(super) awaited: Option<Arrival>,
    /// For someone who came by the server's join link, the address that they gave, or nothing. It is unproved, so it
    /// identifies nobody.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) joined_as: Option<String>,
}

/// What a class list says of one student's hand-in.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arrival {
    /// From the column `submitted`.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) stated_time: Option<i64>,
    /// Moodle's `Last modified`, on the course system's clock.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) local_time: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) lateness: Lateness,
    /// The end of an extension that was granted in Moodle, on the same clock.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extension: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_draft: bool,
}

/// One hand-in.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Version {
    /// As the course system names them. There is at least one.
    pub(super) senders: Vec<Person>,
    pub(super) origin: Origin,
    /// For an upload to the server, its sender's place among the students.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) uploader: Option<usize>,
    /// The folder of its files, or its only file, inside `handins/`.
    pub(super) path: PathBuf,
    /// Of its files' names and bytes.
    pub(super) sha256: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_empty: bool,
    /// Its files were not kept.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_too_large: bool,
    /// When it came, if the download tells.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) time: Option<i64>,
    #[serde(flatten)]
    pub(super) arrival: Arrival,
    /// A later `local_time`, at which the same files were sent again.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) sent_again: Option<i64>,
    /// Canvas numbers files as they come.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) file_id: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) commit: Option<Commit>,
    /// The date of its newest file, in the latest download that had it.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) date: Option<FileDate>,
    /// If `--use` chose it, how many versions the index had then.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) chosen_among: Option<usize>,
    /// It came when `entries/` already had a replacement for an earlier version.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) follows_replacement: bool,
}

/// The kind of download. Each has IDs of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Origin {
    Moodle,
    Canvas,
    Gradescope,
    Blackboard,
    Clones,
    /// An upload to `serve`.
    Server,
    #[default]
    Plain,
}

/// The commit that a version is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Commit {
    pub(super) id: String,
    /// Its place among the commits that change the work, from 1.
    pub(super) number: usize,
}

/// What the course system says, by its own deadline.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Lateness {
    #[default]
    Unknown,
    OnTime,
    Late,
    /// Cut to two units, such as days and hours.
    BySeconds(i64),
}

impl Index {
    /// An empty one if nothing has been imported.
    pub(super) fn read(contest: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let path = contest.join(FOLDER).join(FILE);
        let shown = path.display();
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { format: FORMAT, ..Self::default() }),
            bytes => bytes.with_context(|| format!("cannot read {shown}"))?,
        };
        let damaged =
            || format!("{shown} is damaged; restore it, or move {FOLDER}/ away and import each download again");
        let Head { format } = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(format <= FORMAT, "{shown} has format {format}, which needs a later boardjudge");
        let mut index: Self = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(index.versions.iter().all(|version| version.is_sound(index.students.len())), damaged());
        if format == 1 {
            index.migrate(&path, &bytes)?;
        }
        Ok(index)
    }

    /// Whether a class list was imported. Those who joined by themselves are on none.
    pub(super) fn has_roster(&self) -> bool {
        self.students.iter().any(|student| student.joined_as.is_none())
    }

    /// Format 1 had no dates, no origins and no key. Its versions keep the order of their import, and all of them came
    /// before the file was last written.
    fn migrate(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.format = FORMAT;
        self.is_migrated = true;
        self.alias_key = provenance::digest(&serde_json::from_slice::<serde_json::Value>(bytes)?)?;
        let written = FileDate::on_disk(path).map(|date| FileDate { source: DateSource::Import, ..date });
        for version in &mut self.versions {
            let Person { id, name, email, .. } = &version.senders[0];
            version.date = written;
            version.origin = match version.file_id {
                Some(_) => Origin::Canvas,
                None if !email.is_empty() => Origin::Gradescope,
                None if id == name => Origin::Clones,
                None if id.bytes().all(|byte| byte.is_ascii_digit()) => Origin::Moodle,
                None => Origin::Gradescope,
            };
        }
        Ok(())
    }
}

impl Version {
    fn is_sound(&self, students: usize) -> bool {
        let is_inside = self.path.components().all(|part| matches!(part, Component::Normal(_)));
        let has_sender = !self.senders.is_empty() && self.uploader.is_none_or(|student| student < students);
        let has_digest = self.sha256.bytes().all(|byte| byte.is_ascii_alphanumeric());
        has_sender && has_digest && is_inside && self.path.components().count() >= 2
    }

    /// When it came, if that is known without a time zone. The roster overrides the download.
    pub(super) fn exact_time(&self) -> Option<i64> {
        self.arrival.stated_time.or(self.time)
    }

    /// The folder of its files, inside `handins/`.
    pub(super) fn folder(&self) -> PathBuf {
        self.path.components().take(2).collect()
    }
}

/// Whether the contest's last import was made by a release that wrote format 1.
pub(crate) fn is_of_an_earlier_release(contest: &Path) -> bool {
    Index::read(contest).is_ok_and(|index| index.is_migrated)
}

/// The ID of whoever hands in together.
pub(super) fn joint_id<'a>(senders: impl IntoIterator<Item = &'a Person>) -> String {
    let mut ids: Vec<&str> = senders.into_iter().map(|sender| sender.id.as_str()).collect();
    ids.sort_unstable();
    ids.join("+")
}

/// The server writes the whole index for each batch of uploads, so what says nothing is left out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
