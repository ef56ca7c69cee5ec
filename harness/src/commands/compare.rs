//! The `compare` command: finds out what kind of pair it was given, gets their records, and reports the verdict.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use boardjudge_avr_bench::Chip;
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{provenance, terminal};
use boardjudge_datasets::Recipe;
use boardjudge_measure::instructions::Valgrind;
use boardjudge_measure::release::Release;
use boardjudge_measure::{Pool, Seconds};
use boardjudge_reports::analysis::{Budget, Comparison, Standard, Threshold, WrongLines};
use boardjudge_reports::pages::{EXPORTS, Part, Separate, exports};
use boardjudge_reports::record::{Command, Record};
use boardjudge_solvers::Rules;
use boardjudge_store::output::RunFolder;
use boardjudge_store::results::{self, ReportFolder};

use super::Outcome;
use crate::bench::Environment;
use crate::gate::{self, Source, Trial};
use crate::input::{self, Boards, DatasetOptions};
use crate::options::{BuildFlags, RunOptions, SandboxOption};

/// Compare two versions; exit 1 if NEW is slower or more wrong, and 3 if that cannot be decided
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge compare main:mine.c mine.c
  boardjudge compare old.c new.c --dataset games.pgn --threshold 5 --out comparison
  boardjudge compare old-avr.c new-avr.c --budget flash=2048
  boardjudge compare main/boardjudge branch/boardjudge
  boardjudge compare runs/bench-1 runs/bench-2")]
pub(super) struct Args {
    /// An entry, AVR firmware, a boardjudge executable or a run folder; REV:PATH takes it from git
    old: PathBuf,
    /// The new version, of the same kind as OLD
    new: PathBuf,
    /// Ignore changes in time or instructions of up to this much [default: 2]
    #[arg(long, value_name = "PERCENT")]
    threshold: Option<Threshold>,
    /// Insist on valgrind, and fail on more instructions even if the time is no worse
    #[arg(long)]
    instructions: bool,
    /// Exit 1 in place of 3 if the comparison is inconclusive
    #[arg(long)]
    fail_inconclusive: bool,
    /// Let a figure of firmware grow up to a limit, as in flash=2048: flash, ram, heap, stack, mean or worst
    #[arg(long = "budget", value_name = "FIGURE=N")]
    budgets: Vec<Budget>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    output: RunOptions,
    #[command(flatten, next_help_heading = "For two programs")]
    programs: ProgramOptions,
}

#[derive(clap::Args)]
struct ProgramOptions {
    #[command(flatten)]
    boards: DatasetOptions,
    /// The rules: literal, challenge, strict or standard [default: challenge]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// The seed of generated boards, and of the running order
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The longest that the timing may take [default: 15, or 30 for two builds of boardjudge]
    #[arg(long, value_name = "S")]
    seconds: Option<Seconds>,
    /// Of two boardjudge executables, compare only this solver, or `validate`; repeat it for several
    #[arg(long = "solver", value_name = "NAME", value_delimiter = ',')]
    solvers: Vec<String>,
    /// The chip for firmware [default: atmega328p]
    #[arg(long, value_name = "CHIP")]
    mcu: Option<Chip>,
    /// Time firmware in portable C or C++ on this machine instead
    #[arg(long, conflicts_with = "mcu")]
    host: bool,
    #[command(flatten)]
    sandbox: SandboxOption,
    #[command(flatten)]
    build: BuildFlags,
}

/// What is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pair {
    TimedRuns,
    FirmwareRuns,
    Entries,
    Firmware,
    FirmwareOnHost,
    Builds,
}

/// The two records, and the folders in which to save them.
struct Sides {
    runs: [Record; 2],
    wrong: Option<[WrongLines; 2]>,
    folders: Vec<RunFolder>,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let sources = [Source::open(&args.old)?, Source::open(&args.new)?];
    let stored = [gate::stored::is_run(&sources[0])?, gate::stored::is_run(&sources[1])?];
    ensure_alike(&sources, stored, "a run")?;
    let RunOptions { out, force, .. } = &args.output;
    let folder = out.as_deref().map(|path| ReportFolder::claim(path, Separate::Comparison, *force)).transpose()?;
    folder.iter().try_for_each(|folder| folder.reserve(&[&["compare.json"][..], &EXPORTS].concat()))?;

