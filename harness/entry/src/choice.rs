//! Decides which of a submission's programs is the entry.
//!
//! `entry.toml` decides first, then a project file, and then the top level goes before folders. Of the candidates
//! that remain, the one with the most right answers on the [`samples`](crate::samples) counts, and of those the fastest.
//!
//! A candidate is a file that defines the function, a file in which a whole program starts, an executable that a
//! project builds, or a version of firmware. A jar or a script beside sources comes after every folder. A later place
//! counts only if the earlier ones hold nothing but tools, such as a script that draws a chart.
//!
//! These never count while the entry holds other work:
//!
//! - the kit's drivers and tests, and its unchanged skeletons;
//! - the kit's Makefile, unless more than its `ENTRY` line has been changed;
//! - folders with a word such as `old`, `backup`, `archive` or `previous` in their names;
//! - an executable beside sources, unless those are all Go, JavaScript or jars.
//!
//! In a kit that is handed back, neither a project file nor a folder rules a candidate out. If its Makefile has been
//! changed, the files that it names are compiled with its flags.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use boardjudge_reports::record::{Clock, Status};
use boardjudge_reports::units;
use itertools::Itertools;

use crate::candidates::{Candidate, Place};
use crate::project::Offer;
use crate::samples::Marks;
use crate::submission::file_name;
use crate::{Artifact, BuildOptions, Built, Failure, Instrumentation, Kind, Rival, Runner, Submission};
use crate::{listed, split_failure};

/// Bounds the builds and runs that one project, or one place in a submission, can cost.
const MOST_TRIED: usize = 16;
/// A time is the best of this many.
const TIMINGS: usize = 5;
/// A later candidate must take less than this share of the time, so that noise does not choose between equals.
const FASTER: f64 = 0.9;

struct Tried {
    name: String,
    built: Result<Built, Failure>,
    marks: Marks,
    /// Whether it ran without a fault.
    succeeded: bool,
    /// Whether it is meant as a solution, and not as a tool that generates boards or draws a chart.
    is_solution: bool,
}

impl Tried {
    fn failed(name: &str, failure: Failure, is_solution: bool) -> Self {
        Self { name: name.to_owned(), built: Err(failure), marks: Marks::NoAnswers, succeeded: false, is_solution }
    }

    fn described(&self) -> String {
        match (&self.built, self.marks) {
            (Err(failure), _) if failure.status == Status::NotOffered => format!("{} is not offered", self.name),
            (Err(_), _) => format!("{} could not be built", self.name),
            (_, Marks::NoAnswers) => format!("{} gave no answers", self.name),
            (_, Marks::FewAnswers) => format!("{} gave few answers", self.name),
            (_, Marks::Answers { right }) => format!("{} got {} right", self.name, units::count(right as u64)),
        }
    }
}

impl Runner {
    /// Builds the program that counts as the entry. An option that has no effect on it is an error.
    pub fn build(&self, submission: &Submission, options: &BuildOptions) -> Result<Result<Built, Failure>> {
        let built = split_failure(self.choose(submission, options))?;
        if let Ok(built) = &built {
            options.ensure_applied(built.applied, &submission.name)?;
        }
        Ok(built.map_err(|failure| failure.advised_on(submission, &self.languages)))
    }

    /// Builds the program that an earlier [`Runner::build`] chose, by its name in the record.
    pub fn build_named(&self, submission: &Submission, name: &str) -> Result<Result<Built, Failure>> {
        let options = &BuildOptions::default();
        let find = || {
            let mut all = self.loose_candidates(submission)?.into_iter().map(|(_, candidate)| candidate).collect_vec();
            for project in self.projects(submission)? {
                for offer in [Self::functions_of, Self::programs_of] {
                    if all.iter().all(|candidate| candidate.name != name) {
                        all.extend(split_failure(offer(self, &project, options))?.unwrap_or_default().candidates);
                    }
                }
            }
            let found = all.iter().find(|candidate| candidate.name == name);
            self.build_candidate(found.ok_or_else(|| Failure::build(format!("It does not give {name}.")))?, options)
        };
        split_failure(find())
    }

    /// Builds the same program again, in the same way, with debug information or the sanitizers.
    pub fn rebuild(&self, built: &Built, instrumentation: Instrumentation) -> Result<Result<Built, Failure>> {
        let options = BuildOptions { instrumentation: Some(instrumentation), ..built.options.clone() };
        split_failure(self.build_candidate(&built.candidate, &options))
    }

    fn projects(&self, submission: &Submission) -> Result<Vec<Submission>, Failure> {
        let is_for_host = submission.refusal.is_none() && !matches!(self.kind(submission), Ok(Kind::Firmware));
        if is_for_host { submission.with_each_project() } else { Ok(Vec::new()) }
    }

    /// The candidates that need no project file.
    fn loose_candidates(&self, submission: &Submission) -> Result<Vec<(Place, Candidate)>, Failure> {
        let projects = self.projects(submission)?;
        match submission.candidates(&self.languages, self.conditions.clock) {
            _ if submission.manifest.project.is_some() && !projects.is_empty() => Ok(Vec::new()),
            Err(_) if !projects.is_empty() => Ok(Vec::new()),
            candidates => candidates,
        }
    }

