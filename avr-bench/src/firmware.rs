//! Loads firmware from a file or a folder. It is held in memory, so that the compiler sees these files and no others.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::{DirEntry, WalkDir};

use crate::compile::{Language, Sources};
use crate::sketch::{Files, Libraries, Sketch};
use crate::{BuiltIn, Error, Level};

const MOST_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 1000;
/// Some popular Arduino libraries have thousands.
const MOST_LIBRARY_FILES: usize = 10_000;
const HEADERS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inc", "ipp", "tpp"];
/// What archivers, build tools and boardjudge itself leave beside sources.
const IGNORED_FOLDERS: [&str; 4] = ["__MACOSX", "CMakeFiles", "target", "runs"];

/// Built-in firmware, sources, an Arduino sketch, or a ready ELF or `.hex` file.
#[derive(Clone, Debug)]
pub struct Firmware(pub(crate) Origin);

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    BuiltIn(BuiltIn),
    Sources(Sources),
    Elf(Vec<u8>),
    Sketch(Sketch),
    Hex(String),
}

impl From<BuiltIn> for Firmware {
    fn from(built_in: BuiltIn) -> Self {
        Self(Origin::BuiltIn(built_in))
    }
}

impl Firmware {
    /// Reads an ELF, a source file with the headers beside it, a sketch, or a folder of either.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let firmware = Self::open_whole(path)?;
        if matches!(firmware.0, Origin::Hex(_)) {
            let problem = "a .hex file names no function to measure; give the sketch, its sources or a linked ELF";
            return Err(Error::NotFirmware { path: path.to_owned(), problem: problem.to_owned() });
        }
        Ok(firmware)
    }

    /// As [`Firmware::open`], for firmware that runs from reset, which may be a `.hex` file too.
    pub fn open_whole(path: &Path) -> Result<Self, Error> {
        let origin = if path.is_dir() { read_folder(path) } else { read_file(path) };
        origin.map(Self).map_err(|problem| Error::NotFirmware { path: path.to_owned(), problem: problem.to_string() })
    }

    /// Gives a sketch the libraries that it needs. `path` is where it was found. Other firmware stays as it is.
    pub fn with_libraries(mut self, libraries: &Libraries, path: &Path) -> Result<Self, Error> {
        if let Origin::Sketch(sketch) = &mut self.0 {
            let path = path.canonicalize()?;
            sketch.find_libraries(libraries, path.parent().filter(|_| path.is_file()).unwrap_or(&path))?;
        }
        Ok(self)
    }

    /// Whether it is an Arduino sketch.
    pub fn is_sketch(&self) -> bool {
        matches!(self.0, Origin::Sketch(_))
    }

    /// Firmware from the names and texts of its files. The extension gives the language.
    pub fn from_sources(files: &[(&str, &str)]) -> Self {
        Self(Origin::Sources(Sources::from_texts(files)))
    }

    /// Which built-in firmware this is, if any.
    pub fn built_in(&self) -> Option<BuiltIn> {
        match self.0 {
            Origin::BuiltIn(built_in) => Some(built_in),
            _ => None,
        }
    }

    /// `c`, `c++`, `assembly`, `sketch`, `hex` or `elf`. Mixed sources go by the highest language among them.
    pub fn language(&self) -> &'static str {
        match self.0 {
            Origin::Sketch(_) => "sketch",
            Origin::Hex(_) => "hex",
            _ => self.highest_language().map_or("elf", Language::name),
        }
    }

    /// The level at which it is built unless another is asked for. Only C and C++ sources have one.
    pub fn default_level(&self) -> Option<Level> {
        let level = self.built_in().map_or_else(Level::default, BuiltIn::level);
        self.highest_language().filter(|&language| language > Language::Assembly).map(|_| level)
    }

    fn highest_language(&self) -> Option<Language> {
        match &self.0 {
            Origin::BuiltIn(built_in) => Some(built_in.language()),
            Origin::Sources(sources) => sources.units().map(|(_, language)| language).max(),
            Origin::Elf(_) | Origin::Sketch(_) | Origin::Hex(_) => None,
        }
    }
}

fn read_file(path: &Path) -> io::Result<Origin> {
    let mut reader = Reader::default();
    let bytes = reader.read(path)?;
    if is_elf(path, &bytes) {
        return Ok(Origin::Elf(bytes));
    }
    if has_extension(path, &["hex"]) {
        return Ok(Origin::Hex(String::from_utf8_lossy(&as_utf8(bytes)).into_owned()));
    }
    if is_tab(path) && is_sketch_folder(path.canonicalize()?.parent().unwrap_or(path)) {
        return read_folder(&path.canonicalize()?.with_file_name(""));
    }
    let (Some(name), true) = (path.file_name(), Language::of(path).is_some() || is_tab(path)) else {
        return Err(io::Error::other(
            "this is not firmware; give a .c, .cpp or .S file, a folder of them, a sketch, or a linked ELF",
        ));
    };
    let mut files = vec![(PathBuf::from(name), as_utf8(bytes))];
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // A header that cannot be read may be someone else's. If it is needed, the compiler will say so.
        if is_header(&entry.path())
            && entry.file_type()?.is_file()
            && let Ok(header) = reader.read(&entry.path())
        {
            files.push((entry.file_name().into(), as_utf8(header)));
        }
    }
    Ok(if is_tab(path) {
        Origin::Sketch(Sketch::new(files, name.into()))
    } else {
        Origin::Sources(Sources { files, flags: Vec::new() })
    })
}

