//! Feedback for Moodle: a comment in the worksheet, and the private pages as a zip of feedback files.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::analysis::Grade;
use itertools::Itertools;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::entrants;
use super::index::{Index, Origin};
use super::sheet::Sheet;
use boardjudge_base::terminal;
use boardjudge_store::results::Saved;

/// boardjudge's part of a comment runs from here to the next `]`. The rest is the teacher's.
const OPENING: &str = "[Automatic marking: ";

/// Who gets an entrant's private page.
pub(super) struct Recipient<'a> {
    pub(super) grade: &'a Grade,
    pub(super) name: String,
    /// The participant's number. It is absent if the assignment is handed in by groups.
    pub(super) participant: Option<String>,
}

/// The cell's text with an account of the grade, in place of any earlier one. Moodle shows it as HTML.
pub(super) fn comment(sheet: &Sheet, cell: &str, grade: &Grade) -> String {
    let account = grade.account().replace('[', "(").replace(']', ")");
    let account = account.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let text = match cell.split_once(OPENING).and_then(|(before, rest)| Some((before, rest.split_once(']')?.1))) {
        Some((before, after)) => format!("{before}{OPENING}{account}]{after}"),
        None => format!("{cell} {OPENING}{account}]").trim_start().to_owned(),
    };
    if text.is_ascii() || sheet.is_utf8() {
        return text;
    }
    text.chars().map(|c| if c.is_ascii() { c.to_string() } else { format!("&#{};", u32::from(c)) }).collect()
}

/// The zip for "Upload multiple feedback files in a zip", unless it would be empty.
///
/// Moodle gives each file to whoever has the number in its name.
pub(super) fn zip(recipients: &[Recipient], saved: &Saved, contest: Option<&Path>) -> Result<Option<Vec<u8>>> {
    // Only a run of `judge` has private pages.
    if saved.run.course.is_none() {
        return Ok(None);
    }
    let has_groups = recipients.iter().any(|recipient| recipient.participant.is_none());
    let senders = contest.filter(|_| has_groups).map(|contest| moodle_senders(contest, saved)).transpose()?;
    let mut files = Vec::new();
    let mut left_out = Vec::new();
    for Recipient { grade, name, participant } in recipients {
        let own = senders.iter().flatten().filter(|sender| sender.entrant == grade.entrant().id);
        let addresses = match participant {
            Some(number) => vec![(name, number)],
            None => own.map(|sender| (&sender.name, &sender.number)).collect(),
        };
        let is_number = |(_, number): &(&String, &String)| number.bytes().all(|byte| byte.is_ascii_digit());
        let addresses = addresses.into_iter().filter(is_number).collect_vec();
        if addresses.is_empty() {
            left_out.push(name.as_str());
        }
        files.extend(addresses.into_iter().map(|(name, number)| (file_name(name, number), number, grade)));
    }
    if !left_out.is_empty() {
        terminal::warn(format!(
            "these get no feedback file, since no download from Moodle gives a number for them; send them their pages in \
             {}: {}",
            saved.folder.join("private").display(),
            left_out.join("; ")
        ));
    }
    if files.is_empty() {
        return Ok(None);
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, _, grade) in files.into_iter().unique_by(|(_, number, _)| *number) {
        let path = saved.folder.join(grade.private_page());
        let remedy = || format!("cannot read {}; write it again with `boardjudge report`", path.display());
        let page = fs::read(&path).with_context(remedy)?;
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(&page)?;
    }
    Ok(Some(archive.finish()?.into_inner()))
}

/// Moodle splits the name at its underscores, and takes the second part for the number.
fn file_name(name: &str, number: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(6).join(" ");
    format!("{words:.50}_{number}_assignsubmission_file_feedback.html")
}

/// A name and a number under which a download from Moodle had an entrant's work.
struct Sender {
    entrant: String,
    name: String,
    number: String,
}

/// In a group assignment, newer versions of Moodle expect the group's number, and older ones each member's. The two series
/// overlap, so a guess could give a page to the wrong students. Each version expects the numbers of its own download.
fn moodle_senders(contest: &Path, saved: &Saved) -> Result<Vec<Sender>> {
    let index = Index::read(contest)?;
    let terms = saved.run.course.as_ref().map(|course| course.terms.clone()).unwrap_or_default();
    let mut senders = Vec::new();
    for owner in entrants::of_index(&index, &terms) {
        let versions = owner.versions.iter().map(|&at| &index.versions[at]);
        let people = versions.filter(|version| version.origin == Origin::Moodle).flat_map(|version| &version.senders);
        senders.extend(people.map(|person| Sender {
            entrant: owner.entrant.id.clone(),
            name: person.name.clone(),
            number: person.id.clone(),
        }));
    }
    Ok(senders)
}
