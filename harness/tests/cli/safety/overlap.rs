//! Output that would land on a command's input, or on what a contest hands out.

use std::fs::File;
use std::os::unix::fs::symlink;

use super::{contest, snapshot, words};
use crate::scratch::{Ran, Scratch};

#[test]
fn no_file_is_written_over_the_input_under_any_name() {
    let scratch = Scratch::new();
    scratch.ok(&words("generate --count 50 --out x.txt"));
    symlink("x.txt", scratch.path("link.txt")).unwrap();
    scratch.write("recipe.toml", "file = 'x.txt'");
    let before = snapshot(&scratch.path(""));
    for line in [
        "convert x.txt x.txt",
        "convert x.txt link.txt",
        "generate --file x.txt --out ./x.txt",
        "generate --recipe recipe.toml --out x.txt",
        "generate --recipe recipe.toml --out recipe.toml",
        "validate link.txt --out x.txt",
    ] {
        scratch.refused(&words(&format!("{line} --force")), &["is the input"]);
    }
    let mut piped = scratch.command(&words("convert - x.txt --force"));
    let ran = Ran::of(piped.stdin(File::open(scratch.path("x.txt")).unwrap()));
    assert!(ran.code == Some(2) && ran.stderr.contains("is the input"), "{ran:?}");
    assert!(before == snapshot(&scratch.path("")));
}

#[test]
fn results_stay_out_of_the_kit_the_entries_the_public_pages_and_the_shards() {
    let scratch = contest();
    scratch.ok(&words("judge cup"));
    scratch.ok(&words("judge cup --shard 1/1 --out shard"));
    symlink("cup/kit", scratch.path("handout")).unwrap();
    let before = snapshot(&scratch.path(""));
    for command in ["judge cup", "merge shard", "rejudge cup/run", "report cup/run", "audit cup/run", "bench"] {
        for out in ["cup/kit", "cup/entries", "cup/kit/new/deep", "handout", "cup/run/../entries/x"] {
            scratch.refused(&words(&format!("{command} --out {out} --force")), &["part of a contest"]);
        }
    }
    scratch.refused(&words("report cup/run --out cup/run/public --force"), &["public pages"]);
    scratch.refused(&words("merge shard --out shard --force"), &["one of the shards"]);
    assert!(before == snapshot(&scratch.path("")));
}

#[test]
fn a_judged_contest_is_kept_when_a_benchmark_takes_its_folder() {
    let scratch = contest();
    scratch.ok(&words("judge cup"));
    let record = scratch.read("cup/run/run.json");
    scratch
        .ok(&words("bench --dataset cup/run/boards.txt --solver table --quick --seconds 0.01 --out cup/run --force"));
    assert_eq!(scratch.read("cup/run/earlier/1/run.json"), record);
    scratch.ok(&words("rejudge cup/run/earlier/1"));
    assert!(scratch.path("cup/run/boards.txt").exists() && !scratch.path("cup/run/public").exists());
}
