//! Writes records in another format, optionally sampled, shuffled and without duplicates.

mod encode;

use std::collections::HashSet;
use std::io::{self, Write};

use sha2::{Digest, Sha256};

use crate::random::Random;
use crate::{Dataset, Format, Record, p24};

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
#[non_exhaustive]
pub enum ConvertError {
    /// The format cannot hold this record, for the reason given. Later records can still be added.
    #[error("{0}")]
    Refused(String),
    /// Positions make no games.
    #[error("PGN cannot be written; choose boards, fen, epd, diagram, csv, tsv or p24")]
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
#[non_exhaustive]
pub struct Converted {
    /// Records written.
    pub written: u64,
    /// Records left out as duplicates.
    pub duplicates: u64,
}

/// Streams records to a writer. Only a sample, a shuffle and the digests of distinct records take memory.
pub struct Converter<W> {
    out: W,
    format: Format,
    selection: Selection,
    random: Random,
    seen: HashSet<[u8; 16]>,
    /// Records that wait for the end, each with its place in the input.
    held: Vec<(u64, Box<[u8]>)>,
    offered: u64,
    bytes: Vec<u8>,
    digest: Sha256,
    done: Converted,
}

impl<W: Write> Converter<W> {
    /// Starts a file.
    pub fn new(out: W, format: Format, selection: Selection) -> Result<Self, ConvertError> {
        if format == Format::Pgn {
            return Err(ConvertError::Pgn);
        }
        let (seen, held, bytes, digest, done) = Default::default();
        let random = Random::new(selection.seed, 0);
        Ok(Self { out, format, selection, random, seen, held, offered: 0, bytes, digest, done })
    }

    /// Offers the next record.
    pub fn add(&mut self, record: &Record) -> Result<(), ConvertError> {
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.clear();
        let state = self.encode(record, &mut bytes).map_err(ConvertError::Refused)?;
        if self.selection.dedupe && !self.is_new(&record.board, state) {
            self.done.duplicates += 1;
        } else if self.selection.shuffle || self.selection.sample.is_some() {
            self.hold(&bytes);
        } else {
            self.write(&bytes)?;
        }
        self.bytes = bytes;
        if self.held.len().max(self.seen.len()) > Dataset::MOST_LINES {
            return Err(ConvertError::TooMany);
        }
        Ok(())
    }

    /// Also gives what, besides the board, tells this record from others in this format.
    fn encode(&self, record: &Record, bytes: &mut Vec<u8>) -> Result<[u8; 6], String> {
        match self.format {
            Format::Boards => {
                bytes.extend_from_slice(&record.board);
                bytes.extend_from_slice(b"\r\n");
            }
            Format::Diagram => encode::diagram(record, bytes)?,
            format => {
                let position = encode::position_of(record)?;
                encode::position(&position, &record.operations, format, bytes)?;
                let [a, b, c, d] = position.castling;
                return Ok([position.black_to_move.into(), position.en_passant.unwrap_or(u8::MAX), a, b, c, d]);
            }
        }
        Ok([0; 6])
    }

    fn is_new(&mut self, board: &[u8], state: [u8; 6]) -> bool {
        let digest = Sha256::new_with_prefix(board).chain_update(state).finalize();
        self.seen.insert(std::array::from_fn(|index| digest[index]))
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

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.done.written == 0 {
            self.write_header()?;
        }
        self.done.written += 1;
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
        held.iter().try_for_each(|(_, bytes)| self.write(bytes))?;
        if self.format == Format::P24 && self.done.written > 0 {
            self.out.write_all(&p24::trailer(self.done.written, self.digest))?;
        }
        self.out.flush()?;
        Ok(self.done)
    }
}
