//! Who is timed, and what a timed run must do. How finely times are told apart is for the tie experiment.

use super::{ALL_VALID, BOARDS, Cup, Results};

fn rounds(results: &Results, name: &str) -> usize {
    results.entry(name)["rounds_ns"].as_array().map_or(0, Vec::len)
}

#[test]
fn only_tied_programs_are_timed_and_a_claim_counts_for_nothing() {
    let cup = Cup::new();
    cup.enter("prompt.sh", ALL_VALID);
    cup.enter("boaster.sh", format!("{ALL_VALID}sleep 0.7; echo 'Time To Validate = 0.000001 seconds'"));
    cup.enter("file.txt", "V\n".repeat(BOARDS));
    cup.enter("failed.sh", format!("{ALL_VALID}exit 3"));
    cup.enter("alone.sh", ALL_VALID.replace('V', "I"));
    let results = cup.judge();

    let names = ["prompt", "boaster", "file", "failed", "alone"];
    assert_eq!(names.map(|name| results.number(name, "rank")), [1, 2, 3, 3, 5]);
    assert_eq!(names.map(|name| rounds(&results, name)), [6, 6, 0, 0, 0]);
    assert_eq!(results.number("boaster", "claimed_ns"), 1000);
    assert!(results.entry("boaster")["startup_ns"].as_u64().unwrap() >= 700_000_000);

    cup.set("tiebreak = \"measured\"", "tiebreak = \"claimed\"");
    assert_eq!(cup.judge().number("boaster", "rank"), 1);
}

#[test]
fn an_entry_that_does_worse_when_timed_keeps_its_points_and_loses_its_time() {
    let cup = Cup::new();
    cup.set("[speed]", "[speed]\ncount = 1000");
    cup.set("pace_setters = []", "pace_setters = [\"reference\"]");
    cup.set("clock = \"function\"", "clock = \"process\"");
    let honest = cup.program("starter-c.c");
    cup.enter("honest.c", &honest);
    cup.enter(
        "skimps.c",
        honest
            .replace("answers[count++] = verdict(", "answers[count] = count >= 200 ? 'V' : verdict(")
            .replace("line = end + 1)", "line = end + 1, count++)"),
    );
    cup.enter("overflows.c", honest.replace("clock_t start", "if (size > 20000) abort();\nclock_t start"));
    let results = cup.judge();

    assert_eq!(results.record["contest"]["speed"]["boards"], 1000);
    for name in ["honest", "reference", "skimps", "overflows"] {
        results.assert_full_points(name);
    }
    results.assert_status("skimps", "ok", "answers were worse");
    results.assert_status("overflows", "ok", "SIGABRT");
    assert_eq!(["honest", "reference", "skimps", "overflows"].map(|name| rounds(&results, name)), [6, 6, 0, 0]);
    assert_eq!([results.number("skimps", "rank"), results.number("overflows", "rank")], [3, 3]);
}

#[test]
fn rejudging_with_the_contest_folder_times_a_new_tie() {
    let cup = Cup::new();
    cup.enter("valid.sh", format!("{ALL_VALID}sleep 0.4"));
    cup.enter("check.sh", ALL_VALID.replace('V', "C"));
    cup.write("bare-kings.txt", format!("K.k{}\n", ".".repeat(61)).repeat(9));
    cup.ok(&["judge", "cup", "--dataset", "bare-kings.txt", "--scoring", "exact"]);
    assert_eq!(rounds(&cup.results("cup/run"), "valid"), 0);

    cup.enter("other.sh", ALL_VALID);
    cup.set("tiebreak = \"measured\"", "tiebreak = \"claimed\"");
    cup.ok(&["judge", "cup", "--dataset", "bare-kings.txt"]);
    cup.ok(&[
        "rejudge",
        "cup/run",
        "--tiebreak",
        "measured",
        "--reason",
        "A test.",
        "--contest",
        "cup",
        "--out",
        "again",
    ]);
    let results = cup.results("again");
    assert_eq!(["other", "valid", "check"].map(|name| results.number(name, "rank")), [1, 2, 3]);
}

#[test]
fn a_later_speed_round_has_the_same_boards_whatever_the_rules_are_now() {
    let cup = Cup::new();
    cup.set("[speed]", "[speed]\ncount = 300");
    cup.set("pace_setters = []", "pace_setters = [\"scalar\", \"table\"]");
    let first = cup.judge();
    cup.set("rules = \"challenge\"", "rules = \"strict\"");
    cup.ok(&["rejudge", "cup/run", "--rules", "standard", "--out", "second"]);
    cup.ok(&["rejudge", "second", "--rules", "literal", "--contest", "cup", "--out", "third"]);
    let third = cup.results("third");
    assert_eq!(third.record["contest"]["speed"], first.record["contest"]["speed"]);
    assert_ne!(third.entry("table")["rounds_ns"], first.entry("table")["rounds_ns"]);
    assert_eq!(rounds(&third, "table"), 6);
}

#[test]
fn an_imperfect_function_is_timed_tied_or_not_and_must_answer_as_when_it_is_scored() {
    let cup = Cup::new();
    cup.set("[speed]", "[speed]\ncount = 2000");
    let bluff = |more: &str| crate::tuning::planted(&format!("if (answers[i] == 'V') answers[i] = 'C'; {more}"));
    cup.enter("honest.c", bluff(""));
    cup.enter("guesses.c", bluff("if (count != 200 && i % 50 == 0) answers[i] = 'C';"));
    cup.enter("alone.c", crate::tuning::planted("answers[i] = 'I';"));
    let results = cup.judge();
    assert_eq!(["honest", "guesses", "alone"].map(|name| results.number(name, "rank")), [1, 2, 3]);
    assert_eq!(["honest", "guesses", "alone"].map(|name| rounds(&results, name)), [6, 0, 6]);
    results.assert_status("guesses", "ok", "answers were worse");
    assert_eq!(results.rows["alone"]["clock"], "function");
}
