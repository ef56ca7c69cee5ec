//! Runs a page's `sh` blocks, and compares their output with the `text` blocks that follow them.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use regex_lite::Regex;

use crate::scratch::{BINARY, Ran, Scratch};

/// Printed between two steps, to tell their outputs apart.
const SEPARATOR: &str = "-- next step --";

/// On a busy machine, times may prove nothing. So a shown line may differ from these words on. `0` is any figure.
const VERDICTS_ON_TIMES: [&str; 5] =
    [r"\w+ takes 0% less time", r"\w+ is 0% slower", r"\(time 0%\)", "0 to 0 (faster|slower)", "time(, then shared)?$"];

pub(super) struct Step<'a> {
    commands: &'a str,
    /// The next block, if it is a `text` block under the same heading.
    pub(super) shown: &'a str,
}

pub(super) fn steps(page: &str) -> Vec<Step<'_>> {
    // The parts are prose and code by turns.
    let parts: Vec<&str> = page.split("```").collect();
    let mut steps = Vec::new();
    for index in (1..parts.len()).step_by(2) {
        let Some(commands) = parts[index].strip_prefix("sh\n") else { continue };
        let next_block = parts.get(index + 2).filter(|_| !parts[index + 1].contains("\n#"));
        let shown = next_block.and_then(|block| block.strip_prefix("text\n")).unwrap_or("");
        steps.push(Step { commands, shown });
    }
    steps
}

/// The steps run in one shell, so a `cd` lasts. A command must exit with 0, or as its comment `# exits N` says.
pub(super) fn replay(page: &Path, steps: &[Step<'_>], scratch: &Scratch) {
    let exits = Regex::new(r"(?m)^(.*?) +# exits (\d)$").unwrap();
    let commands = steps.iter().map(|step| step.commands).join(&format!("echo '{SEPARATOR}'\n"));
    let script = exits.replace_all(&commands, "code=0; ${1} || code=$$?; test $$code = ${2}");
    // `init` draws a seed, and what a page shows can depend on the boards.
    let script = Regex::new(r"(?m)^boardjudge init \w+$").unwrap().replace_all(&script, "$0 --seed 314159265358979323");
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", &format!("exec 2>&1\n{script}")]).env("PATH", path).current_dir(scratch.path(""));
    // A reader's git has an identity, and the tester's own settings must not matter.
    shell.env("GIT_CONFIG_GLOBAL", "/dev/null").env("EMAIL", "reader@example.org");
    shell.env("GIT_AUTHOR_NAME", "Reader").env("GIT_COMMITTER_NAME", "Reader");
    let ran = Ran::of(&mut shell);
    assert_eq!(ran.code, Some(0), "{}:\n{}", page.display(), ran.stdout);
    for (step, printed) in steps.iter().zip(ran.stdout.split(SEPARATOR)) {
        if let Some(line) = first_missing(step.shown, printed) {
            panic!("{} shows\n{line}\nbut the output is\n{printed}", page.display());
        }
    }
}

/// The first shown line that was not printed. The order is free, since it can depend on times.
fn first_missing<'a>(shown: &'a str, printed: &str) -> Option<&'a str> {
    // A figure, with any sign before it and any unit of time after it.
    let figure = Regex::new(r"[-+]?\d+([.,]\d+)*( (ns|µs|ms|s)\b)?").unwrap();
    let plain = |line: &str| figure.replace_all(&line.split_whitespace().join(" "), "0").into_owned();
    let verdict_on_times = Regex::new(&format!("({}).*", VERDICTS_ON_TIMES.join("|"))).unwrap();
    let mut printed: Vec<String> = printed.lines().map(plain).collect();
    for line in shown.lines().filter(|line| !["", "…"].contains(&line.trim())) {
        let shown = plain(line);
        let pattern =
            verdict_on_times.replace(&shown, "…").split('…').map(|part| regex_lite::escape(part.trim())).join(".*");
        let pattern = Regex::new(&format!("^{pattern}$")).unwrap();
        match printed.iter().position(|printed| pattern.is_match(printed)) {
            Some(index) => printed.remove(index),
            None => return Some(line),
        };
    }
    None
}

#[test]
fn figures_may_differ_from_what_is_shown_and_words_may_not() {
    let printed = "Name   Time\nada  1.25 µs  +3%\n\nbob is slower by far.\n";
    assert_eq!(first_missing("bob is …\n…\nada 900 ns -1.5%\n", printed), None);
    assert_eq!(first_missing("Name Time\nbob is faster …\n", printed), Some("bob is faster …"));
    assert_eq!(first_missing("bob is slower\n", printed), Some("bob is slower"));
    assert_eq!(first_missing("Name Time\nName Time\n", printed), Some("Name Time"));
}
