//! The streaming validator: it judges a file of any size in bounded memory.
//!
//! Each thread takes a block of the file (`blocks`), cuts it into lines (`split`) and calls the solver. The verdicts
//! are put back in the file's order, and a [`Spool`] holds them until they are written.

mod blocks;
mod split;
mod spool;

use std::collections::HashMap;
use std::time::{Duration, Instant};
use std::{io, thread};

use boardjudge_solvers::{Rules, Solver, Verdict, buggy, by_name};

use crate::lines::{Ending, Survey};
use crate::parallel::{InOrder, on_threads};
use crate::{Findings, Format, ReadError, Records, Source, Streaming};
use blocks::{BlockReader, unreadable};
use split::take_lines;
pub use spool::Spool;

/// The most lines that the solver gets at once.
const BATCH: usize = 2048;

/// How many blocks a thread may run ahead of a slow one.
const MOST_AHEAD: usize = 128;

/// How many blocks pass between two reports of progress.
const STRIDE: usize = 256;

/// A solver, and the rules that it judges by.
pub struct Validator<'a> {
    /// It is called on several threads at once.
    pub solver: &'a dyn Solver,
    /// The rules.
    pub rules: Rules,
}

/// A file that has been judged.
pub struct Validated {
    /// The verdicts.
    pub answers: Spool,
    /// How many threads took part.
    pub threads: usize,
    /// What the busiest thread spent in the solver.
    pub time: Duration,
}

/// Why a file cannot be judged.
#[derive(Debug, thiserror::Error)]
pub enum ValidateError {
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The answers cannot be kept.
    #[error(transparent)]
    Spool(#[from] io::Error),
}

/// What each thread spent in the solver, and what was found out about the file.
type Work = Result<(Vec<Duration>, Findings), ValidateError>;

/// What one block of lines gave.
#[derive(Default)]
struct Part {
    verdicts: Vec<Verdict>,
    survey: Survey,
    /// How many boards are invalid only because the rules know no promotion.
    promoted: u64,
}

impl Validator<'_> {
    /// Judges every record of a file.
    pub fn run(&self, source: Source, streaming: &Streaming) -> Result<(Validated, Findings), ValidateError> {
        let mut answers = Spool::new();
        let (times, findings) = match source.format() {
            Format::Boards => self.board_lines(source, streaming, &mut answers)?,
            _ => self.records(source, streaming, &mut answers)?,
        };
        answers.finish()?;
        Ok((Validated { answers, threads: times.len(), time: times.into_iter().max().unwrap_or_default() }, findings))
    }

    /// The thread that parses a batch also judges it.
    fn records(&self, source: Source, streaming: &Streaming, spool: &mut Spool) -> Work {
        let judge = |records: &mut Records<'_>| {
            let mut verdicts = Vec::new();
            let mut time = Duration::ZERO;
            self.solve(&records.boards().lines(), &mut verdicts, &mut time);
            (verdicts, thread::current().id(), time)
        };
        let mut times: HashMap<_, Duration> = HashMap::new();
        let findings = source.batches(streaming, judge, |(verdicts, thread, time)| {
            *times.entry(thread).or_default() += time;
            spool.push(&verdicts).map_err(ValidateError::Spool)
        })?;
        Ok((times.into_values().collect(), findings))
    }

    fn board_lines(&self, source: Source, streaming: &Streaming, spool: &mut Spool) -> Work {
        let name = source.name().to_owned();
        let reader = BlockReader::new(source)?;
        let threads = reader.most_blocks().unwrap_or(u64::MAX).min(streaming.threads as u64) as usize;
        let is_correct = buggy::by_name(self.solver.name()).is_none();
        let counts_promoted = is_correct && streaming.promotion.is_some_and(|rules| !rules.promotion);
        let promotion_solver = counts_promoted.then(|| by_name("simd").expect("every machine has this solver"));

        let mut survey = Survey::default();
        let mut promoted = 0;
        let parts = InOrder::new(MOST_AHEAD, |number, part: Part| {
            survey.merge(part.survey);
            promoted += part.promoted;
            if (number + 1) % STRIDE == 0 {
                (streaming.progress)(reader.progress(number + 1), survey.lines());
            }
            spool.push(&part.verdicts).map_err(ValidateError::Spool)
        });
        let times = on_threads(threads, || {
            let _guard = parts.stop_on_panic();
            let mut buffer = Vec::new();
            let mut time = Duration::ZERO;
            while let Some((number, block)) = reader.next_block(&mut buffer) {
                let part = block.map(|block| self.block(block, reader.ending, promotion_solver.as_deref(), &mut time));
                if !parts.submit(number, part.map_err(|error| unreadable(&name, error).into())) {
                    break;
                }
            }
            time
        });
        parts.finish()?;
        Ok((times, Findings { records: survey.lines(), promoted, survey: Some(survey), ..Findings::default() }))
    }

    fn block(
        &self,
        mut block: &[u8],
        ending: Ending,
        promotion_solver: Option<&dyn Solver>,
        time: &mut Duration,
    ) -> Part {
        let mut part = Part::default();
        let mut room = [&[][..]; BATCH];
        part.verdicts.reserve(block.len() / 64);
        while !block.is_empty() {
            let count = take_lines(ending, &mut block, &mut room, &mut part.survey);
            let lines = &mut room[..count];
            let verdicts = self.solve(lines, &mut part.verdicts, time);
            // A file with lines of the wrong length gets no note on promotion.
            if let Some(solver) = promotion_solver.filter(|_| part.survey.is_regular()) {
                part.promoted += count_promoted(solver, lines, verdicts);
            }
        }
        part
    }

    /// Appends the verdicts of `lines`, and returns them.
    fn solve<'a>(&self, lines: &[&[u8]], verdicts: &'a mut Vec<Verdict>, time: &mut Duration) -> &'a [Verdict] {
        let start = verdicts.len();
        verdicts.resize(start + lines.len(), Verdict::Invalid);
        let started = Instant::now();
        self.solver.solve(self.rules, lines, &mut verdicts[start..]);
        *time += started.elapsed();
        &verdicts[start..]
    }
}

/// How many of the invalid lines ordinary chess accepts.
fn count_promoted(solver: &dyn Solver, lines: &mut [&[u8]], verdicts: &[Verdict]) -> u64 {
    // Moving them to the front like this has no branch to mispredict.
    let mut invalid = 0;
    for (index, &verdict) in verdicts.iter().enumerate() {
        lines[invalid] = lines[index];
        invalid += usize::from(verdict == Verdict::Invalid);
    }
    let standard = solver.verdicts(Rules::STANDARD, &lines[..invalid]);
    standard.into_iter().filter(|&verdict| verdict != Verdict::Invalid).count() as u64
}
