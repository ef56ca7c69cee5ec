//! Shows a comparison of two runs: as a page, as `compare.csv` and as `compare.json`.

use std::fmt;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::json;

use super::cells::{self, number};
use super::labels::{amount, name, note_in_words, verdict_cell};
use crate::analysis::Estimate;
use crate::analysis::comparison::{Basis, Change, Comparison, GrownLine, Incomparable, Mismatch, Row};
use crate::analysis::subject::Metric;
use crate::document::{Cell, Column, Document, Report, Table, Tone, text, units};
use crate::record::{Cost, Profile};

/// The rows of the table of lines. `compare.json` has them all.
const MOST_LINES: usize = 5;
/// A smaller change for each board is left out of that table.
const LEAST_SHOWN: f64 = 0.01;

impl Comparison<'_> {
    /// The document, and `compare.csv`.
    pub fn report(&self) -> Report {
        let ([old, new], [old_label, new_label]) = (self.runs, self.labels);
        let mut document = Document::new("Comparison");
        let boards = format!("{}, {}{}", new.dataset.name, new.extent(), new.rules_suffix());
        document.subtitle(format!("{old_label} to {new_label}: {boards}"));

        // Rows of no wrong answers or no heap, before and after, would bury the rest. The CSV has them.
        let shown = self.rows.iter().filter(|row| row.verdict != Change::Unchanged || row.figures != Some([0.0; 2]));
        let mut shown = shown.sorted_by_key(|row| !row.is_regression()).collect_vec();
        // The solvers beside an entry are in the CSV too.
        shown.retain(|row| !row.is_context);
        let headline = self.headline();
        document.answer(&headline);
        if self.fails() { document.warning(headline) } else { document.paragraph(headline) }.not_on_page();
        document.table(table(&shown));
        for caution in self.disagreements().map(disagreement) {
            document.warning(&caution).not_on_page().cautions([caution]);
        }
        if self.rows.iter().any(|row| row.metric == Metric::SimulatedCost) {
            document.paragraph(
                "valgrind counts the instructions. The simulated cost adds 10 for each branch miss and cache miss, and \
                 100 for each read from main memory.",
            );
        }
        if self.rows.iter().any(|row| row.metric == Metric::Time && row.figures.is_some()) {
            document.paragraph(self.basis());
            if !matches!(self.times, Basis::Interleaved { .. }) {
                document.not_on_page().cautions([self.basis()]);
            }
        }
        for (profile, lines) in self.grown_lines() {
            let heading = format!("The lines of {} whose cost grew most", profile.title());
            document.heading(heading).table(lines_table(profile, &lines));
        }
        document.end_summary();
        document.heading(format!("Old: {old_label}")).facts(old.facts());
        document.heading(format!("New: {new_label}")).facts(new.facts());
        Report { document, files: vec![("compare.csv".to_owned(), self.csv())] }
    }

    fn basis(&self) -> String {
        let threshold = self.standard.threshold;
        match self.times {
            Basis::Interleaved { confidence } => format!(
                "Times are per board, from interleaved pairs of runs, with {}% intervals. The threshold is \
                 {threshold}.",
                (confidence * 1e4).round() / 100.0
            ),
            Basis::Controlled { drift, .. } => format!(
                "Times are per board, from separate runs, between which the controls changed by {}. The ratios are \
                 corrected for that, and their intervals allow for further drift. The threshold is {threshold}.",
                units::change(drift)
            ),
            Basis::NotCompared { cause } => format!("The times cannot be compared: {}.", name(cause)),
        }
    }

    fn csv(&self) -> String {
        let row = |row: &Row| {
            let mut fields = json!(row);
            fields["regression"] = if row.is_regression() { "yes" } else { "no" }.into();
            fields
        };
        cells::csv("name setting metric unit old new ratio low high verdict regression note", self.rows.iter().map(row))
    }
}

/// The content of `compare.json`.
impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Comparison", 10)?;
        fields.serialize_field("old", self.labels[0])?;
        fields.serialize_field("new", self.labels[1])?;
        fields.serialize_field("outcome", &self.outcome)?;
        fields.serialize_field("threshold_percent", &self.standard.threshold)?;
        fields.serialize_field("headline", &self.headline())?;
        fields.serialize_field("hidden_percent", &self.hidden_percent())?;
        fields.serialize_field("times", &self.times)?;
        fields.serialize_field("rows", &self.rows)?;
        fields.serialize_field("disagreements", &self.disagreements().map(disagreement).collect_vec())?;
        let lines = self.grown_lines().into_iter().flat_map(|(profile, lines)| {
            lines.into_iter().map(|GrownLine { place, text, old, new }| {
                json!({ "name": profile.name, "place": place, "source": text, "old": old, "new": new })
            })
        });
        fields.serialize_field("lines", &lines.collect_vec())?;
        fields.end()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Row", 12)?;
        fields.serialize_field("name", &self.name)?;
        fields.serialize_field("setting", &self.setting.to_string())?;
        fields.serialize_field("metric", &self.metric)?;
        fields.serialize_field("unit", &self.figures.and(self.metric.unit()))?;
        fields.serialize_field("old", &self.figures.map(|[old, _]| old))?;
        fields.serialize_field("new", &self.figures.map(|[_, new]| new))?;
        fields.serialize_field("ratio", &self.ratio.map(|ratio| ratio.value))?;
        fields.serialize_field("low", &self.ratio.map(|ratio| ratio.low))?;
        fields.serialize_field("high", &self.ratio.map(|ratio| ratio.high))?;
        fields.serialize_field("verdict", &self.verdict)?;
        fields.serialize_field("note", &note_in_words(&self.note))?;
        fields.serialize_field("gates", &self.gates)?;
        fields.end()
    }
}

