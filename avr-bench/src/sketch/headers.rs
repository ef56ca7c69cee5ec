//! Lets a sketch's `#include` lines work as they are written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Files;
use super::libraries::NOT_COMPILED;
use crate::firmware::{is_header, is_source};

const AVR_LIBC: &str = "/usr/lib/avr/include";

/// Where the builder copies the sketch.
pub(super) const COPIES: &str = "sketch/.build/sketch";

/// The headers that the preprocessor's lines name, whether or not a condition leaves them out.
pub(super) fn named_in(files: &Files) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, bytes) in files.iter().filter(|(name, _)| is_source(name)) {
        for line in String::from_utf8_lossy(bytes).lines().filter(|line| line.trim_start().starts_with('#')) {
            let quoted = line.split(['"', '<', '>']).skip(1);
            names.extend(quoted.filter(|word| is_header(Path::new(word))).map(str::to_owned));
        }
    }
    names
}

/// Whether a file is a header of a kind that the builder does not copy, although the present IDE does.
pub(super) fn is_left_behind(name: &Path) -> bool {
    is_header(name) && !["h", "hh", "hpp"].iter().any(|copied| name.extension() == Some(copied.as_ref()))
}

/// Whether a file is an example or a test of a library in `src`. The builder would link it with the sketch.
pub(super) fn is_aside(name: &Path) -> bool {
    let parts: Vec<_> = name.iter().collect();
    parts.len() > 3 && parts[0] == "src" && NOT_COMPILED.iter().any(|folder| parts[2] == *folder) && !is_header(name)
}

/// The headers in `src` and in each library there, by the names under which they are included. The IDE compiles those
/// libraries, but leaves them off the include path.
pub(super) fn in_src(files: &Files) -> BTreeMap<&Path, &Path> {
    let mut headers = BTreeMap::new();
    for (path, _) in files.iter().filter(|(path, _)| path.starts_with("src") && is_header(path)) {
        for root in path.ancestors().skip(1) {
            let depth = root.components().count();
            if matches!(depth, 1 | 2) || depth == 3 && root.ends_with("src") {
                headers.entry(path.strip_prefix(root).unwrap_or(path)).or_insert(path.as_path());
            }
        }
    }
    headers
}

/// Headers that only include another: for each that lies in `src`, and each that is named in the wrong case, as Windows
/// and macOS allow. A folder on the include path would serve too, but its `string.h` would hide the compiler's.
///
/// `sources` are the sketch's files and then its libraries'. The headers go in a folder beside the sketch's.
pub(super) fn forwarders(sources: &[&Files], core: &Path) -> Files {
    let names_in = |folder: &Path| -> BTreeSet<PathBuf> {
        WalkDir::new(folder).into_iter().flatten().map(|entry| entry.file_name().into()).collect()
    };
    let reserved = &names_in(Path::new(AVR_LIBC)) | &names_in(&core.join("cores"));
    let mut installed = &reserved | &names_in(&core.join("libraries"));
    installed.extend(sources[1..].iter().copied().flatten().filter_map(|(path, _)| Some(path.file_name()?.into())));
    let in_src = in_src(sources[0]);
    // The builder compiles copies, and `#pragma once` would take a copy and its original for two headers.
    let own = |path: &Path| format!("\"../{COPIES}/{}\"", path.display());
    let target = |written: &Path| {
        let is_alike = |name: &Path| name.as_os_str().eq_ignore_ascii_case(written);
        if reserved.contains(written) {
            None
        } else if let Some(path) = in_src.get(written) {
            Some(own(path))
        } else if installed.contains(written) {
            None
        } else if let Some((path, _)) = sources[0].iter().find(|(path, _)| is_alike(path)) {
            Some(own(path))
        } else if let Some((_, path)) = in_src.iter().find(|(name, _)| is_alike(name) && !reserved.contains(**name)) {
            Some(own(path))
        } else {
            installed.iter().find(|name| is_alike(name)).map(|name| format!("<{}>", name.display()))
        }
    };
    let forwarder = |written: PathBuf| {
        // A quoted path starts from the forwarder's own folder.
        let up = format!("\"{}../", "../".repeat(written.components().count().saturating_sub(1)));
        let text = format!("#include {}\n", target(&written)?.replacen("\"../", &up, 1));
        Some((written, text.into_bytes()))
    };
    let written: BTreeSet<String> = sources.iter().flat_map(|files| named_in(files)).collect();
    written.into_iter().map(PathBuf::from).filter_map(forwarder).collect()
}

/// The header that the compiler could not find, by its log.
pub(super) fn missing(log: &str) -> Option<&str> {
    log.lines().find_map(|line| line.split_once("fatal error: ")?.1.strip_suffix(": No such file or directory"))
}
