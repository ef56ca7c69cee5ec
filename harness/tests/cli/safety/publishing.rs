//! What is published names nobody, and quotes nothing from an entrant's files.

use std::os::unix::fs::PermissionsExt;

use super::{ALL_VALID, contest, set, snapshot, words};
use crate::scratch::Scratch;

/// Every private word has `hush` in it. Bo's work is right but for its first board, and Cy is disqualified.
fn class() -> Scratch {
    let scratch = contest();
    scratch.ok(&words("judge cup"));
    let key = scratch.ok(&words("validate cup/run/boards.txt")).stdout;
    let key = key.lines().last().unwrap();
    scratch.write("cup/entries/answers.txt", format!("By Hush Hushson\n?{}\n", &key[1..]));
    scratch.write("cup/entries/named/run.sh", ALL_VALID.to_owned() + "echo hush-printed >&2\n");
    scratch.write("cup/entries/named/entry.toml", "name = 'Hush Display'\n");
    scratch.write(
        "roster.csv",
        "id,name,email,alias\n101,Ada Hush,hush@example.org,Owl\n102,Bo Hush,hush2@example.org,Rook\n\
         103,Cy Hush,hush3@example.org,Pawn\n104,Di Hush,hush4@example.org,\n",
    );
    scratch.write("download/Ada Hush_101_assignsubmission_file/hush_report.pdf", "%PDF");
    scratch.write("download/Bo Hush_102_assignsubmission_file/hush.c", "#include \"hush.h\"\nint main() {}\n");
    scratch.write("download/Cy Hush_103_assignsubmission_file/hush.sh", ALL_VALID);
    scratch.ok(&words("import cup download --roster roster.csv"));
    scratch
        .write("cup/contest.toml", scratch.read("cup/contest.toml") + "\n[disqualified]\n103 = 'Copied from Hush'\n");
    scratch.ok(&words("judge cup"));
    scratch
}

#[track_caller]
fn assert_nothing_private(scratch: &Scratch, folder: &str) {
    for (name, content) in snapshot(&scratch.path(folder)) {
        let text = format!("{} {content}", name.display()).to_lowercase();
        assert_eq!(text.lines().find(|line| line.contains("hush")), None, "{folder}/{}", name.display());
    }
}

#[test]
fn public_pages_and_the_revealed_run_have_no_private_word() {
    let scratch = class();
    assert!(scratch.read("cup/run/leaderboard.html").contains("Hush Display"));
    assert!(scratch.read("cup/run/public/leaderboard.html").contains("Rook"));
    assert_nothing_private(&scratch, "cup/run/public");

    scratch.ok(&words("report cup/run --out site"));
    scratch.ok(&words("report cup/run --reveal --out site --force"));
    assert_nothing_private(&scratch, "site");
    assert!(!scratch.path("site/private").exists() && !scratch.path("site/private.csv").exists());
    assert_eq!(scratch.read("site/boards.txt"), scratch.read("cup/run/boards.txt"));
    let appeal = scratch.ok(&words("rejudge site")).stdout;
    assert!(appeal.contains("Nobody moves") && !appeal.contains("miscount"), "{appeal}");
    let places = |file| {
        let rows = scratch.csv(file).into_iter();
        rows.map(|row| ["entry", "rank", "points"].map(|column| row[column].clone()))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(places("site/leaderboard.csv"), places("cup/run/public/leaderboard.csv"));

    scratch.ok(&words("report cup/run --reveal"));
    assert_nothing_private(&scratch, "cup/run/public");
    scratch.ok(&words("rejudge cup/run --reveal --out again"));
    assert_nothing_private(&scratch, "again/public");
    set(&scratch, "title = ", "secret = false\ntitle = ");
    scratch.ok(&words("judge cup --out open"));
    assert_nothing_private(&scratch, "open/public");
    for run in ["cup/run", "again", "open"] {
        assert!(scratch.read(&format!("{run}/index.html")).contains("Publish only"));
        assert_eq!(scratch.path(run).join("private.csv").metadata().unwrap().permissions().mode() & 0o77, 0);
    }
    scratch.refused(&words("report cup/run --reveal --out open --force"), &["another run"]);
}
