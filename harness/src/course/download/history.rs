//! The versions in a git clone: its work as it is now, and the commits around the deadline.
//!
//! A repository's settings can name programs. The commands here run none of them, and fetch nothing.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use boardjudge_base::tree;
use itertools::Itertools;

use super::{Download, is_inside};
use crate::course::index::Commit;
use crate::course::store::HandIn;

/// A commit that changes only such files does not change the work. They are all hidden files but Cargo's settings,
/// and write-ups.
const NO_WORK: [&str; 16] = [
    "**/.[!c]*",
    "**/.[!c]*/**",
    "**/.c[!a]*",
    "**/.c[!a]*/**",
    "**/readme",
    "**/readme.txt",
    "**/licen[cs]e",
    "**/*.md",
    "**/*.rst",
    "**/*.pdf",
    "**/*.docx",
    "**/*.odt",
    "**/*.png",
    "**/*.jpg",
    "**/*.jpeg",
    "**/*.svg",
];

/// No more commits than this are kept from after the deadline: the last one, and the earliest.
const MOST_LATE_COMMITS: usize = 30;

/// A commit that changes the work.
struct Change {
    id: String,
    time: i64,
    is_by_tool: bool,
}

/// Oldest first, and without their senders.
///
/// A tool's commit is passed over, and so are its changes. A student who poses as one therefore gains nothing.
pub(super) fn versions(download: &mut Download, clone: &Path, deadline: Option<i64>) -> Result<Vec<HandIn>> {
    let mut changes = if clone.join(".git").is_dir() { changes(clone)? } else { Vec::new() };
    let ends_with_tool = changes.last().is_some_and(|change| change.is_by_tool);
    let has_own_work = changes.iter().any(|change| !change.is_by_tool);
    changes.retain(|change| !change.is_by_tool || !has_own_work);
    let Some(last) = changes.len().checked_sub(1) else {
        return Ok(vec![HandIn { files: download.files_in(clone)?, ..HandIn::default() }]);
    };
    // A commit is no older than those that it builds on, whatever its author's clock said.
    (1..=last).for_each(|at| changes[at].time = changes[at].time.max(changes[at - 1].time));
    let is_late = |change: &Change| deadline.is_some_and(|deadline| change.time > deadline);
    let first = changes.iter().rposition(|change| !is_late(change)).unwrap_or(0);
    // In a shallow clone, the first commit stands for all earlier ones, so the work may be older than it.
    let is_shallow = clone.join(".git/shallow").exists();
    let mut versions = Vec::new();
    for at in (first..last).take(MOST_LATE_COMMITS).chain([last]) {
        let change = &changes[at];
        let is_checked_out = at == last && !(ends_with_tool && has_own_work);
        versions.push(HandIn {
            files: if is_checked_out { download.files_in(clone)? } else { files_of(download, clone, &change.id)? },
            time: Some(change.time).filter(|_| !(is_shallow && at == 0 && is_late(change))),
            commit: Some(Commit { id: change.id.clone(), number: at + 1 }),
            ..HandIn::default()
        });
    }
    Ok(versions)
}

/// Oldest first. There are none if the repository has no commit.
fn changes(clone: &Path) -> Result<Vec<Change>> {
    if !git(clone)?.args(["rev-parse", "--verify", "--quiet", "HEAD"]).output()?.status.success() {
        return Ok(Vec::new());
    }
    let list = |options: &[&str]| -> Result<Vec<Change>> {
        let mut command = git(clone)?;
        command.args(["rev-list", "--format=%H%x00%ct%x00%an%x00%s"]).args(options).args(["--", ":(top)"]);
        command.args(NO_WORK.map(|pattern| format!(":(top,exclude,glob,icase){pattern}")));
        Ok(String::from_utf8_lossy(&output(&mut command)?).lines().filter_map(change).collect())
    };
    // The first search goes through a merge that only brings in a late README, to whichever side has the work.
    match list(&["--max-count=1", "HEAD"])?.first() {
        Some(last) => list(&["--first-parent", "--reverse", &last.id]),
        None => Ok(Vec::new()),
    }
}

fn change(line: &str) -> Option<Change> {
    let (id, time, author, subject) = line.splitn(4, '\0').collect_tuple()?;
    let is_by_tool = author.ends_with("[bot]") || subject.starts_with("[Classroom 50]");
    Some(Change { id: id.to_owned(), time: time.parse().ok()?, is_by_tool })
}

/// Writes the regular files of a commit to a temporary folder.
fn files_of(download: &mut Download, clone: &Path, commit: &str) -> Result<Vec<(PathBuf, PathBuf)>> {
    let folder = download.new_folder()?;
    let listing = output(git(clone)?.args(["ls-tree", "-r", "-z", "--full-tree", commit]))?;
    let file = |line: &[u8]| {
        let (facts, name) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
        let (mode, _, id) = str::from_utf8(facts).ok()?.split(' ').collect_tuple()?;
        let name = PathBuf::from(OsStr::from_bytes(&name[1..]));
        let is_wanted = mode.starts_with("100") && is_inside(&name) && name.iter().all(|part| part != ".git");
        is_wanted.then(|| (name, mode == "100755", id.to_owned()))
    };
    let files = listing.split(|&byte| byte == 0).filter_map(file).collect_vec();
    let mut wanted = tempfile::tempfile()?;
    files.iter().try_for_each(|(.., id)| writeln!(wanted, "{id}"))?;
    wanted.rewind()?;
    let mut child = git(clone)?.args(["cat-file", "--batch"]).stdin(wanted).stdout(Stdio::piped()).spawn()?;
    let mut objects = BufReader::new(child.stdout.take().expect("it is piped"));
    let written = files.iter().try_for_each(|(name, executable, _)| {
        let mut header = String::new();
        objects.read_line(&mut header)?;
        let length = header.split_whitespace().nth(2).and_then(|length| length.parse().ok());
        let length =
            length.with_context(|| format!("its history lacks {}; clone it again, in full", name.display()))?;
        download.write(folder.join(name), *executable, &mut objects.by_ref().take(length), None)?;
        objects.skip_until(b'\n')?;
        anyhow::Ok(())
    });
    drop(objects);
    child.wait()?;
    written?;
    download.files_in(&folder)
}

fn git(clone: &Path) -> Result<Command> {
    let mut git = Command::new(tree::find_program("git").context("reading a clone needs git; install it")?);
    git.env("GIT_DIR", clone.join(".git")).env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_LAZY_FETCH", "1");
    git.args(["--no-replace-objects", "-c", "core.fsmonitor=false"]).stdin(Stdio::null());
    Ok(git)
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot run git")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git cannot read its history ({:.200}); clone it again", complaint.trim());
    Ok(output.stdout)
}
