//! The measurements that need not be taken again: those in earlier records, and those of finished heats.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use boardjudge_reports::record::Record;
use boardjudge_store::output::RunFolder;
use boardjudge_store::progress;
use boardjudge_store::results::{RECORD, Saved};

use crate::assess::Measurement;

/// Which saved measurements are to be taken again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Retime {
    #[default]
    None,
    /// Those that gave no time, in case the machine was to blame.
    Failures,
    All,
}

#[derive(Default)]
pub(crate) struct SavedTimes<'a> {
    by_key: BTreeMap<String, Measurement>,
    /// Where each new measurement is written. It stays there, so a version that is handed in again gets its old grade.
    folder: Option<&'a RunFolder>,
}

impl<'a> SavedTimes<'a> {
    /// Those of the run that is in this folder.
    pub(crate) fn in_folder(folder: &'a RunFolder, retime: Retime) -> Self {
        let mut saved = Self { by_key: BTreeMap::new(), folder: Some(folder) };
        if retime == Retime::All {
            progress::forget_times(folder);
            return saved;
        }
        for measurement in progress::times_in(folder.path()).filter_map(|path| read(&path)) {
            saved.by_key.insert(measurement.timing.key.clone(), measurement);
        }
        // The record goes last and wins, since its grades may have been handed out.
        saved.add_run_at(folder.path());
        saved.by_key.retain(|_, measurement| retime != Retime::Failures || measurement.timing.failure.is_none());
        saved
    }

    /// A folder with no readable run has none.
    pub(crate) fn add_run_at(&mut self, folder: &Path) {
        Saved::open(&folder.join(RECORD)).iter().for_each(|saved| self.add(&saved.run));
    }

    pub(crate) fn add(&mut self, run: &Record) {
        let entries = run.contest.iter().flat_map(|contest| &contest.entries);
        let measurements = entries.filter_map(|entry| Measurement::of(entry, run));
        self.by_key.extend(measurements.map(|measurement| (measurement.timing.key.clone(), measurement)));
    }

    pub(super) fn recall(&self, key: &str) -> Option<&Measurement> {
        self.by_key.get(key)
    }

    pub(super) fn keep(&mut self, measurement: Measurement) -> Result<()> {
        let key = measurement.timing.key.clone();
        if let Some(folder) = self.folder {
            folder.write_by_digest(progress::time_file(&key), serde_json::to_vec(&measurement)?)?;
        }
        self.by_key.insert(key, measurement);
        Ok(())
    }
}

fn read(path: &Path) -> Option<Measurement> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}
