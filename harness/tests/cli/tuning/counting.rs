//! Instruction counts, and the gate that rests on them.

use std::collections::BTreeMap;

use super::{exits, planted, with_boards};
use crate::scratch::{BINARY, Ran, Scratch};

const QUICKLY: &str = "--dataset boards.txt --seconds 0";

/// Forty more instructions for each board, which is about 1%.
const MORE: &str = r#"__asm__ volatile(".rept 40\nnop\n.endr");"#;

fn count_row(scratch: &Scratch, folder: &str) -> BTreeMap<String, String> {
    scratch.csv(&format!("{folder}/compare.csv")).into_iter().find(|row| row["metric"] == "instructions").unwrap()
}

#[test]
fn one_percent_more_fails_and_a_copy_is_unchanged() {
    let scratch = with_boards();
    let sides = [("old", ""), ("copy-with-a-long-name", ""), ("more", MORE)];
    sides.iter().for_each(|(name, statements)| scratch.write(format!("{name}.c"), planted(statements)));
    let gate = format!("{QUICKLY} --instructions --threshold 0.5 --fail-inconclusive");
    exits(&scratch, 0, &format!("compare old.c copy-with-a-long-name.c {gate} --out same"));
    let row = count_row(&scratch, "same");
    assert_eq!((&*row["verdict"], &row["old"]), ("unchanged", &row["new"]));
    exits(&scratch, 1, &format!("compare old.c more.c {gate} --out worse"));
    let row = count_row(&scratch, "worse");
    let more = row["new"].parse::<u64>().unwrap() - row["old"].parse::<u64>().unwrap();
    assert!(row["verdict"] == "slower" && (40 * 300..45 * 300).contains(&more), "{row:?}");
    scratch.run(&["compare", "worse/old", "worse/new", "--threshold", "5", "--out", "lenient"]);
    assert_eq!(count_row(&scratch, "lenient")["verdict"], "unchanged");
}

#[test]
fn stored_runs_and_the_history_show_a_step_of_one_percent() {
    let scratch = with_boards();
    for (run, statements) in [("before", ""), ("after", MORE)] {
        scratch.write("mine.c", planted(statements));
        exits(&scratch, 0, &format!("bench mine.c --dataset boards.txt --solver simd --rounds 1 --out {run}"));
    }
    exits(&scratch, 1, "compare before after --threshold 0.5");
    exits(&scratch, 0, "report before after --out history");
    let history = scratch.csv("history/history.csv");
    let steps: Vec<_> = history.iter().filter(|row| row["metric"] == "instructions").map(|row| &row["step"]).collect();
    assert_eq!(steps, ["", "slower", "", ""], "the entry's, and then the solver's");
}

#[test]
fn a_slowdown_that_no_count_shows_fails_and_is_told() {
    let scratch = with_boards();
    scratch.write("old.c", planted(""));
    // The kernel's work is on the clock, and in no count.
    let fill = "static char page[1 << 20]; static int zero; if (!zero) zero = open(\"/dev/zero\", O_RDONLY);
                if (!i) for (int n = 0; n < 200; n++) read(zero, page, sizeof page);";
    scratch.write("new.c", format!("#include <fcntl.h>\n#include <unistd.h>\n{}", planted(fill)));
    let ran = exits(&scratch, 1, "compare old.c new.c --dataset boards.txt --seconds 20 --instructions --threshold 10");
    assert!(ran.stdout.contains("% slower") && ran.stdout.contains("disagree"), "{}", ran.stdout);
}

#[test]
fn what_cannot_be_counted_says_why() {
    let scratch = with_boards();
    let thread = "pthread_t thread; if (!i && !pthread_create(&thread, 0, (void *(*)(void *))strlen, \"\")) pthread_join(thread, 0);";
    scratch.write("threads.c", format!("#include <pthread.h>\n{}", planted(thread)));
    scratch.write("stripped/mine.c", planted(""));
    scratch.write("stripped/entry.toml", "flags = ['-s']");
    scratch.write(
        "program.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { return system(\"echo IVC\"); }\n",
    );
    scratch.write("script.py", include_str!("../../../entry/kit/starters/starter.py"));
    exits(
        &scratch,
        1,
        "bench threads.c stripped program.c script.py --dataset boards.txt --solver table --rounds 1 --instructions --out run",
    );
    let rows = scratch.csv("run/instructions.csv");
    for (row, words) in rows.iter().zip(["threads", "strip", "processes", "C, C++ and Rust"]) {
        assert!(row["instructions"].is_empty() && row["reason"].contains(words), "{row:?}");
    }
    assert!(rows[4]["name"] == "table" && rows[4]["per_board"].parse::<f64>().unwrap() > 64.0, "{rows:?}");
    assert!(exits(&scratch, 0, "compare run run --instructions").stdout.contains("starts threads"));
}

#[test]
fn the_solvers_of_two_builds_are_counted_and_an_early_release_is_timed_as_a_program() {
    let scratch = with_boards();
    let gate = format!("{QUICKLY} --solver table --instructions --fail-inconclusive");
    exits(&scratch, 0, &format!("compare {BINARY} {BINARY} {gate} --out same"));
    let row = count_row(&scratch, "same");
    assert!(row["verdict"] == "unchanged" && row["old"] == row["new"] && row["old"] != "0", "{row:?}");

    scratch.write("earlier", format!("#!/bin/sh\n# boardjudge\n[ \"$1\" != __function ] && exec {BINARY} \"$@\"\n"));
    std::fs::set_permissions(scratch.path("earlier"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    exits(&scratch, 0, &format!("compare earlier {BINARY} {gate} --threshold 100000 --no-sandbox --out early"));
    assert_eq!(scratch.csv("early/compare.csv")[1]["setting"], "whole, as a program");
}

#[test]
fn without_valgrind_only_counting_is_refused() {
    let scratch = with_boards();
    scratch.write("mine.c", planted(""));
    std::fs::create_dir(scratch.path("bin")).unwrap();
    for program in ["bwrap", "gcc"] {
        std::os::unix::fs::symlink(format!("/usr/bin/{program}"), scratch.path("bin").join(program)).unwrap();
    }
    let run = |command: &str| {
        Ran::of(scratch.command(&command.split(' ').collect::<Vec<_>>()).env("PATH", scratch.path("bin")))
    };
    let ran = run("bench mine.c --dataset boards.txt --solver simd --rounds 1 --out run");
    assert!(ran.code == Some(0) && !scratch.path("run/instructions.csv").exists(), "{ran:?}");
    for ran in ["bench mine.c --profile", "compare mine.c mine.c --instructions"].map(run) {
        assert!(ran.code == Some(2) && ran.stderr.contains("apt-get install valgrind"), "{ran:?}");
    }
}
