//! Writes a run's figures in the forms that github-action-benchmark and Bencher read.

use serde_json::{Map, Value as Json, json};

use super::labels::{name, title};
use super::layout::EXPORTS;
use crate::analysis::Estimate;
use crate::analysis::subject::{Metric, Setting, Subject, Value, with_counts};
use crate::document::units;
use crate::record::Record;

/// `github-benchmark.json`, for github-action-benchmark's `customSmallerIsBetter` tool, and `bencher.json`, in
/// Bencher Metric Format, each as name and content. There are none for a run with no timing and no firmware.
pub fn exports(run: &Record) -> Vec<(String, String)> {
    let mut subjects = with_counts(run);
    subjects.retain(|subject| {
        subject.setting != Setting::Contest && subject.failure.is_none() && !subject.figures.is_empty()
    });
    if subjects.is_empty() {
        return Vec::new();
    }
    let contents = [github(run, &subjects), bencher(&subjects)];
    EXPORTS.into_iter().zip(contents).map(|(name, json)| (name.to_owned(), format!("{json:#}\n"))).collect()
}

fn github(run: &Record, subjects: &[Subject]) -> Json {
    let extra = format!("{}, {} rules, on {}", run.dataset.name, run.rules, run.machine.cpu);
    let figures = subjects.iter().flat_map(|subject| subject.figures.iter().map(move |figure| (subject, figure)));
    figures
        .map(|(subject, (metric, value))| {
            let estimate = value.estimate();
            let (name, unit) = (title(&subject.name, &subject.setting, *metric), metric.unit());
            let mut row = json!({ "name": name, "unit": unit, "value": estimate.value, "extra": extra });
            if let Some(Estimate { low, high, .. }) = estimate.bounded() {
                row["range"] = format!("± {}", units::figure((high - low) / 2.0)).into();
            }
            row
        })
        .collect()
}

fn bencher(subjects: &[Subject]) -> Json {
    let measures = |subject: &Subject| -> Map<String, Json> {
        let measure = |(metric, value): &(Metric, Value)| {
            let estimate = value.estimate();
            let mut measure = json!({ "value": estimate.value });
            if *metric != Metric::Time {
                return (name(metric).to_lowercase().replace(' ', "-"), measure);
            }
            if let Some(Estimate { low, high, .. }) = estimate.bounded() {
                (measure["lower_value"], measure["upper_value"]) = (low.into(), high.into());
            }
            // Bencher's own measure of time, which is in nanoseconds.
            ("latency".to_owned(), measure)
        };
        subject.figures.iter().map(measure).collect()
    };
    subjects.iter().map(|subject| (format!("{} ({})", subject.name, subject.setting), measures(subject))).collect()
}
