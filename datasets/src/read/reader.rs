//! Runs the parser of a file's format, and stops at bad records or skips them.

use super::scanner::Scanner;
use super::{Parser, Problem, ReadError, Remarks, Stream, boards, diagram, epd, jsonl, packed, pgn, table};
use crate::lines::Survey;
use crate::{Format, Record};

/// What the user may say about how a file is to be read.
#[derive(Clone, Debug, Default)]
pub struct ReadSettings {
    /// The format, whatever the extension and content suggest.
    pub format: Option<Format>,
    /// The column of a table, by its header or its number from 1, or the key in JSON Lines.
    pub column: Option<String>,
    /// Whether to count a record that cannot be read and go on, instead of failing.
    pub skip_bad: bool,
}

/// The records of a file, one at a time and in bounded memory.
pub struct Reader {
    name: String,
    parser: Box<dyn Parser>,
    record: Record,
    skip_bad: bool,
    remarks: Remarks,
    /// A part of a file may have no record. A whole file must have one.
    ends_file: bool,
}

/// Makes the parser of a format that can be read from the start of any record.
pub(super) type PartParser = fn(Scanner, &ReadSettings) -> Box<dyn Parser>;

pub(super) fn part_parser(format: Format) -> Option<PartParser> {
    match format {
        Format::Fen | Format::Epd => Some(|scanner, _| Box::new(epd::Epd(scanner))),
        Format::Jsonl => Some(|scanner, settings| Box::new(jsonl::JsonLines::new(scanner, settings.column.as_deref()))),
        Format::Pgn => Some(|scanner, _| Box::new(pgn::Pgn::new(scanner))),
        Format::Boards | Format::Diagram | Format::Csv | Format::Tsv | Format::P24 => None,
    }
}

impl Reader {
    pub(super) fn new(
        name: String,
        format: Format,
        stream: Stream,
        settings: &ReadSettings,
    ) -> Result<Self, ReadError> {
        let parser = || -> Result<Box<dyn Parser>, Problem> {
            Ok(match (format, part_parser(format)) {
                (_, Some(parser)) => parser(Scanner::new(stream)?, settings),
                (Format::Diagram, _) => Box::new(diagram::Diagrams::new(stream)?),
                (Format::Csv | Format::Tsv, _) => Box::new(table::Table::new(stream, settings.column.as_deref())?),
                (Format::P24, _) => Box::new(packed::Packed::new(stream)?),
                _ => Box::new(boards::Boards::new(stream)?),
            })
        };
        let parser = parser().map_err(|problem| ReadError::new(&name, problem))?;
        Ok(Self::of_part(name, parser, settings).after(Remarks::default()))
    }

    pub(super) fn of_part(name: String, parser: Box<dyn Parser>, settings: &ReadSettings) -> Self {
        let (record, remarks) = Default::default();
        Self { name, parser, record, skip_bad: settings.skip_bad, remarks, ends_file: false }
    }

    /// Makes this the reader of a file's last part.
    pub(super) fn after(self, earlier: Remarks) -> Self {
        Self { remarks: earlier, ends_file: true, ..self }
    }

    /// The next record. A file that ends without having had any is an error.
    pub fn next_record(&mut self) -> Result<Option<&Record>, ReadError> {
        loop {
            match self.parser.advance(&mut self.record) {
                Ok(true) => {
                    self.remarks.records += 1;
                    return Ok(Some(&self.record));
                }
                Ok(false) if self.remarks.records > 0 || !self.ends_file => return Ok(None),
                Ok(false) => {
                    let reasons: String =
                        self.notes().iter().chain(&self.warning()).map(|reason| format!("; {reason}")).collect();
                    return Err(ReadError(format!("{} holds no positions{reasons}", self.name)));
                }
                Err(Problem::Record { line, cause }) if self.skip_bad => self.remarks.add_skipped(line, &cause),
                Err(problem) => return Err(ReadError::new(&self.name, problem)),
            }
        }
    }

    /// Whether the last record was a position of a game that has more moves.
    pub fn game_goes_on(&self) -> bool {
        self.parser.game_goes_on()
    }

    /// What was passed over on purpose: title rows, games of other variants, and the like.
    pub fn notes(&self) -> Vec<String> {
        [self.parser.notes(), self.remarks().notes()].concat()
    }

    /// How many bad records were skipped, with the first as an example.
    pub fn warning(&self) -> Option<String> {
        self.remarks.warning()
    }

    /// What has been counted so far, for [`Parts::rest`](super::Parts::rest).
    pub fn remarks(&self) -> Remarks {
        let mut remarks = self.remarks.clone();
        remarks.merge(self.parser.remarks());
        remarks
    }

    /// What the lines looked like, if the file holds board lines.
    pub fn survey(&self) -> Option<&Survey> {
        self.parser.survey()
    }
}
