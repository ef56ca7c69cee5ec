//! The saved live results, one file for each piece of work. They are a cache: what is missing is measured again.
//!
//! A result's file has two lines of JSON: its [`Summary`], which stays in memory, and its [`Details`].

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use boardjudge_reports::live::{Details, FORMAT, HandedIn, Summary};
use boardjudge_reports::record::{Profile, Status};

use super::folder::Folder;
use super::lock;

const RESULT: &str = ".result";
const PROFILE: &str = ".profile";

pub(super) struct Results {
    folder: Arc<Folder>,
    summaries: Mutex<HashMap<String, Arc<Summary>>>,
    saved: AtomicU64,
}

/// Only one entrant's versions share a key, so nobody learns that another has handed in the same files.
pub(super) fn key_of(version: &HandedIn) -> String {
    format!("{}-{:.32}", version.first_copy, version.sha256)
}

pub(super) fn key_of_pace_setter(name: &str) -> String {
    format!("pace-setter-{name}")
}

pub(super) fn key_of_profile(version: &HandedIn) -> String {
    key_of(version) + PROFILE
}

/// The text of a result's file.
pub(super) fn text(summary: &Summary, details: &Details) -> Result<String> {
    Ok(format!("{}\n{}\n", serde_json::to_string(summary)?, serde_json::to_string(details)?))
}

impl Results {
    /// Work that lacked a toolchain is tried again after a restart, since the organiser may have installed it.
    pub(super) fn load(folder: Arc<Folder>) -> Self {
        let read = |file: fs::DirEntry| {
            let key = file.file_name().to_str()?.strip_suffix(RESULT)?.to_owned();
            let line = BufReader::new(File::open(file.path()).ok()?).lines().next()?.ok()?;
            let summary: Summary = serde_json::from_str(&line).ok()?;
            (summary.format == FORMAT && summary.status != Status::Unavailable).then(|| (key, Arc::new(summary)))
        };
        let summaries = fs::read_dir(folder.results()).into_iter().flatten().flatten().filter_map(read).collect();
        Self { folder, summaries: Mutex::new(summaries), saved: AtomicU64::new(0) }
    }

    /// It grows with each new result.
    pub(super) fn generation(&self) -> u64 {
        self.saved.load(Ordering::SeqCst)
    }

    pub(super) fn summary(&self, key: &str) -> Option<Arc<Summary>> {
        lock(&self.summaries).get(key).cloned()
    }

    pub(super) fn of(&self, version: &HandedIn) -> Option<Arc<Summary>> {
        self.summary(&key_of(version))
    }

    pub(super) fn details(&self, version: &HandedIn) -> Option<Details> {
        serde_json::from_str(fs::read_to_string(self.path(&(key_of(version) + RESULT))).ok()?.lines().nth(1)?).ok()
    }

    pub(super) fn profile(&self, version: &HandedIn) -> Option<Profile> {
        serde_json::from_slice(&fs::read(self.path(&key_of_profile(version))).ok()?).ok()
    }

    pub(super) fn save(&self, key: &str, text: &str) -> Result<()> {
        let summary =
            serde_json::from_str(text.lines().next().unwrap_or_default()).context("the result is unreadable")?;
        self.folder.write(&self.path(&format!("{key}{RESULT}")), text.as_bytes())?;
        lock(&self.summaries).insert(key.to_owned(), Arc::new(summary));
        self.saved.fetch_add(1, Ordering::SeqCst);
        Ok(())
    }

    pub(super) fn save_profile(&self, key: &str, text: &str) -> Result<()> {
        self.folder.write(&self.path(key), text.as_bytes())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.results().join(name)
    }
}
