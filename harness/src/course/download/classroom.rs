//! GitHub Classroom: a folder of clones called `ASSIGNMENT-LOGIN`. Both parts can hold hyphens.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::{Download, HandIn, name_of};
use boardjudge_base::{terminal, tree};

/// What helps to tell the assignment's name from the logins.
pub(in crate::course) struct Hints<'a> {
    /// From the command line, or from an earlier import.
    pub(in crate::course) assignment: Option<&'a str>,
    pub(in crate::course) class: Vec<&'a Person>,
}

/// With `plain_folders`, a clone need not have its `.git`.
pub(super) fn take(
    download: &mut Download,
    folder: &Path,
    paths: &mut Vec<PathBuf>,
    hints: &Hints,
    plain_folders: bool,
) -> Result<()> {
    let has_clones = paths.iter().any(|path| path.join(".git").exists());
    let names = paths.iter().filter(|path| path.is_dir()).map(|path| name_of(path)).collect_vec();
    if !(has_clones || plain_folders) {
        return Ok(());
    }
    let Some(assignment) = assignment(&name_of(&std::path::absolute(folder)?), &names, hints) else {
        ensure!(!has_clones, "the clones' names do not show where the login starts; add --assignment NAME");
        return Ok(());
    };
    terminal::note(format!("the folders are read as {assignment}-LOGIN; if that is wrong, give --assignment"));
    for path in std::mem::take(paths) {
        let name = name_of(&path);
        match login(&name, &assignment).filter(|_| path.is_dir()) {
            Some(login) => {
                let (senders, files) = (vec![Person::new(login, login)], download.files_in(&path)?);
                download.hand_ins.push(HandIn { senders, files, time: last_commit(&path), ..HandIn::default() });
            }
            None => paths.push(path),
        }
    }
    download.assignment = Some(assignment);
    Ok(())
}

fn login<'a>(name: &'a str, assignment: &str) -> Option<&'a str> {
    name.strip_prefix(assignment)?.strip_prefix('-').filter(|login| !login.is_empty())
}

/// The name that was given; or the one that leaves most logins of the class; or the folder's, which `gh classroom clone`
/// calls `ASSIGNMENT-submissions`; or the longest that all the clones start with, or else most of them.
fn assignment(folder: &str, names: &[String], hints: &Hints) -> Option<String> {
    let starts = names.iter().flat_map(|name| name.match_indices('-').map(|(at, _)| &name[..at])).counts();
    if let Some(given) = hints.assignment {
        return starts.contains_key(given).then(|| given.to_owned());
    }
    let evidence = starts.into_iter().map(|(start, clones)| {
        let logins = names.iter().filter_map(|name| login(name, start));
        let known = logins.filter(|login| hints.class.iter().any(|person| person.has_id(login))).count();
        let names_folder = folder.strip_suffix("-submissions").unwrap_or(folder) == start;
        let shared = if clones > 1 && clones * 2 > names.len() { clones } else { 0 };
        ((known, names_folder, shared), start.len(), start)
    });
    evidence.filter(|(signs, ..)| *signs != (0, false, 0)).max().map(|(.., start)| start.to_owned())
}

/// `cat-file` runs none of the programs that a repository's settings can name, and nothing may be fetched.
fn last_commit(clone: &Path) -> Option<i64> {
    let history = Some(clone.join(".git")).filter(|history| history.exists())?;
    let mut git = Command::new(tree::find_program("git")?);
    git.env("GIT_DIR", history).env("GIT_ALLOW_PROTOCOL", "").args(["cat-file", "commit", "HEAD"]);
    let commit = git.stdin(Stdio::null()).output().ok()?.stdout;
    let committer = String::from_utf8_lossy(&commit).lines().find(|line| line.starts_with("committer "))?.to_owned();
    committer.rsplit(' ').nth(1)?.parse().ok()
}
