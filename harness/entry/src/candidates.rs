//! Lists the programs that a submission's files hold. [`project`](crate::project) lists those of its project files.

use std::path::{Path, PathBuf};

use boardjudge_reports::record::Clock;
use itertools::Itertools;

use crate::calls::{self, Call};
use crate::kind::{imports, stem};
use crate::project::Project;
use crate::sources::included_name;
use crate::submission::{MANIFEST, file_name};
use crate::unpack::wrapper;
use crate::{Failure, Kind, Language, Languages, Submission};

/// One program that a submission may turn out to be.
#[derive(Clone)]
pub(crate) struct Candidate {
    /// What its author knows it by, which is usually its file. No two candidates of a submission share a name.
    pub(crate) name: String,
    /// The submission without the files of the other candidates.
    pub(crate) submission: Submission,
    pub(crate) route: Route,
    /// The route to try if the first does not build.
    pub(crate) otherwise: Option<Route>,
}

/// How a candidate is built.
#[derive(Clone)]
pub(crate) enum Route {
    /// As a whole program, with the commands of its language or its `entry.toml`. It starts in this file, or else in
    /// the likeliest.
    Program(Option<String>),
    /// As a function entry, which this file defines, with the commands of its language.
    Function(String),
    /// It is this executable of those that its project builds.
    Executable(String),
    /// From the function or the `main` in this file, compiled as its project compiles it.
    Replay {
        file: String,
        is_function: bool,
    },
    Firmware,
    /// It is the answer file at this path.
    Answers(PathBuf),
}

/// Where a candidate lies. One in a later place counts only if no earlier place holds a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// At the top level, or in `src/`.
    Top,
    Folder,
    /// A jar or a script beside sources, which may be older than they are.
    ReadyMade,
}

impl Candidate {
    pub(crate) fn new(name: impl Into<String>, submission: Submission, route: Route) -> Self {
        Self { name: name.into(), submission, route, otherwise: None }
    }

    pub(crate) fn defines_function(&self) -> bool {
        let is_function = |route: &Route| {
            matches!(route, Route::Function(_) | Route::Replay { is_function: true, .. } | Route::Firmware)
        };
        is_function(&self.route) || self.otherwise.as_ref().is_some_and(is_function)
    }

    /// The call that compiled the file in which it starts, or else the last that compiled one of its files.
    pub(crate) fn main_call<'a>(&self, calls: &'a [Call]) -> Option<&'a Call> {
        let exact = match &self.route {
            Route::Function(file) | Route::Program(Some(file)) | Route::Replay { file, .. } => {
                calls.iter().rfind(|call| call.compiles(file))
            }
            Route::Executable(name) => calls::behind(calls, name).into_iter().next(),
            _ => None,
        };
        let is_own = |call: &&Call| self.submission.files.iter().any(|file| call.compiles(file));
        exact.or_else(|| calls.iter().rfind(is_own))
    }
}

impl Submission {
    /// Those of its likeliest language come first. Each is named after its file.
    pub(crate) fn candidates(&self, languages: &Languages, clock: Clock) -> Result<Vec<(Place, Candidate)>, Failure> {
        let whole = self.as_one(languages, clock);
        let usual = self.kind(languages).ok();
        if self.refusal.is_some() || self.manifest.has_commands() || matches!(usual, Some(Kind::Answers(_))) {
            return Ok(vec![(Place::Top, whole?)]);
        }
        let mut found = Vec::new();
        let is_usual = |name: &str| usual.as_ref().is_some_and(|kind| kind.language() == name);
        if let Some(Kind::Firmware) = usual {
            found = self.firmware_candidates();
        } else {
            for (name, language) in languages.iter().sorted_by_key(|(name, _)| !is_usual(name)) {
                if is_usual(name) || self.manifest.language.is_none() {
                    found.extend(self.candidates_in(languages, name, language, clock));
                }
            }
        }
        if let Some(main) = &self.manifest.main {
            let named = found.into_iter().find(|candidate| candidate.name == *main);
            return Ok(vec![(Place::Top, named.map_or(whole, Ok)?)]);
        }
        let has_usual = found
            .first()
            .is_some_and(|first| first.submission.kind(languages).is_ok_and(|kind| is_usual(kind.language())));
        if !has_usual && let Ok(whole) = &whole {
            found.insert(0, whole.clone());
        }

        let has_sources = matches!(usual, Some(Kind::Source(_)));
        let place = |candidate: &Candidate| match languages.of_file(&candidate.name) {
            Some("jar") if !is_usual("jar") => Place::ReadyMade,
            _ => self.place_of(&candidate.name, languages),
        };
        let mut placed = found.into_iter().map(|candidate| (place(&candidate), candidate)).collect_vec();
        for file in self.ready_programs(languages).into_iter().filter(|_| self.manifest.language.is_none()) {
            // An executable beside sources is never run.
            if (!has_sources || self.head(file, 2) == b"#!") && placed.iter().all(|(_, other)| other.name != *file) {
                let submission = Self { files: vec![file.clone()], ..self.clone() };
                let place = if has_sources { Place::ReadyMade } else { self.place_of(file, languages) };
                placed.push((place, Candidate::new(file, submission, Route::Program(None))));
            }
        }
        if placed.is_empty() { whole.map(|whole| vec![(Place::Top, whole)]) } else { Ok(placed) }
    }

