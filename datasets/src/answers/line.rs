//! Decides whether one line of an answer file is a row of answers or ordinary text.

use boardjudge_solvers::Verdict;

use super::claim::{self, Certainty, Claim};

/// So many answers in a row are no word and no name.
const SURELY_ANSWERS: usize = 16;

/// No time line is longer, so a row of a million letters is not searched for one.
const LONGEST_TIME_LINE: usize = 400;

pub(super) enum Line<'a> {
    /// Answers, perhaps with stray characters.
    Row(&'a str),
    /// A title, a remark, or a rule such as `-----`.
    Words,
    /// A time line, with the answers that share it for want of a line break.
    Time { before: &'a str, claim: Claim, after: &'a str },
}

/// `begun` says whether a row of answers came before this line.
pub(super) fn classify(line: &str, begun: bool) -> Line<'_> {
    if only_answers(line) {
        return Line::Row(line);
    }
    if let Some(time) = time(line, begun) {
        return time;
    }
    // A prompt with no line break after it runs into the first row.
    match line.split_once([':', '=']).or_else(|| line.rsplit_once("...")) {
        Some((label, row)) if is_words(label) && only_answers(row) && symbols(row).count() >= SURELY_ANSWERS => {
            Line::Row(row)
        }
        _ if is_words(line) || is_rule(line) => Line::Words,
        _ => Line::Row(line),
    }
}

/// The answers of a row. A stray character is `None`.
pub(super) fn symbols(row: &str) -> impl Iterator<Item = Option<Verdict>> {
    // Spreadsheets and printed lists add punctuation around a row, or between all its letters. Elsewhere it is stray.
    let row = row.trim_end_matches(|c| is_separator(c) || c == ';');
    let row = row.strip_prefix('"').and_then(|row| row.strip_suffix('"')).unwrap_or(row);
    let listed = !row.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    let is_punctuation = move |c| listed && matches!(c, ';' | '|' | '"' | '\'' | '[' | ']');
    row.chars().filter(move |&c| !is_separator(c) && !is_punctuation(c)).map(verdict)
}

fn is_separator(c: char) -> bool {
    // DOS ends a file with Ctrl-Z, and joined files keep their byte-order marks.
    c.is_whitespace() || matches!(c, ',' | '\x1a' | '\u{feff}')
}

fn verdict(c: char) -> Option<Verdict> {
    u8::try_from(c).ok().and_then(Verdict::from_letter)
}

fn only_answers(text: &str) -> bool {
    symbols(text).all(|symbol| symbol.is_some())
}

fn time(line: &str, begun: bool) -> Option<Line<'_>> {
    let keyword = claim::keyword(line);
    let start = keyword.filter(|&at| only_answers(&line[..at])).unwrap_or(0);
    let (before, rest) = line.split_at(start);
    let claim = claim::find(&rest[..rest.floor_char_boundary(LONGEST_TIME_LINE)])?;
    let (words, after) = rest.split_at(claim.end);
    let is_row = |text| symbols(text).count() >= SURELY_ANSWERS || claim.certainty == Certainty::AsAsked;
    let before = if begun || is_row(before) { before } else { "" };
    let glued = only_answers(after) && is_row(after);
    let words = if glued { words } else { rest };
    (is_words(words) || symbols(words).all(|symbol| symbol.is_none())).then_some(Line::Time {
        before,
        claim,
        after: if glued { after } else { "" },
    })
}

/// Whether words outweigh the letters that could be answers.
fn is_words(line: &str) -> bool {
    let (mut in_words, mut loose) = (0, 0);
    for run in line.split(|c: char| !c.is_alphabetic()) {
        if is_word(run) {
            in_words += run.chars().count();
        } else {
            loose += run.chars().filter_map(verdict).count();
        }
    }
    in_words > loose || (in_words > 0 && loose < SURELY_ANSWERS && line.contains(char::is_lowercase) && is_phrase(line))
}

/// A word is at least half made of other letters than I, V and C, and not of one such letter alone.
fn is_word(run: &str) -> bool {
    let others = || run.chars().filter(|&c| verdict(c).is_none());
    let first = others().next();
    others().any(|c| Some(c) != first) && others().count() * 2 >= run.chars().count()
}

/// Several runs of letters in both cases, such as `Vivic by Al`.
fn is_phrase(line: &str) -> bool {
    line.contains(char::is_uppercase) && line.split_whitespace().filter(|run| run.len() > 1).count() > 1
}

fn is_rule(line: &str) -> bool {
    let rule = line.trim();
    rule.len() >= 3 && rule.chars().all(|c| matches!(c, '-' | '=' | '_' | '*' | '#' | '~'))
}
