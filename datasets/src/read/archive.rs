//! Unpacks gzip and zip files while they are read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::CrcReader;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use zip::{CompressionMethod, ZipArchive};

use super::{Problem, Progress, Stream};
use crate::Format;

const MOST_UNPACKED: u64 = 1 << 40;
/// Real files shrink 3 to 30 times, and one line repeated about 300 times. Deflate's own limit is about 1,000.
const MOST_RATIO: u64 = 400;
/// Up to this size, any ratio is harmless.
const SMALL: u64 = 16 << 20;

/// Packings that are not read: how each starts, its name, and a command that unpacks it.
const FOREIGN: [(&[u8], &str, &str); 4] = [
    (b"\x28\xB5\x2F\xFD", "Zstandard", "zstd -dc"),
    (b"\xFD7zXZ\0", "xz", "xz -dc"),
    (b"7z\xBC\xAF\x27\x1C", "7-Zip", "7z x -so"),
    (b"BZh91AY&SY", "bzip2", "bzip2 -dc"),
];

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Gzip,
    Zip,
}

impl Packing {
    /// The content decides, and the extension must not promise a packing that is not there.
    pub(super) fn of(head: &[u8], path: Option<&Path>) -> Result<Option<Self>, Problem> {
        let refuse = |cause| Err(Problem::File(cause));
        if let Some((_, name, command)) = FOREIGN.iter().find(|(magic, ..)| head.starts_with(magic)) {
            return refuse(format!("it is packed with {name}; pipe `{command} FILE` into `-`, with --from"));
        }
        if head.get(257..262) == Some(b"ustar") && head.contains(&0) {
            return refuse("it is a tar archive; unpack it first".into());
        }
        let extension = path.and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase());
        match (head, extension.as_deref()) {
            ([0x1F, 0x8B, 8, ..], _) => Ok(Some(Self::Gzip)),
            ([b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..], _) => Ok(Some(Self::Zip)),
            (_, Some(extension @ ("gz" | "zip"))) => {
                refuse(format!("it is not a .{extension} archive; if it is already unpacked, take that off its name"))
            }
            _ => Ok(None),
        }
    }
}

pub(super) fn gunzip(stream: Stream, progress: &Progress) -> Stream {
    Box::new(Unpacked {
        inner: CrcReader::new(MultiGzDecoder::new(stream)),
        size: 0,
        crc: None,
        packed: progress.clone(),
    })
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
    within_limits(member.size(), length)?;
    drop(member);
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start))?;
    progress.restart();
    let mut data = progress.track(file.take(length));
    if method == CompressionMethod::DEFLATE {
        data = Box::new(DeflateDecoder::new(data));
    }
    Ok((name, Box::new(Unpacked { inner: CrcReader::new(data), size: 0, crc: Some(crc), packed: progress.clone() })))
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

fn within_limits(unpacked: u64, packed: u64) -> io::Result<()> {
    if unpacked <= packed.saturating_mul(MOST_RATIO).clamp(SMALL, MOST_UNPACKED) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it unpacks to more than the limit ({MOST_RATIO} times its packed size, and at most 1 TiB); \
         if that is really meant, unpack it first"
    )))
}

/// Holds unpacked data to the limits and to its checksum.
struct Unpacked<R> {
    inner: CrcReader<R>,
    size: u64,
    crc: Option<u32>,
    packed: Progress,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(damaged)?;
        self.size += count as u64;
        within_limits(self.size, self.packed.read())?;
        if count == 0 && !buffer.is_empty() && self.crc.is_some_and(|crc| crc != self.inner.crc().sum()) {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(count)
    }
}
