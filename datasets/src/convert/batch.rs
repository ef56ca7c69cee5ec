//! Encodes records apart from the converter that will write them, so that several threads can share that work.

use sha2::{Digest, Sha256};

use super::{ConvertError, encode};
use crate::{Format, Record};

/// What tells a record from others when duplicates are removed.
pub(super) type Identity = [u8; 16];

/// Some records in the bytes of a format. [`Converter::batch`](super::Converter::batch) gives an empty one.
#[derive(Clone, Debug)]
pub struct Encoded {
    pub(super) format: Format,
    dedupe: bool,
    pub(super) bytes: Vec<u8>,
    /// Where each record ends in `bytes`.
    pub(super) ends: Vec<usize>,
    /// Empty unless duplicates are to be removed.
    pub(super) identities: Vec<Identity>,
}

impl Encoded {
    pub(super) fn new(format: Format, dedupe: bool) -> Self {
        Self { format, dedupe, bytes: Vec::new(), ends: Vec::new(), identities: Vec::new() }
    }

    /// Adds a record, unless the format cannot hold it: see [`ConvertError::Refused`].
    pub fn push(&mut self, record: &Record) -> Result<(), ConvertError> {
        let state = self.encode(record).map_err(ConvertError::Refused)?;
        self.ends.push(self.bytes.len());
        if self.dedupe {
            let digest = Sha256::new_with_prefix(&record.board).chain_update(state).finalize();
            self.identities.push(std::array::from_fn(|index| digest[index]));
        }
        Ok(())
    }

    /// Also gives what, besides the board, tells this record from others in this format.
    fn encode(&mut self, record: &Record) -> Result<[u8; 6], String> {
        match self.format {
            Format::Boards => {
                self.bytes.extend_from_slice(&record.board);
                self.bytes.extend_from_slice(b"\r\n");
            }
            Format::Diagram => encode::diagram(record, &mut self.bytes)?,
            format => {
                let position = encode::position_of(record)?;
                encode::position(&position, &record.operations, format, &mut self.bytes)?;
                let [a, b, c, d] = position.castling;
                return Ok([position.black_to_move.into(), position.en_passant.unwrap_or(u8::MAX), a, b, c, d]);
            }
        }
        Ok([0; 6])
    }
}
