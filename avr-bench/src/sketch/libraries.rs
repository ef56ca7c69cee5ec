//! Finds the Arduino libraries that a sketch may need, where the IDE would look for them.
//!
//! The compiler sees only copies, and a sketchbook can be large. So a library is copied only if the sketch, or another
//! copied library, names one of its headers. arduino-builder then chooses among the copies by the IDE's rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::Files;
use super::headers::{in_src, named_in};
use crate::Error;
use crate::firmware::{Reader, is_header, with_texts_as_utf8};

/// The folders of a library that are never compiled.
pub(super) const NOT_COMPILED: [&str; 6] = ["doc", "docs", "examples", "extras", "test", "tests"];

/// The settings of IDE 2, arduino-cli and IDE 1, and the key in each that names the sketchbook.
const SETTINGS: [(&str, &str); 3] = [
    (".arduinoIDE/arduino-cli.yaml", "user:"),
    (".arduino15/arduino-cli.yaml", "user:"),
    (".arduino15/preferences.txt", "sketchbook.path="),
];

/// The libraries that are installed with the IDE, such as Servo. The first is in the home folder.
const WITH_THE_IDE: [&str; 2] = [".arduino15/libraries", "/usr/share/arduino/libraries"];

/// Where libraries are looked for.
#[derive(Clone, Debug, Default)]
pub struct Libraries {
    given: Vec<PathBuf>,
    installed: Vec<PathBuf>,
}

/// A library that has been read.
#[derive(Clone, Debug)]
pub(crate) struct Library {
    pub(super) name: PathBuf,
    pub(super) files: Files,
}

impl Libraries {
    /// These folders, and then the user's sketchbook. Each is a library, a folder of libraries, or a sketchbook.
    pub fn new(given: &[PathBuf]) -> Result<Self, Error> {
        if let Some(empty) = given.iter().find(|folder| libraries_in(folder).is_empty()) {
            let problem = "there is no Arduino library here; name a library's unzipped folder, or a folder of them";
            return Err(Error::NotFirmware { path: empty.clone(), problem: problem.to_owned() });
        }
        let home = env::home_dir().unwrap_or_else(|| "/".into());
        let mut installed = vec![sketchbook(&home).join("libraries")];
        installed.extend(WITH_THE_IDE.map(|folder| home.join(folder)));
        Ok(Self { given: given.to_vec(), installed })
    }

    /// Reads those that the sketch with these files, in this folder, may need.
    pub(crate) fn read_for(&self, files: &Files, folder: &Path) -> Result<Vec<Library>, Error> {
        let places = [&self.given[..], &published_with(folder), &self.installed].concat();
        let places: Vec<_> = places.iter().map(|place| by_header(place)).collect();
        let own = in_src(files);
        let mut wanted = Vec::from_iter(named_in(files));
        let mut found: Vec<Library> = Vec::new();
        while let Some(header) = wanted.pop() {
            let roots = places.iter().find_map(|place| place.get(&header.to_lowercase()));
            let roots = roots.filter(|_| !own.contains_key(Path::new(&header)));
            for root in roots.into_iter().flatten() {
                let name = PathBuf::from(root.file_name().unwrap_or_default());
                if found.iter().all(|library| library.name != name) {
                    let unreadable =
                        |error: io::Error| Error::NotFirmware { path: root.clone(), problem: error.to_string() };
                    let files = read(root).map_err(unreadable)?;
                    wanted.extend(named_in(&files));
                    found.push(Library { name, files });
                }
            }
        }
        Ok(found)
    }
}

fn sketchbook(home: &Path) -> PathBuf {
    let from_settings = SETTINGS.iter().find_map(|(file, key)| {
        let text = fs::read_to_string(home.join(file)).ok()?;
        let value = text.lines().find_map(|line| line.trim().strip_prefix(key))?;
        Some(PathBuf::from(value.trim().trim_matches(['"', '\''])))
    });
    let named = env::var_os("ARDUINO_DIRECTORIES_USER").map(PathBuf::from).or(from_settings);
    named.unwrap_or_else(|| home.join("Arduino"))
}

/// Authors put libraries in the sketch's folder or beside it, and a library has sketches among its examples.
fn published_with(sketch: &Path) -> Vec<PathBuf> {
    let mut places = vec![sketch.join("libraries"), sketch.join("lib"), sketch.with_file_name("libraries")];
    let examples = sketch.ancestors().find(|folder| folder.ends_with("examples"));
    places.extend(examples.and_then(Path::parent).filter(|root| is_library(root)).map(Path::to_owned));
    places
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The folder of a library that goes on the include path.
fn sources(root: &Path) -> PathBuf {
    let has_headers = entries(root).iter().any(|file| is_header(file));
    let is_in_src = root.join("src").is_dir() && (root.join("library.properties").is_file() || !has_headers);
    if is_in_src { root.join("src") } else { root.to_owned() }
}

fn headers(root: &Path) -> Vec<PathBuf> {
    entries(&sources(root)).into_iter().filter(|file| is_header(file)).collect()
}

fn is_library(folder: &Path) -> bool {
    !headers(folder).is_empty()
}

fn libraries_in(place: &Path) -> Vec<PathBuf> {
    let Ok(place) = place.canonicalize() else { return Vec::new() };
    if place.join("libraries").is_dir() {
        entries(&place.join("libraries")).into_iter().filter(|folder| is_library(folder)).collect()
    } else if is_library(&place) && !place.ends_with("libraries") {
        vec![place]
    } else {
        entries(&place).into_iter().filter(|folder| is_library(folder)).collect()
    }
}

/// The libraries of a place, by the names of their headers in lower case.
fn by_header(place: &Path) -> BTreeMap<String, Vec<PathBuf>> {
    let mut libraries = BTreeMap::<_, Vec<_>>::new();
    for root in libraries_in(place) {
        for header in headers(&root) {
            let name = header.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            libraries.entry(name).or_default().push(root.clone());
        }
    }
    libraries
}

fn read(root: &Path) -> io::Result<Files> {
    let folder = sources(root);
    let is_flat = folder == root;
    let files =
        Reader::for_library().walk_without(&folder.canonicalize()?, if is_flat { &NOT_COMPILED } else { &[] })?;
    let mut files = with_texts_as_utf8(files);
    let properties = Path::new("library.properties");
    if !is_flat {
        files.iter_mut().for_each(|(name, _)| *name = Path::new("src").join(&name));
        files.push((properties.into(), fs::read(root.join(properties)).unwrap_or_default()));
    }
    // The IDE fills in what this file lacks, where arduino-builder gives up.
    if let Some((_, text)) = files.iter_mut().find(|(name, _)| name == properties) {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let own = String::from_utf8_lossy(text).replace('\u{feff}', "");
        let own = own.lines().filter(|line| line.contains('=')).collect::<Vec<_>>().join("\n");
        *text =
            format!("name={name}\nversion=0\nauthor=\nmaintainer=\nsentence=\nurl=\ncategory=Other\n{own}\n").into();
    }
    Ok(files)
}
