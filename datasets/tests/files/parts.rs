//! A file read in parts must give just what one reader gives.

use std::io::Cursor;

use boardjudge_datasets::{Format, ReadError, ReadSettings, Reader, Record, Remarks, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::reading::*;

/// The records, and then the remarks or the error.
type Reading = (Vec<Record>, String);

/// Also gives the number of parts. With no `size`, the file is not cut.
fn read_in_parts(text: &str, settings: &ReadSettings, size: Option<usize>) -> (Reading, usize) {
    let (mut records, mut count) = (Vec::new(), 0);
    let mut drain = |mut reader: Reader| {
        while let Some(record) = reader.next_record()? {
            records.push(record.clone());
        }
        Ok::<_, ReadError>(reader)
    };
    let mut read = || {
        let source = Source::from_reader(Cursor::new(text.to_owned()), "input", settings)?;
        let Some(size) = size else { return drain(source.reader()?) };
        let (mut parts, mut remarks) = (source.parts(size), Remarks::default());
        while let Some(part) = parts.next_part()? {
            count += 1;
            remarks.merge(drain(part.reader())?.remarks());
        }
        drain(parts.rest(remarks)?)
    };
    let end = read().map_or_else(|error| error.to_string(), |last| format!("{:?}", (last.notes(), last.warning())));
    ((records, end), count)
}

#[track_caller]
fn same_in_parts(format: Format, text: &str, size: usize) -> usize {
    let counts = [false, true].map(|skip_bad| {
        let settings = ReadSettings { skip_bad, ..settings(format) };
        let (reading, count) = read_in_parts(text, &settings, Some(size));
        assert!(reading == read_in_parts(text, &settings, None).0, "size {size}: {:?}", &text[..text.len().min(999)]);
        count
    });
    counts[1]
}

#[test]
fn ordinary_files_are_cut_however_their_lines_end() {
    let files = [
        (Format::Pgn, "[Event \"a\"]\n\n1. e4 { [%clk 0:01] } e5 (1... c5) 1-0\n\n".to_owned()),
        (Format::Pgn, format!("[FEN \"{ENDING}\"]\n\n*\n")),
        (Format::Pgn, "1. e4 e5 1/2-1/2\n".to_owned()),
        (Format::Epd, format!("{START}\n\n")),
        (Format::Jsonl, format!("{{\"fen\": \"{START}\"}}\n")),
    ];
    for (format, record) in files {
        for ending in ["\n", "\r\n", "\r", "\n\r", "\r\r\n"] {
            let text = format!("\u{FEFF}{}", record.repeat(50).replace('\n', ending));
            assert!(same_in_parts(format, &text, 100) >= 7, "{record:?} {ending:?}");
        }
    }
}

#[test]
fn what_cannot_be_cut_is_left_for_the_rest() {
    let text = format!("{START}\n{START}\n{}\n{ENDING}\n", "8".repeat(3 << 20));
    assert_eq!(same_in_parts(Format::Epd, &text, 1000), 1);
    assert_eq!(same_in_parts(Format::Csv, &format!("{START}\n").repeat(50), 100), 0);
}

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let gaps = prop::sample::select(&["\n", "\n", "\n", " ", " ", "\r\n", "\r", "\n\n"][..]);
    let pairs = prop::collection::vec((prop::sample::select(pieces), gaps), 1..40);
    pairs.prop_map(|pairs| pairs.into_iter().flat_map(|(piece, gap)| [piece, gap]).collect())
}

#[rustfmt::skip]
const PGN: &[&str] = &[
    "[Event \"a\"]", "[Site \"}\"]", "[Variant \"Atomic\"]", "[Result \"0-0\"]", "[FEN \"8/8/8/8/8/8/8/K6k\"]",
    "[FEN \"8\"]", "[A \"b", "\"]", "1. e4 e5 *\n", "1-0\n", "*\n", "1. e4", "e5", "0-0", "{", "}", "(", ")", ";", "%",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn no_jumble_of_pgn_shows_a_cut(text in text_of(PGN), size in 1..40_usize) {
        same_in_parts(Format::Pgn, &text, size);
    }

    #[test]
    fn no_jumble_of_fen_shows_a_cut(text in text_of(&[START, ENDING, "#", "8/8", ""]), size in 1..200_usize) {
        same_in_parts(Format::Fen, &text, size);
    }
}
