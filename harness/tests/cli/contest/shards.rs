use super::{ALL_VALID, Cup};
use crate::scratch::Ran;

const SHARDS: [&str; 3] = ["cup/shards/1-of-3", "cup/shards/2-of-3", "cup/shards/3-of-3"];

fn sharded() -> Cup {
    let cup = Cup::new();
    cup.enter("a.sh", ALL_VALID);
    cup.enter("b.sh", format!("{ALL_VALID}# the same answers"));
    cup.enter("c.sh", ALL_VALID.replace('V', "C"));
    cup.enter("d.c", "broken");
    for shard in ["1/3", "2/3", "3/3"] {
        cup.ok(&["judge", "cup", "--shard", shard]);
    }
    cup
}

#[test]
fn merged_shards_equal_one_run_and_their_ties_are_timed_together() {
    let cup = sharded();
    assert_eq!(SHARDS.map(|shard| cup.results(shard).rows.len()), [2, 1, 1]);
    assert!(cup.results(SHARDS[0]).record["contest"]["speed"].is_null());

    let ran = cup.ok(&["merge", SHARDS[2], SHARDS[0], SHARDS[1], SHARDS[0], "--out", "merged"]);
    assert!(ran.stderr.contains("taken once"), "{ran:?}");
    let merged = cup.results("merged");
    assert_eq!(merged.points_and_statuses(), cup.judge().points_and_statuses());
    assert_eq!(["a", "b"].map(|name| merged.entry(name)["rounds_ns"].as_array().unwrap().len()), [6, 6]);
    cup.ok(&["rejudge", "merged"]);
}

#[test]
fn without_the_contest_folder_ties_are_not_decided() {
    let cup = sharded();
    std::fs::rename(cup.path("cup"), cup.path("moved")).unwrap();
    let merge = ["merge", "moved/shards/1-of-3", "moved/shards/2-of-3", "moved/shards/3-of-3", "--out", "merged"];
    let undecided = cup.run(&merge);
    assert!(undecided.code == Some(3) && undecided.stderr.contains("--contest"), "{undecided:?}");
    let merged = cup.results("merged");
    assert_eq!([merged.number("a", "rank"), merged.number("b", "rank")], [2, 2]);

    cup.write("moved/entries/a.sh", "#!/bin/sh\n");
    cup.refused(&[&merge[..], &["--contest", "moved"]].concat(), &["no longer holds a as it was scored"]);
}

#[test]
fn shards_that_do_not_make_one_contest_are_refused() {
    let cup = sharded();
    cup.refused(&["merge", SHARDS[1], "--out", "merged"], &["missing: 1/3, 3/3"]);
    cup.ok(&["judge", "cup", "--shard", "1/2"]);
    cup.refused(&["merge", SHARDS[1], "cup/shards/1-of-2", "--out", "merged"], &["one N"]);
    cup.ok(&["judge", "cup", "--shard", "3/3", "--seed", "8", "--out", "other"]);
    cup.refused(&["merge", SHARDS[0], SHARDS[1], "other", "--out", "merged"], &["different contests"]);
    cup.judge();
    cup.refused(&["merge", "cup/run", "--out", "merged"], &["not a shard"]);
    for share in ["0/3", "4/3", "3"] {
        cup.refused(&["judge", "cup", "--shard", share], &["K runs from 1 to N"]);
    }
    assert!(!cup.path("merged").exists());
}

#[test]
fn a_shard_may_be_empty_and_slurm_must_be_there() {
    let cup = Cup::untimed();
    cup.enter("only.sh", ALL_VALID);
    cup.ok(&["judge", "cup", "--shard", "1/2"]);
    cup.ok(&["judge", "cup", "--shard", "2/2"]);
    cup.ok(&["merge", "cup/shards/1-of-2", "cup/shards/2-of-2", "--out", "merged"]);
    assert_eq!(cup.results("merged").rows.len(), 1);

    let ran = Ran::of(cup.command(&["judge", "cup", "--slurm", "2"]).env("PATH", cup.path("nothing")));
    assert!(ran.code == Some(2) && ran.stderr.contains("cannot run sbatch"), "{ran:?}");
}
