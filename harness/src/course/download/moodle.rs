//! Moodle's "Download all submissions": a folder `Full Name_ID_assignsubmission_file` for each participant or group,
//! or loose files whose names start so. The default group has no ID.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use boardjudge_reports::record::Person;
use regex_lite::{Captures, Regex};

use super::{Download, Hints, name_of};
use crate::course::index::Origin;
use crate::course::spelling::composed;
use crate::course::store::HandIn;

/// The name is as short as it can be, so a student's own file name cannot supply the ID.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?)(?:_(\d+))?_assignsubmission_([a-z]+)_?(.*)$").expect("it is a constant"));

/// A student who has only one name may have a dot as the other. That is no hidden file, but macOS's `._` are.
pub(super) fn has_dot_name(path: &Path) -> bool {
    let name = name_of(path);
    NAME.is_match(&name) && name.starts_with('.') && (path.is_dir() || !name.starts_with("._"))
}

pub(super) fn take(download: &mut Download, _: &Path, paths: &mut Vec<PathBuf>, _: &Hints) -> Result<()> {
    let mut found: BTreeMap<(String, String), HandIn> = BTreeMap::new();
    for path in std::mem::take(paths) {
        let name = name_of(&path);
        // A loose file with underscores in its first part is Canvas's, whatever its sender called it.
        let is_loose_file = |parts: &Captures| !parts[4].is_empty() && !parts[1].contains('_');
        let Some(parts) = NAME.captures(&name).filter(|parts| path.is_dir() || is_loose_file(parts)) else {
            paths.push(path);
            continue;
        };
        if &parts[3] != "file" {
            download.pass_over(&path, "it is text or a comment, and only files are judged");
            continue;
        }
        let files = if path.is_dir() { download.files_in(&path)? } else { vec![(parts[4].into(), path)] };
        let sender = composed(&parts[1]);
        let id = parts.get(2).map_or(sender.clone(), |id| id.as_str().to_owned());
        found.entry((id, sender)).or_default().files.extend(files);
    }
    download.hand_ins.extend(found.into_iter().map(|((id, name), hand_in)| HandIn {
        senders: vec![Person::new(id, name)],
        origin: Origin::Moodle,
        ..hand_in
    }));
    Ok(())
}
