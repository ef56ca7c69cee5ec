//! Reads a `.csproj` as far as Mono's compiler can follow it: its files, symbols, start class and implicit usings.
//!
//! `Compile`, `ProjectReference`, `DefineConstants`, `StartupObject` and `ImplicitUsings` are followed. File-scoped
//! namespaces and `string?` variables are rewritten.

use std::path::{Path, PathBuf};

use glob::Pattern;
use regex_lite::Regex;
use roxmltree::Document;

use crate::project::Project;
use crate::submission::{extension, resolve};
use crate::{Failure, Languages, Submission};

/// Those of the .NET SDK that Mono has without a further assembly.
const IMPLICIT_USINGS: &str = "using System; using System.Collections.Generic; using System.IO; using System.Linq; \
                               using System.Threading; using System.Threading.Tasks; ";

/// The submission with the project's sources alone, and its settings as options for the compiler.
pub(crate) fn apply(submission: &Submission, project: &Project, languages: &Languages) -> Result<Submission, Failure> {
    let text = submission.text(&project.file);
    let document = Document::parse(&text)
        .map_err(|error| Failure::build(format!("{} is not valid XML ({error}); correct it.", project.file)))?;
    let elements = |name: &'static str| document.descendants().filter(move |node| node.tag_name().name() == name);
    let paths = |name, attribute: &'static str| -> Vec<PathBuf> {
        let lists = elements(name).filter_map(|node| node.attribute(attribute));
        lists.flat_map(|list| list.split(';')).map(|path| resolve(project.folder(), path)).collect()
    };
    let (included, removed, referenced) =
        (paths("Compile", "Include"), paths("Compile", "Remove"), paths("ProjectReference", "Include"));
    // An SDK project takes every source in its folder, and an older one lists them.
    let takes_all = document.root_element().has_attribute("Sdk") || included.is_empty();
    let is_compiled = |file: &Path| {
        let matches = |path: &PathBuf| {
            path == file || Pattern::new(&path.to_string_lossy()).is_ok_and(|pattern| pattern.matches_path(file))
        };
        let is_referenced = referenced.iter().filter_map(|other| other.parent()).any(|other| file.starts_with(other));
        // Each project has one of these, and one assembly can have only one.
        (is_referenced && !file.ends_with("AssemblyInfo.cs"))
            || included.iter().any(matches)
            || (takes_all && file.starts_with(project.folder()) && !removed.iter().any(matches))
    };

    let mut chosen = submission.clone();
    chosen.files.retain(|file| extension(file) == "cs" && is_compiled(Path::new(file)));
    let is_for_release = |node: &roxmltree::Node| {
        !node.ancestors().filter_map(|node| node.attribute("Condition")).any(|condition| condition.contains("Debug"))
    };
    let values = |name| elements(name).filter(is_for_release).filter_map(|node| node.text());
    let symbols = values("DefineConstants").flat_map(|list| list.split([';', ','])).map(str::trim);
    let symbols = symbols.filter(|symbol| !symbol.is_empty() && !symbol.starts_with('$'));
    chosen.manifest.flags.extend(symbols.map(|symbol| format!("-define:{symbol}")));
    if chosen.function(languages).is_none() {
        chosen.manifest.flags.extend(values("StartupObject").map(|class| format!("-main:{}", class.trim())));
    }
    Ok(chosen)
}

/// Rewrites what the SDK's templates write and Mono's compiler lacks. Every line keeps its number.
pub(crate) fn for_mono(source: &str, project: &str) -> String {
    let pattern = |pattern| Regex::new(pattern).expect("it is a constant");
    let mut source = pattern(r"(?m)^[ \t]*#nullable\b.*").replace_all(source, "").into_owned();
    let file_scoped = pattern(r"(?m)^([ \t]*namespace\s+[\w.]+\s*);");
    if file_scoped.is_match(&source) {
        source = file_scoped.replace(&source, "$1 {").into_owned() + "\n}\n";
    }
    if project.contains("<Nullable>") {
        source = pattern(r"\bstring\?(\s+\w+\s*[=;,)])").replace_all(&source, "string$1").into_owned();
    }
    if pattern(r"(?i)<ImplicitUsings>\s*(enable|true)").is_match(project) {
        // A directive such as `#define` must come before all code.
        let directives: usize =
            source.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
        source.insert_str(directives, IMPLICIT_USINGS);
    }
    source
}
