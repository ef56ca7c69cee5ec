//! The instruction counts of a benchmark, and `instructions.csv`.

use serde_json::json;

use super::cells::{self, count, number};
use crate::document::{Cell, Document, Report, Table, text, units};
use crate::record::{InstructionCount, Record};

pub(super) fn report(run: &Record) -> Option<Report> {
    let counts = Some(&run.instructions[..]).filter(|counts| !counts.is_empty())?;
    let per_board = |one: &InstructionCount| Some(one.instructions? as f64 / one.boards.max(1) as f64);
    let table = Table::of(counts)
        .column("Name", |one| Cell::text(&one.name))
        .number("Instructions", |one| count(one.instructions))
        .number("Per board", |one| number(per_board(one), units::figure))
        .minor_number("Branch misses", |one| count(one.misses.map(|misses| misses.branch)))
        .minor_number("Cache misses", |one| count(one.misses.map(|misses| misses.cache)))
        .column("Not counted", |one| one.reason.as_ref().map(Cell::text).unwrap_or_default());
    let mut document = Document::new("Instructions");
    document.subtitle(format!(
        "Exact counts on {}. They show a change in one program, and do not rank different ones.",
        units::counted(counts[0].boards, "board")
    ));
    let figures = counts.iter().filter_map(|one| Some(format!("{} for {}", units::figure(per_board(one)?), one.name)));
    document.answer(match text::listed(figures) {
        figures if figures.is_empty() => "Nothing could be counted.".to_owned(),
        figures => format!("Instructions a board: {figures}."),
    });
    document.table(table.build()).end_summary().heading("Method").facts(run.facts());
    let row = |one: &InstructionCount| {
        let mut fields = json!(one);
        fields["per_board"] = json!(per_board(one));
        fields["branch_misses"] = json!(one.misses.map(|misses| misses.branch));
        fields["cache_misses"] = json!(one.misses.map(|misses| misses.cache));
        fields["last_level_misses"] = json!(one.misses.map(|misses| misses.last_level));
        fields
    };
    let columns = "name boards instructions per_board reason branch_misses cache_misses last_level_misses";
    let csv = cells::csv(columns, counts.iter().map(row));
    Some(Report { document, files: vec![("instructions.csv".to_owned(), csv)] })
}
