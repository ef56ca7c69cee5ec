#![no_main]

use std::io::Cursor;

use boardjudge_datasets::{Format, ReadError, ReadSettings, Reader, Record, Remarks, Source};

/// Reads the file in parts of `size`, or else whole. Gives the notes and the warning.
fn read(source: Source, size: Option<usize>, records: &mut Vec<Record>) -> Result<String, ReadError> {
    let mut drain = |mut reader: Reader| {
        while let Some(record) = reader.next_record()? {
            records.push(record.clone());
        }
        Ok::<_, ReadError>(reader)
    };
    let last = match size {
        None => drain(source.reader()?)?,
        Some(size) => {
            let (mut parts, mut remarks) = (source.parts(size), Remarks::default());
            while let Some(part) = parts.next_part()? {
                remarks.merge(drain(part.reader())?.remarks());
            }
            drain(parts.rest(remarks)?)?
        }
    };
    Ok(format!("{:?} {:?}", last.notes(), last.warning()))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Where a damaged archive stops being readable depends on the size of the reads.
    if !matches!(boardjudge_datasets::unpacked(bytes, "input", 0), Ok(None)) {
        return;
    }
    for (format, skip_bad) in [(Format::Pgn, true), (Format::Pgn, false), (Format::Epd, true)] {
        let outcome = |size| {
            let (settings, mut records) = (ReadSettings { format: Some(format), skip_bad, column: None }, Vec::new());
            let source = Source::from_reader(Cursor::new(bytes.to_vec()), "input", &settings);
            let end = source.and_then(|source| read(source, size, &mut records));
            (end.map_err(|error| error.to_string()), records)
        };
        assert_eq!(outcome(Some(1 + bytes.len() % 16)), outcome(None));
    }
});