    fn choose(&self, submission: &Submission, options: &BuildOptions) -> Result<Built> {
        let projects = self.projects(submission)?;
        let mut loose = self.loose_candidates(submission)?;
        if let ([], [(_, only)]) = (&projects[..], &loose[..]) {
            return Ok(self.noted(self.build_candidate(only, options)?, submission, Vec::new(), &[]));
        }
        let mut tried: Vec<Tried> = Vec::new();
        let is_found = |tried: &[Tried]| tried.iter().any(|one| one.is_solution);
        for place in [Place::Top, Place::Folder, Place::ReadyMade] {
            if is_found(&tried) {
                break;
            }
            for project in &projects {
                if submission.place_of(&project.project()?.file, &self.languages) == place {
                    let compiled = self.try_project(project, options, &mut tried)?;
                    loose.retain(|(_, candidate)| !compiled.contains(&candidate.name));
                }
            }
            if !is_found(&tried) || submission.is_kit_handed_back() {
                let here = loose.iter().filter(|(own, _)| *own == place).map(|(_, candidate)| candidate);
                self.try_each(here, submission, options, &mut tried)?;
            }
        }
        let chosen = tried.remove(self.best(&tried)?);
        let description = chosen.described();
        let mut built = chosen.built?;
        if !tried.is_empty() {
            let boards = units::counted(self.samples()?.len() as u64, "sample board");
            let results = [description].into_iter().chain(tried.iter().map(Tried::described)).join("; ");
            built.notes.push(format!("judged with {}: on {boards}, {results}", chosen.name));
        } else if built.candidate.submission.project.is_some() {
            built.notes.push(format!("judged with {}", chosen.name));
        }
        let untried = loose.into_iter().map(|(_, candidate)| candidate.name);
        let untried = untried.filter(|name| *name != chosen.name && tried.iter().all(|one| one.name != *name));
        let untried = untried.collect_vec();
        Ok(self.noted(built, submission, tried, &untried))
    }

    /// Tries a project's functions and, if none builds, its programs; on the process clock, the other way round. Gives
    /// the files that it compiles.
    fn try_project(
        &self,
        submission: &Submission,
        options: &BuildOptions,
        tried: &mut Vec<Tried>,
    ) -> Result<Vec<String>> {
        let file = &submission.project()?.file;
        let mut offers = [Self::functions_of, Self::programs_of];
        if self.conditions.clock == Clock::Process {
            offers.reverse();
        }
        let (mut own, mut all_compiled, mut last_failure) = (Vec::new(), Vec::new(), None);
        let works = |one: &Tried| one.is_solution && one.built.is_ok();
        for offer in offers {
            if own.iter().any(works) {
                break;
            }
            match split_failure(offer(self, submission, options))? {
                Ok(Offer { candidates, compiled, failure }) => {
                    self.try_each(candidates.iter(), submission, options, &mut own)?;
                    all_compiled.extend(compiled);
                    last_failure = failure.or(last_failure);
                }
                Err(failure) => {
                    own.push(Tried::failed(file, failure, true));
                    break;
                }
            }
        }
        let is_named = submission.manifest.project.is_some();
        if let Some(failure) =
            last_failure.filter(|_| !own.iter().any(|one| one.is_solution && one.marks > Marks::NoAnswers))
        {
            // A project that fails before it reaches a compiler says nothing of which program the entry is.
            let decides = is_named || !all_compiled.is_empty() || failure.status == Status::Unavailable;
            if failure.status == Status::Unavailable || !own.iter().any(|one| one.is_solution) {
                own.insert(0, Tried::failed(file, failure, decides));
            }
        } else if own.is_empty() && is_named {
            let reason = format!("{file} builds no program; make the program its default target.");
            own.push(Tried::failed(file, Failure::build(reason), true));
        }
        tried.append(&mut own);
        Ok(all_compiled)
    }

