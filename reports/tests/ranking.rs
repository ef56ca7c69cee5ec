//! The ranking of format 2, and that a record of format 1 keeps its own.

use std::fmt::Display;

use boardjudge_reports::analysis::{Audit, Comparison, Evidence, Grades, Rejudging, Threshold};
use boardjudge_reports::pages;
use boardjudge_reports::record::{
    Bench, Case, Entry, FORMAT, Method, ProcessTime, Record, Role, Samples, Series, Timing, Wrong,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde_json::json;

const FORMAT_1: &str = include_str!("fixtures/format-1/run.json");
const FORMAT_2: &str = include_str!("fixtures/format-2/run.json");
const FORMAT_3: &str = include_str!("fixtures/format-3/run.json");

fn open(json: &str) -> Record {
    Record::from_json(json).unwrap()
}

/// So many rounds that take `ns` and up to `jitter` more.
fn rounds(seed: u64, count: usize, ns: u64, jitter: u64) -> Vec<u64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| ns + rng.next_u64() % (jitter + 1)).collect()
}

/// A contest in which entries with these times tie on points. Their names are in the order given.
fn tie(times: impl IntoIterator<Item = Vec<u64>>) -> Record {
    let mut record = Record { speed_round_pairs: None, ..open(FORMAT_2) };
    let entries = &mut record.contest.as_mut().unwrap().entries;
    let entry = |(number, times): (usize, Vec<u64>)| Entry {
        name: format!("{number:03}"),
        rounds_ns: times.into_iter().map(ProcessTime).collect(),
        ..entries[0].clone()
    };
    *entries = times.into_iter().enumerate().map(entry).collect();
    record
}

/// The ranks, in the order of the entries' names. An unranked entry has 0.
fn ranks(record: &Record) -> Vec<u64> {
    let mut rows = pages::json(record)["leaderboard"].as_array().unwrap().clone();
    rows.sort_by_key(|row| row["entry"].to_string());
    rows.iter().map(|row| row["rank"].as_u64().unwrap_or(0)).collect()
}

fn file(record: &Record, wanted: &str) -> String {
    let mut found = None;
    let keep = |path: &str, content: &dyn Display| {
        if path == wanted {
            found = Some(content.to_string());
        }
        Ok::<_, ()>(())
    };
    pages::files(record, None, |_| Ok(Vec::new()), keep).unwrap();
    found.unwrap()
}

#[test]
fn identical_entries_share_first_place() {
    for seed in 0..20 {
        assert_eq!(ranks(&tie((0..8).map(|entry| rounds(seed * 8 + entry, 30, 1000, 400)))), [1; 8], "seed {seed}");
    }
}

#[test]
fn small_steps_cost_a_place_for_each_entry_beyond_the_margin() {
    assert_eq!(ranks(&tie([1000, 1015, 1030, 1045, 2000].map(|ns| vec![ns; 12]))), [1, 1, 2, 3, 5]);
}

#[test]
fn an_entry_is_below_each_one_that_is_surely_faster() {
    // Only the third beats the last, in the nine rounds that both ran. The first two beat the third over all rounds.
    let slow_from_then_on = [vec![1000; 9], vec![2000; 80]].concat();
    let record = tie([vec![1500; 89], vec![1500; 89], slow_from_then_on, vec![1500; 9]]);
    assert_eq!(ranks(&record), [1, 1, 3, 4]);
}

#[test]
fn a_circle_of_wins_stays_within_its_tie() {
    // Each is slower than the one before it in two rounds of three.
    let times = |start: usize| (0..900).map(|round| [1000, 1100, 1200][(start + round / 3) % 3]).collect();
    assert_eq!(ranks(&tie([0, 1, 2].map(times))), [1, 2, 3]);
}

#[test]
fn removing_an_entry_moves_nobody_more_than_one_place() {
    for seed in 0..5 {
        let mut whole = tie((0..10).map(|entry| rounds(seed * 10 + entry, 24, 1000 + 25 * entry, 60)));
        whole.speed_round_pairs = Some(45);
        let before = ranks(&whole);
        assert!(before[9] > 5, "{before:?}");
        for removed in 0..10 {
            let (mut rest, mut before) = (whole.clone(), before.clone());
            rest.contest.as_mut().unwrap().entries.remove(removed);
            before.remove(removed);
            assert!(before.iter().zip(ranks(&rest)).all(|(&was, now)| now == was || now + 1 == was), "seed {seed}");
        }
    }
}

#[test]
fn the_stored_number_of_pairs_shares_the_risk() {
    let mut record = tie([vec![1000; 8], vec![2000; 8]]);
    assert_eq!(ranks(&record), [1, 2]);
    record.speed_round_pairs = Some(100);
    assert_eq!(ranks(&record), [1, 1]);
}

#[test]
fn two_series_that_compare_tells_apart_do_not_tie() {
    let side = |times: &[u64]| {
        let series = Series {
            name: "entry".to_owned(),
            role: Role::Program,
            case: Case { name: Case::WHOLE.to_owned(), sha256: String::new(), boards: 1, bytes: 64 },
            threads: 1,
            sample_boards: 1,
            samples: Samples::ProcessNs(times.iter().copied().map(ProcessTime).collect()),
            wrong: Wrong::default(),
            failure: None,
            build: None,
            code_sha256: None,
            commit: None,
        };
        let bench = Bench { pairing: Some("token".to_owned()), series: vec![series], ..Bench::default() };
        Record { contest: None, bench: Some(bench), ..open(FORMAT_2) }
    };
    // The gate fails a time that is surely above half its threshold, so this is the speed round's margin of 2%.
    let threshold: Threshold = "4".parse().unwrap();
    let mut told_apart = 0;
    for seed in 0..150 {
        let times = [rounds(seed, 30, 1000, 60), rounds(!seed, 30, 1000 + seed, 60)];
        let (old, new) = (side(&times[0]), side(&times[1]));
        if Comparison::between([("old", &old), ("new", &new)], None, threshold).unwrap().has_regression() {
            assert_eq!(ranks(&tie(times)), [1, 2], "seed {seed}");
            told_apart += 1;
        }
    }
    assert!((50..130).contains(&told_apart), "{told_apart}");
}

