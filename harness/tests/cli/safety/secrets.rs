//! The seed, the final boards and the entrants' own words stay private.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{ALL_VALID, contest, set, snapshot, words};
use crate::scratch::Scratch;

fn mode(scratch: &Scratch, name: impl AsRef<std::path::Path>) -> u32 {
    scratch.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn a_secret_report_takes_back_every_revealed_page() {
    let scratch = contest();
    scratch.write("cup/entries/bob.sh", ALL_VALID);
    scratch.ok(&words("judge cup"));
    scratch.ok(&words("report cup/run --reveal --out site"));
    let boards = scratch.read("cup/run/boards.txt");
    let shows_a_board = || {
        let pages: String = snapshot(&scratch.path("site/public")).into_values().collect();
        boards.lines().any(|board| board.len() == 64 && pages.contains(board))
    };
    assert!(shows_a_board());
    fs::remove_file(scratch.path("cup/entries/bob.sh")).unwrap();
    scratch.ok(&words("judge cup"));
    scratch.ok(&words("report cup/run --out site --force"));
    assert!(!shows_a_board() && !scratch.path("site/feedback/bob.html").exists());
    assert!(["boards.txt", "run.json", "answers"].iter().all(|name| !scratch.path("site").join(name).exists()));
}

#[test]
fn only_the_kit_and_the_public_pages_are_readable_by_others() {
    let scratch = contest();
    for line in ["judge cup", "audit cup/run --out cup/run", "report cup/run --out site", "rejudge cup/run --out again"]
    {
        scratch.ok(&words(line));
    }
    assert_eq!(mode(&scratch, "cup/contest.toml"), 0o600);
    let usual = mode(&scratch, "cup/entries/ann.sh");
    assert_eq!(mode(&scratch, "cup/kit/boards.txt"), usual);
    for folder in ["cup/run", "site", "again"] {
        let names = snapshot(&scratch.path(folder)).into_keys();
        for name in names.filter(|name| !name.ends_with(".boardjudge-files") && !name.ends_with("lock")) {
            let expected = if name.starts_with("public") { usual } else { 0o600 };
            assert_eq!(mode(&scratch, scratch.path(folder).join(&name)), expected, "{folder}/{}", name.display());
        }
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let scratch = contest();
    for (line, name, kept) in [
        ("generate --count 5 --out x.txt", "x.txt", 0o600),
        ("judge cup", "cup/run/public/index.html", 0o600),
        ("judge cup", "cup/run/run.json", 0o640),
    ] {
        scratch.ok(&words(line));
        fs::set_permissions(scratch.path(name), Permissions::from_mode(kept)).unwrap();
        scratch.ok(&words(&format!("{line} --force")));
        assert_eq!(mode(&scratch, name), kept, "{name}");
    }
}

#[test]
fn a_seed_that_can_be_guessed_or_read_is_warned_of() {
    let scratch = contest();
    assert!(scratch.ok(&words("init weak --seed 2027")).stderr.contains("seed is short"));
    assert!(scratch.ok(&words("judge cup --seed 20270101")).stderr.contains("seed is short"));
    assert!(!scratch.ok(&words("judge cup")).stderr.contains("seed"));

    for (name, mode) in [("", 0o755), ("cup", 0o755), ("cup/contest.toml", 0o644)] {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    }
    assert!(scratch.ok(&words("judge cup")).stderr.contains("chmod o-r"));
}

#[test]
fn an_audit_goes_with_the_run_that_it_describes() {
    let scratch = contest();
    for line in ["judge cup", "audit cup/run --out cup/run", "report cup/run --out site", "audit cup/run --out site"] {
        scratch.ok(&words(line));
    }
    let audits =
        || ["cup/run/audit.html", "cup/run/audit.md", "site/audit.html"].map(|name| scratch.path(name).exists());
    scratch.ok(&words("judge cup"));
    scratch.ok(&words("report cup/run --out site --force"));
    assert_eq!(audits(), [true; 3]);
    scratch.ok(&words("judge cup --rules literal"));
    scratch.ok(&words("report cup/run --out site --force"));
    assert_eq!(audits(), [false; 3]);
}

#[test]
fn a_bad_line_of_an_entry_toml_is_quoted_on_the_private_page_alone() {
    let scratch = contest();
    scratch.write("cup/entries/bob/entry.toml", "student_number = 'hush-4711'\n");
    scratch.write("cup/entries/cy/entry.toml", "run = hush-4711\n");
    scratch.ok(&words("judge cup"));
    let public: String = snapshot(&scratch.path("cup/run/public")).into_values().collect();
    assert!(public.contains("could not be built") && !public.contains("hush") && !public.contains("student_number"));
    assert!(scratch.read("cup/run/feedback/bob.html").contains("hush-4711"));
}

#[test]
fn a_secret_contest_refuses_boards_from_the_old_default_seed() {
    let scratch = contest();
    let known = ["known.txt", "seed 2007", "secret = false"];
    scratch.ok(&words("generate --count 20 --generator 1 --seed 2007 --out cup/known.txt"));
    scratch.refused(&words("judge cup --dataset cup/known.txt"), &known);
    set(&scratch, "[speed]", "[speed]\ndataset = \"known.txt\"");
    scratch.refused(&words("judge cup"), &known);
    set(&scratch, "\ndataset = \"known.txt\"", "");

    fs::remove_file(scratch.path("cup/known.txt.manifest.json")).unwrap();
    set(&scratch, "# dataset = \"boards.txt\"", "dataset = \"known.txt\"");
    scratch.refused(&words("judge cup"), &known);
    scratch.refused(&words("export cup --kattis package"), &known);
    assert!(!scratch.path("cup/run").exists());

    scratch.ok(&words("generate --count 20 --out fresh.txt"));
    assert!(!scratch.ok(&words("judge cup --dataset fresh.txt")).stderr.contains("seed"));
    set(&scratch, "dataset = \"known.txt\"", "dataset = \"known.txt\"\nsecret = false");
    scratch.ok(&words("judge cup"));
}

#[test]
fn no_command_of_a_kit_runs_outside_the_sandbox() {
    let scratch = contest();
    let marker = scratch.path("marker");
    let touch = serde_json::json!(["touch", marker]);
    let mut kit = scratch.json("cup/kit/check.json");
    kit["languages"]["first"] = serde_json::json!({ "extensions": ["one"], "run": ["cat"], "home": touch });
    kit["languages"]["second"] = serde_json::json!({ "extensions": ["two"], "run": ["cat"], "version": touch });
    scratch.write("cup/kit/check.json", kit.to_string());
    for entry in ["mine.one", "mine.two"] {
        scratch.write(entry, "V");
        let ran = scratch.run(&["check", entry, "--kit", "cup/kit", "--seconds", "0"]);
        assert!(!ran.stderr.contains("check.json") && !marker.exists(), "{ran:?}");
    }
}
