use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::confinement::processes_called;
use super::{ALL_VALID, Cup};
use crate::scratch::{BINARY, Ran};

/// Each build and each run of this entry leaves a mark that no other has.
fn stamped(cup: &Cup, name: &str, letter: char) {
    let toml =
        format!("build = 'date +%N > built'\nrun = 'echo Built $(cat built) run $(date +%N); sed s/.*/{letter}/'");
    cup.enter(&format!("{name}/entry.toml"), toml);
}

#[test]
fn only_a_resubmitted_entry_is_judged_again_and_the_earlier_run_is_kept() {
    let cup = Cup::new();
    stamped(&cup, "steady", 'V');
    stamped(&cup, "twin", 'V');
    stamped(&cup, "changing", 'I');
    let first = cup.judge();
    assert_eq!(cup.judge().record, first.record);
    assert!(!cup.path("cup/run/earlier").exists());

    stamped(&cup, "changing", 'C');
    assert!(cup.ok(&["judge", "cup"]).stderr.contains("scored now: 1"));
    let second = cup.results("cup/run");
    assert_eq!(second.entry("steady"), first.entry("steady"));
    assert!(second.number("changing", "points") > first.number("changing", "points"));
    cup.ok(&["report", "cup/run/earlier/1", "--out", "old"]);
    assert_eq!(cup.read("cup/run/earlier/1/run.json").parse::<serde_json::Value>().unwrap(), first.record);

    // Other boards need new runs, but no new builds.
    let stamp = |results: &super::Results| {
        let answers = cup.read(&format!("cup/run/{}", results.entry("steady")["answers"]["path"].as_str().unwrap()));
        answers.split_whitespace().take(4).map(str::to_owned).collect::<Vec<_>>()
    };
    let before = stamp(&second);
    cup.set("seed = 7", "seed = 8");
    let after = stamp(&cup.judge());
    assert!(before[1] == after[1] && before[3] != after[3], "{before:?} {after:?}");
}

#[test]
fn results_of_another_command_are_not_replaced_unasked() {
    let cup = Cup::untimed();
    cup.enter("entry.sh", ALL_VALID);
    cup.ok(&["score", "--dataset", "cup/kit/boards.txt", "cup/kit/answers.txt", "--out", "scored"]);
    cup.refused(&["judge", "cup", "--out", "scored"], &["already holds", "--force"]);
    cup.ok(&["judge", "cup", "--out", "scored", "--force"]);
    assert_eq!(cup.json("scored/earlier/1/run.json")["command"], "score");
}

#[test]
fn killing_the_judge_at_any_moment_changes_no_points() {
    let cup = Cup::new();
    for (number, letter) in "VVIC".chars().enumerate() {
        cup.enter(&format!("{number}.sh"), ALL_VALID.replace('V', &letter.to_string()));
    }
    cup.enter("built/entry.toml", "build = 'cp /bin/sed ./solve'\nrun = './solve s/.*/I/'");
    let start = Instant::now();
    let expected = cup.judge();
    let whole = start.elapsed();

    for twentieths in 0..20 {
        let out = format!("run-{twentieths}");
        std::fs::remove_dir_all(cup.path("cup/.builds")).unwrap();
        let mut command = cup.command(&["judge", "cup", "--out", &out]);
        let mut judge =
            command.env("TMPDIR", cup.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * twentieths / 20);
        judge.kill().unwrap();
        judge.wait().unwrap();
        cup.ok(&["judge", "cup", "--out", &out]);
        assert_eq!(cup.results(&out).points_and_statuses(), expected.points_and_statuses());
        // This checks the boards and every answer file against their hashes.
        cup.ok(&["rejudge", &out]);
    }
}

#[test]
fn no_entry_and_no_temporary_file_outlives_a_killed_judge() {
    for options in [&[][..], &["--no-sandbox"]] {
        let cup = Cup::untimed();
        let mark = format!("nap{}", std::process::id());
        cup.enter("napper.sh", format!("#!/bin/sh\ncp /bin/sleep {mark}; setsid ./{mark} 25 & ./{mark} 25"));
        let mut command = cup.command(&[&["judge", "cup"], options].concat());
        std::fs::create_dir(cup.path("tmp")).unwrap();
        let mut judge = command.env("TMPDIR", cup.path("tmp")).spawn().unwrap();
        let comes_to = |count| {
            (0..1000).any(|_| {
                std::thread::sleep(Duration::from_millis(15));
                let has_files = cup.path("tmp").read_dir().unwrap().next().is_some();
                processes_called(&mark) == count && has_files == (count > 0)
            })
        };
        let started = comes_to(2);
        cup.refused(&["judge", "cup"], &["another judge"]);
        judge.kill().unwrap();
        judge.wait().unwrap();
        assert!(started && comes_to(0), "{options:?}");
    }
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_earlier_results_whole() {
    let cup = Cup::untimed();
    cup.enter("entry.sh", ALL_VALID);
    let script = r#"mkdir disk && mount -t tmpfs -o size=2m none disk && "$0" judge cup --no-sandbox --out disk/run || exit 9
        cp -r disk/run before
        cat /dev/zero > disk/filler
        sed -i s/V/C/ cup/entries/entry.sh
        "$0" judge cup --no-sandbox --out disk/run; code=$?
        diff -r before disk/run && rm disk/filler && "$0" judge cup --no-sandbox --out disk/run && exit $code"#;
    let mut unshare = Command::new("unshare");
    let ran =
        Ran::of(unshare.args(["--map-root-user", "--mount", "sh", "-c", script, BINARY]).current_dir(cup.path("")));
    assert_eq!(ran.code, Some(2), "{ran:?}");
    assert!(ran.stderr.contains("cannot write disk/run/") && ran.stderr.contains("No space left"), "{ran:?}");
}
