//! Tells an entrant what to change, for the mistakes whose messages do not.

use regex_lite::Regex;

use crate::{Failure, Languages, Submission};

/// What compilers and runtimes print, and the advice for it. The first match counts.
const ADVICE: [(&[&str], &str); 18] = [
    (&["Non-UTF-8 code", "'utf-8' codec can't decode", "did not contain valid UTF-8"], "Save the source as UTF-8."),
    (&["Missing parentheses in call to 'print'"], "It is Python 2; write it for Python 3."),
    (
        &["ModuleNotFoundError"],
        "Only Python's standard library can be relied on; drop the import, or hand the module in too.",
    ),
    (
        &[
            "conio.h: No such",
            "windows.h: No such",
            "Windows.h: No such",
            "intrin.h: No such",
            "stdafx.h: No such",
            "pch.h: No such",
        ],
        "The judge runs Linux; remove that header and the calls that need it.",
    ),
    (
        &["scanf_s", "fopen_s", "strcpy_s"],
        "Functions that end in _s are Microsoft's; use the standard ones, such as fopen.",
    ),
    (
        &["target specific option mismatch"],
        "Ask for those instructions: put flags = [\"-mavx2\"] in entry.toml, or hand in your Makefile.",
    ),
    (&["missing separator"], "Start each command in the Makefile with a tab."),
    (&["] Error 127"], "The Makefile runs a program that the judge lacks; compile with gcc, g++ or $(CC)."),
    (&["undefined reference to `main'"], "Define main, or validate_boards as the statement shows it."),
    (
        &["no matching package named", "--offline was specified"],
        "There is no network; run `cargo vendor`, and hand in vendor/ and .cargo/config.toml too.",
    ),
    (
        &["no required module provides", "missing go.sum entry", "cannot find package", "module lookup disabled"],
        "There is no network; run `go mod vendor`, and hand in go.mod and vendor/ too.",
    ),
    (
        &["Cannot find module", "ERR_MODULE_NOT_FOUND"],
        "There is no network; hand in node_modules too, or drop the package.",
    ),
    (
        &["no main manifest attribute"],
        "Export a runnable jar, whose manifest has a Main-Class, or hand in the sources.",
    ),
    (&["UnsupportedClassVersionError"], "The jar is for a later Java than the judge's; hand in the sources."),
    (
        &["error CS1525", "error CS8025", "error CS1644", "error CS0116"],
        "The compiler is Mono's, for C# 7; use no later syntax, and start in a static Main of a class.",
    ),
    (
        &["FileNotFoundError", "FileNotFoundException", "NoSuchFileException", "DirectoryNotFoundException", "ENOENT"],
        "It opens a file that is not there; read standard input, or boards.txt with no folder before it.",
    ),
    (
        &["EOFError", "NoSuchElementException"],
        "It reads past the last board; read until the input ends, and ask no questions.",
    ),
    (
        &["invalid literal for int()", "InputMismatchException", "NumberFormatException"],
        "The input has no count or menu choice; every line is a board.",
    ),
];

impl Failure {
    /// Adds the advice that its log calls for, if there is any.
    pub(crate) fn advised(mut self) -> Self {
        if let Some((_, advice)) = ADVICE.iter().find(|(signs, _)| signs.iter().any(|sign| self.log.contains(sign))) {
            self.reason = format!("{} {advice}", self.reason);
        }
        self
    }

    /// Adds the advice that depends on which files were handed in.
    pub(crate) fn advised_on(mut self, submission: &Submission, languages: &Languages) -> Self {
        if let Some((written, file)) = header_in_other_case(&self.log, submission) {
            self.reason +=
                &format!(" It includes {written}, but the file is called {file}; letter case counts on Linux.");
        }
        let has = |name| submission.files.iter().any(|file| languages.of_file(file) == Some(name));
        if self.log.contains("undefined reference") && has("c") && has("cpp") && submission.projects().is_empty() {
            self.reason += " C and C++ files are not built together; use one language, or hand in a Makefile.";
        }
        self
    }
}

/// A header that gcc or clang did not find, and the submission's file that differs from it only in letter case.
fn header_in_other_case<'a>(log: &'a str, submission: &'a Submission) -> Option<(&'a str, &'a str)> {
    let missing = Regex::new(r"fatal error: '?(.+?)(: No such file|' file not found)").expect("it is a constant");
    let written = missing.captures(log)?.get(1)?.as_str();
    let ending = format!("/{}", written.trim_start_matches(['.', '/']));
    let differs_in_case = |file: &&String| {
        let path = format!("/{file}");
        !path.ends_with(&ending) && path.to_lowercase().ends_with(&ending.to_lowercase())
    };
    Some((written, submission.files.iter().find(differs_in_case)?))
}
