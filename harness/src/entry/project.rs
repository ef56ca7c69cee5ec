//! Finds a submission's project files, and builds it with their tools, which `projects.toml` lists.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::command::{Command, quoted};
use super::kind::{depth, is_test};
use super::{Failure, Kind, Language, Program, Runner, Submission, csproj};
use crate::tree;

/// Part of every build's fingerprint.
pub(super) const DEFINITIONS: &str = include_str!("projects.toml");

pub(super) static TOOLS: LazyLock<BTreeMap<String, Tool>> =
    LazyLock::new(|| toml::from_str(DEFINITIONS).expect("the file is tested"));

/// Where a build leaves the log of its failure, if it made a program nevertheless.
const FAILURE_LOG: &str = ".failed";

/// Keeps the options that bear on the code, from the first command that compiles $SOURCE, as a response file for gcc.
const TAKE_OPTIONS: &str = r#"grep -wF -- "$SOURCE" .commands | grep -m1 -E '(cc|\+\+|clang)[-0-9]* ' |
xargs printf '%s\n' | grep -E '^-([DUIOmf].|std=)' | sed 's/[^[:alnum:]]/\\&/g' >.options"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tool {
    /// The names of its project file. A first `*` stands for any start.
    files: Vec<String>,
    #[serde(default)]
    prelude: String,
    programs: Option<String>,
    commands: Option<String>,
    function: Option<String>,
    pub(super) tool: Language,
}

/// One project file of a submission.
#[derive(Clone)]
pub(super) struct Project {
    /// A key of [`TOOLS`].
    pub(super) tool: &'static str,
    pub(super) file: String,
}

impl Project {
    pub(super) fn of(file: &str) -> Option<Self> {
        let name = file.rsplit('/').next()?;
        let matches = |pattern: &String| pattern.strip_prefix('*').map_or(name == pattern, |end| name.ends_with(end));
        let (tool, _) = TOOLS.iter().find(|(_, tool)| tool.files.iter().any(matches))?;
        Some(Self { tool, file: file.to_owned() })
    }

    pub(super) fn folder(&self) -> &Path {
        Path::new(&self.file).parent().unwrap_or(Path::new(""))
    }

    /// Whether it has a way of its own to build a function entry in the language of this file.
    pub(super) fn builds_function_in(&self, file: &str) -> bool {
        let Tool { function, commands, tool, .. } = &TOOLS[self.tool];
        (function.is_some() && tool.owns(file)) || (commands.is_some() && TOOLS["cmake"].tool.owns(file))
    }

    /// A subshell that runs `script` in the project's folder.
    fn subshell(&self, script: &str) -> String {
        let folder = quoted(&[format!("./{}", self.folder().display())]);
        format!("(\nTOP=$PWD\ncd {folder} || exit\n{}\n{script}\n)", TOOLS[self.tool].prelude)
    }
}

impl Submission {
    /// The outermost project files that have sources for their tool. Those further in are parts of them.
    pub(super) fn projects(&self) -> Vec<Project> {
        let has_sources = |project: &Project| {
            let tool = &TOOLS[project.tool].tool;
            self.files.iter().any(|file| tool.owns(file) && Path::new(file).starts_with(project.folder()))
        };
        let is_generated = |project: &Project| {
            project.tool == "make" && self.folder().join(project.folder()).join("CMakeCache.txt").exists()
        };
        let found = self.files.iter().filter_map(|file| Project::of(file));
        let mut projects: Vec<Project> =
            found.filter(|project| !is_test(&project.file) && has_sources(project) && !is_generated(project)).collect();
        let outermost = projects.iter().map(|project| depth(&project.file)).min();
        projects.retain(|project| Some(depth(&project.file)) == outermost);
        projects
    }
}

/// A program that a project made.
pub(super) struct Made {
    /// Its file name, if the project made several.
    pub(super) name: Option<String>,
    pub(super) program: Program,
    /// Why the rest of the project was not built.
    pub(super) failure: Option<Failure>,
}

impl Made {
    pub(super) fn alone(program: Program) -> Vec<Self> {
        vec![Self { name: None, program, failure: None }]
    }
}

