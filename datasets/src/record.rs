//! One position read from a file, in the same form for every format.

use crate::position::{self, Position};

/// One board of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Its line in the file, or its number in a `.p24` file, counting from 1.
    pub line: u64,
    /// The board line. If the file holds board lines, this can be any bytes.
    pub board: Vec<u8>,
    /// The whole position, if the file says more than where the men stand.
    pub position: Option<Position>,
    /// The EPD operations, as written.
    pub operations: Vec<u8>,
}

impl Record {
    /// The operand of an EPD opcode such as `dm` or `id`, without its quotes.
    pub fn operand(&self, opcode: &str) -> Option<&[u8]> {
        let mut operations = position::operations(&self.operations);
        operations.find(|(name, _)| name.eq_ignore_ascii_case(opcode.as_bytes())).map(|(_, operand)| operand)
    }

    pub(crate) fn set_board(&mut self, line: u64, board: &[u8]) {
        self.line = line;
        board.clone_into(&mut self.board);
        self.position = None;
        self.operations.clear();
    }

    pub(crate) fn set_position(&mut self, line: u64, position: Position, operations: &[u8]) {
        self.set_board(line, &position.board);
        self.position = Some(position);
        self.operations.extend_from_slice(operations);
    }
}
