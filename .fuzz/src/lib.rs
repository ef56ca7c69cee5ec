//! What must hold for any bytes at all.

use std::io::Cursor;
use std::path::Path;

use boardjudge_datasets::{
    ConvertError, Converter, Dataset, Format, Position, ReadSettings, Record, Selection, Source,
};

/// The records that can be read, skipping bad ones.
pub fn read(bytes: &[u8], format: Option<Format>) -> Vec<Record> {
    let settings = ReadSettings { format, skip_bad: true, ..ReadSettings::default() };
    let mut records = Vec::new();
    if let Ok(mut reader) =
        Source::from_reader(Cursor::new(bytes.to_vec()), "input", &settings).and_then(Source::reader)
    {
        while records.len() < 10_000
            && let Ok(Some(record)) = reader.next_record()
        {
            records.push(record.clone());
        }
        reader.notes();
        reader.survey().map(|survey| (survey.notes(), survey.warning(), survey.refusal()));
    }
    records
}

/// Whatever is read keeps its order, and comes back the same from a run folder and from each format that takes it.
pub fn check(bytes: &[u8], format: Option<Format>) {
    let records = read(bytes, format);
    assert!(records.is_sorted_by_key(|record| record.line));
    let dataset = Dataset::from_lines(records.iter().map(|record| &record.board));
    assert_eq!(Dataset::from_crlf(dataset.crlf()), dataset);
    for record in records.iter().filter(|record| record.position.is_some()).take(3) {
        for format in [Format::Fen, Format::Epd, Format::Jsonl, Format::P24] {
            let mut written = Vec::new();
            let mut converter = Converter::new(&mut written, format, Selection::default()).unwrap();
            if let Err(ConvertError::Refused(_)) = converter.add(record) {
                continue;
            }
            converter.finish().unwrap();
            let kept = |record: &Record| record.position.map(|position| kept_by(format, position));
            assert_eq!(read(&written, Some(format)).iter().map(kept).collect::<Vec<_>>(), [kept(record)]);
        }
    }
}

/// For a reader that takes a path.
pub fn in_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::Builder::new().suffix(name).tempfile_in("/dev/shm").unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

fn kept_by(format: Format, position: Position) -> Position {
    match format {
        Format::Fen | Format::Jsonl => Position { repetitions: 0, ..position },
        // Rights come back spelt as KQkq, in that order.
        Format::P24 => Position { move_number: 1, castling: [0; 4], ..position },
        _ => position,
    }
}
