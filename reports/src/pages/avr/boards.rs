//! The parts of the AVR page that are about validators.

use std::collections::BTreeSet;

use boardjudge_solvers::{Rules, Verdict};

use super::charts;
use super::common::{QUOTED_MISTAKES, figure};
use crate::analysis::avr::{Spread, Summary};
use crate::document::text::meaning;
use crate::document::{Cell, Document, Table, TableBuilder, units};
use crate::pages::cells::count;
use crate::pages::explain::diagram_of;
use crate::record::avr::{Avr, Workload};

/// The first few wrong answers.
pub(super) fn mistakes(workload: &Workload, summary: &Summary) -> Vec<String> {
    let wrong = summary.measured.boards().zip(workload.key()).filter(|((_, answer, _), key)| answer != *key);
    let describe = |((line, answer, _), &key): ((u64, u8, u64), &u8)| {
        let answer = if answer == b'?' { "none of I, V and C".to_owned() } else { char::from(answer).to_string() };
        format!("line {line} is {}, and it said {answer}: {}", char::from(key), workload.quote(line))
    };
    wrong.take(QUOTED_MISTAKES).map(describe).collect()
}

pub(super) fn add_details(document: &mut Document, workload: &Workload, summary: &Summary, rules: Rules) {
    let by_verdict = Verdict::ALL.map(|verdict| {
        let boards = summary.measured.boards().zip(workload.key()).filter(|(_, key)| **key == verdict.letter());
        boards.map(|((.., cycles), _)| cycles).collect::<Vec<_>>()
    });
    let spreads = by_verdict.iter().map(|cycles| Spread::of(cycles.iter().copied()));
    let rows: Vec<_> = Verdict::ALL.map(meaning).into_iter().zip(spreads).chain([("all", summary.cycles)]).collect();
    let table = Table::of(&rows)
        .column("True verdict", |(name, _)| Cell::text(name))
        .number("Boards", |(_, spread)| Cell::count(spread.map_or(0, |spread| spread.calls)));
    document.table(with_spread(table, |&(_, spread)| spread).build().unsortable());
    charts::add_histogram(document, &by_verdict, &summary.measured.firmware);
    if let Some((line, cycles)) = summary.worst_board() {
        document.paragraph(format!("The worst board is line {line}, at {}:", units::counted(cycles, "cycle")));
        let quote = workload.quote(line);
        document.preformatted(quote);
        // Any other quote is of a broken line, or spells out some of its bytes.
        if quote.len() == 64 && !quote.contains('\\') {
            document.not_on_page().chessboards([diagram_of(quote.as_bytes(), rules, format!("Line {line}"))]);
        }
    }
}

pub(super) fn with_spread<T>(table: TableBuilder<T>, spread: fn(&T) -> Option<Spread>) -> TableBuilder<T> {
    table
        .minor_number("Min", |row| count(spread(row).map(|spread| spread.min)))
        .minor_number("Median", |row| figure(spread(row).map(|spread| spread.median)))
        .number("Mean cycles", |row| figure(spread(row).map(|spread| spread.mean())))
        .minor_number("Max", |row| count(spread(row).map(|spread| spread.max)))
}

impl Avr {
    /// Keeps the text of the boards that the reports quote: the slowest, the first wrong ones, and those with a fault.
    ///
    /// `board` gives a line by its index from 0.
    pub fn quote_boards<'a>(&mut self, board: impl Fn(usize) -> Option<&'a [u8]>) {
        let mut wanted = BTreeSet::new();
        for summary in self.summaries() {
            wanted.extend(summary.worst_board().map(|(line, _)| line));
            wanted.extend(summary.wrong.iter().take(QUOTED_MISTAKES));
            wanted.extend(summary.measured.failure.as_ref().and_then(|failure| failure.line));
        }
        let quote = |line: u64| Some((line.to_string(), spelt_out(board((line as usize).checked_sub(1)?)?)));
        if let Workload::Validate { quoted, .. } = &mut self.workload {
            *quoted = wanted.into_iter().filter_map(quote).collect();
        }
    }
}

fn spelt_out(line: &[u8]) -> String {
    match line.split_at_checked(80) {
        Some((start, [_, ..])) => format!("{}... ({} bytes)", start.escape_ascii(), line.len()),
        _ if line.is_empty() => "(an empty line)".to_owned(),
        _ => line.escape_ascii().to_string(),
    }
}
