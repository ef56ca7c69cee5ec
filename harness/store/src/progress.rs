//! Finished steps of judging, saved one by one so that the same command can take up where it stopped.
//!
//! A step is filed under a digest of everything that it depends on, so a stale one is simply never asked for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use boardjudge_reports::record::{Entry, Status};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::output::RunFolder;
use boardjudge_base::provenance;

pub const FOLDER: &str = "progress";
const TIME: &str = "time";

pub struct Progress<'a> {
    folder: &'a RunFolder,
    wanted: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Progress<'a> {
    pub fn new(folder: &'a RunFolder) -> Self {
        Self { folder, wanted: Mutex::default() }
    }

    /// The file of the step that has these inputs.
    pub fn step(&self, inputs: &impl Serialize) -> Result<PathBuf> {
        let name =
            Path::new(FOLDER).join(format!("{:.32}.json", provenance::digest(&(env!("CARGO_PKG_VERSION"), inputs))?));
        self.wanted.lock().expect("no holder of the lock panics").insert(name.clone());
        Ok(name)
    }

    /// A step that is missing or unreadable is done again.
    pub fn recall<T: DeserializeOwned>(&self, step: &Path) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.path().join(step)).ok()?).ok()
    }

    pub fn keep(&self, step: &Path, result: &impl Serialize) -> Result<()> {
        self.folder.write_by_digest(step, serde_json::to_vec(result)?)
    }

    /// Forgets the steps that this run did not ask for.
    pub fn tidy(self) {
        let wanted = self.wanted.into_inner().expect("no holder of the lock panics");
        self.folder.remove(|name| is_step(name) && !wanted.contains(Path::new(name)));
    }
}

fn is_step(name: &str) -> bool {
    Path::new(name).starts_with(FOLDER) && name.ends_with(".json")
}

pub fn steps_in(run: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_in(run, "json")
}

fn files_in(run: &Path, wanted: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(run.join(FOLDER)).into_iter().flatten().flatten().map(|file| file.path());
    files.filter(move |path| path.extension().is_some_and(|extension| extension == wanted))
}

pub fn forget_failures(run: &RunFolder) {
    /// The part of a step that holds a scored entry.
    #[derive(Deserialize)]
    struct Step {
        entry: Entry,
    }
    let read = |name: &str| serde_json::from_slice::<Step>(&fs::read(run.path().join(name)).ok()?).ok();
    run.remove(|name| is_step(name) && read(name).is_some_and(|step| step.entry.status != Status::Ok));
}

pub fn forget(run: &RunFolder) {
    run.remove(|name| is_step(name) || is_time(name));
}

/// The file of the measurement that has this key. Unlike a step, it stays when no entry asks for it.
pub fn time_file(key: &str) -> PathBuf {
    Path::new(FOLDER).join(key).with_extension(TIME)
}

fn is_time(name: &str) -> bool {
    Path::new(name).starts_with(FOLDER) && Path::new(name).extension().is_some_and(|extension| extension == TIME)
}

pub fn times_in(run: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_in(run, TIME)
}

pub fn forget_times(run: &RunFolder) {
    run.remove(is_time);
}
