//! The `avr` command: measures firmware in the simulator and saves the run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use boardjudge_avr_bench::chess::Task;
use boardjudge_avr_bench::{Chip, Error, Level, Testbench};
use boardjudge_entry::Conditions;
use boardjudge_reports::record::{Command, DatasetInfo, Record};
use boardjudge_sandbox::Sandbox;
use itertools::Itertools;

use crate::avr::profiles::Kept;
use crate::avr::{self, Candidate, PositionSet, Recorded, Simulations, Validation};
use crate::input::{DEFAULT_SEED, DatasetOptions};
use crate::options::{CompilerFlags, LibrariesOption, RulesOption, RunOptions, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{provenance, terminal};
use boardjudge_store::results;

/// Count the cycles, flash and RAM of AVR firmware in a simulator, and check its answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge avr plain tuned --mcu all
  boardjudge avr mine.c --opt s,2,3 --dataset games.pgn --out runs/mine
  boardjudge avr engine --workload perft --depth 3")]
pub(super) struct Args {
    /// plain, compact, tuned, engine, a C, C++ or assembly file, a folder or zip of them, a sketch, or an ELF
    /// [default: what is built in]
    #[arg(value_name = "FIRMWARE")]
    firmware: Vec<PathBuf>,
    /// The chips, with commas between: atmega328p, atmega1280, atmega2560 or all three; atmega168, atmega32u4, atmega1284p
    #[arg(long, value_name = "CHIPS", value_delimiter = ',', default_value = "atmega328p", value_parser = chips)]
    mcu: Vec<Chips>,
    /// The optimisation levels for C and C++, with commas between: 0, 1, 2, 3 or s [default: s; 2 for engine]
    #[arg(short = 'O', long, value_name = "LEVELS", value_delimiter = ',')]
    opt: Vec<Level>,
    #[command(flatten)]
    build: CompilerFlags,
    /// The function to measure
    #[arg(long, value_enum, default_value_t)]
    workload: Workload,
    /// Plies for perft, moves for mate [default: each position's D4 or dm opcode]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<u8>)]
    depth: Option<u8>,
    /// The cycles allowed for one call [default: 2000000 for a board, 4800000000 for a position]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::positive)]
    max_cycles: Option<u64>,
    #[command(flatten)]
    input: DatasetOptions,
    /// The seed of the boards that are generated when there is no --dataset
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    libraries: LibrariesOption,
    #[command(flatten)]
    sandbox: SandboxOption,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum Workload {
    /// Say whether each board is invalid, valid or in check
    #[default]
    Validate,
    /// Count the move paths from each position
    Perft,
    /// Find the shortest forced mate in each position
    Mate,
}

impl Workload {
    fn task(self) -> Option<Task> {
        match self {
            Self::Validate => None,
            Self::Perft => Some(Task::Perft),
            Self::Mate => Some(Task::Mate),
        }
    }
}

/// What one word of `--mcu` stands for.
type Chips = Vec<Chip>;

fn chips(word: &str) -> Result<Chips, Error> {
    Ok(if word.eq_ignore_ascii_case("all") { Chip::ALL.into() } else { vec![word.parse()?] })
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let task = args.workload.task();
    ensure!(task.is_some() || args.depth.is_none(), "--depth needs --workload perft or --workload mate");
    ensure!(task != Some(Task::Mate) || args.depth != Some(0), "a mate takes at least one move; raise --depth");
    let options = args.build.options()?.for_firmware()?.profiled();
    let has_untrusted = args.firmware.iter().any(|path| avr::built_in_at(path).is_none() && path.exists());
    let sandbox = has_untrusted.then(|| args.sandbox.open()).transpose()?;
    let candidates = args.candidates(sandbox.as_ref())?;
    let chips = args.mcu.concat().into_iter().unique().collect_vec();
    let simulations = Simulations {
        candidates: &candidates,
        chips: &chips,
        budget: args.max_cycles,
        sandbox: sandbox.as_ref(),
        options,
    };
    let folder = args.run.folder_or_next(Command::Avr)?;

    let rules = args.rules.rules;
    let (run, files) = if let Some(task) = task {
        let positions = PositionSet::load(task, &args.input, args.depth)?;
        args.measure(&simulations, &positions, positions.info())?
    } else {
        let boards = args.input.load_or_generate(rules, args.seed)?;
        let key = boards.dataset.key(rules);
        args.measure(&simulations, &Validation { boards: &boards.dataset, key: &key }, boards.info)?
    };
    results::print(&run, args.run.json)?;
    files.iter().try_for_each(|(path, content)| folder.hold(path, content))?;
    results::save(&run, &folder)
}

impl Args {
    fn candidates(&self, sandbox: Option<&Sandbox>) -> Result<Vec<Candidate>> {
        let function = self.workload.task().map_or("validate", Task::function);
        let candidates = if self.firmware.is_empty() {
            let (built_in, left_out) = avr::built_in_for(function, self.rules.rules);
            left_out.into_iter().for_each(terminal::note);
            built_in
        } else {
            let conditions = Conditions { rules: self.rules.rules, chip: self.mcu[0][0], ..Conditions::default() };
            avr::open_candidates(&self.firmware, function, conditions, &self.libraries.open()?, sandbox)?
        };
        self.libraries.check(candidates.iter().any(|candidate| candidate.firmware.is_sketch()))?;
        avr::at_levels(candidates, &self.opt)
    }

    fn measure(
        &self,
        simulations: &Simulations,
        workload: &impl Recorded,
        dataset: DatasetInfo,
    ) -> Result<(Record, Vec<Kept>)> {
        let mut run = provenance::new_run(Command::Avr, dataset, self.rules.rules);
        let files = simulations.measure(&Testbench::open()?, workload, &mut run)?;
        let flags = self.build.options()?.cflags.join(" ");
        run.tools.extend((!flags.is_empty()).then(|| ("avr-gcc flags".to_owned(), flags)));
        Ok((run, files))
    }
}
