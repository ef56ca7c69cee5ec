//! Unpacks gzip, Zstandard, bzip2, xz and zip files while they are read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use bzip2::read::MultiBzDecoder;
use flate2::Crc;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use lzma_rust2::XzReader;
use zip::{CompressionMethod, ZipArchive};

use super::{Problem, Progress, Stream};
use crate::Format;

const MOST_UNPACKED: u64 = 1 << 40;
/// Real files shrink 3 to 30 times, and one line repeated about 300 times. Deflate's own limit is about 1,000.
const MOST_RATIO: u64 = 400;
/// Up to this size, any ratio is harmless.
const SMALL: u64 = 16 << 20;
/// The same for the methods that find distant repeats. They shrink copies of one file 10,000 times.
const SMALL_WITH_LONG_WINDOW: u64 = 4 << 30;
/// Twice what `xz -9` needs. Zstandard's library has the same limit of its own accord.
const MOST_WINDOW_KB: u32 = 128 << 10;

const EXTENSIONS: [&str; 5] = ["gz", "zip", "zst", "bz2", "xz"];

/// Whether a path ends in the extension of a packing that is read.
pub fn is_archive_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Zip,
    Compressed(Compression),
}

/// The packings that hold one file and no name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    Gzip,
    Zstandard,
    Bzip2,
    Xz,
}

impl Packing {
    /// The content decides, and the extension must not promise a packing that is not there.
    pub(super) fn of(head: &[u8], path: Option<&Path>) -> Result<Option<Self>, Problem> {
        let refuse = |cause: &str| Err(Problem::File(cause.to_owned()));
        let compression = match head {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(Some(Self::Zip)),
            [0x1F, 0x8B, 8, ..] => Compression::Gzip,
            // The second is a skippable frame, with which Lichess's files start.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Compression::Zstandard,
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Compression::Bzip2
            }
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Compression::Xz,
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => {
                return refuse("it is packed with 7-Zip; pipe `7z x -so FILE` into `-`, with --from");
            }
            _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => {
                return refuse("it is a tar archive; unpack it first");
            }
            _ => {
                let Some(extension) = path.filter(|path| is_archive_name(path)).and_then(Path::extension) else {
                    return Ok(None);
                };
                let extension = extension.to_string_lossy().to_lowercase();
                return refuse(&format!(
                    "it is not a .{extension} archive; if it is already unpacked, take that off its name"
                ));
            }
        };
        Ok(Some(Self::Compressed(compression)))
    }
}

/// Files that were compressed apart and then joined are read as one.
pub(super) fn decompress(compression: Compression, stream: Stream, progress: &Progress) -> io::Result<Stream> {
    let inner: Stream = match compression {
        Compression::Gzip => Box::new(MultiGzDecoder::new(stream)),
        Compression::Zstandard => Box::new(zstd::Decoder::new(stream)?),
        Compression::Bzip2 => Box::new(MultiBzDecoder::new(stream)),
        Compression::Xz => Box::new(XzReader::new_mem_limit(BufReader::new(stream), true, MOST_WINDOW_KB)),
    };
    let small = if compression == Compression::Gzip { SMALL } else { SMALL_WITH_LONG_WINDOW };
    Ok(Box::new(Unpacked { inner, size: 0, small, crc: None, packed: progress.clone() }))
}

/// The name and content of the one position file in a zip archive.
pub(super) fn unzip(mut stream: Stream, file: Option<File>, progress: &Progress) -> Result<(String, Stream), Problem> {
    let file = match file {
        Some(file) => file,
        None => {
            // The list of members is at the end, so a pipe has to be kept.
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut stream, &mut copy)?;
            copy
        }
    };
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let name = choose_member(&archive.file_names().collect::<Vec<_>>())?.to_owned();
    let index = archive.index_for_name(&name).ok_or_else(|| damaged("its list of files is inconsistent"))?;
    let member = archive.by_index_raw(index).map_err(damaged)?;
    let (start, length, method, crc) =
        (member.data_start(), member.compressed_size(), member.compression(), member.crc32());
    if member.encrypted() || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method) {
        return Err(Problem::File(format!("{name} is encrypted or packed by an unusual method; unpack it first")));
    }
    within_limits(member.size(), length, SMALL)?;
    drop(member);
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start))?;
    progress.restart();
    let mut data = progress.track(file.take(length));
    if method == CompressionMethod::DEFLATE {
        data = Box::new(DeflateDecoder::new(data));
    }
    let crc = Some((Crc::new(), crc));
    Ok((name, Box::new(Unpacked { inner: data, size: 0, small: SMALL, crc, packed: progress.clone() })))
}

fn choose_member<'a>(names: &[&'a str]) -> Result<&'a str, Problem> {
    if names.iter().any(|&name| name == "[Content_Types].xml" || name == "META-INF/manifest.xml") {
        return Err(Problem::File("it is a spreadsheet or other office document; save it as CSV".into()));
    }
    let is_content = |name: &&str| {
        let base = name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        !base.is_empty() && ![".", "readme", "licen", "copying"].iter().any(|start| base.starts_with(start))
    };
    let mut files: Vec<&str> = names.iter().copied().filter(is_content).collect();
    if files.iter().any(|name| Format::of_path(Path::new(name)).is_some()) {
        files.retain(|name| Format::of_path(Path::new(name)).is_some());
    }
    match files[..] {
        [only] => Ok(only),
        [] => Err(Problem::File("the archive holds no file of positions".into())),
        _ => Err(Problem::File(format!(
            "the archive holds {} files that could be meant, such as {} and {}; unpack the one you want",
            files.len(),
            files[0],
            files[1]
        ))),
    }
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the archive is truncated or corrupt ({cause}); get a fresh copy"))
}

fn within_limits(unpacked: u64, packed: u64, small: u64) -> io::Result<()> {
    if unpacked <= packed.saturating_mul(MOST_RATIO).clamp(small, MOST_UNPACKED) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it unpacks to more than the limit ({MOST_RATIO} times its packed size, and at most 1 TiB); \
         if that is really meant, unpack it first"
    )))
}

/// Holds unpacked data to the limits and to its checksum.
struct Unpacked {
    inner: Stream,
    size: u64,
    small: u64,
    /// The checksum so far and the right one. Only zip leaves that check to us.
    crc: Option<(Crc, u32)>,
    packed: Progress,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(damaged)?;
        self.size += count as u64;
        within_limits(self.size, self.packed.read(), self.small)?;
        if let Some((crc, right)) = &mut self.crc {
            crc.update(&buffer[..count]);
            if count == 0 && !buffer.is_empty() && crc.sum() != *right {
                return Err(damaged("its checksum is wrong"));
            }
        }
        Ok(count)
    }
}
