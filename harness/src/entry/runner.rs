//! Builds submissions in the sandbox, reusing cached builds, and runs the programs under the contest's limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use boardjudge_reports::record::{Clock, Limits, Status};
use boardjudge_solvers::Rules;
use itertools::Itertools;
use once_cell::sync::OnceCell;

use super::builds::Builds;
use super::command::{Command, Values};
use super::function::{self, DRIVERS, USUAL_WARM_UP};
use super::project::{self, TOOLS};
use super::sources::Sources;
use super::toolchain::Toolchain;
use super::trial::Samples;
use super::{Attempt, BOARDS, Failure, Kind, Language, Languages, Program, Submission, split_failure};
use crate::sandbox::{BUILD_LIMITS, Calls, Ending, Job, Running, Sandbox};
use crate::{provenance, tree};

/// Marks a build that succeeded only without the entry's tests and other programs.
const BUILT_ALONE: &str = ".alone";

/// What every entry is built and run under.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) rules: Rules,
    pub(crate) limits: Limits,
    /// How many cores a run may use, if not all.
    pub(crate) cores: Option<usize>,
    /// On the process clock, an entry that has both the function and a `main` runs its `main`.
    pub(crate) clock: Clock,
}

pub(crate) struct Runner {
    sandbox: Sandbox,
    pub(super) languages: Languages,
    pub(super) terms: Terms,
    builds: Builds,
    /// Made when a trial first needs them.
    pub(super) samples: OnceCell<Samples>,
    /// Each language is looked for once.
    toolchains: Mutex<BTreeMap<String, Result<Toolchain, Failure>>>,
}

impl Runner {
    pub(crate) fn new(sandbox: Sandbox, languages: Languages, terms: Terms) -> Result<Self> {
        let (samples, toolchains) = Default::default();
        Ok(Self { sandbox, languages, terms, builds: Builds::temporary()?, samples, toolchains })
    }

    /// Keeps builds in this folder for later runs, if it can be written.
    pub(crate) fn keep_builds_in(&mut self, folder: &Path) {
        if let Some(builds) = Builds::kept_in(folder) {
            self.builds = builds;
        }
    }

    pub(crate) fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub(crate) fn kind(&self, submission: &Submission) -> Result<Kind, Failure> {
        submission.kind(&self.languages)
    }

    /// The version of a language's toolchain, if it has a way to tell.
    pub(crate) fn version(&self, language: &str) -> Result<Option<String>> {
        Ok(self.toolchain(language)?.ok().and_then(|toolchain| toolchain.version))
    }

    /// Changes whenever the commands or the tools of the language do.
    pub(crate) fn fingerprint(&self, language: &str) -> Result<String> {
        let definition = self.languages.named(language).map(|(_, language)| language);
        provenance::digest(&(
            definition,
            self.version(language)?,
            self.sandbox.confinement(),
            DRIVERS,
            project::DEFINITIONS,
        ))
    }

    pub(crate) fn run(&self, program: &Program, boards: &Path, count: usize) -> Result<Attempt> {
        program.run(&self.sandbox, boards, count)
    }

    /// Starts a function entry and warms it up, ready for these calls on the function clock.
    pub(crate) fn start_calls(&self, program: &Program, boards: &File, calls: Calls) -> Result<Running> {
        self.sandbox.start_calls(&program.job, boards, calls)
    }

    /// A built-in solver, to be run as an entry is on this clock.
    pub(crate) fn pace_setter(&self, solver: &str, clock: Clock) -> Result<Program> {
        let (rules, is_function) = (self.terms.rules.to_string(), clock == Clock::Function);
        let arguments: &[&str] = match is_function {
            true => &[function::COMMAND, solver, &rules, BOARDS],
            false => &["validate", BOARDS, "--from", "boards", "--solver", solver, "--rules", &rules, "--threads", "1"],
        };
        let mut job =
            Job { cores: self.terms.cores, ..Job::new([&["./.entry"], arguments].concat(), self.terms.limits) };
        job.files.push((std::env::current_exe().context("cannot find the boardjudge binary")?, ".entry".to_owned()));
        Ok(Program { warm_up: is_function.then_some(USUAL_WARM_UP), ..Program::new(job) })
    }

