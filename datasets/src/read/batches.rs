//! Streams the records of a file in batches. Several threads parse and work on them; the results come in file order.

use std::sync::Mutex;

use boardjudge_solvers::Rules;

use super::{Part, ReadError, Reader, Remarks, Source};
use crate::lines::Survey;
use crate::parallel::{InOrder, on_threads};
use crate::summary::invalid_only_by_promotion;
use crate::{Dataset, Record};

/// The bytes of a file that a thread takes at once. They and their positions stay in a core's own cache.
const PART: usize = 1 << 16;
/// A batch ends once its records hold this many bytes.
const BATCH: usize = 1 << 18;
/// How many parts each thread may finish while it waits for an earlier one. This bounds the memory.
const AHEAD: usize = 4;
/// How many records pass between two reports of progress.
const STRIDE: u64 = 1 << 14;

/// How a whole file is read.
pub struct Streaming<'a> {
    /// The most threads to use.
    pub threads: usize,
    /// The rules under which to count the boards that are invalid only by promotion, if they are to be counted.
    pub promotion: Option<Rules>,
    /// Told now and then how many bytes of the file and how many records have been read.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// What the user should know about a file that has been read.
#[derive(Default)]
pub struct Findings {
    /// How many records it has.
    pub records: u64,
    /// How many boards are invalid only because the rules know no promotion.
    pub promoted: u64,
    /// As [`Reader::notes`].
    pub notes: Vec<String>,
    /// As [`Reader::warning`].
    pub warning: Option<String>,
    /// As [`Reader::survey`].
    pub survey: Option<Survey>,
}

/// The records of one batch.
pub struct Records<'a> {
    reader: &'a mut Reader,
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
    pub fn next_record(&mut self) -> Option<&Record> {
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
    pub fn boards(&mut self) -> Dataset {
        let mut boards = Dataset::default();
        while let Some(record) = self.next_record() {
            boards.push(&record.board);
        }
        boards
    }
}

impl Source {
    /// Gives each batch to `work`, on several threads, and each result to `consume`, in bounded memory.
    pub fn batches<T: Send, E: From<ReadError> + Send>(
        self,
        streaming: &Streaming,
        work: impl Fn(&mut Records<'_>) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<Findings, E> {
        let progress = self.progress();
        let most_parts = self.plain_file().and(progress.total()).map_or(u64::MAX, |size| size / PART as u64 + 1);
        let threads = most_parts.min(streaming.threads as u64) as usize;
        let promotion = streaming.promotion;
        let batches = |reader: &mut Reader, each: &mut dyn FnMut(T, Counts) -> Result<(), E>| -> Result<(), E> {
            loop {
                let mut records = Records { reader, promotion, bytes: 0, counts: Counts::default(), end: None };
                each(work(&mut records), records.counts)?;
                if let Some(end) = records.end {
                    return Ok(end?);
                }
            }
        };
        let mut total = Counts::default();
        let mut take = |batch: T, counts: Counts| {
            if (total.records + counts.records) / STRIDE > total.records / STRIDE {
                (streaming.progress)(progress.read(), total.records + counts.records);
            }
            total.records += counts.records;
            total.promoted += counts.promoted;
            consume(batch)
        };

        let parse = |part: Part| {
            let mut reader = part.reader();
            let mut done = Vec::new();
            let end = batches(&mut reader, &mut |batch, counts| {
                done.push((batch, counts));
                Ok(())
            });
            (done, end.map(|()| reader.remarks()))
        };
        let parts = Mutex::new((self.parts(PART), 0));
        let next_part = || {
            let (parts, count) = &mut *parts.lock().ok()?;
            let part = parts.next_part().transpose()?;
            *count += 1;
            Some((*count - 1, part))
        };
        let mut remarks = Remarks::default();
        let parsed = InOrder::new(AHEAD * threads, |_, (done, end): (Vec<(T, Counts)>, Result<Remarks, E>)| {
            done.into_iter().try_for_each(|(batch, counts)| take(batch, counts))?;
            end.map(|part| remarks.merge(part))
        });
        on_threads(threads, || {
            let _guard = parsed.stop_on_panic();
            while let Some((number, part)) = next_part()
                && parsed.submit(number, part.map(parse).map_err(E::from))
            {}
        });
        parsed.finish()?;
        let mut rest = parts.into_inner().expect("a panic has been passed on").0.rest(remarks)?;
        batches(&mut rest, &mut take)?;
        let Counts { records, promoted } = total;
        Ok(Findings { records, promoted, notes: rest.notes(), warning: rest.warning(), survey: rest.survey().cloned() })
    }
}
