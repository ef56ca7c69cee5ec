//! `REV:PATH` and `bench --commits`.

use itertools::Itertools;

use super::{SLOW, commit, git, repository, with_boards};
use crate::scratch::Ran;
use crate::tuning::{exits, planted};

#[test]
fn a_revision_brings_its_own_headers_and_leaves_the_working_tree_alone() {
    let scratch = repository();
    scratch.write("src/deep/work.h", "#define WORK");
    // `git archive` would leave the header out.
    scratch.write("src/.gitattributes", "*.h export-ignore");
    let hash = commit(&scratch, "First <b>", "\n#include \"deep/work.h\"\nWORK");
    scratch.write("src/deep/work.h", format!("#define WORK {SLOW}"));
    let state = || (git(&scratch, &["status", "--porcelain", "src"]), git(&scratch, &["diff"]));
    let before = state();

    let flags = "--dataset boards.txt --seconds 0 --instructions";
    let ran = exits(&scratch, 1, &format!("compare main:src/mine.c src/mine.c {flags} --out result"));
    assert!(ran.stdout.contains("main:src/mine.c to src/mine.c"), "{}", ran.stdout);
    let commit = &scratch.json("result/old/run.json")["bench"]["series"][0]["commit"];
    assert_eq!([&commit["hash"], &commit["subject"], &commit["path"]], [&hash, "First <b>", "src/mine.c"]);
    assert_eq!(state(), before);

    // A path may start from the current folder, or from the top as in git.
    let mut inside = scratch.command(&["compare", "HEAD:mine.c", "main:src/mine.c", "--dataset", "../boards.txt"]);
    let ran = Ran::of(inside.current_dir(scratch.path("src")));
    assert!(ran.code == Some(0) && ran.stdout.contains("mine has the same code"), "{ran:?}");
}

#[test]
fn what_git_cannot_give_is_refused_with_the_reason() {
    let scratch = repository();
    commit(&scratch, "First", "");
    scratch.refused(&["compare", "mian:src/mine.c", "src/mine.c"], &["mian", "spelling"]);
    scratch.refused(&["compare", "main:src/other.c", "src/mine.c"], &["main has no src/other.c"]);
    scratch.refused(&["compare", "--", "--output=x:src/mine.c", "src/mine.c"], &["cannot find"]);
    assert!(!scratch.path("x").exists());
    scratch.refused(&["bench", "src/mine.c", "--commits", "main..main"], &["has no commits"]);
    scratch.refused(&["bench", "src/other.c", "--commits", "main"], &["builds in no commit"]);
    scratch.refused(&["bench", "src/mine.c", "--commits", "main", "--solver", "simd"], &["--solver does nothing"]);
    with_boards().refused(&["bench", "mine.c", "--commits", "main"], &["git repository"]);
}

#[test]
fn a_history_names_the_guilty_commit_and_skips_one_that_does_not_build() {
    let scratch = repository();
    commit(&scratch, "Start", "");
    commit(&scratch, "Add a comment", "/* nothing */");
    commit(&scratch, "Break the build", "retrun;");
    let guilty = commit(&scratch, "Spin <script>", &SLOW.replace("200", "9000"));
    commit(&scratch, "Add another", &(SLOW.replace("200", "9000") + "/* nothing */"));
    scratch.write("src/mine.c", planted("an edit that is not committed"));

    let ran = exits(&scratch, 0, "bench src/mine.c --commits main~4..main --dataset boards.txt --seconds 0 --out run");
    assert!(
        ran.stdout.contains(&format!("1 commit made it worse: {} \"Spin <script>\"", &guilty[..7])),
        "{}",
        ran.stdout
    );
    assert!(
        ran.stdout.lines().any(|line| line.contains("Break the build") && line.contains("skipped")),
        "{}",
        ran.stdout
    );
    let rows = scratch.csv("run/history.csv");
    let marked = rows.iter().filter(|row| !row["step"].is_empty()).map(|row| (&row["commit"], &*row["step"]));
    assert_eq!(marked.dedup().collect_vec(), [(&guilty, "slower")]);
    assert_eq!(rows.iter().filter(|row| row["metric"] == "time").count(), 4, "the range's base is measured too");
    assert!(!scratch.read("run/history.html").contains("Spin <script>"));
    assert_eq!(scratch.ok(&["report", "run"]).stdout, ran.stdout);
}
