//! Reads the members of a zip or a tar archive, one after another. It writes nothing.
//!
//! A tar may be plain, or compressed with gzip, bzip2, xz or Zstandard. A zip may use Deflate, Deflate64, bzip2, LZMA,
//! xz or Zstandard. An archive is refused if its window is over 128 MiB, or if a path leaves its folder.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use boardjudge_datasets::packing::{Compression, ZipMember, is_tar};
use regex_lite::Regex;

use crate::Failure;

/// A tar has no index, so even the members that nobody wants must be decompressed. This bounds that work.
const MOST_TAR_MEGABYTES: u64 = 1024;

/// Course systems and browsers number a second copy before its last extension, as in `work.tar-1.gz`.
static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\.(zip|tar|tgz|tbz2?|txz|tzst|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst))$").expect("it is a constant")
});

/// Anything in an archive but a folder.
pub struct Member {
    /// A relative path with no `..` in it.
    pub name: PathBuf,
    /// False for a link or a special file.
    pub is_file: bool,
    pub executable: bool,
    pub modified: Option<Modified>,
}

/// When a member was last changed, as its archive says.
#[derive(Clone, Copy)]
pub enum Modified {
    /// In seconds from 1970.
    Utc(u64),
    /// In the time zone of whoever made the zip.
    Local(zip::DateTime),
}

/// The name without its extension, if that is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    EXTENSION.find(name).map(|extension| &name[..extension.start()])
}

/// Gives `take` each member and its bytes. A damaged archive is a [`Failure`].
pub fn read(mut file: &File, take: &mut dyn FnMut(Member, &mut dyn Read) -> Result<()>) -> Result<()> {
    let mut head = Vec::new();
    file.rewind().and_then(|()| file.take(262).read_to_end(&mut head)).and_then(|_| file.rewind()).map_err(damaged)?;
    let mut bytes = BufReader::new(file);
    // Browsers decompress a download and keep its name, so the first bytes decide.
    match Compression::of(&head) {
        _ if is_tar(&head) => read_tar(&mut bytes, take),
        Some(compression) => read_tar(&mut compression.decoder(Box::new(bytes))?, take),
        None => read_zip(bytes, take),
    }
}

pub fn damaged(error: impl Into<io::Error>) -> Failure {
    let error = error.into();
    let remedy = match error.kind() {
        ErrorKind::OutOfMemory => "pack it again at the usual level of compression",
        ErrorKind::Unsupported => "zip it again with the usual method, Deflate, and without a password",
        _ => "zip it again",
    };
    Failure::build(format!("The archive cannot be unpacked ({:.100}); {remedy}.", error.to_string()))
}

fn read_zip(bytes: BufReader<&File>, take: &mut dyn FnMut(Member, &mut dyn Read) -> Result<()>) -> Result<()> {
    let mut zip = zip::ZipArchive::new(bytes).map_err(damaged)?;
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(damaged)?;
        // macOS writes UTF-8 names without the flag that says so.
        let written = str::from_utf8(member.name_raw()).unwrap_or(member.name()).replace('\\', "/");
        let name = inside(&written)?;
        if !written.ends_with('/') {
            let executable = member.unix_mode().is_some_and(is_executable);
            let is_file = !member.is_symlink();
            let exact = member.extra_data_fields().find_map(|field| match field {
                zip::ExtraField::ExtendedTimestamp(times) => Some(Modified::Utc(times.mod_time()?.into())),
                _ => None,
            });
            let modified = exact.or(member.last_modified().map(Modified::Local));
            let mut bytes = ZipMember::of(&member).decoder(Box::new(member)).map_err(damaged)?;
            take(Member { name, is_file, executable, modified }, &mut bytes)?;
        }
    }
    Ok(())
}

fn read_tar(bytes: &mut dyn Read, take: &mut dyn FnMut(Member, &mut dyn Read) -> Result<()>) -> Result<()> {
    let mut bytes = bytes.take(MOST_TAR_MEGABYTES << 20);
    let outcome = tar::Archive::new(&mut bytes).entries().map_err(damaged)?.try_for_each(|member| {
        let mut member = member.map_err(damaged)?;
        let (kind, name) = (member.header().entry_type(), inside(&String::from_utf8_lossy(&member.path_bytes()))?);
        if kind.is_dir() || kind.is_pax_global_extensions() {
            return Ok(());
        }
        let executable = member.header().mode().is_ok_and(is_executable);
        let modified = member.header().mtime().ok().map(Modified::Utc);
        take(Member { name, is_file: kind.is_file() || kind.is_gnu_sparse(), executable, modified }, &mut member)
    });
    // The checksum of a compressed stream comes at its end.
    let outcome = outcome.and_then(|()| Ok(io::copy(&mut bytes, &mut io::sink()).map(drop).map_err(damaged)?));
    let too_large = format!("The archive holds over {MOST_TAR_MEGABYTES} MB; hand in the sources alone.");
    ensure!(bytes.limit() > 0, Failure::build(too_large));
    outcome
}

fn inside(written: &str) -> Result<PathBuf, Failure> {
    let name: PathBuf = Path::new(written).components().filter(|part| *part != Component::CurDir).collect();
    if written.contains('\0') || name.components().any(|part| !matches!(part, Component::Normal(_))) {
        let reason = format!("The archive has a path that leaves its folder ({written:.200}); zip it again.");
        return Err(Failure::build(reason));
    }
    Ok(name)
}

fn is_executable(mode: u32) -> bool {
    mode & 0o111 != 0
}
