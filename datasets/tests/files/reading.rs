//! Runs the readers and writers on bytes in memory.

use std::io::{Cursor, Read};

use boardjudge_datasets::{Converter, Format, Position, ReadSettings, Record, Selection, Source};

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub(crate) const ENDING: &str = "8/8/8/3k4/8/8/4P3/4K3 b - - 7 52";

/// Everything that reading a file gave.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) records: Vec<Record>,
    /// The notes and the warning, one to a line.
    pub(crate) remarks: String,
}

impl Outcome {
    pub(crate) fn of(source: Source) -> Result<Self, String> {
        let mut reader = source.reader().map_err(|error| error.to_string())?;
        let mut records = Vec::new();
        while let Some(record) = reader.next_record().map_err(|error| error.to_string())? {
            records.push(record.clone());
        }
        Ok(Self { records, remarks: reader.notes().into_iter().chain(reader.warning()).collect::<Vec<_>>().join("\n") })
    }

    pub(crate) fn fens(&self) -> Vec<String> {
        self.records.iter().map(|record| record.position.unwrap().to_string()).collect()
    }

    pub(crate) fn boards(&self) -> Vec<String> {
        self.records.iter().map(|record| String::from_utf8_lossy(&record.board).into_owned()).collect()
    }

    pub(crate) fn lines(&self) -> Vec<u64> {
        self.records.iter().map(|record| record.line).collect()
    }
}

pub(crate) fn board(fen: &str) -> String {
    String::from_utf8(Position::from_fen(fen.as_bytes()).unwrap().board.to_vec()).unwrap()
}

pub(crate) fn settings(format: Format) -> ReadSettings {
    ReadSettings { format: Some(format), ..ReadSettings::default() }
}

pub(crate) fn read_stream(stream: impl Read + Send + 'static, settings: &ReadSettings) -> Result<Outcome, String> {
    Outcome::of(Source::from_reader(stream, "input", settings).map_err(|error| error.to_string())?)
}

pub(crate) fn read_with(bytes: impl AsRef<[u8]>, settings: &ReadSettings) -> Result<Outcome, String> {
    read_stream(Cursor::new(bytes.as_ref().to_vec()), settings)
}

#[track_caller]
pub(crate) fn read(format: Format, bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(bytes, &settings(format)).unwrap()
}

#[track_caller]
pub(crate) fn read_skipping(format: Format, bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(bytes, &ReadSettings { skip_bad: true, ..settings(format) }).unwrap()
}

#[track_caller]
pub(crate) fn refused(format: Format, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = read_with(bytes, &settings(format)).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

pub(crate) fn write(records: &[Record], format: Format, selection: Selection) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut converter = Converter::new(&mut bytes, format, selection).unwrap();
    records.iter().for_each(|record| converter.add(record).unwrap());
    converter.finish().unwrap();
    bytes
}

/// The same Latin-1 text with every line ending and in every encoding.
pub(crate) fn savings(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{FEFF}{text}");
        [
            text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
            text.trim_end_matches(['\r', '\n']).into(),
        ]
    };
    ["\n", "\r\n", "\r", "\n\r", "\r\r\n"]
        .into_iter()
        .flat_map(|ending| encodings(text.replace('\n', ending)))
        .collect()
}

/// Reads `text` as it is, after checking that no way of saving it changes a record or a line number.
#[track_caller]
pub(crate) fn read_however_saved(format: Format, text: &str) -> Outcome {
    let plain = read(format, text);
    for bytes in savings(text) {
        let saved = read(format, &bytes);
        assert_eq!((saved.boards(), saved.lines()), (plain.boards(), plain.lines()), "{}", bytes.escape_ascii());
    }
    plain
}
