//! Builds one candidate in the sandbox, or finds its build in the cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_base::{provenance, tree};
use boardjudge_reports::record::Status;
use boardjudge_sandbox::{BUILD_LIMITS, Ending, Job};
use itertools::Itertools;

use crate::calls::{self, Call};
use crate::candidates::{Candidate, Route};
use crate::command::{Command, Values};
use crate::compilers::{Compilers, RUSTC};
use crate::options::Applied;
use crate::project::TOOLS;
use crate::sources::Sources;
use crate::{Artifact, BuildOptions, Built, Failure, Function, Kind, Language, Program, Runner, Submission};
use crate::{function, split_failure};

/// Marks a build that succeeded only without the entry's tests and other programs.
const BUILT_ALONE: &str = ".alone";

/// Holds what a build printed, if it printed anything.
const LOG: &str = ".build-log";

/// One build command, to be run on a copy of a submission.
pub(crate) struct Step<'a> {
    pub(crate) submission: &'a Submission,
    pub(crate) kind: Kind,
    /// The commands to build and to run with.
    pub(crate) commands: Language,
    /// The file to start from, if it is not the likeliest one.
    pub(crate) start: Option<&'a str>,
    /// The name of the function, for a function entry.
    pub(crate) function: Option<&'a str>,
    /// An earlier step's folder, whose files this step needs.
    pub(crate) after: Option<&'a Path>,
}

/// What a step made.
pub(crate) struct Output {
    pub(crate) folder: PathBuf,
    pub(crate) program: Program,
    pub(crate) calls: Vec<Call>,
    pub(crate) compilers: Compilers,
    language: String,
    /// The value of `{flags}`, if the command has that placeholder.
    flags: Option<Vec<String>>,
    /// The program that the build command starts with.
    tool: Option<String>,
    /// The tests that the build went without.
    left_out: Vec<String>,
}

impl Output {
    /// An entry's own command that links the judge's driver makes a function entry.
    fn artifact(&self) -> Artifact {
        let program = self.program.clone();
        let links_driver = self.calls.iter().any(|call| call.compiles(".driver/driver.c"));
        match links_driver && program.executable().is_some() {
            true => Artifact::Function(Function { program, warm_up: function::USUAL_WARM_UP }),
            false => Artifact::Program(program),
        }
    }
}

impl Runner {
    /// What could be a function entry or a whole program is tried as the other if it does not build.
    pub(crate) fn build_candidate(&self, candidate: &Candidate, options: &BuildOptions) -> Result<Built> {
        let by = |route: &Route| {
            let candidate = Candidate { route: route.clone(), otherwise: None, ..candidate.clone() };
            split_failure(self.follow_route(&candidate, options))
        };
        Ok(match (by(&candidate.route)?, &candidate.otherwise) {
            (Err(failure), Some(route)) if failure.status == Status::BuildFailed => by(route)?.or(Err(failure))?,
            (Err(failure), Some(route)) if failure.status == Status::NotOffered => by(route)??,
            (built, _) => built?,
        })
    }

    fn follow_route(&self, candidate: &Candidate, options: &BuildOptions) -> Result<Built> {
        if !options.is_pace_setter {
            self.ensure_offered(candidate)?;
        }
        let submission = &candidate.submission;
        match &candidate.route {
            Route::Answers(path) => Ok(Built::new(Artifact::Answers(path.clone()), Kind::ANSWERS, candidate, options)),
            Route::Firmware => self.build_firmware(candidate, options),
            Route::Executable(name) => self.build_executable(candidate, name, options),
            Route::Replay { file, is_function } => self.replay(candidate, file, *is_function, options),
            Route::Function(file) => self.build_function(candidate, submission, file, None, options),
            Route::Program(start) => {
                let kind = self.kind(submission)?;
                let commands = self.commands_of(submission, &kind)?;
                let step = Step { submission, kind, commands, start: start.as_deref(), function: None, after: None };
                let output = self.compile(step, options)?;
                let artifact = output.artifact();
                if artifact.function().is_none() {
                    self.ensure_programs_offered()?;
                }
                self.built(candidate, artifact, &output, options)
            }
        }
    }

