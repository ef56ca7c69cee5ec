//! A private copy of what one contestant handed in, so that it cannot change while it is judged.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use boardjudge_datasets::Digest;
use boardjudge_reports::analysis::SourceFile;
use serde::Deserialize;
use tempfile::TempDir;

use crate::clutter::{is_document, is_earlier_version};
use crate::command::Command;
use crate::project::Project;
use crate::unpack::Unpacker;
use crate::{Failure, Languages, split_failure};
use crate::{beside, names};
use boardjudge_base::config::Config;
use boardjudge_base::{terminal, tree};

pub(crate) const MANIFEST: &str = "entry.toml";

/// Longer names would crowd out the leaderboard.
const MOST_NAME_CHARACTERS: usize = 100;

/// `entry.toml`. It has no key for a limit: those are the contest's.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    name: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) main: Option<String>,
    /// The project file to build with.
    pub(crate) project: Option<String>,
    pub(crate) build: Option<Command>,
    pub(crate) run: Option<Command>,
    /// Further options for the usual compiler.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
}

impl Manifest {
    pub(crate) fn has_commands(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    /// Whether `main` or `project` is this file.
    fn names(&self, file: &str) -> bool {
        self.main.iter().chain(&self.project).any(|named| named == file)
    }
}

#[derive(Clone)]
pub struct Submission {
    /// The name in its `entry.toml`, or else its file's or folder's.
    pub name: String,
    /// Of its files' names and bytes.
    pub sha256: String,
    pub warnings: Vec<String>,
    /// The entrant's own files. Its folder may also hold vendored packages and parts of the kit.
    pub(crate) files: Vec<String>,
    /// The files in folders such as `old/`, which are not among `files`.
    pub(crate) earlier_versions: Vec<String>,
    pub(crate) manifest: Manifest,
    /// Why it cannot be built at all.
    pub refusal: Option<Failure>,
    /// The project file with which it is being built.
    pub(crate) project: Option<Project>,
    pub(crate) folder: Arc<TempDir>,
}

impl Submission {
    /// Takes a source file, a folder, an archive, an executable or an answer file. No link is followed, not even `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, &[])
    }

    /// Takes an entry that the user named on the command line. A single source file brings the headers that it
    /// includes, and a tab brings its sketch. In a contest, the files beside an entry belong to other people.
    pub fn open_named(path: &Path) -> Result<Self> {
        let found = path.canonicalize().with_context(|| format!("cannot read the entry {}", path.display()))?;
        let submission = match beside::sketch_folder(&found) {
            Some(folder) => Self::open(folder)?,
            None => Self::open_with(&found, &beside::included_by(&found))?,
        };
        submission.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", path.display())));
        Ok(submission)
    }

    /// `included` are further files, by their paths from the folder that holds `path`.
    fn open_with(path: &Path, included: &[PathBuf]) -> Result<Self> {
        let no_room = || format!("cannot copy {} to a temporary folder; make room, or set TMPDIR", path.display());
        let folder = TempDir::new().with_context(no_room)?;
        let mut unpacker = Unpacker::new(folder.path());
        let mut refusal = split_failure(unpacker.unpack(path, included)).with_context(no_room)?.err();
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
        for file in manifest.main.iter_mut().chain(&mut manifest.project) {
            *file = file.trim_start_matches("./").to_owned();
        }
        let chosen = manifest.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let name =
            chosen.map_or_else(|| names::of_path(path), |name| name.chars().take(MOST_NAME_CHARACTERS).collect());

        let mut digest = Digest::default();
        digest.update(refusal.as_ref().map_or("", |refusal| &refusal.reason).as_bytes());
        for name in files.iter().chain(&support) {
            let mut file = File::open(folder.path().join(name))?;
            let found = file.metadata()?;
            digest.update(format!("{name}\0{}\0{}\0", found.len(), tree::is_executable(&found)).as_bytes());
            io::copy(&mut file, &mut digest)?;
        }
        let mut submission = Self {
            name,
            sha256: digest.finish(),
            warnings,
            files,
            earlier_versions: Vec::new(),
            manifest,
            refusal,
            project: None,
            folder: Arc::new(folder),
        };
        submission.set_aside(Self::is_tool_of_the_kit);
        submission.set_aside(Self::is_untouched_starter);
        let manifest = &submission.manifest;
        let is_chosen = manifest.main.iter().chain(&manifest.project).any(|file| is_earlier_version(file));
        if !manifest.has_commands() && !is_chosen {
            submission.earlier_versions = submission.set_aside(|_, file| is_earlier_version(file));
        }
        Ok(submission)
    }

    /// Stops counting some files as its own, unless that would leave no work. They stay in its folder.
    fn set_aside(&mut self, is_aside: impl Fn(&Self, &str) -> bool) -> Vec<String> {
        let (aside, own): (Vec<String>, Vec<String>) =
            self.files.iter().cloned().partition(|file| is_aside(self, file) && !self.manifest.names(file));
        let is_work = |file: &String| {
            const OTHERS: [&str; 10] = ["", "csv", "exe", "h", "json", "o", "obj", "rlib", "toml", "txt"];
            !is_document(file) && !OTHERS.contains(&extension(file).as_str())
        };
        if !own.iter().any(is_work) {
            return Vec::new();
        }
        self.files = own;
        aside
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Those of its own files that people write: sources, headers and scripts.
    pub fn code(&self, languages: &Languages) -> Vec<SourceFile> {
        let is_code = |file: &&String| {
            languages.of_file(file).is_some_and(|language| language != "jar")
                || beside::is_includable(Path::new(file))
                || extension(file) == "ino"
                || self.head(file, 2) == b"#!"
        };
        self.files.iter().filter(is_code).map(|file| SourceFile { name: file.clone(), text: self.text(file) }).collect()
    }

    /// The first `most` bytes of one of its files, or none if there is no such file.
    pub(crate) fn head(&self, file: &str, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // The name may be from `entry.toml`, and this is read outside the sandbox.
        if Path::new(file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            let _ = File::open(self.folder().join(file)).and_then(|file| file.take(most).read_to_end(&mut bytes));
        }
        bytes
    }

    /// As much of a source file as it takes to recognise it.
    pub(crate) fn text(&self, file: &str) -> String {
        boardjudge_datasets::text::decode(&self.head(file, 1 << 20))
    }
}

pub(crate) fn extension(file: &str) -> String {
    Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Where a path that is written in `folder` leads, from the top of the submission.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(&written.trim().replace('\\', "/")).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    path
}
