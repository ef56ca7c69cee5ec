//! Canvas's "Download Submissions": loose files called `name_USERID_FILEID_filename`, with `LATE` after the name if
//! they were late. For a group, the name is the group's, and the ID is one member's.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use boardjudge_reports::record::Person;
use itertools::Itertools;
use regex_lite::Regex;

use super::{Download, Hints, ONE_ITEM_EACH, check_names, is_number, name_of, plain};
use crate::course::index::{Lateness, Origin};
use crate::course::spelling::composed;
use crate::course::store::HandIn;

static NO_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^.+_\d+_(?:text|link)\.html$").expect("it is a constant"));

/// Canvas renames a file that is sent again: `Main.java` becomes `Main-1.java`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+)-[1-9]\d?((?:\.[A-Za-z][\w+]*)*)$").expect("it is a constant"));

/// From the ninth upload of a name, it adds a UUID instead.
static WITH_UUID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}((?:\.[\w+]+)*)$").expect("it is a constant")
});

/// A larger file is no source file, and is not searched for the names of others.
const MOST_SOURCE_BYTES: u64 = 1 << 20;

/// One reading of a file's name.
#[derive(Clone)]
struct Upload {
    sender: Person,
    file_id: u64,
    name: String,
    late: bool,
    path: PathBuf,
}

pub(super) fn take(download: &mut Download, _: &Path, paths: &mut Vec<PathBuf>, hints: &Hints) -> Result<()> {
    let is_text = |path: &Path| path.is_file() && NO_FILE.is_match(&name_of(path));
    let readings = paths.iter().filter(|path| !is_text(path)).map(|path| readings(path));
    let readings = readings.filter(|readings| !readings.is_empty()).collect_vec();
    // One file with numbers in its name does not make a folder Canvas's.
    let others = paths.iter().filter(|path| !is_text(path) && !plain::is_clutter(path)).count();
    if readings.is_empty() || readings.len() * 2 < others {
        return Ok(());
    }
    let file_ids = readings.iter().filter_map(|readings| readings.iter().exactly_one().ok()).map(|only| only.file_id);
    let file_ids = file_ids.sorted().collect_vec();
    let usual_file_id = file_ids.get(file_ids.len() / 2).copied();
    let uploads: Vec<Upload> = readings.into_iter().map(|one| choose(one, hints, usual_file_id)).try_collect()?;
    paths.iter().filter(|path| is_text(path)).for_each(|path| {
        download.pass_over(path, "it is text or a link, and only files are judged");
    });
    let taken: HashSet<&PathBuf> = uploads.iter().map(|upload| &upload.path).collect();
    paths.retain(|path| !is_text(path) && !taken.contains(path));

    let mut by_sender: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    uploads.into_iter().for_each(|upload| by_sender.entry(upload.sender.id.clone()).or_default().push(upload));
    for (id, mut uploads) in by_sender {
        check(&id, &uploads)?;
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
    Ok(())
}

/// The IDs are in the first run of numbers, so a student's own file name cannot supply them. That run is longer than
/// two if a group's name ends with a number, as in `red_1_501_9001_main.c`, or a file's starts with one.
fn readings(path: &Path) -> Vec<Upload> {
    let name = name_of(path);
    let parts = name.split('_').collect_vec();
    let has_ids = |&at: &usize| is_number(parts[at]) && is_number(parts[at + 1]);
    let places = (1..parts.len().saturating_sub(2)).skip_while(|at| !has_ids(at)).take_while(has_ids);
    let reading = |at: usize| {
        let late = at > 1 && parts[at - 1].eq_ignore_ascii_case("late");
        Some(Upload {
            sender: Person::new(parts[at], composed(&parts[..at - usize::from(late)].join("_"))),
            file_id: parts[at + 1].parse().ok()?,
            name: Some(parts[at + 2..].join("_")).filter(|name| !["", ".", ".."].contains(&name.as_str()))?,
            late,
            path: path.to_owned(),
        })
    };
    places.filter(|_| path.is_file()).filter_map(reading).collect()
}

/// Each sign, from the surest down, removes the readings that lack it, unless all do.
fn choose(mut readings: Vec<Upload>, hints: &Hints, usual_file_id: Option<u64>) -> Result<Upload> {
    let is_near = |one: u64, other: u64| one.max(other) / 2 <= one.min(other);
    let signs: [&dyn Fn(&Upload) -> bool; 5] = [
        &|upload| upload.late,
        &|upload| hints.has_id(&upload.sender.id),
        &|upload| usual_file_id.is_some_and(|usual| is_near(usual, upload.file_id)),
        // A site has more files than users, and groups are numbered from 1.
        &|upload| upload.sender.id.parse().is_ok_and(|user: u64| user < upload.file_id),
        &|upload| upload.sender.id.len() > 2,
    ];
    for sign in signs {
        if readings.len() > 1 && readings.iter().any(sign) {
            readings.retain(sign);
        }
    }
    if let [first, second, ..] = &readings[..] {
        let name = name_of(&first.path);
        bail!(
            "{name} could be from {} or from {}; give Canvas's gradebook with --roster",
            first.sender.id,
            second.sender.id
        );
    }
    Ok(readings.remove(0))
}

/// Other downloads, and other systems', have names that can be split in the same way.
fn check(id: &str, uploads: &[Upload]) -> Result<()> {
    let first = name_of(&uploads[0].path);
    ensure!(
        !uploads[0].sender.name.ends_with("_question"),
        "{first} is from a Canvas quiz, whose files are not read; {ONE_ITEM_EACH}"
    );
    check_names(id, uploads.iter().map(|upload| upload.sender.name.as_str()))?;
    ensure!(
        uploads.iter().map(|upload| upload.file_id).all_unique()
            && (id.len() > 2 || uploads.iter().map(|upload| &upload.name).all_unique()),
        "{first} and others would all be from {id}, but Canvas would not name them so; {ONE_ITEM_EACH}"
    );
    Ok(())
}

/// Takes Canvas's numbers off, since a Java class, a header or `entry.toml` must have its own name.
///
/// A number stays if it looks like the student's: another file mentions the name, or it is one of a series, such as
/// `part-1.c` and `part-2.c`, that has no `part.c`.
fn restore_names(uploads: &mut [Upload]) {
    uploads.iter_mut().for_each(|upload| upload.name = WITH_UUID.replace(&upload.name, "$1$2").into_owned());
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
        origin: Origin::Canvas,
        file_id: uploads.values().map(|upload| upload.file_id).max(),
        lateness: if uploads.values().any(|upload| upload.late) { Lateness::Late } else { Lateness::OnTime },
        ..HandIn::default()
    }
}