    /// Links the function in `file` with its driver, by its language's command or by `script`, which may need the
    /// files in a folder.
    pub(crate) fn build_function(
        &self,
        candidate: &Candidate,
        submission: &Submission,
        file: &str,
        script: Option<(Command, Option<&Path>)>,
        options: &BuildOptions,
    ) -> Result<Built> {
        let named = submission.manifest.language.as_deref().and_then(|name| self.languages.named(name));
        let found = named.or_else(|| self.languages.named(self.languages.of_file(file)?));
        let form = found.and_then(|(_, language)| language.function.as_ref());
        let (Some((name, language)), Some(form)) = (found, form) else {
            bail!(Failure::build("Its language has no function entries."));
        };
        let (build, after) = script.map_or((form.build.clone(), None), |(script, after)| (Some(script), after));
        let commands = Language { build, run: form.run.clone().with_boards(), ..language.clone() };
        let kind = Kind::Source(name.to_owned());
        let step = Step { submission, kind, commands, start: Some(file), function: Some(&form.name), after };
        let output = self.compile(step, options)?;
        let function = Function { program: output.program.clone(), warm_up: form.warm_up };
        self.built(candidate, Artifact::Function(function), &output, options)
    }

    /// Finds out from a build's calls what the record says of it.
    pub(crate) fn built(
        &self,
        candidate: &Candidate,
        artifact: Artifact,
        output: &Output,
        options: &BuildOptions,
    ) -> Result<Built> {
        let mut built = Built::new(artifact, &output.language, candidate, options);
        built.build.passed_over.clone_from(&output.left_out);
        built.log = std::fs::read_to_string(output.folder.join(LOG)).unwrap_or_default();
        let call = candidate.main_call(&output.calls);
        let mut takes_flags = output.flags.is_some();
        let mut tool = output.language.clone();
        if let Some((call, compiler)) = call.and_then(|call| Some((call, output.compilers.called(&call.compiler)?))) {
            let flags = compiler.before.iter().cloned().chain(call.flags()).chain(compiler.after.iter().cloned());
            built.build.flags = flags.collect();
            built.build.compiler = Some(compiler.name.clone());
            built.build.version = Some(compiler.version.clone());
            let is_c = call.compiler != RUSTC;
            takes_flags = true;
            built.applied = Applied { cc: is_c, cflags: true, include: is_c };
            if self.version(&output.language)? != built.build.version {
                tool.clone_from(&compiler.name);
            }
        } else {
            built.build.flags = output.flags.clone().unwrap_or_default();
            built.build.compiler.clone_from(&output.tool);
            built.build.version = self.version(&output.language)?;
            built.applied.cflags = takes_flags && output.compilers.found.is_empty();
        }
        built.tools.extend(built.build.version.clone().map(|version| (tool, version)));
        if !takes_flags && !candidate.submission.manifest.flags.is_empty() {
            bail!(Failure::build(
                "Its entry.toml has `flags`, but no compiler that takes them builds it; remove them."
            ));
        }
        Ok(built)
    }

