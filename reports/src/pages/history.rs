//! The history page and `history.csv`: a table of steps, a table of runs, and a chart for each figure.

use std::cmp::Reverse;

use serde_json::json;

use super::cells;
use super::labels::{amount, name, title, verdict_cell};
use crate::analysis::Estimate;
use crate::analysis::history::{HistoryRun, SetupChange, Step, TimeSeries, in_order};
use crate::analysis::subject::Metric;
use crate::document::{Axis, Cell, Chart, Column, Document, Report, Table, Tone, units};
use crate::record::Record;

/// More charts would make a page that nobody scrolls. Those with steps come first, and the CSV has every figure.
const MOST_CHARTS: usize = 40;
const NOISE: &str = "may be noise";

/// The history of labelled runs, given in any order: a document, and `history.csv`.
pub fn history(records: &[(String, Record)]) -> Report {
    let runs = in_order(records);
    let mut document = Document::new("History");
    document.subtitle(units::counted(runs.len() as u64, "run") + ", oldest first");
    add_opening(&mut document, &runs);
    document.heading("Steps");
    match steps_table(&runs) {
        steps if steps.is_empty() => document.paragraph("No figure took a step that stands out from the noise."),
        steps => document.table(steps),
    };
    document.heading("Runs").table(runs_table(&runs));
    with_charts(document, &runs)
}

/// Ends a history's page with its charts, and adds `history.csv`.
pub(super) fn with_charts(mut document: Document, runs: &[HistoryRun]) -> Report {
    let mut all_series = TimeSeries::all(runs);
    let csv = csv(&all_series, runs);
    document.end_summary();
    let steps = by_importance(runs);
    let first_step = |series: &TimeSeries| steps.iter().position(|(_, step)| series.has(step));
    all_series.sort_by_cached_key(|series| first_step(series).unwrap_or(usize::MAX));
    document.heading("Charts");
    for series in all_series.iter().take(MOST_CHARTS) {
        document.chart(&chart(series, runs), title(&series.name, &series.setting, series.metric));
    }
    if all_series.len() > MOST_CHARTS {
        document.paragraph(format!("The other {} figures are in history.csv.", all_series.len() - MOST_CHARTS));
    }
    Report { document, files: vec![("history.csv".to_owned(), csv)] }
}

/// Each step with the label of its run: the real ones first, the worse before the better, and the largest first.
fn by_importance<'a>(runs: &'a [HistoryRun]) -> Vec<(&'a str, &'a Step)> {
    let mut steps: Vec<_> = runs.iter().flat_map(|run| run.steps.iter().map(|step| (run.label, step))).collect();
    steps.sort_by_key(|(_, Step { row, may_be_noise })| {
        // A step with no ratio, such as a new wrong answer, matters more than any change of speed.
        let size = row.ratio.map_or(u64::MAX, |ratio| (ratio.value.ln().abs() * 1e6) as u64);
        (*may_be_noise, !row.verdict.is_regression(), Reverse(size))
    });
    steps
}

fn add_opening(document: &mut Document, runs: &[HistoryRun]) {
    let (doubtful, sure): (Vec<_>, Vec<_>) = by_importance(runs).into_iter().partition(|(_, step)| step.may_be_noise);
    let all = units::counted(runs.len() as u64, "run");
    document.answer(match sure.first() {
        None => format!("No step stands out from the noise in {all}."),
        Some((label, Step { row, .. })) => format!(
            "{} got {} in {label} ({}{}). There {} in {all}, {} for the worse.",
            row.name,
            if row.verdict.is_regression() { "worse" } else { "better" },
            name(row.metric),
            row.ratio.map(|ratio| format!(" {}", units::change(ratio.value))).unwrap_or_default(),
            if sure.len() == 1 { "is 1 step".to_owned() } else { format!("are {} steps", sure.len()) },
            sure.iter().filter(|(_, step)| step.row.verdict.is_regression()).count()
        ),
    });
    if !doubtful.is_empty() {
        document.warning(format!(
            "{} in time {NOISE}, since the machine's speed was not steady. To be sure, give `compare` the two programs.",
            units::counted(doubtful.len() as u64, "change")
        ));
    }
    if runs.iter().any(|run| run.change.is_some()) {
        document.cautions(["The boards, the rules or the machine changed between runs. The table of runs says where."]);
    }
}

fn in_words(change: SetupChange) -> String {
    match change {
        SetupChange::Boards => "other boards".into(),
        SetupChange::Rules => "other rules".into(),
        SetupChange::Machine => "other machine".into(),
    }
}

