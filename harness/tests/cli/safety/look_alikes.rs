//! Every writing command, pointed at folders of a user's files that have the names of boardjudge's own.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{ALL_VALID, contest, snapshot, words};
use crate::scratch::Scratch;

/// Each writes into the folder `OUT`. Those that name a file there may replace that one file when forced.
const WRITERS: &[&str] = &[
    "audit run --out OUT",
    "avr plain --dataset boards.txt --out OUT",
    "bench --dataset boards.txt --solver table --quick --seconds 0.01 --out OUT",
    "check plain --seconds 0 --junit OUT/named.txt",
    "compare run run --out OUT",
    "convert boards.txt OUT/named.txt",
    "demo --dataset boards.txt --out OUT",
    "generate --count 5 --out OUT/named.txt",
    "grades scored --out OUT/named.txt",
    "init OUT",
    "judge cup --out OUT",
    "match player player --out OUT",
    "merge shard --out OUT",
    "rejudge run --rules literal --out OUT",
    "report run --out OUT",
    "report run run --out OUT",
    "score --dataset boards.txt answers.txt --out OUT",
    "sketch OUT",
    "standings run --out OUT",
    "validate boards.txt --out OUT/named.txt",
];

/// These take seconds, so they meet only folders that they must refuse. Each has some of the files that it writes.
const SLOW: [(&str, &[&str]); 4] = [
    ("check", &["named.txt"]),
    ("demo", &["run.json", "public/index.html", "bench.md", "feedback/simd.html"]),
    ("match", &["run.json", "match.html", "match.csv", "games.csv", "games.pgn"]),
    ("sketch", &["leds.h", "src/search.c"]),
];

/// These make a new folder, and refuse any that holds a file.
const MAKERS: &[&str] = &["export cup --kattis OUT"];

/// These write only in a contest's own folder, and their own tests put a file in their way there.
const IN_A_CONTEST: [&str; 2] = ["import", "serve"];

const READERS: &[&str] = &["completions", "doctor", "explain", "help", "play", "summary"];

/// Names that boardjudge uses or once used, beyond those that the commands above write.
const FURTHER: [&str; 12] = [
    ".partial-backup",
    "answers/old.0123abcd.txt",
    "earlier/.stage/run.json",
    "earlier/1/run.json",
    "feedback/notes.txt",
    "kit/notes.md",
    "progress/0123456789abcdef0123456789abcdef.json",
    "progress/week1.json",
    "public/about.html",
    "public/.partial-abc123",
    "shards/job",
    "shards/merge/run.json",
];

const CONTENTS: [&str; 6] =
    ["", "mine\n", "{}", "{\"format\": 1}", "<!doctype html><title>boardjudge</title>", "## Leaderboard\nrank,entry\n"];

fn inputs() -> Scratch {
    let scratch = contest();
    for line in [
        "generate --count 20 --out boards.txt",
        "validate boards.txt --out answers.txt",
        "score --dataset boards.txt answers.txt --out scored",
        "judge cup --out run",
        "judge cup --shard 1/1 --out shard",
    ] {
        scratch.ok(&words(line));
    }
    scratch
}

fn plant(scratch: &Scratch, out: &str, names: &[&PathBuf], random: &mut ChaCha8Rng) {
    for (number, name) in names.iter().enumerate() {
        let (path, content) = (scratch.path(out).join(name), CONTENTS.choose(random).unwrap());
        // An empty file that the user names is there to be filled, and an empty lock is as good as our own.
        let may_be_empty = !name.ends_with("named.txt") && !name.ends_with("lock");
        let content = if content.is_empty() && !may_be_empty { "mine" } else { content };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if random.random_ratio(1, 4) {
            let target = scratch.path(out).join(format!("linked-{number}"));
            fs::write(&target, content).unwrap();
            symlink(target, path).unwrap();
        } else {
            fs::write(path, content).unwrap();
        }
    }
}

/// Runs a command on a folder, and checks that every file there is as it was. Returns whether it did its work.
#[track_caller]
fn leaves_alone(scratch: &Scratch, line: &str, out: &str, force: bool) -> bool {
    let line = line.replace("OUT", out) + if force && !line.starts_with("init") { " --force" } else { "" };
    let before = snapshot(&scratch.path(out));
    let ran = scratch.run(&words(&line));
    let after = snapshot(&scratch.path(out));
    for (name, content) in &before {
        assert_eq!(after.get(name), Some(content), "`{line}` changed {}\n{ran:?}", name.display());
    }
    assert!(ran.code == Some(0) || ran.code == Some(2) && ran.stderr.contains(out), "{line}\n{ran:?}");
    assert!(ran.code == Some(0) || after == before, "`{line}` was refused only after it had written\n{ran:?}");
    ran.code == Some(0)
}

