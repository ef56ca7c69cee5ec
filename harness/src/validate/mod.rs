//! The streaming validator behind `validate`: it judges a file of any size in bounded memory.
//!
//! Each thread takes a block of the file ([`blocks`]), cuts it into lines ([`split`]) and calls the solver.
//! [`in_order`] puts the verdicts back in the file's order, and the [`spool`] holds them until they are written.

mod blocks;
mod in_order;
mod split;
mod spool;

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardjudge_datasets::lines::{Ending, Survey};
use boardjudge_datasets::{Dataset, Source};
use boardjudge_solvers::{Rules, Solver, Verdict, buggy, by_name};

use crate::{input, terminal};
use blocks::BlockReader;
use in_order::InOrder;
use split::take_lines;
pub(crate) use spool::Spool;

/// The most lines that the solver gets at once.
const BATCH: usize = 4096;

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

/// What one block of lines gave.
#[derive(Default)]
struct Part {
    verdicts: Vec<Verdict>,
    survey: Survey,
    /// How many boards are invalid only because the rules know no promotion.
    promoted: u64,
}

impl Validator<'_> {
    /// Any format, on one thread, since parsing it takes far longer than judging.
    pub(crate) fn records(&self, source: Source, spool: &mut Spool) -> Result<Work> {
        let (mut batch, mut time) = (Dataset::default(), Duration::ZERO);
        let mut judge = |batch: Dataset| {
            let mut verdicts = Vec::new();
            self.solve(&batch.lines(), &mut verdicts, &mut time);
            spool.push(&verdicts)
        };
        input::stream(source, self.rules, |record| {
            batch.push(&record.board);
            if batch.len() < BATCH { Ok(()) } else { judge(std::mem::take(&mut batch)) }
        })?;
        judge(batch)?;
        Ok(Work { threads: 1, time })
    }

    pub(crate) fn board_lines(&self, source: Source, threads: usize, spool: &mut Spool) -> Result<Work> {
        let (name, path) = (source.name().to_owned(), source.path().to_owned());
        let cannot_read = || format!("cannot read {name}");
        let reader = BlockReader::new(source)?;
        let threads = reader.most_blocks().map_or(threads, |blocks| blocks.min(threads as u64) as usize);
        let is_correct = buggy::by_name(self.solver.name()).is_none();
        let promotion_solver = (is_correct && !self.rules.promotion && !input::has_manifest(&path))
            .then(|| by_name("simd"))
            .transpose()?;

        let (mut survey, mut promoted, mut bar) = (Survey::default(), 0, None);
        let parts = InOrder::new(|number, part: Part| {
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
        let work = on_threads(threads, || {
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

        input::report_survey(&path, &survey)?;
        if survey.is_regular() {
            input::note_promotions(&name, promoted, survey.lines(), self.rules);
        }
        Ok(work)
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

/// Runs `work` on this thread and on as many more as the system grants, up to `threads` in all.
fn on_threads(threads: usize, work: impl Fn() -> Duration + Sync) -> Work {
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, &work).ok()).collect();
        let (threads, own) = (others.len() + 1, work());
        let times =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Work { threads, time: times.fold(own, Duration::max) }
    })
}
