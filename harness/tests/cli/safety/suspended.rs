//! The judge and all its processes are stopped and continued, as by a scheduler.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{contest, set, wait_until, words};
use crate::scratch::Scratch;

const PAUSE: Duration = Duration::from_secs(4);

/// A process and its descendants.
fn tree(root: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{root}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    [root].into_iter().chain(children.split_whitespace().flat_map(|child| tree(child.parse().unwrap()))).collect()
}

/// Runs a command, and suspends it during the runs of `sleep` that `is_chosen` picks by their number.
fn run_suspended(scratch: &Scratch, line: &str, is_chosen: impl Fn(usize) -> bool) {
    let mut judge = scratch.command(&words(line)).stdout(Stdio::null()).spawn().unwrap();
    let (root, mut seen, mut suspensions) = (judge.id(), Vec::new(), 0);
    wait_until("the judge has ended", || {
        let processes = tree(root);
        let is_sleep = |pid: &u32| fs::read(format!("/proc/{pid}/comm")).is_ok_and(|name| name == b"sleep\n");
        if let Some(sleep) = processes.iter().copied().find(|pid| is_sleep(pid) && !seen.contains(pid)) {
            seen.push(sleep);
            if is_chosen(seen.len()) {
                let signal = |signal| {
                    for &pid in &processes {
                        let _ = kill_process(Pid::from_raw(pid as i32).unwrap(), signal);
                    }
                };
                signal(Signal::STOP);
                std::thread::sleep(PAUSE);
                signal(Signal::CONT);
                suspensions += 1;
            }
        }
        judge.try_wait().unwrap().is_some()
    });
    assert!(judge.wait().unwrap().success() && suspensions > 0);
}

const NAPPER: &str = "#!/bin/sh\nsleep 0.3\nsed 's/.*/V/'\n";

#[test]
fn a_suspension_is_no_time_limit_however_often_it_comes() {
    let scratch = contest();
    set(&scratch, "wall_seconds = 30", "wall_seconds = 3");
    scratch.write("cup/entries/ann.sh", NAPPER);
    run_suspended(&scratch, "judge cup", |_| true);
    assert_eq!(scratch.csv("cup/run/leaderboard.csv")[0]["status"], "ok");
}

#[test]
fn no_timed_run_spans_a_suspension() {
    let scratch = contest();
    set(&scratch, "tiebreak = \"claimed\"", "tiebreak = \"measured\"");
    set(&scratch, "[speed]", "[speed]\nbudget_seconds = 0");
    scratch.write("cup/entries/ann.sh", NAPPER);
    scratch.write("cup/entries/bob.sh", super::ALL_VALID);
    // The first run is scored, and the second may be a warm-up.
    run_suspended(&scratch, "judge cup", |number| number == 4);
    let rounds = scratch.json("cup/run/run.json")["contest"]["entries"][0]["rounds_ns"].take();
    let rounds: Vec<u128> = serde_json::from_value::<Vec<u64>>(rounds).unwrap().into_iter().map(u128::from).collect();
    assert!(rounds.len() >= 3 && rounds.iter().all(|ns| (300_000_000..PAUSE.as_nanos()).contains(ns)), "{rounds:?}");
}
