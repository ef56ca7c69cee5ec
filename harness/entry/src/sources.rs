//! Copies a submission into the build folder, and works out the value of each placeholder in its commands.
//!
//! Sources saved with a byte-order mark or as UTF-16 are converted for the compiler.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use boardjudge_datasets::text;
use boardjudge_reports::record::Limits;
use regex_lite::Regex;

use crate::command::Values;
use crate::function::without_comments;
use crate::kind::is_test;
use crate::submission::{extension, file_name};
use crate::{BOARDS, Failure, Language, Submission, csproj, java};
use boardjudge_base::tree;

const HEADERS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

/// A submission's source files, laid out to be built.
pub(crate) struct Sources<'a> {
    submission: &'a Submission,
    language: &'a Language,
    files: Vec<Source>,
    /// The file to start from, if it is not the likeliest one.
    pub(crate) start: Option<&'a str>,
    /// The name of the function, for a function entry.
    pub(crate) function: Option<&'a str>,
    pub(crate) flags: Vec<String>,
}

#[derive(Clone)]
struct Source {
    handed_in: String,
    staged: String,
}

impl<'a> Sources<'a> {
    /// Copies the submission into `stage`.
    pub(crate) fn lay_out(submission: &'a Submission, language: &'a Language, stage: &Path) -> io::Result<Self> {
        tree::copy(submission.folder(), stage)?;
        submission.files.iter().try_for_each(|file| mend_script(submission, file, stage))?;
        let csproj = submission.project.as_ref().filter(|project| extension(&project.file) == "csproj");
        let csproj = csproj.map(|project| submission.text(&project.file));
        let mut files = Vec::new();
        for file in submission.files.iter().filter(|file| language.owns(file) || is_header(file)) {
            let bytes = fs::read(stage.join(file))?;
            let mut staged = file.clone();
            // Windows editors save byte-order marks and UTF-16, which compilers refuse; javac refuses Latin-1 too.
            if let Some(project) = &csproj {
                fs::write(stage.join(file), csproj::for_mono(&text::decode(&bytes), project))?;
            } else if language.java_names || text::has_mark(&bytes) {
                let mut source = text::decode(&bytes);
                if language.java_names {
                    source = java::with_class(file, source);
                }
                fs::write(stage.join(file), &source)?;
                if language.java_names {
                    staged = java::rename(stage, file, &source)?;
                }
            }
            files.extend(language.owns(file).then(|| Source { handed_in: file.clone(), staged }));
        }
        Ok(Self { submission, language, files, start: None, function: None, flags: submission.manifest.flags.clone() })
    }

    /// Without tests, other programs, and files that another includes whole, if there are any such. This is guessed
    /// from names and text, so it is only for when all the files together do not build.
    pub(crate) fn program_alone(&self) -> Option<Self> {
        let main = &self.main().ok()?;
        let texts: Vec<String> = self.files.iter().map(|file| self.submission.text(&file.handed_in)).collect();
        let included: BTreeSet<&str> = texts.iter().flat_map(|text| text.lines().filter_map(included_name)).collect();
        let belongs = |(Source { handed_in: file, .. }, text): &(&Source, &String)| {
            let is_apart = is_test(file) || self.language.starts_in(text) || included.contains(file_name(file));
            file == main || !is_apart
        };
        let files: Vec<Source> = self.files.iter().zip(&texts).filter(belongs).map(|(file, _)| file.clone()).collect();
        (files.len() < self.files.len()).then_some(Self { files, flags: self.flags.clone(), ..*self })
    }

    pub(crate) fn tests_missing_from(&self, fewer: &Self) -> Vec<String> {
        let is_missing = |name: &&String| fewer.files.iter().all(|file| file.handed_in != **name);
        self.files.iter().map(|file| &file.handed_in).filter(|name| is_test(name)).filter(is_missing).cloned().collect()
    }

    pub(crate) fn has_void_main(&self) -> bool {
        let void_main = Regex::new(r"\bvoid\s+main\s*\(").expect("it is a constant");
        let in_c = self.files.iter().filter(|file| extension(&file.handed_in) == "c");
        let mut texts = in_c.map(|file| self.submission.text(&file.handed_in));
        texts.any(|text| text.contains("main") && void_main.is_match(&without_comments(&text)))
    }

    pub(crate) fn values(&self, limits: &Limits) -> Result<Values, Failure> {
        // With `./` before it, no file name can pass for an option.
        let argument = |name: &str| format!("./{name}");
        let jars = self.submission.files.iter().filter(|file| extension(file) == "jar");
        let mut values = Values::from([
            ("{jars}", vec![jars.map(|jar| format!(":./{jar}")).collect()]),
            ("{sources}", self.files.iter().map(|file| argument(&file.staged)).collect()),
            ("{includes}", self.header_folders().iter().map(|folder| format!("-idirafter./{folder}")).collect()),
            ("{flags}", self.flags.clone()),
            ("{boards}", vec![BOARDS.to_owned()]),
            ("{memory_mb}", vec![limits.memory_mb.to_string()]),
            // A managed runtime needs room beside its heap.
            ("{heap_mb}", vec![(limits.memory_mb / 4 * 3).to_string()]),
        ]);
        if self.language.commands().any(|command| command.mentions("{main}") || command.mentions("{class}")) {
            let main = self.main()?;
            let staged = self.files.iter().find(|file| file.handed_in == main).map_or(&main, |file| &file.staged);
            values.insert("{main}", vec![argument(staged)]);
            // With no class found, the compiler's or the runtime's own complaint is the most useful one.
            let source = java::with_class(&main, self.submission.text(&main));
            let class = java::Outline::of(&source, self.function.unwrap_or("main")).main_class;
            values.insert("{class}", vec![class.unwrap_or_else(|| "Main".to_owned())]);
        }
        Ok(values)
    }

    fn main(&self) -> Result<String, Failure> {
        if let Some(file) = self.start {
            return Ok(file.to_owned());
        }
        let handed_in: Vec<String> = self.files.iter().map(|file| file.handed_in.clone()).collect();
        self.submission.main_file(self.language, &handed_in)
    }

    /// Every folder with a header somewhere below it, since an `#include` may name part of the path, and the folder of
    /// the judge's own header.
    fn header_folders(&self) -> BTreeSet<&str> {
        let headers = self.submission.files.iter().filter(|file| is_header(file));
        headers
            .flat_map(|file| Path::new(file).ancestors().skip(1).filter_map(Path::to_str))
            .chain([".driver"])
            .collect()
    }
}

/// Neither the kernel nor make can read Windows' line endings, and zips lose the mode.
fn mend_script(submission: &Submission, file: &str, stage: &Path) -> io::Result<()> {
    let (head, path) = (submission.head(file, 256), stage.join(file));
    let is_script = head.starts_with(b"#!");
    let is_makefile = file.to_lowercase().ends_with("makefile") || extension(file) == "mk";
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if (is_script || is_makefile) && first_line.ends_with(b"\r") {
        let bytes = fs::read(&path)?;
        let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        fs::write(&path, lines.collect::<Vec<_>>().join(&b'\n'))?;
    }
    if is_script { tree::make_executable(&path) } else { Ok(()) }
}

pub(crate) fn is_header(file: &str) -> bool {
    HEADERS.contains(&extension(file).as_str())
}

pub(crate) fn included_name(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("#include")?.split('"').nth(1).map(file_name)
}
