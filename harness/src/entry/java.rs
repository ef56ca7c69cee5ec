//! Java ties a file's name to its public class, but organisers name files after their authors.

use std::fs;
use std::io;
use std::path::Path;

const TYPES: [&str; 4] = ["class", "enum", "interface", "record"];

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Outline {
    public_class: Option<String>,
    /// The full name of the class that has `main`.
    pub(super) main_class: Option<String>,
}

impl Outline {
    pub(super) fn of(source: &str) -> Self {
        let tokens = tokens(source);
        let mut outline = Self::default();
        let (mut package, mut class, mut public, mut depth) = (String::new(), "", false, 0);
        for (at, pair) in tokens.windows(2).enumerate() {
            match (pair[0], depth) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                ("package", 0) => {
                    package = tokens[at + 1..].iter().copied().take_while(|&t| t != ";").collect::<String>() + "."
                }
                ("public", 0) => public = true,
                (word, 0) if TYPES.contains(&word) && pair[1].starts_with(is_word) => {
                    class = pair[1];
                    if std::mem::take(&mut public) {
                        outline.public_class = Some(class.to_owned());
                    }
                }
                ("void", 1) if pair[1] == "main" => _ = outline.main_class.get_or_insert(format!("{package}{class}")),
                _ => {}
            }
        }
        outline
    }
}

/// Gives a file the name that javac insists on, unless that is taken, and returns its name now.
pub(super) fn rename(folder: &Path, file: &str, source: &str) -> io::Result<String> {
    let class = Outline::of(source).public_class.filter(|class| class.len() < 200);
    let wanted = class.map(|class| Path::new(file).with_file_name(class + ".java"));
    let Some(wanted) = wanted.filter(|wanted| !folder.join(wanted).exists()) else { return Ok(file.to_owned()) };
    fs::rename(folder.join(file), folder.join(&wanted))?;
    Ok(wanted.to_string_lossy().into_owned())
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and punctuation, without comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| source.starts_with(open)) {
            let mut rest = source[open.len()..].chars();
            while !rest.as_str().starts_with(close)
                && let Some(c) = rest.next()
            {
                if c == '\\' && open == close {
                    rest.next();
                }
            }
            source = rest.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let length =
            if is_word(first) { source.find(|c| !is_word(c)).unwrap_or(source.len()) } else { first.len_utf8() };
        let (token, rest) = source.split_at(length);
        tokens.extend((!first.is_whitespace()).then_some(token));
        source = rest;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_classes_past_comments_literals_and_nested_types() {
        let source = r#"package org . club; // public class Wrong
            /* class No { void main */ class Helper { char c = '{'; String s = "\" void main }"; class Inner {} }
            public final class Rules { }
            class Start { public static void main(String[] a) {} }"#;
        let expected = Outline { public_class: Some("Rules".into()), main_class: Some("org.club.Start".into()) };
        assert_eq!(Outline::of(source), expected);
    }
}
