use std::fs;

use super::{Cup, Results};
use crate::scratch::{Ran, Scratch};

const LANGUAGES: [&str; 6] = ["c", "cpp", "csharp", "java", "python", "rust"];

pub(super) fn enter_starters(cup: &Cup) {
    for starter in fs::read_dir(cup.path("cup/kit/starters")).unwrap().map(Result::unwrap) {
        fs::copy(starter.path(), cup.path("cup/entries").join(starter.file_name())).unwrap();
    }
}

fn assert_all_perfect(results: &Results) {
    for language in LANGUAGES {
        let name = format!("starter-{language}");
        results.assert_full_points(&name);
        assert_eq!(results.rows[&name]["language"], language);
        assert!(results.entry(&name)["claimed_ns"].is_u64());
        assert!(results.record["tools"][language].is_string());
    }
    assert_eq!(results.record["contest"]["confinement"], "bubblewrap");
}

#[test]
fn the_starters_score_full_points_for_an_ordinary_user() {
    let cup = Cup::untimed();
    cup.set("count = 200", "count = 2000\nany-bytes = true");
    enter_starters(&cup);
    assert_all_perfect(&cup.judge_as_ordinary_user());
}

#[test]
fn whole_programs_in_each_language_score_full_points() {
    let cup = Cup::untimed();
    for starter in fs::read_dir(cup.path("cup/kit/starters")).unwrap().map(Result::unwrap) {
        let name = starter.file_name().into_string().unwrap();
        cup.enter(&name, cup.program(&name));
    }
    assert_all_perfect(&cup.judge());
}

#[test]
fn the_starters_follow_the_contests_rules_on_the_shared_cases() {
    let cases = boardjudge_solvers::conformance::cases();
    for rules in ["literal", "strict", "standard"] {
        let cup = Cup::untimed();
        cup.write("cup/cases.txt", cases.iter().flat_map(|case| [case.line, b"\n"].concat()).collect::<Vec<_>>());
        cup.set("# dataset = \"boards.txt\"", "dataset = \"cases.txt\"");
        cup.set("rules = \"challenge\"", &format!("rules = \"{rules}\""));
        cup.ok(&["init", "--kit", "cup"]);
        enter_starters(&cup);
        assert_all_perfect(&cup.judge());
    }
}

#[test]
fn firmware_is_ranked_in_a_class_of_its_own() {
    let cup = Cup::untimed();
    cup.enter("starter.c", cup.read("cup/kit/avr/starter-avr.c"));
    cup.enter("quick.c", "char validate(const char *line, unsigned char length) { return 'V'; }");
    cup.enter("stuck.c", "char validate(const char *line, unsigned char length) { for (;;); }");
    cup.enter("host.sh", super::ALL_VALID);
    let results = cup.judge();
    results.assert_full_points("starter");
    results.assert_status("stuck", "time-limit", "line 1");
    assert_eq!(results.entry("quick")["class"], "avr");
    assert!(results.entry("quick")["cycles"].as_u64() < results.entry("starter")["cycles"].as_u64());
    assert_eq!(["starter", "quick", "stuck", "host"].map(|name| results.number(name, "rank")), [1, 2, 3, 1]);
}

#[test]
fn the_kit_has_a_true_key_and_nothing_of_the_final_boards() {
    let scratch = Scratch::new();
    let seed_of = |folder: &str| {
        scratch.ok(&["init", folder]);
        let settings: toml::Table = scratch.read(&format!("{folder}/contest.toml")).parse().unwrap();
        settings["seed"].as_integer().unwrap().to_string()
    };
    let seed = seed_of("one");
    assert_ne!(seed, seed_of("two"));
    let grep = Ran::of(std::process::Command::new("grep").args(["-r", &seed]).arg(scratch.path("one/kit")));
    assert_eq!(grep.code, Some(1), "{grep:?}");

    scratch.ok(&["generate", "--seed", &seed, "--count", "1000", "--out", "final.txt"]);
    assert_ne!(scratch.read("final.txt")[..640], scratch.read("one/kit/boards.txt")[..640]);
    scratch.ok(&["score", "--dataset", "one/kit/boards.txt", "one/kit/answers.txt", "--out", "scored"]);
    assert_eq!(scratch.csv("scored/leaderboard.csv")[0]["correct"], "1000");
    scratch.refused(&["init", "one"], &["already holds contest.toml"]);
}

#[test]
fn the_statement_follows_the_settings_and_a_stale_one_is_pointed_out() {
    let cup = Cup::untimed();
    cup.enter("entry.sh", super::ALL_VALID);
    assert!(cup.read("cup/kit/STATEMENT.md").contains("`back-rank-pawn`"));
    cup.set("rules = \"challenge\"", "rules = \"literal\"");
    cup.set("memory_mb = 1024", "memory_mb = 77");
    assert!(cup.ok(&["judge", "cup"]).stderr.contains("init --kit cup"));

    cup.ok(&["init", "--kit", "cup"]);
    let statement = cup.read("cup/kit/STATEMENT.md");
    assert!(statement.contains("77 MB") && !statement.contains("`back-rank-pawn`") && !statement.contains('<'));
    assert!(!cup.ok(&["judge", "cup"]).stderr.contains("init --kit"));
}
