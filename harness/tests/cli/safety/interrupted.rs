//! Commands that are stopped part way.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use super::{contest, snapshot, wait_until, words};
use crate::scratch::{BINARY, Ran, Scratch};

#[test]
fn no_partial_file_outlives_ctrl_c_or_a_kill() {
    for signal in [Signal::INT, Signal::KILL] {
        let scratch = Scratch::new();
        // A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", BINARY]).args(words("convert - out.txt --from boards"));
        command.current_dir(scratch.path(""));
        let mut child = command.stdin(Stdio::piped()).process_group(0).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(format!("K{}k\n", ".".repeat(62)).repeat(20_000).as_bytes()).unwrap();
        let files = || scratch.path("").read_dir().unwrap().count();
        wait_until("the output is begun", || files() > 0);
        kill_process_group(Pid::from_child(&child), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        wait_until("the partial file has gone", || files() == 0);
    }
}

#[test]
fn what_a_power_cut_leaves_goes_with_the_next_command() {
    let scratch = Scratch::new();
    scratch.write(".partial-boardjudge-0123456789abcdef/0", "half a file");
    scratch.ok(&words("generate --count 1 --out x.txt"));
    assert_eq!(snapshot(&scratch.path("")).len(), 2);
}

#[test]
fn a_kill_at_any_step_of_publishing_leaves_no_record_beside_other_boards() {
    let scratch = contest();
    let judge = |seed: &str| scratch.ok(&["judge", "cup", "--seed", seed]);
    let renames = "?rename,?renameat,?renameat2";
    for step in 1.. {
        judge("1");
        let first = scratch.read("cup/run/run.json");
        let mut strace = Command::new("strace");
        strace.args(["-o", "/dev/null", "-e", &format!("inject={renames}:signal=KILL:when={step}"), BINARY]);
        if Ran::of(strace.args(words("judge cup --seed 2")).current_dir(scratch.path(""))).code == Some(0) {
            assert!(step > 10, "only {step} renames were seen");
            return;
        }
        assert!(step < 100, "strace cannot run the judge");
        if scratch.path("cup/run/run.json").exists() {
            // This checks the boards and the answers against the record's hashes.
            scratch.ok(&words("rejudge cup/run"));
        }
        assert!(is_kept(&scratch, &first), "step {step}");
        judge("2");
        scratch.ok(&words("rejudge cup/run"));
    }
}

fn is_kept(scratch: &Scratch, record: &str) -> bool {
    let earlier = scratch.path("cup/run/earlier").read_dir().into_iter().flatten().map(|run| run.unwrap().path());
    let mut runs = earlier.chain([scratch.path("cup/run")]);
    runs.any(|run| std::fs::read_to_string(run.join("run.json")).is_ok_and(|found| found == record))
}