    /// Builds a function entry or a whole program. What could be either is tried as the other if it does not build.
    pub(super) fn build_as_usual(&self, submission: &Submission) -> Result<Result<Program, Failure>> {
        let kind = match self.kind(submission) {
            Ok(Kind::Firmware) => return split_failure(self.compile_firmware(submission)),
            Ok(kind) => kind,
            Err(failure) => return Ok(Err(failure)),
        };
        let as_program = || self.compile(submission, &kind, self.language_of(submission, &kind)?, None);
        let Some((_, language, definition)) = submission.function(&self.languages) else {
            return split_failure(as_program());
        };
        let as_function = || self.compile_function(submission, &kind, language, &definition.file, &[]);
        let sources = submission.files.iter().filter(|file| language.owns(file));
        let has_main = definition.is_used || sources.into_iter().any(|file| language.starts_in(&submission.text(file)));
        let [first, second]: [&dyn Fn() -> Result<Program>; 2] = match has_main && self.terms.clock == Clock::Process {
            true => [&as_program, &as_function],
            false => [&as_function, &as_program],
        };
        Ok(match split_failure(first())? {
            Err(failure) if has_main && failure.status == Status::BuildFailed => {
                split_failure(second())?.or(Err(failure))
            }
            built => built,
        })
    }

    /// `further` are compiler options and sources beside the entry's own.
    pub(super) fn compile_function(
        &self,
        submission: &Submission,
        kind: &Kind,
        language: &Language,
        file: &str,
        further: &[String],
    ) -> Result<Program> {
        let form = language.function.as_ref().ok_or_else(|| Failure::build("Its language has no function entries."))?;
        let language = Language { build: form.build.clone(), run: form.run.clone().with_boards(), ..language.clone() };
        let program = self.compile(submission, kind, language, Some((&form.name, file, further)))?;
        Ok(Program { warm_up: Some(form.warm_up), ..program })
    }

    /// Firmware in portable C or C++, as a function entry for this machine.
    fn compile_firmware(&self, submission: &Submission) -> Result<Program> {
        let portable = submission.main_language(&self.languages).and_then(|name| self.languages.named(name));
        let (name, language) =
            portable.ok_or_else(|| Failure::build("It is firmware for the AVR alone; use `boardjudge avr`."))?;
        let define =
            |(switch, on): (&str, bool)| format!("-DRULE_{}={}", switch.to_uppercase().replace('-', "_"), u8::from(on));
        let mut further = Vec::from(self.terms.rules.switches().map(define));
        further.extend(["-D__flash=", "-I.driver/firmware", ".driver/firmware/firmware.c"].map(str::to_owned));
        self.compile_function(submission, &Kind::Source(name.to_owned()), language, "", &further)
    }

    /// The language with the entry's own commands in place of the usual ones.
    fn language_of(&self, submission: &Submission, kind: &Kind) -> Result<Language, Failure> {
        let manifest = &submission.manifest;
        let usual = match kind {
            Kind::Source(name) => self.languages.named(name).map(|(_, language)| language.clone()),
            Kind::Executable(file) => Some(Language::running(Command::Words(vec![format!("./{file}")]))),
            Kind::Custom => manifest.run.clone().map(Language::running),
            Kind::Answers(_) | Kind::Firmware => None,
        };
        let mut language = usual.ok_or_else(|| Failure::build("It is not a program for this machine."))?;
        if let Some(build) = &manifest.build {
            language.build = Some(build.clone());
            // The usual run command starts what the usual build command makes, under a name of the judge's.
            if manifest.run.is_none() && language.run.mentions(".entry") && !build.mentions(".entry") {
                return Err(Failure::build("Its entry.toml gives `build` but no `run`; add the command that runs it."));
            }
        }
        language.run = manifest.run.clone().unwrap_or(language.run);
        if language.run.is_empty() {
            return Err(Failure::build("Its `run` command is empty; give the command that runs it."));
        }
        language.run = language.run.with_boards();
        language.build = language.build.filter(|build| !build.is_empty());
        Ok(language)
    }

    /// A job with the toolchains that the entry needs. Only the contest's languages can add to what the sandbox
    /// shows, so that an entry cannot ask for a folder by naming a program in it.
    fn job_with_toolchains(&self, submission: &Submission, kind: &Kind, language: &Language) -> Result<Job> {
        let mut job = Job::new([""; 0], self.terms.limits);
        job.env.clone_from(&language.env);
        self.toolchain(kind.language())??.add_to(&mut job);
        if let Some(project) = &submission.project {
            self.toolchain(project.tool)??.add_to(&mut job);
        }
        let own_commands = || submission.manifest.build.iter().chain(&submission.manifest.run);
        for (name, other) in self.languages.iter() {
            let used = own_commands().any(|command| other.programs().any(|program| command.mentions(program)));
            if used && let Ok(toolchain) = self.toolchain(name)? {
                toolchain.add_to(&mut job);
            }
        }
        let system = self.sandbox.search_path();
        let path = std::env::join_paths(job.path.iter().cloned().chain(std::env::split_paths(&system)))?;
        let is_missing = |name: &&str| which::which_in(name, Some(&path), "/").is_err();
        if let Some(name) = own_commands().filter_map(Command::program).find(is_missing) {
            bail!(Failure::unavailable(format!(
                "Its entry.toml runs `{name}`, which the judge lacks; install it, or write ./{name} for the entry's own file."
            )));
        }
        Ok(job)
    }

