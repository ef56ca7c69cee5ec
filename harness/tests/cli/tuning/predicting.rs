//! The grade that `check` predicts, and the files that it writes for Gradescope and for CI.

use serde_json::Value;

use super::{exits, planted};
use crate::scratch::Scratch;

/// A scratch folder whose `kit/` offers Rust and C, and has few boards.
fn with_kit() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("kit/check.json", include_str!("../../fixtures/check-2.json"));
    scratch
}

#[test]
fn a_correct_entry_is_timed_between_the_pace_setters_even_where_c_is_not_offered() {
    let scratch = with_kit();
    scratch.write("kit/check.json", scratch.read("kit/check.json").replace("\"c\", ", ""));
    scratch.write("mine.rs", include_str!("../../../entry/kit/starters/starter.rs"));
    let ran = exits(&scratch, 0, "check mine.rs --kit kit --seconds 0 --gradescope results.json --points 10");
    let (_, prediction) = ran.stdout.split_once("Predicted grade: ").unwrap();
    for words in ["60 of 60", "of 40: 40 × ln(", "plain took", "measured on this machine"] {
        assert!(prediction.contains(words), "{words} is not in {prediction}");
    }
    let grade: f64 = prediction.split(' ').next().unwrap().parse().unwrap();
    let score = scratch.json("results.json")["score"].as_f64().unwrap();
    assert!(grade >= 60.0 && (score - grade / 10.0).abs() < 0.01, "{score} for {grade}");
}

#[test]
fn a_wrong_entry_gets_the_grade_that_the_judge_gives() {
    let scratch = with_kit();
    let source = planted("").replace("BACK_RANK_PAWN = true", "BACK_RANK_PAWN = false");
    exits(&scratch, 0, "init cup");
    let terms = scratch.read("cup/contest.toml").replace("tiebreak = \"measured\"", "tiebreak = \"claimed\"");
    scratch.write("cup/contest.toml", terms + "\n[grading]\n");
    scratch.write("cup/entries/mine.c", source);
    exits(&scratch, 0, "judge cup");
    let json = |ran: crate::scratch::Ran| serde_json::from_str::<Value>(&ran.stdout).unwrap();
    let grade = json(exits(&scratch, 0, "grades cup/run --json"))[0]["grade"].as_f64().unwrap();

    let report = json(exits(&scratch, 1, "check cup/entries/mine.c --kit kit --seconds 0 --json --gradescope r.json"));
    let predicted = report["prediction"]["grade"].as_f64().unwrap();
    assert!(grade <= 55.0 && (predicted - grade).abs() < 0.5, "{predicted} for {grade}");
    assert_eq!(scratch.json("r.json")["score"], predicted);
}

#[test]
fn gradescope_gets_its_results_with_the_reason_when_nothing_can_be_checked() {
    let scratch = with_kit();
    scratch.write("answers.txt", "IVC");
    scratch.write("mine.c", planted(""));
    let cases = [
        ("answers.txt", "not a program"),
        ("mine.c --cc no-such-compiler", "no-such-compiler"),
        ("mine.c --kit nowhere", "check.json"),
        ("absent", "absent"),
    ];
    for (arguments, words) in cases {
        exits(&scratch, 2, &format!("check {arguments} --gradescope results.json --force"));
        let results = scratch.json("results.json");
        assert!(results["score"] == 0.0 && results["output"].as_str().unwrap().contains(words), "{results}");
    }
}

#[test]
fn junit_has_no_character_that_xml_forbids() {
    let scratch = Scratch::new();
    scratch.write("mine\u{fffe}.c", "#error <a> & \u{ffff} \u{1} the end\n");
    exits(&scratch, 1, "check mine\u{fffe}.c --junit check.xml");
    let xml = scratch.read("check.xml");
    assert!(
        xml.contains("the end") && !xml.contains(['\u{fffe}', '\u{ffff}', '\u{1}']) && !xml.contains("<a>"),
        "{xml}"
    );
}
