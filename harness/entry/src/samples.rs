//! Marks and times a submission's candidates on sample boards. The samples depend on the rules and the number of
//! boards alone, so a choice never depends on the final boards.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result};
use boardjudge_base::temporary::no_room;
use boardjudge_datasets::answers::Answers;
use boardjudge_datasets::{Dataset, Recipe, generate};
use boardjudge_sandbox::{Batch, Calls};
use boardjudge_solvers::Verdict;
use tempfile::NamedTempFile;

use crate::{Artifact, Conditions, Function, Runner};

const FEWEST_BOARDS: u64 = 200;
const MOST_BOARDS: u64 = 10_000;
const SEED: u64 = 2007;

pub(crate) struct Samples {
    /// As many boards as the contest has, within the bounds, and their file and key.
    boards: Dataset,
    file: NamedTempFile,
    key: Vec<Verdict>,
    /// [`MOST_BOARDS`] lines for the function clock, and the offsets of their middle and their end.
    calls: File,
    offsets: [usize; 2],
}

/// How a program did on the samples, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marks {
    NoAnswers,
    /// For less than half of the boards. How many of so few are right is chance.
    FewAnswers,
    Answers {
        right: usize,
    },
}

impl Samples {
    fn new(conditions: &Conditions) -> Result<Self> {
        let all = generate(&Recipe { count: MOST_BOARDS, ..Recipe::latest() }, SEED, conditions.rules)?;
        let boards = Dataset::from_lines(all.iter().take(conditions.boards.max(FEWEST_BOARDS) as usize));
        let mut file = NamedTempFile::new().with_context(no_room)?;
        file.write_all(boards.crlf()).with_context(no_room)?;
        let mut calls = tempfile::tempfile().with_context(no_room)?;
        calls.write_all(&[all.lines().join(&b'\n'), b"\n".to_vec()].concat()).with_context(no_room)?;
        let offsets = [all.len() / 2, all.len()].map(|lines| all.iter().take(lines).map(|line| line.len() + 1).sum());
        Ok(Self { key: boards.key(conditions.rules), boards, file, calls, offsets })
    }

    pub(crate) fn len(&self) -> usize {
        self.key.len()
    }
}

impl Runner {
    pub(crate) fn samples(&self) -> Result<&Samples> {
        self.samples.get_or_try_init(|| Samples::new(&self.conditions))
    }

    /// Its marks, and whether it ended without a fault.
    pub(crate) fn mark(&self, artifact: &Artifact) -> Result<(Marks, bool)> {
        let samples = self.samples()?;
        let (letters, failure) = match artifact {
            Artifact::Function(Function { program, .. }) | Artifact::Program(program) => {
                let attempt = self.run(program, samples.file.path(), samples.len())?;
                (Answers::read(&attempt.answers, samples.len()).letters, attempt.failure)
            }
            Artifact::Firmware(firmware) => {
                let simulation = self.simulate(firmware, &samples.boards.lines())?;
                (simulation.answers, simulation.failure)
            }
            Artifact::Answers(_) => (Vec::new(), None),
        };
        let right = letters.iter().zip(&samples.key).filter(|&(answer, &truth)| *answer == Some(truth)).count();
        // A program that prints boards or a table has a C here and there, among many other marks.
        let marks = match letters.iter().take(samples.len()).flatten().count() {
            answers if answers * 2 >= samples.len() => Marks::Answers { right },
            answers if answers * 2 > letters.len() => Marks::FewAnswers,
            _ => Marks::NoAnswers,
        };
        Ok((marks, failure.is_none_or(|failure| failure.status == boardjudge_reports::record::Status::NoAnswers)))
    }

    /// One time on the contest's clock, in nanoseconds or cycles. What fails has the longest time there is.
    pub(crate) fn time(&self, artifact: &Artifact) -> Result<u64> {
        let samples = self.samples()?;
        let time = if let Some(function) = artifact.function_on(self.conditions.clock) {
            // It warms up on the first half of the lines, and is timed on the second.
            let ([middle, end], boards) = (samples.offsets, MOST_BOARDS as usize / 2);
            let warm_up = function.warm_up.div_ceil(boards);
            let texts = std::iter::repeat_n(0..middle, warm_up).chain(std::iter::once(middle..end));
            let batches = texts.map(|text| Batch { boards, text }).collect();
            let mut running =
                self.start_calls(function, &samples.calls, Calls { batches, warm_up, rehearses: false })?;
            running.next_call()?;
            function.program.finish_calls(running)?.ok().map(|called| called.ns.iter().sum())
        } else if let Some(program) = artifact.program() {
            let attempt = self.run(program, samples.file.path(), samples.len())?;
            attempt.failure.is_none().then_some(attempt.time.0)
        } else if let Artifact::Firmware(firmware) = artifact {
            Some(self.simulate(firmware, &samples.boards.lines())?.cycles.0)
        } else {
            None
        };
        Ok(time.unwrap_or(u64::MAX))
    }
}
