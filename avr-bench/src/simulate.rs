//! Calls a firmware function on each item of a workload, with one simulator process for each core.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;

use crate::elf::Program;
use crate::profile::Spent;
use crate::protocol::{Entry, Registers, Replies, Returned, RunnerInput, Trap};
use crate::toolchain::{Toolchain, scratch_folder};
use crate::workload::{Interface, Reply};
use crate::{Error, Failure, FailureKind, Launch, Launcher, Workload};

/// One second at 16 MHz, for copying data and running constructors.
const START_UP_BUDGET: u64 = 16_000_000;
/// The input moves about in this many spare bytes, so that firmware can assume nothing about its address.
const INPUT_PLAY: u32 = 32;
/// A tenth of the simulator's usual speed, in cycles a second.
const SLOWEST_SIMULATION: u64 = 5_000_000;
const INTERRUPT_FLAG: u8 = 0x80;

/// One call that returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call<A> {
    /// What it answered.
    pub answer: A,
    /// The cycles from its first instruction to the end of its `ret`.
    pub cycles: u64,
    /// The most stack that it used, its return address included.
    pub stack_bytes: u32,
    /// The RAM above the static data that it or the start-up code wrote to.
    pub heap_bytes: u32,
}

/// The calls of some items, and where their cycles went.
#[derive(Default)]
pub(crate) struct Calls<C> {
    pub(crate) calls: C,
    pub(crate) spent_at: BTreeMap<u32, Spent>,
}

type Batch<A> = Calls<Vec<Result<Call<A>, Failure>>>;

pub(crate) struct Simulation<'a> {
    pub(crate) program: &'a Program,
    pub(crate) toolchain: &'a Toolchain,
    pub(crate) launcher: &'a dyn Launcher,
    pub(crate) budget: u64,
}

impl Simulation<'_> {
    /// The outer failure is one that comes before any call.
    pub(crate) fn run<W: Workload, C: Default + Extend<Result<Call<W::Answer>, Failure>> + Send>(
        &self,
        workload: &W,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Result<Calls<C>, Failure>, Error> {
        let interface = workload.interface();
        let (flash, report) = self.flash_with_report(&interface);
        let job = match self.job(&interface, &flash, report) {
            Ok(job) => job,
            Err(failure) => return Ok(Err(failure)),
        };
        // A start-up of its own tells a broken program from a broken call, before any slow work.
        if let Some(trap) = self.launch(&job, &[])?.trap {
            return Ok(Err(self.explain(trap)));
        }

        let items = workload.items();
        let batch = items.div_ceil(rayon::current_num_threads()).clamp(1, interface.batch);
        let first_fault = AtomicUsize::new(usize::MAX);
        let joiner = Mutex::new(Joiner { all: Calls::default(), joined: 0, early: BTreeMap::new(), has_fault: false });
        let run_batch = |start: usize| -> Result<(), Error> {
            if interface.stops_at_fault && start > first_fault.load(Ordering::Relaxed) {
                return Ok(());
            }
            let done = self.run_batch(workload, &job, start..items.min(start + batch))?;
            if done.calls.iter().any(Result::is_err) {
                first_fault.fetch_min(start, Ordering::Relaxed);
            }
            progress(done.calls.len());
            joiner.lock().expect("no holder of the lock panics").add(start / batch, done, interface.stops_at_fault);
            Ok(())
        };
        // The bridge hands out batches in order, so a slow one does not hold up those behind it.
        (0..items).step_by(batch).par_bridge().try_for_each(run_batch)?;
        Ok(Ok(joiner.into_inner().expect("no holder of the lock panics").finish()))
    }

    /// `report` needs a word that a function pointer can reach: the next free one, or else half of the reset vector.
    fn flash_with_report(&self, interface: &Interface) -> (Vec<u8>, Option<u32>) {
        let mut flash = self.program.flash.clone();
        let end = flash.len() as u32;
        if !interface.reports {
            return (flash, None);
        }
        if end + 2 >= self.program.chip.flash_bytes().min(128 << 10) {
            return (flash, Some(2));
        }
        flash.extend([0, 0]);
        (flash, Some(end))
    }

    fn job<'a>(
        &'a self,
        interface: &Interface,
        flash: &'a [u8],
        report: Option<u32>,
    ) -> Result<RunnerInput<'a>, Failure> {
        let Program { chip, static_data, size, .. } = self.program;
        let function = self.program.function(interface.function)?;
        let (used, input) = (size.static_ram_bytes, interface.input_bytes.saturating_add(INPUT_PLAY));
        let return_address = 2 + u32::from(chip.has_long_return_addresses());
        if input.saturating_add(used + return_address) > chip.ram_bytes() {
            return Err(FailureKind::TooBig.because(format!(
                "its {used} bytes of variables and the caller's {input} bytes of input leave no stack in the {} \
                 bytes of the {chip}; make it smaller or choose a larger chip",
                chip.ram_bytes()
            )));
        }
        Ok(RunnerInput {
            flash,
            static_data,
            ram_start: chip.ram_start(),
            stack_end: chip.ram_end() - input,
            main: self.program.main(),
            function,
            report,
            start_up_budget: START_UP_BUDGET,
            budget: self.budget,
        })
    }

    fn run_batch<W: Workload>(
        &self,
        workload: &W,
        job: &RunnerInput,
        items: Range<usize>,
    ) -> Result<Batch<W::Answer>, Error> {
        let program_digest = digest(0, job.flash);
        let entries: Vec<Entry> = items.clone().map(|item| entry(job, program_digest, workload, item)).collect();
        let replies = self.launch(job, &entries)?;
        let mut calls = Vec::new();
        for ((item, entry), returned) in items.zip(&entries).zip(replies.returned) {
            let Returned { cycles, stack_bytes, heap_bytes, registers, reports } = returned;
            if let Some(message) = clobbered(&entry.registers, &registers) {
                let function = Some(self.program.symbols.function_at(job.function));
                calls.push(Err(Failure { function, ..FailureKind::ClobberedRegister.because(message) }));
                return Ok(Calls { calls, spent_at: BTreeMap::new() });
            }
            let answer = workload.answer(item, Reply { value: registers[24], reports });
            calls.push(Ok(Call { answer, cycles, stack_bytes, heap_bytes }));
        }
        calls.extend(replies.trap.map(|trap| Err(self.explain(trap))));
        Ok(Calls { calls, spent_at: replies.spent_at })
    }

    fn launch(&self, job: &RunnerInput, entries: &[Entry]) -> Result<Replies, Error> {
        let folder = scratch_folder()?;
        std::fs::write(folder.path().join("job"), job.encode(entries))?;
        let runner = folder.path().join("runner");
        std::fs::hard_link(&self.toolchain.runner, &runner)?;
        let cycles = job.budget.saturating_mul(entries.len() as u64).min(1 << 48);
        let finished = self.launcher.launch(&Launch {
            program: &runner,
            args: vec![self.program.chip.name().into(), "job".into()],
            folder: folder.path(),
            pipes: &[],
            time_limit: Duration::from_secs(60 + cycles / SLOWEST_SIMULATION),
        })?;
        let is_whole = |replies: &Replies| replies.trap.is_some() || replies.returned.len() == entries.len();
        let replies = Replies::decode(&finished.stdout, job).filter(|replies| finished.success && is_whole(replies));
        replies.ok_or_else(|| Error::Simulator(format!("its reply is incomplete. {}", finished.log.trim())))
    }

    fn explain(&self, trap: Trap) -> Failure {
        let Trap { kind, mut message, address, register, call_sites, in_start_up } = trap;
        if let Some(name) = register.and_then(|register| self.toolchain.register_name(self.program.chip, register)) {
            message = format!("it used the peripheral register {name}");
        }
        let chain = match kind {
            FailureKind::StackOverflow if !call_sites.is_empty() => {
                format!("; the call chain was {}", self.program.symbols.chain(call_sites.into_iter().chain([address])))
            }
            _ => String::new(),
        };
        let when = if in_start_up { "during start-up, before main, " } else { "" };
        let function = Some(self.program.symbols.function_at(address));
        Failure { function, ..kind.because(format!("{when}{message} (at {address:#06x} in flash){chain}")) }
    }
}

