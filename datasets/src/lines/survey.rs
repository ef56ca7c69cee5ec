//! Warns when a file of board lines seems to hold something else, such as FEN, diagrams or a title row.
//!
//! A line resembles a board if it has at least 32 of a board's characters, and they are three quarters of it.

use super::LONGEST;
use crate::position::{Position, is_board, is_square, looks_like_title, resembles_board};
use crate::text::{excerpt, is_unmarked_utf16};

/// A reason for the verdict `I` that points at the file rather than at the board.
#[derive(Clone, Copy)]
enum Symptom {
    TrailingSpace,
    LeadingSpace,
    StrayReturn,
    Fen,
    DiagramRow,
    Field,
    Pgn,
    Utf16,
}

impl Symptom {
    const ALL: [Self; 8] = [
        Self::TrailingSpace,
        Self::LeadingSpace,
        Self::StrayReturn,
        Self::Fen,
        Self::DiagramRow,
        Self::Field,
        Self::Pgn,
        Self::Utf16,
    ];

    fn of(line: &[u8]) -> Option<Self> {
        // The usual bad line is a board that is too short or too long.
        if line.len() > 8 && is_plain(line) {
            return None;
        }
        let fields = || line.split(|byte| matches!(byte, b',' | b';' | b'\t' | b'|' | b'"' | b' '));
        let is_fen = |text: &[u8]| text.contains(&b'/') && Position::from_fen(text).is_ok();
        let marks = || line.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
        Some(match line {
            [.., b'\r'] | [b'\r', ..] if is_board(line.trim_ascii()) => Self::StrayReturn,
            [.., b' ' | b'\t'] if is_board(line.trim_ascii()) => Self::TrailingSpace,
            [b' ' | b'\t', ..] if is_board(line.trim_ascii()) => Self::LeadingSpace,
            [b'[', .., b'"', b']'] | [b'1', b'.', ..] => Self::Pgn,
            _ if is_unmarked_utf16(line) => Self::Utf16,
            _ if marks().take(9).count() == 8 && marks().all(is_square) => Self::DiagramRow,
            _ if line.len() < 64 && !line.contains(&b'/') => return None,
            _ if fields().next().is_some_and(is_fen) => Self::Fen,
            _ if fields().any(|field| is_board(field) || is_fen(field)) => Self::Field,
            _ => return None,
        })
    }

    fn advice(self) -> &'static str {
        match self {
            Self::TrailingSpace => "are boards with trailing spaces; lines are never trimmed, so remove the spaces",
            Self::LeadingSpace => "are boards with leading spaces; lines are never trimmed, so remove the spaces",
            Self::StrayReturn => "are boards with an extra CR; save the file with plain LF or CR LF line endings",
            Self::Fen => "are FEN text; add --from fen, or give the file the extension .fen",
            Self::DiagramRow => "are rows of eight-row diagrams; add --from diagram",
            Self::Field => "hold a position among quotes, separators or other columns; add --from csv",
            Self::Pgn => "are PGN text; add --from pgn, or give the file the extension .pgn",
            Self::Utf16 => "are UTF-16 with no byte-order mark; save the file as UTF-8",
        }
    }
}

/// Whether a line has only letters and dots. With no early exit, the test is vectorised.
fn is_plain(line: &[u8]) -> bool {
    let all =
        |bytes: &[u8]| bytes.iter().fold(true, |plain, &byte| plain & ((byte == b'.') | byte.is_ascii_alphabetic()));
    match line.len() {
        // Three windows cover any such line, with no loop whose end could be mispredicted.
        length @ 32..=96 => {
            [0, (length - 32) / 2, length - 32].into_iter().fold(true, |plain, at| plain & all(&line[at..at + 32]))
        }
        _ => all(line),
    }
}

/// What the lines of a board file looked like.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    lines: u64,
    irregular: u64,
    empty: u64,
    overlong: u64,
    /// Lines that have only a board's characters, counted until one resembles a board.
    fragments: u64,
    has_board: bool,
    title: Option<String>,
    symptoms: [u64; Symptom::ALL.len()],
}

impl Survey {
    /// Takes note of the next line.
    #[inline]
    pub fn see(&mut self, line: &[u8]) {
        if self.lines == 0 && looks_like_title(line) {
            self.title = Some(excerpt(line));
        }
        if !self.has_board {
            self.has_board = resembles_board(line);
            self.fragments += u64::from(!line.is_empty() && line.iter().copied().all(is_square));
        }
        self.lines += 1;
        self.irregular += u64::from(line.len() != 64);
        match line.len() {
            64 => {}
            0 => self.empty += 1,
            length if length > LONGEST => self.overlong += 1,
            _ => Symptom::of(line).into_iter().for_each(|symptom| self.symptoms[symptom as usize] += 1),
        }
    }

