//! The `doctor` command: tries each toolchain, the sandbox and the simulator on this machine.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use boardjudge_avr_bench::whole::{HERTZ, Image, Simulator};
use boardjudge_avr_bench::{Chip, Direct, Firmware, Testbench, arduino_core_version};
use boardjudge_datasets::Recipe;
use boardjudge_reports::document::{Cell, Document, Table};
use boardjudge_reports::record::{Entry, Record, Scoring, Status, Tiebreak};
use boardjudge_solvers::{Rules, simd};
use itertools::Itertools;
use serde::Serialize;

use crate::contest::StarterContest;
use crate::input::{Boards, DEFAULT_SEED};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{terminal, tree};
use boardjudge_measure::instructions::Valgrind;
use boardjudge_sandbox::Sandbox;

const BOARDS: u64 = 500;

/// Test the compilers, the sandbox and the simulator, and say how to install what is missing
///
/// Each starter is built and run in the sandbox, the AVR simulator is calibrated, and a sketch is built and run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge doctor")]
pub(super) struct Args {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding {
    part: String,
    works: bool,
    /// What was found, or else the problem and its remedy.
    detail: String,
}

fn finding(part: &str, outcome: Result<String, String>) -> Finding {
    Finding { part: part.to_owned(), works: outcome.is_ok(), detail: outcome.unwrap_or_else(|problem| problem) }
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let sandbox = Sandbox::confined();
    let described = sandbox.as_ref().map(|sandbox| sandbox.tool().map(|(name, version)| format!("{name} {version}")));
    let mut findings = vec![
        finding("simd", Ok(format!("uses {}", simd::best_name()))),
        finding("sandbox", described.map(Option::unwrap_or_default).map_err(|error| format!("{error:#}"))),
    ];
    let caveat = if sandbox.is_ok() { "" } else { " (tried with no sandbox)" };
    let sandbox = sandbox.unwrap_or_else(|_| Sandbox::unconfined());
    let run = try_starters(sandbox.clone())?;
    for entry in run.contest.iter().flat_map(|contest| &contest.entries) {
        findings.push(finding(&entry.language, starter(entry, &run).map(|version| version + caveat)));
    }
    for (tool, found) in boardjudge_entry::further_tools(&sandbox)? {
        findings.push(finding(&tool, found.map(|version| version + caveat)));
    }
    findings.push(finding("avr", avr().map_err(|error| format!("{error:#}"))));
    let valgrind = Valgrind::find().and_then(|valgrind| valgrind.try_out(&sandbox).map(|()| valgrind.version));
    findings.push(finding(
        "valgrind",
        valgrind.map_err(|error| format!("Only --instructions and --profile need it: {error:#}")),
    ));
    findings.push(finding("arduino", arduino().map_err(|error| format!("{error:#}"))));
    let sbatch = tree::find_program("sbatch");
    let no_slurm = "Only `judge --slurm` needs sbatch; run that on a cluster's login node.";
    findings.push(finding("slurm", sbatch.map(|path| path.display().to_string()).ok_or_else(|| no_slurm.to_owned())));

    if args.json {
        terminal::print_json(&findings)?;
    } else {
        let mut table = Table::new(["Part", "State", "Found"]);
        for Finding { part, works, detail } in &findings {
            let [state, found] = if *works { ["ok", detail] } else { ["lacking", ""] };
            table.row([part.as_str(), state, found].map(Cell::text));
        }
        // A table would cut the remedies short.
        let lacking = findings.iter().filter(|finding| !finding.works);
        let remedies = lacking.map(|Finding { part, detail, .. }| format!("{part}: {detail}"));
        terminal::print(Document::new("This machine").table(table).list(remedies).terminal())?;
    }
    Ok(())
}

fn try_starters(sandbox: Sandbox) -> Result<Record> {
    let rules = Rules::default();
    let mut starters = StarterContest::new(DEFAULT_SEED, rules, Scoring::default())?;
    // The starters all tie, and there is no call to time them.
    starters.settings.tiebreak = Tiebreak::Claimed;
    let boards = Boards::generate(&Recipe { count: BOARDS, ..Recipe::default() }, DEFAULT_SEED, rules)?;
    starters.judge(sandbox, &boards, None)
}

fn starter(entry: &Entry, run: &Record) -> Result<String, String> {
    match (entry.status, entry.tally.wrong()) {
        (Status::Ok, 0) => Ok(run.tools.get(&entry.language).cloned().unwrap_or_default()),
        (Status::Unavailable, _) => Err(entry.reason.clone()),
        (Status::Ok, wrong) => Err(format!("The starter gave {wrong} wrong answers; reinstall the toolchain.")),
        _ => Err(format!(
            "{} {} Reinstall the toolchain, or give the language `reads` for the folders that it needs.",
            entry.reason,
            entry.log.lines().next().unwrap_or_default()
        )),
    }
}

fn avr() -> Result<String> {
    let testbench = Testbench::open()?;
    for chip in Chip::ALL {
        testbench.calibrate(chip)?;
    }
    Ok(testbench.versions().iter().map(|(tool, version)| format!("{tool} {version}")).join(", "))
}

fn arduino() -> Result<String> {
    let (version, folder) = (arduino_core_version()?, tempfile::tempdir()?);
    let sketch = folder.path().join("hello.ino");
    std::fs::write(&sketch, "void setup() { Serial.begin(9600); Serial.println(42); }\nvoid loop() {}\n")?;
    let image = Image::build(&Firmware::open(&sketch)?, Chip::default(), &Direct)?;
    let image =
        image.map_err(|failure| anyhow!("a small sketch fails ({}); reinstall arduino-core-avr", failure.log))?;
    let said = Simulator::open()?.power_on(&image, Arc::new(Direct), false)?.run(HERTZ)?.output;
    ensure!(said == b"42\r\n", "a sketch's serial port does not work in this simavr; version 1.6 is known to work");
    Ok(format!("arduino-core-avr {version}"))
}
