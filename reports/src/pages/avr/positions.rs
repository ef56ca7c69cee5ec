//! The parts of the AVR page that are about engines.

use itertools::Itertools;

use super::common::{QUOTED_MISTAKES, figure, status};
use crate::analysis::avr::{Cost, Summary};
use crate::document::{Cell, Column, Document, Table, TableBuilder, units};
use crate::pages::cells::count;
use crate::record::avr::{EnginePosition, Measured, OK, PositionResult, Workload};

/// With more positions than this, the paths by first move are in the CSV alone.
const MOST_DIVIDED: usize = 3;
const MOST_LISTED: usize = 200;

/// The first few positions that were answered wrongly or not at all.
pub(super) fn problems(workload: &Workload, summary: &Summary, title: &str) -> Vec<String> {
    let describe = |(position, result): (&EnginePosition, &PositionResult)| {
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
    let listed = results().take(MOST_LISTED).collect_vec();
    let table = Table::of(&listed)
        .number("Line", |(position, _)| Cell::count(position.line))
        .column(Column::text("Position").page_only().minor(), |(position, _)| Cell::text(&position.fen))
        .minor_number("Depth", |(position, _)| Cell::count(position.depth.into()))
        .column("Status", |(_, result)| status(&result.status, result.mistake.is_none()))
        .column("Result", |(_, result)| Cell::text(if result.status == OK { &result.result } else { "" }));
    let table = with_cost(table, |(_, result)| result.cost());
    document.table(table.minor_number("Stack", |(_, result)| count(result.stack_bytes)).build());
    if results().len() > MOST_LISTED {
        document.paragraph(format!("These are the first {MOST_LISTED} positions. All are in avr-positions.csv."));
    }
    for (position, result) in results().filter(|(_, result)| result.paths.len() > 1 && results().len() <= MOST_DIVIDED)
    {
        document.paragraph(format!("Paths by first move, on line {}:", position.line)).preformatted(divided(result));
    }
}

pub(super) fn with_cost<T>(table: TableBuilder<T>, cost: fn(&T) -> Cost) -> TableBuilder<T> {
    table
        .minor_number("Nodes", |row| count(cost(row).nodes))
        .number("Cycles", |row| count(cost(row).cycles))
        .minor_number("Per node", |row| figure(cost(row).cycles_per_node()))
        .minor_number("Seconds", |row| figure(cost(row).seconds()))
}

/// The moves in alphabetical order, four to a row.
fn divided(result: &PositionResult) -> String {
    let paths = result.paths.iter().map(|(first, paths)| (first, units::count(*paths))).sorted().collect_vec();
    let width = paths.iter().map(|(_, paths)| paths.len()).max().unwrap_or(0);
    let cells: Vec<String> = paths.iter().map(|(first, paths)| format!("{first:<7} {paths:>width$}")).collect();
    cells.chunks(4).map(|row| row.join("    ")).join("\n")
}
