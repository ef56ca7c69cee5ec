use std::io::{Cursor, Write};

use boardjudge_datasets::{Format, ReadSettings, Source};
use flate2::{Compression, write::GzEncoder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::reading::*;

const XZ: &[u8] = include_bytes!("../fixtures/start.fen.xz");
const LZMA_ZIP: &[u8] = include_bytes!("../fixtures/lzma.zip");

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip(method: CompressionMethod, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Outcome, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Outcome::of(Source::open(&folder.path().join(name), &ReadSettings::default()).map_err(|error| error.to_string())?)
}

#[test]
fn the_format_inside_an_archive_is_found_by_name() {
    let members: [(&str, &[u8]); 4] =
        [("README.txt", b"hello"), ("set/a.EPD", START.as_bytes()), ("__MACOSX/set/._a.EPD", b"x"), ("a.json", b"{}")];
    for method in [CompressionMethod::STORE, CompressionMethod::DEFLATE] {
        assert_eq!(open("a.zip", zip(method, &members)).unwrap().fens(), [START]);
        assert_eq!(read_with(zip(method, &members), &ReadSettings::default()).unwrap().fens(), [START]);
    }
    let joined = [gzip(format!("{START}\n")), gzip(ENDING)].concat();
    assert_eq!(open("a.fen.GZ", &joined).unwrap().fens(), [START, ENDING]);
    assert_eq!(read(Format::Fen, &joined).fens(), [START, ENDING]);
    assert_eq!(open("a.txt.gz", gzip("8/8\n")).unwrap().boards(), ["8/8"]);
}

#[test]
fn an_unknown_extension_goes_by_content() {
    for text in [format!("# x\n{START}"), format!("n,FEN\n1,{START}"), board(START), "[Event \"\"]\n1. -- *".into()] {
        assert_eq!(open("positions.dat", text).unwrap().boards(), [board(START)]);
    }
}

#[test]
fn a_misleading_extension_is_named() {
    let cases = [
        ("a.epd", "[Event \"x\"]\n1. e4 *".to_owned(), "--from pgn"),
        ("a.csv", "[Event \"x\"]\n1. e4 *".to_owned(), "--from pgn"),
        ("a.pgn", START.to_owned(), "--from fen"),
        ("a.fen", board(START), "--from boards"),
        ("a.epd", format!("n,FEN\n1,{START}"), "--from csv"),
        ("a.p24", START.to_owned(), "not a .p24"),
        ("a.zip", START.to_owned(), "not a .zip"),
        ("a.pgn.bz2", "BZh91AY&SY".to_owned(), "truncated"),
    ];
    for (name, text, remedy) in cases {
        let message = open(name, text).unwrap_err();
        assert!(message.contains(name) && message.contains(remedy), "{message}");
    }
}

#[test]
fn a_doubtful_or_damaged_archive_is_refused() {
    let text = format!("{START}\n").repeat(400).into_bytes();
    let stored = zip(CompressionMethod::STORE, &[("a.fen", &text)]);
    let mut altered = stored.clone();
    altered[stored.iter().rposition(|&byte| byte == b'w').unwrap()] = b'b';
    let cases = [
        (zip(CompressionMethod::STORE, &[("a.fen", &text), ("b.fen", &text)]), "a.fen and b.fen"),
        (zip(CompressionMethod::STORE, &[]), "no file"),
        (zip(CompressionMethod::STORE, &[("[Content_Types].xml", b"x")]), "save it as CSV"),
        (stored[..stored.len() / 2].to_vec(), "truncated or corrupt"),
        (altered, "checksum"),
        (gzip(&text)[..60].to_vec(), "truncated or corrupt"),
        (gzip(gzip(&text)), "inside an archive"),
    ];
    for (bytes, cause) in cases {
        refused(Format::Fen, bytes, &[cause]);
    }
}

#[test]
fn a_bomb_is_refused() {
    let zeros = vec![0; 40 << 20];
    refused(Format::Boards, gzip(&zeros), &["limit"]);
    refused(Format::Boards, zip(CompressionMethod::DEFLATE, &[("boards.txt", &zeros)]), &["limit"]);
}

fn zstandard(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn joined_files_are_read_whole_and_cut_ones_are_refused() {
    let line = format!("{START}\n");
    for (name, packed) in
        [("a.fen.zst", zstandard(line.as_bytes())), ("a.fen.bz2", bzip2(line.as_bytes())), ("a.fen.xz", XZ.to_vec())]
    {
        let joined = packed.repeat(2);
        assert_eq!(open(name, &joined).unwrap().fens(), [START, START], "{name}");
        assert!(open(name, &joined[..joined.len() - 5]).unwrap_err().contains("truncated or corrupt"), "{name}");
        assert!(open(name, &line).unwrap_err().contains("already unpacked"), "{name}");
    }
}

#[test]
fn zstandard_is_unpacked_only_as_far_as_it_is_read() {
    let frame = zstandard(format!("{START}\n").repeat(100_000).as_bytes());
    let source = Source::from_reader(Cursor::new(frame.repeat(2000)), "input", &settings(Format::Fen)).unwrap();
    let (progress, mut reader) = (source.progress(), source.reader().unwrap());
    // These are past the limit that gzip has for such a ratio.
    assert!((0..400_000).all(|_| reader.next_record().unwrap().is_some()));
    assert!(progress.read() < 1000 * frame.len() as u64);
}

/// A zip whose one member is `content`, packed already by the method with this number.
fn zip_of_packed(method: u16, packed: &[u8], content: &[u8]) -> Vec<u8> {
    let mut bytes = zip(CompressionMethod::STORE, &[("a.fen", packed)]);
    let mut crc = flate2::Crc::new();
    crc.update(content);
    let listing = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for at in [8, listing + 10] {
        bytes[at..][..2].copy_from_slice(&method.to_le_bytes());
        bytes[at + 6..][..4].copy_from_slice(&crc.sum().to_le_bytes());
        bytes[at + 14..][..4].copy_from_slice(&crc.amount().to_le_bytes());
    }
    bytes
}

#[test]
fn a_zip_opens_with_every_common_method_and_any_other_is_named() {
    let line = format!("{START}\n").into_bytes();
    assert_eq!(read(Format::Fen, include_bytes!("../fixtures/deflate64.zip")).fens(), [START; 100]);
    assert_eq!(read(Format::Fen, LZMA_ZIP).fens(), [START; 100]);
    for (method, packed) in [(12, bzip2(&line)), (93, zstandard(&line)), (95, XZ.to_vec())] {
        assert_eq!(read(Format::Fen, zip_of_packed(method, &packed, &line)).fens(), [START], "{method}");
        refused(Format::Fen, zip_of_packed(method, &packed, b"other"), &["checksum"]);
    }
    refused(Format::Fen, zip_of_packed(98, b"?", &line), &["method PPMd is", "unpack it first"]);
    refused(Format::Fen, zip_of_packed(77, b"?", &line), &["method 77 is"]);
}

#[test]
fn a_window_over_the_memory_limit_is_refused() {
    // A frame that asks for 256 MiB, and has one raw block of one byte.
    let zstandard = [0x28, 0xB5, 0x2F, 0xFD, 0, (28 - 10) << 3, 9, 0, 0, b'x'].to_vec();
    // The first block's header has the code of its window, and ends with a checksum. The code 32 is 256 MiB.
    let mut xz = XZ.to_vec();
    let header = &mut xz[12..][..4 * (usize::from(XZ[12]) + 1)];
    let filter = header.windows(2).position(|window| window == [0x21, 1]).unwrap();
    header[filter + 2] = 32;
    let (fields, checksum) = header.split_last_chunk_mut().unwrap();
    let mut crc = flate2::Crc::new();
    crc.update(fields);
    *checksum = crc.sum().to_le_bytes();
    // After the member's header and its name come five bytes, and then the size of the window.
    let mut lzma = LZMA_ZIP.to_vec();
    lzma[30 + "a.fen".len() + 5..][..4].copy_from_slice(&(256_u32 << 20).to_le_bytes());
    for bytes in [zip_of_packed(93, &zstandard, b"x"), zip_of_packed(95, &xz, b"x"), zstandard, xz, lzma] {
        refused(Format::Fen, bytes, &["more memory than the limit of 128 MiB; unpack it first"]);
    }
}
