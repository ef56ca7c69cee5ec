//! Recognises and opens compressed streams and the members of zips, for board files and for entries alike.
//!
//! Every decoder has bounded memory. Deflate, Deflate64 and bzip2 need under 4 MB by design. Zstandard, xz and LZMA
//! state the size of their window, and get an error of the kind [`ErrorKind::OutOfMemory`] if it is over the limit.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use flate2::Crc;
use lzma_rust2::{LzmaReader, XzReader};
use zip::CompressionMethod as Method;
use zip::read::ZipFile;

/// The largest window is 128 MiB, which is twice what `xz -9` needs and what `zstd --long` uses.
const MOST_WINDOW_LOG: u32 = 27;
const MOST_WINDOW_KB: u32 = 1 << (MOST_WINDOW_LOG - 10);

/// Bytes that are read as a stream.
pub type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The packings that hold one file and no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// `.gz`
    Gzip,
    /// `.zst`
    Zstandard,
    /// `.bz2`
    Bzip2,
    /// `.xz`
    Xz,
}

impl Compression {
    /// The compression of a file that starts with these bytes.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which Lichess's files start.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstandard),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Some(Self::Bzip2)
            }
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    /// Files that were compressed apart and then joined are read as one.
    pub fn decoder(self, packed: Bytes<'_>) -> io::Result<Bytes<'_>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(packed)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
            Self::Xz => Box::new(Windowed(XzReader::new_mem_limit(BufReader::new(packed), true, MOST_WINDOW_KB))),
            Self::Zstandard => {
                let mut decoder = zstd::Decoder::new(packed)?;
                decoder.window_log_max(MOST_WINDOW_LOG)?;
                Box::new(Windowed(decoder))
            }
        })
    }
}

/// Whether a file that starts with these bytes is a tar archive.
pub fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar") && head.contains(&0)
}

/// What a zip says about how one of its members is packed.
pub struct ZipMember {
    method: Method,
    encrypted: bool,
    size: u64,
    crc: u32,
}

impl ZipMember {
    /// `member` comes from `by_index_raw`, since the zip crate's own decoders have no memory limit.
    pub fn of(member: &ZipFile<'_, impl Read>) -> Self {
        Self { method: member.compression(), encrypted: member.encrypted(), size: member.size(), crc: member.crc32() }
    }

    /// Whether its method finds distant repeats.
    pub(crate) fn has_long_window(&self) -> bool {
        ![Method::STORE, Method::DEFLATE].contains(&self.method)
    }

    /// Unpacks the member's bytes, and checks their checksum at the end.
    /// A password or an unknown method gives an error of the kind [`ErrorKind::Unsupported`].
    pub fn decoder<'a>(&self, packed: Bytes<'a>) -> io::Result<Bytes<'a>> {
        let unsupported = |cause: String| Err(io::Error::new(ErrorKind::Unsupported, cause));
        let bytes: Bytes = match self.method {
            _ if self.encrypted => return unsupported("it is encrypted".to_owned()),
            Method::STORE => packed,
            Method::DEFLATE => Box::new(flate2::read::DeflateDecoder::new(packed)),
            Method::DEFLATE64 => Box::new(deflate64::Deflate64Decoder::new(packed)),
            Method::BZIP2 => Compression::Bzip2.decoder(packed)?,
            Method::LZMA => self.lzma(packed)?,
            Method::XZ => Compression::Xz.decoder(packed)?,
            Method::ZSTD => Compression::Zstandard.decoder(packed)?,
            other => return unsupported(format!("the compression method {} is not supported", name_of(other))),
        };
        Ok(Box::new(Checked { bytes, crc: Crc::new(), right: self.crc }))
    }

    /// A member starts with a version and a length, in four bytes, and then has the five bytes of settings that start a
    /// `.lzma` file. Such a file has the size next.
    fn lzma<'a>(&self, mut packed: Bytes<'a>) -> io::Result<Bytes<'a>> {
        let mut start = [0; 9];
        packed.read_exact(&mut start)?;
        let file = Cursor::new([&start[4..], &self.size.to_le_bytes()].concat()).chain(packed);
        Ok(Box::new(LzmaReader::new_mem_limit(file, MOST_WINDOW_KB, None).map_err(explain_window)?))
    }
}

fn name_of(method: Method) -> String {
    match method {
        Method::SHRINK => "Shrink".to_owned(),
        Method::REDUCE_1 | Method::REDUCE_2 | Method::REDUCE_3 | Method::REDUCE_4 => "Reduce".to_owned(),
        Method::IMPLODE | Method::PKWARE_IMPLODE => "Implode".to_owned(),
        Method::MP3 => "MP3".to_owned(),
        Method::JPEG => "JPEG".to_owned(),
        Method::WAVPACK => "WavPack".to_owned(),
        Method::PPMD => "PPMd".to_owned(),
        other => other.to_string().replace(|letter: char| !letter.is_ascii_digit(), ""),
    }
}

/// Zstandard's errors have no kind, so its text tells.
fn explain_window(error: io::Error) -> io::Error {
    if error.kind() != ErrorKind::OutOfMemory && !error.to_string().contains("too much memory") {
        return error;
    }
    let cause = format!("unpacking it needs more memory than the limit of {} MiB", MOST_WINDOW_KB >> 10);
    io::Error::new(ErrorKind::OutOfMemory, cause)
}

/// A decoder that learns the size of its window while it reads.
struct Windowed<R>(R);

impl<R: Read> Read for Windowed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(explain_window)
    }
}

struct Checked<'a> {
    bytes: Bytes<'a>,
    crc: Crc,
    right: u32,
}

impl Read for Checked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.crc.update(&buffer[..count]);
        if count == 0 && !buffer.is_empty() && self.crc.sum() != self.right {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(count)
    }
}
