//! Helpers for a report's text: joining and shortening words, and making untrusted text safe to show.

use boardjudge_solvers::Verdict;
use itertools::Itertools;

/// Spells out whatever would move a cursor, reorder a line or hide in it, as in `\u{1b}`.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || is_invisible(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// As [`visible`], keeping line breaks and turning tabs into spaces.
pub(crate) fn visible_lines(text: &str) -> String {
    text.trim_end().lines().map(|line| visible(&line.replace('\t', "    "))).join("\n")
}

/// Direction overrides, line separators and zero-width spaces. The joiners stay, since scripts and emoji need them.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Text that is safe inside an element or a quoted attribute of HTML and SVG.
pub(crate) fn markup(text: &str) -> String {
    let Ok(escaped) = askama::filters::escape(visible(text), askama::filters::Html);
    escaped.to_string()
}

/// The first `limit` characters, with an ellipsis if there were more.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Joins words as a sentence does: `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// A phrase as a sentence: with a capital, and a full stop.
pub(crate) fn sentence(phrase: &str) -> String {
    let mut letters = phrase.trim().trim_end_matches('.').chars();
    letters.next().map(|first| format!("{}{}.", first.to_uppercase(), letters.as_str())).unwrap_or_default()
}

/// What a verdict's letter stands for.
pub(crate) fn meaning(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Invalid => "invalid",
        Verdict::Valid => "valid",
        Verdict::Check => "check",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_characters_are_spelt_out() {
        assert_eq!(visible("a\x1b[2J\r\n\u{9b}\u{202e}Zoë's"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}Zoë's");
        assert_eq!(visible_lines("a\tb\r\nc\x07\n"), "a    b\nc\\u{7}");
    }

    #[test]
    fn markup_has_no_live_character() {
        assert!(!markup("<a b=\"c\" d='e'>").contains(['<', '>', '"', '\'']));
    }

    #[test]
    fn lists_read_as_sentences() {
        assert_eq!([listed(["a"]), listed(["a", "b"]), listed(["a", "b", "c"])], ["a", "a and b", "a, b and c"]);
    }
}
