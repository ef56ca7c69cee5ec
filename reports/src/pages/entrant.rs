//! Words about the owner of an entry, which the leaderboard, the feedback and the grades share.

use serde_json::json;

use super::cells;
use crate::document::text::{listed, sentence};
use crate::document::{Document, units};
use crate::record::{Entrant, Entry, Participation, Record, file_stem};

/// The owner, and then any name that the entry gave itself. No entry can pass for someone else's in this form.
pub(super) fn owner_and_name(record: &Record, entry: &Entry) -> String {
    match record.entrant_of(entry) {
        Some(Entrant { owner, display_name: Some(name), .. }) => format!("{owner}, as \"{name}\""),
        _ => entry.name.clone(),
    }
}

/// Why an entrant has no entry.
pub(super) fn absence(entrant: &Entrant) -> Option<String> {
    Some(match &entrant.participation {
        Participation::Judged(_) => return None,
        Participation::Missing if entrant.version.is_some() => "not judged yet".to_owned(),
        Participation::Missing => "no hand-in".to_owned(),
        Participation::TooLate => "not judged, since it came after the deadline".to_owned(),
        Participation::Disqualified(reason) if reason.is_empty() => "disqualified".to_owned(),
        Participation::Disqualified(reason) => format!("disqualified: {reason}"),
    })
}

/// A line for each entrant who handed in and was not judged.
pub(super) fn not_judged(record: &Record) -> impl Iterator<Item = String> {
    let entrants = record.course.as_ref().into_iter().flat_map(|course| &course.entrants);
    let handed_in = entrants.filter(|entrant| entrant.participation != Participation::Missing);
    handed_in.filter_map(|entrant| Some(format!("{}: {}", entrant.owner, absence(entrant)?)))
}

/// Adds whose work it is, when it came, and the checksums by which its owner can recognise it.
pub(super) fn add_hand_in(page: &mut Document, entrant: &Entrant) {
    let members = listed(entrant.members.iter().map(|member| &member.name));
    let facts = [
        ("Entrant", Some(entrant.id.clone())),
        ("By", Some(members).filter(|members| !members.is_empty() && *members != entrant.id)),
        ("Name on public pages", entrant.aliased.then(|| entrant.owner.clone())),
        ("Version", entrant.version.map(|(number, of)| format!("{number} of {of}"))),
        ("Handed in", entrant.handed_in.clone()),
        ("Extension until", entrant.extension.clone()),
        ("Late by", (entrant.days_late > 0).then(|| units::counted(entrant.days_late.into(), "day"))),
    ];
    page.heading("The hand-in").facts(facts.into_iter().filter_map(|(label, value)| Some((label, value?))));
    if !entrant.files.is_empty() {
        let lines: String = entrant.files.iter().flat_map(|file| [&*file.sha256, "  ", &file.name, "\n"]).collect();
        page.paragraph("These are the files that were judged, each after its SHA-256 checksum. To confirm that they are yours, run \
             `sha256sum` on your own copies.").preformatted(lines);
    }
}

pub(super) fn private_path(entrant: &Entrant) -> String {
    format!("private/{}.html", file_stem(&entrant.id))
}

/// The private page of an entrant who was not judged.
pub(super) fn absent_page(title: &str, entrant: &Entrant) -> Option<Document> {
    let mut page = Document::new(&entrant.owner);
    page.subtitle(title).answer(sentence(&absence(entrant)?));
    if entrant.held.is_some() {
        page.paragraph("The organiser has to settle a question about this hand-in before it can be graded.");
    }
    add_hand_in(&mut page, entrant);
    Some(page)
}

/// Who gets which private page, for a mail merge.
pub(super) fn recipients(entrants: &[Entrant]) -> String {
    let rows = entrants.iter().flat_map(|entrant| {
        let page = private_path(entrant);
        entrant
            .members
            .iter()
            .map(move |one| json!({ "id": one.id, "name": one.name, "email": one.email, "page": page }))
    });
    cells::csv("id name email page", rows)
}
