//! The parts of the report that are about validators.

use boardjudge_solvers::Verdict;

use super::{CLOCK_HZ, charts, figure, maybe_count};
use crate::analysis::avr::{QUOTED_MISTAKES, Spread, Summary};
use crate::document::units;
use crate::document::{Cell, Column, Document, Table};
use crate::record::avr::Workload;

pub(super) const VERDICT_NAMES: [&str; 3] = ["invalid", "valid", "check"];

pub(super) fn ranking_columns() -> Vec<Column> {
    spread_columns().into_iter().chain([Column::number("Boards/s").minor()]).collect()
}

pub(super) fn ranking_cells(summary: &Summary) -> Vec<Cell> {
    let speed = figure(summary.cycles.map(|cycles| CLOCK_HZ / cycles.mean()));
    spread_cells(summary.cycles).into_iter().chain([speed]).collect()
}

/// The first few wrong answers.
pub(super) fn mistakes(workload: &Workload, summary: &Summary) -> Vec<String> {
    let wrong = summary.measured.boards().zip(workload.key()).filter(|((_, answer, _), key)| answer != *key);
    let describe = |((line, answer, _), &key): ((u64, u8, u64), &u8)| {
        let answer = if answer == b'?' { "none of I, V and C".to_owned() } else { char::from(answer).to_string() };
        format!("line {line} is {}, and it said {answer}: {}", char::from(key), workload.quote(line))
    };
    wrong.take(QUOTED_MISTAKES).map(describe).collect()
}

pub(super) fn add_details(document: &mut Document, workload: &Workload, summary: &Summary) {
    let by_verdict = Verdict::ALL.map(|verdict| {
        let boards = summary.measured.boards().zip(workload.key()).filter(|(_, key)| **key == verdict.letter());
        boards.map(|((.., cycles), _)| cycles).collect::<Vec<_>>()
    });
    let columns = [Column::text("True verdict"), Column::number("Boards")].into_iter().chain(spread_columns());
    let mut table = Table::new(columns).unsortable();
    let spreads = by_verdict.iter().map(|cycles| Spread::of(cycles.iter().copied()));
    for (name, spread) in VERDICT_NAMES.into_iter().zip(spreads).chain([("all", summary.cycles)]) {
        let boards = Cell::count(spread.map_or(0, |spread| spread.calls));
        table.row([Cell::text(name), boards].into_iter().chain(spread_cells(spread)));
    }
    document.table(table);
    charts::add_histogram(document, &by_verdict, &summary.measured.firmware);
    if let Some((line, cycles)) = summary.worst_board() {
        document.paragraph(format!("The worst board is line {line}, at {}:", units::counted(cycles, "cycle")));
        document.preformatted(workload.quote(line));
    }
}

fn spread_columns() -> [Column; 4] {
    let minor = |title| Column::number(title).minor();
    [minor("Min"), minor("Median"), Column::number("Mean cycles"), minor("Max")]
}

fn spread_cells(spread: Option<Spread>) -> [Cell; 4] {
    [
        maybe_count(spread.map(|spread| spread.min)),
        figure(spread.map(|spread| spread.median)),
        figure(spread.map(|spread| spread.mean())),
        maybe_count(spread.map(|spread| spread.max)),
    ]
}
