//! A run's figures in the forms that two benchmark trackers read.

use serde_json::{Map, Value as Json, json};

use super::subject::{CONTEST, Figure, Subject, Unit, subjects};
use crate::record::Run;
use crate::units;

/// `github-benchmark.json`, for github-action-benchmark's `customSmallerIsBetter` tool, and `bencher.json`, in
/// Bencher Metric Format, each as name and content. There are none for a run with no timing and no firmware.
pub fn exports(run: &Run) -> Vec<(String, String)> {
    let mut subjects = subjects(run);
    subjects.retain(|subject| subject.setting != CONTEST && subject.failure.is_none() && !subject.figures.is_empty());
    if subjects.is_empty() {
        return Vec::new();
    }
    let files = [("github-benchmark.json", github(run, &subjects)), ("bencher.json", bencher(&subjects))];
    files.map(|(name, json)| (name.to_owned(), format!("{json:#}\n"))).into()
}

fn github(run: &Run, subjects: &[Subject]) -> Json {
    let extra = format!("{}, {} rules, on {}", run.dataset.name, run.rules, run.machine.cpu);
    let figures = subjects.iter().flat_map(|subject| subject.figures.iter().map(move |figure| (subject, figure)));
    figures
        .map(|(subject, figure)| {
            let estimate = figure.estimate();
            json!({
                "name": subject.title(figure),
                "unit": figure.unit.name(),
                "value": estimate.value,
                "range": format!("± {}", units::figure((estimate.high - estimate.low) / 2.0)),
                "extra": extra,
            })
        })
        .collect()
}

fn bencher(subjects: &[Subject]) -> Json {
    let measures = |subject: &Subject| -> Map<String, Json> {
        let measure = |figure: &Figure| {
            let estimate = figure.estimate();
            match figure.unit {
                // Bencher's own measure of time, which is in nanoseconds.
                Unit::NsPerBoard => (
                    "latency".to_owned(),
                    json!({ "value": estimate.value, "lower_value": estimate.low, "upper_value": estimate.high }),
                ),
                _ => (figure.metric.to_lowercase().replace(' ', "-"), json!({ "value": estimate.value })),
            }
        };
        subject.figures.iter().map(measure).collect()
    };
    subjects.iter().map(|subject| (format!("{} ({})", subject.name, subject.setting), measures(subject))).collect()
}
