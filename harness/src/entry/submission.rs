//! A private copy of what one contestant handed in, so that it cannot change while it is judged.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::command::Command;
use super::project::Project;
use super::unpack::Unpacker;
use super::{Failure, split_failure};
use crate::config::Config;
use crate::{names, tree};

pub(super) const MANIFEST: &str = "entry.toml";

/// Longer names would crowd out the leaderboard.
const MOST_NAME_CHARACTERS: usize = 100;

/// `entry.toml`. It has no key for a limit: those are the contest's.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    name: Option<String>,
    pub(super) language: Option<String>,
    pub(super) main: Option<String>,
    /// The project file to build with.
    pub(super) project: Option<String>,
    pub(super) build: Option<Command>,
    pub(super) run: Option<Command>,
    /// Further options for the usual compiler.
    #[serde(default)]
    pub(super) flags: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Submission {
    /// The name in its `entry.toml`, or else its file's or folder's.
    pub(crate) name: String,
    /// Of its files' names and bytes.
    pub(crate) sha256: String,
    pub(crate) warnings: Vec<String>,
    /// The entrant's own files. Its folder may also hold vendored packages and parts of the kit.
    pub(super) files: Vec<String>,
    pub(super) manifest: Manifest,
    /// Why it cannot be built at all.
    pub(crate) refusal: Option<Failure>,
    /// The project file with which it is being built.
    pub(super) project: Option<Project>,
    pub(super) folder: Arc<TempDir>,
}

impl Submission {
    /// Takes a source file, a folder, an archive, an executable or an answer file. No link is followed, not even `path`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let no_room = || format!("cannot copy {} to a temporary folder; make room, or set TMPDIR", path.display());
        let folder = TempDir::new().with_context(no_room)?;
        let mut unpacker = Unpacker::new(folder.path());
        let mut refusal = split_failure(unpacker.unpack(path)).with_context(no_room)?.err();
        let Unpacker { mut files, mut support, warnings, .. } = unpacker;
        files.sort();
        support.sort();

        let mut manifest = Manifest::default();
        if refusal.is_none() && files.iter().any(|file| file == MANIFEST) {
            match Config::read_as(&folder.path().join(MANIFEST), MANIFEST.to_owned()).and_then(|config| config.parse())
            {
                Ok(parsed) => manifest = parsed,
                Err(error) => {
                    // The reason is published, and the file may hold what its author did not mean to show.
                    let reason = "Its entry.toml has a mistake, which the build log shows.";
                    refusal = Some(Failure { log: format!("{error:#}"), ..Failure::build(reason) });
                }
            }
        }
        let chosen = manifest.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let name =
            chosen.map_or_else(|| names::of_path(path), |name| name.chars().take(MOST_NAME_CHARACTERS).collect());

        let mut digest = Sha256::new_with_prefix(refusal.as_ref().map_or("", |refusal| &refusal.reason));
        for name in files.iter().chain(&support) {
            let mut file = File::open(folder.path().join(name))?;
            let found = file.metadata()?;
            digest.update(format!("{name}\0{}\0{}\0", found.len(), tree::is_executable(&found)));
            io::copy(&mut file, &mut digest)?;
        }
        let (sha256, folder) = (format!("{:x}", digest.finalize()), Arc::new(folder));
        let mut submission = Self { name, sha256, warnings, files, manifest, refusal, project: None, folder };
        submission.set_the_kit_aside();
        Ok(submission)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The first `most` bytes of one of its files, or none if there is no such file.
    pub(super) fn head(&self, file: &str, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = File::open(self.folder().join(file)).and_then(|file| file.take(most).read_to_end(&mut bytes));
        bytes
    }

    /// As much of a source file as it takes to recognise it.
    pub(super) fn text(&self, file: &str) -> String {
        boardjudge_datasets::text::decode(&self.head(file, 1 << 20))
    }
}

pub(super) fn extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
