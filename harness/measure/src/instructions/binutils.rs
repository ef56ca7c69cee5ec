//! Asks addr2line and objdump about the instructions of an entry's executable. Both run in the sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_base::temporary::no_room;
use boardjudge_entry::Program;
use boardjudge_sandbox::{BUILD_LIMITS, Job, Sandbox, is_system};
use itertools::Itertools;

use crate::code::DRIVER_FOLDER;

/// Where an instruction is in the entry's sources.
pub(super) struct Place {
    pub(super) function: String,
    pub(super) file: PathBuf,
    pub(super) line: u32,
}

/// Runs a tool that finds the executable under the name `program`.
fn output(mut job: Job, program: &Program, sandbox: &Sandbox) -> Result<String> {
    job.files.extend(program.executable().map(|path| (path, "program".to_owned())));
    let finished = sandbox.run(&job)?;
    ensure!(finished.succeeded(), "{} {}; install binutils", job.command[0], finished.ending.describe(&BUILD_LIMITS));
    Ok(String::from_utf8_lossy(&finished.stdout()?).into_owned())
}

/// The text of each instruction in this range of addresses.
pub(super) fn disassembly(
    first: u64,
    last: u64,
    program: &Program,
    sandbox: &Sandbox,
) -> Result<BTreeMap<u64, String>> {
    /// No instruction has more bytes.
    const LONGEST: u64 = 16;
    let start = format!("--start-address={first:#x}");
    let stop = format!("--stop-address={:#x}", last.saturating_add(LONGEST));
    let command = ["objdump", "--disassemble", "--no-show-raw-insn", "--demangle", &start, &stop, "program"];
    let instruction = |line: &str| {
        let (address, text) = line.split_once(":\t")?;
        Some((u64::from_str_radix(address.trim(), 16).ok()?, text.split_whitespace().join(" ")))
    };
    Ok(output(Job::new(command, BUILD_LIMITS), program, sandbox)?.lines().filter_map(instruction).collect())
}

/// The place of each of these addresses that has one among the sources in `folder`.
pub(super) fn places(
    addresses: BTreeSet<u64>,
    program: &Program,
    folder: &Path,
    sandbox: &Sandbox,
) -> Result<BTreeMap<u64, Place>> {
    let list = tempfile::NamedTempFile::new().with_context(no_room)?;
    std::fs::write(&list, addresses.iter().map(|address| format!("{address:#x}\n")).join("")).with_context(no_room)?;
    let mut job =
        Job::new(["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe=program"], BUILD_LIMITS);
    job.files.push((list.path().to_owned(), "addresses".to_owned()));
    job.stdin = Some("addresses".to_owned());
    let output = output(job, program, sandbox)?;

    // Each address is followed by a function and a place for each frame, innermost first.
    let mut places = BTreeMap::new();
    let mut address = 0;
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
    if is_foreign || path.iter().any(|part| part == DRIVER_FOLDER) {
        return None;
    }
    let names = path.components().rev().take_while(|part| matches!(part, Component::Normal(_))).collect_vec();
    let ends = (1..=names.len()).rev().map(|length| names[..length].iter().rev().collect::<PathBuf>());
    ends.into_iter().find(|end| folder.join(end).is_file())
}
