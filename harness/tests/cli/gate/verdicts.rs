//! What the gate decides on two entries, and what it shows of the cause.

use std::process::Command;

use super::{SLOW, with_boards};
use crate::scratch::{Ran, Scratch};
use crate::tuning::{exits, place, planted};

const QUICKLY: &str = "--dataset boards.txt --seconds 0";

/// The entry's row, which follows those of any solvers.
fn row(scratch: &Scratch, metric: &str) -> std::collections::BTreeMap<String, String> {
    scratch.csv("result/compare.csv").into_iter().rfind(|row| row["metric"] == metric).unwrap()
}

#[test]
fn the_same_code_passes_under_another_name_even_if_it_cannot_be_counted() {
    let scratch = with_boards();
    let python = include_str!("../../../entry/kit/starters/starter.py");
    scratch.write("one.py", python);
    scratch.write("other.py", python);
    scratch.write("one.c", planted(""));
    scratch.write("other.c", planted("/* a comment */"));
    for pair in ["one.py other.py", "one.c other.c --cflags=-march=native"] {
        let ran = exits(&scratch, 0, &format!("compare {pair} {QUICKLY} --threshold 0 --fail-inconclusive"));
        assert!(ran.stdout.contains("No regression: other has the same code."), "{}", ran.stdout);
    }
}

#[test]
fn a_changed_module_or_data_file_is_not_the_same_code() {
    let scratch = with_boards();
    for (side, letter) in [("old", 'I'), ("new", 'V')] {
        let source = "import letter\ndef validate_boards(boards, answers):\n    answers[:] = letter.IT * len(boards)\n";
        scratch.write(format!("{side}-py/main.py"), source);
        scratch.write(format!("{side}-py/letter.py"), format!("IT = b'{letter}'\n"));
        let read = "static int it; if (!it) it = getc(fopen(\"letter.dat\", \"r\")); answers[i] = it;";
        scratch.write(format!("{side}-c/main.c"), format!("#include <stdio.h>\n{}", planted(read)));
        scratch.write(format!("{side}-c/letter.dat"), letter.to_string());
    }
    for language in ["py", "c"] {
        let ran = exits(&scratch, 1, &format!("compare old-{language} new-{language} {QUICKLY} --threshold 100000"));
        assert!(ran.stdout.contains("newly wrong") && !ran.stdout.contains("same code"), "{}", ran.stdout);
    }
}

#[test]
fn two_versions_with_one_bug_make_the_same_mistakes_however_their_speeds_differ() {
    let scratch = with_boards();
    exits(&scratch, 0, "generate --count 4000 --seed 1 --out boards.txt --force");
    let bug = "if (answers[i] == 'C' && line[0] != '.') answers[i] = 'V';";
    let delay = "for (clock_t end = clock() + 150; clock() < end;) {}";
    scratch.write("slow.c", format!("#include <time.h>\n{}", planted(&format!("{bug} {delay}"))));
    scratch.write("fast.c", planted(bug));
    exits(&scratch, 0, &format!("compare slow.c fast.c {QUICKLY} --threshold 100000 --out result"));
    let row = row(&scratch, "wrong answers");
    assert!(row["verdict"] == "unchanged" && row["old"] == row["new"] && row["old"] != "0", "{row:?}");
}

#[test]
fn a_failed_gate_names_the_line_in_each_form() {
    let scratch = with_boards();
    scratch.write("old.c", planted(""));
    let new = format!("/* Every line\nhas moved. */\n{}", planted(SLOW));
    scratch.write("new.c", &new);
    let ran = exits(&scratch, 1, &format!("compare old.c new.c {QUICKLY} --instructions --out result"));
    let guilty = place("new.c", &new, "spin");
    for side in ["old", "new"] {
        assert_eq!(scratch.csv(&format!("result/{side}/bench.csv"))[0]["solver"], side);
        assert!(scratch.read(&format!("result/{side}/index.html")).contains("../compare.html"));
        assert!(scratch.read("result/index.html").contains(&format!("{side}/index.html")));
    }
    let lines = &scratch.json("result/compare.json")["lines"];
    assert!(lines[0]["place"] == guilty && lines.as_array().unwrap().len() == 1, "{lines:#}");
    for text in [ran.stdout, scratch.read("result/compare.md"), scratch.read("result/compare.html")] {
        assert!(text.contains(&guilty) && text.contains("Regression: new "), "{text}");
    }
}

