//! Chooses a file's format by its extension, and checks that the content agrees.

use std::path::Path;

use super::Problem;
use crate::position::{Position, is_board};
use crate::{Format, p24, text};

/// A stream, which has no `path`, holds board lines.
pub(super) fn format(head: &[u8], path: Option<&Path>) -> Result<Format, Problem> {
    use Format::{Boards, Csv, Epd, Fen, P24, Pgn, Tsv};
    let named = path.map_or(Some(Boards), Format::of_path);
    match (named, content(head)) {
        (None | Some(Boards), Some(P24)) => Ok(P24),
        (None, seen) => Ok(seen.unwrap_or(Boards)),
        // A list of FENs or boards is a table of one column.
        (Some(named @ (Fen | Epd)), Some(seen @ (Boards | Csv | Pgn | P24)))
        | (Some(named @ Pgn), Some(seen @ (Boards | Fen | Csv | P24)))
        | (Some(named @ (Csv | Tsv)), Some(seen @ (Pgn | P24))) => Err(Problem::File(format!(
            "its extension says {named}, but its content looks like {seen}; add --from {seen}, or rename it"
        ))),
        (Some(named), _) => Ok(named),
    }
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
    [Format::Fen, Format::Boards, Format::Csv]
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
        _ if is_board(line) => Some(Format::Boards),
        _ if Position::from_fen(unquoted).is_ok() => Some(Format::Fen),
        _ if line.split(|byte| b",;\t|\"".contains(byte)).any(is_position) => Some(Format::Csv),
        _ => None,
    }
}
