//! Reading a run folder. Boards and answers are checked against the record's hashes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_datasets::answers::Answers;
use boardjudge_datasets::{Dataset, text};
use boardjudge_reports::record::{Contest, Entry, Record, StoredFile};
use boardjudge_solvers::Verdict;

use super::{BOARDS, RECORD};
use crate::output::RunFolder;
use boardjudge_base::provenance::sha256;

const LARGEST_RECORD_MB: u64 = 256;

/// A record, with the folder that holds its files.
pub struct Saved {
    pub run: Record,
    pub folder: PathBuf,
    /// The SHA-256 of the record's file.
    pub sha256: String,
}

impl Saved {
    /// Reads the record of a run, given its folder or its `run.json`.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(RECORD) } else { path.to_owned() };
        if !file.exists() && path.join("run").join(RECORD).exists() {
            bail!("{} is not a run folder, but holds one; name {}", path.display(), path.join("run").display());
        }
        let read = || -> io::Result<Vec<u8>> {
            let (source, mut bytes) = (File::open(&file)?, Vec::new());
            if source.metadata()?.len() <= LARGEST_RECORD_MB << 20 {
                source.take(LARGEST_RECORD_MB << 20).read_to_end(&mut bytes)?;
                return Ok(bytes);
            }
            Err(io::Error::other(format!("it is over {LARGEST_RECORD_MB} MB")))
        };
        let bytes = read().with_context(|| {
            format!("cannot read {} (name a run folder, as written by --out, or its {RECORD})", file.display())
        })?;
        let run = Record::from_json(&text::decode(&bytes)).with_context(|| format!("cannot use {}", file.display()))?;
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(Self { run, folder: folder.to_owned(), sha256: sha256(bytes) })
    }

    /// Whether `folder` is this run's own, under any name.
    pub fn is_in(&self, folder: &Path) -> bool {
        fs::canonicalize(folder).is_ok_and(|other| fs::canonicalize(&self.folder).is_ok_and(|own| own == other))
    }

    /// Whether the run is a contest whose boards are not to be seen.
    pub fn is_secret(&self) -> bool {
        self.run.contest.as_ref().is_some_and(|contest| contest.secret)
    }

    /// Whether the run has secret boards or personal data, so that only its public pages are for other users.
    pub fn is_private(&self) -> bool {
        self.is_secret() || self.run.course.is_some()
    }

    /// Whether `report --reveal` wrote it.
    pub fn is_public_copy(&self) -> bool {
        self.run.contest.as_ref().is_some_and(|contest| contest.public_copy_of.is_some())
    }

    pub fn contest(&self) -> Result<&Contest> {
        let Self { run, folder, .. } = self;
        run.contest.as_ref().with_context(|| {
            format!(
                "{} is a run of {} and has no entries; name a run of judge, score or demo",
                folder.display(),
                run.command
            )
        })
    }

    pub fn boards(&self) -> Result<Dataset> {
        self.boards_in(&self.folder.join(BOARDS))
    }

    pub(super) fn boards_in(&self, file: &Path) -> Result<Dataset> {
        let Self { run, folder, .. } = self;
        let dataset = Dataset::from_crlf(&checked(file, &run.dataset.sha256)?);
        if dataset.len() as u64 != run.dataset.boards {
            bail!(
                "{} miscounts the lines of {BOARDS}; restore it, or make the run again",
                folder.join(RECORD).display()
            );
        }
        Ok(dataset)
    }

    /// Copies the answer files under the names that the record has for them.
    pub fn copy_answers(&self, to: &RunFolder) -> Result<()> {
        self.run.answer_files().try_for_each(|file| to.write_by_digest(&file.path, self.stored(file)?))
    }

    pub fn check_answers(&self) -> Result<()> {
        self.run.answer_files().try_for_each(|file| self.stored(file).map(drop))
    }

    pub fn answers(&self, entry: &Entry) -> Result<Vec<Option<Verdict>>> {
        let bytes = entry.answers.as_ref().map(|file| self.stored(file)).transpose()?;
        Ok(Answers::read(&bytes.unwrap_or_default(), self.run.dataset.boards as usize).letters)
    }

    fn stored(&self, file: &StoredFile) -> Result<Vec<u8>> {
        checked(&self.folder.join(&file.path), &file.sha256)
    }
}

fn checked(path: &Path, recorded: &str) -> Result<Vec<u8>> {
    let read =
        if path.exists() && !path.is_file() { Err(io::Error::other("it is not a file")) } else { fs::read(path) };
    let bytes = read.with_context(|| format!("cannot read {} (the whole run folder is needed)", path.display()))?;
    let found = sha256(&bytes);
    if found != recorded {
        bail!(
            "{} has changed since the run: its SHA-256 hash is {found}, and {RECORD} has {recorded}; restore the \
             original, with its line endings",
            path.display()
        );
    }
    Ok(bytes)
}
