//! Results go to stdout; notes, warnings and progress go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use boardjudge_reports::text::visible;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

/// Prints a result as it is. A reader that has gone away is no error, so a gate still sets the exit code.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

pub fn note(text: impl Display) {
    tell("note", &text);
}

pub fn warn(text: impl Display) {
    tell("warning", &text);
}

pub fn error(text: impl Display) {
    tell("error", &text);
}

/// Messages quote file names and strangers' text, so control characters are spelt out.
fn tell(label: &str, text: &dyn Display) {
    let lines = text.to_string().trim_end().split('\n').map(visible).join("\n");
    // With stderr gone there is nowhere left to report to.
    let _ = io::stderr().write_all(format!("{label}: {lines}\n").as_bytes());
}

/// A bar that counts steps. It is drawn on a terminal only, and clears itself when dropped.
pub fn progress(steps: u64) -> ProgressBar {
    bar(steps, "[{bar:30}] {pos}/{len} {wide_msg}")
}

/// As [`progress`], for bytes.
pub fn byte_progress(bytes: u64) -> ProgressBar {
    bar(bytes, "[{bar:30}] {bytes}/{total_bytes} {wide_msg}")
}

fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are constants").progress_chars("=> ");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}
