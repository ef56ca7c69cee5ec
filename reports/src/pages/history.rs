//! Many runs in order of time. A step is whatever `compare` would find between a run and the last one like it.

use std::collections::HashMap;

use crate::analysis::Estimate;
use crate::analysis::comparison::{Row, Verdict};
use crate::analysis::speed::bare;
use crate::analysis::subject::{Unit, subjects};
use crate::analysis::{Comparison, Threshold};
use crate::document::units;
use crate::document::{Axis, Cell, Chart, Column, Document, Report, Table};
use crate::record::{Record, Run};

/// More charts would make a page that nobody scrolls. Those with steps come first, and the CSV has every figure.
const MOST_CHARTS: usize = 40;

/// A run, and how it differs from the last one with which it can be compared.
struct Moment<'a> {
    label: &'a str,
    run: &'a Record,
    /// That run's position.
    follows: Option<usize>,
    steps: Vec<Row>,
    /// What makes its figures no sequel to those of the run just before.
    change: Option<&'static str>,
}

/// One figure through the runs that have it.
struct Track {
    title: String,
    name: String,
    setting: String,
    metric: &'static str,
    unit: Unit,
    /// Each with its run's position.
    points: Vec<(usize, Estimate)>,
}

/// The history of labelled runs, given in any order: a document, and `history.csv`.
pub fn history(runs: &[(String, Record)]) -> Report {
    let moments = moments(runs);
    let mut tracks = tracks(&moments);
    let csv = csv(&tracks, &moments);

    let mut document = Document::new("History");
    document.subtitle(units::counted(runs.len() as u64, "run") + ", oldest first");
    document.heading("Runs").table(runs_table(&moments)).heading("Steps");
    match steps_table(&moments) {
        steps if steps.is_empty() => document.paragraph("No figure took a step that stands out from the noise."),
        steps => document.table(steps),
    };
    document.end_summary();

    tracks.sort_by_cached_key(|track| !track.points.iter().any(|&(at, _)| track.step(&moments[at]).is_some()));
    for track in tracks.iter().take(MOST_CHARTS) {
        document.chart(&track.chart(&moments), &track.title);
    }
    if tracks.len() > MOST_CHARTS {
        document.paragraph(format!("The other {} figures are in history.csv.", tracks.len() - MOST_CHARTS));
    }
    Report { document, files: vec![("history.csv".to_owned(), csv)] }
}

fn moments(runs: &[(String, Record)]) -> Vec<Moment<'_>> {
    let mut runs: Vec<_> = runs.iter().collect();
    runs.sort_by_key(|(_, run)| &run.created);
    let mut moments: Vec<Moment> = Vec::new();
    for (label, run) in runs {
        let compared = moments.iter().enumerate().rev().find_map(|(at, earlier)| {
            Some((
                at,
                Comparison::between([(earlier.label, earlier.run), (label, run)], None, Threshold::default())
                    .ok()?
                    .rows,
            ))
        });
        let (follows, rows) = compared.unzip();
        let mut steps = rows.unwrap_or_default();
        // Runs that only measured different things would otherwise be all steps.
        steps.retain(|row| row.verdict != Verdict::Vanished && (row.verdict.is_regression() || row.verdict.is_gain()));
        let change = moments.last().and_then(|last| change(last.run, run));
        moments.push(Moment { label, run, follows, steps, change });
    }
    moments
}

fn change(old: &Run, new: &Run) -> Option<&'static str> {
    let changes = [
        (old.dataset.sha256 != new.dataset.sha256, "other boards"),
        (old.rules != new.rules, "other rules"),
        (!old.machine.is(&new.machine), "other machine"),
    ];
    changes.into_iter().find_map(|(changed, what)| changed.then_some(what))
}