#[test]
fn cache_misses_are_counted_for_a_whole_program_and_traced_to_their_line() {
    let scratch = with_boards();
    scratch.write("boards.txt", "K".repeat(64));
    let program = |step: u32| {
        format!(
            "#include <stdio.h>\nstatic volatile char table[1 << 20];\nstatic volatile unsigned step = {step};\n\
             int main(void) {{\n  for (unsigned at = 0, by = step; at < 300000; at++)\n    table[at * by % sizeof table]++;\n  puts(\"I\");\n}}\n"
        )
    };
    scratch.write("near.c", program(1));
    scratch.write("far.c", program(4096));
    for name in ["near", "far"] {
        std::fs::copy(scratch.path(format!("{name}.c")), scratch.path("mine.c")).unwrap();
        exits(
            &scratch,
            0,
            &format!("bench mine.c --dataset boards.txt --solver simd --rounds 1 --profile --out {name}"),
        );
    }
    let ran = exits(&scratch, 1, "compare near far --out result");
    assert_eq!(
        [&row(&scratch, "instructions")["verdict"], &row(&scratch, "simulated cost")["verdict"]],
        ["unchanged", "slower"]
    );
    assert_eq!(scratch.json("result/compare.json")["lines"][0]["place"], "mine.c:6", "{}", ran.stdout);
    let page = scratch.read("far/profile.html");
    let (_, assembly) = page.rsplit_once("mine: assembly").unwrap();
    assert!(assembly.lines().any(|line| line.contains("300,000") && line.contains("mine.c:6")), "{assembly}");
}

#[test]
fn a_baseline_that_does_not_build_decides_nothing() {
    let scratch = with_boards();
    scratch.write("old.c", planted("retrun;"));
    scratch.write("new.c", planted(""));
    let ran = exits(&scratch, 3, &format!("compare old.c new.c {QUICKLY}"));
    assert!(ran.stdout.contains("Inconclusive") && ran.stdout.contains("an earlier version"), "{}", ran.stdout);
}

#[test]
fn a_kept_program_runs_by_itself_and_under_a_tool() {
    let scratch = with_boards();
    scratch.write("mine.c", planted(""));
    scratch.write("it's.py", include_str!("../../../entry/kit/starters/starter.py"));
    exits(&scratch, 0, "bench mine.c it's.py --dataset boards.txt --solver simd --rounds 1 --no-save --keep kept");
    let key = scratch.ok(&["validate", "boards.txt"]).stdout;
    let first_row = key.lines().nth(1).unwrap().trim();
    let folders = std::fs::read_dir(scratch.path("kept")).unwrap().map(|found| found.unwrap().path());
    let scripts: Vec<_> = folders.map(|folder| folder.join("run")).filter(|script| script.exists()).collect();
    assert_eq!(scripts.len(), 2);
    for script in scripts {
        let ran = Ran::of(&mut Command::new(script));
        assert!(ran.code == Some(0) && ran.stdout.starts_with(first_row), "{ran:?}");
    }
    let ran = Ran::of(Command::new(scratch.path("kept/mine/run")).arg("echo").env("PROGRAM", "./program-debug"));
    assert_eq!(ran.stdout, "./program-debug boards.txt\n");
    assert!(scratch.path("kept/mine/program-debug").exists());
    scratch.refused(&["bench", "mine.c", "--no-save", "--keep", "kept/mine"], &["kept/mine"]);
}

#[test]
fn bench_takes_the_rules_and_the_limits_of_a_kit() {
    let scratch = with_boards();
    exits(&scratch, 0, "init cup --rules strict");
    let mut kit = scratch.json("cup/kit/check.json");
    kit["limits"]["memory_mb"] = 20.into();
    scratch.write("cup/kit/check.json", kit.to_string());
    let hog = "static volatile char hog[60 << 20]; if (!i) { for (size_t at = 0; at < sizeof hog; at += 4096) hog[at] = 1; usleep(200000); }";
    scratch.write("hog.c", format!("#include <unistd.h>\n{}", planted(hog)));
    let ran = exits(&scratch, 1, "bench hog.c --kit cup/kit --dataset boards.txt --solver simd --rounds 1 --no-save");
    assert!(ran.stdout.contains("strict rules") && ran.stdout.contains("more than 20 MB"), "{}", ran.stdout);
}
