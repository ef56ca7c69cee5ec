//! Finds a language's compiler or runtime, and lists the paths that the sandbox must show for it to work.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::project::TOOLS;
use crate::{Failure, Language, Languages, split_failure};
use boardjudge_base::tree;
use boardjudge_sandbox::{BUILD_LIMITS, Job, Sandbox};

/// The parts of an installation that a tool runs from. The rest of its folder may be somebody's home.
const PARTS: [&str; 8] = ["bin", "conf", "include", "lib", "lib64", "libexec", "share/cmake*", "*-linux-gnu"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Toolchain {
    tools: Vec<PathBuf>,
    path: Vec<PathBuf>,
    pub(crate) version: Option<String>,
}

impl Toolchain {
    /// The toolchain, seen to start inside the sandbox, or else the remedy.
    pub(crate) fn find(name: &str, language: &Language, sandbox: &Sandbox) -> Result<Self> {
        let lacking = |problem: String| {
            let remedy = language.remedy.as_deref().unwrap_or("install it, or put it on the PATH");
            Failure::unavailable(format!("The judge cannot run {name}: {problem}; {remedy}."))
        };
        let mut toolchain = Self::default();
        let home = language.home.as_deref().and_then(ask_home);
        home.iter().for_each(|home| toolchain.add_installation(home));
        for program in language.programs() {
            if home.as_ref().is_some_and(|home| home.join("bin").join(program).exists()) {
                continue;
            }
            let found =
                tree::find_program(program).ok_or_else(|| lacking(format!("`{program}` is not on the PATH")))?;
            toolchain.add_program(&found);
        }
        toolchain.tools.extend(language.reads.iter().flat_map(|pattern| expand(pattern)));

        if let Some(command) = language.version.as_ref().filter(|command| !command.is_empty()) {
            let mut job = Job::new(command, BUILD_LIMITS);
            toolchain.add_to(&mut job);
            job.env.clone_from(&language.env);
            let finished = sandbox.run(&job)?;
            let words = finished.log_excerpt()?;
            let first_line = words.lines().next().unwrap_or_default().trim();
            let problem = format!("`{}` {} {first_line}", command.join(" "), finished.ending.describe(&BUILD_LIMITS));
            ensure!(finished.succeeded(), lacking(problem.trim().to_owned()));
            toolchain.version = Some(first_line.to_owned());
        }
        Ok(toolchain)
    }

    /// Where one of its programs is.
    pub(crate) fn program(&self, name: &str) -> Option<PathBuf> {
        self.path.iter().map(|folder| folder.join(name)).find(|path| path.exists())
    }

    pub(crate) fn add_to(&self, job: &mut Job) {
        for (ours, its) in [(&self.tools, &mut job.tools), (&self.path, &mut job.path)] {
            for path in ours {
                if !its.iter().any(|known| path.starts_with(known)) {
                    its.push(path.clone());
                }
            }
        }
    }

    fn add_installation(&mut self, home: &Path) {
        let patterns = PARTS.map(|part| format!("{}/{part}", glob::Pattern::escape(&home.to_string_lossy())));
        self.tools.extend(patterns.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten());
        self.path.push(home.join("bin"));
    }

    fn add_program(&mut self, found: &Path) {
        let real = found.canonicalize().unwrap_or_else(|_| found.to_owned());
        if let Some(home) = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent) {
            self.add_installation(home);
        }
        self.tools.push(found.to_owned());
        self.path.extend(found.parent().map(Path::to_owned));
    }
}

/// The version of each language and build tool that has no starter, or else why it does not work and the remedy.
pub fn further_tools(sandbox: &Sandbox) -> Result<Vec<(String, Result<String, String>)>> {
    let languages = Languages::built_in();
    let tools = TOOLS.iter().map(|(name, tool)| (name.as_str(), &tool.tool));
    let further = languages.iter().filter(|(_, language)| language.fallback).chain(tools);
    let look_for = |(name, language): (&str, &Language)| {
        let found = split_failure(Toolchain::find(name, language, sandbox))?;
        Ok((name.to_owned(), found.map(|found| found.version.unwrap_or_default()).map_err(|failure| failure.reason)))
    };
    further.filter(|(_, language)| language.version.is_some()).map(look_for).collect()
}

fn ask_home(command: &[String]) -> Option<PathBuf> {
    Path::new(&first_line_of(command)?).canonicalize().ok()
}

/// This runs outside the sandbox, where a version manager can work. The command is built in, or from the user's own
/// `contest.toml`. It is never an entry's or a kit's.
pub(crate) fn first_line_of(command: &[String]) -> Option<String> {
    let (program, arguments) = command.split_first()?;
    let output = Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let text = str::from_utf8(&output.stdout).ok().filter(|_| output.status.success())?;
    Some(text.lines().next()?.trim().to_owned())
}

fn expand(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    glob::glob(&(glob::Pattern::escape(start) + "*")).into_iter().flatten().flatten().collect()
}
