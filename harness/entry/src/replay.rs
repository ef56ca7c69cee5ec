//! Builds a function entry in C or C++ as its Makefile or CMake project compiles it.
//!
//! The project cannot link the judge's driver. So it runs first, and then each of its calls to a compiler is made
//! again, with the same compiler and options. The function's object is linked with the driver. The other objects go
//! into an archive, from which the linker takes only what the function needs, and so never a test or another version.

use anyhow::Result;
use itertools::Itertools;

use crate::calls::Call;
use crate::candidates::{Candidate, uses};
use crate::command::Command;
use crate::compile::Step;
use crate::compilers::{RUSTC, is_for_cpp};
use crate::firmware::has_word;
use crate::submission::extension;
use crate::{Artifact, BuildOptions, Built, Failure, Kind, Language, Runner, Submission, quoted};

/// The project's own options come later, and so override these.
const DEFAULTS: &str = "-O2 -falign-functions=64 -w";

/// A call, and one source that it compiles.
type Unit<'a> = (&'a Call, &'a String);

impl Runner {
    pub(crate) fn replay(
        &self,
        candidate: &Candidate,
        file: &str,
        is_function: bool,
        options: &BuildOptions,
    ) -> Result<Built> {
        let submission = &candidate.submission;
        if let Some(script) = submission.project()?.function_script(submission, file) {
            return self.build_function(candidate, submission, file, Some((script, None)), options);
        }
        let project = self.run_project(submission, options)?;
        let main = unit_of(file, submission, &project.calls);
        let main = main.ok_or_else(|| Failure::build(format!("The project did not compile {file}.")))?;
        let script = Command::script(script(main, submission, &project.calls, is_function), &[]);
        let after = Some(project.folder.as_path());
        if is_function {
            return self.build_function(candidate, submission, file, Some((script, after)), options);
        }
        let kind = self.languages.of_file(file).map_or(Kind::Custom, |name| Kind::Source(name.to_owned()));
        let run = Command::Words(vec!["./.entry".to_owned()]).with_boards();
        let commands = Language { build: Some(script), ..Language::running(run) };
        let output =
            self.compile(Step { submission, kind, commands, start: Some(file), function: None, after }, options)?;
        self.built(candidate, Artifact::Program(output.program.clone()), &output, options)
    }
}

/// The unit in which the project compiles a file, by itself or else inside one of the entrant's that includes it.
pub(crate) fn unit_of<'a>(file: &str, submission: &Submission, calls: &'a [Call]) -> Option<Unit<'a>> {
    let includes = |source: &String| submission.files.contains(source) && uses(&submission.text(source), file);
    let units = units(calls);
    units
        .iter()
        .find(|(_, source)| *source == file)
        .or_else(|| units.iter().find(|(_, source)| includes(source)))
        .copied()
}

/// A project may compile a file once for debugging and once for speed. The second comes first.
fn units(calls: &[Call]) -> Vec<Unit<'_>> {
    let is_for_debugging = |call: &Call| {
        let level = call.flags().filter(|flag| flag.starts_with("-O")).last();
        let is_sanitized = call.flags().any(|flag| flag.starts_with("-fsanitize") || flag == "--coverage");
        (is_sanitized, level.is_none_or(|level| level == "-O0" || level == "-Og"))
    };
    let calls = calls.iter().sorted_by_key(|call| is_for_debugging(call));
    calls.flat_map(|call| call.sources.iter().map(move |source| (call, source))).collect()
}

fn script(main: Unit, submission: &Submission, calls: &[Call], is_function: bool) -> String {
    let is_part = |&(call, source): &Unit| source != main.1 && call.compiler != RUSTC && !source.starts_with(".driver");
    let rank = |source: &String| (!submission.files.contains(source), has_word(&submission.text(source), "main", '('));
    let parts = units(calls).into_iter().filter(is_part).sorted_by_key(|(_, source)| rank(source)).collect_vec();

    let compile = |(call, source): Unit, object: &str| {
        let folder = quoted(&[format!("./{}", call.folder.display())]);
        let path = format!("{}./{source}", "../".repeat(call.folder.components().count()));
        let rename = if is_function { "-Dmain=entry_main" } else { "" };
        let options = quoted(&call.options.concat());
        format!(
            "(mkdir -p {folder} && cd {folder} && {} {DEFAULTS} {rename} {options} -c {} -o \"$TMPDIR/{object}.o\")",
            quoted(&[&call.compiler]),
            quoted(&[path]),
        )
    };
    let mut lines = vec![format!("{} || exit", compile(main, "main"))];
    lines.extend(parts.iter().enumerate().map(|(number, &unit)| compile(unit, &format!("part-{number:05}"))));
    lines.push("ar qcs \"$TMPDIR/parts.a\" $(ls \"$TMPDIR\"/part-*.o 2>/dev/null)".to_owned());

    let is_cpp =
        |(call, source): &Unit| is_for_cpp(&call.compiler) || !["c", "s", "asm"].contains(&&*extension(source));
    let libraries = if parts.iter().chain([&main]).any(is_cpp) { "-lstdc++ -lm -pthread" } else { "-lm -pthread" };
    // These options matter to the link too, as -flto and -fopenmp do.
    let options = main.0.flags().filter(|flag| ["-O", "-m", "-f"].iter().any(|start| flag.starts_with(start)));
    let options = quoted(&options.filter(|flag| !flag.contains(' ')).collect_vec());
    let driver = if is_function { "-x c .driver/driver.c -x none" } else { "" };
    lines.push(format!(
        "{} {DEFAULTS} {options} -o .entry {driver} \"$TMPDIR/main.o\" \"$TMPDIR/parts.a\" {libraries}",
        quoted(&[&main.0.compiler])
    ));
    lines.join("\n")
}
