//! Finds a submission's project files, and builds it with their tools, which `projects.toml` lists.
//!
//! Every executable that make or CMake writes is a candidate, even if a later target fails. A project that compiles
//! none of the entry's sources, such as a Makefile for the report, is not used. Cargo builds a function entry with the
//! driver as a further binary of the package, and needs no `dev-dependencies`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::candidates::{Candidate, Route};
use crate::command::{Command, quoted};
use crate::compile::{Output, Step};
use crate::compilers::RUSTC;
use crate::firmware::has_word;
use crate::kind::{depth, is_test, stem};
use crate::submission::{extension, file_name, resolve};
use crate::{Artifact, BuildOptions, Built, Failure, Kind, Language, Runner, Submission, calls, csproj, replay};

/// Part of every build's fingerprint.
pub(crate) const DEFINITIONS: &str = include_str!("projects.toml");

pub(crate) static TOOLS: LazyLock<BTreeMap<String, Tool>> =
    LazyLock::new(|| toml::from_str(DEFINITIONS).expect("the file is tested"));

/// Where a build leaves the log of its failure, and the list of the executables that it wrote.
const FAILURE_LOG: &str = ".failed";
const EXECUTABLES: &str = ".executables";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tool {
    /// The names of its project file. A first `*` stands for any start.
    files: Vec<String>,
    #[serde(default)]
    prelude: String,
    programs: Option<String>,
    /// Whether only the log of its calls shows which sources it compiles.
    #[serde(default)]
    logs_calls: bool,
    function: Option<String>,
    pub(crate) tool: Language,
}

/// One project file of a submission.
#[derive(Clone)]
pub(crate) struct Project {
    /// A key of [`TOOLS`].
    pub(crate) tool: &'static str,
    pub(crate) file: String,
}

impl Project {
    pub(crate) fn of(file: &str) -> Option<Self> {
        let name = file.rsplit('/').next()?;
        let matches = |pattern: &String| pattern.strip_prefix('*').map_or(name == pattern, |end| name.ends_with(end));
        let (tool, _) = TOOLS.iter().find(|(_, tool)| tool.files.iter().any(matches))?;
        Some(Self { tool, file: file.to_owned() })
    }

    pub(crate) fn folder(&self) -> &Path {
        Path::new(&self.file).parent().unwrap_or(Path::new(""))
    }

    /// A subshell that runs `script` in the project's folder.
    fn subshell(&self, script: &str) -> String {
        let folder = quoted(&[format!("./{}", self.folder().display())]);
        format!("(\nTOP=$PWD\ncd {folder} || exit\n{}\n{script}\n)", TOOLS[self.tool].prelude)
    }
}

impl Submission {
    pub(crate) fn project(&self) -> Result<&Project> {
        self.project.as_ref().context("a candidate of a project has that project")
    }

    /// The submission as it is built with each project that may decide. `flags` alone ask for the usual build.
    pub(crate) fn with_each_project(&self) -> Result<Vec<Self>, Failure> {
        let projects = match &self.manifest.project {
            _ if self.manifest.has_commands() => Vec::new(),
            Some(file) => vec![Project::of(file).filter(|_| self.files.contains(file)).ok_or_else(|| {
                let known = "Makefile, CMakeLists.txt, Cargo.toml, go.mod or .csproj";
                Failure::build(format!("`project` in entry.toml must name a {known} that is there."))
                    .logging(format!("project = {file:?}"))
            })?],
            None if !self.manifest.flags.is_empty() => Vec::new(),
            None => self.projects(),
        };
        Ok(projects.into_iter().map(|project| Self { project: Some(project), ..self.clone() }).collect())
    }

