//! Blackboard's "Assignment File Download": loose files called `TITLE_USERNAME_attempt_DATE_filename`, and for each
//! attempt a receipt `TITLE_USERNAME_attempt_DATE.txt`. Both the title and the username can hold underscores.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use boardjudge_datasets::text;
use boardjudge_reports::record::Person;
use itertools::Itertools;
use regex_lite::Regex;

use super::{Download, Hints, ONE_ITEM_EACH, name_of};
use crate::course::dates::{self, HOUR};
use crate::course::index::Origin;
use crate::course::spelling::{self, composed};
use crate::course::store::HandIn;

/// The word before the date follows the site's language.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?_.+?)_([^_\d]+)_(\d{4}(?:-\d\d){5})(?:\.txt|_(.*[^.].*))$").expect("it is a constant")
});

/// A receipt's first line, such as `Name: Ada Quill (aquill)`.
static SENDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^:]+: *(.*?) *\(([^()]+)\)\s*$").expect("it is a constant"));

/// The time zones that a receipt may name without doubt, with their hours ahead of UTC.
const ZONES: [(&str, i64); 18] = [
    ("UTC", 0),
    ("GMT", 0),
    ("WET", 0),
    ("BST", 1),
    ("WEST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("AEST", 10),
    ("AEDT", 11),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

const MOST_RECEIPT_BYTES: u64 = 4096;

#[derive(Default)]
struct Attempt {
    receipt: Option<PathBuf>,
    files: Vec<(PathBuf, PathBuf)>,
}

/// What a receipt says.
#[derive(Default)]
struct Receipt {
    sender: Option<Person>,
    title: Option<String>,
    time: Option<i64>,
}

pub(super) fn take(download: &mut Download, _: &Path, paths: &mut Vec<PathBuf>, hints: &Hints) -> Result<()> {
    // By `TITLE_USERNAME` and the date.
    let mut attempts: BTreeMap<(String, String), Attempt> = BTreeMap::new();
    let mut others = Vec::new();
    let mut is_in_english = false;
    for path in paths.iter() {
        let name = name_of(path);
        let Some(parts) = NAME.captures(&name).filter(|_| path.is_file()) else {
            others.push(path.clone());
            continue;
        };
        is_in_english |= &parts[2] == "attempt";
        let attempt = attempts.entry((composed(&parts[1]), parts[3].to_owned())).or_default();
        match parts.get(4) {
            Some(file) => attempt.files.push((file.as_str().into(), path.clone())),
            None => attempt.receipt = Some(path.clone()),
        }
    }
    let has_receipts = attempts.values().any(|attempt| attempt.receipt.is_some());
    if others.len() * 2 > paths.len() || !(is_in_english || has_receipts) {
        return Ok(());
    }
    *paths = others;

    let receipt = |((_, date), attempt): (&(String, String), &Attempt)| {
        attempt.receipt.as_deref().map_or(Ok(Receipt::default()), |path| Receipt::read(path, local_time(date)))
    };
    let receipts: Vec<Receipt> = attempts.iter().map(receipt).try_collect()?;
    let starts = attempts.keys().map(|(start, _)| start.as_str()).collect_vec();
    let title = title(&starts, &receipts, hints).with_context(|| {
        format!("its files are not all of one assignment; download one assignment alone, or {ONE_ITEM_EACH}")
    })?;
    let mut names = BTreeMap::new();
    for (start, receipt) in starts.iter().zip(&receipts) {
        let Some(sender) = &receipt.sender else { continue };
        let username = &start[title.len() + 1..];
        // A group's receipt may name the member who sent it.
        if sender.has_id(username) && !sender.name.is_empty() {
            names.insert(username.to_owned(), sender.name.clone());
        }
    }
    for (((start, date), attempt), receipt) in attempts.into_iter().zip(receipts) {
        if let Some(receipt) = attempt.receipt.filter(|_| attempt.files.is_empty()) {
            download.pass_over(&receipt, "this attempt has no files, and only files are judged");
            continue;
        }
        let username = &start[title.len() + 1..];
        download.hand_ins.push(HandIn {
            senders: vec![Person::new(username, names.get(username).map_or(username, String::as_str))],
            origin: Origin::Blackboard,
            files: attempt.files,
            time: receipt.time,
            local_time: local_time(&date),
            ..HandIn::default()
        });
    }
    Ok(())
}

fn local_time(date: &str) -> Option<i64> {
    let (year, rest) = date.split_once('-')?;
    dates::local_time(year.parse().ok()?, rest.split('-').filter_map(|part| part.parse().ok()).collect_array()?)
}

/// Of the starts that all the names share, the one that the receipts or the roster bear out, or else the longest.
fn title(starts: &[&str], receipts: &[Receipt], hints: &Hints) -> Option<String> {
    let candidates = starts[0].match_indices('_').map(|(at, _)| &starts[0][..at]);
    let evidence = |title: &str| {
        let usernames = starts.iter().map(|start| start.strip_prefix(title)?.strip_prefix('_'));
        let usernames: Vec<&str> = usernames.collect::<Option<_>>()?;
        let is_borne_out = |(username, receipt): &(&&str, &Receipt)| {
            receipt.sender.as_ref().is_some_and(|sender| sender.has_id(username))
                || receipt.title.as_ref().is_some_and(|stated| spelling::words(stated) == spelling::words(title))
        };
        let by_receipts = usernames.iter().zip(receipts).filter(is_borne_out).count();
        let by_roster = usernames.iter().filter(|username| hints.knows(username)).count();
        Some((by_receipts, by_roster, title.to_owned()))
    };
    let (by_receipts, by_roster, title) = candidates.filter_map(evidence).max()?;
    // With two assignments, the end of each title would pass for the start of a username.
    let has_two_titles = !receipts.iter().filter_map(|receipt| receipt.title.as_ref()).all_equal();
    let ends = starts.iter().unique().map(|start| start.rsplit('_').next());
    let is_guess_sound = by_receipts + by_roster > 0 || ends.into_iter().all_unique();
    (!has_two_titles && is_guess_sound).then_some(title)
}

impl Receipt {
    /// Only the first lines are Blackboard's. The student's own comments follow.
    fn read(path: &Path, local_time: Option<i64>) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MOST_RECEIPT_BYTES).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", name_of(path)))?;
        let text = composed(&text::decode(&bytes));
        let head = text.lines().take(3).map(|line| line.split_whitespace().join(" ")).collect_vec();
        let field = |label: &str| head.iter().find_map(|line| line.strip_prefix(label)).map(str::trim);
        let time = field("Date Submitted:").and_then(|date| {
            let (_, hours) = ZONES.iter().find(|(zone, _)| date.rsplit(' ').next() == Some(zone))?;
            Some(dates::parse_local(date).filter(|&stated| Some(stated) == local_time)? - hours * HOUR)
        });
        Ok(Self {
            sender: head.first().and_then(|line| SENDER.captures(line)).map(|parts| Person::new(&parts[2], &parts[1])),
            title: field("Assignment:").map(str::to_owned),
            time,
        })
    }
}
