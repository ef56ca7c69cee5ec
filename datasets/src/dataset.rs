//! A list of board lines in memory, with its digest and its expected answers.

use boardjudge_solvers::{Rules, Verdict, reference};
use rayon::prelude::*;

use crate::lines::{self, Ending};

/// The lines of a board file. They are bytes, and need not be boards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dataset {
    crlf: Vec<u8>,
    starts: Vec<usize>,
}

impl Dataset {
    /// The most lines that commands hold in memory, which is about 4 GB of boards.
    pub const MOST_LINES: usize = 50_000_000;

    /// A dataset of these lines, each added as by [`Dataset::push`].
    pub fn from_lines(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut dataset = Self::default();
        lines.into_iter().for_each(|line| dataset.push(line.as_ref()));
        dataset
    }

    /// The exact inverse of [`Dataset::crlf`]: no byte-order mark or other line ending is looked for.
    pub fn from_crlf(bytes: &[u8]) -> Self {
        Self::from_lines(Ending::Lf.split(bytes))
    }

    /// Adds a line, cut to [`lines::LONGEST`] bytes.
    ///
    /// # Panics
    ///
    /// If the line holds an LF, which would make it two lines in any file.
    pub fn push(&mut self, line: &[u8]) {
        assert!(!line.contains(&b'\n'), "a board line cannot hold a line feed");
        self.starts.push(self.crlf.len());
        self.crlf.extend_from_slice(lines::cut(line));
        self.crlf.extend_from_slice(b"\r\n");
    }

    /// Adds the lines of another dataset.
    pub fn append(&mut self, other: &Self) {
        self.starts.extend(other.starts.iter().map(|start| self.crlf.len() + start));
        self.crlf.extend_from_slice(&other.crlf);
    }

    /// The number of lines.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is no line.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// A line without its ending, counting from 0.
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        (index < self.len()).then(|| self.line(index))
    }

    /// The lines in order, without their endings.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.line(index))
    }

    /// The lines as a solver takes them.
    pub fn lines(&self) -> Vec<&[u8]> {
        self.iter().collect()
    }

    /// The file that entries get: every line, ended by CR LF.
    pub fn crlf(&self) -> &[u8] {
        &self.crlf
    }

    /// The SHA-256 of [`Dataset::crlf`], in lower-case hexadecimal.
    pub fn sha256(&self) -> String {
        crate::sha256(&self.crlf)
    }

    /// The reference's verdict on every line.
    pub fn key(&self, rules: Rules) -> Vec<Verdict> {
        let indices = (0..self.len()).into_par_iter().with_min_len(1024);
        indices.map(|index| reference::verdict(self.line(index), rules)).collect()
    }

    pub(crate) fn line(&self, index: usize) -> &[u8] {
        let next = self.starts.get(index + 1).copied().unwrap_or(self.crlf.len());
        &self.crlf[self.starts[index]..next - 2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_lines_come_back_from_their_file() {
        let lines: [&[u8]; 8] = [b"\xEF\xBB\xBFa", b"", b"\r", b"\rb\r", b"\xFF\xFE", b"\0", b" c ", b""];
        for first in 0..lines.len() {
            let dataset = Dataset::from_lines(&lines[first..]);
            assert_eq!(Dataset::from_crlf(dataset.crlf()).lines(), &lines[first..]);
        }
    }

    #[test]
    fn the_digest_is_that_of_the_file() {
        let digest = "7eb70257593da06f682a3ddda54a9d260d4fc514f645237f5ca74b08f8da61a6";
        assert_eq!(Dataset::from_lines([""]).sha256(), digest);
    }
}
