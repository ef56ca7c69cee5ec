//! Writes answer files in the challenge's format, and reads the many variations that entries produce ([`Answers`]).
//!
//! | Part | Accepted |
//! |---|---|
//! | Encoding | UTF-8, Latin-1 or UTF-16, with or without a byte-order mark; any line ending |
//! | Letters | either case, in rows of any width, with spaces, tabs or commas between; empty rows; a spreadsheet's quotes and semicolons |
//! | Tables | one board to a row, with its number or the board beside the letter; rows count in the file's order, and an empty cell is a wrong answer |
//! | NUL bytes | those that end C strings, at the edge of a row, if leaving them out makes the count fit better |
//! | Titles | lines of words; a first row such as `CIVIC`, if the file has the right number of answers without it |
//! | Time line | first, last or absent; `0,000153`, `1.53e-4` or `00:00:00.000153`; in s, ms, µs, ns or minutes |

mod claim;
mod line;
mod read;
mod table;

use std::io::{self, Write};
use std::time::Duration;

use boardjudge_solvers::Verdict;

pub use read::Answers;

/// How many letters the challenge asks for on a line.
pub const ROW: usize = 50;

/// The first line of an answer file, with its ending. It has six decimals, or nine where six would show nothing.
pub fn time_line(time: Duration) -> String {
    let decimals = if time.as_micros() == 0 { 9 } else { 6 };
    format!("Time To Validate = {:.decimals$} seconds\n", time.as_secs_f64())
}

/// Writes the letters, [`ROW`] to a line.
pub fn write_rows(out: &mut dyn Write, verdicts: &[Verdict]) -> io::Result<()> {
    let mut text = Vec::new();
    for rows in verdicts.chunks(ROW * 1024) {
        text.clear();
        for row in rows.chunks(ROW) {
            text.extend(row.iter().map(|verdict| verdict.letter()));
            text.push(b'\n');
        }
        out.write_all(&text)?;
    }
    Ok(())
}

/// Writes a whole answer file.
pub fn write(out: &mut dyn Write, time: Duration, verdicts: &[Verdict]) -> io::Result<()> {
    out.write_all(time_line(time).as_bytes())?;
    write_rows(out, verdicts)
}

#[cfg(test)]
mod tests;