    /// The outermost project files that have sources for their tool. Those further in are parts of them.
    pub(crate) fn projects(&self) -> Vec<Project> {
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

/// The candidates of one kind that a project has.
#[derive(Default)]
pub(crate) struct Offer {
    pub(crate) candidates: Vec<Candidate>,
    /// The files that the project compiles. They are never built in another way.
    pub(crate) compiled: Vec<String>,
    /// Why a part of the project was not built.
    pub(crate) failure: Option<Failure>,
}

impl Runner {
    /// The function entries of a project. `submission.project` is that project.
    pub(crate) fn functions_of(&self, submission: &Submission, options: &BuildOptions) -> Result<Offer> {
        let project = submission.project()?;
        let tool = &TOOLS[project.tool];
        let mut offer = Offer::default();
        let mut add = |file: &String, submission: Submission, route| {
            offer.compiled.push(file.clone());
            offer.candidates.push(Candidate::new(
                format!("{file}, as {} compiles it", project.file),
                submission,
                route,
            ));
        };
        let replay = |file: &String| Route::Replay { file: file.clone(), is_function: true };
        let is_wanted = |file: &String| submission.manifest.main.iter().all(|main| main == file);
        if tool.function.is_some() {
            let definitions = submission.definitions(&self.languages, "rust");
            let inside = definitions.iter().filter(|file| Path::new(file).starts_with(project.folder()));
            let library = inside.filter(|file| is_wanted(file)).min_by_key(|file| (stem(file) != "lib", depth(file)));
            library.into_iter().for_each(|file| add(file, submission.clone(), replay(file)));
        } else if tool.logs_calls {
            // A Makefile beside a Cargo.toml only runs Cargo.
            let has_cargo = submission.projects().iter().any(|other| TOOLS[other.tool].function.is_some());
            let names = ["c", "cpp", "rust"].into_iter().filter(|name| *name != "rust" || !has_cargo);
            let definitions = names.flat_map(|name| submission.definitions(&self.languages, name)).collect_vec();
            if !definitions.is_empty() {
                let output = self.run_project(submission, options)?;
                for file in definitions.iter().filter(|file| is_wanted(file)) {
                    let mut own = submission.without_others(file, &definitions, &definitions);
                    match replay::unit_of(file, &own, &output.calls) {
                        Some((call, _)) if call.compiler == RUSTC => {
                            let flags = call.options.iter().filter(|option| option[0].starts_with("-C"));
                            own.manifest.flags.splice(..0, flags.flatten().cloned());
                            add(file, own, Route::Function(file.clone()));
                        }
                        Some(_) => add(file, own, replay(file)),
                        None => {}
                    }
                }
            }
        }
        Ok(offer)
    }

    /// The whole programs of a project. Mono builds a C# project in the usual way, be it a function or a program.
    pub(crate) fn programs_of(&self, submission: &Submission, options: &BuildOptions) -> Result<Offer> {
        let project = submission.project()?;
        let tool = &TOOLS[project.tool];
        let is_inside = |file: &&String| tool.tool.owns(file) && Path::new(file).starts_with(project.folder());
        let mut compiled = submission.files.iter().filter(is_inside).cloned().collect_vec();
        if tool.programs.is_none() {
            let whole =
                csproj::apply(submission, project, &self.languages)?.as_one(&self.languages, self.conditions.clock)?;
            let candidates = vec![Candidate { name: project.file.clone(), ..whole }];
            return Ok(Offer { candidates, compiled, failure: None });
        }

        let output = self.run_project(submission, options)?;
        let failure = std::fs::read(output.folder.join(FAILURE_LOG)).ok().map(|log| {
            let log = String::from_utf8_lossy(&log[..log.len().min(4000)]).into_owned();
            output
                .compilers
                .blame(Failure::build(format!("The build with {} failed.", project.file)).logging(log).advised())
        });
        let mut executables = executables_in(&output.folder);
        if tool.logs_calls {
            let is_compiled = |file: &String| output.calls.iter().any(|call| call.compiles(file));
            let is_go = |file: &String| extension(file) == "go" && !executables.is_empty();
            compiled = submission.files.iter().filter(|file| is_compiled(file) || is_go(file)).cloned().collect();
        }
        // What is made from the kit's files alone, or from other files than `main`, is not the entry.
        let wanted = submission.manifest.main.as_ref().map_or(&submission.files[..], std::slice::from_ref);
        executables.retain(|name| {
            let calls = calls::behind(&output.calls, name);
            let has = |files: &[String]| calls.iter().any(|call| files.iter().any(|file| call.compiles(file)));
            has(wanted)
                || (!compiled.is_empty()
                    && !has(&submission.files)
                    && wanted.iter().any(|file| compiled.contains(file)))
        });

        let are_distinct = executables.iter().map(|name| file_name(name)).all_unique();
        let executable = |path: &String| {
            let name = format!("{} from {}", if are_distinct { file_name(path) } else { path }, project.file);
            Candidate::new(name, submission.clone(), Route::Executable(path.clone()))
        };
        let mut candidates = executables.iter().map(executable).collect_vec();
        if candidates.is_empty() && failure.is_none() && tool.logs_calls {
            // The project stops at object files, so the judge links them.
            let has_main = |file: &&String| extension(file) != "rs" && has_word(&submission.text(file), "main", '(');
            candidates.extend(compiled.iter().filter(has_main).filter(|file| wanted.contains(file)).map(|file| {
                let route = Route::Replay { file: file.clone(), is_function: false };
                Candidate::new(format!("{file}, as {} compiles it", project.file), submission.clone(), route)
            }));
        }
        if candidates.is_empty() && failure.is_none() {
            compiled.clear();
        }
        Ok(Offer { candidates, compiled, failure })
    }

    /// Runs the project's default build. One that fails is kept too, since what failed may be its tests alone.
    pub(crate) fn run_project(&self, submission: &Submission, options: &BuildOptions) -> Result<Output> {
        let project = submission.project()?;
        let Tool { programs, tool, .. } = &TOOLS[project.tool];
        // The files that were handed in are dated 2001.
        let script = format!(
            "{} >/dev/null 2>{FAILURE_LOG} && rm {FAILURE_LOG}\n\
             find . -type f -perm -u+x -newermt 2002-01-01 -print0 >{EXECUTABLES}; exit 0",
            project.subshell(programs.as_deref().unwrap_or_default())
        );
        let commands = Language { build: Some(Command::script(script, &[])), ..tool.clone() };
        let mut sources = submission.clone();
        sources.files.retain(|file| tool.owns(file));
        let kind = sources.main_language(&self.languages).map_or(Kind::Custom, |name| Kind::Source(name.to_owned()));
        self.compile(Step { submission, kind, commands, start: None, function: None, after: None }, options)
    }

    pub(crate) fn build_executable(&self, candidate: &Candidate, name: &str, options: &BuildOptions) -> Result<Built> {
        let output = self.run_project(&candidate.submission, options)?;
        ensure!(output.folder.join(name).is_file(), Failure::build(format!("The project did not build {name}.")));
        let mut program = output.program.clone();
        program.job.command = vec![format!("./{name}"), crate::BOARDS.to_owned()];
        self.built(candidate, Artifact::Program(program), &output, options)
    }
}

impl Project {
    /// The script with which Cargo builds the function in `file`, if this is a Cargo project.
    pub(crate) fn function_script(&self, submission: &Submission, file: &str) -> Option<Command> {
        let script = TOOLS[self.tool].function.as_ref()?;
        let package = submission.package_of(file).unwrap_or_else(|| self.clone());
        let library = quoted(&[library_name(&submission.text(&package.file)).unwrap_or_default()]);
        Some(Command::script(format!("LIBRARY={library}\n{}", package.subshell(script)), &[]))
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
fn executables_in(folder: &Path) -> Vec<String> {
    let list = std::fs::read_to_string(folder.join(EXECUTABLES)).unwrap_or_default();
    let names = list.split_terminator('\0').map(|name| resolve(Path::new(""), name).to_string_lossy().into_owned());
    let is_program = |name: &String| {
        let mut head = [0; 4];
        let read = std::fs::File::open(folder.join(name)).and_then(|mut file| file.read_exact(&mut head));
        read.is_ok() && head == *b"\x7fELF" && !name.ends_with(".so") && !name.contains(".so.")
    };
    names.filter(is_program).sorted_by_key(|name| (is_test(name), name.clone())).collect()
}
