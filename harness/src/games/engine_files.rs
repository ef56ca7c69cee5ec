//! The files that make an engine on the host what it is, so that a changed engine's saved games are not reused.
//!
//! A shell command can start anything, so its processes are asked, through `/proc`. The files are their programs and
//! libraries, what their arguments and the UCI options name, and the other scripts in a script's folder.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use boardjudge_base::tree;
use boardjudge_datasets::Digest;
use walkdir::WalkDir;

/// A program in one of these files may load others of its kind, and keeps none of them open.
const SCRIPTS: [&str; 10] = ["class", "cjs", "jar", "js", "lua", "mjs", "pl", "py", "rb", "sh"];
/// How far a script's folder is searched, since it may be a whole home folder.
const MOST_ENTRIES: usize = 10_000;
/// A larger file is known by its size and time alone.
const MOST_BYTES: u64 = 256 << 20;

pub(super) struct EngineFiles {
    pub(super) sha256: String,
    /// The files that hold code. The others may be logs, which change as it plays.
    code: Vec<(PathBuf, Stamp)>,
}

type Stamp = Option<(u64, SystemTime)>;

impl EngineFiles {
    /// Those of a running process group. `values` are those of its options.
    pub(super) fn of_group(group: u32, values: &[&str]) -> Result<Self> {
        let mut paths = BTreeSet::new();
        for process in fs::read_dir("/proc")?.flatten().map(|entry| entry.path()) {
            if group_of(&process) == Some(group) {
                paths.extend(libraries(&process));
                paths.extend(named_by(&process, values));
            }
        }
        let companions: BTreeSet<PathBuf> = paths.iter().flat_map(|path| companions(path)).collect();
        paths.retain(|path| path.is_file());
        let mut digest = Digest::default();
        for path in paths.union(&companions) {
            let stamp = stamp(path);
            let file = File::open(path).ok().filter(|_| stamp.is_some_and(|(bytes, _)| bytes <= MOST_BYTES));
            digest.update(format!("{path:?} {:?}", stamp.filter(|_| file.is_none())).as_bytes());
            if let Some(mut file) = file {
                io::copy(&mut file, &mut digest)?;
            }
        }
        let is_code =
            |path: &PathBuf| is_script(path) || path.metadata().is_ok_and(|found| tree::is_executable(&found));
        let code = paths.into_iter().filter(is_code).map(|path| (path.clone(), stamp(&path))).collect();
        Ok(Self { sha256: digest.finish(), code })
    }

    /// A file of code that has been written since it was read.
    pub(super) fn changed(&self) -> Option<&Path> {
        self.code.iter().find(|(path, earlier)| stamp(path) != *earlier).map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> Stamp {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SCRIPTS.iter().any(|known| extension == *known))
}

/// After the name in brackets come the state, the parent and the group.
fn group_of(process: &Path) -> Option<u32> {
    let stat = fs::read(process.join("stat")).ok()?;
    String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()
}

/// Its program, and whatever else it has mapped as code.
fn libraries(process: &Path) -> Vec<PathBuf> {
    let maps = fs::read(process.join("maps")).unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let code = maps.lines().filter(|line| line.split(' ').nth(1).is_some_and(|rights| rights.contains('x')));
    code.filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..]))).filter(|path| path.is_file()).collect()
}

/// The files and folders that its arguments and the options name.
fn named_by(process: &Path, values: &[&str]) -> Vec<PathBuf> {
    let line = fs::read(process.join("cmdline")).unwrap_or_default();
    let words = line.split(|&byte| byte == 0).chain(values.iter().map(|value| value.as_bytes()));
    let parts = words.flat_map(|word| word.split(|byte| b"=:".contains(byte)).chain([word]));
    // A script may have changed its folder since it was started.
    let folders = [process.join("cwd"), PathBuf::from(".")];
    let paths = |part| folders.each_ref().map(|folder| folder.join(OsStr::from_bytes(part)).canonicalize());
    parts.filter(|part| !part.is_empty()).flat_map(paths).flatten().collect()
}

/// What a script may load, or a folder may hold, as in `java -cp out Engine` and `python3 -m engine`.
fn companions(path: &Path) -> Vec<PathBuf> {
    match (path.parent(), path.extension()) {
        (Some(_), _) if path.is_dir() => ["class", "py"].iter().flat_map(|kind| below(path, kind.as_ref())).collect(),
        (Some(folder), Some(kind)) if is_script(path) => below(folder, kind),
        _ => Vec::new(),
    }
}

fn below(folder: &Path, extension: &OsStr) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b".");
    let walk =
        WalkDir::new(folder).max_depth(5).sort_by_key(|entry| (entry.file_type().is_dir(), entry.path().to_owned()));
    let entries = walk.into_iter().filter_entry(is_wanted).flatten().take(MOST_ENTRIES);
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.extension() == Some(extension) && path.is_file())
        .collect()
}
