//! Splits board files into lines. A line is raw bytes, and is never trimmed, dropped or repaired.
//!
//! [`Ending`] finds the line ending, [`Blocks`] streams a large file, and [`Survey`] warns of lines that look wrong.

mod blocks;
mod survey;

use memchr::{memchr, memrchr};

pub use blocks::Blocks;
pub use survey::Survey;

/// The most bytes of one line that are kept. The verdict of a longer line is `I` with or without the rest.
pub const LONGEST: usize = 1 << 16;

pub(crate) fn cut(line: &[u8]) -> &[u8] {
    &line[..line.len().min(LONGEST)]
}

/// How the lines of a file end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// LF, with one CR just before it if there is one.
    Lf,
    /// LF, with one CR just after it if there is one.
    LfCr,
    /// CR, in a file that has no LF.
    Cr,
}

impl Ending {
    /// The ending of a file that starts with `head`, which must not stop just after the first LF unless the file does.
    /// `None` means that there is no LF: if `head` is the whole file, its ending is [`Ending::Cr`].
    pub fn detect(head: &[u8]) -> Option<Self> {
        let at = memchr(b'\n', head)?;
        let lf_cr = !head[..at].ends_with(b"\r") && head.get(at + 1) == Some(&b'\r');
        Some(if lf_cr { Self::LfCr } else { Self::Lf })
    }

    /// How many leading bytes are whole lines with their endings, whatever follows `bytes`.
    pub fn whole(self, bytes: &[u8]) -> usize {
        match self {
            Self::Lf => memrchr(b'\n', bytes).map_or(0, |at| at + 1),
            Self::Cr => memrchr(b'\r', bytes).map_or(0, |at| at + 1),
            Self::LfCr => {
                let followed = &bytes[..bytes.len().saturating_sub(1)];
                memrchr(b'\n', followed).map_or(0, |at| at + 1 + usize::from(bytes[at + 1] == b'\r'))
            }
        }
    }

    /// The lines of `block`, without their endings. The last needs no ending.
    pub fn split(self, mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            (!block.is_empty()).then(|| {
                let line;
                (line, block) = self.split_first(block);
                line
            })
        })
    }

    /// The first line of `block` without its ending, and what follows that ending.
    pub fn split_first(self, block: &[u8]) -> (&[u8], &[u8]) {
        let Some(at) = memchr(if self == Self::Cr { b'\r' } else { b'\n' }, block) else {
            return (block, &[]);
        };
        let (line, rest) = (&block[..at], &block[at + 1..]);
        match self {
            Self::Lf => (line.strip_suffix(b"\r").unwrap_or(line), rest),
            Self::LfCr => (line, rest.strip_prefix(b"\r").unwrap_or(rest)),
            Self::Cr => (line, rest),
        }
    }
}
