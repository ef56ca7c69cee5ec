//! The script behind `action.yml`, on a shallow clone such as a runner has.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::{SLOW, commit, git, repository};
use crate::scratch::{BINARY, Ran, Scratch};

/// Runs one step in the folder `clone`. Gives what it did, and the job summary.
fn step(scratch: &Scratch, name: &str, inputs: &[(&str, &str)]) -> (Ran, String) {
    scratch.write("summary.md", "");
    let mut script = Command::new(fs::canonicalize("../scripts/action.sh").unwrap());
    script.arg(name).current_dir(scratch.path("clone")).env("RUNNER_TEMP", scratch.path("runner"));
    script.env("GITHUB_OUTPUT", scratch.path("output.txt")).env("GITHUB_STEP_SUMMARY", scratch.path("summary.md"));
    script.env("ENTRY", "src/mine.c").env("ARGUMENTS", "--dataset '../the boards.txt' --seconds 0 --instructions");
    (Ran::of(script.envs(inputs.iter().copied())), scratch.read("summary.md"))
}

#[test]
fn the_action_gates_a_change_against_a_base_that_it_must_fetch() {
    let scratch = repository();
    scratch.write("the boards.txt", scratch.read("boards.txt"));
    git(&scratch, &["commit", "--quiet", "--allow-empty", "--message", "Nothing yet"]);
    let empty = git(&scratch, &["rev-parse", "HEAD"]);
    let base = commit(&scratch, "Start", "");
    let head = commit(&scratch, "Spin", SLOW);
    git(&scratch, &["clone", "--quiet", "--depth=1", &format!("file://{}", scratch.path("").display()), "clone"]);

    assert_eq!(step(&scratch, "prepare", &[]).0.code, Some(0));
    let outputs = scratch.read("output.txt");
    assert!(outputs.contains("\nkey=boardjudge-"), "{outputs}");
    fs::create_dir_all(scratch.path("boardjudge-x/bin")).unwrap();
    fs::create_dir_all(scratch.path("runner")).unwrap();
    symlink(BINARY, scratch.path("boardjudge-x/bin/boardjudge")).unwrap();
    let pack = "tar -czf release.tar.gz boardjudge-x && sha256sum release.tar.gz";
    let packed = Ran::of(Command::new("sh").args(["-c", pack]).current_dir(scratch.path("")));
    let url = format!("file://{}", scratch.path("release.tar.gz").display());
    for (sha256, code, words) in [("", 2, "needs the input"), ("00", 2, "checksum"), (&packed.stdout[..64], 0, "")] {
        let (ran, summary) = step(&scratch, "unpack", &[("ARCHIVE", &url), ("SHA256", sha256)]);
        assert!(ran.code == Some(code) && summary.contains(words), "{ran:?}");
    }

    let (ran, summary) = step(&scratch, "gate", &[("BASE", &base)]);
    assert!(
        ran.code == Some(1) && summary.contains("Regression: mine") && summary.contains("spin++"),
        "{ran:?}{summary}"
    );
    assert!(!summary.contains("without the sandbox") && scratch.read("output.txt").contains("report="));

    // This stands for a runner on which bubblewrap is refused a user namespace.
    scratch.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n");
    fs::set_permissions(scratch.path("bin/bwrap"), Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let (ran, summary) = step(&scratch, "gate", &[("BASE", &head), ("PATH", &path)]);
    assert!(
        ran.code == Some(0) && summary.contains("the same code") && summary.contains("without the sandbox"),
        "{ran:?}"
    );

    let (ran, summary) = step(&scratch, "gate", &[("BASE", &empty)]);
    assert!(ran.code == Some(0) && summary.contains("nothing to compare"), "{ran:?}");
    for (inputs, words) in [
        ([("BASE", ""), ("ENTRY", "src/mine.c")], "no base commit"),
        ([("BASE", &base), ("ENTRY", "src/typo.c")], "names no file"),
        ([("BASE", &base), ("ARGUMENTS", "--threshold $(true)")], "percentage"),
    ] {
        let (ran, summary) = step(&scratch, "gate", &inputs);
        assert!(ran.code == Some(2) && summary.contains(words), "{ran:?}");
    }
}