    let standard = Standard {
        threshold: args.threshold.unwrap_or_default(),
        counts_decide: args.instructions,
        fails_inconclusive: args.fail_inconclusive,
        budgets: args.budgets.clone(),
    };
    let Sides { runs, wrong, folders } =
        if stored[0] { args.open(&sources)? } else { args.measure(&sources, &standard)? };
    // Two runs of one program each are of two versions of it, whatever their names.
    let renamed = runs[1].only_name().and_then(|name| runs[0].renamed(name));
    let sides = [(&*sources[0].label, renamed.as_ref().unwrap_or(&runs[0])), (&*sources[1].label, &runs[1])];
    let comparison = Comparison::by(standard, sides, wrong)?;
    if let Some(budget) = comparison.unused_budget() {
        bail!("these runs have no figure `{}`; leave its --budget out", budget.name());
    }
    let mut report = comparison.report();

    runs.iter().zip(&folders).try_for_each(|(run, folder)| results::save(run, folder))?;
    if let Some(folder) = folder {
        report.files.push(("compare.json".to_owned(), serde_json::to_string_pretty(&comparison)? + "\n"));
        // A run that is already in the folder keeps its own exports.
        if !out.iter().any(|path| path.join(results::RECORD).exists()) {
            report.files.extend(exports(&runs[1]));
        }
        folder.write(&report)?;
        runs.iter().zip(&folders).try_for_each(|(run, folder)| results::link_reports(run, folder))?;
    }
    match (args.output.json, args.markdown) {
        (true, _) => terminal::print_json(&comparison)?,
        (_, true) => terminal::print(report.document.markdown())?,
        _ => terminal::print(report.document.terminal())?,
    }
    Ok(if comparison.fails() {
        Outcome::GateFailed
    } else if comparison.is_inconclusive() {
        Outcome::Undecided
    } else {
        Outcome::Done
    })
}

fn ensure_alike(sources: &[Source; 2], are: [bool; 2], kind: &str) -> Result<()> {
    let is = &sources[usize::from(are[1])].label;
    let is_not = &sources[usize::from(are[0])].label;
    let remedy = "give two run folders, two entries or two boardjudge executables";
    ensure!(are[0] == are[1], "{is} is {kind} and {is_not} is not; {remedy}");
    Ok(())
}

impl Args {
    /// Refuses a flag that would do nothing for this kind of pair.
    fn ensure_flags_suit(&self, pair: Pair) -> Result<()> {
        use Pair::{Builds, Entries, Firmware, FirmwareOnHost, FirmwareRuns, TimedRuns};
        let ProgramOptions { boards, rules, seed, seconds, solvers, mcu, host, sandbox, build } = &self.programs;
        let programs = &[Entries, Firmware, FirmwareOnHost, Builds][..];
        let timed = &[TimedRuns, Entries, FirmwareOnHost, Builds][..];
        let flags = [
            ("--dataset", boards.dataset.is_some(), programs),
            ("--from", boards.read.from.is_some(), programs),
            ("--column", boards.read.column.is_some(), programs),
            ("--skip-bad", boards.read.skip_bad, programs),
            ("--rules", rules.is_some(), programs),
            ("--seed", seed.is_some(), programs),
            ("--no-sandbox", sandbox.no_sandbox, programs),
            ("--seconds", seconds.is_some(), &[Entries, FirmwareOnHost, Builds]),
            ("--threshold", self.threshold.is_some(), timed),
            ("--instructions", self.instructions, timed),
            ("--solver", !solvers.is_empty(), &[Builds]),
            ("--cc, --cflags or --include", !build.is_empty(), &[Entries, Firmware, FirmwareOnHost]),
            ("--mcu", mcu.is_some(), &[Firmware]),
            ("--host", *host, &[FirmwareOnHost]),
            ("--budget", !self.budgets.is_empty(), &[Firmware, FirmwareRuns]),
        ];
        let Some((flag, ..)) = flags.iter().find(|(_, is_given, pairs)| *is_given && !pairs.contains(&pair)) else {
            return Ok(());
        };
        let compared = match pair {
            TimedRuns => "two stored runs are compared",
            FirmwareRuns => "two stored runs of firmware or matches are compared",
            Entries | FirmwareOnHost => "two entries are compared on this machine",
            Firmware => "firmware is compared in the simulator (--host times it on this machine)",
            Builds => "two boardjudge executables are compared",
        };
        bail!("{flag} does nothing when {compared}; leave it out")
    }

