//! Lists the ways in which a submission could be built, when it has a project file, several languages or several
//! programs. [`trial`](super::trial) chooses among them.

use std::path::Path;

use boardjudge_reports::record::Clock;

use super::project::Project;
use super::{Failure, Kind, Languages, Submission};

pub(super) enum Way {
    /// With the commands of the language that [`Submission::kind`] finds.
    Usual,
    /// As a function entry, with its project file.
    ProjectFunction(Project),
    /// As whole programs, with its project file.
    Project(Project),
    /// With the usual commands, from this other file or in its language.
    Other(String),
}

pub(super) struct Candidate {
    pub(super) way: Way,
    /// The submission, as if its `entry.toml` had chosen this way.
    pub(super) submission: Submission,
}

impl Way {
    pub(super) fn project(&self) -> Option<&Project> {
        match self {
            Self::ProjectFunction(project) | Self::Project(project) => Some(project),
            Self::Usual | Self::Other(_) => None,
        }
    }

    pub(super) fn is_other(&self) -> bool {
        matches!(self, Self::Other(_))
    }
}

impl Submission {
    /// The likeliest first.
    pub(super) fn candidates(&self, languages: &Languages, clock: Clock) -> Result<Vec<Candidate>, Failure> {
        let (manifest, kind) = (&self.manifest, self.kind(languages));
        let candidate =
            |way: Way| Candidate { submission: Self { project: way.project().cloned(), ..self.clone() }, way };
        let has_commands = manifest.build.is_some() || manifest.run.is_some();
        if self.refusal.is_some() || has_commands || matches!(kind, Ok(Kind::Firmware | Kind::Answers(_))) {
            return Ok(vec![candidate(Way::Usual)]);
        }

        let projects = match &manifest.project {
            Some(file) => vec![self.named_project(file)?],
            None if manifest.main.is_some() || !manifest.flags.is_empty() => Vec::new(),
            None => self.projects(),
        };
        let function = self.function(languages).map(|(.., definition)| definition.file);
        let for_function =
            projects.iter().filter(|project| function.iter().any(|file| project.builds_function_in(file)));
        let mut ways: Vec<Way> = for_function.cloned().map(Way::ProjectFunction).collect();
        if manifest.project.is_none() {
            // A whole program keeps the usual build unless its project does better, so that its time stays what it was.
            ways.insert(if clock == Clock::Function { ways.len() } else { 0 }, Way::Usual);
        }
        ways.extend(projects.into_iter().map(Way::Project));
        let mut candidates: Vec<Candidate> = ways.into_iter().map(candidate).collect();
        if manifest.project.is_none() && manifest.main.is_none() {
            candidates.extend(self.other_programs(languages));
        }
        Ok(candidates)
    }

    fn named_project(&self, file: &str) -> Result<Project, Failure> {
        let found = self.files.iter().find(|own| *own == file.trim_start_matches("./"));
        found.and_then(|file| Project::of(file)).ok_or_else(|| {
            let known = "Makefile, CMakeLists.txt, Cargo.toml, go.mod or .csproj";
            Failure::build(format!("`project` in entry.toml must name a {known} that is there."))
                .logging(format!("project = {file:?}"))
        })
    }

    /// Every file in which a program could start, but for the one that the usual way takes.
    fn other_programs(&self, languages: &Languages) -> Vec<Candidate> {
        let usual = self.kind(languages).ok();
        let mut others = Vec::new();
        for (name, language) in languages.iter() {
            let is_usual = usual.as_ref().is_some_and(|kind| kind.language() == name);
            if !is_usual && self.manifest.language.is_some() {
                continue;
            }
            let sources: Vec<String> =
                self.files.iter().filter(|file| languages.of_file(file) == Some(name)).cloned().collect();
            let defines = |file: &&String| language.function.iter().any(|form| form.is_defined_in(&self.text(file)));
            let definitions: Vec<String> = sources.iter().filter(defines).cloned().collect();
            let is_function = !definitions.is_empty();
            let (starts, taken) = match is_function {
                true if is_usual && definitions.len() == 1 => continue,
                true => (definitions, None),
                false => (
                    self.starting_files(language, &sources),
                    self.main_file(language, &sources).ok().filter(|_| is_usual),
                ),
            };
            for start in starts.iter().filter(|start| Some(*start) != taken.as_ref()) {
                let mut submission = self.clone();
                // A Java class with a `main` may serve another, and the two do not clash.
                if is_function || !language.java_names {
                    submission.files.retain(|file| !starts.iter().any(|rival| belongs_to_rival(file, rival, start)));
                }
                (submission.manifest.language, submission.manifest.main) = (Some(name.to_owned()), Some(start.clone()));
                others.push(Candidate { way: Way::Other(start.clone()), submission });
            }
        }
        // An executable beside sources may be older than they are, so only scripts are tried.
        let has_sources = matches!(usual, Some(Kind::Source(_)));
        let is_taken = |file: &str| matches!(&usual, Some(Kind::Executable(taken)) if taken == file);
        for file in self.ready_programs(languages).into_iter().filter(|_| self.manifest.language.is_none()) {
            if !is_taken(file) && (!has_sources || self.head(file, 2) == b"#!") {
                let submission = Self { files: vec![file.clone()], ..self.clone() };
                others.push(Candidate { way: Way::Other(file.clone()), submission });
            }
        }
        others
    }
}

/// Whether a file is another start, or lies in that one's folder, as with `v1/` and `v2/`.
fn belongs_to_rival(file: &str, rival: &str, start: &str) -> bool {
    let apart = Path::new(rival).parent().filter(|folder| !Path::new(start).starts_with(folder));
    rival != start && (file == rival || apart.is_some_and(|folder| Path::new(file).starts_with(folder)))
}
