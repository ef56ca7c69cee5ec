use std::fs;

use boardjudge_solvers::Verdict;

use super::{Contest, assert_has, files, json, ranks};
use crate::scratch::Scratch;

#[test]
fn a_literal_entry_loses_is_told_why_and_wins_its_appeal() {
    let contest = Contest::of_two_readings();
    contest.score();
    let scratch = &contest.scratch;
    assert_eq!(ranks(scratch, "run"), ["1 right", "2 literal"]);
    for page in ["run/feedback/literal.html", "run/public/feedback/literal.html"] {
        let words =
            ["right under the literal rules", "back-rank-pawn and both-in-check", "accepts pawns on the back rank"];
        assert_has(&scratch.read(page), &words);
    }

    fs::remove_dir_all(scratch.path("answers")).unwrap();
    fs::remove_file(scratch.path("boards.txt")).unwrap();
    let before = files(&scratch.path(""));
    let printed = scratch.ok(&["rejudge", "run", "--rules", "literal"]).stdout;
    assert_has(&printed, &["The rule back-rank-pawn changed", "from I to V", "up 1", "down 1", "2 entries move"]);
    assert_eq!(files(&scratch.path("")), before);

    let old = files(&scratch.path("run"));
    scratch.ok(&["rejudge", "run", "--rules", "literal", "--reason", "The statement is silent", "--out", "appeal"]);
    assert_eq!(ranks(scratch, "appeal"), ["1 literal", "2 right"]);
    assert_eq!(files(&scratch.path("run")), old);
    let page = scratch.read("appeal/public/leaderboard.html");
    assert_has(&page, &["rules from challenge to literal", "The statement is silent"]);

    scratch.ok(&["rejudge", "appeal", "--rules", "challenge", "--out", "back"]);
    assert_eq!(scratch.read("back/leaderboard.csv"), scratch.read("run/leaderboard.csv"));
    assert_eq!(scratch.json("back/run.json")["contest"]["revisions"].as_array().unwrap().len(), 2);
}

#[test]
fn new_rules_do_not_hide_an_entry_s_own_mistake() {
    let contest = Contest::of_two_readings();
    contest.enter_bug("missing-jump");
    contest.score();
    let scratch = &contest.scratch;
    scratch.ok(&["rejudge", "run", "--rules", "literal", "--out", "appeal"]);
    assert_has(&scratch.read("run/feedback/missing-jump.html"), &["eight jumps"]);
    let page = scratch.read("appeal/feedback/missing-jump.html");
    assert_has(&page, &["eight jumps", "that the challenge rules had accepted", "such as lines"]);
    assert!(!scratch.read("appeal/public/feedback/missing-jump.html").contains("such as lines"));
}

#[test]
fn an_unscored_line_earns_nobody_anything() {
    let contest = Contest::new();
    let line = contest.first_line_with(Verdict::Check);
    let mut answers = contest.key.clone();
    answers[line - 1] = Verdict::Invalid;
    contest.enter("protester", 1, &answers);
    contest.enter("right", 2, &contest.key);
    contest.score();
    let moved = json(&contest.scratch, &["rejudge", "run", "--unscored", &line.to_string(), "--out", "appeal"]);
    assert_eq!(ranks(&contest.scratch, "appeal"), ["1 protester", "2 right"]);
    let full = 1000 + 100 * contest.count(Verdict::Check);
    assert_eq!(moved["leaderboard"][0]["max_points"], full - 101);
    assert_has(moved["moves"][1]["why"].as_str().unwrap(), &["-101 from the unscored lines"]);
    assert!(!contest.scratch.read("appeal/feedback/protester.html").contains("First wrong boards"));
    assert_has(&contest.scratch.ok(&["explain", "--run", "appeal", "--line", &line.to_string()]).stdout, &["unscored"]);
}

#[test]
fn new_ties_with_no_time_share_a_rank() {
    let contest = Contest::new();
    let mut answers = contest.key.clone();
    answers[contest.first_line_with(Verdict::Valid) - 1] = Verdict::Invalid;
    contest.enter("protester", 1, &answers);
    contest.enter("right", 2, &contest.key);
    contest.scratch.ok(&["score", "--dataset", "boards.txt", "answers", "--tiebreak", "measured", "--out", "run"]);
    contest.scratch.ok(&["rejudge", "run", "--unscored", "1-40,999", "--scoring", "exact", "--out", "appeal"]);
    assert_eq!(ranks(&contest.scratch, "appeal"), ["1 protester", "1 right"]);
    assert_has(&contest.scratch.read("appeal/leaderboard.md"), &["lines 1-40 and 999", "challenge to exact"]);
}