    /// The language with the entry's own commands in place of the usual ones.
    fn commands_of(&self, submission: &Submission, kind: &Kind) -> Result<Language, Failure> {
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
    fn job_with_toolchains(&self, step: &Step, compilers: &Compilers) -> Result<Job> {
        let submission = step.submission;
        let mut job = Job::new([""; 0], self.conditions.limits);
        job.env.clone_from(&step.commands.env);
        if let Some(project) = &submission.project {
            self.toolchain(project.tool)??.add_to(&mut job);
            job.env.extend(TOOLS[project.tool].tool.env.clone());
        }
        self.toolchain(step.kind.language())??.add_to(&mut job);
        compilers.add_to(&mut job);
        let own_commands = || submission.manifest.build.iter().chain(&submission.manifest.run);
        for (name, other) in self.languages.iter() {
            let used = own_commands().any(|command| other.programs().any(|program| command.mentions(program)));
            if used && let Ok(toolchain) = self.toolchain(name)? {
                toolchain.add_to(&mut job);
            }
        }
        let system = self.sandbox.search_path();
        let path = std::env::join_paths(job.path.iter().cloned().chain(std::env::split_paths(&system)))?;
        let is_missing =
            |name: &&str| compilers.called(name).is_none() && which::which_in(name, Some(&path), "/").is_err();
        if let Some(name) = own_commands().filter_map(Command::program).find(is_missing) {
            bail!(Failure::unavailable(format!(
                "Its entry.toml runs `{name}`, which the judge lacks; install it, or write ./{name} for the entry's own file."
            )));
        }
        Ok(job)
    }

    pub(crate) fn compile(&self, step: Step, options: &BuildOptions) -> Result<Output> {
        let Step { submission, ref kind, ref commands, .. } = step;
        let build = commands.build.clone().unwrap_or_default();
        // Flags go where the command has `{flags}`, or else through the compilers' wrappers. `--cflags` go through
        // the wrappers wherever there are some, so that they come last.
        let has_placeholder = build.mentions("{flags}");
        let own_flags = if has_placeholder { &[][..] } else { &submission.manifest.flags };
        let compilers =
            self.compilers(submission, &build, kind.language(), &[own_flags, &options.cflags].concat(), options)?;
        let mut job = self.job_with_toolchains(&step, &compilers)?;

        let no_room = || self.cache.no_room();
        let stage = self.cache.stage().with_context(no_room)?;
        let mut sources = Sources::lay_out(submission, commands, stage.path()).with_context(no_room)?;
        sources.start = step.start;
        sources.function = step.function;
        if compilers.found.is_empty() {
            sources.flags.extend_from_slice(&options.cflags);
        }
        step.after.map_or(Ok(()), |folder| tree::copy(folder, stage.path())).with_context(no_room)?;
        // A whole program in C may include the header too.
        if step.function.is_some() || !compilers.found.is_empty() {
            function::write_drivers(stage.path()).with_context(no_room)?;
        }
        if let Kind::Executable(file) = kind {
            // Zips and web forms lose the mode.
            tree::make_executable(&stage.path().join(file))?;
        }
        let wrappers = compilers.install(stage.path(), submission, options)?;

        let limits = &self.conditions.limits;
        let values = sources.values(limits)?;
        let alone = sources.program_alone();
        let values_alone = alone.as_ref().and_then(|sources| sources.values(limits).ok());
        let fill = |values: &Values| commands.build.as_ref().map(|build| build.fill(values));
        let attempts = [&values].into_iter().chain(&values_alone).filter_map(fill).dedup().collect_vec();
        let project =
            submission.project.as_ref().map(|project| anyhow::Ok((&project.file, self.version(project.tool)?)));
        let tools = (project.transpose()?, self.fingerprint(kind.language())?, wrappers, options);
        let key = provenance::digest(&(&submission.sha256, &attempts, tools))?;
        let folder = match self.cache.find(&key) {
            Some(folder) => folder,
            None => {
                self.first_success(attempts, &job, &compilers, stage.path())?;
                self.cache.keep(&key, &stage).with_context(no_room)?
            }
        };

        let alone = alone.filter(|_| folder.join(BUILT_ALONE).exists());
        job.command = commands.run.fill(&values);
        job.files.push((folder.clone(), ".".to_owned()));
        job.cores = self.conditions.cores;
        let has_exit_code = step.function.is_some() || !alone.as_ref().unwrap_or(&sources).has_void_main();
        Ok(Output {
            program: Program { job, out_of_memory: commands.out_of_memory.clone(), has_exit_code },
            calls: calls::read(&folder),
            folder,
            compilers,
            language: kind.language().to_owned(),
            tool: commands.programs().next().filter(|_| commands.build.is_some()).map(str::to_owned),
            left_out: alone.map(|alone| sources.tests_missing_from(&alone)).unwrap_or_default(),
            flags: has_placeholder.then_some(sources.flags),
        })
    }

    /// Tries the commands until one succeeds or breaks a limit, and adds what was built to `stage`.
    fn first_success(&self, commands: Vec<Vec<String>>, job: &Job, compilers: &Compilers, stage: &Path) -> Result<()> {
        let mut outcome = Ok(());
        for (index, command) in commands.into_iter().enumerate() {
            let files = vec![(stage.to_owned(), ".".to_owned())];
            let mut job = Job { command, files, limits: BUILD_LIMITS, ..job.clone() };
            compilers.wrap(&mut job);
            let finished = self.sandbox.run(&job)?;
            if finished.succeeded() {
                let mark =
                    |()| if index > 0 { tree::create(&stage.join(BUILT_ALONE), false).map(drop) } else { Ok(()) };
                let log = finished.log_excerpt()?;
                let kept = finished.unpack(stage).and_then(mark).and_then(|()| keep_log(&stage.join(LOG), &log));
                return kept.with_context(|| self.cache.no_room());
            }
            let reason = format!("The build {}.", finished.ending.describe(&BUILD_LIMITS));
            outcome = Err(compilers.blame(Failure::build(reason).logging(finished.log_excerpt()?).advised()));
            if !matches!(finished.ending, Ending::Exited(_)) {
                break;
            }
        }
        Ok(outcome?)
    }
}

/// The build itself may have left anything under that name.
fn keep_log(path: &Path, log: &str) -> std::io::Result<()> {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    if log.is_empty() { Ok(()) } else { std::fs::write(path, log) }
}
