//! The history of one entry through the commits that `bench --commits` timed by turns.

use itertools::Itertools;

use super::cells::{self, number};
use super::history;
use super::labels::{name, note_in_words, verdict_cell};
use crate::analysis::comparison::{Change, Row};
use crate::analysis::history::{HistoryRun, by_commit, in_order};
use crate::analysis::subject::{Metric, subjects};
use crate::document::{Cell, Column, Document, Report, Table, Tone, text, units};
use crate::record::Record;

pub(super) fn report(run: &Record) -> Option<Report> {
    let records = Some(by_commit(run)).filter(|records| !records.is_empty())?;
    let runs = in_order(&records);
    let mut document = Document::new("History");
    let commits = units::counted(runs.len() as u64, "commit");
    document.subtitle(format!("{commits} of {}, oldest first, timed by turns", runs[0].commit()?.path));
    let answer = answer(&runs);
    document.answer(&answer).paragraph(answer).not_on_page();
    document.heading("Commits").table(table(&runs));
    Some(history::with_charts(document, &runs))
}

fn regression<'a>(run: &'a HistoryRun) -> Option<&'a Row> {
    run.steps.iter().map(|step| &step.row).find(|row| row.is_regression())
}

fn in_words(row: &Row) -> String {
    match row.ratio.filter(|_| row.metric != Metric::WrongAnswers) {
        Some(ratio) => format!("{} {}", name(row.metric), units::change(ratio.value)),
        None => note_in_words(&row.note),
    }
}

fn answer(runs: &[HistoryRun]) -> String {
    let named = |run: &HistoryRun| {
        Some(format!("{} \"{}\" ({})", run.label, run.commit()?.subject, in_words(regression(run)?)))
    };
    let guilty = runs.iter().filter_map(named).collect_vec();
    let mut answer = match guilty.len() {
        0 => "No commit is surely slower or more wrong than the one before.".to_owned(),
        count => format!("{} made it worse: {}.", units::counted(count as u64, "commit"), text::listed(guilty)),
    };
    let open = runs.iter().filter(|run| run.is_undecided).map(|run| run.label).collect_vec();
    if !open.is_empty() {
        answer += &format!(" There is no verdict on {}; more --seconds would settle it.", text::listed(open));
    }
    answer
}

fn table(runs: &[HistoryRun]) -> Table {
    let time = |run: &HistoryRun| Some(subjects(run.run).first()?.figure(Metric::Time)?.estimate().value);
    let instructions = |run: &HistoryRun| {
        let count = run.run.instructions.first()?;
        Some(count.instructions? as f64 / count.boards.max(1) as f64)
    };
    let mut numbers = 1..;
    Table::of(runs)
        .number("No.", |_| cells::count(numbers.next()))
        .column("Commit", |run| Cell::text(run.label))
        .column(Column::text("Subject"), |run| {
            Cell::text(run.commit().map_or(String::new(), |commit| text::shortened(&commit.subject, 50)))
        })
        .number("ns/board", |run| number(time(run), units::figure))
        .minor_number("Instructions", |run| number(instructions(run), units::figure))
        .column("Step", |run| step_cell(run, runs))
        .build()
}

fn step_cell(run: &HistoryRun, runs: &[HistoryRun]) -> Cell {
    if let Some(status) = run.skipped() {
        return Cell::text("skipped").tone(Tone::Quiet).note(status);
    }
    // The cause of a step may lie in a commit that was skipped.
    let before = runs.iter().position(|other| other.label == run.label).and_then(|at| at.checked_sub(1));
    let since = run.follows.filter(|&at| Some(at) != before).map(|at| format!(", since {}", runs[at].label));
    let gain = run.steps.first().map(|step| &step.row);
    match regression(run).or(gain.filter(|_| !run.is_undecided)) {
        Some(row) => verdict_cell(row).note(in_words(row) + &since.unwrap_or_default()),
        None if run.is_undecided => Cell::text(name(Change::Inconclusive)).tone(Tone::Doubtful),
        None => Cell::default(),
    }
}
