//! Profiles a function entry: a build with debug information runs under callgrind, and `addr2line` places its costs.
//!
//! callgrind's own lines would give inlined library code, such as a Rust iterator, to a file that the user never wrote.
//! Here each instruction belongs to the innermost line and function of the entry's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use boardjudge_reports::record::{Cost, Profile};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::callgrind::{Dump, Events};
use super::valgrind::MARKER;
use super::{Counter, countable, kinds};
use crate::{BoardFile, Pool};
use boardjudge_base::temporary::no_room;
use boardjudge_entry::{Built, Failure, Instrumentation, Program, Runner};
use boardjudge_sandbox::{BUILD_LIMITS, Job, Sandbox, is_system};

/// Where an instruction is in the entry's sources.
struct Place {
    function: String,
    file: PathBuf,
    line: u32,
}

impl Counter {
    /// Profiles the build that was timed, with debug information added. `failed` is whether it failed then.
    pub fn profile(
        &self,
        runner: &Runner,
        timed: &Result<Built, Failure>,
        failed: bool,
        pool: &Pool,
        rules: Rules,
    ) -> Result<Profile> {
        let mut profile = Profile::default();
        profile.items = self.positions.len() as u64;
        let mut fill = || -> Result<Result<(), String>> {
            let timed = match countable(timed, failed) {
                Ok((timed, _)) => timed,
                Err(reason) => return Ok(Err(reason)),
            };
            let rebuilt = runner.rebuild(timed, Instrumentation::DebugInfo)?;
            let Some(program) = rebuilt.as_ref().ok().and_then(|built| built.artifact.program()) else {
                return Ok(Err("it does not build with debug information".to_owned()));
            };

            // The first call has all the boards, and each later one has those of one kind.
            let kinds = kinds::of(self.positions.iter().map(|&at| pool.lines[at]), rules);
            let by_kind = kinds.iter().flat_map(|(_, boards)| boards).map(|&at| self.positions[at]);
            let boards = BoardFile::of(pool, self.positions.iter().copied().chain(by_kind))?;
            let sizes = [self.positions.len()].into_iter().chain(kinds.iter().map(|(_, boards)| boards.len()));
            let job = program.clone().in_calls_of(&sizes.collect_vec()).job_on(boards.path());
            let calls = match self.valgrind.run(runner.sandbox(), job, true)? {
                Ok(calls) => calls,
                Err(reason) => return Ok(Err(reason)),
            };
            let kind = |((name, boards), call): ((String, Vec<usize>), &Dump)| {
                (name, Cost::new(call.total.instructions, Some(call.total.misses), Some(boards.len() as u64)))
            };
            profile.kinds = kinds.into_iter().zip(&calls[1..]).map(kind).collect();
            add_costs(&mut profile, &calls[0], program, timed.sources(), runner.sandbox()).map(Ok)
        };
        profile.reason = fill()?.err();
        Ok(profile)
    }
}

fn add_costs(profile: &mut Profile, call: &Dump, program: &Program, folder: &Path, sandbox: &Sandbox) -> Result<()> {
    let executable = call.samples.iter().find(|sample| &*sample.function == MARKER).map(|sample| &sample.object);
    let own = || call.samples.iter().filter(|sample| Some(&sample.object) == executable);
    let places = places(own().map(|sample| sample.address).collect(), program, folder, sandbox)?;
    let with_lines: BTreeSet<&str> =
        own().filter(|sample| places.contains_key(&sample.address)).map(|sample| &*sample.function).collect();

    let mut functions = BTreeMap::<&str, Events>::new();
    let mut files = BTreeMap::<&Path, BTreeMap<u32, Events>>::new();
    for sample in &call.samples {
        let place = places.get(&sample.address).filter(|_| Some(&sample.object) == executable);
        if sample.callee.is_none() {
            *functions.entry(place.map_or(&*sample.function, |place| place.function.as_str())).or_default() +=
                sample.events;
        }
        // A library function has no lines of its own, so the line that called it pays.
        if let Some(place) =
            place.filter(|_| sample.callee.as_deref().is_none_or(|callee| !with_lines.contains(callee)))
        {
            *files.entry(&place.file).or_default().entry(place.line).or_default() += sample.events;
        }
    }
    let cost = |events: Events| Cost::new(events.instructions, Some(events.misses), None);
    profile.functions = functions.into_iter().map(|(name, events)| (name.to_owned(), cost(events))).collect();
    for (file, lines) in files {
        let text = boardjudge_datasets::text::decode(&std::fs::read(folder.join(file))?);
        let lines = lines.into_iter().map(|(number, events)| (number, cost(events))).collect();
        profile.add_source(&file.to_string_lossy(), &text, &lines);
    }
    Ok(())
}

fn places(
    addresses: BTreeSet<u64>,
    program: &Program,
    folder: &Path,
    sandbox: &Sandbox,
) -> Result<BTreeMap<u64, Place>> {
    let list = tempfile::NamedTempFile::new().with_context(no_room)?;
    std::fs::write(&list, addresses.iter().map(|address| format!("{address:#x}\n")).join("")).with_context(no_room)?;
    let mut job =
        Job::new(["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe=program"], BUILD_LIMITS);
    job.files.extend(program.executable().map(|path| (path, "program".to_owned())));
    job.files.push((list.path().to_owned(), "addresses".to_owned()));
    job.stdin = Some("addresses".to_owned());
    let finished = sandbox.run(&job)?;
    anyhow::ensure!(finished.succeeded(), "addr2line {}; install binutils", finished.ending.describe(&BUILD_LIMITS));

    // Each address is followed by a function and a place for each frame, innermost first.
    let (output, mut places, mut address) = (finished.stdout()?, BTreeMap::new(), 0);
    let output = String::from_utf8_lossy(&output);
    let mut lines = output.lines();
    while let Some(line) = lines.next() {
        if let Some(next) = line.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            address = next;
        } else if let Some((path, number)) = lines.next().and_then(|place| place.rsplit_once(':'))
            && let Some(number) =
                number.split(' ').next().and_then(|number| number.parse().ok()).filter(|&number| number > 0)
            && !places.contains_key(&address)
            && let Some(file) = own_file(Path::new(path), folder)
        {
            places.insert(address, Place { function: line.to_owned(), file, line: number });
        }
    }
    Ok(places)
}

/// The entry's file that a path of its build stands for. The build had a folder of its own, so only the ends can match.
fn own_file(path: &Path, folder: &Path) -> Option<PathBuf> {
    let is_foreign = is_system(path) || ["/rustc", "/rust"].iter().any(|root| path.starts_with(root));
    if is_foreign || path.iter().any(|part| part == ".driver") {
        return None;
    }
    let names = path.components().rev().take_while(|part| matches!(part, Component::Normal(_))).collect_vec();
    let ends = (1..=names.len()).rev().map(|length| names[..length].iter().rev().collect::<PathBuf>());
    ends.into_iter().find(|end| folder.join(end).is_file())
}
