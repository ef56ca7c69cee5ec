//! Unpacks gzip, Zstandard, bzip2, xz and zip files while they are read.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use zip::ZipArchive;

use super::{Problem, Progress, Stream};
use crate::Format;
use crate::packing::{Compression, ZipMember, is_tar};

const MOST_UNPACKED: u64 = 1 << 40;
/// Real files shrink 3 to 30 times, and one line repeated about 300 times. Deflate's own limit is about 1,000.
const MOST_RATIO: u64 = 400;
/// Up to this size, any ratio is harmless.
const SMALL: u64 = 16 << 20;
/// The same for the methods that find distant repeats. They shrink copies of one file 10,000 times.
const SMALL_WITH_LONG_WINDOW: u64 = 4 << 30;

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

impl Packing {
    /// The content decides, and the extension must not promise a packing that is not there.
    pub(super) fn of(head: &[u8], path: Option<&Path>) -> Result<Option<Self>, Problem> {
        let refuse = |cause: &str| Err(Problem::File(cause.to_owned()));
        if let Some(compression) = Compression::of(head) {
            return Ok(Some(Self::Compressed(compression)));
        }
        match head {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Ok(Some(Self::Zip)),
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => {
                refuse("it is packed with 7-Zip; pipe `7z x -so FILE` into `-`, with --from")
            }
            _ if is_tar(head) => refuse("it is a tar archive; unpack it first"),
            _ => {
                let Some(extension) = path.filter(|path| is_archive_name(path)).and_then(Path::extension) else {
                    return Ok(None);
                };
                let extension = extension.to_string_lossy().to_lowercase();
                refuse(&format!("it is not a .{extension} archive; if it is already unpacked, take that off its name"))
            }
        }
    }
}

pub(super) fn decompress(compression: Compression, stream: Stream, progress: &Progress) -> io::Result<Stream> {
    let small = if compression == Compression::Gzip { SMALL } else { SMALL_WITH_LONG_WINDOW };
    Ok(Box::new(Unpacked { inner: compression.decoder(stream)?, size: 0, small, packed: progress.clone() }))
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
    let raw = archive.by_index_raw(index).map_err(damaged)?;
    let member = ZipMember::of(&raw);
    let start = raw.data_start();
    let length = raw.compressed_size();
    let small = if member.has_long_window() { SMALL_WITH_LONG_WINDOW } else { SMALL };
    within_limits(raw.size(), length, small)?;
    drop(raw);
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start))?;
    progress.restart();
    let inner = member.decoder(progress.track(file.take(length))).map_err(with_remedy)?;
    Ok((name, Box::new(Unpacked { inner, size: 0, small, packed: progress.clone() })))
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

fn with_remedy(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::OutOfMemory | ErrorKind::Unsupported => io::Error::other(format!("{error}; unpack it first")),
        _ => damaged(error),
    }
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

/// Holds unpacked data to the limits.
struct Unpacked {
    inner: Stream,
    size: u64,
    small: u64,
    packed: Progress,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(with_remedy)?;
        self.size += count as u64;
        within_limits(self.size, self.packed.read(), self.small)?;
        Ok(count)
    }
}