fn chart(series: &TimeSeries, runs: &[HistoryRun]) -> Chart {
    let numbers: Vec<String> = (1..=runs.len()).map(|number| number.to_string()).collect();
    let highest = series
        .points
        .iter()
        .map(|(_, figure)| figure.bounded().map_or(figure.value, |figure| figure.high))
        .fold(0.0, f64::max);
    let across = if runs.iter().all(|run| run.is_of_range()) { "Commit" } else { "Run" };
    let mut chart =
        Chart::new(Axis::labelled(across, &numbers), Axis::linear(name(series.metric.unit()), 0.0, highest));
    for &(at, figure) in &series.points {
        let (run, x) = (&runs[at], at as f64);
        if let Some((before, earlier)) = series.points.iter().find(|(before, _)| Some(*before) == run.follows) {
            chart.line(0, &[(*before as f64, earlier.value), (x, figure.value)]);
        }
        let step = series.step(run).filter(|step| !step.may_be_noise).map(|step| &step.row);
        let ratio = step.and_then(|step| Some(units::change(step.ratio?.value)));
        if let Some(text) = ratio.or(step.map(|step| name(step.verdict))).or(run.change.map(in_words)) {
            chart.mark(x - 0.5, &text);
        }
        let colour = usize::from(step.is_some());
        if let Some(figure) = figure.bounded() {
            chart.line(colour, &[(x, figure.low), (x, figure.high)]);
        }
        chart.point(colour, x, figure.value, &format!("{}: {}", run.label, amount(series.metric, figure.value)));
    }
    chart
}

fn runs_table(runs: &[HistoryRun]) -> Table {
    let mut numbers = 1..;
    Table::of(runs)
        .number("No.", |_| cells::count(numbers.next()))
        .column("Run", |one| Cell::text(one.label))
        .column(Column::text("Commit").minor(), |one| Cell::text(one.commit().map_or("", |commit| &commit.short_hash)))
        .column(Column::text("Recorded").minor(), |one| Cell::text(&one.run.created))
        .column(Column::text("Dataset").minor(), |one| Cell::text(&one.run.dataset.name))
        .column(Column::text("Rules").minor(), |one| Cell::text(one.run.rules.to_string()))
        .number("Steps", |one| Cell::count(one.steps.iter().filter(|step| !step.may_be_noise).count() as u64))
        .column("Note", |one| Cell::text(one.change.map(in_words).unwrap_or_default()))
        .build()
}

fn steps_table(runs: &[HistoryRun]) -> Table {
    let steps = by_importance(runs);
    let interval = |Step { row, .. }: &Step| match row.ratio.filter(|_| row.metric == Metric::Time) {
        Some(ratio) => format!("{} to {}", units::change(ratio.low), units::change(ratio.high)),
        None => String::new(),
    };
    Table::of(&steps)
        .column("Run", |(label, _)| Cell::text(label))
        .column("Name", |(_, Step { row, .. })| Cell::text(&row.name).phone_detail(&row.setting.to_string()))
        .column(Column::text("Setting").minor(), |(_, step)| Cell::text(step.row.setting.to_string()))
        .column("Metric", |(_, step)| Cell::text(name(step.row.metric)))
        .number("Change", |(_, step)| {
            cells::number(step.row.ratio.map(|ratio| ratio.value), units::change).note(interval(step))
        })
        .column("Step", |(_, step)| match step.may_be_noise {
            true => Cell::text(NOISE).tone(Tone::Doubtful),
            false => verdict_cell(&step.row),
        })
        .build()
}

fn csv(all_series: &[TimeSeries], runs: &[HistoryRun]) -> String {
    let row = |(series, &(at, figure)): (&TimeSeries, &(usize, Estimate))| {
        json!({
            "run": runs[at].label,
            "created": runs[at].run.created,
            "name": series.name,
            "setting": series.setting.to_string(),
            "metric": series.metric,
            "unit": series.metric.unit(),
            "value": figure.value,
            "low": figure.bounded().map(|figure| figure.low),
            "high": figure.bounded().map(|figure| figure.high),
            "step": series.step(&runs[at]).map(|step| step.row.verdict),
            "note": series.step(&runs[at]).filter(|step| step.may_be_noise).map(|_| NOISE),
            "commit": runs[at].commit().map(|commit| &commit.hash),
            "subject": runs[at].commit().map(|commit| &commit.subject),
        })
    };
    let points = all_series.iter().flat_map(|series| std::iter::repeat(series).zip(&series.points));
    cells::csv("run created name setting metric unit value low high step note commit subject", points.map(row))
}
