//! Hand-ins as students write them, judged with no `entry.toml` and no step by the teacher.
//!
//! The files of `tests/hand-ins` hold many hand-ins each, since a real `Cargo.toml` among the tests would break
//! packaging. `=== NAME | OUTCOME | WORDS` starts one. Its name says how it is packed, the outcome is a status or
//! `scores [function] LANGUAGE` for full points, and its author must be told the words. `--- PATH` starts a file, which
//! has Windows' line endings if `crlf` follows.

use std::fs;
use std::process::Command;

use super::forms::zip;
use super::{Cup, Results};
use crate::scratch::Ran;

struct HandIn {
    name: String,
    outcome: String,
    words: String,
    files: Vec<(String, String)>,
}

fn read(bundle: &str) -> Vec<HandIn> {
    let text = fs::read_to_string(format!("tests/hand-ins/{bundle}.txt")).unwrap();
    let hand_in = |text: &str| {
        let mut parts = text.split("\n--- ");
        let mut heading = parts.next().unwrap().split(" | ").map(str::to_owned);
        let [name, outcome, words] = [(); 3].map(|()| heading.next().unwrap_or_default());
        let files = parts.map(|file| file.split_once('\n').unwrap());
        let files = files.map(|(path, text)| (path.to_owned(), format!("{}\n", text.trim_end()))).collect();
        HandIn { name, outcome, words, files }
    };
    text.split("\n=== ").skip(1).map(hand_in).collect()
}

fn enter(cup: &Cup, HandIn { name, files, .. }: &HandIn) {
    let rules = read("rules").remove(0).files;
    let written = |(path, text): &(String, String)| {
        let text = rules.iter().fold(text.clone(), |text, (name, part)| text.replace(&format!("<<{name}>>\n"), part));
        path.strip_suffix(" crlf")
            .map_or((path.clone(), text.clone()), |path| (path.to_owned(), text.replace('\n', "\r\n")))
    };
    let mut files: Vec<(String, String)> = files.iter().map(written).collect();
    if name == "whole-kit.zip" {
        let kit = walkdir::WalkDir::new(cup.path("cup/kit")).into_iter().map(Result::unwrap);
        for file in
            kit.filter(|file| file.file_type().is_file() && !file.path().ends_with(&files[0].0)).collect::<Vec<_>>()
        {
            let path = file.path().strip_prefix(cup.path("cup")).unwrap().display().to_string();
            files.push((path, fs::read_to_string(file.path()).unwrap()));
        }
    }
    let pack_with = |script: &str| {
        files.iter().for_each(|(path, text)| cup.write(format!("{name}/{path}"), text));
        let mut shell = Command::new("sh");
        let ran =
            Ran::of(shell.args(["-c", script, "sh", &format!("../cup/entries/{name}")]).current_dir(cup.path(name)));
        assert_eq!(ran.code, Some(0), "{ran:?}");
    };
    match name.rsplit('.').next().unwrap() {
        "zip" => cup.enter(name, zip(&files.iter().map(|(path, text)| (&**path, text.as_bytes())).collect::<Vec<_>>())),
        "gz" | "tgz" => pack_with("tar -czf \"$1\" ."),
        "jar" => pack_with("javac Main.java && jar cfe \"$1\" Main Main.class"),
        _ if files[0].0 == *name => cup.enter(name, &files[0].1),
        _ => files.iter().for_each(|(path, text)| cup.enter(&format!("{name}/{path}"), text)),
    }
}

fn assert_outcome(results: &Results, HandIn { name, outcome, words, .. }: &HandIn) {
    let name = name.trim_end_matches(".tar.gz");
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match outcome.strip_prefix("scores ") {
        Some(how) => {
            results.assert_full_points(name);
            results.assert_status(name, "ok", words);
            assert_eq!(results.rows[name]["language"], how.trim_start_matches("function "), "{name}");
            // None of these has a time line of its own; the driver writes one.
            assert!(!how.starts_with("function") || results.entry(name)["claimed_ns"].is_u64(), "{name}");
        }
        None => results.assert_status(name, outcome, words),
    }
}

