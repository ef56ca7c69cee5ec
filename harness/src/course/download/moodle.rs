//! Moodle's "Download all submissions": a folder `Full Name_ID_assignsubmission_file` for each participant or group,
//! or loose files whose names start so.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use boardjudge_reports::record::Person;
use regex_lite::{Captures, Regex};

use super::{Download, HandIn, name_of};

/// The name is as short as it can be, so a student's own file name cannot supply the ID.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?)_(\d+)_assignsubmission_([a-z]+)_?(.*)$").expect("it is a constant"));

pub(super) fn take(download: &mut Download, paths: &mut Vec<PathBuf>) -> Result<()> {
    let mut found: BTreeMap<String, HandIn> = BTreeMap::new();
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
        let hand_in = found.entry(parts[2].to_owned()).or_default();
        hand_in.senders = vec![Person::new(&parts[2], &parts[1])];
        hand_in.files.extend(files);
    }
    download.hand_ins.extend(found.into_values());
    Ok(())
}