    fn try_each<'a>(
        &self,
        candidates: impl Iterator<Item = &'a Candidate>,
        submission: &Submission,
        options: &BuildOptions,
        tried: &mut Vec<Tried>,
    ) -> Result<()> {
        let usual = self.kind(submission).ok();
        for candidate in candidates.take(MOST_TRIED) {
            let name = &candidate.name;
            let language = self.languages.of_file(name).and_then(|name| self.languages.named(name));
            // A tool in a script often fails here for want of a package. A compiled file that fails is a broken solution.
            let is_compiled = language.is_some_and(|(_, language)| !language.is_script());
            let is_usual = language.is_some_and(|(name, _)| usual.as_ref().is_some_and(|kind| kind.language() == name));
            let built = match split_failure(self.build_candidate(candidate, options))? {
                Ok(built) => built,
                Err(failure) => {
                    let has_start = !failure.log.contains("undefined reference to `main'");
                    let is_solution = match failure.status {
                        Status::Unavailable => is_usual,
                        _ => is_compiled && has_start,
                    };
                    let may_count = failure.status != Status::NotOffered;
                    tried.push(Tried::failed(
                        name,
                        failure,
                        may_count && (is_solution || candidate.defines_function()),
                    ));
                    continue;
                }
            };
            // Two files with a `main` give one program if an `#ifdef` hides one of them.
            let job =
                |built: &Built| built.artifact.program().map(|one| (one.job.files.clone(), one.job.command.clone()));
            if job(&built).is_some() && tried.iter().flat_map(|one| &one.built).any(|other| job(other) == job(&built)) {
                continue;
            }
            let (marks, succeeded) = self.mark(&built.artifact)?;
            let is_broken = !succeeded && (is_compiled || marks == Marks::FewAnswers);
            let is_solution = candidate.defines_function() || marks > Marks::FewAnswers || is_broken;
            tried.push(Tried { name: name.clone(), built: Ok(built), marks, succeeded, is_solution });
        }
        Ok(())
    }

    /// The index of the candidate that counts, or of the failure that tells its author most.
    fn best(&self, tried: &[Tried]) -> Result<usize> {
        // What the judge lacks must not make another file the entry.
        let is_lacking = |one: &Tried| one.built.as_ref().is_err_and(|failure| failure.status == Status::Unavailable);
        if let Some(lacking) = tried.iter().position(|one| one.is_solution && is_lacking(one)) {
            return Ok(lacking);
        }
        // A whole program earns no place on the function clock.
        let is_timed = |one: &Tried| {
            one.built.as_ref().is_ok_and(|built| built.artifact.function_on(self.conditions.clock).is_some())
        };
        let rank = |one: &Tried| {
            (
                one.is_solution,
                one.marks,
                one.marks > Marks::NoAnswers && one.succeeded,
                one.marks > Marks::NoAnswers && is_timed(one),
            )
        };
        let equals = tried.iter().enumerate().max_set_by_key(|(_, one)| rank(one));
        match equals[..] {
            [] => bail!(Failure::build("It holds no program.")),
            [(only, _)] => Ok(only),
            [(_, one), (_, other), ..] if one.marks == Marks::FewAnswers && !one.is_solution => bail!(Failure::build(
                format!("It could start in {} or {}; name one as `main` in entry.toml.", one.name, other.name)
            )),
            [(first, one), ..] if one.marks == Marks::NoAnswers => {
                let failed = equals.iter().find(|(_, one)| one.is_solution && one.built.is_err());
                Ok(failed.map_or(first, |&(index, _)| index))
            }
            _ => {
                let artifacts = equals.iter().flat_map(|(_, one)| &one.built).map(|built| &built.artifact);
                Ok(equals[self.fastest(&artifacts.collect_vec())?].0)
            }
        }
    }

    fn fastest(&self, artifacts: &[&Artifact]) -> Result<usize> {
        let mut times = vec![u64::MAX; artifacts.len()];
        // Cycles are exact.
        let timings = if matches!(artifacts[0], Artifact::Firmware(_)) { 1 } else { TIMINGS };
        for round in 0..timings {
            let least = times.iter().copied().min().unwrap_or(u64::MAX);
            for (artifact, time) in artifacts.iter().zip(&mut times) {
                // What has twice been far behind needs no more runs.
                if round < 2 || *time / 3 <= least {
                    *time = self.time(artifact)?.min(*time);
                }
            }
        }
        let least = times.iter().copied().min().unwrap_or(u64::MAX);
        let margin = if timings == 1 { 1.0 } else { FASTER };
        Ok(times.iter().position(|&time| time as f64 * margin <= least as f64).unwrap_or(0))
    }

    /// Adds the rivals, and the notes on what the choice leaves out.
    fn noted(&self, mut built: Built, submission: &Submission, others: Vec<Tried>, untried: &[String]) -> Built {
        let project = built.candidate.submission.project.as_ref().map(|project| project.file.clone());
        let project_text = project.as_ref().map(|file| submission.text(file)).unwrap_or_default();
        // The usual Java build has the jars on its class path, and a project may run a script.
        let may_be_used = |file: &&String| {
            (built.language == "java" && file.ends_with(".jar")) || project_text.contains(file_name(file))
        };
        let earlier = submission.earlier_versions.iter().filter(|file| self.languages.of_file(file).is_some());
        let left = built.build.passed_over.iter().chain(untried).chain(earlier).filter(|file| !may_be_used(file));
        let left = left.sorted().dedup().cloned().collect_vec();
        if !left.is_empty() {
            built.notes.push(format!("passed over {}; `main` in entry.toml can name another program", listed(&left)));
        }
        let is_unused = project.is_none() && !submission.manifest.has_commands();
        if let Some(unused) = submission.projects().first().filter(|_| is_unused) {
            built
                .notes
                .push(format!("{0} was not used; to build with it, put project = {0:?} in entry.toml", unused.file));
        }
        let solutions = others.into_iter().filter(|one| one.is_solution).sorted_by_key(|one| Reverse(one.marks));
        built.rivals = solutions.map(|one| Rival { name: one.name, built: one.built }).collect();
        built.build.passed_over = built.rivals.iter().map(|rival| rival.name.clone()).chain(left).collect();
        built
    }
}
