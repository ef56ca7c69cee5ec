//! The parts of the report that are about engines.

use super::{CLOCK_HZ, figure, maybe_count, status};
use crate::analysis::avr::{QUOTED_MISTAKES, Summary};
use crate::document::units;
use crate::document::{Cell, Column, Document, Table};
use crate::record::avr::{Measured, OK, Position, PositionResult, Workload};

/// With more positions than this, the paths by first move are in the CSV alone.
const MOST_DIVIDED: usize = 3;
const MOST_LISTED: usize = 200;

pub(super) fn cycles_per_node(result: &PositionResult) -> Option<f64> {
    Some(result.cycles?.0 as f64 / result.nodes.filter(|&nodes| nodes > 0)? as f64)
}

pub(super) fn seconds(result: &PositionResult) -> Option<f64> {
    Some(result.cycles?.0 as f64 / CLOCK_HZ)
}

pub(super) fn ranking_columns() -> Vec<Column> {
    let minor = |title| Column::number(title).minor();
    vec![minor("Nodes"), Column::number("Cycles"), minor("Per node"), minor("Seconds")]
}

pub(super) fn ranking_cells(summary: &Summary) -> Vec<Cell> {
    let nodes = summary.measured.positions().iter().filter_map(|result| result.nodes).reduce(u64::saturating_add);
    let cycles = summary.cycles.map(|cycles| crate::record::Cycles(cycles.total));
    cost_cells(&PositionResult { nodes, cycles, ..PositionResult::default() }).into()
}

/// The first few positions that were answered wrongly or not at all.
pub(super) fn problems(workload: &Workload, summary: &Summary, title: &str) -> Vec<String> {
    let describe = |(position, result): (&Position, &PositionResult)| {
        let what = match &result.mistake {
            Some(mistake) => format!("it {mistake}"),
            None if result.status != OK => format!("{}: {}", result.status, result.result),
            None => return None,
        };
        Some(format!("{title}, line {} ({}): {what}", position.line, position.fen))
    };
    let mut all: Vec<_> = workload.positions().iter().zip(summary.measured.positions()).filter_map(describe).collect();
    if all.len() > QUOTED_MISTAKES {
        let more = all.split_off(QUOTED_MISTAKES).len();
        all.push(format!("and {more} more, in avr-positions.csv"));
    }
    all
}

pub(super) fn add_details(document: &mut Document, workload: &Workload, measured: &Measured) {
    let results = || workload.positions().iter().zip(measured.positions());
    let mut columns = vec![Column::number("Line"), Column::text("Position").page_only().minor()];
    columns.extend([Column::number("Depth").minor(), Column::text("Status"), Column::text("Result")]);
    let mut table = Table::new(columns.into_iter().chain(ranking_columns()).chain([Column::number("Stack").minor()]));
    for (position, result) in results().take(MOST_LISTED) {
        let mut cells = vec![Cell::count(position.line), Cell::text(&position.fen), Cell::count(position.depth.into())];
        cells.push(status(&result.status, result.mistake.is_none()));
        cells.push(if result.status == OK { Cell::text(&result.result) } else { Cell::default() });
        table.row(cells.into_iter().chain(cost_cells(result)).chain([maybe_count(result.stack_bytes)]));
    }
    document.table(table.without_empty_columns());
    if results().len() > MOST_LISTED {
        document.paragraph(format!("These are the first {MOST_LISTED} positions. All are in avr-positions.csv."));
    }
    for (position, result) in results().filter(|(_, result)| result.paths.len() > 1 && results().len() <= MOST_DIVIDED)
    {
        document.paragraph(format!("Paths by first move, on line {}:", position.line)).preformatted(divided(result));
    }
}

fn cost_cells(result: &PositionResult) -> [Cell; 4] {
    let cycles = result.cycles.map(|cycles| cycles.0);
    [maybe_count(result.nodes), maybe_count(cycles), figure(cycles_per_node(result)), figure(seconds(result))]
}

/// The moves in alphabetical order, four to a row.
fn divided(result: &PositionResult) -> String {
    let mut paths: Vec<_> = result.paths.iter().map(|(first, paths)| (first, units::count(*paths))).collect();
    paths.sort();
    let width = paths.iter().map(|(_, paths)| paths.len()).max().unwrap_or(0);
    let cells: Vec<String> = paths.iter().map(|(first, paths)| format!("{first:<7} {paths:>width$}")).collect();
    cells.chunks(4).map(|row| row.join("    ")).collect::<Vec<_>>().join("\n")
}
