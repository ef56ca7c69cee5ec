//! Folders that the first release wrote, which have no inventory.

use std::process::Command;

use super::{set, snapshot, words};
use crate::scratch::Scratch;

/// A judged and audited contest `cup`, its revealed pages in `site`, and a folder for each other command.
fn folders() -> Scratch {
    let scratch = Scratch::new();
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/folders-without-inventory.tar.gz");
    assert!(Command::new("tar").args(["-xzf", archive]).current_dir(scratch.path("")).status().unwrap().success());
    scratch
}

#[test]
fn every_command_still_takes_them_for_its_own() {
    let scratch = folders();
    std::fs::remove_file(scratch.path("cup/entries/bob.sh")).unwrap();
    set(&scratch, "rules = \"strict\"", "rules = \"literal\"");
    scratch.ok(&words("init cup --kit"));
    assert!(scratch.read("cup/kit/STATEMENT.md").contains("`literal` rules"));
    scratch.ok(&words("judge cup"));
    scratch.ok(&words("rejudge cup/run/earlier/1"));
    for line in [
        "report cup/run --out site",
        "report cup/run cup/run --out history",
        "generate --count 21 --out boards.txt",
        "bench --dataset boards.txt --solver table --quick --seconds 0.01 --out bench",
        "avr plain --dataset boards.txt --out avr",
        "compare bench bench --out compare",
    ] {
        scratch.refused(&words(line), &["--force"]);
        scratch.ok(&words(&format!("{line} --force")));
    }
    let left = snapshot(&scratch.path("")).into_keys().map(|name| name.display().to_string());
    let stale: Vec<_> =
        left.filter(|name| (name.contains("bob") || name.contains("audit")) && !name.contains("earlier")).collect();
    assert_eq!(stale, [""; 0]);
}

#[test]
fn their_pages_are_rendered_again_in_place() {
    let scratch = folders();
    for run in ["cup/run", "bench", "avr"] {
        scratch.ok(&["report", run]);
    }
    assert!(scratch.read("cup/run/index.html").contains("audit.html"));
}

#[test]
fn an_edit_to_their_kit_is_noticed() {
    for name in ["cup/kit/STATEMENT.md", "cup/kit/starters/starter-python.py"] {
        let scratch = folders();
        scratch.write(name, scratch.read(name) + "# Good luck!\n");
        let before = snapshot(&scratch.path(""));
        scratch.refused(&words("init cup --kit"), &[name]);
        assert!(before == snapshot(&scratch.path("")));
    }
}
