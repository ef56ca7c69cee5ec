//! `demo` and `doctor`, with every tool and with none.

use crate::scratch::{Ran, Scratch};

const SOLVERS: [&str; 4] = ["reference", "scalar", "table", "simd"];

fn perfect_entries(scratch: &Scratch, run: &str) -> (Vec<String>, usize) {
    let rows = scratch.csv(&format!("{run}/leaderboard.csv"));
    let perfect = rows.iter().filter(|row| row["points"] == row["max_points"] && row["status"] == "ok");
    (perfect.map(|row| row["entry"].clone()).collect(), rows.len())
}

#[test]
fn the_demo_ranks_solvers_and_starters_and_measures_firmware() {
    let scratch = Scratch::new();
    let ran = scratch.ok(&["demo"]);
    assert!(ran.stdout.contains("simd") && !ran.stderr.contains("left out"), "{ran:?}");
    let (perfect, entries) = perfect_entries(&scratch, "runs/demo-1");
    assert_eq!((perfect.len(), entries), (10, 14), "{perfect:?}");
    let firmware = scratch.csv("runs/demo-1/avr.csv");
    assert_eq!(firmware.len(), 3);
    assert!(firmware.iter().all(|row| row["status"] == "ok" && row["items"] == "10000" && row["wrong"] == "0"));
    assert!(scratch.read("runs/demo-1/leaderboard.html").contains("starter-rust"));
    // Only functions were timed, so the method names their boards and not the scoring run's.
    let index = scratch.read("runs/demo-1/index.html");
    assert!(index.contains("different boards of a set") && !index.contains("in shuffled order, on"), "{index}");
    scratch.refused(&["demo", "--out", "runs/demo-1"], &["already holds", "--force"]);
}

#[test]
fn with_no_other_tool_the_demo_runs_and_names_what_it_left_out() {
    let scratch = Scratch::new();
    let ran = Ran::of(scratch.command(&["demo", "--out", "run"]).env("PATH", scratch.path("nothing")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    for remedy in ["bubblewrap", "mono-mcs", "gcc-avr"] {
        assert!(ran.stderr.contains(remedy), "{remedy}: {ran:?}");
    }
    let (perfect, entries) = perfect_entries(&scratch, "run");
    assert!(entries == 8 && SOLVERS.iter().all(|&solver| perfect.contains(&solver.to_owned())), "{perfect:?}");
}

#[test]
fn bad_input_leaves_no_folder_behind() {
    let scratch = Scratch::new();
    scratch.write("empty.txt", "");
    scratch.refused(&["demo", "--dataset", "empty.txt", "--out", "run"], &["empty.txt"]);
    scratch.refused(&["demo", "--rules", "loose"], &["literal"]);
    scratch.refused(&["demo", "--out", "empty.txt/run"], &["cannot write"]);
    assert!(!scratch.path("run").exists());
}

#[test]
#[ignore = "needs the corpus"]
fn the_demo_on_the_corpus_endgames_gives_122_500_points() {
    let scratch = Scratch::new();
    let boards = format!("{}/endgames.boards.txt", std::env::var("BOARDJUDGE_CORPUS").unwrap());
    scratch.ok(&["demo", "--dataset", &boards, "--out", "run"]);
    let rows = scratch.csv("run/leaderboard.csv");
    assert_eq!(rows.iter().filter(|row| SOLVERS.contains(&&*row["entry"]) && row["points"] == "122500").count(), 4);
    assert_eq!(scratch.csv("run/avr.csv").iter().map(|row| &*row["wrong"]).collect::<Vec<_>>(), ["0"; 3]);
}

#[test]
fn the_doctor_finds_each_tool_or_names_its_remedy() {
    let scratch = Scratch::new();
    let lacking = |ran: Ran| {
        let findings: Vec<serde_json::Value> = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(findings.len(), 17);
        let lacking = findings.into_iter().filter(|finding| finding["works"] == false && finding["part"] != "slurm");
        lacking.map(|finding| finding["detail"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(lacking(scratch.ok(&["doctor", "--json"])), [""; 0]);
    let remedies = lacking(Ran::of(scratch.command(&["doctor", "--json"]).env("PATH", scratch.path("nothing"))));
    assert!(remedies.len() == 15 && remedies.iter().all(|remedy| remedy.contains("install")), "{remedies:?}");
    let shown = Ran::of(scratch.command(&["doctor"]).env("PATH", scratch.path("nothing"))).stdout;
    assert!(remedies.iter().all(|remedy| shown.contains(remedy)), "{shown}");
}
