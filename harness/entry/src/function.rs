//! Function entries: how one is recognised, and the drivers that the judge builds it with.
//!
//! A driver makes a program of the entrant's function. That program answers a file of boards like any other, and also
//! the supervisor's timed calls (`sandbox/supervisor/calls.rs`).

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use boardjudge_solvers::{Rules, Verdict};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::Submission;
use crate::command::Command;

#[allow(unsafe_code)]
#[path = "../kit/drivers/driver.rs"]
mod driver;

/// The hidden first argument that makes the binary the driver of a built-in solver.
pub const COMMAND: &str = "__function";

/// In place of a solver's name, a function that returns at once. Its time is the cost of a call.
pub const IDLE: &str = "idle";

/// The warm-up of a language that is compiled before it runs. It brings code and tables into the caches.
pub const USUAL_WARM_UP: usize = 1000;

/// The drivers, by file name. A build finds them in `.driver/`, and entrants in the kit.
pub const DRIVERS: [(&str, &str); 9] = [
    ("boardjudge.h", include_str!("../kit/drivers/boardjudge.h")),
    ("driver.c", include_str!("../kit/drivers/driver.c")),
    ("Driver.cs", include_str!("../kit/drivers/Driver.cs")),
    ("Driver.java", include_str!("../kit/drivers/Driver.java")),
    ("driver.py", include_str!("../kit/drivers/driver.py")),
    ("driver.rs", include_str!("../kit/drivers/driver.rs")),
    ("main.rs", include_str!("../kit/drivers/main.rs")),
    ("firmware/firmware.c", include_str!("../kit/drivers/firmware/firmware.c")),
    ("firmware/avr/pgmspace.h", include_str!("../kit/drivers/firmware/avr/pgmspace.h")),
];

/// A language's `function` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Form {
    /// The function's name in this language.
    pub(crate) name: String,
    /// A regular expression for the start of its definition.
    pattern: String,
    /// The definition as the statement shows it.
    pub(crate) signature: String,
    pub(crate) build: Option<Command>,
    pub(crate) run: Command,
    /// How many boards each timed process gets before its clock counts.
    #[serde(default = "usual_warm_up")]
    pub(crate) warm_up: usize,
}

fn usual_warm_up() -> usize {
    USUAL_WARM_UP
}

/// Where a submission defines the function.
pub(crate) struct Definition {
    pub(crate) file: String,
    /// Whether the submission names it elsewhere too, and so may be a program that calls it.
    pub(crate) is_used: bool,
}

impl Form {
    /// Whether this source has a definition of its own, and does not only pass one on.
    pub(crate) fn is_defined_in(&self, source: &str) -> bool {
        let is_like = |code: &str| {
            Regex::new(&self.pattern)
                .is_ok_and(|pattern| pattern.find_iter(code).any(|found| found.as_str().contains('(')))
        };
        source.contains(&self.name) && is_like(&without_comments(source))
    }

    /// A program may have a function of its own by this name. So one with other parameters counts only if nothing uses it.
    pub(crate) fn find<'a>(
        &self,
        submission: &Submission,
        sources: impl Iterator<Item = &'a String>,
    ) -> Option<Definition> {
        let mention = Regex::new(&format!(r"\b{}\s*\(", regex_lite::escape(&self.name))).ok()?;
        let pattern = Regex::new(&self.pattern).ok()?;
        let (mut mentions, mut files) = (0, Vec::new());
        for (file, text) in
            sources.map(|file| (file, submission.text(file))).filter(|(_, text)| text.contains(&self.name))
        {
            let code = without_comments(&text);
            mentions += mention.find_iter(&code).count();
            files.push((!pattern.is_match(&code), !mention.is_match(&code), file.matches('/').count(), file));
        }
        let (is_unlike, .., file) = files.into_iter().min()?;
        (!is_unlike || mentions == 1).then(|| Definition { file: file.clone(), is_used: mentions > 1 })
    }
}

/// Good enough to find a definition in any of the built-in languages. Lines of the C preprocessor go too.
pub(crate) fn without_comments(source: &str) -> String {
    let comment =
        Regex::new(r#"(?s)/\*.*?\*/|""".*?"""|(?://|#)[^\n]*|("(?:\\.|[^"\\\n])*")"#).expect("it is a constant");
    comment.replace_all(source, " ").into_owned()
}

pub(crate) fn write_drivers(stage: &Path) -> io::Result<()> {
    fs::create_dir_all(stage.join(".driver/firmware/avr"))?;
    DRIVERS.iter().try_for_each(|(name, source)| fs::write(stage.join(".driver").join(name), source))
}

/// Runs as `boardjudge __function SOLVER RULES BOARDS`, with the very driver that a Rust entry gets.
pub fn main() -> Result<()> {
    let word = |at| std::env::args().nth(at).context("a solver and the rules must follow");
    if word(2)? == IDLE {
        return Ok(driver::run(&mut |_, _| ())?);
    }
    let solver = boardjudge_solvers::by_name(&word(2)?)?;
    let rules = word(3)?.parse::<Rules>()?;
    Ok(driver::run(&mut |boards, answers| solver.solve(rules, boards, as_verdicts(answers)))?)
}

/// Lets a solver write straight into the answers. Copying them would add a tenth to the fastest solver's time.
#[allow(unsafe_code)]
fn as_verdicts(answers: &mut [u8]) -> &mut [Verdict] {
    answers.fill(Verdict::Invalid.letter());
    // SAFETY: a `Verdict` is one byte, which is its letter, and every byte has just been set to such a letter.
    unsafe { std::slice::from_raw_parts_mut(answers.as_mut_ptr().cast(), answers.len()) }
}