    /// `function` is the name of a function entry's function, its file, and further options for the compiler.
    pub(super) fn compile(
        &self,
        submission: &Submission,
        kind: &Kind,
        language: Language,
        function: Option<(&str, &str, &[String])>,
    ) -> Result<Program> {
        let mut job = self.job_with_toolchains(submission, kind, &language)?;
        let no_room = || self.builds.no_room();
        let stage = self.builds.stage().with_context(no_room)?;
        let mut sources = Sources::lay_out(submission, &language, stage.path()).with_context(no_room)?;
        // A whole program in C may include the header too.
        if function.is_some() || language.commands().any(|command| command.mentions("{includes}")) {
            function::write_drivers(stage.path()).with_context(no_room)?;
        }
        if let Some((name, file, further)) = function {
            sources.function = Some((name, file));
            sources.flags.extend_from_slice(further);
        }
        if let Kind::Executable(file) = kind {
            // Zips and web forms lose the mode.
            tree::make_executable(&stage.path().join(file))?;
        }
        let values = sources.values(&self.terms.limits)?;
        let fill = |values: &Values| language.build.as_ref().map(|build| build.fill(values));
        let alone = sources.program_alone();
        let values_alone = alone.as_ref().and_then(|sources| sources.values(&self.terms.limits).ok());
        let commands = [&values].into_iter().chain(&values_alone).filter_map(fill).dedup().collect_vec();
        let project = submission.project.as_ref();
        let project =
            project.map(|project| self.version(project.tool).map(|version| (&project.file, version))).transpose()?;
        let key = provenance::digest(&(&submission.sha256, &commands, project, self.fingerprint(kind.language())?))?;

        let folder = match self.builds.find(&key) {
            Some(folder) => folder,
            None => {
                self.first_build(commands, &job, stage.path())?;
                self.builds.keep(&key, &stage).with_context(no_room)?
            }
        };
        job.command = language.run.fill(&values);
        let alone = alone.filter(|_| folder.join(BUILT_ALONE).exists());
        job.files.push((folder, ".".to_owned()));
        job.cores = self.terms.cores;
        Ok(Program {
            out_of_memory: language.out_of_memory.clone(),
            language: Some(kind.language().to_owned()),
            left_out: alone.as_ref().map(|alone| sources.tests_missing_from(alone)).unwrap_or_default(),
            has_exit_code: function.is_some() || !alone.as_ref().unwrap_or(&sources).has_void_main(),
            ..Program::new(job)
        })
    }

    /// Tries the commands until one succeeds or breaks a limit, and adds what was built to `stage`.
    fn first_build(&self, commands: Vec<Vec<String>>, job: &Job, stage: &Path) -> Result<()> {
        let mut outcome = Ok(());
        for (index, command) in commands.into_iter().enumerate() {
            let files = vec![(stage.to_owned(), ".".to_owned())];
            let finished = self.sandbox.run(&Job { command, files, limits: BUILD_LIMITS, ..job.clone() })?;
            if finished.succeeded() {
                let mark =
                    |()| if index > 0 { tree::create(&stage.join(BUILT_ALONE), false).map(drop) } else { Ok(()) };
                return finished.unpack(stage).and_then(mark).with_context(|| self.builds.no_room());
            }
            let reason = format!("The build {}.", finished.ending.describe(&BUILD_LIMITS));
            outcome = Err(Failure { log: finished.log_excerpt()?, ..Failure::build(reason) }.advised());
            if !matches!(finished.ending, Ending::Exited(_)) {
                break;
            }
        }
        Ok(outcome?)
    }

    /// What is neither a language nor a build tool needs no toolchain.
    fn toolchain(&self, name: &str) -> Result<Result<Toolchain, Failure>> {
        let found = self.languages.named(name).or_else(|| Some((name, &TOOLS.get(name)?.tool)));
        let Some((name, language)) = found else { return Ok(Ok(Toolchain::default())) };
        let mut toolchains = self.toolchains.lock().expect("no holder of the lock panics");
        if !toolchains.contains_key(name) {
            toolchains.insert(name.to_owned(), split_failure(Toolchain::find(name, language, &self.sandbox))?);
        }
        Ok(toolchains[name].clone())
    }
}
