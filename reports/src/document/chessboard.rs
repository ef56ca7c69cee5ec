//! Draws a board line as a chessboard, in ASCII or SVG, and marks the squares that decide its verdict.

use boardjudge_solvers::reference::Examination;
use boardjudge_solvers::{Fault, Square};

use crate::document::text::{markup, shortened};

/// The side of a square. The men of `men.svg` are drawn to it.
const SIDE: usize = 40;

pub(crate) struct Chessboard<'a> {
    line: &'a [u8],
    offenders: Vec<Square>,
    /// From the checking man to the king.
    attacks: Vec<(Square, Square)>,
    /// The empty squares that those attacks pass over.
    passed: Vec<Square>,
}

impl<'a> Chessboard<'a> {
    pub(crate) fn new(line: &'a [u8], examination: &Examination) -> Self {
        let offenders: Vec<Square> = examination.findings.iter().flat_map(|found| found.squares.clone()).collect();
        // On an invalid board a check matters only where it is the fault.
        let is_about_checks =
            examination.findings.iter().any(|found| matches!(found.fault, Fault::BothInCheck | Fault::ImpossibleCheck));
        let checks = if examination.findings.is_empty() || is_about_checks { &examination.checks[..] } else { &[] };
        let attacks = checks.iter().map(|check| (check.attacker, check.king)).collect();
        Self { line, offenders, attacks, passed: checks.iter().flat_map(|check| check.between.clone()).collect() }
    }

    /// The board in ASCII: offending men in square brackets, a check in round ones, and its path starred.
    pub(crate) fn text(&self) -> String {
        let square = |index: usize| {
            let has = |squares: &[Square]| squares.iter().any(|square| square.index() == index);
            let shown = match self.line.get(index) {
                None => ' ',
                Some(_) if has(&self.passed) => '*',
                Some(&byte) if byte.is_ascii_graphic() => char::from(byte),
                Some(_) => '?',
            };
            if has(&self.offenders) {
                format!("[{shown}]")
            } else if self.in_attack(index) {
                format!("({shown})")
            } else {
                format!(" {shown} ")
            }
        };
        let rank = |row: usize| format!("{} {}", 8 - row, (row * 8..row * 8 + 8).map(square).collect::<String>());
        (0..8).map(|row| format!("{}\n", rank(row).trim_end())).collect::<String>() + "   a  b  c  d  e  f  g  h\n"
    }

    /// The line itself, with unprintable bytes spelt out.
    pub(crate) fn source(&self) -> String {
        let shown = shortened(&self.line[..self.line.len().min(200)].escape_ascii().to_string(), 128);
        if self.line.len() == 64 && self.line.iter().all(u8::is_ascii_graphic) { shown } else { format!("\"{shown}\"") }
    }

    pub(super) fn markup(&self) -> String {
        let mut svg = String::from(r#"<svg class="board" viewBox="-16 0 336 338" role="img" aria-label="Chessboard">"#);
        svg += &squares("light", (0..64).filter(|index| (index / 8 + index % 8) % 2 == 0));
        svg += &squares("dark", (0..64).filter(|index| (index / 8 + index % 8) % 2 == 1));
        svg += &squares("checks", (0..64).filter(|&index| self.in_attack(index)));
        svg += &squares("offends", self.offenders.iter().map(|square| square.index()).chain(self.line.len()..64));
        for (attacker, king) in &self.attacks {
            let [(x1, y1), (x2, y2)] = [attacker, king].map(|square| corner(square.index()));
            svg += &format!(r#"<path class="attack" d="M{} {}L{} {}"/>"#, x1 + 20, y1 + 20, x2 + 20, y2 + 20);
        }
        svg.extend(self.line.iter().take(64).enumerate().map(|(index, &byte)| man(index, byte)));
        for (step, file) in ('a'..='h').enumerate() {
            let (middle, rank) = (step * SIDE + SIDE / 2, 8 - step);
            svg += &format!(r#"<text x="{middle}" y="334">{file}</text><text x="-9" y="{}">{rank}</text>"#, middle + 4);
        }
        svg + "</svg>"
    }

    fn in_attack(&self, index: usize) -> bool {
        self.attacks.iter().any(|(attacker, king)| attacker.index() == index || king.index() == index)
    }
}

fn corner(index: usize) -> (usize, usize) {
    (index % 8 * SIDE, index / 8 * SIDE)
}

fn squares(class: &str, indices: impl Iterator<Item = usize>) -> String {
    let outline: String = indices.map(corner).map(|(x, y)| format!("M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z")).collect();
    if outline.is_empty() { outline } else { format!(r#"<path class="{class}" d="{outline}"/>"#) }
}

fn man(index: usize, byte: u8) -> String {
    let (x, y) = corner(index);
    if b"KQRBNPkqrbnp".contains(&byte) {
        let (kind, side) = (char::from(byte.to_ascii_lowercase()), if byte < b'a' { "white" } else { "black" });
        format!(r##"<use href="#man-{kind}" class="{side}" x="{x}" y="{y}"/>"##)
    } else if byte == b'.' {
        String::new()
    } else {
        let shown = if byte.is_ascii_graphic() { char::from(byte).to_string() } else { format!("x{byte:02x}") };
        format!(r#"<text class="stray" x="{}" y="{}">{}</text>"#, x + 20, y + 26, markup(&shown))
    }
}
