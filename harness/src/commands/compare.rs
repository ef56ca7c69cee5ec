use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_reports::analysis::{Comparison, Threshold, WrongLines};
use boardjudge_reports::pages::{EXPORTS, exports};
use boardjudge_reports::record::{Command, Record, Wrong};
use boardjudge_solvers::Rules;

use super::Outcome;
use crate::bench::{Entries, Request};
use crate::comparison::Settings;
use crate::input::{self, DatasetOptions};
use crate::options::{BuildFlags, RunOptions, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{provenance, terminal};
use boardjudge_measure::instructions::Valgrind;
use boardjudge_measure::targets::release::Release;
use boardjudge_measure::{Pool, Seconds, mistakes};
use boardjudge_store::results::{self, ReportFolder, Saved};

const ONLY_FOR_ENTRIES: &str = "--cc, --cflags and --include are for two entries; leave them out";

/// Compare two versions, and exit 1 if NEW is slower than OLD or gets more answers wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge compare runs/bench-1 runs/bench-2
  boardjudge compare old.c new.c --dataset games.pgn --threshold 5
  boardjudge compare main/boardjudge branch/boardjudge --out comparison
  boardjudge compare old.c new.c --instructions --threshold 0.5 --fail-inconclusive")]
pub(super) struct Args {
    /// A run folder, an entry (source, folder, zip or executable), or a boardjudge executable, which runs unconfined
    old: PathBuf,
    /// The new version, of the same kind as OLD
    new: PathBuf,
    /// Ignore changes in time or instructions of up to this much
    #[arg(long, value_name = "PERCENT", default_value_t)]
    threshold: Threshold,
    /// Decide by exact instruction counts from valgrind, and show the times beside them
    #[arg(long)]
    instructions: bool,
    /// Exit 1 also if the comparison is inconclusive
    #[arg(long)]
    fail_inconclusive: bool,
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
    /// How long to keep measuring while a result is inconclusive [default: 30, or 2 with --instructions]
    #[arg(long, value_name = "S")]
    seconds: Option<Seconds>,
    /// Of two boardjudge executables, compare only this solver, or `validate`; repeat it for several
    #[arg(long = "solver", value_name = "NAME", value_delimiter = ',')]
    solvers: Vec<String>,
    #[command(flatten)]
    sandbox: SandboxOption,
    #[command(flatten)]
    build: BuildFlags,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let paths = [args.old.clone(), args.new.clone()];
    let stored = [is_run(&args.old)?, is_run(&args.new)?];
    ensure!(stored[0] == stored[1], "{}", unlike(&paths, stored, "a run"));
    let RunOptions { out, force, .. } = &args.output;
    let folder = out.as_deref().map(|path| ReportFolder::claim(path, "compare", *force)).transpose()?;
    folder.iter().try_for_each(|folder| folder.reserve(&[&["compare.json"][..], &EXPORTS].concat()))?;
    let claim = |side: &Path| results::claim(side, Command::Compare, *force);
    let sides = out.iter().filter(|_| !stored[0]).flat_map(|path| ["old", "new"].map(|side| claim(&path.join(side))));
    let sides = sides.collect::<Result<Vec<_>>>()?;

    let (runs, wrong) = if stored[0] { open(&paths, &args.programs)? } else { (measure(&args)?, None) };
    let labels = paths.map(|path| path.display().to_string());
    let mut comparison = Comparison::between([(&labels[0], &runs[0]), (&labels[1], &runs[1])], wrong, args.threshold)?;
    if args.instructions {
        comparison.gate_on_instructions();
    }
    if args.fail_inconclusive {
        comparison.fail_if_inconclusive();
    }
    let mut report = comparison.report();

    runs.iter().zip(&sides).try_for_each(|(run, side)| results::save(run, side))?;
    if let Some(folder) = folder {
        report.files.push(("compare.json".to_owned(), serde_json::to_string_pretty(&comparison)? + "\n"));
        // A run that is already in the folder keeps its own exports.
        if !out.iter().any(|path| path.join(results::RECORD).exists()) {
            report.files.extend(exports(&runs[1]));
        }
        folder.write(&report)?;
    }
    match (args.output.json, args.markdown) {
        (true, _) => terminal::print_json(&comparison)?,
        (_, true) => terminal::print(report.document.markdown())?,
        _ => terminal::print(report.document.terminal())?,
    }
    Ok(if comparison.fails() { Outcome::GateFailed } else { Outcome::Done })
}

fn is_run(path: &Path) -> Result<bool> {
    let remedy = "name a run folder, an entry or a boardjudge executable";
    path.metadata().with_context(|| format!("cannot read {} ({remedy})", path.display()))?;
    Ok(path.join(results::RECORD).exists() || path.extension().is_some_and(|extension| extension == "json"))
}

fn unlike(paths: &[PathBuf; 2], are: [bool; 2], kind: &str) -> String {
    let (is, is_not) = (paths[usize::from(are[1])].display(), paths[usize::from(are[0])].display());
    format!("{is} is {kind} and {is_not} is not; give two run folders, two entries or two boardjudge executables")
}

fn open(paths: &[PathBuf; 2], unused: &ProgramOptions) -> Result<([Record; 2], Option<[WrongLines; 2]>)> {
    let ProgramOptions { boards, rules, seed, seconds, solvers, build, .. } = unused;
    ensure!(build.is_empty(), ONLY_FOR_ENTRIES);
    if boards.dataset.is_some() || rules.is_some() || seed.is_some() || seconds.is_some() || !solvers.is_empty() {
        terminal::warn("--dataset, --rules, --seed, --seconds and --solver do nothing when two runs are compared");
    }
    let (old, new) = (Saved::open(&paths[0])?, Saved::open(&paths[1])?);
    let wrong = wrong_lines(&old).and_then(|old| Ok(Some([old, wrong_lines(&new)?]))).unwrap_or_else(|error| {
        terminal::warn(format!("wrong answers are compared by their number alone: {error:#}"));
        None
    });
    Ok(([old.run, new.run], wrong))
}

fn wrong_lines(saved: &Saved) -> Result<WrongLines> {
    let Some(contest) = &saved.run.contest else { return Ok(WrongLines::new()) };
    let key = saved.boards()?.key(saved.run.rules);
    let mut wrong = WrongLines::new();
    for entry in &contest.entries {
        wrong.insert(entry.name.clone(), Wrong::at(mistakes(&key, &saved.answers(entry)?).into_keys()));
    }
    Ok(wrong)
}

fn measure(args: &Args) -> Result<[Record; 2]> {
    let (options, paths) = (&args.programs, [args.old.clone(), args.new.clone()]);
    let (rules, seed) = (options.rules.unwrap_or_default(), options.seed.unwrap_or(input::DEFAULT_SEED));
    let valgrind = args.instructions.then(Valgrind::find).transpose()?;
    let (old, new) = (Release::at(&args.old)?, Release::at(&args.new)?);
    ensure!(old.is_some() == new.is_some(), unlike(&paths, [old.is_some(), new.is_some()], "a boardjudge executable"));
    ensure!(old.is_some() || options.solvers.is_empty(), "--solver is for two boardjudge executables; leave it out");
    ensure!(old.is_none() || options.build.is_empty(), ONLY_FOR_ENTRIES);
    let named = options.boards.load(rules)?;
    let variants = &[(String::new(), options.build.options()?)];
    let boards = named.as_ref().map(|boards| boards.info.boards);
    let request = Request { paths: &paths, variants, sandbox: options.sandbox, rules, boards };
    let entries = old.is_none().then(|| Entries::build(request)?.into_versions()).transpose()?;
    let recipe = entries.as_ref().map(Entries::recipe).unwrap_or_default();
    let boards = named.map_or_else(|| options.boards.load_or_follow(&recipe, rules, seed), Ok)?;
    let blank = provenance::new_run(Command::Compare, boards.info, rules);
    let settings =
        Settings { threshold_percent: args.threshold.percent(), seconds: options.seconds, seed, blank, valgrind };
    let pool = Pool::new(&boards.dataset, rules);
    let runs = match (old.zip(new), entries) {
        (Some((old, new)), _) => settings.releases([&old, &new], &options.solvers, &pool)?,
        (None, entries) => settings.entries(entries.expect("what is not a release is an entry"), &pool)?,
    };
    let mut failed = [false; 2];
    for ((run, path), failed) in runs.iter().zip(&paths).zip(&mut failed) {
        if let Some(failure) = run.bench.iter().flat_map(|bench| &bench.series).find_map(|row| row.failure.as_ref()) {
            terminal::warn(format!("{}: {}: {}", path.display(), failure.status, failure.reason));
            *failed = true;
        }
    }
    ensure!(failed != [true; 2], "both programs failed, so there is nothing to compare");
    Ok(runs)
}