    /// All its files, taken as one program.
    pub(crate) fn as_one(&self, languages: &Languages, clock: Clock) -> Result<Candidate, Failure> {
        let candidate = |name: &str, route| Candidate::new(name, self.clone(), route);
        Ok(match self.kind(languages)? {
            _ if self.manifest.has_commands() => candidate(MANIFEST, Route::Program(None)),
            Kind::Answers(path) => candidate(file_name(&path.to_string_lossy()), Route::Answers(path.clone())),
            Kind::Firmware => candidate(self.files.first().unwrap_or(&self.name), Route::Firmware),
            Kind::Executable(file) => candidate(&file, Route::Program(None)),
            kind => match self.function(languages) {
                Some((_, language, definition)) => self.as_function(language, &definition.file, clock),
                None => {
                    let sources = self.sources_in(languages, kind.language());
                    let main = languages.named(kind.language()).and_then(|(_, one)| self.main_file(one, &sources).ok());
                    candidate(main.as_ref().or(sources.first()).unwrap_or(&self.name), Route::Program(None))
                }
            },
        })
    }

    /// If something calls the function, that may be a whole program too, which the process clock prefers.
    fn as_function(&self, language: &Language, file: &str, clock: Clock) -> Candidate {
        let sources = || self.files.iter().filter(|file| language.owns(file));
        let form = language.function.as_ref();
        let calls_it = |text: &str| language.starts_in(text) && form.is_some_and(|form| text.contains(&form.name));
        let caller = sources().find(|file| calls_it(&self.text(file))).cloned();
        let is_used = form.and_then(|form| form.find(self, sources())).is_some_and(|definition| definition.is_used);
        let function = Route::Function(file.to_owned());
        let (route, otherwise) = match (caller.is_some() || is_used).then_some(Route::Program(caller)) {
            Some(program) if clock == Clock::Process => (program, Some(function)),
            program => (function, program),
        };
        Candidate { otherwise, ..Candidate::new(file, self.clone(), route) }
    }

    /// One for each definition of the function, and one for each whole program that does not use it.
    fn candidates_in(&self, languages: &Languages, name: &str, language: &Language, clock: Clock) -> Vec<Candidate> {
        let mut own = self.clone();
        own.manifest.language = Some(name.to_owned());
        let sources = self.sources_in(languages, name);
        let definitions = own.definitions(languages, name);
        let mut starts = self.starting_files(language, &sources);
        if let Some(form) = language.function.as_ref().filter(|_| !definitions.is_empty()) {
            starts.retain(|file| !self.text(file).contains(&form.name));
        }
        let likeliest = self.main_file(language, &sources).ok();
        starts.sort_by_key(|file| Some(file) != likeliest.as_ref());

        let all = [&definitions[..], &starts].concat();
        let functions = definitions
            .iter()
            .map(|file| own.without_others(file, &definitions, &all).as_function(language, file, clock));
        // Another file with a `main` stays, since it may have parts that this program needs.
        let programs = starts.iter().map(|file| {
            Candidate::new(file, own.without_others(file, &definitions, &all), Route::Program(Some(file.clone())))
        });
        functions.chain(programs).collect()
    }

    /// The files that define the function in a language. One that another of them uses is a part of that one.
    pub(crate) fn definitions(&self, languages: &Languages, name: &str) -> Vec<String> {
        let Some(form) = languages.named(name).and_then(|(_, language)| language.function.as_ref()) else {
            return Vec::new();
        };
        let sources = self.sources_in(languages, name);
        let defining = sources.iter().filter(|file| form.is_defined_in(&self.text(file))).collect_vec();
        let is_part = |file: &str| defining.iter().any(|other| *other != file && uses(&self.text(other), file));
        let whole = defining.iter().filter(|file| !is_part(file)).map(|&file| file.clone()).collect_vec();
        match form.find(self, sources.iter()) {
            Some(definition) if whole.is_empty() => vec![definition.file],
            _ => whole,
        }
    }

    /// Leaves out the `files` other than `own`, and the folders of `others` that `own` is not in, as with `v1/` and `v2/`.
    pub(crate) fn without_others(&self, own: &str, files: &[String], others: &[String]) -> Self {
        let name = |file: &str| file_name(file).to_owned();
        let folders = others.iter().filter_map(|other| Path::new(other).parent());
        let folders = folders.filter(|folder| !Path::new(own).starts_with(folder)).collect_vec();
        // A folder of tools or of shared code can hold a program too, so only the files that have a double go.
        let is_doubled = |file: &String| {
            folders.iter().any(|folder| Path::new(file).starts_with(folder))
                && (others.contains(file) || self.files.iter().any(|other| other != file && name(other) == name(file)))
        };
        let mut narrowed = self.clone();
        narrowed.files.retain(|file| file == own || !(files.contains(file) || is_doubled(file)));
        narrowed
    }

    /// The top level is the innermost folder that holds every source and project file.
    pub(crate) fn place_of(&self, file: &str, languages: &Languages) -> Place {
        if self.is_kit_handed_back() {
            return Place::Top;
        }
        let is_work =
            |other: &&String| *other == file || languages.of_file(other).is_some() || Project::of(other).is_some();
        let work = self.files.iter().filter(is_work).map(PathBuf::from).collect_vec();
        let path = Path::new(file).strip_prefix(wrapper(work.iter())).unwrap_or(Path::new(file));
        let folder = path.parent().and_then(|folder| folder.iter().next()).unwrap_or_default().to_ascii_lowercase();
        if ["", "src", "source", "sources"].iter().any(|top| folder == *top) { Place::Top } else { Place::Folder }
    }
}

/// Whether a source includes, imports or calls into another file.
pub(crate) fn uses(source: &str, file: &str) -> bool {
    let module = stem(file);
    let lower = source.to_lowercase();
    source.lines().filter_map(included_name).any(|name| name == file_name(file))
        || imports(source, &module)
        || [format!("mod {module};"), format!("{module}.validate")].iter().any(|sign| lower.contains(sign))
}
