//! The build and run commands of a language or an `entry.toml`, and how placeholders such as `{sources}` are filled in.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::BOARDS;

const SHELL_WORDS: [&str; 13] =
    ["case", "cd", "command", "eval", "exec", "exit", "export", "for", "if", "set", "ulimit", "umask", "while"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a command, as a string for the shell or a list of strings")]
pub(crate) enum Command {
    Words(Vec<String>),
    Shell(String),
}

impl Default for Command {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

/// What each placeholder stands for.
pub(crate) type Values = BTreeMap<&'static str, Vec<String>>;

impl Command {
    /// A script of the judge's own, in which `$@` stands for these words.
    pub(crate) fn script(script: String, arguments: &[String]) -> Self {
        Self::Words([&["sh".to_owned(), "-c".to_owned(), script, "sh".to_owned()], arguments].concat())
    }

    /// The command on one line, as a person would read it.
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Words(words) => words.join(" "),
            Self::Shell(script) => script.replace('\n', "; "),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Words(words) => words.is_empty(),
            Self::Shell(script) => script.trim().is_empty(),
        }
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.text().contains(word)
    }

    /// The installed program that it starts with, if it plainly starts with one.
    pub(crate) fn program(&self) -> Option<&str> {
        let first = match self {
            Self::Words(words) => words.first()?,
            Self::Shell(script) => script.split_whitespace().next().filter(|word| !SHELL_WORDS.contains(word))?,
        };
        let plain = |c: char| c.is_ascii_alphanumeric() || "+-._".contains(c);
        (first != "." && first.chars().all(plain)).then_some(first)
    }

    /// The arguments to execute. A file name stays one word whatever it holds, and is not searched for placeholders.
    pub(crate) fn fill(&self, values: &Values) -> Vec<String> {
        match self {
            Self::Shell(script) => {
                let script = replace(script, values, quoted);
                ["sh", "-c", &script, "sh", BOARDS].map(str::to_owned).into()
            }
            Self::Words(words) => {
                let as_one = |word| vec![replace(word, values, |words| words.join(" "))];
                words
                    .iter()
                    .flat_map(|word| values.get(word.as_str()).cloned().unwrap_or_else(|| as_one(word)))
                    .collect()
            }
        }
    }

    /// The command with the boards' path as its last argument, unless it places that itself or is several commands.
    pub(crate) fn with_boards(mut self) -> Self {
        if !self.mentions("{boards}") && !self.mentions(BOARDS) {
            match &mut self {
                Self::Words(words) => words.push(BOARDS.to_owned()),
                Self::Shell(script) if script.trim().contains(['|', ';', '&', '$', ')', '\n']) => {}
                Self::Shell(script) => *script = format!("{} {BOARDS}", script.trim()),
            }
        }
        self
    }
}

/// The words as a shell must be given them to read them back unchanged.
pub fn quoted(words: &[impl AsRef<str>]) -> String {
    words.iter().map(|word| format!("'{}'", word.as_ref().replace('\'', r"'\''"))).join(" ")
}

fn replace(text: &str, values: &Values, show: impl Fn(&[String]) -> String) -> String {
    let fill = |found: &Captures| values.get(&found[0]).map_or_else(|| found[0].to_owned(), |words| show(words));
    Regex::new(r"\{\w+\}").expect("the pattern is valid").replace_all(text, fill).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_stay_text_in_a_shell_command() {
        let name = "./it's $(exit 3) {main};.c";
        let values = [("{sources}", vec![name.to_owned(), "./b.c".to_owned()]), ("{main}", vec!["x".to_owned()])];
        let words = Command::Shell("printf '%s|' {sources} {main}".to_owned()).fill(&values.into());
        let output = std::process::Command::new(&words[0]).args(&words[1..]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{name}|./b.c|x|"));
    }

    #[test]
    fn only_a_plain_first_word_is_a_program_to_look_for() {
        let program = |script: &str| Command::Shell(script.to_owned()).program().map(str::to_owned);
        assert_eq!(program("g++ -O3 a.cc").as_deref(), Some("g++"));
        for script in ["./solve", "cd src && make", "CC=gcc make", "f() { :; }"] {
            assert_eq!(program(script), None, "{script}");
        }
    }
}
