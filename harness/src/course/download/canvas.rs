//! Canvas's "Download Submissions": loose files called `name_USERID_FILEID_filename`, with `LATE` after the name if
//! they were late.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use boardjudge_reports::record::Person;
use itertools::Itertools;
use regex_lite::Regex;

use super::{Download, HandIn, name_of};
use crate::course::store::Lateness;

/// The name is as short as it can be, so a student's own file name cannot supply the ID.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$").expect("it is a constant")
});

/// Canvas renames a file that is sent again: `Main.java` becomes `Main-1.java`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+)-[1-9]\d?((?:\.[A-Za-z][\w+]*)*)$").expect("it is a constant"));

/// A larger file is no source file, and is not searched for the names of others.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

struct Upload {
    sender: Person,
    file_id: u64,
    name: String,
    late: bool,
    path: PathBuf,
}

pub(super) fn take(download: &mut Download, paths: &mut Vec<PathBuf>) {
    let mut uploads: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    for path in std::mem::take(paths) {
        let name = name_of(&path);
        let Some(parts) = NAME.captures(&name).filter(|_| path.is_file()) else {
            paths.push(path);
            continue;
        };
        let Some((file_id, name)) = parts.get(4).and_then(|id| id.as_str().parse().ok()).zip(parts.get(5)) else {
            download.pass_over(&path, "it is text or a link, and only files are judged");
            continue;
        };
        let (sender, name, late) =
            (Person::new(&parts[3], &parts[1]), name.as_str().to_owned(), parts.get(2).is_some());
        uploads.entry(sender.id.clone()).or_default().push(Upload { sender, file_id, name, late, path });
    }
    for mut uploads in uploads.into_values() {
        uploads.sort_by_key(|upload| upload.file_id);
        restore_names(&mut uploads);
        // A later file of the same name starts a new version, in which the other files stay.
        let mut current: BTreeMap<&str, &Upload> = BTreeMap::new();
        for upload in &uploads {
            if current.contains_key(&*upload.name) {
                download.hand_ins.push(hand_in(&current));
            }
            current.insert(&upload.name, upload);
        }
        download.hand_ins.push(hand_in(&current));
    }
}

/// Takes Canvas's numbers off, since a Java class, a header or `entry.toml` must have its own name.
///
/// A number stays if it looks like the student's: another file mentions the name, or it is one of a series, such as
/// `part-1.c` and `part-2.c`, that has no `part.c`.
fn restore_names(uploads: &mut [Upload]) {
    let plain = |upload: &Upload| NUMBERED.replace(&upload.name, "$1$2").into_owned();
    let is_mentioned = |name: &str| {
        let small = |other: &&Upload| other.path.metadata().is_ok_and(|found| found.len() <= MOST_SOURCE_BYTES);
        let mut texts =
            uploads.iter().filter(|other| other.name != name).filter(small).flat_map(|other| fs::read(&other.path));
        texts.any(|text| memchr::memmem::find(&text, name.as_bytes()).is_some())
    };
    let sharing = uploads.iter().map(plain).counts();
    let restored = |upload: &Upload| {
        let name = plain(upload);
        let is_series = sharing[&name] > 1 && uploads.iter().all(|other| other.name != name);
        if name == upload.name || is_series || is_mentioned(&upload.name) { upload.name.clone() } else { name }
    };
    let names = uploads.iter().map(restored).collect_vec();
    uploads.iter_mut().zip(names).for_each(|(upload, name)| upload.name = name);
}

fn hand_in(uploads: &BTreeMap<&str, &Upload>) -> HandIn {
    HandIn {
        senders: uploads.values().take(1).map(|upload| upload.sender.clone()).collect(),
        files: uploads.values().map(|upload| (PathBuf::from(&upload.name), upload.path.clone())).collect(),
        time: None,
        file_id: uploads.values().map(|upload| upload.file_id).max(),
        lateness: if uploads.values().any(|upload| upload.late) { Lateness::Late } else { Lateness::OnTime },
    }
}
