//! Profiles an entry: a build with debug information runs under callgrind, and `addr2line` places its costs.
//!
//! callgrind's own lines would give inlined library code, such as a Rust iterator, to a file that the user never wrote.
//! Here each instruction belongs to the innermost line and function of the entry's own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use boardjudge_entry::{Built, Instrumentation, Program, Runner};
use boardjudge_reports::record::{Clock, Cost, Instruction, Profile};
use boardjudge_sandbox::Sandbox;
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::binutils::{self, Place};
use super::callgrind::{Dump, Events, Sample};
use super::{Counted, Counter, countable, kinds};
use crate::{BoardFile, Pool};

/// A profile keeps this many of the costliest instructions.
const MOST_INSTRUCTIONS: usize = 1500;

fn cost(events: Events) -> Cost {
    Cost::simulated(events.instructions, events.misses())
}

impl Counter {
    /// Profiles the build that was timed on this clock, with debug information added. With `kinds_under`, a function
    /// also gets each kind of board under those rules in a call of its own.
    pub fn profile(
        &self,
        runner: &Runner,
        timed: &Built,
        clock: Clock,
        pool: &Pool,
        kinds_under: Option<Rules>,
    ) -> Result<Counted<Profile>> {
        let scope = match countable(&timed.artifact, clock) {
            Ok((_, scope)) => scope,
            Err(reason) => return Ok(Err(reason)),
        };
        let rebuilt = runner.rebuild(timed, Instrumentation::DebugInfo)?;
        let Some(program) = rebuilt.as_ref().ok().and_then(|built| built.artifact.program()) else {
            return Ok(Err("it does not build with debug information".to_owned()));
        };

        // The first call has all the boards, and each later one has those of one kind.
        let lines = self.positions.iter().map(|&at| pool.lines[at]);
        let kinds = kinds_under.filter(|_| !scope.is_whole()).map(|rules| kinds::of(lines, rules)).unwrap_or_default();
        let by_kind = kinds.iter().flat_map(|(_, boards)| boards).map(|&at| self.positions[at]);
        let boards = BoardFile::of(pool, self.positions.iter().copied().chain(by_kind))?;
        let sizes = [self.positions.len()].into_iter().chain(kinds.iter().map(|(_, boards)| boards.len()));
        let job = program.clone().in_calls_of(&sizes.collect_vec()).job_on(boards.path());
        let calls = match self.valgrind.run(runner.sandbox(), job, scope)? {
            Ok(calls) => calls,
            Err(reason) => return Ok(Err(reason)),
        };

        let mut profile = Profile::default();
        profile.items = self.positions.len() as u64;
        let kind = |((name, boards), call): ((String, Vec<usize>), &Dump)| {
            (name, Cost { times: Some(boards.len() as u64), ..cost(call.total) })
        };
        profile.kinds = kinds.into_iter().zip(&calls[1..]).map(kind).collect();
        let placed = Placed::new(&calls[0], program, timed.sources(), runner.sandbox())?;
        placed.add_costs(&mut profile, timed.sources())?;
        profile.assembly = placed.assembly(program, runner.sandbox())?;
        Ok(Ok(profile))
    }
}

/// The samples of one call, and where those of the entry's own executable lie in its sources.
struct Placed<'a> {
    samples: &'a [Sample],
    /// The executable's file name. Its folder is the job's own.
    executable: String,
    places: BTreeMap<u64, Place>,
}

impl<'a> Placed<'a> {
    fn new(call: &'a Dump, program: &Program, folder: &Path, sandbox: &Sandbox) -> Result<Self> {
        let executable = program.job().command[0].rsplit('/').next().unwrap_or_default().to_owned();
        let mut placed = Self { samples: &call.samples, executable, places: BTreeMap::new() };
        placed.places =
            binutils::places(placed.own().map(|sample| sample.address).collect(), program, folder, sandbox)?;
        Ok(placed)
    }

    fn is_own(&self, sample: &Sample) -> bool {
        Path::new(&*sample.object).ends_with(&self.executable)
    }

    fn own(&self) -> impl Iterator<Item = &'a Sample> {
        self.samples.iter().filter(|sample| self.is_own(sample))
    }

    fn place(&self, sample: &Sample) -> Option<&Place> {
        self.places.get(&sample.address).filter(|_| self.is_own(sample))
    }

    fn functions_with_lines(&self) -> BTreeSet<&'a str> {
        self.own().filter(|sample| self.place(sample).is_some()).map(|sample| &*sample.function).collect()
    }

    fn add_costs(&self, profile: &mut Profile, folder: &Path) -> Result<()> {
        let with_lines = self.functions_with_lines();
        let mut functions = BTreeMap::<&str, Events>::new();
        let mut files = BTreeMap::<&Path, BTreeMap<u32, Events>>::new();
        for sample in self.samples {
            let place = self.place(sample);
            if sample.callee.is_none() {
                let function = place.map_or(&*sample.function, |place| place.function.as_str());
                *functions.entry(function).or_default() += sample.events;
            }
            // A library function has no lines of its own, so the line that called it pays.
            let pays = sample.callee.as_deref().is_none_or(|callee| !with_lines.contains(callee));
            if let Some(place) = place.filter(|_| pays) {
                *files.entry(&place.file).or_default().entry(place.line).or_default() += sample.events;
            }
        }
        profile.functions = functions.into_iter().map(|(name, events)| (name.to_owned(), cost(events))).collect();
        for (file, lines) in files {
            let text = boardjudge_datasets::text::decode(&std::fs::read(folder.join(file))?);
            let lines = lines.into_iter().map(|(number, events)| (number, cost(events))).collect();
            profile.add_source(&file.to_string_lossy(), &text, &lines);
        }
        Ok(())
    }

    /// The costliest instructions of the functions that have lines in the entry, in order of address.
    fn assembly(&self, program: &Program, sandbox: &Sandbox) -> Result<Vec<Instruction>> {
        let with_lines = self.functions_with_lines();
        let mut by_address = BTreeMap::<u64, (&Sample, Events)>::new();
        for sample in self.own().filter(|sample| sample.callee.is_none() && with_lines.contains(&*sample.function)) {
            by_address.entry(sample.address).or_insert((sample, Events::default())).1 += sample.events;
        }
        let costliest = by_address.into_values().sorted_by_key(|(_, events)| Reverse(cost(*events).weight()));
        let kept = costliest.take(MOST_INSTRUCTIONS).sorted_by_key(|(sample, _)| sample.address).collect_vec();
        let (Some((first, _)), Some((last, _))) = (kept.first(), kept.last()) else { return Ok(Vec::new()) };
        let mut texts = binutils::disassembly(first.address, last.address, program, sandbox)?;
        let instruction = |(sample, events): (&Sample, Events)| Instruction {
            address: sample.address,
            function: sample.function.to_string(),
            text: texts.remove(&sample.address).unwrap_or_default(),
            place: self.place(sample).map(|place| (place.file.to_string_lossy().into_owned(), place.line)),
            cost: cost(events),
        };
        Ok(kept.into_iter().map(instruction).collect())
    }
}
