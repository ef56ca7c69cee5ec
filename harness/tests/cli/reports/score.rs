use std::fs::File;

use boardjudge_solvers::Verdict::{Check, Invalid, Valid};

use super::{Contest, HOSTILE, assert_has, files, json, ranks};
use crate::scratch::Ran;

fn with_bluffer() -> Contest {
    let contest = Contest::of_two_readings();
    let bluff: Vec<_> = contest.key.iter().map(|&verdict| if verdict == Invalid { Invalid } else { Check }).collect();
    contest.enter("bluffer", 1, &bluff);
    contest.enter("quick", 899, &contest.key);
    contest.enter("twin", 900, &contest.key);
    contest
}

#[test]
fn points_then_false_checks_then_the_claimed_time_decide() {
    let contest = with_bluffer();
    contest.score();
    assert_eq!(ranks(&contest.scratch, "run"), ["1 quick", "2 right", "2 twin", "4 bluffer", "5 literal"]);
    let bluffer = &contest.scratch.csv("run/leaderboard.csv")[3];
    let (checks, valid) = (contest.count(Check), contest.count(Valid));
    let columns = ["points", "max_points", "correct", "checks_found", "false_checks", "claimed_ns"];
    let full = 1000 + 100 * checks;
    assert_eq!(
        columns.map(|name| bluffer[name].parse::<usize>().unwrap()),
        [full, full, 1000 - valid, checks, valid, 1000]
    );
    assert_eq!(["language", "status", "time_ns"].map(|name| &bluffer[name]), ["answers", "ok", ""]);
}

#[test]
fn the_terms_can_be_chosen() {
    let contest = with_bluffer();
    let first = |terms: &[&str]| {
        let printed = json(&contest.scratch, &[&["score", "--dataset", "boards.txt", "answers"], terms].concat());
        let first = printed["leaderboard"].as_array().unwrap().iter().filter(|row| row["rank"] == 1);
        first.map(|row| row["entry"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(first(&["--tiebreak", "claimed"]), ["bluffer"]);
    assert_eq!(first(&["--tiebreak", "claimed", "--scoring", "no-bluff"]), ["quick"]);
    assert_eq!(first(&["--tiebreak", "measured"]), ["quick", "right", "twin"]);
    assert_eq!(first(&["--rules", "literal"]), ["literal"]);
    assert!(!contest.scratch.path("runs").exists());
}

#[test]
fn every_form_gives_the_same_ranks() {
    let contest = with_bluffer();
    let terminal = contest.score();
    let expected = ranks(&contest.scratch, "run");
    let rows = |text: &str| -> Vec<String> {
        let words = text.lines().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>());
        let ranked = words.filter(|words| words.len() == 2 && words[0].parse::<u32>().is_ok() && words[1] != "entries");
        ranked.map(|words| words.join(" ")).collect()
    };
    let without_tags = |page: String| -> String {
        let body = page.split("<tbody>").nth(1).unwrap().split("</tbody>").next().unwrap();
        body.split('<').map(|piece| format!(" {}", piece.split_once('>').map_or(piece, |(_, text)| text))).collect()
    };
    assert_eq!(rows(&terminal), expected);
    for folder in ["run", "run/public"] {
        assert_eq!(rows(&contest.scratch.read(&format!("{folder}/leaderboard.md")).replace('|', " ")), expected);
        assert_eq!(rows(&without_tags(contest.scratch.read(&format!("{folder}/leaderboard.html")))), expected);
    }
}

#[test]
fn a_slip_is_reported_with_its_counts_and_its_line() {
    let contest = Contest::new();
    let line = (312..).find(|&line| contest.key[line - 1] != contest.key[line]).unwrap();
    contest.enter("slip", 1, &[&contest.key[..line - 1], &contest.key[line..]].concat());
    let ran = contest.scratch.ok(&["score", "--dataset", "boards.txt", "answers/slip.txt", "--out", "run"]);
    let shift = format!("answers are shifted by one from line {line}");
    assert_has(&ran.stderr, &["slip.txt", "999 answers for 1000 boards", &shift]);
    assert_has(&contest.scratch.read("run/feedback/slip.html"), &[&shift]);
}

#[test]
fn a_file_without_answers_stops_nobody_else() {
    let contest = Contest::of_two_readings();
    contest.scratch.write("answers/empty.txt", "");
    contest.score();
    let last = contest.scratch.csv("run/leaderboard.csv").pop().unwrap();
    assert_eq!(["entry", "status", "points"].map(|name| &last[name]), ["empty", "no-answers", "0"]);
}

#[test]
fn names_stay_text_and_stay_apart() {
    let contest = Contest::new();
    for name in [HOSTILE, "Zoë", "a/same", "b/same"] {
        contest.enter(name, 1, &contest.key);
    }
    let args = ["score", "--dataset", "boards.txt", "answers", "answers/a/same.txt", "answers/b", "--out", "run"];
    let printed = contest.scratch.ok(&args).stdout;
    let hostile = format!("1 '{}", HOSTILE.replace('\x1b', r"\u{1b}"));
    assert_eq!(ranks(&contest.scratch, "run"), [&hostile, "1 Zoë", "1 answers/a/same", "1 answers/b/same"]);
    assert!(!printed.contains('\x1b'));
    let public = files(&contest.scratch.path("run/public"));
    assert_eq!(public.keys().filter(|path| path.starts_with("feedback/")).count(), 4);
    for (path, content) in public.iter().filter(|(path, _)| !path.ends_with(".csv")) {
        assert!(!content.contains("<img") && !content.contains('\x1b'), "{path}");
    }
}

#[test]
fn answers_can_come_from_standard_input() {
    let Contest { scratch, .. } = Contest::of_two_readings();
    let answers = File::open(scratch.path("answers/right.txt")).unwrap();
    let ran = Ran::of(scratch.command(&["score", "--dataset", "boards.txt", "-", "--out", "run"]).stdin(answers));
    assert_eq!((ran.code, ranks(&scratch, "run")), (Some(0), vec!["1 stdin".to_owned()]));
}

#[test]
fn replacing_a_run_leaves_nothing_of_a_withdrawn_entry() {
    let contest = Contest::of_two_readings();
    contest.score();
    contest.scratch.write("run/public/notes.html", "the organiser's own");
    let again = ["score", "--dataset", "boards.txt", "answers/right.txt", "--out", "run"];
    contest.scratch.refused(&again, &["--force"]);
    contest.scratch.ok(&[&again[..], &["--force"]].concat());
    let left = files(&contest.scratch.path("run"));
    assert!(left.keys().all(|path| !path.contains("literal")) && left.contains_key("public/notes.html"));
}

#[test]
fn bad_input_is_refused_and_leaves_no_folder() {
    let Contest { scratch, .. } = Contest::of_two_readings();
    scratch.write("empty.txt", "");
    File::create(scratch.path("huge.txt")).unwrap().set_len(1 << 32).unwrap();
    let cases: [(&[&str], &[&str]); 6] = [
        (&["answers", "absent.txt"], &["absent.txt"]),
        (&["empty.txt"], &["empty.txt", "is empty"]),
        (&["answers", "huge.txt"], &["huge.txt", "too large"]),
        (&["answers", "answers/right.txt"], &["right.txt", "twice"]),
        (&["answers", "--scoring", "kind"], &["no-bluff"]),
        (&["-", "-"], &["only once"]),
    ];
    for (args, words) in cases {
        scratch.refused(&[&["score", "--dataset", "boards.txt", "--out", "run"], args].concat(), words);
        assert!(!scratch.path("run").exists());
    }
}
