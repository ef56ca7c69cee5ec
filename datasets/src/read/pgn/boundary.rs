//! Finds a place in PGN text where one game has certainly ended, without parsing what comes before it.

use memchr::{memchr, memrchr2};

/// The start of the last line that is sure to begin a game. `text` must itself start between games.
///
/// Such a line follows a result that is in no comment. That result could still be in a variation that was never
/// closed, but a tag ends such a game just as the end of the text does.
pub(in super::super) fn last_game_start(text: &[u8]) -> Option<usize> {
    let has_variations = memchr(b'(', text).is_some();
    let mut end = text.len();
    loop {
        let start = line_start(&text[..end])?;
        let before = text[..start].trim_ascii_end();
        let is_first_line = text[start..].starts_with(b"[") || !has_variations && text[start..].starts_with(b"1.");
        end = before.len();
        if !is_first_line || !ends_with_result(before) {
            continue;
        }
        let last_line = &before[line_start(before).unwrap_or(0)..];
        if matches!(last_line, [b'%' | b'#', ..]) || last_line.contains(&b';') {
            continue;
        }
        match memrchr2(b'{', b'}', before) {
            Some(brace) if before[brace] == b'{' => end = brace,
            _ => return Some(start),
        }
    }
}

fn line_start(text: &[u8]) -> Option<usize> {
    Some(memrchr2(b'\r', b'\n', text)? + 1)
}

/// Whether the last word is a result as the standard writes it.
pub(super) fn ends_with_result(text: &[u8]) -> bool {
    let last = text.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
    matches!(last, Some(b"1-0" | b"0-1" | b"1/2-1/2" | b"*"))
}