    /// Counts lines of 64 bytes without seeing them. Once [`Survey::has_board`] holds, they tell nothing more.
    pub fn pass(&mut self, lines: u64) {
        self.lines += lines;
    }

    /// Adds the survey of a later part of the same file.
    pub fn merge(&mut self, later: Self) {
        if self.lines == 0 {
            self.title = later.title;
        }
        self.lines += later.lines;
        self.irregular += later.irregular;
        self.empty += later.empty;
        self.overlong += later.overlong;
        self.fragments += later.fragments;
        self.has_board |= later.has_board;
        self.symptoms.iter_mut().zip(later.symptoms).for_each(|(count, more)| *count += more);
    }

    /// How many lines there were.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// Whether every line had 64 bytes.
    pub fn is_regular(&self) -> bool {
        self.irregular == 0
    }

    /// Whether a line has been seen that is a board, or a board with something wrong.
    pub fn has_board(&self) -> bool {
        self.has_board
    }

    /// Says why the file cannot be meant as board lines, if nothing in it resembles one.
    pub fn refusal(&self) -> Option<String> {
        if self.has_board || 2 * self.fragments > self.lines - self.empty {
            return None;
        }
        let cause = match self.common_symptom() {
            None => "which is 64 of the characters KQRBNPkqrbnp and `.`; name its true format with --from".to_owned(),
            Some((symptom @ (Symptom::Pgn | Symptom::Utf16), _)) => format!("since its lines {}", symptom.advice()),
            // These are boards in another form, and get the warning.
            Some(_) => return None,
        };
        Some(format!("it holds no board, {cause}, or add --from boards to judge every line as it is"))
    }

    fn common_symptom(&self) -> Option<(Symptom, u64)> {
        Symptom::ALL.into_iter().zip(self.symptoms).find(|(_, count)| 2 * count > self.lines - self.empty)
    }

    /// Names the one telling reason for which most lines fail, if there is one.
    pub fn warning(&self) -> Option<String> {
        let (symptom, count) = self.common_symptom()?;
        Some(format!("{count} of {} lines have the verdict I because they {}", self.lines, symptom.advice()))
    }

    /// Mentions the lines that a person may not have meant as boards.
    pub fn notes(&self) -> Vec<String> {
        let lines_are = |count| if count == 1 { "1 line is".to_owned() } else { format!("{count} lines are") };
        let mut notes = Vec::new();
        if let Some(title) = self.title.as_ref().filter(|_| self.warning().is_none()) {
            notes.push(format!("line 1 looks like a title ({title}); it counts as a board, with the verdict I"));
        }
        if self.empty > 0 {
            notes.push(format!("{} empty; an empty line counts as a board, with the verdict I", lines_are(self.empty)));
        }
        if self.overlong > 0 {
            notes.push(format!("{} cut to {LONGEST} bytes; the verdict is I either way", lines_are(self.overlong)));
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";

    fn survey(lines: &[&str]) -> Survey {
        let mut survey = Survey::default();
        lines.iter().for_each(|line| survey.see(line.as_bytes()));
        survey
    }

    #[test]
    fn a_reason_shared_by_most_lines_is_named() {
        let cases = [
            (format!("{BOARD} "), "trailing spaces"),
            (format!("  {BOARD}"), "leading spaces"),
            (format!("{BOARD}\r"), "extra CR"),
            (format!("\"{BOARD}\""), "--from csv"),
            ("7,8/8/8/8/8/8/8/K6k w - -".to_owned(), "--from csv"),
            ("8/8/8/8/8/8/8/K6k w - - 0 1".to_owned(), "--from fen"),
            ("r n b q k b n r".to_owned(), "--from diagram"),
            ("[Event \"?\"]".to_owned(), "--from pgn"),
            ("r\0n\0b\0".to_owned(), "UTF-16"),
        ];
        for (line, reason) in cases {
            assert!(survey(&[&line, "", &line, BOARD]).warning().unwrap().contains(reason), "{line}");
            assert_eq!(survey(&[&line, BOARD, BOARD]).warning(), None, "{line}");
        }
    }

    #[test]
    fn titles_and_empty_lines_are_noted() {
        let notes = survey(&["Boards for round 2", "", BOARD, ""]).notes();
        assert!(notes[0].contains("title") && notes[1].starts_with("2 lines are empty"), "{notes:?}");
        assert!(survey(&[&BOARD.replace('q', "x"), "Not the first"]).notes().is_empty());
    }

    #[test]
    fn only_the_first_part_of_a_file_has_a_title() {
        let mut whole = Survey::default();
        whole.merge(survey(&[BOARD]));
        whole.merge(survey(&["Some words", ""]));
        assert_eq!((whole.lines(), whole.notes().len()), (3, 1));
    }
}
