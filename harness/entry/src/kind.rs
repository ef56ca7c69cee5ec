//! Decides what a submission is (sources, an executable, answers or firmware), and in which file its program starts.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::clutter::is_document;
use crate::function::{Definition, without_comments};
use crate::sources::included_name;
use crate::submission::{MANIFEST, extension, file_name};
use crate::{Failure, Language, Languages, Submission, listed};

const ANSWER_EXTENSIONS: [&str; 6] = ["", "ans", "answers", "csv", "out", "txt"];
const ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zip"];
const BUILT_ELSEWHERE: [&str; 8] = ["class", "dll", "exe", "lnk", "o", "pyc", "sln", "vcxproj"];
const TEST_WORDS: [&str; 4] = ["assert", "junit", "pytest", "unittest"];
const MOST_SEARCHED: usize = 50;

/// What a submission turns out to be.
pub enum Kind {
    /// Sources in the language of this name.
    Source(String),
    /// This ready program or script.
    Executable(String),
    /// Whatever the commands in its `entry.toml` say.
    Custom,
    /// The answer file at this path.
    Answers(PathBuf),
    /// AVR firmware.
    Firmware,
}

impl Kind {
    /// What stands for the language of an answer file.
    pub const ANSWERS: &str = "answers";

    pub fn language(&self) -> &str {
        match self {
            Self::Source(language) => language,
            Self::Executable(_) => "executable",
            Self::Custom => "custom",
            Self::Answers(_) => Self::ANSWERS,
            Self::Firmware => "avr",
        }
    }
}

impl Submission {
    pub(crate) fn kind(&self, languages: &Languages) -> Result<Kind, Failure> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        match self.manifest.language.as_deref() {
            Some(name) if name.eq_ignore_ascii_case("avr") => return Ok(Kind::Firmware),
            Some(name) => {
                let known = languages.named(name).map(|(name, _)| Kind::Source(name.to_owned()));
                return known.or(self.manifest.run.as_ref().map(|_| Kind::Custom)).ok_or_else(|| unknown(name));
            }
            None if self.manifest.run.is_none() && self.is_firmware() && self.function(languages).is_none() => {
                return Ok(Kind::Firmware);
            }
            None => {}
        }
        if let Some(language) = self.main_language(languages) {
            return Ok(Kind::Source(language.to_owned()));
        }
        if self.manifest.run.is_some() {
            return Ok(Kind::Custom);
        }

