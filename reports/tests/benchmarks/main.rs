//! Reports and comparisons of made-up records, whose right figures are known.

mod comparing;
mod reporting;
mod weighing;

use std::collections::BTreeMap;

use boardjudge_solvers::Rules;

use boardjudge_reports::analysis::{Comparison, Threshold};
use boardjudge_reports::record::{
    Bench, Case, Command, Contest, Control, DatasetInfo, Entry, InProcessTime, Machine, ProcessTime, Record, Role,
    Samples, Scoring, Series, Status, Tally, Wrong,
};

const BOARDS: u64 = 10_000;

/// 21 times within 0.5% of `ns`, which is their median.
fn times(ns: f64) -> impl Iterator<Item = u64> {
    (-10..=10).map(move |step| (ns * (1.0 + f64::from(step) / 2000.0)).round() as u64)
}

fn series(name: &str, ns_per_board: f64) -> Series {
    Series {
        name: name.to_owned(),
        role: if name == "floor" { Role::Floor } else { Role::Solver },
        case: Case { name: Case::WHOLE.to_owned(), sha256: "d1".to_owned(), boards: BOARDS, bytes: 64 * BOARDS },
        threads: 1,
        sample_boards: BOARDS,
        samples: Samples::InProcessNs(times(ns_per_board * BOARDS as f64).map(InProcessTime).collect()),
        wrong: Wrong::default(),
        failure: None,
        build: None,
        code_sha256: None,
        commit: None,
    }
}

fn blank() -> Record {
    let [cpu, arch, os, id] = ["Test CPU", "x86_64", "Linux", "m1"].map(str::to_owned);
    let machine = Machine { cpu, cores: 2, arch, os, id };
    let dataset =
        DatasetInfo { name: "games".into(), boards: BOARDS, sha256: "d1".into(), seed: None, generator: None };
    Record::new(Command::Bench, "2030-01-01T00:00:00Z".to_owned(), machine, dataset, Rules::CHALLENGE)
}

/// A run on a machine whose two controls took these multiples of their usual time.
fn run_at(paces: [f64; 2], series: impl Into<Vec<Series>>) -> Record {
    let control = |(name, pace): (&str, f64)| Control {
        name: name.to_owned(),
        samples_ns: times(1e5 * pace).map(InProcessTime).collect(),
    };
    let controls = ["one", "other"].into_iter().zip(paces).map(control).collect();
    let bench = Bench { baseline: "cozy-chess".to_owned(), controls, series: series.into(), ..Bench::default() };
    Record { bench: Some(bench), ..blank() }
}

fn run(series: impl Into<Vec<Series>>) -> Record {
    run_at([1.0; 2], series)
}

fn paired(token: &str, ns: f64) -> Record {
    let bench = Bench { pairing: Some(token.to_owned()), series: vec![series("simd", ns)], ..Bench::default() };
    Record { bench: Some(bench), ..blank() }
}

/// Entries by name and status, each with its answers to 100 valid boards and 10 checks as `[V, C]` counts.
fn contest(entries: &[(&str, Status, [u64; 2], [u64; 2])]) -> Record {
    let entry = |&(name, status, valid, checks): &(&str, Status, [u64; 2], [u64; 2])| Entry {
        name: name.to_owned(),
        status,
        tally: Tally([[0; 4], [0, valid[0], valid[1], 0], [0, checks[0], checks[1], 0]]),
        ..Entry::default()
    };
    let contest = Contest { entries: entries.iter().map(entry).collect(), ..Contest::new("Test") };
    Record { command: Command::Judge, contest: Some(contest), ..blank() }
}

fn csv(text: &str) -> Vec<BTreeMap<String, String>> {
    let text = text.trim_start_matches('\u{feff}');
    ::csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn compare_at(threshold: &str, old: &Record, new: &Record) -> (bool, Vec<String>) {
    let comparison = Comparison::between([("a", old), ("b", new)], None, threshold.parse().unwrap()).unwrap();
    let rows = csv(&comparison.report().files[0].1)
        .into_iter()
        .filter(|row| row["metric"] == "time" || row["verdict"] != "unchanged");
    let rows = rows.map(|row| format!("{} {} {}", row["name"], row["metric"], row["verdict"]));
    (comparison.has_regression(), rows.collect())
}

/// Checks the gate, the rows of time, and every other row that changed.
#[track_caller]
fn assert_compares(old: &Record, new: &Record, fails: bool, rows: &[&str]) {
    let found = compare_at("2", old, new);
    assert_eq!((found.0, found.1.iter().map(String::as_str).collect::<Vec<_>>()), (fails, rows.to_vec()));
}
