//! The part of the audit page that lists entrants whose work is alike.

use itertools::Itertools;

use crate::analysis::audit::{ALIKE_PERCENT, Alike, Leads, Owner};
use crate::document::text::listed;
use crate::document::{Cell, Document, Table, units};

/// The finding, for the top of the page. It never reads as an all-clear.
pub(super) fn summary(leads: &Leads) -> String {
    let suspects = suspicious_rows(leads).into_iter().flat_map(|(entrants, _)| entrants).unique_by(|one| &one.id);
    match (suspects.count(), leads.copies.not_compared.len()) {
        (0, 0) => "This search found no copies, but it misses rewritten ones.".to_owned(),
        (0, missing) => format!("The code of {} could not be compared.", units::counted(missing as u64, "entrant")),
        (count, _) => format!("The work of {} may be copied.", units::counted(count as u64, "entrant")),
    }
}

pub(super) fn add_leads(document: &mut Document, leads: &Leads) {
    document.heading("Whose work is alike?");
    let mut rows = suspicious_rows(leads);
    if !leads.copies.only_the_kit.is_empty() {
        rows.push((&leads.copies.only_the_kit, "nothing but the kit's code".to_owned()));
    }
    if rows.is_empty() {
        document.paragraph("None was found, which does not show that nobody copied.");
    } else {
        document.paragraph(
            "Each row is a reason to read the sources, and not a verdict: shared code may be allowed, and one hint can \
             mislead many.",
        );
        let table = Table::of(&rows)
            .column("Entrants", |(entrants, _)| Cell::text(names(entrants)))
            .column("Found", |(_, found)| Cell::text(found));
        document.table(table.build());
    }
    if !leads.copies.not_compared.is_empty() {
        document.paragraph(format!(
            "The code of {} was not compared, since the files that were judged could not be found. Name the contest's \
             folder with --contest, or judge again if the files have changed.",
            names(&leads.copies.not_compared)
        ));
    }
    document.paragraph(format!(
        "Sources are compared without their comments, layout and names, with each other and with boardjudge's solutions. \
         The kit's code is left out. A match needs {ALIKE_PERCENT}% of the shorter program. This misses a copied function, \
         code that was rewritten or translated, and code from another year, the web or an AI model. For a closer \
         comparison, write out the sources with --sources, and give them to JPlag or Dolos."
    ));
}

/// Each group, and what its members share.
fn suspicious_rows(leads: &Leads) -> Vec<(&[Owner], String)> {
    let share = |group: &Alike| match group.percent {
        100 => "100%".to_owned(),
        percent if group.entrants.len() > 1 => format!("at least {percent}%"),
        percent => format!("{percent}%"),
    };
    let solutions = leads.copies.like_a_solution.iter().map(|lead| {
        (&lead.group.entrants[..], format!("a copy of the solution {} ({} alike)", lead.solution, share(&lead.group)))
    });
    let sources = leads.copies.alike_sources.iter().map(|group| {
        (&group.entrants[..], format!("the same code but for comments, layout and names ({} alike)", share(group)))
    });
    let files = leads
        .identical_files
        .iter()
        .filter(|lead| !lead.from_kit)
        .map(|lead| (&lead.entrants[..], format!("identical files: {}", first_few(lead.files.iter().cloned(), 3))));
    let answers = leads.same_wrong_answers.iter().map(|lead| {
        let count = units::counted(lead.lines.len() as u64, "unusual wrong answer");
        (
            &lead.entrants[..],
            format!("{count} in common: lines {}", first_few(lead.lines.iter().map(usize::to_string), 3)),
        )
    });
    solutions.chain(sources).chain(files).chain(answers).collect()
}

fn names(entrants: &[Owner]) -> String {
    let name = |Owner { id, name }: &Owner| if id == name { id.clone() } else { format!("{name} ({id})") };
    first_few(entrants.iter().map(name), 30)
}

fn first_few(items: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let more = (items.len() > shown).then(|| format!("{} more", units::count((items.len() - shown) as u64)));
    listed(items.take(shown).chain(more))
}