impl Runner {
    /// The whole programs that the project builds.
    pub(super) fn build_project(&self, submission: &Submission, project: &Project) -> Result<Vec<Made>> {
        let Tool { programs: Some(script), tool, .. } = &TOOLS[project.tool] else {
            return Ok(Made::alone(self.build_as_usual(&csproj::apply(submission, project, &self.languages)?)??));
        };
        // A build that fails is kept if it made some program, since what failed may be its tests alone.
        let script = format!(
            "touch \"$TMPDIR/start\"\n{} >/dev/null 2>{FAILURE_LOG} && rm {FAILURE_LOG} && exit\nstatus=$?\ncat {FAILURE_LOG} >&2\n\
             [ -n \"$(find . -type f -perm -u+x -newer \"$TMPDIR/start\")\" ] || exit $status",
            project.subshell(script)
        );
        let language = Language { build: Some(Command::script(script, &[])), ..tool.clone() };
        let mut sources = submission.clone();
        sources.files.retain(|file| tool.owns(file));
        let kind = sources.main_language(&self.languages).map_or(Kind::Custom, |name| Kind::Source(name.to_owned()));
        let built = self.compile(submission, &kind, language, None)?;
        let (folder, _) = &built.job.files[0];

        let failure = std::fs::read(folder.join(FAILURE_LOG)).ok().map(|log| {
            let log = String::from_utf8_lossy(&log[..log.len().min(4000)]).into_owned();
            Failure { log, ..Failure::build(format!("The build with {} failed.", project.file)) }.advised()
        });
        let names = programs_in(folder)?;
        if names.is_empty() {
            let reason = format!("{} builds no program; make the program its default target.", project.file);
            bail!(failure.unwrap_or(Failure::build(reason)));
        }
        let made = |name: &String| {
            let mut program = built.clone();
            program.job.command = vec![format!("./{name}"), super::BOARDS.to_owned()];
            let name = name.rsplit('/').next().filter(|_| names.len() > 1).map(str::to_owned);
            Made { name, program, failure: failure.clone() }
        };
        Ok(names.iter().map(made).collect())
    }

    /// The function entry, built by Cargo, or with the compiler options that make or CMake give to its file.
    pub(super) fn build_project_function(&self, submission: &Submission, project: &Project) -> Result<Program> {
        let no_function = || Failure::build("It defines no function.");
        let (name, language, definition) = submission.function(&self.languages).ok_or_else(no_function)?;
        let (mut language, tool) = (language.clone(), &TOOLS[project.tool]);
        let form = language.function.as_mut().ok_or_else(no_function)?;
        let mut options = Vec::new();
        if let Some(script) = &tool.function {
            let package = submission.package_of(&definition.file).unwrap_or_else(|| project.clone());
            let library = quoted(&[library_name(&submission.text(&package.file)).unwrap_or_default()]);
            form.build = Some(Command::script(format!("LIBRARY={library}\n{}", package.subshell(script)), &[]));
        } else if let (Some(script), Some(Command::Words(usual))) = (&tool.commands, &form.build) {
            let source = quoted(&[definition.file.rsplit('/').next().unwrap_or_default()]);
            let listing = project.subshell(script);
            let script = format!("SOURCE={source}\n{listing} >.commands 2>/dev/null\n{TAKE_OPTIONS}\nexec \"$@\"");
            form.build = Some(Command::script(script, usual));
            options.push("@.options".to_owned());
        }
        self.compile_function(submission, &Kind::Source(name.to_owned()), &language, &definition.file, &options)
    }
}

impl Submission {
    /// The Cargo package that holds a file. In a workspace that is not the outermost project.
    fn package_of(&self, file: &str) -> Option<Project> {
        let manifests = Path::new(file).ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
        manifests
            .filter(|manifest| self.folder().join(manifest).is_file())
            .find_map(|manifest| Project::of(manifest.to_str()?))
    }
}

fn library_name(manifest: &str) -> Option<String> {
    let manifest: toml::Table = manifest.parse().ok()?;
    let name = ["lib", "package"].into_iter().find_map(|table| manifest.get(table)?.get("name")?.as_str())?;
    Some(name.replace('-', "_"))
}

/// The executables that a build wrote, with tests last.
fn programs_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in tree::walk(folder) {
        let entry = entry?;
        let (found, name) = (entry.metadata()?, tree::relative(&entry, folder).to_string_lossy());
        let is_library = name.ends_with(".so") || name.contains(".so.");
        if tree::is_executable(&found) && !tree::is_untouched_copy(&found) && !is_library {
            let mut head = [0; 4];
            let read = std::io::Read::read_exact(&mut std::fs::File::open(entry.path())?, &mut head);
            names.extend((read.is_ok() && head == *b"\x7fELF").then(|| name.into_owned()));
        }
    }
    names.sort_by_key(|name| is_test(name));
    Ok(names)
}
