//! Finds the classes in a Java file. javac needs the file named after its public class, but organisers often rename
//! files after their authors.

use std::fs;
use std::io;
use std::path::Path;

use regex_lite::Regex;

const TYPES: [&str; 4] = ["class", "enum", "interface", "record"];

/// What a source file declares at its top level.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline {
    public_class: Option<String>,
    /// The full name of the class that has the method.
    pub(crate) main_class: Option<String>,
}

impl Outline {
    /// `method` is `main`, or the function of a function entry.
    pub(crate) fn of(source: &str, method: &str) -> Self {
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

/// What Java 25 gives a compact source file without an import. `IO` comes last, so that every line keeps its number.
const COMPACT_PACKAGES: &str = "io math nio nio.charset nio.file text time util util.concurrent util.concurrent.atomic \
                                util.function util.regex util.stream";
const COMPACT_IO: &str = r#"
static final class IO {
    static final java.io.BufferedReader IN = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
    static void print(Object value) { System.out.print(value); System.out.flush(); }
    static void println(Object value) { System.out.println(value); }
    static void println() { System.out.println(); }
    static String readln(String prompt) { print(prompt); return readln(); }
    static String readln() {
        try { return IN.readLine(); } catch (java.io.IOException error) { throw new java.io.IOError(error); }
    }
}"#;

/// Puts a class around a compact source file of Java 25, which has `void main` and no class. Any JDK then builds it.
pub(crate) fn with_class(file: &str, source: String) -> String {
    let tokens = tokens(&source);
    let mut depth = 0;
    let is_outer_main = |words: &[&str]| {
        depth += i32::from(words[0] == "{") - i32::from(words[0] == "}");
        depth == 0 && words == ["void", "main", "("]
    };
    let Some(main) = tokens.windows(3).position(is_outer_main) else { return source };
    let arguments = if tokens.get(main + 3) == Some(&")") { "" } else { "arguments" };

    let statements = tokens.split_inclusive(|token| *token == ";");
    let last_import = statements.take_while(|statement| statement[0] == "import").flatten().last();
    let body_start = last_import.map_or(0, |end| end.as_ptr().addr() + end.len() - source.as_ptr().addr());
    let (imports, body) = source.split_at(body_start);
    let implied: String = COMPACT_PACKAGES.split(' ').map(|package| format!("import java.{package}.*; ")).collect();
    let class = format!("Compact_{}", file.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    // The class that starts it comes first, so that its `main` is the one that `Outline` finds.
    format!(
        "{imports}{implied}final class Start_{class} {{ public static void main(String[] arguments) throws Throwable {{ \
         {class}.start(arguments); }} }} final class {class} {{ {body}\n\
         static void start(String[] arguments) throws Throwable {{ new {class}().main({arguments}); }}{COMPACT_IO}\n}}\n"
    )
}

/// Gives a file the name that javac insists on, unless that is taken, and returns its name now.
pub(crate) fn rename(folder: &Path, file: &str, source: &str) -> io::Result<String> {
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
