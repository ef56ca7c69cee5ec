use std::fs;

use boardjudge_solvers::{Rules, Verdict, reference};

use super::{Contest, SEED, assert_has, files};
use crate::scratch::Scratch;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../reports/tests/fixtures/format-1");

#[test]
fn the_pages_are_reproduced_from_the_run_folder_alone() {
    let contest = Contest::of_two_readings();
    contest.score();
    let elsewhere = Scratch::new();
    let (sources, pages): (Vec<_>, Vec<_>) = files(&contest.scratch.path("run"))
        .into_iter()
        .partition(|(path, _)| path == "run.json" || path.ends_with(".txt"));
    sources.iter().for_each(|(path, content)| elsewhere.write(format!("copy/{path}"), content));
    elsewhere.ok(&["report", "copy", "--out", "site"]);
    assert_eq!(files(&elsewhere.path("site")), pages.into_iter().collect());
    elsewhere.ok(&["report", "copy/run.json"]);
    assert_eq!(files(&elsewhere.path("copy")), files(&contest.scratch.path("run")));
}

#[test]
fn public_pages_keep_the_secret_until_asked() {
    let contest = Contest::of_two_readings();
    contest.enter_bug("never-check");
    contest.score();
    let scratch = &contest.scratch;
    let board = String::from_utf8_lossy(contest.boards.get(contest.first_line_with(Verdict::Check) - 1).unwrap());
    let mut record = scratch.json("run/run.json");
    record["contest"]["entries"][0]["log"] = "what the entry printed".into();
    scratch.write("run/run.json", record.to_string());

    let seed = SEED.to_string();
    let secrets = [&*board, &seed, "class=\"board\"", "is C; answered"];
    let public = || files(&scratch.path("run/public")).into_values().collect::<String>();
    scratch.ok(&["report", "run", "--reveal"]);
    assert_has(&public(), &secrets);
    assert!(!public().contains("what the entry printed"));
    scratch.ok(&["report", "run"]);
    for secret in secrets {
        assert!(!public().contains(secret), "{secret}");
    }
    assert!(files(&scratch.path("run/public")).keys().all(|path| !path.ends_with(".txt") && !path.ends_with(".json")));
    assert_has(&scratch.read("run/feedback/never-check.html"), &[&board, "class=\"attack\""]);
}

#[test]
fn every_link_leads_to_a_file_in_its_own_folder() {
    let contest = Contest::of_two_readings();
    contest.enter("A name #?%", 1, &contest.key);
    contest.score();
    for root in ["run", "run/public"].map(|root| contest.scratch.path(root).canonicalize().unwrap()) {
        for (path, page) in files(&root).into_iter().filter(|(path, _)| path.ends_with(".html")) {
            for target in page.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
                let linked = root.join(&path).with_file_name(target).canonicalize();
                assert!(linked.is_ok_and(|linked| linked.starts_with(&root)), "{path} links to {target}");
            }
        }
    }
}

#[test]
fn feedback_puts_a_mistake_into_words() {
    let contest = Contest::new();
    let patterns = [
        ("back-rank-pawns", "It accepts pawns on the back rank"),
        ("white-king-only", "looks for checks on the white king only"),
        ("never-check", "It misses checks of every kind"),
        ("x-rays", "attack through other pieces"),
    ];
    patterns.iter().for_each(|(bug, _)| contest.enter_bug(bug));
    contest.enter("lazy", 1, &[Verdict::Check; 1000]);
    let knight_checks = |line: &[u8]| {
        let checks = reference::examine(line, Rules::CHALLENGE).checks;
        !checks.is_empty() && checks.iter().all(|check| line[check.attacker.index()].eq_ignore_ascii_case(&b'N'))
    };
    let blind = |(line, &truth)| if truth == Verdict::Check && knight_checks(line) { Verdict::Valid } else { truth };
    contest.enter("no-knights", 1, &contest.boards.iter().zip(&contest.key).map(blind).collect::<Vec<_>>());
    let scrambled: Vec<_> = contest.key.iter().rev().copied().collect();
    contest.enter("scrambled", 1, &scrambled);
    contest.score();
    let page = |name: &str| contest.scratch.read(&format!("run/feedback/{name}.html"));
    for (bug, words) in patterns {
        assert_has(&page(bug), &[words]);
        assert_eq!(page(bug).matches("<li>").count(), 1, "{bug} has one mistake");
    }
    assert_has(&page("no-knights"), &["It misses checks by knights"]);
    assert_has(&page("lazy"), &["It answers C whatever the board", "Misses by fault"]);
    assert!(!page("scrambled").contains("<li>"));
}

#[test]
fn a_run_folder_of_format_1_still_opens() {
    let scratch = Scratch::new();
    assert_has(&scratch.ok(&["rejudge", FIXTURE]).stdout, &["Nobody moves"]);
    scratch.ok(&["report", FIXTURE, "--out", "site"]);
    assert_eq!(scratch.csv("site/leaderboard.csv").len(), 9);
}

#[test]
fn a_record_that_cannot_be_used_is_refused_by_name() {
    let scratch = Scratch::new();
    let record = fs::read_to_string(format!("{FIXTURE}/run.json")).unwrap();
    let cases = [
        (record.replace("\"format\": 1", "\"format\": 7"), "format 7"),
        (record[..record.len() / 2].to_owned(), "damaged"),
        (record.replace("\"answers/", "\"../"), "outside the run folder"),
        (String::new(), "damaged"),
    ];
    for (content, words) in cases {
        scratch.write("run/run.json", content);
        scratch.refused(&["report", "run"], &["run/run.json", words]);
    }
    scratch.write("run/run.json", record);
    scratch.refused(&["report", "run"], &["boards.txt", "--out"]);
    assert_has(&scratch.ok(&["report", "run", "--out", "site"]).stderr, &["no boards"]);
}
