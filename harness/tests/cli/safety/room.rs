//! A disk or a `TMPDIR` that is nearly full, in a mount namespace of the test's own.

use std::process::Command;

use super::{ALL_VALID, contest, words};
use crate::scratch::{BINARY, Ran, Scratch};

/// Gives `small/` each size in turn and runs a command, then gives it room and runs the command again if it failed.
/// Prints the size, the first exit code, and whether each run that exited 0 gave what `$RESULT` gave with room.
const SWEEP: &str = r#"
mkdir small && mount -t tmpfs -o size=512m none small || exit 9
bin=$0; run() { eval "$COMMAND" > /dev/null 2> stderr; }
eval "$RESET"; run || { cat stderr >&2; exit 9; }
right=$(eval "$RESULT") || exit 9
for kb; do
    rm -rf small/* small/.[!.]*; eval "$RESET"
    mount -o remount,size=$((kb + $(du -sk small | cut -f1) + 4))k small && head -c 4096 /dev/zero > small/filler || exit 9
    run; code=$?
    cp stderr stderr-$kb
    mount -o remount,size=512m small || exit 9
    ((code == 0)) || run || { cat stderr >&2; exit 9; }
    [[ $(eval "$RESULT") == "$right" ]] && echo "$kb $code right" || echo "$kb $code wrong: $(eval "$RESULT" | tr '\n' ' ')"
done
"#;

/// In kilobytes. Builds and runs fail at different steps between these.
const SIZES: &str = "0 4 12 24 40 64 100 140 200 280 400 1000 5000 100000";

#[track_caller]
fn sweep(scratch: &Scratch, [reset, command, result]: [&str; 3], sizes: &str) {
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "bash", "-c", SWEEP, BINARY]).args(words(sizes));
    unshare.envs([("RESET", reset), ("COMMAND", command), ("RESULT", result)]).current_dir(scratch.path(""));
    let ran = Ran::of(&mut unshare);
    assert_eq!(ran.code, Some(0), "{command}\n{ran:?}");
    for line in ran.stdout.lines() {
        let (size, outcome) = line.split_once(' ').unwrap();
        let said = scratch.read(&format!("stderr-{size}"));
        let names_the_cause = said.contains("room") && !said.contains("install") && !said.contains("namespaces");
        assert!(outcome == "0 right" || outcome == "2 right" && names_the_cause, "{command}\n{line}\n{said}");
    }
    assert!(ran.stdout.contains(" 0 right") && ran.stdout.contains(" 2 right"), "{command}\n{ran:?}");
    std::fs::remove_dir(scratch.path("small")).unwrap();
}

fn points(run: &str) -> String {
    format!("$bin rejudge {run} > /dev/null && cut -d, -f2,4,5 {run}/leaderboard.csv | sort")
}

#[test]
fn a_full_tmpdir_is_never_firmwares_failure() {
    let scratch = contest();
    std::fs::remove_file(scratch.path("cup/entries/ann.sh")).unwrap();
    // Its table makes the build need more room than the simulator's calibration does.
    let table: String = (0..1500).map(|number| format!("const char unused_{number} = 1;\n")).collect();
    scratch.write("cup/entries/chip.c", scratch.read("cup/kit/avr/starter-avr.c") + &table);
    sweep(
        &scratch,
        ["rm -rf cup/run", "TMPDIR=$PWD/small $bin judge cup", &points("cup/run")],
        "0 64 120 200 400 600 9000",
    );
}

#[test]
fn a_full_tmpdir_is_never_a_programs_failure() {
    let scratch = contest();
    let source = "#include <stdio.h>\nint main(void) { for (int i = 0; i < 20; i++) puts(\"C\"); }\n";
    scratch.write("cup/entries/bob.c", source);
    scratch.write("cup/entries/cy.sh", ALL_VALID.replace("sed", "head -c 150000 /dev/zero > notes || exit 1\nsed"));
    scratch.write("padding", "x".repeat(50_000));
    scratch.write("dee.sh", ALL_VALID);
    let packed = Command::new("tar")
        .args(words("-czf cup/entries/dee.tar.gz dee.sh padding"))
        .current_dir(scratch.path(""))
        .status();
    assert!(packed.unwrap().success());
    for options in ["", "--no-sandbox"] {
        let command = format!("TMPDIR=$PWD/small $bin judge cup {options}");
        sweep(&scratch, ["rm -rf cup/run cup/.builds", &command, &points("cup/run")], SIZES);
    }
}

#[test]
fn a_full_disk_leaves_the_right_result_or_one_that_a_rerun_mends() {
    let scratch = contest();
    let score = "$bin score --dataset cup/kit/boards.txt cup/kit/answers.txt --out small/run";
    let cases = [
        ["cp -r cup small", "$bin judge small/cup", &points("small/cup/run")],
        [
            "cp -r cup small && $bin judge small/cup --seed 1 &> /dev/null",
            "$bin judge small/cup",
            &points("small/cup/run"),
        ],
        ["", score, &points("small/run")],
        ["", "$bin generate --count 1500 --seed 1 --out small/x.txt", "cat small/x.txt* | cksum"],
        ["", "$bin init small/new --seed 7", "cd small && find new -type f | sort | xargs cat | cksum"],
    ];
    for case in cases {
        sweep(&scratch, case, SIZES);
    }
}

#[test]
fn more_jobs_than_cores_are_never_run() {
    let scratch = contest();
    scratch.refused(&words("judge cup --jobs 100000"), &["--jobs", "4096"]);
    assert!(scratch.ok(&words("judge cup --jobs 4096")).stderr.contains("--jobs is lowered"));
}

#[test]
fn force_tries_the_failed_entries_again() {
    let scratch = contest();
    scratch.write("cup/entries/bob.sh", "#!/bin/sh\nexit 1\n");
    scratch.ok(&words("judge cup"));
    assert!(scratch.ok(&words("judge cup")).stderr.contains("scored now: 0"));
    assert!(scratch.ok(&words("judge cup --force")).stderr.contains("scored now: 1"));
}
