//! A folder with one file, folder or archive for each student, named by the student's ID. Classroom 50's zip of
//! `LOGIN.zip` is one, and anyone can make one from another system's download.
//!
//! Any folder has items with names, so this reading needs evidence. With a roster, some name must be on it. Without
//! one, every name must look like an ID, and the items must not look like the parts of one project.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boardjudge_entry::names;
use boardjudge_reports::record::Person;
use itertools::Itertools;

use super::{Download, Hints, history, is_archive, is_number, items_in, name_of};
use crate::course::index::Origin;
use crate::course::spelling::composed;
use crate::course::store::HandIn;

/// The extensions of what comes with a download and is nobody's work.
const CLUTTER: [&str; 11] = ["csv", "doc", "docx", "htm", "html", "json", "log", "md", "pdf", "xls", "xlsx"];

/// Names for the parts of a project or of a download, and for notes, less any number at their end.
const NO_IDS: &str = "answers assignment bin board boardjudge build cargo cmakelists code docs download entry export \
                      files handin handins homework hw include index lab lib license main makefile notes part readme \
                      section solution solve source src starter submission submissions test tests validate validator \
                      week work";

/// A source file in these languages is a whole entry only if it has an entry point.
const COMPILED: [&str; 7] = ["c", "cc", "cpp", "go", "h", "java", "rs"];

const MOST_SOURCE_BYTES: u64 = 1 << 20;

pub(super) fn take(download: &mut Download, _: &Path, paths: &mut Vec<PathBuf>, hints: &Hints) -> Result<()> {
    let is_convincing = if hints.has_roster() { has_known_name(paths, hints) } else { look_like_hand_ins(paths) };
    if !is_convincing {
        return Ok(());
    }
    let is_work = |path: &PathBuf| !is_clutter(path) && (hints.knows(&id_of(path)) || looks_like_id(&id_of(path)));
    let (items, others): (Vec<_>, Vec<_>) = std::mem::take(paths).into_iter().partition(is_work);
    *paths = others;
    if let Some(path) = items.iter().duplicates_by(|path| id_of(path).to_lowercase()).next() {
        bail!("{} is not the only item for {}; keep one, or put them in one folder", name_of(path), id_of(path));
    }
    for path in items {
        let id = id_of(&path);
        let versions = if path.is_dir() {
            history::versions(download, &path, hints.deadline)?
        } else {
            vec![HandIn { files: vec![(name_of(&path).into(), path)], ..HandIn::default() }]
        };
        let with_sender = |version| HandIn { senders: vec![Person::new(&id, &id)], origin: Origin::Plain, ..version };
        download.hand_ins.extend(versions.into_iter().map(with_sender));
    }
    Ok(())
}

/// Whether these items are students' work beyond doubt, and so are not to be searched for a course system's layout.
pub(super) fn are_hand_ins(paths: &[PathBuf], hints: &Hints) -> bool {
    let items = paths.iter().filter(|path| !is_clutter(path)).collect_vec();
    let is_student = |path: &&&PathBuf| hints.has_id(&id_of(path)) || is_student_number(&id_of(path));
    items.len() > 1 && items.iter().filter(is_student).count() * 2 > items.len()
}

pub(super) fn is_clutter(path: &Path) -> bool {
    let is_note = extension(path) == "txt" && !looks_like_id(&id_of(path));
    path.is_file() && (is_note || CLUTTER.contains(&extension(path).as_str()))
}

fn has_known_name(paths: &[PathBuf], hints: &Hints) -> bool {
    paths.iter().any(|path| !is_clutter(path) && hints.knows(&id_of(path)))
}

/// Whether they could be students' work, with no roster to go by.
pub(super) fn look_like_hand_ins(paths: &[PathBuf]) -> bool {
    let items = paths.iter().filter(|path| !is_clutter(path)).collect_vec();
    let is_whole = |path: &PathBuf| if path.is_dir() { !holds_students(path) } else { is_whole_entry(path) };
    match items[..] {
        [] => false,
        // A lone folder or archive is more often a wrapper.
        [only] => (is_student_number(&id_of(only)) || is_zipball(only)) && is_whole(only),
        _ => items.iter().all(|path| looks_like_id(&id_of(path)) && is_whole(path)),
    }
}

/// As the folder of one section does.
fn holds_students(folder: &Path) -> bool {
    let is_of_a_student = |path: &PathBuf| {
        let id = id_of(path);
        let has_number = id.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 3);
        id != id_of(folder) && !is_clutter(path) && (is_student_number(&id) || (path.is_dir() && has_number))
    };
    items_in(folder).is_ok_and(|items| items.iter().filter(|path| is_of_a_student(path)).count() > 1)
}

fn is_whole_entry(file: &Path) -> bool {
    if !COMPILED.contains(&extension(file).as_str()) || is_student_number(&id_of(file)) {
        return true;
    }
    let mut text = Vec::new();
    let read = File::open(file).and_then(|file| file.take(MOST_SOURCE_BYTES).read_to_end(&mut text));
    let has = |word: &&str| memchr::memmem::find(&text, word.as_bytes()).is_some();
    read.is_ok() && extension(file) != "h" && ["main", "validate"].iter().any(has)
}

/// GitHub packs a repository in a folder `OWNER-ASSIGNMENT-LOGIN-COMMIT`.
fn is_zipball(path: &Path) -> bool {
    let zip = File::open(path).ok().filter(|_| is_archive(path)).and_then(|file| zip::ZipArchive::new(file).ok());
    let login = format!("-{}-", id_of(path).to_lowercase());
    let is_in_it = |name: &str| name.split('/').next().is_some_and(|top| top.to_lowercase().contains(&login));
    zip.is_some_and(|zip| !zip.is_empty() && zip.file_names().all(is_in_it))
}

/// A number, a login or an email address. Other systems' names have spaces, brackets or several underscores.
fn looks_like_id(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || "-_".contains(c)).to_lowercase();
    name.chars().all(|c| c.is_alphanumeric() || "._-@+".contains(c))
        && name.matches('_').count() <= 1
        && !NO_IDS.split_whitespace().contains(&word.as_str())
}

/// Such as `101` or `s1234567`.
fn is_student_number(name: &str) -> bool {
    let digits = name.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(name);
    digits.len() >= 3 && is_number(digits)
}

fn id_of(path: &Path) -> String {
    composed(&names::of_path(path))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
