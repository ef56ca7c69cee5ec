//! A folder of git clones called `ASSIGNMENT-LOGIN`, as from Classroom 50. Both parts can hold hyphens.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_base::terminal;
use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::{Download, Hints, history, name_of, plain};
use crate::course::index::Origin;
use crate::course::spelling::composed;
use crate::course::store::HandIn;

pub(super) fn take(download: &mut Download, folder: &Path, paths: &mut Vec<PathBuf>, hints: &Hints) -> Result<()> {
    let names = folder_names(paths);
    let clones = paths.iter().filter(|path| path.join(".git").exists()).count();
    if clones == 0 {
        return Ok(());
    }
    match assignment(folder, &names, names.len() / 2 + 1, hints)? {
        Some(assignment) => take_named(download, paths, Some(assignment), hints),
        // Some students' folders in a plain download are clones too.
        None if clones < names.len() || paths.iter().any(|path| super::is_archive(path)) => Ok(()),
        // A lone clone may be the project inside one student's archive.
        None if clones == 1 => Ok(()),
        None => {
            let is_login = |name: &String| !name.contains('-') || hints.knows(name);
            ensure!(
                names.iter().any(is_login),
                "the clones' names do not show where the login starts; add --assignment NAME"
            );
            take_named(download, paths, None, hints)
        }
    }
}

/// For copies of clones, which have no `.git`.
pub(super) fn take_copies(
    download: &mut Download,
    folder: &Path,
    paths: &mut Vec<PathBuf>,
    hints: &Hints,
) -> Result<()> {
    let items = paths.iter().filter(|path| !plain::is_clutter(path)).count();
    match assignment(folder, &folder_names(paths), items, hints)? {
        Some(assignment) => take_named(download, paths, Some(assignment), hints),
        None => Ok(()),
    }
}

fn folder_names(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().filter(|path| path.is_dir()).map(|path| name_of(path)).collect()
}

/// With no assignment, a folder's whole name is the login.
fn take_named(
    download: &mut Download,
    paths: &mut Vec<PathBuf>,
    assignment: Option<String>,
    hints: &Hints,
) -> Result<()> {
    for path in std::mem::take(paths) {
        let name = name_of(&path);
        let found = assignment.as_ref().map_or(Some(name.as_str()), |assignment| login(&name, assignment));
        let Some(login) = found.filter(|_| path.is_dir()).map(composed) else {
            paths.push(path);
            continue;
        };
        let versions = history::versions(download, &path, hints.deadline).with_context(|| format!("in {name}"))?;
        let senders = vec![Person::new(&login, &login)];
        let with_sender = |version| HandIn { senders: senders.clone(), origin: Origin::Clones, ..version };
        download.hand_ins.extend(versions.into_iter().map(with_sender));
    }
    if let Some(assignment) = assignment {
        terminal::note(format!("the folders are read as {assignment}-LOGIN"));
        download.assignment = Some(assignment);
    }
    Ok(())
}

fn login<'a>(name: &'a str, assignment: &str) -> Option<&'a str> {
    name.strip_prefix(assignment)?.strip_prefix('-').filter(|login| !login.is_empty())
}

/// The name that was given; or the one that leaves most logins of the class; or the folder's, which the tools call
/// `ASSIGNMENT-submissions` or `ASSIGNMENT_submissions_DATE`; or the longest that `enough` of the clones start with.
fn assignment(folder: &Path, names: &[String], enough: usize, hints: &Hints) -> Result<Option<String>> {
    let folder = name_of(&std::path::absolute(folder)?);
    let starts = names.iter().flat_map(|name| name.match_indices('-').map(|(at, _)| &name[..at])).counts();
    if let Some(given) = hints.assignment.as_deref() {
        return Ok(starts.contains_key(given).then(|| given.to_owned()));
    }
    let known_as_they_are = names.iter().filter(|name| hints.knows(name)).count();
    let of_folder = ["-submissions", "_submissions"].iter().find_map(|end| Some(folder.split_once(end)?.0));
    let evidence = starts.into_iter().map(|(start, clones)| {
        let logins = names.iter().filter_map(|name| login(name, start));
        // In `hw-team-1`, the team `team 1` is likelier than the student `1`.
        let known: usize = logins.map(|login| if hints.has_team(login) { 2 } else { hints.has_id(login).into() }).sum();
        let names_folder = of_folder.unwrap_or(&folder) == start;
        // `2026-001` and `s-1001` are IDs.
        let is_title = start.len() > 1 && start.contains(char::is_alphabetic);
        let shared = if is_title && clones > 1 && clones >= enough { clones } else { 0 };
        ((known, names_folder, shared), start.len(), start)
    });
    let best = evidence.filter(|(signs, ..)| *signs != (0, false, 0)).max();
    let best = best.filter(|((known, ..), ..)| known_as_they_are == 0 || *known > known_as_they_are);
    Ok(best.map(|(.., start)| start.to_owned()))
}
