//! Runs the parser of a file's format, and stops at bad records or skips them.

use super::{Parser, Problem, ReadError, Stream, boards, diagram, epd, packed, pgn, table};
use crate::lines::Survey;
use crate::{Format, Record};

/// What the user may say about how a file is to be read.
#[derive(Clone, Debug, Default)]
pub struct ReadSettings {
    /// The format, whatever the extension and content suggest.
    pub format: Option<Format>,
    /// The column of a table, by its header or its number from 1.
    pub column: Option<String>,
    /// Whether to count a record that cannot be read and go on, instead of failing.
    pub skip_bad: bool,
}

/// The records of a file, one at a time and in bounded memory.
pub struct Reader {
    name: String,
    parser: Box<dyn Parser>,
    record: Record,
    records: u64,
    skip_bad: bool,
    skipped: u64,
    first_skipped: String,
}

impl Reader {
    pub(super) fn new(
        name: String,
        format: Format,
        stream: Stream,
        settings: &ReadSettings,
    ) -> Result<Self, ReadError> {
        let parser = || -> Result<Box<dyn Parser>, Problem> {
            Ok(match format {
                Format::Boards => Box::new(boards::Boards::new(stream)?),
                Format::Fen | Format::Epd => Box::new(epd::Epd::new(stream)?),
                Format::Diagram => Box::new(diagram::Diagrams::new(stream)?),
                Format::Csv | Format::Tsv => Box::new(table::Table::new(stream, settings.column.as_deref())?),
                Format::Pgn => Box::new(pgn::Pgn::new(stream)?),
                Format::P24 => Box::new(packed::Packed::new(stream)?),
            })
        };
        let parser = parser().map_err(|problem| ReadError::new(&name, problem))?;
        let (record, first_skipped) = Default::default();
        Ok(Self { name, parser, record, records: 0, skip_bad: settings.skip_bad, skipped: 0, first_skipped })
    }

    /// The next record. A file that ends without having had any is an error.
    pub fn next_record(&mut self) -> Result<Option<&Record>, ReadError> {
        loop {
            match self.parser.advance(&mut self.record) {
                Ok(true) => {
                    self.records += 1;
                    return Ok(Some(&self.record));
                }
                Ok(false) if self.records > 0 => return Ok(None),
                Ok(false) => {
                    let reasons: String =
                        self.notes().iter().chain(&self.warning()).map(|reason| format!("; {reason}")).collect();
                    return Err(ReadError(format!("{} holds no positions{reasons}", self.name)));
                }
                Err(Problem::Record { line, cause }) if self.skip_bad => {
                    if self.skipped == 0 {
                        self.first_skipped = format!("line {line}: {cause}");
                    }
                    self.skipped += 1;
                }
                Err(problem) => return Err(ReadError::new(&self.name, problem)),
            }
        }
    }

    /// What was passed over on purpose: title rows, games of other variants, and the like.
    pub fn notes(&self) -> Vec<String> {
        self.parser.notes()
    }

    /// How many bad records were skipped, with the first as an example.
    pub fn warning(&self) -> Option<String> {
        let records = crate::text::counted(self.skipped, "bad record");
        (self.skipped > 0).then(|| format!("skipped {records}, the first at {}", self.first_skipped))
    }

    /// What the lines looked like, if the file holds board lines.
    pub fn survey(&self) -> Option<&Survey> {
        self.parser.survey()
    }
}
