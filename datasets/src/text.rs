//! Decodes text files, whatever their encoding (UTF-8, UTF-16, Latin-1) and line ending, and quotes text in messages.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::lines::Ending;

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Decodes a small file. The mark is dropped, and every line ending becomes LF.
pub fn decode(bytes: &[u8]) -> String {
    let mut plain = Vec::with_capacity(bytes.len());
    without_mark(bytes).read_to_end(&mut plain).expect("a slice can always be read");
    let text = utf8_or_latin1(&plain);
    let pair = if Ending::detect(&plain) == Some(Ending::LfCr) { "\n\r" } else { "\r\n" };
    // CR CR LF is what a Windows program writes when it prints "\r\n" in text mode.
    text.replace("\r\r\n", "\n").replace(pair, "\n").replace('\r', "\n")
}

/// Whether a file that starts with these bytes has a UTF-8 or UTF-16 byte-order mark.
pub fn has_mark(head: &[u8]) -> bool {
    matches!(head, [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

pub(crate) fn is_unmarked_utf16(head: &[u8]) -> bool {
    matches!(head, [0, 1..=255, 0, ..] | [1..=127, 0, _, 0, ..])
}

pub(crate) fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
}

/// A line without the spaces round it, the byte-order mark of a joined file, or the Ctrl-Z that ends a DOS file.
pub(crate) fn trimmed(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix(UTF8_MARK).unwrap_or(line);
    line.strip_suffix(b"\x1A").unwrap_or(line).trim_ascii()
}

pub(crate) fn unquoted(text: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = text { inner } else { text }
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn passed_over(count: u64, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("passed over {}", counted(count, noun)))
}

pub(crate) fn kept_bad(count: u64, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("kept {} of the wrong length or characters, with the verdict I", counted(count, noun)))
}

/// The start of some text, in quotes, for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if bytes.len() > SHOWN { "..." } else { "" };
    format!("\"{}{more}\"", utf8_or_latin1(&bytes[..bytes.len().min(SHOWN)]).escape_debug())
}

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8. Other bytes pass unchanged.
pub(crate) fn without_mark<'a>(reader: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    // The decoder drops part of a last, broken character if it is asked for fewer than four bytes.
    Box::new(BufReader::with_capacity(16, decoder))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn a_file_that_ends_inside_a_character_reads_the_same_byte_by_byte() {
        let (mut reader, mut byte, mut text) = (without_mark(&b"\xFF\xFEa\0b"[..]), [0], Vec::new());
        while reader.read(&mut byte).unwrap() == 1 {
            text.extend(byte);
        }
        assert_eq!(text, "a\u{FFFD}".as_bytes());
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "caf\u{E9}\nb\n";
        assert_eq!(decode(text.as_bytes()), text);
        assert_eq!(decode(format!("\u{FEFF}{text}").as_bytes()), text);
        assert_eq!(decode(b"caf\xE9\nb\n"), text);
        assert_eq!(decode(&utf16(text, u16::to_le_bytes)), text);
        assert_eq!(decode(&utf16(text, u16::to_be_bytes)), text);
    }

    #[test]
    fn every_line_ending_becomes_lf() {
        for ending in ["\n", "\r\n", "\r", "\n\r", "\r\r\n"] {
            assert_eq!(decode("a\n\nb\n".replace('\n', ending).as_bytes()), "a\n\nb\n", "{ending:?}");
        }
    }

    #[test]
    fn surrogate_pairs_survive_the_edge_of_a_buffer() {
        for lead in ["", "a"] {
            let text = lead.to_owned() + &"\u{1FA00}".repeat(40_000);
            assert_eq!(decode(&utf16(&text, u16::to_le_bytes)), text);
        }
    }

    #[test]
    fn half_a_utf16_unit_is_not_dropped() {
        assert_eq!(decode(b"\xFF\xFEa\0b"), "a\u{FFFD}");
    }
}
