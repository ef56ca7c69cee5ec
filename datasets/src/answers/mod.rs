//! Writes answer files in the challenge's format, and reads the many variations that entries produce ([`Answers`]).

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
