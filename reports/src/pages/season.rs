//! The standings of a season, and `standings.csv`. They name owners as public pages do, so they can be published.

use itertools::Itertools;
use serde_json::{Value, json};

use super::cells;
use crate::analysis::season::{RoundResult, SeasonRow};
use crate::document::text::listed;
use crate::document::{Cell, Document, Report, Table, units};
use crate::record::Record;

/// Each entrant's results across named rounds, which are given in order: a report, and the rows of its CSV file.
pub fn standings(rounds: &[(String, Record)]) -> (Report, Vec<Value>) {
    let rows = SeasonRow::all(&rounds.iter().map(|(_, record)| record).collect_vec());
    let last_rank = |row: &SeasonRow| Some((*row.results.last()?)?.rank);
    // A pace-setter may hold rank 1.
    let best = rows.iter().filter_map(last_rank).min();
    let is_first = |row: &&SeasonRow| best.is_some() && last_rank(row) == best;
    let mut document = Document::new("Standings");
    let played = units::counted(rounds.len() as u64, "round");
    let lead = match &rows.iter().filter(is_first).map(|row| &row.owner).collect_vec()[..] {
        [] => format!("No entrant was ranked in the last of {played}."),
        [only] => format!("{only} leads after {played}."),
        few @ [_, _] => format!("{} lead after {played}.", listed(few)),
        many => format!("{} entrants share the lead after {played}.", many.len()),
    };
    document.paragraph(&lead).not_on_page().answer(lead);
    let cell = |one: RoundResult| {
        let time = one.ns_per_board.map(|time| format!(", {} a board", units::duration(time))).unwrap_or_default();
        Cell::count(one.rank as u64).note(format!("{} right{time}", units::share(one.correct, one.boards)))
    };
    let mut table = Table::of(&rows).column("Entrant", |row| Cell::text(&row.owner));
    for (round, (name, _)) in rounds.iter().enumerate() {
        table = table.number(format!("Rank in {name}"), |row| row.results[round].map(cell).unwrap_or_default());
    }
    let signed = |by: f64| if by == 0.0 { "0".to_owned() } else { format!("{by:+}") };
    let gained = |row: &SeasonRow| cells::number(row.places_gained().map(|by| by as f64), signed);
    document.table(table.number("Places gained since the first round", gained).build());
    if best.is_some_and(|rank| rank > 1) {
        document.paragraph("The ranks are those of each leaderboard, so they count the pace-setters too.");
    }

    let mut values = Vec::new();
    for row in &rows {
        for (result, (round, _)) in row.results.iter().zip(rounds) {
            values.extend(result.map(|RoundResult { rank, points, correct, boards, ns_per_board }| {
                json!({
                    "entrant": row.owner, "round": round, "rank": rank, "points": points, "correct": correct,
                    "boards": boards, "ns_per_board": ns_per_board,
                })
            }));
        }
    }
    let csv = cells::csv("entrant round rank points correct boards ns_per_board", values.clone());
    (Report { document, files: vec![("standings.csv".to_owned(), csv)] }, values)
}
