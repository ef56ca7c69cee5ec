//! Reads files of board lines.

use std::io;

use super::{Parser, Problem, Stream};
use crate::Record;
use crate::lines::{self, Blocks, Survey};

pub(super) struct Boards {
    blocks: Blocks<'static>,
    buffer: Vec<u8>,
    /// The part of `buffer` that is still to be split.
    unread: std::ops::Range<usize>,
    survey: Survey,
}

impl Boards {
    pub(super) fn new(stream: Stream) -> io::Result<Self> {
        Ok(Self { blocks: Blocks::new(stream)?, buffer: Vec::new(), unread: 0..0, survey: Survey::default() })
    }
}

impl Parser for Boards {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        if self.unread.is_empty() {
            let Some(block) = self.blocks.next(&mut self.buffer)? else { return Ok(false) };
            self.unread = 0..block.len();
        }
        let (line, rest) = self.blocks.ending().split_first(&self.buffer[self.unread.clone()]);
        self.unread.start = self.unread.end - rest.len();
        self.survey.see(line);
        record.set_board(self.survey.lines(), lines::cut(line));
        Ok(true)
    }

    fn survey(&self) -> Option<&Survey> {
        Some(&self.survey)
    }
}
