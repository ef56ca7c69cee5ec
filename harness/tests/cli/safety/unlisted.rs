//! Run folders that have lost their inventory, as after `cp -r run/* copy/`.

use std::fs;

use super::{contest, snapshot, words};
use crate::scratch::Scratch;

fn judged() -> Scratch {
    let scratch = contest();
    scratch.ok(&words("judge cup"));
    fs::remove_file(scratch.path("cup/run/.boardjudge-files")).unwrap();
    scratch
}

#[test]
fn an_untouched_run_is_recognised_whole() {
    let scratch = judged();
    scratch.ok(&words("judge cup --rules literal"));
    assert!(scratch.read("cup/run/private/ann.html").contains("literal"));
    assert!(!scratch.path("cup/run/earlier/pages-1").exists());
}

#[test]
fn an_edited_page_stops_the_command() {
    let scratch = judged();
    for page in ["feedback/ann.html", "leaderboard.md", "public/leaderboard.csv", "private/ann.html", "private.csv"] {
        let name = format!("cup/run/{page}");
        let original = scratch.read(&name);
        scratch.write(&name, format!("{original}Well done!\n"));
        let before = snapshot(&scratch.path("cup/run"));
        scratch.refused(&words("report cup/run"), &[page, "edited"]);
        scratch.refused(&words("judge cup --force"), &[page, "edited"]);
        assert!(before == snapshot(&scratch.path("cup/run")));
        scratch.write(&name, original);
    }
}

#[test]
fn pages_that_no_record_vouches_for_are_kept_aside() {
    let scratch = judged();
    scratch.ok(&words("report cup/run --out site"));
    fs::remove_file(scratch.path("site/.boardjudge-files")).unwrap();
    scratch.write("site/leaderboard.md", scratch.read("site/leaderboard.md") + "Well done!\n");
    scratch.refused(&words("report cup/run --reveal --out site --force"), &["new folder"]);
    assert!(scratch.ok(&words("report cup/run --out site --force")).stderr.contains("site/earlier/pages-1"));
    assert!(scratch.read("site/earlier/pages-1/leaderboard.md").ends_with("Well done!\n"));
}