fn tracks(moments: &[Moment]) -> Vec<Track> {
    let (mut tracks, mut places) = (Vec::new(), HashMap::new());
    for (at, moment) in moments.iter().enumerate() {
        for subject in subjects(moment.run) {
            for figure in &subject.figures {
                let place = *places.entry(subject.title(figure)).or_insert_with_key(|title| {
                    let (title, name, setting) = (title.clone(), subject.name.clone(), subject.setting.clone());
                    let (metric, unit) = (figure.metric, figure.unit);
                    tracks.push(Track { title, name, setting, metric, unit, points: Vec::new() });
                    tracks.len() - 1
                });
                tracks[place].points.push((at, figure.estimate()));
            }
        }
    }
    tracks
}

impl Track {
    fn step<'a>(&self, moment: &'a Moment) -> Option<&'a Row> {
        moment
            .steps
            .iter()
            .find(|row| row.name == self.name && row.setting == self.setting && row.metric == self.metric)
    }

    fn chart(&self, moments: &[Moment]) -> Chart {
        let numbers: Vec<String> = (1..=moments.len()).map(|number| number.to_string()).collect();
        let highest = self
            .points
            .iter()
            .map(|(_, figure)| figure.bounded().map_or(figure.value, |figure| figure.high))
            .fold(0.0, f64::max);
        let mut chart = Chart::new(Axis::labelled("Run", &numbers), Axis::linear(self.unit.name(), 0.0, highest));
        for &(at, figure) in &self.points {
            let (moment, x) = (&moments[at], at as f64);
            if let Some((before, earlier)) = self.points.iter().find(|(before, _)| Some(*before) == moment.follows) {
                chart.line(0, &[(*before as f64, earlier.value), (x, figure.value)]);
            }
            let step = self.step(moment);
            let ratio = step.and_then(|step| Some(units::change(step.ratio?)));
            if let Some(text) = ratio.as_deref().or(step.map(|step| step.verdict.name())).or(moment.change) {
                chart.mark(x - 0.5, text);
            }
            let colour = usize::from(step.is_some());
            if let Some(figure) = figure.bounded() {
                chart.line(colour, &[(x, figure.low), (x, figure.high)]);
            }
            chart.point(colour, x, figure.value, &format!("{}: {}", moment.label, self.unit.show(figure.value)));
        }
        chart
    }
}

fn runs_table(moments: &[Moment]) -> Table {
    let mut table = Table::new([
        Column::number("No."),
        Column::text("Run"),
        Column::text("Recorded").minor(),
        Column::text("Dataset").minor(),
        Column::text("Rules").minor(),
        Column::number("Steps"),
        Column::text("Note"),
    ]);
    for (number, Moment { label, run, steps, change, .. }) in (1..).zip(moments) {
        table.row([
            Cell::count(number),
            Cell::text(label),
            Cell::text(&run.created),
            Cell::text(&run.dataset.name),
            Cell::text(run.rules.to_string()),
            Cell::count(steps.len() as u64),
            Cell::text(change.unwrap_or_default()),
        ]);
    }
    table.without_empty_columns()
}

fn steps_table(moments: &[Moment]) -> Table {
    let mut table = Table::new([
        Column::text("Run"),
        Column::text("Name"),
        Column::text("Setting").minor(),
        Column::text("Metric").minor(),
        Column::number("Change"),
        Column::text("Step"),
    ]);
    for moment in moments {
        for step in &moment.steps {
            let names = [moment.label, &step.name, &step.setting, step.metric].map(Cell::text);
            let change = step.ratio.map(|ratio| Cell::number(ratio, units::change(ratio))).unwrap_or_default();
            table.row(names.into_iter().chain([change, step.verdict_cell()]));
        }
    }
    table
}

fn csv(tracks: &[Track], moments: &[Moment]) -> String {
    let mut table = Table::new("run created name setting metric unit value low high step".split(' '));
    for track in tracks {
        for &(at, figure) in &track.points {
            let moment = &moments[at];
            let names =
                [moment.label, &moment.run.created, &track.name, &track.setting, track.metric, track.unit.name()];
            let figures =
                [figure.value, figure.low, figure.high].map(|figure| bare(figure.is_finite().then_some(figure)));
            let step = Cell::text(track.step(moment).map_or("", |step| step.verdict.name()));
            table.row(names.map(Cell::text).into_iter().chain(figures).chain([step]));
        }
    }
    table.csv()
}
