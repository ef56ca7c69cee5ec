//! Ubuntu 24.04, mocked in a mount namespace of the test's own, and a simavr outside the system's folders.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{contest, words};
use crate::scratch::{BINARY, Ran, Scratch};

const SYSCTL: &str = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
const SETUP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/setup.sh");
const REFUSES: &str = "echo 'setting up uid map: Permission denied' >&2; exit 1";

/// Runs a command where AppArmor's restriction seems to be on, with these shell scripts in place of programs.
fn on_ubuntu(scratch: &Scratch, mocks: &[(&str, &str)], command: &[&str]) -> Ran {
    let _ = fs::remove_dir_all(scratch.path("mock"));
    for (name, script) in [("apt-get", "echo apt-get was run >&2; exit 1"), ("sudo", "exit 1")].iter().chain(mocks) {
        scratch.write(format!("mock/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(scratch.path("mock").join(name), Permissions::from_mode(0o755)).unwrap();
    }
    scratch.write("kernel/apparmor_restrict_unprivileged_userns", "1\n");
    let script = r#"mount --bind kernel /proc/sys/kernel && PATH=$PWD/mock:$PATH exec "$@""#;
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "sh", "-c", script, "-"]).args(command);
    Ran::of(unshare.env_remove("CHROMIUM").current_dir(scratch.path("")))
}

#[test]
fn a_sandbox_that_apparmor_stops_comes_with_the_remedy() {
    let ran = on_ubuntu(&contest(), &[("bwrap", REFUSES)], &[BINARY, "judge", "cup"]);
    assert!(ran.code == Some(2) && ran.stderr.contains(SYSCTL), "{ran:?}");
}

#[test]
fn the_set_up_for_the_tests_stops_with_the_remedy() {
    let scratch = Scratch::new();
    let (browser, snap) = (("chromium", "true"), ("chromium", "exec /snap/bin/chromium \"$@\""));
    let cases: [(&[_], _, _); 3] = [
        (&[browser, ("unshare", REFUSES)], 2, SYSCTL),
        (&[snap], 2, "CHROMIUM=google-chrome make test"),
        (&[browser, ("nginx", "true")], 0, ""),
    ];
    for (mocks, code, remedy) in cases {
        let ran = on_ubuntu(&scratch, mocks, &[SETUP, "tests"]);
        assert!(ran.code == Some(code) && ran.stderr.contains(remedy), "{ran:?}");
    }
}

#[test]
fn the_sandboxed_simulator_finds_libraries_through_ld_library_path() {
    let scratch = contest();
    scratch.write("cup/entries/chip.c", scratch.read("cup/kit/avr/starter-avr.c"));
    let script = r#"mkdir -p site/lib && echo 'int site;' | cc -shared -xc - -o site/lib/libsite.so &&
        printf 'Name: simavr\nDescription: as a site builds it\nVersion: 1.6\nCflags: %s\nLibs: %s\n' \
            "$(pkg-config --cflags simavr)" \
            "$(pkg-config --libs simavr) -L$PWD/site/lib -Wl,--no-as-needed -lsite" > site/simavr.pc"#;
    assert!(Command::new("sh").args(["-c", script]).current_dir(scratch.path("")).status().unwrap().success());
    let mut judge = scratch.command(&words("judge cup"));
    let ran =
        Ran::of(judge.env("PKG_CONFIG_PATH", scratch.path("site")).env("LD_LIBRARY_PATH", scratch.path("site/lib")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(scratch.csv("cup/run/leaderboard.csv").iter().all(|row| row["status"] == "ok"), "{ran:?}");
}
