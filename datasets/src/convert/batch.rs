//! Encodes records apart from the converter that will write them, so that several threads can share that work.

use sha2::{Digest, Sha256};

use super::{ConvertError, encode};
use crate::{Format, Record, Records};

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

/// What happened to the records on their way to a converter.
#[derive(Default)]
pub struct Intake {
    /// Records read.
    pub read: u64,
    /// Records that the format cannot hold.
    pub refused: u64,
    /// The first of those, with the reason.
    pub first_refused: Option<(Record, String)>,
    /// Whether any record was a board with no side to move.
    pub bare_boards: bool,
}

impl Intake {
    /// Adds the counts of later records.
    pub fn merge(&mut self, later: Self) {
        self.read += later.read;
        self.refused += later.refused;
        self.first_refused = self.first_refused.take().or(later.first_refused);
        self.bare_boards |= later.bare_boards;
    }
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

    /// Adds a batch of records. It stops at the first that the format cannot hold, unless `skip_refused` is set.
    pub fn take(&mut self, records: &mut Records<'_>, skip_refused: bool) -> Intake {
        let mut intake = Intake::default();
        while let Some(record) = records.next_record() {
            intake.read += 1;
            intake.bare_boards |= record.position.is_none();
            if let Err(reason) = self.push(record) {
                intake.refused += 1;
                intake.first_refused.get_or_insert_with(|| (record.clone(), reason.to_string()));
                if !skip_refused {
                    break;
                }
            }
        }
        intake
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
