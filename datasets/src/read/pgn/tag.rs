//! Finds the end of a PGN tag, `[Name "value"]`, as programs really write it.

use memchr::{memchr_iter, memchr2};

use super::boundary::ends_with_result;

/// The places of a tag's opening quote and of its closing bracket. `text` starts with the tag, and may go on after it.
pub(super) fn find(text: &[u8]) -> Option<(usize, usize)> {
    let line = first_line(text);
    let open = line.iter().position(|&byte| byte == b'"')?;
    let bracket = closing_bracket(line, open).or_else(|| closing_bracket(past_stray_return(text, line)?, open))?;
    Some((open, bracket))
}

pub(super) fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr2(b'\r', b'\n', text).unwrap_or(text.len())]
}

/// Programs often leave quotes and backslashes in a value unescaped. So it ends at the first quote before a `]`,
/// unless that quote is escaped and the value can end later.
fn closing_bracket(line: &[u8], open: usize) -> Option<usize> {
    let value = |bracket: usize| line[open + 1..bracket].trim_ascii_end().strip_suffix(b"\"");
    let brackets = || memchr_iter(b']', line).filter(|&bracket| bracket > open && value(bracket).is_some());
    let is_escaped = |&bracket: &usize| {
        let backslashes = value(bracket).unwrap_or_default().iter().rev().take_while(|&&byte| byte == b'\\').count();
        backslashes % 2 == 1 && !line[bracket + 1..].trim_ascii_start().starts_with(b"[")
    };
    brackets().find(|bracket| !is_escaped(bracket)).or_else(|| brackets().next())
}

/// The line and what follows a lone CR, which a script leaves in a value that it took from a Windows file.
fn past_stray_return<'a>(text: &'a [u8], line: &[u8]) -> Option<&'a [u8]> {
    let more = first_line(text[line.len()..].strip_prefix(b"\r")?);
    let is_own_line = more.trim_ascii_start().starts_with(b"[") || ends_with_result(line);
    (!is_own_line).then(|| &text[..line.len() + 1 + more.len()])
}
