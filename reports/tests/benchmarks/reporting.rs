use std::fmt::Display;

use boardjudge_reports::pages::{self, exports, history};

use super::*;

/// One file of the run's folder.
fn file(run: &Record, name: &str) -> String {
    let mut found = String::new();
    let keep = |path: &str, content: &dyn Display| {
        if path == name {
            found = content.to_string();
        }
        Ok::<(), ()>(())
    };
    pages::files(run, None, |_| Ok(Vec::new()), keep).unwrap();
    found
}

#[test]
fn rates_and_ratios_follow_from_the_medians() {
    let rows = csv(&file(&run([series("simd", 8.0), series("cozy-chess", 400.0), series("floor", 1.0)]), "bench.csv"));
    let columns =
        "dataset boards ns_per_board boards_per_second gb_per_second baseline speed_vs_baseline time_vs_floor";
    let simd: Vec<&str> = columns.split(' ').map(|column| rows[0][column].as_str()).collect();
    assert_eq!(simd, ["games", "10000", "8", "125000000", "8", "cozy-chess", "50", "8"]);
    let [low, high] = ["low", "high"].map(|column| rows[0][column].parse::<f64>().unwrap());
    assert!(7.96 < low && low < 8.0 && 8.0 < high && high < 8.04, "{low} to {high}");
}

#[test]
fn a_program_is_never_set_against_a_solver() {
    let program = |name, ns| Series {
        role: Role::Program,
        samples: Samples::ProcessNs(times(ns * BOARDS as f64).map(ProcessTime).collect()),
        ..series(name, 0.0)
    };
    let run = run([series("cozy-chess", 400.0), series("floor", 1.0), program("a", 90.0), program("b", 45.0)]);
    let last = csv(&file(&run, "bench.csv")).pop().unwrap();
    let figures = ["clock", "baseline", "speed_vs_baseline", "time_vs_floor"].map(|column| last[column].as_str());
    assert_eq!(figures, ["process", "a", "2", ""]);
    assert!(pages::terminal(&run).contains("on the process clock"));
}

#[test]
fn a_wrong_solver_is_named_and_is_not_the_fastest() {
    let run = run([Series { wrong: Wrong::at([11, 40]), ..series("rash", 2.0) }, series("simd", 8.0)]);
    assert!(!run.bench.as_ref().unwrap().is_sound());
    assert!(pages::terminal(&run).contains("rash gave wrong answers: 2 wrong, first on line 12"));
    assert!(file(&run, "bench.html").contains("8.00 ns a board"));
}

#[test]
fn a_debug_build_and_a_noisy_machine_each_get_a_remedy() {
    let mut bench = run([series("simd", 8.0)]).bench.unwrap();
    assert_eq!(bench.cautions(), [""; 0]);
    bench.debug_build = true;
    bench.controls[1].samples_ns = [100, 100, 110, 130, 400].map(InProcessTime).into();
    let cautions = bench.cautions();
    assert!(cautions[0].contains("--release"), "{cautions:?}");
    assert!(cautions[1].contains("27%") && cautions[1].contains("--seconds"), "{cautions:?}");
}

#[test]
fn the_exports_have_the_shapes_that_their_readers_expect() {
    let files = exports(&run([series("simd", 8.0), series("floor", 1.0)]));
    let [github, bencher] = [0, 1].map(|at| serde_json::from_str::<serde_json::Value>(&files[at].1).unwrap());
    assert_eq!(github.as_array().unwrap().len(), 1);
    assert_eq!([&github[0]["name"], &github[0]["unit"]], ["simd (whole): time", "ns/board"]);
    assert_eq!(github[0]["value"], 8.0);
    let latency = &bencher["simd (whole)"]["latency"];
    assert_eq!(latency["value"], 8.0);
    assert!(latency["lower_value"].as_f64().unwrap() < latency["upper_value"].as_f64().unwrap());
    assert_eq!(exports(&contest(&[("ada", Status::Ok, [100, 0], [0, 10])])), []);
}

#[test]
fn a_history_is_in_order_of_time_and_marks_steps_but_not_drift() {
    let day = |day: u32, pace: f64, ns: f64| {
        let run = Record { created: format!("2030-01-0{day}T00:00:00Z"), ..run_at([pace; 2], [series("simd", ns)]) };
        (format!("day{day}"), run)
    };
    let report = history(&[day(4, 1.0, 15.1), day(1, 1.0, 10.0), day(3, 1.0, 15.0), day(2, 1.3, 13.0)]);
    let steps: Vec<_> = csv(&report.files[0].1).iter().map(|row| format!("{} {}", row["run"], row["step"])).collect();
    assert_eq!(steps, ["day1 ", "day2 ", "day3 slower", "day4 "]);
    assert_eq!(report.document.html().matches(r#"class="mark""#).count(), 1);
    assert!(report.document.terminal().contains("+50.0%"));
}

#[test]
fn a_history_goes_on_across_other_boards_without_a_step() {
    let mut later = Record { created: "2031-01-01T00:00:00Z".to_owned(), ..run([series("simd", 30.0)]) };
    later.dataset.sha256 = "d2".to_owned();
    let report = history(&[("a".to_owned(), run([series("simd", 10.0)])), ("b".to_owned(), later)]);
    assert!(csv(&report.files[0].1).iter().all(|row| row["step"].is_empty()));
    assert!(report.document.terminal().contains("other boards"));
}
