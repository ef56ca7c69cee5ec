//! `check`, on real entries with planted bugs.

use std::process::Command;

use serde_json::Value;

use super::{exits, planted};
use crate::scratch::Scratch;

/// The problems of an entry that must fail.
fn problems(name: &str, source: &str) -> Vec<Value> {
    let scratch = Scratch::new();
    scratch.write(name, source);
    let report: Value =
        serde_json::from_str(&exits(&scratch, 1, &format!("check {name} --seconds 0 --json")).stdout).unwrap();
    report["problems"].as_array().unwrap().clone()
}

fn says(problem: &Value, words: &str) -> bool {
    format!("{} {}", problem["title"], problem["text"]).contains(words)
}

#[test]
fn a_starter_passes_under_its_kit_and_fails_under_other_rules() {
    let scratch = Scratch::new();
    exits(&scratch, 0, "init cup --rules literal --solutions --seed 987654321");
    assert!(!scratch.read("cup/kit/check.json").contains("987654321"));
    exits(
        &scratch,
        0,
        "check cup/kit/starters/starter-c.c --kit cup/kit --seconds 0 --gradescope right.json --points 40",
    );
    let right = scratch.json("right.json");
    let names: Vec<_> = right["tests"].as_array().unwrap().iter().map(|test| test["name"].as_str().unwrap()).collect();
    assert!(names.iter().any(|name| name.contains("sanitizers")) && names.iter().any(|name| name.contains("limits")));
    assert_eq!([&right["tests"][0]["score"], &right["tests"][1]["max_score"]], [24.0, 16.0]);

    scratch.write("a<b>&c.c", scratch.read("cup/kit/starters/starter-c.c"));
    let ran =
        exits(&scratch, 1, "check a<b>&c.c --seconds 0 --junit check.xml --gradescope wrong.json --save failing.txt");
    for words in ["with 2 problems", "`back-rank-pawns`", "`both-in-check`", "a  b  c  d", "Both kings are in check"] {
        assert!(ran.stdout.contains(words), "{words} is not in:\n{}", ran.stdout);
    }
    assert!((1.0..99.0).contains(&scratch.json("wrong.json")["score"].as_f64().unwrap()));
    assert!(exits(&scratch, 0, "validate failing.txt").stdout.ends_with("\nII\n"));
    let script = "import xml.etree.ElementTree as x; s = x.parse('check.xml').find('testsuite'); \
                  print(s.get('name'), int(s.get('failures')) == len(s.findall('testcase/failure')) > 0)";
    let parsed = Command::new("python3").args(["-c", script]).current_dir(scratch.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&parsed.stdout), "a<b>&c True\n");
}

#[test]
fn the_first_kit_format_gives_its_limits_and_languages() {
    let scratch = Scratch::new();
    scratch.write("kit/check.json", include_str!("../../fixtures/check-1.json"));
    let hog = "static volatile char table[40 << 20]; if (!i) for (size_t at = 0; at < sizeof table; at += 4096) table[at] = 1;";
    let program = planted(hog) + "\n#include \"driver.c\"\n";
    scratch.write("mine/mine.cx", program);
    scratch.write("mine/boardjudge.h", include_str!("../../../entry/kit/drivers/boardjudge.h"));
    scratch.write("mine/driver.c", include_str!("../../../entry/kit/drivers/driver.c"));
    scratch.write("mine/entry.toml", "language = 'cx'");
    let ran = exits(&scratch, 1, "check mine --kit kit --seconds 0");
    assert!(ran.stdout.contains("with 1 problem ") && ran.stdout.contains("more than 16 MB"), "{}", ran.stdout);
}

#[test]
fn a_read_past_the_line_is_found_by_the_sanitizers_though_every_answer_is_right() {
    let found = problems("mine.c", &planted("if (length == 64 && line[63] == 'N') (void)*(volatile char *)&line[70];"));
    assert!(found.len() == 1 && says(&found[0], "heap-buffer-overflow") && says(&found[0], "mine.c:"), "{found:?}");
    assert_eq!(found[0]["board"], ".".repeat(63) + "N");
}

#[test]
fn a_hang_is_narrowed_to_its_board() {
    let spin =
        "if (length == 64 && line[9] == 'N' && line[26] == 'k') for (volatile long n = 0; n < 20000000000; n++) {}";
    let found = problems("mine.c", &planted(spin));
    assert!(says(&found[0], "It hangs") && found[0]["men"] == 2, "{found:?}");
}

#[test]
fn a_call_of_one_size_is_found() {
    let found = problems("mine.c", &planted("if (count == 97 && i == 96) answers[i] = 0;"));
    assert!(found.len() == 1 && found[0]["boards"] == 97 && says(&found[0], "number 97 of 97"), "{found:?}");
}

#[test]
fn firmware_is_checked_on_its_chip() {
    let source = boardjudge_avr_bench::STARTER.replace("validate(", "right(")
        + "char validate(const char *line, uint8_t length) {
            if (length == 200) *(volatile char *)0x25 = 1;
            return right(line, length);
        }";
    let found = problems("mine.c", &source);
    assert!(found.len() == 1 && says(&found[0], "PORTB") && found[0]["board"] == ".".repeat(200), "{found:?}");
}

#[test]
fn what_does_not_build_fails_and_bad_usage_is_refused() {
    let scratch = Scratch::new();
    scratch.write("mine.c", planted("nonsense;"));
    assert!(exits(&scratch, 1, "check mine.c --gradescope results.json").stdout.contains("nonsense"));
    assert_eq!(scratch.json("results.json")["score"], 0.0);
    scratch.write("answers.txt", "IVC");
    scratch.write("later/check.json", r#"{"format": 3}"#);
    scratch.refused(&["check", "mine.c", "--junit", "results.json"], &["results.json", "--force"]);
    scratch.refused(&["check", "mine.c", "--save", "mine.c", "--force"], &["mine.c is the input"]);
    scratch.refused(&["check", "answers.txt"], &["score"]);
    scratch.refused(&["check", "mine.c", "--kit", "."], &["check.json"]);
    scratch.refused(&["check", "mine.c", "--kit", "later"], &["later/check.json", "format 3"]);
}