#[test]
fn no_command_changes_a_file_that_it_did_not_write() {
    let (scratch, mut random) = (inputs(), ChaCha8Rng::seed_from_u64(14));
    let slow = |line: &str| SLOW.into_iter().find(|(command, _)| *command == words(line)[0]);
    let written = |line: &&str| -> BTreeSet<PathBuf> {
        if let Some((_, files)) = slow(line) {
            return files.iter().map(PathBuf::from).collect();
        }
        let _ = fs::remove_dir_all(scratch.path("clean"));
        fs::create_dir(scratch.path("clean")).unwrap();
        scratch.ok(&words(&line.replace("OUT", "clean")));
        // A name that holds the digest of a file's content or inputs is nobody else's.
        let has_digest = |name: &Path| {
            name.starts_with("answers") || name.to_string_lossy().len() > 40 && name.starts_with("progress")
        };
        // `init` goes on without these if the user has their own.
        let is_for_git = |name: &Path| name.ends_with(".gitattributes") || name.ends_with(".gitignore");
        let mut names: BTreeSet<PathBuf> = snapshot(&scratch.path("clean")).into_keys().collect();
        // A report that is no run goes on without its index in the same way.
        let is_report = ["audit", "compare", "history", "standings"].map(|stem| format!("{stem}.html"));
        if is_report.iter().any(|page| names.contains(Path::new(page))) {
            assert!(names.remove(Path::new("index.html")), "{line}");
        }
        names.into_iter().filter(|name| !has_digest(name) && !is_for_git(name)).collect()
    };
    let own: Vec<BTreeSet<PathBuf>> = WRITERS.iter().map(written).collect();
    let all: BTreeSet<PathBuf> = own.iter().flatten().cloned().chain(FURTHER.map(PathBuf::from)).collect();

    let mut folders = (0..).map(|number| format!("site-{number}"));
    for line in MAKERS {
        let out = folders.next().unwrap().replace('-', "");
        plant(&scratch, &out, &Vec::from_iter(&all), &mut random);
        assert!(!leaves_alone(&scratch, line, &out, false), "{line}");
    }
    for (line, own) in WRITERS.iter().zip(&own) {
        // Any one file in the way stops the command, even with --force.
        let mut in_the_way: Vec<_> = own.iter().collect();
        in_the_way.shuffle(&mut random);
        for name in in_the_way {
            let out = folders.next().unwrap();
            plant(&scratch, &out, &[name], &mut random);
            let force = !name.ends_with("named.txt") && random.random();
            assert!(!leaves_alone(&scratch, line, &out, force), "`{line}` went on beside {}", name.display());
        }
        if slow(line).is_some() {
            continue;
        }
        // Among every other name it may do its work or refuse. Among those that no command writes, it must do it twice.
        let others: Vec<_> = all.difference(own).filter(|_| random.random_ratio(3, 4)).collect();
        let out = folders.next().unwrap();
        plant(&scratch, &out, &others, &mut random);
        leaves_alone(&scratch, line, &out, true);

        let further = FURTHER.map(PathBuf::from);
        let further: Vec<_> =
            further.iter().filter(|name| !line.starts_with("init") || !name.starts_with("kit")).collect();
        let out = folders.next().unwrap();
        plant(&scratch, &out, &further, &mut random);
        let before = snapshot(&scratch.path(&out));
        assert!(leaves_alone(&scratch, line, &out, false), "{line}");
        let again = if line.starts_with("init") { "--kit" } else { "--force" };
        scratch.ok(&words(&format!("{} {again}", line.replace("OUT", &out))));
        let after = snapshot(&scratch.path(&out));
        assert!(before.iter().all(|(name, content)| after.get(name) == Some(content)), "{line} {again}");
    }
}

#[test]
fn every_command_is_known_to_write_or_not() {
    let help = Scratch::new().ok(&["--help"]).stdout;
    let listed = help.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  ")).map(|(name, _)| name);
    let commands: Vec<_> = listed.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase())).collect();
    assert!(commands.contains(&"judge"), "{help}");
    for command in commands {
        let writes =
            IN_A_CONTEST.contains(&command) || WRITERS.iter().chain(MAKERS).any(|line| words(line)[0] == command);
        assert!(writes || READERS.contains(&command), "add `{command}` to the writers or the readers");
    }
}

#[test]
fn a_folder_called_progress_does_not_stand_for_force() {
    let scratch = contest();
    scratch.write("site/progress/week1.json", "{}");
    scratch.write("site/index.html", "my site");
    scratch.refused(&words("judge cup --out site"), &["site/index.html", "move it"]);
    fs::remove_file(scratch.path("site/index.html")).unwrap();
    scratch.ok(&words("score --dataset cup/kit/boards.txt cup/kit/answers.txt --out site"));
    scratch.refused(&words("judge cup --out site"), &["--force"]);
    scratch.ok(&words("judge cup --out site --force"));
    assert_eq!(scratch.read("site/progress/week1.json"), "{}");
}

#[test]
fn an_edited_file_is_the_users() {
    let scratch = contest();
    scratch.write("cup/entries/bob.sh", ALL_VALID);
    scratch.ok(&words("judge cup"));
    for (name, line) in [
        ("cup/kit/STATEMENT.md", "init cup --kit"),
        ("cup/kit/starters/starter-c.c", "init cup --kit"),
        ("cup/run/leaderboard.md", "judge cup --force"),
        ("cup/run/public/index.html", "report cup/run"),
    ] {
        scratch.write(name, scratch.read(name) + "Good luck!\n");
        let before = snapshot(&scratch.path("cup"));
        scratch.refused(&words(line), &[name, "edited"]);
        assert!(before == snapshot(&scratch.path("cup")), "{line}");
        fs::remove_file(scratch.path(name)).unwrap();
        scratch.ok(&words(line));
        assert!(scratch.path(name).exists());
    }
}

#[test]
fn an_inventory_of_format_1_is_read_even_if_its_last_line_is_cut_short() {
    let scratch = contest();
    scratch.write("site/.boardjudge-files", include_str!("../../fixtures/inventory-1"));
    scratch.write("site/index.html", "old");
    scratch.refused(&words("judge cup --out site"), &["--force"]);
    scratch.ok(&words("judge cup --out site --force"));
    scratch.ok(&words("judge cup --out site --rules literal"));
}
