//! A comparison as people and spreadsheets read it.

use std::collections::BTreeMap;

use crate::analysis::comparison::{Comparison, Footing, Outcome, Row, Verdict, is_of_engines, items};
use crate::analysis::speed::bare;
use crate::analysis::subject::Unit;
use crate::document::{Cell, Column, Document, Report, Table, Tone};
use crate::document::{text, units};

impl Comparison<'_> {
    /// The document, and `compare.csv`.
    pub fn report(&self) -> Report {
        let [old, new] = self.runs;
        let mut document = Document::new("Comparison");
        let rules = if is_of_engines(new) { String::new() } else { format!(", {} rules", new.rules) };
        document.subtitle(format!("{} to {}: {}, {}{rules}", self.old, self.new, new.dataset.name, items(new)));

        // Rows of no wrong answers or no heap, before and after, would bury the rest. The CSV has them.
        let mut shown: Vec<&Row> = self
            .rows
            .iter()
            .filter(|row| row.verdict != Verdict::Unchanged || [row.old, row.new] != [Some(0.0); 2])
            .collect();
        shown.sort_by_key(|row| !row.verdict.is_regression());
        let conclusion = self.conclusion(&shown);
        if self.has_regression() {
            document.warning(conclusion)
        } else {
            document.paragraph(conclusion)
        };
        document.table(table(&shown));
        if self.rows.iter().any(|row| row.unit == Some(Unit::NsPerBoard)) {
            document.paragraph(self.footing());
        }
        document.end_summary();
        document.heading(format!("Old: {}", self.old)).facts(old.facts());
        document.heading(format!("New: {}", self.new)).facts(new.facts());
        Report { document, files: vec![("compare.csv".to_owned(), self.csv())] }
    }

    fn conclusion(&self, rows: &[&Row]) -> String {
        let mut counts = BTreeMap::new();
        for row in rows {
            *counts.entry(row.verdict).or_insert(0) += 1;
        }
        let counts = text::listed(counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.name())));
        match self.outcome {
            Outcome::Regression => format!("Regression: {counts}."),
            Outcome::Inconclusive => format!("Inconclusive, so the gate passes: {counts}."),
            Outcome::NoRegression => format!("No regression: {counts}."),
        }
    }

    fn footing(&self) -> String {
        let threshold = self.threshold_percent;
        let finer = "For a finer verdict, give `compare` the two programs.";
        match self.times {
            Footing::Interleaved { confidence } => format!(
                "Times are per board, from interleaved pairs of runs, with {:.2}% intervals. The threshold is \
                 {threshold}.{}",
                confidence * 100.0,
                if self.outcome == Outcome::Inconclusive { " More --seconds narrow the intervals." } else { "" }
            ),
            Footing::Controlled { drift, .. } => format!(
                "Times are per board, from separate runs, between which the controls changed by {}. The ratios are \
                 corrected for that, and their intervals allow for further drift. The threshold is {threshold}. \
                 {finer}",
                units::change(drift)
            ),
            Footing::NotCompared { cause } => format!("Wall times get no verdict: {cause}. {finer}"),
        }
    }

    fn csv(&self) -> String {
        let mut table =
            Table::new("name setting metric unit old new ratio low high verdict regression note".split(' '));
        for row in &self.rows {
            let names = [row.name.as_str(), &row.setting, row.metric, row.unit.map_or("", Unit::name)];
            let figures = [row.old, row.new, row.ratio, row.low, row.high];
            let findings = [row.verdict.name(), if row.verdict.is_regression() { "yes" } else { "no" }, &row.note];
            table.row(names.map(Cell::text).into_iter().chain(figures.map(bare)).chain(findings.map(Cell::text)));
        }
        table.csv()
    }
}

fn table(rows: &[&Row]) -> Table {
    let mut table = Table::new([
        Column::text("Name"),
        Column::text("Setting").minor(),
        Column::text("Metric"),
        Column::number("Old").minor(),
        Column::number("New").minor(),
        Column::number("Ratio"),
        Column::number("Interval").minor(),
        Column::text("Verdict"),
    ]);
    for row in rows {
        let figure =
            |value: Option<f64>| value.zip(row.unit).map(|(value, unit)| Cell::number(value, unit.show(value)));
        let interval = row.low.zip(row.high).map(|(low, high)| match row.unit {
            Some(Unit::NsPerBoard) => Cell::number(low, format!("{low:.3} to {high:.3}")),
            _ => Cell::text("exact"),
        });
        table.row([
            Cell::text(&row.name),
            Cell::text(&row.setting),
            Cell::text(row.metric),
            figure(row.old).unwrap_or_default(),
            figure(row.new).unwrap_or_default(),
            row.ratio.map(|ratio| Cell::number(ratio, format!("{ratio:.3}"))).unwrap_or_default(),
            interval.unwrap_or_default().tone(Tone::Quiet),
            row.verdict_cell(),
        ]);
    }
    table.without_empty_columns()
}

impl Row {
    pub(crate) fn verdict_cell(&self) -> Cell {
        let tone = match self.verdict {
            verdict if verdict.is_regression() => Tone::Bad,
            verdict if verdict.is_gain() => Tone::Good,
            Verdict::Inconclusive => Tone::Doubtful,
            _ => Tone::Quiet,
        };
        Cell::text(self.verdict.name()).tone(tone).note(&self.note)
    }
}
