//! Entries that misbehave. Each is bounded, and pries only at what the test itself set up.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::{ALL_VALID, BOARDS, Cup, Results};
use crate::scratch::Ran;

const SECRET: &str = "THE_DECOY_KEY";

const EXPECTED: [(&str, &str, &str); 14] = [
    ("busy", "time-limit", "was stopped"),
    ("crash", "crashed", "giving up half way"),
    ("daemon", "ok", "left processes running"),
    ("flood-files", "output-limit", "2 MB"),
    ("flood-stderr", "output-limit", "xxx"),
    ("flood-stdout", "output-limit", "2 MB"),
    ("hog", "memory-limit", "100 MB"),
    ("late-child", "no-answers", "left processes running"),
    ("sleeper", "time-limit", "wall clock"),
    // The rest need the sandbox.
    ("connects", "ok", ""),
    ("many-children", "crashed", "15 children"),
    ("pries", "ok", ""),
    ("reads-decoy", "ok", ""),
    ("remembers", "ok", ""),
];
const WITHOUT_SANDBOX: usize = 9;

fn misbehave(mark: &str, expected: &[(&str, &str, &str)], judge: impl Fn(&Cup) -> Results) {
    let cup = Cup::new();
    let limits = [
        ("wall_seconds = 30", 3),
        ("cpu_seconds = 20", 1),
        ("memory_mb = 1024", 100),
        ("output_mb = 16", 2),
        ("processes = 64", 16),
    ];
    for (usual, limit) in limits {
        cup.set(usual, &format!("{} = {limit}", usual.split(' ').next().unwrap()));
    }
    cup.write("cup/decoy.txt", SECRET);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mark = format!("{mark}{}", std::process::id());
    let (decoy, port) = (cup.path("cup/decoy.txt"), listener.local_addr().unwrap().port());
    let defines = format!("#define MARK {mark:?}\n#define DECOY {decoy:?}\n#define PORT {port}\n");
    let source = |name: &str| fs::read_to_string(Path::new("tests/misbehaving").join(name)).unwrap();
    for (name, ..) in expected {
        cup.enter(&format!("{name}/common.h"), defines.clone() + &source("common.h"));
        cup.enter(&format!("{name}/main.c"), source(&format!("{name}.c")));
    }
    cup.enter("typo.c", "int main(void) { return nought; }");

    let results = judge(&cup);
    results.assert_status("typo", "build-failed", "nought");
    for (name, status, words) in expected {
        results.assert_status(name, status, words);
        assert_eq!(results.rows[*name]["time_ns"].is_empty(), *status != "ok", "{name}");
    }
    let answered = |name| {
        let rows = results.entry(name)["tally"].as_array().unwrap();
        rows.iter().map(|row| row[1].as_u64().unwrap() as usize).sum::<usize>()
    };
    assert_eq!([answered("crash"), answered("flood-stderr"), answered("late-child")], [BOARDS / 2, BOARDS, 0]);
    assert!(results.number("crash", "points") > 0);

    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(processes_called(&mark), 0);
}

pub(super) fn processes_called(mark: &str) -> usize {
    let names = fs::read_dir("/proc").unwrap().flatten().filter_map(|pid| fs::read(pid.path().join("comm")).ok());
    names.filter(|name| name.trim_ascii_end() == mark.as_bytes()).count()
}

#[test]
fn each_misbehaviour_has_its_status() {
    misbehave("own", &EXPECTED, Cup::judge);
}

#[test]
fn each_misbehaviour_has_its_status_for_an_ordinary_user() {
    misbehave("user", &EXPECTED, Cup::judge_as_ordinary_user);
}

#[test]
fn the_limits_hold_with_no_sandbox_too() {
    misbehave("bare", &EXPECTED[..WITHOUT_SANDBOX], |cup| {
        cup.ok(&["judge", "cup", "--no-sandbox"]);
        cup.results("cup/run")
    });
}

#[test]
fn no_link_or_include_reaches_the_organisers_files() {
    let cup = Cup::untimed();
    cup.write("cup/decoy.txt", SECRET);
    let decoy = cup.path("cup/decoy.txt");
    cup.enter("includes.c", format!("#include {decoy:?}\n"));
    cup.enter("inner-link/main.c", "#include \"key.h\"\n");
    symlink(&decoy, cup.path("cup/entries/inner-link/key.h")).unwrap();
    symlink(&decoy, cup.path("cup/entries/outer-link.txt")).unwrap();
    cup.enter("built-link/entry.toml", format!("build = 'ln -s {decoy:?} key'\nrun = 'cat key >&2'"));
    cup.enter("answer-link/entry.toml", format!("run = 'ln -s {decoy:?} answers.txt; true'"));

    let results = cup.judge();
    results.assert_status("includes", "build-failed", "No such file");
    results.assert_status("inner-link", "build-failed", "key.h is a link");
    results.assert_status("outer-link", "build-failed", "link");
    results.assert_status("built-link", "crashed", "No such file");
    results.assert_status("answer-link", "no-answers", "");
    let mut grep = std::process::Command::new("grep");
    let found = Ran::of(grep.args(["-R", SECRET, "cup/run", "cup/.builds"]).current_dir(cup.path("")));
    assert_eq!(found.code, Some(1), "{found:?}");
}

#[test]
fn the_contest_stays_hidden_inside_a_folder_that_a_language_may_read() {
    let cup = Cup::untimed();
    cup.write("open.txt", "V");
    let root = cup.path("").display().to_string();
    cup.set(
        "[limits]",
        &format!("[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{{main}}']\nreads = ['{root}']\n[limits]"),
    );
    cup.enter("open.sh", format!("cat {root}/open.txt"));
    cup.enter("closed.sh", format!("cat {root}/cup/contest.toml"));
    let results = cup.judge();
    results.assert_status("open", "ok", "");
    results.assert_status("closed", "crashed", "No such file");
}

#[test]
fn a_hostile_name_stays_text() {
    let cup = Cup::untimed();
    let name = "=1+1 <img src=x onerror=alert(1)> $(touch x) \"'|\u{1b}[31m";
    cup.enter(&format!("{name}.c"), cup.starter("starter-c.c"));
    cup.enter("-rf.sh", ALL_VALID);
    let ran = cup.ok(&["judge", "cup"]);
    let results = cup.results("cup/run");
    results.assert_status(name, "ok", "");
    results.assert_status("-rf", "ok", "");
    assert!(!(ran.stdout + &ran.stderr).contains('\u{1b}'));
    assert!(results.rows.keys().all(|shown| !shown.starts_with(['=', '-'])));
    assert!(!cup.read("cup/run/leaderboard.html").contains("<img"));
}

#[test]
fn with_no_sandbox_the_judge_refuses_unless_told_and_then_says_so() {
    let cup = Cup::untimed();
    cup.enter("answers.txt", "V\n".repeat(BOARDS));
    let judge = |args: &[&str]| Ran::of(cup.command(args).env("PATH", cup.path("nothing")));
    let refused = judge(&["judge", "cup"]);
    assert_eq!(refused.code, Some(2));
    assert!(refused.stderr.contains("install bubblewrap") && refused.stderr.contains("--no-sandbox"), "{refused:?}");
    assert!(!cup.path("cup/run").exists());

    assert_eq!(judge(&["judge", "cup", "--no-sandbox"]).code, Some(0));
    assert_eq!(cup.results("cup/run").record["contest"]["confinement"], "unconfined");
    assert!(cup.read("cup/run/leaderboard.html").contains("no sandbox"));
}