/// Joins batches in order as they are done, so that only the few that finish early are held whole.
struct Joiner<A, C> {
    all: Calls<C>,
    joined: usize,
    early: BTreeMap<usize, Batch<A>>,
    has_fault: bool,
}

impl<A, C: Extend<Result<Call<A>, Failure>>> Joiner<A, C> {
    fn add(&mut self, number: usize, batch: Batch<A>, stops_at_fault: bool) {
        self.early.insert(number, batch);
        while !(stops_at_fault && self.has_fault)
            && let Some(batch) = self.early.remove(&self.joined)
        {
            self.joined += 1;
            self.has_fault |= batch.calls.iter().any(Result::is_err);
            self.all.calls.extend(batch.calls);
            for (address, spent) in batch.spent_at {
                *self.all.spent_at.entry(address).or_default() += spent;
            }
        }
    }

    /// The profile of a batch with a fault is left out with all the others, since it would depend on the batch's size.
    fn finish(mut self) -> Calls<C> {
        if self.has_fault {
            self.all.spent_at.clear();
        }
        self.all
    }
}

/// Whatever the calling convention leaves open is filled with noise. The noise repeats from run to run, but depends
/// on the program's own bytes, so a program cannot be written to expect it.
fn entry(job: &RunnerInput, program_digest: u64, workload: &impl Workload, item: usize) -> Entry {
    let request = workload.request(item);
    let seed = digest(program_digest, &request.input);
    let noise = |index: u8| digest(seed, &[index]).to_le_bytes();
    let mut registers: Registers = [0; 32];
    registers.copy_from_slice([0, 1, 2, 3].map(noise).as_flattened());
    let [flags, offset, ..] = noise(4);
    let input_address = job.stack_end + u32::from(offset) % INPUT_PLAY;

    let mut pass = |register: usize, value: u32| registers[register..][..2].copy_from_slice(&value.to_le_bytes()[..2]);
    pass(24, input_address);
    pass(22, request.number.into());
    if let Some(report) = job.report {
        pass(20, report / 2);
    }
    registers[1] = 0;
    Entry { registers, flags: flags & !INTERRUPT_FLAG, input_address, input: request.input }
}

/// FNV-1a, with a last round that spreads the high bits over the low ones.
fn digest(seed: u64, bytes: &[u8]) -> u64 {
    let hash = bytes.iter().fold(seed, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let mixed = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 29
}

/// By avr-gcc's convention r1 is always zero, and r2 to r17, r28 and r29 belong to the caller.
fn clobbered(before: &Registers, after: &Registers) -> Option<String> {
    let changed = (1..=17).chain(28..=29).filter(|&register| before[register] != after[register]);
    let names: Vec<String> = changed.map(|register| format!("r{register}")).collect();
    (!names.is_empty()).then(|| format!("it returned without restoring {}", names.join(", ")))
}