#[test]
fn a_changed_dataset_or_answer_file_is_caught() {
    let contest = Contest::of_two_readings();
    contest.score();
    let scratch = &contest.scratch;
    assert_has(&scratch.ok(&["rejudge", "run"]).stdout, &["Nobody moves"]);
    let answers = scratch.json("run/run.json")["contest"]["entries"][0]["answers"]["path"].clone();
    for file in ["boards.txt", answers.as_str().unwrap()] {
        let (path, original) = (format!("run/{file}"), scratch.read(&format!("run/{file}")));
        scratch.write(&path, original.replacen(['K', 'C'], "I", 1));
        for command in [&["rejudge", "run", "--out", "appeal"][..], &["audit", "run"], &["report", "run"]] {
            scratch.refused(command, &[file, "SHA-256"]);
        }
        assert!(!scratch.path("appeal").exists());
        scratch.write(&path, original);
    }
}

#[test]
fn an_edited_count_is_undone_and_named() {
    let contest = Contest::of_two_readings();
    contest.score();
    let mut record = contest.scratch.json("run/run.json");
    record["contest"]["entries"][0]["tally"] = record["contest"]["entries"][1]["tally"].clone();
    contest.scratch.write("run/run.json", record.to_string());
    assert_has(&contest.scratch.ok(&["rejudge", "run"]).stdout, &["miscount", "2 entries move"]);
}

#[test]
fn bad_terms_are_refused() {
    let contest = Contest::of_two_readings();
    contest.score();
    let cases: [(&[&str], &str); 5] = [
        (&["--unscored", "1001"], "from 1 to 1000"),
        (&["--unscored", "0"], "from 1"),
        (&["--unscored", "9-3"], "from 1"),
        (&["--unscored", "1-1000"], "no line to score"),
        (&["--out", "./run/", "--force"], "stays as it is"),
    ];
    for (args, words) in cases {
        contest.scratch.refused(&[&["rejudge", "run"], args].concat(), &[words]);
    }
}

#[test]
fn the_contest_folder_gives_new_ties_a_speed_round() {
    let scratch = Scratch::new();
    scratch.ok(&["init", "contest"]);
    scratch.write("boards.fen", "7k/8/8/8/8/8/8/K7\nP6k/8/8/8/8/8/8/K7\n7k/8/8/8/8/8/8/K6R\n");
    let program = |pause: u32, answers: &str| {
        format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ usleep({pause}); puts(\"{answers}\"); }}\n")
    };
    scratch.write("contest/entries/slow.c", program(150_000, "VIC"));
    scratch.write("contest/entries/literal.c", program(0, "VVC"));
    scratch.ok(&["judge", "contest", "--dataset", "boards.fen", "--out", "run"]);
    assert_eq!(ranks(&scratch, "run"), ["1 slow", "2 literal"]);

    let undecided = scratch.run(&["rejudge", "run", "--unscored", "2", "--out", "untimed"]);
    assert_eq!(undecided.code, Some(3));
    assert_has(&undecided.stdout, &["--contest DIR"]);
    assert_has(&scratch.read("untimed/public/leaderboard.md"), &["their order is not decided"]);
    assert_eq!(ranks(&scratch, "untimed"), ["1 literal", "1 slow"]);
    scratch.ok(&["rejudge", "run", "--unscored", "2", "--contest", "contest", "--out", "timed"]);
    assert_eq!(ranks(&scratch, "timed"), ["1 literal", "2 slow"]);
    assert_has(&scratch.read("timed/leaderboard.md"), &["a new speed round"]);
}

#[test]
fn a_rejudged_record_of_format_1_has_no_former_places_and_still_opens() {
    let contest = Contest::of_two_readings();
    contest.score();
    let scratch = &contest.scratch;
    scratch.ok(&["rejudge", "run", "--rules", "literal", "--out", "appeal"]);
    let mut record = scratch.json("appeal/run.json");
    let former = record.as_object_mut().unwrap().remove("former_places").unwrap();
    assert!(former[0]["entry"] == "literal" && former[0]["rank"] == 2, "{former}");
    record["format"] = 1.into();
    scratch.write("appeal/run.json", record.to_string());
    scratch.ok(&["report", "appeal", "--out", "site"]);
    assert_eq!(ranks(scratch, "site"), ["1 literal", "2 right"]);
    let page = scratch.read("site/leaderboard.html");
    assert!(page.contains("Rejudged on") && !page.contains("latest rejudging"));
}