    fn open(&self, sources: &[Source; 2]) -> Result<Sides> {
        let (runs, wrong) = gate::stored::open(sources)?;
        let is_timed = runs[1].bench.is_some() || runs[1].contest.is_some();
        let has_budgets = runs[1].avr.is_some() && !self.budgets.is_empty();
        self.ensure_flags_suit(if is_timed && !has_budgets { Pair::TimedRuns } else { Pair::FirmwareRuns })?;
        Ok(Sides { runs, wrong, folders: Vec::new() })
    }

    /// Checks the flags, and takes the folders of the two sides before any slow work.
    fn prepare(&self, pair: Pair) -> Result<Vec<RunFolder>> {
        self.ensure_flags_suit(pair)?;
        let command = if pair == Pair::Firmware { Command::Avr } else { Command::Compare };
        let claim = |path: &Path| {
            let folder = results::claim(path, command, self.output.force)?;
            folder.reserve([Part::Instructions, Part::Profile].into_iter().flat_map(Part::files))?;
            Ok(folder)
        };
        self.output.out.iter().flat_map(|out| results::SIDES.map(|side| claim(&out.join(side)))).collect()
    }

    fn measure(&self, sources: &[Source; 2], standard: &Standard) -> Result<Sides> {
        let options = &self.programs;
        let rules = options.rules.unwrap_or_default();
        let seed = options.seed.unwrap_or(input::DEFAULT_SEED);
        let valgrind = Valgrind::find_if(self.instructions)?;
        let named = options.boards.load(rules)?;
        let mut environment = Environment::usual(rules, named.as_ref().map(|boards| boards.info.boards));
        environment.conditions.chip = options.mcu.unwrap_or_default();
        let mut lineup = environment.lineup(options.sandbox.open()?)?;
        let boards = |recipe: Recipe| named.map_or_else(|| options.boards.load_or_follow(&recipe, rules, seed), Ok);
        let with_trial = |boards: Boards, measure: &mut dyn FnMut(&Trial) -> Result<[Record; 2]>| {
            let pool = &Pool::new(&boards.dataset, rules);
            let blank = provenance::new_run(Command::Compare, boards.info.clone(), rules);
            measure(&Trial { pool, standard, seconds: options.seconds, seed, valgrind, blank })
        };

        let [old, new] = sources.each_ref().map(|source| Release::at(&source.path, lineup.runner.sandbox()));
        let releases = [old?, new?];
        ensure_alike(sources, releases.each_ref().map(Option::is_some), "a boardjudge executable")?;
        if let [Some(old), Some(new)] = releases {
            let folders = self.prepare(Pair::Builds)?;
            let releases = [old, new];
            let boards = boards(Recipe { count: gate::builds::BOARDS, ..Recipe::default() })?;
            let measure =
                &mut |trial: &Trial| gate::builds::measure(trial, &mut lineup, sources, &releases, &options.solvers);
            return Ok(Sides { runs: with_trial(boards, measure)?, wrong: None, folders });
        }

        let submissions = [sources[0].submission()?, sources[1].submission()?];
        let pair = match submissions.each_ref().map(|submission| lineup.is_firmware(submission)) {
            [false, false] => Pair::Entries,
            [true, true] if !options.host => Pair::Firmware,
            _ => Pair::FirmwareOnHost,
        };
        let folders = self.prepare(pair)?;
        let build = options.build.options()?;
        if pair == Pair::Firmware {
            let boards = boards(Recipe::default())?;
            let sides = gate::firmware::measure(&lineup, sources, &submissions, build.for_firmware()?, &boards)?;
            for ((_, files), folder) in sides.iter().zip(&folders) {
                files.iter().try_for_each(|(path, content)| folder.hold(path, content))?;
            }
            return Ok(Sides { runs: sides.map(|(run, _)| run), wrong: None, folders });
        }
        gate::versions::build(&mut lineup, sources, &submissions, &build)?;
        let [old, new] =
            with_trial(boards(lineup.recipe())?, &mut |trial| gate::versions::measure(trial, &lineup, sources))?;
        Ok(Sides { runs: [old.renamed(&submissions[0].name).unwrap_or(old), new], wrong: None, folders })
    }
}