#[test]
fn a_record_of_format_2_opens_with_its_ranks_and_reads_back() {
    let record = open(FORMAT_2);
    assert_eq!((record.format, record.method, ranks(&record)), (FORMAT, Method::Sequential, vec![1, 1, 2, 4, 1]));
    let mut migrated: serde_json::Value = serde_json::from_str(FORMAT_2).unwrap();
    migrated["format"] = json!(FORMAT);
    migrated["contest"]["rank_by"] = json!("points");
    assert_eq!(json!(record), migrated);
    assert_eq!(open(&json!(record).to_string()), record);
    let page = file(&record, "leaderboard.html");
    assert!(page.contains("times as long as cy") && page.contains("Every pair of tied entries"), "{page}");
}

#[test]
fn too_few_rounds_give_a_time_with_no_interval() {
    let record = open(FORMAT_2);
    let rows = pages::json(&record)["leaderboard"].as_array().unwrap().clone();
    let row = rows.iter().find(|row| row["entry"] == "eve").unwrap();
    assert!(row["time_ns"].is_u64() && row["time_low_ns"].is_null() && row["time_high_ns"].is_null());
    let history = pages::history(&[("run".to_owned(), record.clone())]);
    let pages = ["leaderboard.html", "leaderboard.csv", "feedback/eve.html"].map(|path| file(&record, path));
    for page in pages.iter().chain([&history.document.html(), &history.files[0].1]) {
        let body = page.split("<main>").last().unwrap().split("</main>").next().unwrap();
        assert!(!body.contains("inf") && !body.contains("NaN") && !body.contains("- to -"), "{body}");
    }
}

#[test]
fn a_record_of_format_1_keeps_its_ranks_and_gains_only_its_method() {
    let record = open(FORMAT_1);
    assert_eq!((record.method, ranks(&record)), (Method::Bootstrap, vec![4, 1, 6, 5, 1, 0, 3, 1, 7]));
    let mut migrated: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    migrated["format"] = json!(FORMAT);
    migrated["method"] = json!("bootstrap");
    migrated["contest"]["rank_by"] = json!("points");
    assert_eq!(json!(record), migrated);
}

#[test]
fn a_rejudged_record_keeps_its_method_until_a_new_speed_round() {
    let steps = tie([1000, 1015, 1030, 1045].map(|ns| vec![ns; 12]));
    let old = open(&json!(Record { format: 1, ..steps }).to_string());
    let mut new = open(&json!(old).to_string());
    assert_eq!((new.format, ranks(&old), ranks(&new)), (FORMAT, vec![1, 1, 3, 3], vec![1, 1, 3, 3]));
    new.method = Method::Sequential;
    new.speed_round_pairs = Some(6);
    assert_eq!(ranks(&new), [1, 1, 2, 3]);

    let (evidence, no_answers) = (Evidence::new(Vec::new(), old.rules), |_: &Entry| Ok::<_, ()>(Vec::new()));
    let moves = Rejudging::between(&old, &new, [&evidence; 2], no_answers).unwrap().json();
    assert_eq!([&moves[2]["old_rank"], &moves[2]["rank"]], [3, 2]);
    let third = |record| {
        json!(Audit::of(record, &evidence, &Default::default(), no_answers).unwrap())["podiums"][0]["places"][2]["rank"]
            .clone()
    };
    assert_eq!([third(&old), third(&new)], [3, 2]);
}

#[test]
fn five_hundred_tied_entries_are_ranked() {
    let found = ranks(&tie((0..500).map(|entry| rounds(entry, 30, 1000 + 100 * (entry / 100), 10))));
    assert_eq!(found, (0..500).map(|entry| 1 + entry / 100 * 100).collect::<Vec<_>>());
}

#[test]
fn entries_of_different_heats_are_ranked_by_their_steadied_times() {
    let mut record = tie([1000, 1000, 2000, 2000, 2000].map(|ns| rounds(ns, 20, ns, 0)));
    // The machine was half as fast in the later heats.
    let heats = [("first", 1000), ("first", 1000), ("later", 1000), ("last", 1100), ("one more", 900)];
    for (number, (entry, (heat, ns))) in record.contest.as_mut().unwrap().entries.iter_mut().zip(heats).enumerate() {
        let steadied_ns = rounds(number as u64, 20, ns, 30).into_iter().map(ProcessTime).collect();
        entry.timing = Some(Timing { heat: heat.to_owned(), steadied_ns, ..Timing::default() });
    }
    assert_eq!(ranks(&record), [2, 2, 2, 5, 1]);
}

#[test]
fn a_stored_run_keeps_its_grades() {
    let grades = |json| Vec::from_iter(Grades::of(&open(json)).unwrap().json().iter().map(|row| row["grade"].clone()));
    assert_eq!(grades(include_str!("fixtures/format-2/graded.json")), [90.0, 74.18]);
    assert_eq!(grades(FORMAT_3), [87.35, 48.0]);
    assert_eq!(ranks(&open(FORMAT_3)), [2, 4, 3, 1]);
}
