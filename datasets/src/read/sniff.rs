//! Chooses a file's format by its extension, and checks that the content agrees.

use std::path::Path;

use super::Problem;
use crate::position::{Position, is_board, resembles_board};
use crate::{Format, p24, text};

/// A stream, which has no `path`, holds board lines.
pub(super) fn format(head: &[u8], path: Option<&Path>) -> Result<Format, Problem> {
    use Format::{Boards, Csv, Epd, Fen, Jsonl, P24, Pgn, Tsv};
    let named = path.map_or(Some(Boards), Format::of_path);
    match (named, content(head)) {
        (None | Some(Boards), Some(P24)) => Ok(P24),
        (named, None) if named != Some(P24) && is_binary(head) => Err(Problem::File(
            "it is a binary file, and .p24 is the only binary format that is read; export its positions as FEN or PGN"
                .to_owned(),
        )),
        (None, seen) => Ok(seen.unwrap_or(Boards)),
        // A list of FENs or boards is a table of one column.
        (Some(named @ (Fen | Epd)), Some(seen @ (Boards | Csv | Jsonl | Pgn | P24)))
        | (Some(named @ Pgn), Some(seen @ (Boards | Fen | Csv | Jsonl | P24)))
        | (Some(named @ Jsonl), Some(seen @ (Boards | Fen | Pgn | P24)))
        | (Some(named @ (Csv | Tsv)), Some(seen @ (Jsonl | Pgn | P24))) => Err(Problem::File(format!(
            "its extension says {named}, but its content looks like {seen}; add --from {seen}, or rename it"
        ))),
        (Some(named), _) => Ok(named),
    }
}

/// Text has next to no control characters. The bad lines of a board file may have some, but still resemble boards.
fn is_binary(head: &[u8]) -> bool {
    let text = text::decode(head);
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    32 * controls > text.len()
        && !text::is_unmarked_utf16(head)
        && !text.lines().any(|line| resembles_board(line.as_bytes()))
}

fn content(head: &[u8]) -> Option<Format> {
    if head.starts_with(p24::MAGIC) {
        return Some(Format::P24);
    }
    let text = text::decode(head);
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let kinds: Vec<Format> = lines.iter().filter_map(|line| kind(line.as_bytes())).collect();
    // Half is enough, since a table of one row has a header as well.
    let is_most = |format: &Format| 2 * kinds.iter().filter(|&kind| kind == format).count() >= lines.len().max(1);
    [Format::Fen, Format::Boards, Format::Jsonl, Format::Csv]
        .into_iter()
        .find(is_most)
        .or(kinds.first().copied().filter(|&kind| kind == Format::Pgn))
}

fn kind(line: &[u8]) -> Option<Format> {
    let is_position = |text: &[u8]| is_board(text) || Position::from_fen(text).is_ok();
    let unquoted = text::unquoted(line);
    match line {
        [b'[', b'A'..=b'Z', .., b'"', b']'] | [b'1', b'.', ..] if !line.contains(&b'/') || line[0] == b'[' => {
            Some(Format::Pgn)
        }
        [b'{', inside @ ..] if inside.trim_ascii_start().starts_with(b"\"") => Some(Format::Jsonl),
        _ if is_board(line) => Some(Format::Boards),
        _ if Position::from_uci(unquoted).is_ok() => Some(Format::Fen),
        _ if line.split(|byte| b",;\t|\"".contains(byte)).any(is_position) => Some(Format::Csv),
        _ => None,
    }
}
