use boardjudge_datasets::{Recipe, generate};
use boardjudge_solvers::Verdict::{Check, Invalid, Valid};
use boardjudge_solvers::{Rules, buggy};
use serde_json::Value;

use super::{Contest, assert_has, json};
use crate::scratch::Scratch;

#[test]
fn the_default_dataset_costs_every_buggy_validator_its_place_on_twenty_seeds() {
    let rules = Rules::CHALLENGE;
    let bugs: Vec<_> = buggy::all().into_iter().filter(|bug| bug.applies(rules)).collect();
    assert!(bugs.len() >= 15);
    for seed in 1..=20 {
        let boards = generate(&Recipe::latest(), seed, rules).unwrap();
        let key = boards.key(rules);
        for bug in &bugs {
            let exposed = boards.iter().zip(&key).any(|(line, &truth)| bug.verdict(line, rules) != truth);
            assert!(exposed, "seed {seed} misses {bug:?}");
        }
    }
}

#[test]
fn a_disputed_reading_shows_in_the_votes_and_on_the_podium() {
    let contest = Contest::of_two_readings();
    let literal = contest.boards.key(Rules::LITERAL);
    contest.enter("literal-too", 200, &literal);
    for name in ["guess-1", "guess-2", "guess-3"] {
        contest.enter(name, 1, &[Valid; 1000]);
    }
    contest.score();
    let audit = json(&contest.scratch, &["audit", "run"]);
    let column = |list: &str, field: &str| -> Vec<Value> {
        audit[list].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    };

    let [invalid, valid, check] = [Invalid, Valid, Check].map(|verdict| contest.count(verdict));
    assert_eq!(column("constant_answers", "points"), [invalid, valid + check, valid + 101 * check]);

    let disputed: Vec<usize> = (1..=1000).filter(|line| literal[line - 1] != contest.key[line - 1]).collect();
    assert!(!disputed.is_empty());
    assert_eq!(column("outvoted", "line"), disputed);
    assert_eq!(audit["outvoted"][0]["right_under"][0], "literal");

    assert_eq!(column("podiums", "changed")[..6], [false, false, false, true, true, true]);
    assert_eq!(column("podiums", "rules")[3..6], ["literal"; 3]);
    assert_eq!(audit["podiums"][3]["places"][0]["entry"], "literal");
    assert_eq!(column("podiums", "rules").len(), 12);
}

#[test]
fn a_weak_dataset_is_told_which_mistakes_it_lets_pass() {
    let scratch = Scratch::new();
    scratch.write("boards.fen", "4k3/8/8/8/8/8/8/4R1K1\n4k3/8/8/8/8/8/8/6K1\n");
    scratch.write("right.txt", "CV");
    scratch.ok(&["score", "--dataset", "boards.fen", "right.txt", "--out", "run"]);
    let unpunished = json(&scratch, &["audit", "run"])["unpunished"].as_array().unwrap().clone();
    assert!(unpunished.contains(&"back-rank-pawns".into()) && !unpunished.contains(&"never-check".into()));
    let printed = scratch.ok(&["audit", "run", "--out", "run"]).stdout;
    assert_has(&printed, &["all-I", "all-V", "all-C", "would lose nothing", "The entries cannot tell"]);
    scratch.refused(&["audit", "run", "--out", "run"], &["audit.html", "--force"]);
}

#[test]
fn a_folder_of_reports_has_an_index_until_a_run_takes_it_over() {
    let contest = Contest::of_two_readings();
    let scratch = &contest.scratch;
    contest.score();
    scratch.ok(&["audit", "run", "--out", "site"]);
    scratch.ok(&["standings", "run", "--out", "site"]);
    assert_has(&scratch.read("site/index.html"), &["audit.html", "standings.html", "standings.csv"]);
    scratch.ok(&["report", "run", "--out", "site"]);
    assert_has(&scratch.read("site/index.html"), &["leaderboard.html", "standings.html"]);

    scratch.write("own/index.html", "my site");
    scratch.ok(&["standings", "run", "--out", "own"]);
    assert_eq!(scratch.read("own/index.html"), "my site");
}

#[test]
fn an_audit_in_the_run_folder_is_on_the_private_index_while_it_is_of_that_run() {
    let contest = Contest::of_two_readings();
    let scratch = &contest.scratch;
    let linked = || ["run/index.html", "run/public/index.html"].map(|page| scratch.read(page).contains("audit.html"));
    contest.score();
    assert_eq!(linked(), [false, false]);
    scratch.ok(&["audit", "run", "--out", "run"]);
    assert_eq!(linked(), [true, false]);
    scratch.ok(&["report", "run"]);
    assert_eq!(linked(), [true, false]);

    scratch.write("other.txt", "K\n");
    scratch.ok(&["score", "--dataset", "other.txt", "run/answers", "--out", "run", "--force"]);
    assert_eq!(linked(), [false, false]);
}
