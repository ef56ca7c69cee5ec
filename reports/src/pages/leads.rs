//! The part of the audit page that lists entrants whose work is alike.

use crate::analysis::audit::{Leads, Owner};
use crate::document::text::listed;
use crate::document::{Cell, Document, Table, units};

pub(super) fn add_leads(document: &mut Document, leads: &Leads) {
    document.heading("Entrants whose work is alike");
    if leads.identical_files.is_empty() && leads.same_wrong_answers.is_empty() {
        document.paragraph("No two are known to share a source file or unusual wrong answers.");
        return;
    }
    document.paragraph(
        "Each row is a lead and not a verdict: shared code may be allowed, and one hint can mislead many. Read the \
         sources before acting.",
    );
    let files = leads.identical_files.iter().map(|lead| {
        let kind = if lead.from_kit { "the kit's files, unchanged" } else { "identical files" };
        (&lead.entrants, format!("{kind}: {}", first_few(lead.files.iter().cloned(), 3)))
    });
    let answers = leads.same_wrong_answers.iter().map(|lead| {
        let lines = first_few(lead.lines.iter().map(usize::to_string), 3);
        (&lead.entrants, format!("{}: lines {lines}", units::counted(lead.lines.len() as u64, "unusual wrong answer")))
    });
    let name = |Owner { id, name }: &Owner| if id == name { id.clone() } else { format!("{name} ({id})") };
    let rows: Vec<_> = files.chain(answers).collect();
    let table = Table::of(&rows)
        .column("Entrants", |(entrants, _)| Cell::text(first_few(entrants.iter().map(name), 8)))
        .column("They share", |(_, shared)| Cell::text(shared));
    document.table(table.build());
}

fn first_few(items: impl ExactSizeIterator<Item = String>, shown: usize) -> String {
    let more = (items.len() > shown).then(|| format!("{} more", units::count((items.len() - shown) as u64)));
    listed(items.take(shown).chain(more))
}