fn disagreement((count, time): (&Row, &Row)) -> String {
    let [instructions, nanoseconds] =
        [count, time].map(|row| row.ratio.map(|ratio| units::change(ratio.value)).unwrap_or_default());
    format!(
        "The count and the time of {} disagree: instructions {instructions}, time {nanoseconds}. Instructions differ in \
         cost, and so do cache misses and mispredicted branches.",
        count.name
    )
}

fn table(rows: &[&Row]) -> Table {
    let figure = |row: &Row, side: usize| number(row.figures.map(|both| both[side]), |value| amount(row.metric, value));
    let interval = |row: &Row| match (row.ratio, row.metric) {
        (None, _) => Cell::default(),
        (Some(Estimate { low, high, .. }), Metric::Time) => Cell::number(low, format!("{low:.3} to {high:.3}")),
        (Some(_), _) => Cell::text("exact"),
    };
    Table::of(rows)
        .column("Name", |row| Cell::text(&row.name).phone_detail(&row.setting.to_string()))
        .column(Column::text("Setting").minor(), |row| Cell::text(row.setting.to_string()))
        .column("Metric", |row| Cell::text(name(row.metric)))
        .minor_number("Old", |row| figure(row, 0))
        .minor_number("New", |row| figure(row, 1))
        .number("Ratio", |row| number(row.ratio.map(|ratio| ratio.value), |ratio| format!("{ratio:.3}")))
        .minor_number("Interval", |row| interval(row).tone(Tone::Quiet))
        .column("Verdict", |row| verdict_cell(row))
        .build()
}

fn lines_table(profile: &Profile, lines: &[GrownLine]) -> Table {
    let growth = |line: &GrownLine, figure: fn(Cost) -> Option<u64>| {
        let change = figure(line.new).map(|new| new as f64 - line.old.and_then(figure).unwrap_or(0) as f64);
        let signed = |change: f64| format!("{}{}", if change > 0.0 { "+" } else { "" }, units::figure(change));
        let each = change.map(|change| change / profile.items.max(1) as f64);
        number(each.filter(|each| each.abs() >= LEAST_SHOWN), signed)
    };
    let unit = if profile.mcu.is_some() { "Cycles a board" } else { "Instructions a board" };
    Table::of(&lines[..lines.len().min(MOST_LINES)])
        .column("Line", |line| Cell::text(&line.place))
        .number(unit, |line| growth(line, |cost| Some(cost.amount)))
        .number("Branch misses", |line| growth(line, |cost| cost.misses))
        .minor_number("Cache misses", |line| growth(line, |cost| cost.cache_misses))
        .column(Column::text("Source").minor(), |line| Cell::text(text::shortened(&line.text, 70)))
        .build()
}

impl fmt::Display for Incomparable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {} cannot be compared: ", self.labels[0], self.labels[1])?;
        match &*self.cause {
            Mismatch::Commands([old, new]) => write!(f, "one is a run of `{old}` and the other of `{new}`"),
            Mismatch::Datasets { datasets, of_firmware } => {
                let [old, new] = datasets.each_ref().map(|(dataset, of_positions)| {
                    let size = units::counted(dataset.boards, if *of_positions { "position" } else { "board" });
                    format!("{}, {size}, SHA-256 {:.12}", dataset.name, dataset.sha256)
                });
                let flags = if *of_firmware { "--dataset, --workload and --depth" } else { "--dataset or --seed" };
                write!(f, "their datasets differ ({old}; {new}); make both with the same {flags}")
            }
            Mismatch::Rules([old, new]) => {
                write!(f, "their rules differ ({old}; {new}); make both with the same --rules")
            }
            Mismatch::Openings => write!(f, "their openings differ; make both with the same --games and --openings"),
            Mismatch::Scoring => write!(f, "their scoring differs; use `rejudge --scoring` on one of them"),
        }
    }
}

impl std::error::Error for Incomparable {}
