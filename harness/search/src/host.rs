//! An entry that runs on this machine, as it is or under the sanitizers.
//!
//! The sanitizers get the required tests and a fifth of the time. In that build, each line and each array is a separate
//! allocation of exactly the size that the function is promised.

use std::io::Write;

use anyhow::{Context, Result};
use boardjudge_datasets::Dataset;
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{Limits, Status};
use boardjudge_solvers::Verdict;
use tempfile::NamedTempFile;

use super::Line;
use super::validator::{Reply, Shape, Validator};
use boardjudge_base::temporary::no_room;
use boardjudge_entry::{Artifact, Built, Failure, Instrumentation, Program, Runner};
use boardjudge_measure::limits_for;

/// The challenge's file has this many boards, so a whole program need have no room for more.
const PROGRAM_BOARDS: usize = 10_000;

pub struct Host<'a> {
    runner: &'a Runner,
    pub program: Program,
    shape: Shape,
}

impl<'a> Host<'a> {
    /// Nothing, if the entry does not run on this machine.
    pub fn of(runner: &'a Runner, artifact: &Artifact) -> Option<Self> {
        let most_boards = PROGRAM_BOARDS.min(runner.conditions().boards as usize).max(1000);
        let shape = if artifact.function().is_some() { Shape::Function } else { Shape::Program { most_boards } };
        Some(Self { runner, program: artifact.program()?.clone(), shape })
    }

    /// The same entry under the sanitizers, or the reason why that cannot be.
    pub fn sanitized(&self, built: &Built) -> Result<Result<Self, String>> {
        let rebuilt = self.runner.rebuild(built, Instrumentation::Sanitizers)?;
        Ok(match rebuilt.as_ref().map(|built| built.artifact.program()) {
            Err(failure) => {
                Err(format!("it does not build with them: {}", failure.log.lines().next().unwrap_or_default()))
            }
            // The leak checker needs ptrace, which the sandbox refuses, and a leak changes no answer.
            Ok(Some(program)) if program.mentions("__asan_init") => {
                Ok(Self { program: program.clone().with_env("ASAN_OPTIONS", "detect_leaks=0:print_legend=0"), ..*self })
            }
            Ok(_) => Err("its own build takes no flags from the judge".to_owned()),
        })
    }

    /// One run of this program, which has its limits already.
    pub fn run(&self, program: &Program, lines: &[Line]) -> Result<Reply> {
        let mut file = NamedTempFile::with_suffix(".txt").with_context(no_room)?;
        file.write_all(Dataset::from_lines(lines).crlf()).with_context(no_room)?;
        let attempt = self.runner.run(program, file.path(), lines.len())?;
        let answers = match self.shape() {
            Shape::Function => driver_answers(&attempt.answers),
            _ => Answers::read(&attempt.answers, lines.len()).letters,
        };
        // An answer that is missing is told by its board, like any other wrong one.
        let is_real = |failure: &Failure| failure.status != Status::NoAnswers || answers.is_empty();
        Ok(Reply { failure: attempt.failure.filter(is_real), answers, seconds: attempt.time.0 as f64 / 1e9 })
    }
}

impl Validator for Host<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn ask(&self, lines: &[Line], calls: &[usize], seconds: f64) -> Result<Reply> {
        let usual = limits_for(lines.len());
        let limits =
            Limits { cpu_seconds: seconds, wall_seconds: 2.0 + 4.0 * seconds, memory_mb: 2 * usual.memory_mb, ..usual };
        self.run(&self.program.clone().unpinned(limits).in_calls_of(calls), lines)
    }
}

/// A driver writes `?` for an answer that was not set. The lenient reader would take a row of those for a title.
fn driver_answers(output: &[u8]) -> Vec<Option<Verdict>> {
    let rows = output.split(|&byte| byte == b'\n').filter(|row| row.iter().all(|byte| b"IVC?".contains(byte)));
    rows.flatten().map(|&letter| Verdict::from_letter(letter)).collect()
}
