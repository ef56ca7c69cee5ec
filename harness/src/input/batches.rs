//! Streams the records of a file in batches. Several threads parse and work on them; the results come in file order.

use std::sync::Mutex;

use anyhow::Result;
use boardjudge_datasets::lines::Survey;
use boardjudge_datasets::{Dataset, Part, ReadError, Reader, Record, Remarks, Source, invalid_only_by_promotion};
use boardjudge_reports::units;
use boardjudge_solvers::Rules;

use super::reading::{Origin, note_promotions};
use crate::parallel::{InOrder, on_threads};
use crate::terminal;

/// The bytes of a file that a thread takes at once. They and their positions stay in a core's own cache.
const PART: usize = 1 << 16;
/// A batch ends once its records hold this many bytes.
const BATCH: usize = 1 << 18;
/// How many parts each thread may finish while it waits for an earlier one. This bounds the memory.
const AHEAD: usize = 4;
/// How many records pass between two looks at the progress bar.
const STRIDE: u64 = 1 << 14;

/// The records of one batch.
pub(crate) struct Records<'a> {
    reader: &'a mut Reader,
    /// The rules under which to count the boards that are invalid only by promotion, if they are to be counted.
    promotion: Option<Rules>,
    bytes: usize,
    counts: Counts,
    /// Set once the reader has no more to give.
    end: Option<Result<(), ReadError>>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    records: u64,
    promoted: u64,
}

impl Records<'_> {
    /// The next record. An error ends the batch, and is reported after the batch has been consumed.
    pub(crate) fn next(&mut self) -> Option<&Record> {
        if self.bytes >= BATCH || self.end.is_some() {
            return None;
        }
        match self.reader.next_record() {
            Ok(Some(record)) => {
                self.bytes += record.board.len().max(64) + record.operations.len();
                self.counts.records += 1;
                self.counts.promoted +=
                    u64::from(self.promotion.is_some_and(|rules| invalid_only_by_promotion(&record.board, rules)));
                Some(record)
            }
            end => {
                self.end = Some(end.map(drop));
                None
            }
        }
    }

    /// The board lines of all the records.
    pub(crate) fn boards(&mut self) -> Dataset {
        let mut boards = Dataset::default();
        while let Some(record) = self.next() {
            boards.push(&record.board);
        }
        boards
    }
}

/// Gives each batch to `work`, on up to `threads` threads, and each result to `consume`, in bounded memory.
/// It shows progress, and at the end prints what the user should know about the file.
pub(crate) fn stream_batches<T: Send>(
    source: Source,
    rules: Rules,
    threads: usize,
    work: impl Fn(&mut Records<'_>) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let (origin, progress) = (Origin::of(&source), source.progress());
    let most_parts = source.plain_file().and(progress.total()).map_or(u64::MAX, |size| size / PART as u64 + 1);
    let threads = most_parts.min(threads as u64) as usize;
    let promotion = (!origin.generated).then_some(rules);
    let batches = |reader: &mut Reader, each: &mut dyn FnMut(T, Counts) -> Result<()>| -> Result<()> {
        loop {
            let mut records = Records { reader, promotion, bytes: 0, counts: Counts::default(), end: None };
            each(work(&mut records), records.counts)?;
            if let Some(end) = records.end {
                return Ok(end?);
            }
        }
    };
    let (mut bar, mut total) = (None, Counts::default());
    let mut take = |batch: T, counts: Counts| {
        if (total.records + counts.records) / STRIDE > total.records / STRIDE {
            let bar = bar.get_or_insert_with(|| terminal::byte_progress(progress.total().unwrap_or(0)));
            bar.set_length(progress.total().unwrap_or(progress.read()));
            bar.set_position(progress.read());
            bar.set_message(units::counted(total.records + counts.records, "position"));
        }
        total = Counts { records: total.records + counts.records, promoted: total.promoted + counts.promoted };
        consume(batch)
    };

    let parse = |part: Part| {
        let (mut reader, mut done) = (part.reader(), Vec::new());
        let end = batches(&mut reader, &mut |batch, counts| {
            done.push((batch, counts));
            Ok(())
        });
        (done, end.map(|()| reader.remarks()))
    };
    let (parts, mut remarks) = (Mutex::new((source.parts(PART), 0)), Remarks::default());
    let next_part = || {
        let (parts, count) = &mut *parts.lock().ok()?;
        let part = parts.next_part().transpose()?;
        *count += 1;
        Some((*count - 1, part))
    };
    let parsed = InOrder::new(AHEAD * threads, |_, (done, end): (Vec<(T, Counts)>, Result<Remarks>)| {
        done.into_iter().try_for_each(|(batch, counts)| take(batch, counts))?;
        end.map(|part| remarks.merge(part))
    });
    on_threads(threads, || {
        let _guard = parsed.stop_on_panic();
        while let Some((number, part)) = next_part()
            && parsed.submit(number, part.map(parse).map_err(Into::into))
        {}
    });
    parsed.finish()?;
    let mut rest = parts.into_inner().expect("a panic has been passed on").0.rest(remarks)?;
    batches(&mut rest, &mut take)?;
    drop(bar);
    report(&origin, &rest, total, rules)
}

fn report(origin: &Origin, reader: &Reader, total: Counts, rules: Rules) -> Result<()> {
    let name = &origin.name;
    reader.notes().iter().for_each(|note| terminal::note(format!("{name}: {note}")));
    reader.warning().iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
    reader.survey().map(|survey| origin.report_survey(survey)).transpose()?;
    // A file with lines of the wrong length is a set of test cases, whose extra queens are meant as faults.
    if reader.survey().is_none_or(Survey::is_regular) {
        note_promotions(name, total.promoted, total.records, rules);
    }
    Ok(())
}
