//! Reduces source code to what survives a change of comments, layout and names.
//!
//! `int kings = 0; /* so far */` and `unsigned k=0;` both become `name = 0`. A fingerprint is the set of all runs of
//! [`RUN`] such tokens, so moving a function changes little.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;

/// Shorter runs, such as the head of a loop, are common to programs that were written apart.
const RUN: usize = 16;

/// Every other word counts as a name, types included.
const CONTROL_WORDS: [&str; 13] =
    ["break", "case", "continue", "do", "elif", "else", "for", "if", "loop", "match", "return", "switch", "while"];

/// Lines that start so say nothing of who wrote a program.
const IMPORTS: [&str; 6] = ["#include", "from ", "import ", "package ", "use ", "using "];

/// In these languages `#` starts a comment, and `'` a string.
const SCRIPT_EXTENSIONS: [&str; 7] = ["awk", "jl", "pl", "py", "r", "rb", "sh"];

/// A source file's name and text.
pub struct SourceFile {
    /// Its path, whose extension tells how comments are written.
    pub name: String,
    /// Its text.
    pub text: String,
}

/// The hashes of the runs, in order and without repeats.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Fingerprint(Vec<u64>);

impl Fingerprint {
    pub(super) fn of<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Self {
        let mut hashes = Vec::new();
        for file in files {
            let tokens = tokens(file);
            hashes.extend(tokens.windows(tokens.len().clamp(1, RUN)).map(|run| {
                let mut hasher = DefaultHasher::new();
                run.hash(&mut hasher);
                hasher.finish()
            }));
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn without(mut self, other: &Self) -> Self {
        self.0.retain(|hash| other.0.binary_search(hash).is_err());
        self
    }

    /// How many runs both have.
    pub(super) fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().merge_join_by(&other.0, Ord::cmp).filter(|pair| pair.is_both()).count()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Token<'a> {
    /// One or more names in a row, as in `static const int size`.
    Names,
    Other(&'a str),
}

fn tokens(file: &SourceFile) -> Vec<Token<'_>> {
    let extension = file.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_script = SCRIPT_EXTENSIONS.contains(&extension.as_str()) || file.text.starts_with("#!");
    let mut tokens = Vec::new();
    let mut rest = file.text.as_str();
    let mut starts_line = true;
    while !rest.is_empty() {
        let is_import = starts_line && IMPORTS.iter().any(|start| rest.starts_with(start));
        let (length, token) = if is_import { (line_length(rest), None) } else { next_token(rest, is_script) };
        let (taken, after) = rest.split_at(length);
        starts_line = taken == "\n" || (starts_line && taken.trim().is_empty());
        tokens.extend(token.filter(|&token| token != Token::Names || tokens.last() != Some(&Token::Names)));
        rest = after;
    }
    tokens
}

/// The length of what the text starts with, and its token unless it is a comment or layout.
fn next_token(text: &str, is_script: bool) -> (usize, Option<Token<'_>>) {
    let first = text.chars().next().expect("the text is not empty");
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let blocks: &[_] = if is_script { &[("\"\"\"", "\"\"\""), ("'''", "'''")] } else { &[("/*", "*/")] };
    if let Some((open, close)) = blocks.iter().find(|(open, _)| text.starts_with(open)) {
        (text[open.len()..].find(close).map_or(text.len(), |at| open.len() + at + close.len()), None)
    } else if text.starts_with(if is_script { "#" } else { "//" }) {
        (line_length(text), None)
    } else if let Some(length) = literal_length(text, is_script) {
        (length, Some(Token::Other(&text[1..length - 1])))
    } else if is_word(first) {
        let word = text.split(|c| !is_word(c)).next().unwrap_or(text);
        let is_kept = first.is_ascii_digit() || CONTROL_WORDS.contains(&word);
        (word.len(), Some(if is_kept { Token::Other(word) } else { Token::Names }))
    } else {
        let is_layout = first.is_whitespace() || "{};\\".contains(first);
        (first.len_utf8(), (!is_layout).then(|| Token::Other(&text[..first.len_utf8()])))
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length of the string or the character in quotes that the text starts with. A lifetime in Rust is neither.
fn literal_length(text: &str, is_script: bool) -> Option<usize> {
    let quote = text.chars().next().filter(|first| ['"', '\''].contains(first))?;
    let most = if quote == '"' || is_script || text.starts_with("'\\") { usize::MAX } else { 2 };
    let mut characters = text.char_indices().skip(1).take(most).take_while(|&(_, c)| c != '\n');
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == quote {
            return Some(at + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(name: &str, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|text| SourceFile { name: name.to_owned(), text: text.to_owned() });
        tokens(&one) == tokens(&other)
    }

    #[test]
    fn comments_layout_and_names_do_not_count() {
        assert!(same("a.c", "#include <a.h>\nif (kings) /* é */ { n = 0; } // it's", "if(k)\r\n\tunsigned m=0;"));
        assert!(same("a.py", "\"\"\"Mine.\"\"\"\nx = 'I'  # it's\n", "y = \"I\""));
        assert!(same("a.rs", "fn f<'a>(x: &'a u8) {}", "fn g<'long>(y: &'long u8) {}"));
    }

    #[test]
    fn numbers_strings_operators_and_control_do() {
        for other in [
            "if (a < 2) s = \"//x\";",
            "if (a > 1) s = \"//x\";",
            "if (a < 1) s = \"//y\";",
            "while (a < 1) s = \"//x\";",
        ] {
            assert!(!same("a.c", "if (a < 1) s = \"//x\";", other), "{other}");
        }
        assert!(!same("a.py", "a = b // 8", "a = b // 2"));
    }

    #[test]
    fn text_that_ends_early_is_read_to_its_end() {
        for text in ["/* open", "\"open", "'", "'\\", "\"\\é", "'é", "\"\"\""] {
            assert!(same("a.c", text, text) && same("a.py", text, text));
        }
    }
}
