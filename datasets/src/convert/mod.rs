//! Writes records in another format, optionally sampled, shuffled and without duplicates.

mod batch;
mod encode;

use std::collections::HashSet;
use std::io::{self, Write};

use sha2::{Digest, Sha256};

use crate::random::Random;
use crate::{Dataset, Format, Record, p24};
use batch::Identity;
pub use batch::{Encoded, Intake};

/// Which records are written, and in what order. By default, all as they come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// Keep only the first of the records that differ in nothing written but counters and operations.
    pub dedupe: bool,
    /// Keep this many, each being as likely as any other.
    pub sample: Option<u64>,
    /// Write them in random order.
    pub shuffle: bool,
    /// The seed of the sample and the order.
    pub seed: u64,
}

/// Why a conversion cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum ConvertError {
    /// The format cannot hold this record, for the reason given. Later records can still be added.
    #[error("{0}")]
    Refused(String),
    /// Positions make no games.
    #[error("PGN cannot be written; choose boards, fen, epd, diagram, csv, tsv, jsonl or p24")]
    Pgn,
    /// The selection needs too much memory.
    #[error("more than the limit of {} positions would be held in memory; take a --sample first", Dataset::MOST_LINES)]
    TooMany,
    /// The output failed.
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// What a conversion did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Converted {
    /// Records written.
    pub written: u64,
    /// Records left out as duplicates.
    pub duplicates: u64,
}

/// Streams records to a writer. Only a sample, a shuffle and the digests of distinct records take memory.
pub struct Converter<'a> {
    out: &'a mut (dyn Write + Send),
    format: Format,
    selection: Selection,
    random: Random,
    seen: HashSet<Identity>,
    /// Records that wait for the end, each with its place in the input.
    held: Vec<(u64, Box<[u8]>)>,
    offered: u64,
    digest: Sha256,
    done: Converted,
}

impl<'a> Converter<'a> {
    /// Starts a file.
    pub fn new(out: &'a mut (dyn Write + Send), format: Format, selection: Selection) -> Result<Self, ConvertError> {
        if format == Format::Pgn {
            return Err(ConvertError::Pgn);
        }
        let (seen, held, digest, done) = Default::default();
        let random = Random::new(selection.seed, 0);
        Ok(Self { out, format, selection, random, seen, held, offered: 0, digest, done })
    }

    /// Offers the next record.
    pub fn add(&mut self, record: &Record) -> Result<(), ConvertError> {
        let mut batch = self.batch();
        batch.push(record)?;
        self.append(&batch)
    }

    /// An empty batch for [`Converter::append`].
    pub fn batch(&self) -> Encoded {
        Encoded::new(self.format, self.selection.dedupe)
    }

    /// Offers the next records, with the same result as adding each in turn.
    ///
    /// # Panics
    ///
    /// If the batch was made for another format.
    pub fn append(&mut self, batch: &Encoded) -> Result<(), ConvertError> {
        assert_eq!(batch.format, self.format, "the batch is from another converter");
        let holds = self.selection.shuffle || self.selection.sample.is_some();
        if !holds && !self.selection.dedupe && !batch.ends.is_empty() {
            return Ok(self.write(&batch.bytes, batch.ends.len())?);
        }
        let mut start = 0;
        for (index, &end) in batch.ends.iter().enumerate() {
            let bytes = &batch.bytes[std::mem::replace(&mut start, end)..end];
            if batch.identities.get(index).is_some_and(|&identity| !self.seen.insert(identity)) {
                self.done.duplicates += 1;
            } else if holds {
                self.hold(bytes);
            } else {
                self.write(bytes, 1)?;
            }
            if self.held.len().max(self.seen.len()) > Dataset::MOST_LINES {
                return Err(ConvertError::TooMany);
            }
        }
        Ok(())
    }

    /// Reservoir sampling, so that the size of the input need not be known.
    fn hold(&mut self, bytes: &[u8]) {
        let place = self.offered;
        self.offered += 1;
        if self.selection.sample.is_none_or(|size| place < size) {
            self.held.push((place, bytes.into()));
        } else if let Some(slot) = self.held.get_mut(self.random.below_wide(self.offered) as usize) {
            *slot = (place, bytes.into());
        }
    }

    fn write(&mut self, bytes: &[u8], records: usize) -> io::Result<()> {
        if self.done.written == 0 {
            self.write_header()?;
        }
        self.done.written += records as u64;
        if self.format == Format::P24 {
            self.digest.update(bytes);
        }
        self.out.write_all(bytes)
    }

    fn write_header(&mut self) -> io::Result<()> {
        match self.format {
            Format::P24 => {
                self.digest.update(p24::header());
                self.out.write_all(&p24::header())
            }
            Format::Csv | Format::Tsv => self.out.write_all(b"FEN\n"),
            _ => Ok(()),
        }
    }

    /// Writes what was held back, and ends the file. With no record, nothing at all has been written.
    pub fn finish(mut self) -> Result<Converted, ConvertError> {
        let mut held = std::mem::take(&mut self.held);
        held.sort_unstable_by_key(|&(place, _)| place);
        if self.selection.shuffle {
            self.random.shuffle(&mut held);
        }
        held.iter().try_for_each(|(_, bytes)| self.write(bytes, 1))?;
        if self.format == Format::P24 && self.done.written > 0 {
            self.out.write_all(&p24::trailer(self.done.written, self.digest))?;
        }
        self.out.flush()?;
        Ok(self.done)
    }
}
