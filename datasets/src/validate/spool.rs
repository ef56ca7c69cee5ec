//! Buffers the answers, because an answer file starts with the total time, which is known only at the end.

use std::env;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::time::Duration;

use boardjudge_solvers::Verdict;
use tempfile::SpooledTempFile;

use crate::answers::{self, ROW};

/// Answers beyond this many bytes, at four to a byte, wait in a temporary file.
const IN_MEMORY: usize = 1 << 18;
/// How many bytes are written or read back at once. They hold whole rows.
const BUFFER: usize = ROW << 10;

/// The answers for a file of any size.
pub struct Spool {
    fours: BufWriter<SpooledTempFile>,
    /// The last answers, which do not fill a byte.
    rest: Vec<Verdict>,
}

/// The two low bits of the three letters differ.
const fn pack(four: [Verdict; 4]) -> u8 {
    let letters = u32::from_le_bytes([four[0].letter(), four[1].letter(), four[2].letter(), four[3].letter()]);
    ((letters & 0x0303_0303).wrapping_mul(0x0104_1040) >> 24) as u8
}

static UNPACKED: [[Verdict; 4]; 256] = {
    let mut table = [[Verdict::Invalid; 4]; 256];
    let mut number = 0;
    while number < 81 {
        let all = Verdict::ALL;
        let four = [all[number % 3], all[number / 3 % 3], all[number / 9 % 3], all[number / 27]];
        table[pack(four) as usize] = four;
        number += 1;
    }
    table
};

impl Spool {
    pub(super) fn new() -> Self {
        Self { fours: BufWriter::with_capacity(BUFFER, SpooledTempFile::new(IN_MEMORY)), rest: Vec::new() }
    }

    pub(super) fn push(&mut self, verdicts: &[Verdict]) -> io::Result<()> {
        self.rest.extend_from_slice(verdicts);
        let bytes: Vec<u8> = self.rest.as_chunks().0.iter().copied().map(pack).collect();
        self.rest.drain(..4 * bytes.len());
        self.fours.write_all(&bytes).map_err(cannot_spool)
    }

    /// Call this after the last answer, and before any is read back.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.fours.flush().map_err(cannot_spool)
    }

    /// Writes the answer file.
    pub fn write_file(&mut self, time: Duration, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(answers::time_line(time).as_bytes())?;
        self.replay(|verdicts| answers::write_rows(out, verdicts))
    }

    /// Writes the letters alone, on one line.
    pub fn write_letters(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.replay(|verdicts| out.write_all(&letters(verdicts)))
    }

    /// How many there are of each verdict, in the order of [`Verdict::ALL`].
    pub fn counts(&mut self) -> io::Result<[u64; 3]> {
        let mut counts = [0; 3];
        self.replay(|verdicts| {
            let text = letters(verdicts);
            for (count, verdict) in counts.iter_mut().zip(Verdict::ALL) {
                *count += memchr::memchr_iter(verdict.letter(), &text).count() as u64;
            }
            Ok(())
        })?;
        Ok(counts)
    }

    /// Gives all the answers in order, in whole rows until the last.
    fn replay(&mut self, mut visit: impl FnMut(&[Verdict]) -> io::Result<()>) -> io::Result<()> {
        let file = self.fours.get_mut();
        file.rewind().map_err(cannot_spool)?;
        let mut bytes = Vec::with_capacity(BUFFER);
        let mut fours = Vec::new();
        loop {
            bytes.clear();
            file.take(BUFFER as u64).read_to_end(&mut bytes).map_err(cannot_spool)?;
            fours.clear();
            fours.extend(bytes.iter().map(|&byte| UNPACKED[usize::from(byte)]));
            if bytes.len() < BUFFER {
                return visit(&[fours.as_flattened(), &self.rest].concat());
            }
            visit(fours.as_flattened())?;
        }
    }
}

fn letters(verdicts: &[Verdict]) -> Vec<u8> {
    verdicts.iter().map(|verdict| verdict.letter()).collect()
}

fn cannot_spool(error: io::Error) -> io::Error {
    let remedy = "set TMPDIR to a folder with a byte free for every four boards";
    let message = format!("cannot keep the answers in {} ({remedy}): {error}", env::temp_dir().display());
    io::Error::new(error.kind(), message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_back_any_number_of_answers() {
        for count in (0..9).chain(4 * BUFFER - 2..4 * BUFFER + 3).chain([4 * IN_MEMORY + 7]) {
            let verdicts: Vec<_> = (0..count).map(|nth| Verdict::ALL[nth * nth % 83 % 3]).collect();
            let mut spool = Spool::new();
            verdicts.chunks(1001).for_each(|part| spool.push(part).unwrap());
            spool.finish().unwrap();
            let (mut written, mut expected) = (Vec::new(), Vec::new());
            spool.write_file(Duration::ZERO, &mut written).unwrap();
            answers::write(&mut expected, Duration::ZERO, &verdicts).unwrap();
            assert!(written == expected, "{count} answers");
        }
    }
}
