//! The streaming validator behind `validate`: it judges a file of any size in bounded memory.
//!
//! Each thread takes a block of the file ([`blocks`]), cuts it into lines ([`split`]) and calls the solver.
//! [`InOrder`] puts the verdicts back in the file's order, and the [`spool`] holds them until they are written.

mod blocks;
mod split;
mod spool;

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardjudge_datasets::Source;
use boardjudge_datasets::lines::{Ending, Survey};
use boardjudge_solvers::{Rules, Solver, Verdict, buggy, by_name};

use crate::input::{self, Origin, Records};
use crate::parallel::{InOrder, on_threads};
use crate::terminal;
use blocks::BlockReader;
use split::take_lines;
pub(crate) use spool::Spool;

/// The most lines that the solver gets at once.
const BATCH: usize = 4096;

/// How many blocks a thread may run ahead of a slow one.
const MOST_AHEAD: usize = 128;

/// How many blocks pass between two looks at the progress bar.
const STRIDE: usize = 256;

pub(crate) struct Validator<'a> {
    pub(crate) solver: &'a dyn Solver,
    pub(crate) rules: Rules,
}

pub(crate) struct Work {
    pub(crate) threads: usize,
    /// What the busiest thread spent in the solver.
    pub(crate) time: Duration,
}

impl Work {
    /// `times` has what each thread spent in the solver.
    fn of(times: Vec<Duration>) -> Self {
        Self { threads: times.len(), time: times.into_iter().max().unwrap_or_default() }
    }
}

/// What one block of lines gave.
#[derive(Default)]
struct Part {
    verdicts: Vec<Verdict>,
    survey: Survey,
    /// How many boards are invalid only because the rules know no promotion.
    promoted: u64,
}

impl Validator<'_> {
    /// Any format. The thread that parses a batch also judges it.
    pub(crate) fn records(&self, source: Source, threads: usize, spool: &mut Spool) -> Result<Work> {
        let judge = |records: &mut Records<'_>| {
            let (mut verdicts, mut time) = (Vec::new(), Duration::ZERO);
            self.solve(&records.boards().lines(), &mut verdicts, &mut time);
            (verdicts, thread::current().id(), time)
        };
        let mut times: HashMap<_, Duration> = HashMap::new();
        input::stream_batches(source, self.rules, threads, judge, |(verdicts, thread, time)| {
            *times.entry(thread).or_default() += time;
            spool.push(&verdicts)
        })?;
        Ok(Work::of(times.into_values().collect()))
    }

    pub(crate) fn board_lines(&self, source: Source, threads: usize, spool: &mut Spool) -> Result<Work> {
        let origin = Origin::of(&source);
        let name = &origin.name;
        let cannot_read = || format!("cannot read {name}");
        let reader = BlockReader::new(source)?;
        let threads = reader.most_blocks().map_or(threads, |blocks| blocks.min(threads as u64) as usize);
        let is_correct = buggy::by_name(self.solver.name()).is_none();
        let promotion_solver =
            (is_correct && !self.rules.promotion && !origin.generated).then(|| by_name("simd")).transpose()?;

        let (mut survey, mut promoted, mut bar) = (Survey::default(), 0, None);
        let parts = InOrder::new(MOST_AHEAD, |number, part: Part| {
            if (number + 1) % STRIDE == 0 {
                let (read, size) = reader.progress(number + 1);
                let bar = bar.get_or_insert_with(|| terminal::byte_progress(0));
                bar.set_length(size.unwrap_or(read));
                bar.set_position(read);
            }
            survey.merge(part.survey);
            promoted += part.promoted;
            spool.push(&part.verdicts)
        });
        let times = on_threads(threads, || {
            let _guard = parts.stop_on_panic();
            let (mut buffer, mut time) = (Vec::new(), Duration::ZERO);
            while let Some((number, block)) = reader.next_block(&mut buffer) {
                let part = block.map(|block| self.block(block, reader.ending, promotion_solver.as_deref(), &mut time));
                if !parts.submit(number, part.with_context(cannot_read)) {
                    break;
                }
            }
            time
        });
        parts.finish()?;
        drop(bar);

        origin.report_survey(&survey)?;
        if survey.is_regular() {
            input::note_promotions(name, promoted, survey.lines(), self.rules);
        }
        Ok(Work::of(times))
    }

    fn block(
        &self,
        mut block: &[u8],
        ending: Ending,
        promotion_solver: Option<&dyn Solver>,
        time: &mut Duration,
    ) -> Part {
        let (mut part, mut lines) = (Part::default(), Vec::with_capacity(BATCH));
        while !block.is_empty() {
            take_lines(ending, &mut block, BATCH, &mut lines, &mut part.survey);
            let verdicts = self.solve(&lines, &mut part.verdicts, time);
            // A file with lines of the wrong length gets no note on promotion.
            if let Some(solver) = promotion_solver.filter(|_| part.survey.is_regular()) {
                part.promoted += count_promoted(solver, &mut lines, verdicts);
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