fn is_tab(path: &Path) -> bool {
    has_extension(path, &["ino"])
}

pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

pub(crate) fn is_source(path: &Path) -> bool {
    Language::of(path).is_some() || is_header(path) || is_tab(path)
}

pub(crate) fn with_texts_as_utf8(files: Files) -> Files {
    let convert = |(name, bytes): (PathBuf, Vec<u8>)| {
        let bytes = if is_source(&name) { as_utf8(bytes) } else { bytes };
        (name, bytes)
    };
    files.into_iter().map(convert).collect()
}

/// As in the Arduino IDE, a sketch is a whole folder if a tab bears the folder's name.
fn is_sketch_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| folder.join(name).with_added_extension("ino").is_file())
}

/// The tab that bears the folder's name, or else the first, since a downloaded folder is often renamed.
fn first_tab(files: &[(PathBuf, Vec<u8>)], folder: &Path) -> Option<PathBuf> {
    let tabs = files.iter().map(|(name, _)| name).filter(|name| is_tab(name) && name.components().count() == 1);
    tabs.min_by_key(|name| name.file_stem() != folder.file_name()).cloned()
}

fn read_folder(folder: &Path) -> io::Result<Origin> {
    let mut files = Reader::default().walk(&folder.canonicalize()?)?;
    files.sort();
    let is_program = |(name, bytes): &(PathBuf, Vec<u8>)| is_elf(name, bytes) && !has_extension(name, &["o"]);
    let (mut elfs, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_program);
    let sources = Sources { files: with_texts_as_utf8(others), flags: Vec::new() };
    if let Some(main) = first_tab(&sources.files, &folder.canonicalize()?) {
        return Ok(Origin::Sketch(Sketch::new(sources.files, main)));
    }
    match elfs.len() {
        _ if sources.units().next().is_some() => Ok(Origin::Sources(sources)),
        1 => Ok(Origin::Elf(elfs.remove(0).1)),
        0 => Err(io::Error::other("this folder has no .c, .cpp, .S, .ino or .elf file; add one, or name another")),
        _ => Err(io::Error::other("this folder has several ELFs and no sources; name one of the files")),
    }
}

/// Reads files up to the limits on one firmware.
#[derive(Default)]
pub(crate) struct Reader {
    bytes: u64,
    files: usize,
    is_for_library: bool,
}

impl Reader {
    pub(crate) fn for_library() -> Self {
        Self { is_for_library: true, ..Self::default() }
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("this is not a regular file; save the firmware in one"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        self.bytes += bytes.len() as u64;
        self.count()?;
        Ok(bytes)
    }

    fn count(&mut self) -> io::Result<()> {
        self.files += 1;
        let (what, most) =
            if self.is_for_library { ("a library", MOST_LIBRARY_FILES) } else { ("firmware", MOST_FILES) };
        if self.bytes > MOST_BYTES || self.files > most {
            let limits = format!("{most} files and {} MB", MOST_BYTES >> 20);
            return Err(io::Error::other(format!("{what} is limited to {limits}; put it in a folder of its own")));
        }
        Ok(())
    }

    pub(crate) fn walk(&mut self, root: &Path) -> io::Result<Files> {
        self.walk_without(root, &[])
    }

    /// A link out of the folder could hand a stranger's compiler any file of the judge's, so it is refused.
    pub(crate) fn walk_without(&mut self, root: &Path, folders: &[&str]) -> io::Result<Files> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_ignored = IGNORED_FOLDERS.contains(&&*name) || folders.contains(&&*name);
            !(name.starts_with('.') || entry.file_type().is_dir() && is_ignored)
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_wanted) {
            let entry = entry?;
            let name = entry.path().strip_prefix(root).expect("a walk stays below its root");
            if entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(root)) {
                let link = name.display();
                return Err(io::Error::other(format!("{link} is a link out of the folder; copy the file in instead")));
            }
            if entry.file_type().is_dir() {
                self.count()?;
            } else if entry.path().is_file() {
                files.push((name.to_owned(), self.read(entry.path())?));
            }
        }
        Ok(files)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

fn is_elf(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(&object::elf::ELFMAG) || has_extension(path, &["elf"])
}

/// Windows editors save sources with a byte-order mark or as UTF-16, and the assembler reads neither.
pub(crate) fn as_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let mut text = Vec::new();
    let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes.as_slice());
    decoder.read_to_end(&mut text).expect("a slice can always be read");
    text
}
