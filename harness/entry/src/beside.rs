//! Finds the files that belong to a single source file that the user names: its headers, or the rest of its sketch.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::submission::{extension, resolve};

const INCLUDABLE: [&str; 14] =
    ["c", "cc", "cpp", "cxx", "def", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "s", "tpp"];
const MOST_INCLUDED: usize = 1000;
const MOST_BYTES: u64 = 16 << 20;

/// Whether a file's name makes it something that C, C++ or assembly includes.
pub fn is_includable(path: &Path) -> bool {
    INCLUDABLE.contains(&extension(&path.to_string_lossy()).as_str())
}

/// As in the Arduino IDE, a sketch is a whole folder if a tab bears the folder's name.
pub(crate) fn sketch_folder(tab: &Path) -> Option<&Path> {
    let folder = tab.parent().filter(|_| extension(&tab.to_string_lossy()) == "ino")?;
    folder.join(folder.file_name()?).with_added_extension("ino").is_file().then_some(folder)
}

/// What a source includes, directly or not, by paths from its folder. Nothing outside that folder is taken, since the
/// source may be a stranger's and a compiler's message can quote a file.
pub(crate) fn included_by(source: &Path) -> Vec<PathBuf> {
    let (Some(top), Some(name)) = (source.parent(), source.file_name()) else { return Vec::new() };
    let directive = Regex::new(r#"(?m)^\s*[#.]\s*include\s*["<]([^">\n]+)"#).expect("it is a constant");
    let mut found = vec![PathBuf::from(name)];
    let mut next = 0;
    while let Some(file) = found.get(next).filter(|_| next < MOST_INCLUDED).cloned() {
        next += 1;
        let path = top.join(&file);
        let is_small = path.metadata().is_ok_and(|found| found.is_file() && found.len() < MOST_BYTES);
        let bytes = if is_small { fs::read(path).unwrap_or_default() } else { Vec::new() };
        for include in directive.captures_iter(&boardjudge_datasets::text::decode(&bytes)) {
            let folders = [file.parent().unwrap_or(Path::new("")), Path::new("")];
            let included = folders.into_iter().find_map(|folder| find(top, &resolve(folder, &include[1])));
            found.extend(included.filter(|included| is_includable(included) && !found.contains(included)));
        }
    }
    found.split_off(1)
}

/// The file at this path, or one whose path differs in letter case, so that the advice can name it. Links are left.
fn find(top: &Path, wanted: &Path) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in wanted {
        let entries = fs::read_dir(top.join(&path)).ok()?.flatten();
        let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part) && !entry.path().is_symlink());
        path.push(alike.map(|entry| entry.file_name()).max_by_key(|name| name == part)?);
    }
    top.join(&path).is_file().then_some(path)
}
