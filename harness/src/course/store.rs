//! The folder `handins/` of a contest: every imported version as it was delivered, and an index of them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::Person;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(super) const FOLDER: &str = "handins";
pub(super) const INDEX: &str = "index.json";

/// The version of the index that this release reads and writes.
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    format: u32,
    /// Everyone on any roster so far.
    pub(super) students: Vec<Student>,
    /// In the order of their import.
    pub(super) versions: Vec<Version>,
    /// The SHA-256 of each archive imported, so that an old one cannot undo a resubmission.
    pub(super) downloads: Vec<String>,
    /// What the names of GitHub Classroom's clones start with.
    pub(super) assignment: Option<String>,
}

/// A field is absent if no roster has had its column.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Student {
    pub(super) person: Person,
    pub(super) team: Option<String>,
    pub(super) alias: Option<String>,
    /// Moodle's group, which is a team only if something is handed in under its name.
    pub(super) group: Option<String>,
}

/// One hand-in.
#[derive(Serialize, Deserialize)]
pub(super) struct Version {
    /// As the course system names them. There is at least one.
    pub(super) senders: Vec<Person>,
    /// The folder of its files, or its only file, inside `handins/`.
    pub(super) path: PathBuf,
    /// Of its files' names and bytes.
    pub(super) sha256: String,
    pub(super) is_empty: bool,
    /// In seconds from 1970, if the download or a roster tells.
    pub(super) time: Option<i64>,
    /// Canvas numbers files as they come.
    pub(super) file_id: Option<u64>,
    pub(super) lateness: Lateness,
}

/// What the course system says, by its own deadline.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Lateness {
    #[default]
    Unknown,
    OnTime,
    Late,
    BySeconds(i64),
}

impl Index {
    /// An empty one if nothing has been imported.
    pub(super) fn read(contest: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let path = contest.join(FOLDER).join(INDEX);
        let (shown, bytes) = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { format: FORMAT, ..Self::default() }),
            bytes => (path.display(), bytes.with_context(|| format!("cannot read {}", path.display()))?),
        };
        let damaged =
            || format!("{shown} is damaged; restore it, or move {FOLDER}/ away and import each download again");
        let Head { format } = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(format <= FORMAT, "{shown} has format {format}, which needs a later boardjudge");
        let index: Self = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(index.versions.iter().all(|version| !version.senders.is_empty()), damaged());
        Ok(index)
    }
}

impl Version {
    pub(super) fn handed_in(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.time?).ok()
    }
}

/// The ID of whoever hands in together.
pub(super) fn joint_id(senders: &[Person]) -> String {
    let mut ids: Vec<&str> = senders.iter().map(|sender| sender.id.as_str()).collect();
    ids.sort_unstable();
    ids.join("+")
}

/// Whether a hand-in bears this team's name. Moodle writes spaces for underscores, and GitHub hyphens for spaces.
pub(super) fn is_from_team(senders: &[Person], team: &str) -> bool {
    let words = |name: &str| name.to_lowercase().replace(['_', '-'], " ");
    matches!(senders, [sender] if !team.is_empty() && words(&sender.name) == words(team))
}
