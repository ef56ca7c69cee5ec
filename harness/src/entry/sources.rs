//! Lays out a submission for its compiler, and works out what the placeholders in its commands stand for.

use std::fs;
use std::io;
use std::path::Path;

use boardjudge_datasets::text;
use boardjudge_reports::record::Limits;

use super::command::{Command, Values};
use super::{BOARDS, Failure, Language, Submission, java};
use crate::tree;

/// Copies the submission into `stage`, and returns each source file's name there and in the submission.
pub(super) fn lay_out(submission: &Submission, language: &Language, stage: &Path) -> io::Result<Vec<(String, String)>> {
    tree::copy(submission.folder(), stage)?;
    let mut sources = Vec::new();
    for file in submission.files.iter().filter(|file| language.owns(file)) {
        let bytes = fs::read(stage.join(file))?;
        let mut name = file.clone();
        // Windows editors save byte-order marks and UTF-16, which compilers refuse; javac refuses Latin-1 too.
        if language.java_names || text::has_mark(&bytes) {
            let source = text::decode(&bytes);
            fs::write(stage.join(file), &source)?;
            if language.java_names {
                name = java::rename(stage, file, &source)?;
            }
        }
        sources.push((name, file.clone()));
    }
    Ok(sources)
}

pub(super) fn values(
    submission: &Submission,
    language: &Language,
    sources: &[(String, String)],
    limits: &Limits,
) -> Result<Values, Failure> {
    // With `./` before it, no file name can pass for an option.
    let argument = |name: &String| format!("./{name}");
    let mut values = vec![
        ("{sources}", sources.iter().map(|(name, _)| argument(name)).collect()),
        ("{boards}", vec![BOARDS.to_owned()]),
        ("{memory_mb}", vec![limits.memory_mb.to_string()]),
        // A managed runtime needs room beside its heap.
        ("{heap_mb}", vec![(limits.memory_mb / 4 * 3).to_string()]),
    ];
    let wanted = |name| language.build.iter().chain([&language.run]).any(|command: &Command| command.mentions(name));
    if wanted("{main}") || wanted("{class}") {
        let handed_in: Vec<String> = sources.iter().map(|(_, file)| file.clone()).collect();
        let main = submission.main_file(language, &handed_in)?;
        let staged = sources.iter().find(|(_, file)| *file == main).map_or(&main, |(name, _)| name);
        values.push(("{main}", vec![argument(staged)]));
        // With no class found, the compiler's or the runtime's own complaint is the most useful one.
        let class = java::Outline::of(&submission.text(&main)).main_class;
        values.push(("{class}", vec![class.unwrap_or_else(|| "Main".to_owned())]));
    }
    Ok(values)
}