        let files: Vec<&String> =
            self.files.iter().filter(|file| *file != MANIFEST && !is_documentation(file)).collect();
        let programs = self.ready_programs(languages);
        if let Some(reason) = misnamed_or_sourceless(&files, languages).filter(|_| programs.is_empty()) {
            return Err(Failure::build(reason));
        }
        let unknown_file = files.iter().find(|file| !ANSWER_EXTENSIONS.contains(&extension(file).as_str()));
        match (&programs[..], unknown_file, &files[..]) {
            ([program], ..) => Ok(Kind::Executable(program.to_string())),
            ([], Some(file), _) if ARCHIVES.contains(&extension(file).as_str()) => Err(Failure::unavailable(format!(
                "The judge does not open {file}; unpack it into a folder in its place, or hand in a zip."
            ))),
            ([], Some(file), _) => Err(unknown(file)),
            ([], None, [file]) => Ok(Kind::Answers(self.folder().join(file))),
            ([], None, []) => Err(Failure::build("It holds no program and no answers.")),
            _ => {
                Err(Failure::build("It holds several programs or answer files; keep one, or give `run` in entry.toml."))
            }
        }
    }

    /// The language in which it defines the function, and where. An entry with commands of its own is a whole program.
    pub(crate) fn function<'a>(&self, languages: &'a Languages) -> Option<(&'a str, &'a Language, Definition)> {
        if self.manifest.has_commands() {
            return None;
        }
        let is_chosen = |name: &str| {
            self.manifest
                .language
                .iter()
                .all(|chosen| languages.named(chosen).is_some_and(|(chosen, _)| chosen == name))
        };
        let find = |(name, language): (&'a str, &'a Language)| {
            let sources = self.files.iter().filter(|file| languages.of_file(file) == Some(name));
            let mut definition = language.function.as_ref()?.find(self, sources)?;
            definition.file = self.manifest.main.clone().unwrap_or(definition.file);
            Some((name, language, definition))
        };
        // A script that tests or plots may define it too.
        let main = self.main_language(languages);
        languages
            .iter()
            .filter(|(name, _)| is_chosen(name) && (self.manifest.language.is_some() || main == Some(name)))
            .find_map(find)
    }

    /// The language with a file called `main`, or else with the most source.
    pub(crate) fn main_language<'a>(&self, languages: &'a Languages) -> Option<&'a str> {
        if let Some(main) = &self.manifest.main {
            return languages.of_file(main);
        }
        let is_ready = || self.manifest.run.is_some() || self.ready_programs(languages).len() == 1;
        let weigh = |(name, language): (&'a str, &Language)| {
            let files = || self.files.iter().filter(|file| languages.of_file(file) == Some(name));
            let bytes = files().filter_map(|file| self.folder().join(file).metadata().ok()).map(|found| found.len());
            files().next().filter(|_| !language.fallback || !is_ready())?;
            Some((
                !language.fallback,
                name != "jar",
                files().any(|file| is_called_main(file)),
                bytes.sum::<u64>(),
                name,
            ))
        };
        languages.iter().filter_map(weigh).max().map(|(.., name)| name)
    }

    /// Its executables, and its scripts in no language that the contest knows.
    pub(crate) fn ready_programs(&self, languages: &Languages) -> Vec<&String> {
        let is_program =
            |file: &&String| [&b"\x7fELF"[..], b"#!/"].iter().any(|mark| self.head(file, 4).starts_with(mark));
        let unknown = self.files.iter().filter(|file| !is_documentation(file) && languages.of_file(file).is_none());
        unknown.filter(is_program).collect()
    }

    pub(crate) fn sources_in(&self, languages: &Languages, name: &str) -> Vec<String> {
        self.files.iter().filter(|file| languages.of_file(file) == Some(name)).cloned().collect()
    }

    /// The sources in which a whole program could start.
    pub(crate) fn starting_files(&self, language: &Language, sources: &[String]) -> Vec<String> {
        let sources = sources.iter().sorted_by_key(|file| (!is_called_main(file), depth(file))).take(MOST_SEARCHED);
        let texts: Vec<(&String, String)> = sources.map(|file| (file, self.text(file))).collect();
        let is_script = language.is_script();
        // `from chess import rules` takes a module from a folder.
        let takes_from_folder = |text: &str, file: &str| {
            let mut names = text.lines().filter_map(|line| line.strip_prefix("from ")?.split(" import ").nth(1));
            depth(file) > 0 && names.any(|names| names.split([' ', ',', '(', ')']).any(|name| name == stem(file)))
        };
        let is_imported = |file: &str| {
            let mut others = texts.iter().filter(|(other, _)| *other != file);
            others.any(|(_, text)| imports(text, &stem(file)) || takes_from_folder(text, file))
        };
        let is_included = |file: &str| {
            texts
                .iter()
                .flat_map(|(_, text)| text.lines().filter_map(included_name))
                .any(|name| name == file_name(file))
        };
        let could_start = |(file, text): &&(&String, String)| match is_script {
            _ if is_surely_test(file, text) => false,
            true => stem(file) != "__init__" && !is_imported(file),
            false if is_included(file) => false,
            false => language.starts_in(&without_comments(text)) || without_comments(text).contains("void main"),
        };
        texts.iter().filter(could_start).map(|(file, _)| (*file).clone()).collect()
    }

    /// The source where the program starts: the one named in `entry.toml`, or the likeliest if there is no doubt.
    pub(crate) fn main_file(&self, language: &Language, sources: &[String]) -> Result<String, Failure> {
        if let Some(main) = &self.manifest.main {
            let found = self.files.iter().find(|file| *file == main);
            return found.cloned().ok_or_else(|| {
                Failure::build("The file that entry.toml gives as `main` is not there; correct the name.")
                    .logging(format!("main = {main:?}"))
            });
        }
        // A bundled library can have hundreds of files, and the program lies above them.
        let mut sources: Vec<&String> = sources.iter().collect();
        sources.sort_by_key(|file| (!is_called_main(file), depth(file)));
        let texts: Vec<String> = sources.iter().take(MOST_SEARCHED).map(|file| self.text(file)).collect();
        let likelihood = |(file, text): (&String, &String)| {
            let marked = language.starts_in(text);
            let name = stem(file);
            let is_imported = texts.iter().filter(|other| *other != text).any(|other| imports(other, &name));
            let surely_test = is_surely_test(file, text);
            (is_called_main(file), !surely_test, !is_imported, marked, !is_test(file), Reverse(depth(file)))
        };
        let mut ranked: Vec<_> = sources.into_iter().zip(&texts).map(|source| (likelihood(source), source.0)).collect();
        ranked.sort();
        match &ranked[..] {
            [] => Err(Failure::build("It has no source file in its language.")),
            [.., (second, one), (first, other)] if first == second => {
                Err(Failure::build(format!("It could start in {one} or {other}; name one as `main` in entry.toml.")))
            }
            [.., (_, file)] => Ok(file.to_string()),
        }
    }
}

