//! Runs one entry on the contest's boards and, if it is graded by kind of board, on the required tests.

use std::fs;

use anyhow::Result;
use boardjudge_datasets::Dataset;
use boardjudge_datasets::answers::Answers;
use boardjudge_entry::{Artifact, Failure, Function, Runner};
use boardjudge_measure::{BoardFile, Pool};
use boardjudge_reports::record::{
    BoardKind, Class, Correctness, Entry, Grading, KindCount, Status, Weighing, WrongBoard,
};
use boardjudge_solvers::Verdict;
use boardjudge_store::results;
use itertools::{Itertools, izip};

use boardjudge_search::{RequiredTests, examples};

pub(crate) struct Scorer<'a> {
    runner: &'a Runner,
    pub(crate) pool: Pool<'a>,
    file: BoardFile,
    by_kind: Option<ByKind>,
}

struct ByKind {
    /// Of the contest's boards.
    kinds: Vec<BoardKind>,
    tests: RequiredTests,
}

/// What is too large for the record.
#[derive(Default)]
pub(crate) struct Files {
    /// What the entry wrote, if it was run.
    pub(crate) answers: Option<Vec<u8>>,
    /// The boards of the required tests that it got wrong, if there are any.
    pub(crate) wrong_boards: Option<Dataset>,
}

impl<'a> Scorer<'a> {
    /// `scheme` is absent if the contest is not graded.
    pub(crate) fn new(runner: &'a Runner, boards: &'a Dataset, scheme: Option<&Grading>) -> Result<Self> {
        let rules = runner.conditions().rules;
        let pool = Pool::new(boards, rules);
        let by_kind = scheme.filter(|scheme| scheme.weighing == Weighing::ByKind).map(|_| ByKind {
            kinds: pool.lines.iter().map(|line| BoardKind::of(line, rules)).collect(),
            tests: RequiredTests::default(),
        });
        Ok(Self { runner, file: BoardFile::whole(&pool)?, pool, by_kind })
    }

    /// Whether entries take the required tests.
    pub(crate) fn has_tests(&self) -> bool {
        self.by_kind.is_some()
    }

    /// Marks an entry as having given no answer.
    pub(crate) fn leave_blank(&self, entry: &mut Entry) {
        entry.tally = results::mark(b"", &self.pool.key).tally;
        entry.correctness = self.by_kind.as_ref().map(|by_kind| by_kind.count(&[]));
    }

    /// Fills in the entry's status, answers and tests.
    pub(crate) fn score(&self, entry: &mut Entry, artifact: &Artifact) -> Result<Files> {
        self.leave_blank(entry);
        entry.is_function = artifact.function().is_some();
        let (answers, failure) = self.run(entry, artifact)?;
        let mut files = Files::default();
        if let Some(answers) = &answers {
            let marked = results::mark(answers, &self.pool.key);
            entry.tally = marked.tally;
            entry.claimed_ns = marked.claimed_ns;
            entry.warnings.extend(marked.warnings);
        }
        failure.into_iter().for_each(|failure| note_failure(entry, failure));
        if let Some((by_kind, answers)) = self.by_kind.as_ref().zip(answers.as_ref()) {
            let letters = Answers::read(answers, self.pool.key.len()).letters;
            files.wrong_boards = self.test(entry, artifact, by_kind, &letters)?;
        }
        Ok(Files { answers, ..files })
    }

    /// Gives whatever it answered.
    fn run(&self, entry: &mut Entry, artifact: &Artifact) -> Result<(Option<Vec<u8>>, Option<Failure>)> {
        let failed = |status, reason| Failure { status, reason, log: String::new() };
        Ok(match artifact {
            Artifact::Function(Function { program, .. }) | Artifact::Program(program) => {
                let attempt = self.runner.run(program, self.file.path(), self.pool.key.len())?;
                entry.warnings.extend(attempt.warnings);
                entry.peak_memory_bytes = Some(attempt.peak_memory_bytes);
                entry.scoring_ns = Some(attempt.time).filter(|_| attempt.failure.is_none());
                (Some(attempt.answers), attempt.failure)
            }
            Artifact::Firmware(firmware) => {
                let simulation = self.runner.simulate(firmware, &self.pool.lines)?;
                let letters = simulation.answers.iter().map(|answer| answer.map_or(b'?', Verdict::letter));
                entry.class = Class::Avr;
                entry.cycles = Some(simulation.cycles).filter(|_| simulation.failure.is_none());
                (Some(letters.collect()), simulation.failure)
            }
            Artifact::Answers(path) => {
                let most = self.runner.conditions().limits.output_mb;
                if path.metadata()?.len() > most << 20 {
                    return Ok((None, Some(failed(Status::OutputLimit, format!("The file is over {most} MB.")))));
                }
                let answers = fs::read(path)?;
                let is_empty = Answers::read(&answers, self.pool.key.len()).letters.iter().all(Option::is_none);
                (Some(answers), is_empty.then(|| failed(Status::NoAnswers, "The file holds no answers.".to_owned())))
            }
        })
    }

    /// Counts its answers by kind, runs the required tests, and gives the boards of those that it got wrong.
    fn test(
        &self,
        entry: &mut Entry,
        artifact: &Artifact,
        by_kind: &ByKind,
        letters: &[Option<Verdict>],
    ) -> Result<Option<Dataset>> {
        let mut correctness = by_kind.count(letters);
        let mut wrong = Vec::new();
        // One letter for every board earns nothing anyway. An entry that is too slow for the contest's boards would take a
        // whole limit in every test.
        let is_guess = letters.iter().flatten().all_equal() && entry.tally.wrong() > 0;
        let is_worth_it = !is_guess && entry.status != Status::TimeLimit;
        if is_worth_it && !matches!(artifact, Artifact::Answers(_)) {
            let seconds = entry.scoring_ns.map_or(1.0, |time| time.0 as f64 / 1e9);
            let taken = by_kind.tests.take(self.runner, artifact, seconds, self.pool.key.len())?;
            let answered = izip!(&self.pool.lines, &by_kind.kinds, letters);
            let secret = answered.filter(|(_, kind, answer)| **answer != Some(kind.verdict()));
            let secret = secret.map(|(line, &kind, &answer)| (kind, WrongBoard { line: line.to_vec(), answer }));
            correctness.examples = examples(self.runner, artifact, &taken.wrong, &secret.collect_vec())?;
            correctness.tests = Some(taken.tested);
            wrong = taken.wrong;
        }
        entry.correctness = Some(correctness);
        Ok((!wrong.is_empty()).then(|| Dataset::from_lines(wrong.iter().map(|(_, board)| &board.line).unique())))
    }
}

impl ByKind {
    fn count(&self, letters: &[Option<Verdict>]) -> Correctness {
        let answers = letters.iter().copied().chain(std::iter::repeat(None));
        Correctness { on_boards: KindCount::of(self.kinds.iter().copied().zip(answers)), ..Correctness::default() }
    }
}

pub(crate) fn note_failure(entry: &mut Entry, failure: Failure) {
    entry.status = failure.status;
    entry.reason = failure.reason;
    entry.log = failure.log;
    entry.claimed_ns = None;
}
