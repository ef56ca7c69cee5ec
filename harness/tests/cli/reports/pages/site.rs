//! Writes the pages that the browser looks at. Times are put into the records, so that no test depends on a clock.

use boardjudge_solvers::Verdict;
use serde_json::{Value, json};

use crate::reports::{Contest, HOSTILE};
use crate::scratch::Scratch;

const TIMED_CONTEST: &str = include_str!("../../../../../reports/tests/fixtures/format-1/run.json");

const COMMANDS: &[&str] = &[
    "audit run --out run",
    "rejudge run --rules literal --out appeal",
    "rejudge appeal --scoring exact --out back",
    "report alone/timed.json --out timed",
    "report alone/crowd.json --out crowd",
    "report quiet.json --out quiet",
    "report busy.json --out busy",
    "report quiet.json slower.json --out history",
    "report quiet.json unsteady.json --out noise",
    "report quiet.json mixed.json --out mixed",
    "report alone/paced.json --out paced",
    "standings run appeal back --out thrice",
    "standings alone/timed.json --out timed-season",
    "report engine.json --out engine",
    "bench --dataset boards.txt --quick --solver table --rounds 1 --instructions --out counted",
    "standings run appeal --out season",
    "judge cup --dataset boards.txt",
    "report match.json --out match",
    "avr plain --dataset boards.txt --out firmware",
];

pub(super) fn build() -> Scratch {
    let contest = Contest::of_two_readings();
    contest.enter(HOSTILE, 1_500_000, &[Verdict::Valid; 1000]);
    contest.score();
    let scratch = contest.scratch;
    let words = |command: &'static str| command.split(' ').collect::<Vec<_>>();

    scratch.ok(&words("bench --dataset boards.txt --quick --solver scalar,table,simd --rounds 1 --out bench"));
    let bench = scratch.json("bench/run.json");
    scratch.write("quiet.json", with_times(&bench, 1, [400.0, 4.0, 2.0], 0.01));
    scratch.write("slower.json", with_times(&bench, 2, [800.0, 4.0, 2.0], 0.01));
    let mut more = scratch.json("slower.json");
    more["instructions"][0]["instructions"] = (2 * bench["instructions"][0]["instructions"].as_u64().unwrap()).into();
    scratch.write("counted-more.json", more.to_string());
    scratch.write("busy.json", with_times(&bench, 3, [800.0, 4.1, 4.0], 0.15));
    scratch.write("unsteady.json", with_times(&bench, 3, [640.0, 4.0, 2.0], 0.15));
    scratch.write("mixed.json", with_times(&bench, 3, [800.0, 4.0, 3.2], 0.15));
    scratch.write("alone/paced.json", paced());
    scratch.write("alone/timed.json", TIMED_CONTEST);
    scratch.write("alone/crowd.json", crowd());
    scratch.write("engine.json", include_str!("../../avr/mate-1.json"));
    scratch.ok(&words("init cup"));
    let untimed = scratch.read("cup/contest.toml").replace(r#"tiebreak = "measured""#, r#"tiebreak = "claimed""#);
    scratch.write("cup/contest.toml", untimed + "\n[grading]\ncorrectness = 100\ntiers = []\n");
    scratch.write("cup/entries/ann.txt", scratch.read("answers/literal.txt"));
    scratch.write("match.json", include_str!("../../games/match-2.json"));
    for command in COMMANDS {
        scratch.ok(&words(command));
    }
    assert_eq!(scratch.run(&words("compare quiet.json counted-more.json --out gate")).code, Some(1));
    scratch
}

/// A benchmark on that day, whose three solvers take these nanoseconds a board, give or take `noise` of them.
fn with_times(bench: &Value, day: u32, solvers: [f64; 3], noise: f64) -> String {
    let samples = |ns: f64| {
        json!((-10..=10).map(|step| (ns * (1.0 + noise * f64::from(step) / 10.0)) as u64).collect::<Vec<_>>())
    };
    let mut record = bench.clone();
    record["created"] = format!("2030-01-0{day}T00:00:00Z").into();
    for series in record["bench"]["series"].as_array_mut().unwrap() {
        let solver = ["scalar", "table", "simd"].iter().position(|name| series["name"] == *name);
        series["code_sha256"] = format!("day {day}").into();
        series["sample_boards"] = 1000.into();
        series["samples"] = json!({ "in_process_ns": samples(1000.0 * solver.map_or(1.0, |at| solvers[at])) });
    }
    for control in record["bench"]["controls"].as_array_mut().unwrap() {
        control["samples_ns"] = samples(100_000.0);
    }
    record.to_string()
}

/// The timed contest, in which the fastest entry is a pace-setter.
fn paced() -> String {
    let mut record: Value = serde_json::from_str(TIMED_CONTEST).unwrap();
    for entry in record["contest"]["entries"].as_array_mut().unwrap() {
        if entry["name"] == "bitboards" {
            entry["language"] = "built-in".into();
            entry["claimed_ns"] = 1000.into();
            for time in entry["rounds_ns"].as_array_mut().unwrap() {
                *time = (time.as_u64().unwrap() / 2).into();
            }
        }
    }
    record.to_string()
}

/// A contest of 500 entries, in the order of the times that they claim.
fn crowd() -> String {
    let mut record: Value = serde_json::from_str(TIMED_CONTEST).unwrap();
    let contest = &mut record["contest"];
    let first =
        contest["entries"].as_array().unwrap().iter().find(|entry| entry["name"] == "bitboards").unwrap().clone();
    let entry = |number: u64| {
        let mut entry = first.clone();
        entry["name"] = if number == 250 { "Zoë".into() } else { format!("entry-{number:03}").into() };
        (entry["claimed_ns"], entry["rounds_ns"]) = (json!(1000 + number), json!([]));
        entry
    };
    (contest["entries"], contest["tiebreak"]) = ((0..500).map(entry).collect(), json!("claimed"));
    record.to_string()
}
