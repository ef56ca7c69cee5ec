use anyhow::Result;
use boardjudge_reports::record::{Command, Status};

use crate::avr;
use crate::contest::StarterContest;
use crate::input::{DEFAULT_SEED, DatasetOptions};
use crate::options::{RulesOption, RunOptions, ScoringOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_sandbox::Sandbox;
use boardjudge_store::results;

/// The four methods, then four mistakes that entries really make.
const PACE_SETTERS: [&str; 8] =
    ["reference", "scalar", "table", "simd", "back-rank-pawns", "bishop-parity", "wrapping-knights", "never-check"];

const SPEED_ROUND_SECONDS: f64 = 5.0;

/// Judge a sample contest among the built-in solvers and the starters, and measure the AVR firmware
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge demo --out runs/first")]
pub(super) struct Args {
    #[command(flatten)]
    dataset: DatasetOptions,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    scoring: ScoringOption,
    /// The seed of the boards and of the running order
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let rules = args.rules.rules;
    let folder = args.run.folder_or_next(Command::Demo)?;
    let boards = args.dataset.load_or_generate(rules, args.seed)?;

    let mut left_out = Vec::new();
    let sandbox = Sandbox::confined().unwrap_or_else(|error| {
        left_out.push(format!("the demo's own programs ran unconfined, but `judge` needs a sandbox; {error:#}"));
        Sandbox::unconfined()
    });
    let mut starters = StarterContest::new(args.seed, rules, args.scoring.scoring)?;
    let settings = &mut starters.settings;
    settings.title = "boardjudge demo".to_owned();
    settings.secret = false;
    // The functions are then timed on these boards, and not on further ones from the usual recipe.
    settings.dataset.clone_from(&args.dataset.dataset);
    settings.pace_setters = PACE_SETTERS.map(str::to_owned).into();
    settings.speed.budget_seconds = Some(SPEED_ROUND_SECONDS);
    let mut run = starters.judge(sandbox, &boards, Some(&folder))?;
    run.command = Command::Demo;
    if let Some(contest) = &mut run.contest {
        let unavailable = contest.entries.extract_if(.., |entry| entry.status == Status::Unavailable);
        left_out.extend(unavailable.map(|entry| format!("{} is left out. {}", entry.name, entry.reason)));
    }
    left_out.extend(avr::measure_built_in(&mut run, &boards.dataset, &boards.dataset.key(rules))?);

    results::print(&run, args.run.json)?;
    left_out.iter().for_each(terminal::note);
    results::store_boards(&folder, &boards.dataset)?;
    results::save(&run, &folder)
}