fn judge(bundle: &str) -> Results {
    let (cup, hand_ins) = (Cup::untimed(), read(bundle));
    cup.ok(&["init", "--kit", "cup", "--skeletons"]);
    hand_ins.iter().for_each(|hand_in| enter(&cup, hand_in));
    let results = cup.judge();
    assert!(hand_ins.len() >= 13 && results.rows.len() == hand_ins.len());
    hand_ins.iter().for_each(|hand_in| assert_outcome(&results, hand_in));
    results
}

#[test]
fn each_project_scores_or_tells_its_author_what_to_change() {
    judge("projects");
}

#[test]
fn each_program_scores_or_tells_its_author_what_to_change() {
    let results = judge("programs");
    assert!(!results.entry("package")["warnings"].to_string().contains("passed over"));
    assert!(results.number("wrong-beside-a-model", "points") < results.number("with-plots", "points"));
}

#[test]
fn the_entry_can_choose_its_project_and_the_judge_says_what_it_lacks() {
    let cup = Cup::untimed();
    let source =
        "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) if (c == 10) putchar(LETTER); }";
    for name in ["usual", "chosen", "misspelt"] {
        cup.enter(&format!("{name}/solve.c"), format!("#ifndef LETTER\n#define LETTER 'V'\n#endif\n{source}"));
        cup.enter(&format!("{name}/Makefile"), "CFLAGS = -DLETTER=63\nsolve:\n");
    }
    cup.enter("usual/entry.toml", "flags = ['-O1']");
    cup.enter("chosen/entry.toml", "project = 'Makefile'");
    cup.enter("misspelt/entry.toml", "project = 'Makefile.txt'");
    let results = cup.judge();
    results.assert_status("usual", "ok", "Makefile was not used");
    results.assert_status("chosen", "no-answers", "");
    results.assert_status("misspelt", "build-failed", "`project` in entry.toml must name");

    // A PATH with all that a C entry needs, but no make.
    fs::create_dir(cup.path("bin")).unwrap();
    for tool in ["bwrap", "gcc"] {
        std::os::unix::fs::symlink(which::which(tool).unwrap(), cup.path("bin").join(tool)).unwrap();
    }
    let ran = Ran::of(cup.command(&["judge", "cup", "--out", "bare"]).env("PATH", cup.path("bin")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let results = cup.results("bare");
    results.assert_status("usual", "ok", "");
    results.assert_status("chosen", "unavailable", "install make");
}

/// Small files that an earlier release misread or refused. `expected.tsv` gives the right result of each.
#[test]
fn the_entries_among_the_shared_cases_hold() {
    let cup = Cup::untimed();
    cup.write("cup/four.txt", fs::read("tests/hand-ins/cases/four.txt").unwrap());
    cup.set("# dataset = \"boards.txt\"", "dataset = \"four.txt\"");
    let copied = Ran::of(Command::new("cp").args(["-r", "tests/hand-ins/cases/entries"]).arg(cup.path("cup")));
    assert_eq!(copied.code, Some(0), "{copied:?}");
    let results = cup.judge();
    let expected = fs::read_to_string("tests/hand-ins/cases/expected.tsv").unwrap();
    assert_eq!(results.rows.len(), expected.lines().count() - 1);
    for row in expected.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let name = row[0].trim_start_matches("entries/").split('.').next().unwrap();
        match row[1].strip_prefix("refused: ") {
            Some(words) => {
                assert!(results.entry(name)["reason"].as_str().unwrap().contains(words), "{:#}", results.entry(name))
            }
            None => {
                results.assert_status(name, "ok", "");
                assert_eq!(results.rows[name]["points"], row[1], "{name}");
            }
        }
    }
}
