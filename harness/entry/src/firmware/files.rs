//! Recognises AVR firmware among a submission's files, and reads one version of it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use boardjudge_avr_bench::{Error, Firmware};
use boardjudge_base::temporary::no_room;
use boardjudge_base::tree;
use itertools::Itertools;
use regex_lite::Regex;

use crate::candidates::{Candidate, Route, uses};
use crate::function::without_comments;
use crate::kind::stem;
use crate::submission::extension;
use crate::{Failure, Submission};

const C: [&str; 5] = ["c", "c++", "cc", "cpp", "cxx"];
const ASSEMBLY: [&str; 3] = ["asm", "s", "sx"];
const AVR_MACHINE: [u8; 2] = [83, 0];

/// How `validate` starts in C, without its spaces.
const SIGNATURES: [&str; 3] = ["charvalidate(constchar", "charvalidate(charconst", "charvalidate(char*"];

impl Candidate {
    /// Reads its own files alone. A sketch is the folder of its first tab, which the Arduino tools know by its name.
    pub(super) fn open_firmware(&self) -> Result<Firmware> {
        let submission = &self.submission;
        let tab = submission.first_tabs().into_iter().find(|tab| submission.files.contains(tab));
        let scratch = tempfile::tempdir().with_context(no_room)?;
        let name = tab.as_ref().and_then(|tab| Path::new(tab).file_stem()).unwrap_or("firmware".as_ref());
        let copy = scratch.path().join(name);
        let top = tab.as_ref().and_then(|tab| Path::new(tab).parent()).unwrap_or(Path::new(""));
        fs::create_dir(&copy).and_then(|()| tree::copy(&submission.folder().join(top), &copy)).with_context(no_room)?;
        let texts = submission.files.iter().map(|file| submission.text(file)).collect_vec();
        for entry in tree::walk(&copy).into_iter().flatten().collect_vec() {
            let file = top.join(tree::relative(&entry, &copy)).to_string_lossy().into_owned();
            let is_source = [&C[..], &ASSEMBLY, &["ino"]].concat().contains(&extension(&file).as_str());
            let is_needed = submission.files.contains(&file) || texts.iter().any(|text| uses(text, &file));
            if is_source && !is_needed && entry.file_type().is_file() {
                fs::remove_file(entry.path())?;
            }
        }
        match Firmware::open(&copy) {
            Err(Error::NotFirmware { problem, .. }) => {
                bail!(Failure::build("It cannot be read as firmware.").logging(problem))
            }
            other => Ok(other?),
        }
    }
}

impl Submission {
    pub(super) fn with_extension(&self, extensions: &[&str]) -> Vec<&String> {
        self.files.iter().filter(|file| extensions.contains(&extension(file).as_str())).collect()
    }

    /// The first tab of each sketch: the one that is named after its folder, or else the one that has `setup`.
    fn first_tabs(&self) -> Vec<String> {
        let folder = |tab: &str| Path::new(tab).parent().map(Path::to_owned).unwrap_or_default();
        let is_named = |tab: &str| {
            let above = folder(tab).file_name().map_or(self.name.clone(), |name| name.to_string_lossy().into_owned());
            stem(tab) == above.to_lowercase()
        };
        let tabs = self.with_extension(&["ino"]).into_iter();
        let tabs = tabs.sorted_by_key(|tab| (!is_named(tab), !has_word(&self.text(tab), "setup", '(')));
        tabs.unique_by(|tab| folder(tab)).sorted_by_key(|tab| crate::kind::depth(tab)).cloned().collect()
    }

    /// One for each sketch, or else for each file that defines `validate` and that no other file includes.
    pub(crate) fn firmware_candidates(&self) -> Vec<Candidate> {
        let mut files = self.first_tabs();
        if files.is_empty() {
            let definition = Regex::new(r"\bchar\s+validate\s*\([^;{]*\{").expect("it is a constant");
            let in_c = self
                .with_extension(&C)
                .into_iter()
                .filter(|file| definition.is_match(&without_comments(&self.text(file))));
            let in_assembly =
                self.with_extension(&ASSEMBLY).into_iter().filter(|file| has_word(&self.text(file), "validate", ':'));
            let is_included =
                |file: &str| self.files.iter().any(|other| other != file && uses(&self.text(other), file));
            files = in_c.chain(in_assembly).filter(|file| !is_included(file)).cloned().collect();
        }
        files
            .iter()
            .map(|file| Candidate::new(file, self.without_others(file, &files, &files), Route::Firmware))
            .collect()
    }

    /// A sketch, an AVR ELF, or C, C++ or assembly that has `validate` and no `main`.
    pub(crate) fn is_firmware(&self) -> bool {
        let texts = |extensions| self.with_extension(extensions).into_iter().map(|file| self.text(file));
        let has_validate =
            texts(&C).any(|text| has_signature(&text)) || texts(&ASSEMBLY).any(|text| has_word(&text, "validate", ':'));
        let has_main = || {
            texts(&C).any(|text| has_word(&text, "main", '('))
                || texts(&ASSEMBLY).any(|text| has_word(&text, "main", ':'))
        };
        !self.with_extension(&["ino"]).is_empty()
            || (has_validate && !has_main())
            || self.files.iter().any(|file| is_avr_elf(&self.head(file, 20)))
    }
}

fn is_avr_elf(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") && head.get(18..20) == Some(&AVR_MACHINE)
}

fn has_signature(source: &str) -> bool {
    let packed: String = source.split_whitespace().collect();
    SIGNATURES.iter().any(|signature| packed.contains(signature))
}

/// Whether this whole word stands before `mark`, other than on a line of comment.
pub(crate) fn has_word(source: &str, word: &str, mark: char) -> bool {
    source.match_indices(word).any(|(at, _)| {
        let before = source[..at].rsplit('\n').next().unwrap_or_default();
        let in_comment =
            before.contains("//") || (before.trim_start().starts_with(['/', '*', ';']) && !before.contains("*/"));
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        is_whole && !in_comment && source[at + word.len()..].trim_start().starts_with(mark)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_of_its_own_makes_a_program() {
        for program in ["int main(void)", "main (\n)", "/* start */ int\nmain\n()"] {
            assert!(has_word(program, "main", '('), "{program}");
        }
        for firmware in ["return remain(3);", "int in_main(void);", "x; // no main() here", "/*\n * like main()\n */"] {
            assert!(!has_word(firmware, "main", '('), "{firmware}");
        }
        assert!(has_signature("char validate (char const * line, uint8_t length)"));
    }
}
