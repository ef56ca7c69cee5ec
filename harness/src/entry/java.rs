//! Finds the classes in a Java file. javac needs the file named after its public class, but organisers often rename
//! files after their authors.

use std::fs;
use std::io;
use std::path::Path;

use regex_lite::Regex;

const TYPES: [&str; 4] = ["class", "enum", "interface", "record"];

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Outline {
    public_class: Option<String>,
    /// The full name of the class that has the method.
    pub(super) main_class: Option<String>,
}

impl Outline {
    /// `method` is `main`, or the function of a function entry.
    pub(super) fn of(source: &str, method: &str) -> Self {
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
                ("void", 1) if pair[1] == method => _ = outline.main_class.get_or_insert(format!("{package}{class}")),
                _ => {}
            }
        }
        outline
    }
}

/// Gives a file the name that javac insists on, unless that is taken, and returns its name now.
pub(super) fn rename(folder: &Path, file: &str, source: &str) -> io::Result<String> {
    let class = Outline::of(source, "main").public_class.filter(|class| class.len() < 200);
    let wanted = class.map(|class| Path::new(file).with_file_name(class + ".java"));
    let Some(wanted) = wanted.filter(|wanted| !folder.join(wanted).exists()) else { return Ok(file.to_owned()) };
    fs::rename(folder.join(file), folder.join(&wanted))?;
    Ok(wanted.to_string_lossy().into_owned())
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and punctuation, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    const SKIPPED: &str = r#"//[^\n]*|/\*.*?(?:\*/|$)|"""(?:\\.|.)*?(?:"""|$)|"(?:\\.|[^"])*"?|'(?:\\.|[^'])*'?"#;
    let token = Regex::new(&format!(r"(?s){SKIPPED}|([\w$[:^ascii:]]+|\S)")).expect("the pattern is valid");
    token.captures_iter(source).filter_map(|found| Some(found.get(1)?.as_str())).collect()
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
        assert_eq!(Outline::of(source, "main"), expected);
    }
}