fn unknown(what: &str) -> Failure {
    Failure::unavailable(format!(
        "The judge knows no language for {what}; use one that the statement lists, or have the organiser add a \
         [languages.NAME] table to contest.toml."
    ))
}

/// What to tell an entrant whose files are plainly not a program in any language.
fn misnamed_or_sourceless(files: &[&String], languages: &Languages) -> Option<String> {
    let is_source = |file: &&str| languages.of_file(file).is_some_and(|name| name != "jar");
    if let Some(source) = files.iter().filter_map(|file| file.strip_suffix(".txt")).find(is_source) {
        return Some(format!("{source}.txt was saved as text; rename it to {source}."));
    }
    if let Some(notebook) = files.iter().find(|file| extension(file) == "ipynb") {
        return Some(format!("{notebook} is a notebook; export it as a .py file, and hand that in."));
    }
    let is_no_source = |file: &&String| is_document(file) || BUILT_ELSEWHERE.contains(&extension(file).as_str());
    (!files.is_empty() && files.iter().all(is_no_source))
        .then(|| format!("It holds no program that can run here, only {}; hand in the source files.", listed(files)))
}

/// Courses teach a driver called `ChessTest`, so a name alone counts for little.
fn is_surely_test(file: &str, text: &str) -> bool {
    is_test(file) && TEST_WORDS.iter().any(|word| text.contains(word))
}

/// Whether a line of Python or JavaScript imports this module, alone or from a package.
pub(crate) fn imports(text: &str, module: &str) -> bool {
    let mut paths =
        ["require('.", "require(\".", "from '.", "from \"."].iter().flat_map(|start| text.split(start).skip(1));
    if paths.any(|rest| rest.split(['\'', '"']).next().is_some_and(|path| stem(path) == module)) {
        return true;
    }
    let statements =
        text.lines().map(str::trim_start).filter(|line| line.starts_with("import ") || line.starts_with("from "));
    let names_it = |line: &str| line.split([' ', ',', '.']).any(|word| word.eq_ignore_ascii_case(module));
    // What follows `from x import` is as likely a function that shares the program's name. Java's lines end in `;`.
    statements.filter(|line| !line.ends_with(';')).filter_map(|line| line.split(" import ").next()).any(names_it)
}

/// By the usual names, which `contest.py` and `fastest.c` do not have.
pub(crate) fn is_test(file: &str) -> bool {
    let is_test_word = |word: &str| ["test", "tests"].contains(&word.to_lowercase().as_str());
    let is_test_class = |word: &str| word.starts_with("Test") || word.ends_with("Test") || word.ends_with("Tests");
    file.split(['/', '.', '_', '-', ' ']).any(|word| is_test_word(word) || is_test_class(word))
}

pub(crate) fn depth(file: &str) -> usize {
    file.matches('/').count()
}

pub(crate) fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_called_main(file: &str) -> bool {
    stem(file).trim_matches('_') == "main"
}

fn is_documentation(file: &str) -> bool {
    ["readme", "license", "licence", "boards"].contains(&stem(file).as_str())
}
