//! Decides which files of a submission are the entrant's work, and which were left by editors and tools.

use std::path::{Path, PathBuf};

use crate::submission::extension;

/// What editors, archivers and build tools leave beside the work. Hidden files are passed over too.
const IGNORED: [&str; 5] = ["__MACOSX", "__pycache__", "CMakeFiles", "Thumbs.db", "desktop.ini"];

/// The starts of hidden names that nobody takes for part of their entry.
const UNREMARKABLE: [&str; 5] = [".git", ".DS_Store", "._", ".idea", ".vs"];

/// A folder with one of these is the work of Cargo, CMake, .NET, Python's `venv` or `boardjudge avr`.
const TOOL_MARKS: [&str; 5] = ["CACHEDIR.TAG", "CMakeCache.txt", "project.assets.json", "pyvenv.cfg", "avr.csv"];

/// Write-ups and their pictures.
const DOCUMENTS: [&str; 16] = [
    "doc", "docx", "gif", "htm", "html", "jpeg", "jpg", "md", "odt", "pages", "pdf", "png", "pptx", "rtf", "svg",
    "xlsx",
];

/// A folder with one of these words in its name holds earlier versions.
const EARLIER: [&str; 11] =
    ["archive", "archived", "attic", "backup", "backups", "bak", "deprecated", "old", "older", "previous", "unused"];

/// What becomes of a file or folder.
#[derive(PartialEq, Eq)]
pub(crate) enum Fate {
    Own,
    /// Other people's packages, and Cargo's settings. A build gets them, but they say nothing of what the entry is.
    Support,
    Ignored,
    /// Left out with this file or folder, which its author may have meant to hand in.
    PassedOver(PathBuf),
}

pub fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || IGNORED.contains(&name)
}

pub(crate) fn is_document(file: &str) -> bool {
    DOCUMENTS.contains(&extension(file).as_str())
}

/// Whether a file lies in a folder such as `old/` or `backup-2/`.
pub(crate) fn is_earlier_version(file: &str) -> bool {
    let folders = file.rsplit_once('/').map_or("", |(folders, _)| folders).to_lowercase();
    folders.split(|c: char| !c.is_alphabetic()).any(|word| EARLIER.contains(&word))
}

/// `exists` says whether the submission has a path.
pub(crate) fn fate(name: &Path, exists: impl Fn(&Path) -> bool) -> Fate {
    let mut path = PathBuf::new();
    for part in name.iter().map(|part| part.to_string_lossy()) {
        path.push(&*part);
        let holds = |file: &str| exists(&path.join(file));
        if part == ".cargo" {
            let is_wanted = ["", "config", "config.toml"].iter().any(|file| path.join(file) == name);
            return if is_wanted { Fate::Support } else { Fate::Ignored };
        } else if part.starts_with('.') && !UNREMARKABLE.iter().any(|start| part.starts_with(start)) {
            return Fate::PassedOver(path);
        } else if is_ignored(&part) {
            return Fate::Ignored;
        } else if part == "node_modules" || holds(".cargo-checksum.json") {
            // Cargo checks every file of a vendored crate, the hidden ones too.
            return Fate::Support;
        } else if TOOL_MARKS.into_iter().any(holds) && !holds("CMakeLists.txt") {
            // CMake can also be run among the sources, which must stay.
            return Fate::PassedOver(path);
        }
    }
    Fate::Own
}
