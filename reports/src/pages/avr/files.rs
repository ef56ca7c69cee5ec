//! The CSV files of an AVR run.

use std::fmt;

use super::common::figure;
use crate::analysis::avr::Summary;
use crate::document::{Cell, Table};
use crate::pages::cells::count;
use crate::record::avr::{Avr, Measured, Workload};

pub(super) fn files(avr: &Avr, summaries: &[Summary]) -> Vec<(String, String)> {
    let mut files = vec![("avr.csv", overview(&avr.workload, summaries)), ("avr-profile.csv", profiles(avr))];
    match avr.workload {
        Workload::Validate { .. } => {}
        Workload::Perft { .. } => files.extend([("avr-positions.csv", positions(avr)), ("avr-moves.csv", moves(avr))]),
        Workload::Mate { .. } => files.push(("avr-positions.csv", positions(avr))),
    }
    files.into_iter().map(|(name, content)| (name.to_owned(), content)).collect()
}

/// A table whose rows begin with [`identity`].
fn table(columns: &str) -> Table {
    Table::new(["firmware", "mcu", "workload"].into_iter().chain(columns.split_whitespace()))
}

fn identity(measured: &Measured, workload: &Workload) -> impl Iterator<Item = Cell> {
    [&measured.firmware, &measured.mcu, workload.name()].map(Cell::text).into_iter()
}

fn overview(workload: &Workload, summaries: &[Summary]) -> String {
    let mut table = table(
        "status items wrong cycles_min cycles_mean cycles_max flash_bytes static_ram_bytes stack_bytes \
         heap_bytes ram_left_bytes cycles_median cycles_total items_per_second depth level rank",
    );
    for Summary { measured, status, wrong, cycles, rank } in summaries {
        let memory = measured.memory;
        table.row(identity(measured, workload).chain([
            Cell::text(status),
            Cell::count(workload.items()),
            Cell::count(wrong.len() as u64),
            count(cycles.map(|cycles| cycles.min)),
            figure(cycles.map(|cycles| cycles.mean())),
            count(cycles.map(|cycles| cycles.max)),
            count(memory.map(|memory| memory.flash_bytes)),
            count(memory.map(|memory| memory.static_ram_bytes)),
            count(memory.and_then(|memory| memory.stack_bytes)),
            count(memory.map(|memory| memory.heap_bytes)),
            count(memory.and_then(|memory| memory.ram_left_bytes())),
            figure(cycles.map(|cycles| cycles.median)),
            count(cycles.map(|cycles| cycles.total)),
            figure(cycles.map(|cycles| cycles.calls_per_second())),
            count(workload.depth().map(u64::from)),
            Cell::text(measured.level.as_deref().unwrap_or_default().trim_start_matches('-')),
            count(rank.map(|rank| rank as u64)),
        ]));
    }
    table.csv()
}

fn profiles(avr: &Avr) -> String {
    let mut table = table("function cycles");
    for measured in &avr.measured {
        for (function, cycles) in &measured.profile {
            table.row(identity(measured, &avr.workload).chain([Cell::text(function), Cell::count(cycles.0)]));
        }
    }
    table.csv()
}

/// The file with a row for each call of a validator. There may be millions, so it is made only as it is written.
pub(crate) struct BoardsFile<'a>(&'a Avr);

impl<'a> BoardsFile<'a> {
    pub(crate) const NAME: &'static str = "avr-boards.csv";

    pub(crate) fn of(avr: &'a Avr) -> Option<Self> {
        matches!(avr.workload, Workload::Validate { .. }).then_some(Self(avr))
    }
}

/// Only the part of a row that can need quoting goes through a table.
impl fmt::Display for BoardsFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(avr) = self;
        let letter = |byte: u8| if byte.is_ascii_uppercase() { char::from(byte) } else { '?' };
        f.write_str(&table("line verdict answer cycles").csv())?;
        for measured in &avr.measured {
            let start = table("").row(identity(measured, &avr.workload)).csv();
            let start = start.lines().last().unwrap_or_default();
            for ((line, answer, cycles), &verdict) in measured.boards().zip(avr.workload.key()) {
                writeln!(f, "{start},{line},{},{},{cycles}", letter(verdict), letter(answer))?;
            }
        }
        Ok(())
    }
}

fn positions(avr: &Avr) -> String {
    let mut table = table("line fen depth status result key mistake nodes cycles cycles_per_node seconds stack_bytes");
    for measured in &avr.measured {
        for (position, result) in avr.workload.positions().iter().zip(measured.positions()) {
            table.row(identity(measured, &avr.workload).chain([
                Cell::count(position.line),
                Cell::text(&position.fen),
                Cell::count(position.depth.into()),
                Cell::text(&result.status),
                Cell::text(&result.result),
                result.mating_line.first().map(Cell::text).unwrap_or_default(),
                result.mistake.as_ref().map(Cell::text).unwrap_or_default(),
                count(result.nodes),
                count(result.cycles.map(|cycles| cycles.0)),
                figure(result.cost().cycles_per_node()),
                figure(result.cost().seconds()),
                count(result.stack_bytes),
            ]));
        }
    }
    table.csv()
}

fn moves(avr: &Avr) -> String {
    let mut table = table("line depth move paths");
    for measured in &avr.measured {
        for (position, result) in avr.workload.positions().iter().zip(measured.positions()) {
            for (first_move, paths) in &result.paths {
                let (line, depth) = (Cell::count(position.line), Cell::count(position.depth.into()));
                let cells = [line, depth, Cell::text(first_move), Cell::count(*paths)];
                table.row(identity(measured, &avr.workload).chain(cells));
            }
        }
    }
    table.csv()
}
