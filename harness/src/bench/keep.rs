//! `bench --keep`: writes out each program that was timed, with its boards and a script that runs it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_base::{terminal, tree};
use boardjudge_datasets::Dataset;
use boardjudge_entry::{BOARDS, Built, Instrumentation, Runner};
use boardjudge_measure::code::{self, DRIVER_FOLDER};
use boardjudge_reports::record::file_stem;
use boardjudge_sandbox::Job;
use boardjudge_store::output::RunFolder;

use super::lineup::Lineup;

const SCRIPT: &str = "run";
/// The executable is hidden under this name in a build.
const BUILT_NAME: &str = ".entry";
const PROGRAM: &str = "program";
const WITH_LINES: &str = "program-debug";

/// A file to keep.
struct Kept {
    name: String,
    bytes: Vec<u8>,
    is_executable: bool,
}

/// One entry goes into the folder itself, and each of several into a folder of its own.
pub(crate) fn keep(lineup: &Lineup, boards: &Dataset, folder: &RunFolder) -> Result<()> {
    let entries: Vec<_> = lineup.contenders.iter().filter_map(|one| Some((&one.name, one.built.as_ref()?))).collect();
    let mut executables = Vec::new();
    for &(name, built) in &entries {
        let place = if entries.len() > 1 { format!("{}/", file_stem(name)) } else { String::new() };
        for Kept { name, bytes, is_executable } in files_of(built, &lineup.runner)? {
            let name = format!("{place}{name}");
            folder.hold(&name, bytes)?;
            executables.extend(is_executable.then_some(name));
        }
        folder.hold(&format!("{place}{BOARDS}"), boards.crlf())?;
    }
    folder.publish(None, |_| false)?;
    executables.iter().try_for_each(|name| tree::make_executable(&folder.path().join(name)))?;
    if let Some(script) = executables.iter().find(|name| Path::new(name).ends_with(SCRIPT)) {
        let script = folder.path().join(script);
        terminal::note(format!("the timed program is kept; try `{} perf record`", script.display()));
    }
    Ok(())
}

fn files_of(built: &Built, runner: &Runner) -> Result<Vec<Kept>> {
    let program = built.artifact.program().context("only a program can be kept")?;
    let is_native = code::is_native(program);
    let mut files = Vec::new();
    for (path, name) in program.files()? {
        if name != BOARDS && !(is_native && name.starts_with(DRIVER_FOLDER)) {
            let name = if name == BUILT_NAME { PROGRAM.to_owned() } else { name };
            files.push(Kept { name, bytes: fs::read(&path)?, is_executable: tree::is_executable(&path.metadata()?) });
        }
    }
    if is_native
        && built.build.compiler.is_some()
        && let Ok(rebuilt) = runner.rebuild(built, Instrumentation::DebugInfo)?
        && let Some(path) = rebuilt.artifact.program().and_then(|program| program.executable())
    {
        files.push(Kept { name: WITH_LINES.to_owned(), bytes: fs::read(path)?, is_executable: true });
    }
    files.push(Kept {
        name: SCRIPT.to_owned(),
        bytes: script(program.job(), is_native)?.into_bytes(),
        is_executable: true,
    });
    for own in [SCRIPT, PROGRAM, WITH_LINES] {
        let count = files.iter().filter(|file| file.name == own).count();
        ensure!(count < 2, "--keep writes a file named {own}, and the entry has one too; rename the entry's");
    }
    Ok(files)
}

fn script(job: &Job, is_native: bool) -> Result<String> {
    let quoted = |word: &str| Ok::<_, anyhow::Error>(shlex::try_quote(word)?.into_owned());
    let mut text = format!(
        "#!/bin/sh\n# Runs the program on its boards, with no sandbox. Any arguments go before it, as in:\n\
         #   ./{SCRIPT} perf record\n#   ./{SCRIPT} gdb --args\ncd \"$(dirname \"$0\")\" || exit\n"
    );
    for folder in job.path.iter().rev() {
        text += &format!("PATH={}:$PATH\n", quoted(&folder.to_string_lossy())?);
    }
    for (name, value) in &job.env {
        text += &format!("export {}\n", quoted(&format!("{name}={value}"))?);
    }
    let built_name = format!("./{BUILT_NAME}");
    let words =
        job.command.iter().map(|word| if *word == built_name { Ok(format!("./{PROGRAM}")) } else { quoted(word) });
    let mut words = words.collect::<Result<Vec<_>>>()?;
    if is_native {
        text += &format!("# PROGRAM=./{WITH_LINES} chooses the same code with source lines.\n");
        text += &format!("default={}\n", std::mem::replace(&mut words[0], "\"${PROGRAM:-$default}\"".to_owned()));
    }
    // A debugger reads its commands from standard input.
    text += &format!("case $1 in *gdb | *lldb) ;; *) exec <{BOARDS} ;; esac\n");
    Ok(text + &format!("exec \"$@\" {}\n", words.join(" ")))
}
