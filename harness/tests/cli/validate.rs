//! Tests of `validate`.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use boardjudge_solvers::{Rules, available, conformance, reference};

use crate::scratch::{Ran, Scratch};

const VALID: &str = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
const CHECK: &str = "...........................k........P...................K.......";
const TWO_QUEENS: &str = ".......k................................................KQQ.....";

/// The letters of an answer file, once its form is checked.
#[track_caller]
fn letters(answer_file: &str) -> String {
    let (time_line, rows) = answer_file.split_once('\n').unwrap();
    let seconds = time_line.strip_prefix("Time To Validate = ").unwrap().strip_suffix(" seconds").unwrap();
    assert!(seconds.parse::<f64>().unwrap() > 0.0);
    let rows: Vec<_> = rows.strip_suffix('\n').unwrap().split('\n').collect();
    let (last, full) = rows.split_last().unwrap();
    assert!(full.iter().all(|row| row.len() == 50) && (1..=50).contains(&last.len()));
    rows.concat()
}

fn key(lines: &[impl AsRef<[u8]>], rules: Rules) -> String {
    lines.iter().map(|line| char::from(reference::verdict(line.as_ref(), rules).letter())).collect()
}

fn file_of(lines: &[impl AsRef<[u8]>], ending: &str) -> Vec<u8> {
    lines.iter().flat_map(|line| [line.as_ref(), ending.as_bytes()]).collect::<Vec<_>>().concat()
}

fn from_stdin(scratch: &Scratch, name: &str, args: &[&str]) -> Ran {
    Ran::of(scratch.command(&[&["validate", "-"], args].concat()).stdin(File::open(scratch.path(name)).unwrap()))
}

#[test]
fn every_solver_gives_the_verdicts_of_the_cases() {
    let scratch = Scratch::new();
    let cases = conformance::cases();
    scratch.write("cases.txt", file_of(&cases.iter().map(|case| case.line).collect::<Vec<_>>(), "\r\n"));
    for (preset, (rules, _)) in Rules::PRESETS.into_iter().enumerate() {
        let expected: String = cases.iter().map(|case| case.verdicts[preset].1.to_string()).collect();
        for solver in available() {
            let ran = scratch.ok(&["validate", "cases.txt", "--solver", solver.name(), "--rules", rules]);
            assert!(letters(&ran.stdout) == expected, "{} under {rules}", solver.name());
        }
    }
}

#[test]
fn endings_threads_and_pipes_change_nothing() {
    let scratch = Scratch::new();
    let lines: Vec<_> = conformance::cases().iter().map(|case| case.line).cycle().take(30_001).collect();
    let expected = key(&lines, Rules::CHALLENGE);
    for ending in ["\r\n", "\n", "\n\r", "\r"] {
        let file = file_of(&lines, ending);
        scratch.write("plain.txt", &file);
        scratch.write("marked.txt", [b"\xEF\xBB\xBF", &file[..file.len() - ending.len()]].concat());
        for (name, threads) in [("plain.txt", "1"), ("plain.txt", "5"), ("marked.txt", "3")] {
            let ran = scratch.ok(&["validate", name, "--threads", threads]);
            assert!(letters(&ran.stdout) == expected, "{name} with {ending:?} on {threads}");
        }
        assert!(letters(&from_stdin(&scratch, "plain.txt", &[]).stdout) == expected, "{ending:?}");
    }
}

#[test]
fn other_encodings_formats_and_archives_are_read() {
    let scratch = Scratch::new();
    let text = format!("{VALID}\r\n{CHECK}\r\n");
    scratch.write("wide.txt", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    scratch.write("boards.txt.gz", packed.finish().unwrap());
    for name in ["wide.txt", "boards.txt.gz"] {
        assert_eq!(letters(&scratch.ok(&["validate", name]).stdout), "VC", "{name}");
    }
    scratch.write("many.fen", "8/8/8/8/8/8/8/K6k w - - 0 1\n7R/8/8/8/8/8/8/K6k b - - 0 1\n".repeat(2_500));
    assert!(letters(&scratch.ok(&["validate", "many.fen"]).stdout) == "VC".repeat(2_500));
    assert!(letters(&from_stdin(&scratch, "many.fen", &["--from", "fen"]).stdout) == "VC".repeat(2_500));
}

#[test]
fn a_line_of_any_length_is_one_invalid_board() {
    let scratch = Scratch::new();
    scratch.write("long.txt", format!("{VALID}\n{}\n{CHECK}\n", ".".repeat(3_000_000)));
    for ran in [scratch.ok(&["validate", "long.txt"]), from_stdin(&scratch, "long.txt", &[])] {
        assert_eq!(letters(&ran.stdout), "VIC");
        assert!(ran.stderr.contains("1 line is cut"), "{}", ran.stderr);
    }
}

#[test]
fn many_answers_wait_in_a_temporary_file() {
    let scratch = Scratch::new();
    scratch.write("many.txt", format!("{}{CHECK}\n", "\n".repeat(1_200_000)));
    assert!(letters(&scratch.ok(&["validate", "many.txt"]).stdout) == "I".repeat(1_200_000) + "C");

    let ran = Ran::of(scratch.command(&["validate", "many.txt", "--out", "answers.txt"]).env("TMPDIR", "missing"));
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("TMPDIR") && !scratch.path("answers.txt").exists(), "{}", ran.stderr);
}

