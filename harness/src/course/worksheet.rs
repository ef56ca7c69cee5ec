//! What a row of Moodle's grading worksheet says of a hand-in.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use itertools::Itertools;
use regex_lite::Regex;

use super::dates::{self, DAY, HOUR, MINUTE};
use super::index::{Arrival, Lateness};
use super::sheet::{Row, Sheet};

/// Such as `3 days 2 hours late`, in the status.
static LATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?:\d+ \w+ )*)\blate\b").expect("it is a constant"));

/// The word that stands before each ID in a worksheet of another language.
const PARTICIPANT: [(&str, &str); 15] = [
    ("teilnehmer", "German"),
    ("participante", "Spanish or Portuguese"),
    ("participant", "French or Catalan"),
    ("partecipante", "Italian"),
    ("deelnemer", "Dutch"),
    ("deltag", "Danish or Swedish"),
    ("deltak", "Norwegian"),
    ("osallistuja", "Finnish"),
    ("uczestni", "Polish"),
    ("účastník", "Czech or Slovak"),
    ("участник", "Russian"),
    ("учасник", "Ukrainian"),
    ("katılımcı", "Turkish"),
    ("参加者", "Japanese"),
    ("参与者", "Chinese"),
];

/// In another language, the worksheet would pass for a roster whose students are all on time.
pub(super) fn refuse_translated(sheet: &Sheet) -> Result<()> {
    let language = |row: &Row| {
        let id = Some(row.text(0).to_lowercase()).filter(|id| id.ends_with(|c: char| c.is_ascii_digit()))?;
        PARTICIPANT.iter().find(|(word, _)| id.starts_with(word)).map(|(_, language)| *language)
    };
    let is_english = sheet.header.column(&["identifier", "name", "full name", "email address"]).is_some();
    if let Some(row) = sheet.rows.first().filter(|_| !is_english)
        && let Some(language) = language(row)
    {
        let remedy = "set your language in Moodle to English, and download it again";
        bail!(sheet.error_at(row, format!("this is a Moodle worksheet in {language}; {remedy}")));
    }
    Ok(())
}

pub(super) fn arrival(sheet: &Sheet, row: &Row) -> Result<Arrival> {
    let status = row.text(sheet.header.column(&["status"])).to_lowercase().split_whitespace().join(" ");
    if status.starts_with("no submission") {
        return Ok(Arrival::default());
    }
    let time = |text: &str| {
        let remedy = "import the worksheet as Moodle wrote it, in English";
        let unclear = || sheet.error_at(row, format!("{text:.60} is no date with its month as a word; {remedy}"));
        dates::parse_local(text).ok_or_else(unclear)
    };
    let modified = Some(row.text(sheet.header.column(&["last modified (submission)", "last modified"])));
    let extension = status.split_once("extension granted until").map(|(_, until)| until.trim_start_matches([':', ' ']));
    let is_draft = status.starts_with("draft");
    Ok(Arrival {
        stated_time: None,
        local_time: modified.filter(|text| !["", "-"].contains(text)).map(time).transpose()?,
        lateness: match LATE.captures(&status) {
            Some(found) => lateness(&found[1]),
            // Moodle says nothing of when a draft was saved.
            None if status.starts_with("submitted") => Lateness::OnTime,
            None => Lateness::Unknown,
        },
        extension: extension.map(time).transpose()?,
        is_draft,
    })
}

/// Of a length such as `3 days 2 hours`.
fn lateness(length: &str) -> Lateness {
    let units = [("year", 365 * DAY), ("day", DAY), ("hour", HOUR), ("min", MINUTE), ("sec", 1)];
    let seconds = |(count, unit): (&str, &str)| {
        let (_, seconds) = units.iter().find(|(name, _)| unit.starts_with(name))?;
        Some(i64::from(count.parse::<u16>().ok()?) * seconds)
    };
    match length.split_whitespace().tuples().map(seconds).sum() {
        Some(seconds @ 1..) => Lateness::BySeconds(seconds),
        _ => Lateness::Late,
    }
}
