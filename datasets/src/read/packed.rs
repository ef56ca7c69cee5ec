//! Reads `.p24` files.

use std::io::{BufReader, Read};

use sha2::{Digest, Sha256};

use super::{Parser, Problem, Stream};
use crate::Record;
use crate::p24::{self, RECORD, TRAILER};

pub(super) struct Packed {
    stream: BufReader<Stream>,
    /// The bytes after the last record read. Only the end of the stream shows that they are the trailer.
    held: Vec<u8>,
    digest: Sha256,
    count: u64,
}

impl Packed {
    pub(super) fn new(stream: Stream) -> Result<Self, Problem> {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        let mut header = Vec::new();
        stream.by_ref().take(RECORD as u64).read_to_end(&mut header)?;
        p24::check_header(&header).map_err(Problem::File)?;
        Ok(Self { stream, held: Vec::new(), digest: Sha256::new_with_prefix(header), count: 0 })
    }
}

impl Parser for Packed {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        let wanted = RECORD + TRAILER - self.held.len();
        self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.held)?;
        let Some((bytes, _)) = self.held.split_first_chunk().filter(|(_, rest)| rest.len() == TRAILER) else {
            p24::check_trailer(&self.held, self.count, self.digest.clone()).map_err(Problem::File)?;
            return Ok(false);
        };
        self.count += 1;
        self.digest.update(bytes);
        // With the checksum wrong no other record can be trusted either, so a bad one is not for skipping.
        let position = p24::unpack(bytes).map_err(|error| {
            Problem::File(format!("the file is corrupt at record {}: {error}; get a fresh copy", self.count))
        })?;
        record.set_position(self.count, position, &[]);
        self.held.drain(..RECORD);
        Ok(true)
    }
}