#[test]
fn suspicious_files_get_the_notes_of_other_commands() {
    let scratch = Scratch::new();
    let cases = [
        (format!("{VALID} \n{CHECK} \n"), "II", "trailing spaces"),
        ("8/8/8/8/8/8/8/K6k w - - 0 1\n".to_owned(), "I", "--from fen"),
        (format!("Boards for round 2\n{VALID}\n"), "IV", "looks like a title"),
        (format!("{VALID}\n\n\n"), "VII", "2 lines are empty"),
        (format!("{VALID}\n{TWO_QUEENS}\n"), "VI", "know no promotion"),
    ];
    for (file, answers, words) in cases {
        scratch.write("boards.txt", file);
        let ran = scratch.ok(&["validate", "boards.txt"]);
        assert_eq!(letters(&ran.stdout), answers);
        assert!(ran.stderr.contains(words), "{words:?} is not in {:?}", ran.stderr);
        assert!(scratch.ok(&["convert", "boards.txt", "-"]).stderr.contains(&ran.stderr), "{}", ran.stderr);
    }
    scratch.ok(&["generate", "--count", "2000", "--out", "generated.txt"]);
    assert_eq!(scratch.ok(&["validate", "generated.txt"]).stderr, "");
}

#[test]
fn json_has_the_counts_and_the_answers_unless_a_file_takes_them() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", format!("{VALID}\n{VALID}\n{CHECK}\n{VALID}\n{CHECK}\nx\n").repeat(10));
    let json = |args: &[&str]| serde_json::from_str::<serde_json::Value>(&scratch.ok(args).stdout).unwrap();
    let alone = json(&["validate", "boards.txt", "--json"]);
    assert_eq!(["boards", "invalid", "valid", "check"].map(|field| alone[field].as_u64().unwrap()), [60, 10, 30, 20]);
    assert_eq!((&alone["solver"], &alone["rules"]), (&"simd".into(), &"challenge".into()));
    assert_eq!(alone["answers"], "VVCVCI".repeat(10));

    let beside = json(&["validate", "boards.txt", "--json", "--out", "answers.txt"]);
    assert!(beside["check"] == 20 && beside.get("answers").is_none());
    assert_eq!(letters(&scratch.read("answers.txt")), "VVCVCI".repeat(10));
}

#[test]
fn a_buggy_validator_can_be_run_and_says_so() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", CHECK);
    let ran = scratch.ok(&["validate", "boards.txt", "--solver", "never-check"]);
    assert_eq!(letters(&ran.stdout), "V");
    assert!(ran.stderr.contains("wrong on purpose: it never reports a check"));
}

#[test]
fn bad_usage_is_refused() {
    let scratch = Scratch::new();
    scratch.write("boards.txt", VALID);
    scratch.write("empty.txt", "");
    scratch.write("mark.txt", "\u{feff}");
    scratch.write("taken.txt", "precious");
    scratch.refused(&["validate", "missing.txt"], &["missing.txt"]);
    scratch.refused(&["validate", "empty.txt"], &["empty.txt", "empty"]);
    scratch.refused(&["validate", "mark.txt"], &["mark.txt", "empty"]);
    scratch.refused(&["validate", "."], &["folder"]);
    scratch.refused(&["validate", "boards.txt", "--solver", "quick"], &["quick", "table"]);
    scratch.refused(&["validate", "boards.txt", "--rules", "loose"], &["loose", "strict"]);
    scratch.refused(&["validate", "boards.txt", "--threads", "0"], &["--threads"]);
    scratch.refused(&["validate", "boards.txt", "--out", "nowhere/answers.txt"], &["nowhere/answers.txt"]);
    scratch.refused(&["validate", "boards.txt", "--out", "taken.txt"], &["taken.txt", "--force"]);
    scratch.refused(&["validate", "boards.txt", "--out", "./boards.txt", "--force"], &["is the input"]);
    assert_eq!((scratch.read("taken.txt"), scratch.read("boards.txt")), ("precious".into(), VALID.into()));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    scratch.write("many.txt", ".\n".repeat(300_000));
    let mut command = scratch.command(&["validate", "many.txt"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}
