use anyhow::{Result, ensure};
use boardjudge_reports::record::{Command, Status};

use crate::avr;
use crate::contest::{StarterContest, live_demo};
use crate::course::roll::ORGANISER;
use crate::input::{DEFAULT_SEED, DatasetOptions};
use crate::options::{RulesOption, RunOptions, ScoringOption};
use crate::serve::{Listen, Server};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_sandbox::Sandbox;
use boardjudge_store::output::RunFolder;
use boardjudge_store::results;

/// The four methods, then four mistakes that entries really make.
const PACE_SETTERS: [&str; 8] =
    ["reference", "scalar", "table", "simd", "back-rank-pawns", "bishop-parity", "wrapping-knights", "never-check"];

const SPEED_ROUND_SECONDS: f64 = 5.0;

/// Judge a sample contest among the built-in solvers and the starters, and measure the AVR firmware
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge demo --out runs/first\n  boardjudge demo --serve")]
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
    /// Serve a live contest instead, with a link to hand in from and the organiser's
    #[arg(long, conflicts_with_all = ["dataset", "seed", "json", "force"])]
    serve: bool,
    /// The address and the port to serve it on
    #[arg(long, value_name = "ADDRESS", default_value = Listen::USUAL, requires = "serve")]
    listen: Listen,
}

pub(super) fn run(args: Args) -> Result<()> {
    if args.serve {
        return serve(&args);
    }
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

/// Unlike `serve`, it prints the links, since the contest is a throwaway.
fn serve(args: &Args) -> Result<()> {
    let ready = Server::prepare(&args.listen)?;
    let folder = match &args.run.out {
        Some(path) => {
            let is_free = path.read_dir().map_or(true, |mut files| files.next().is_none());
            ensure!(is_free, "{0} is not empty; choose another --out, or run `boardjudge serve {0}`", path.display());
            RunFolder::claim(path, false)?
        }
        None => RunFolder::next("live")?,
    };
    live_demo::make(&folder, args.rules.rules, args.scoring.scoring)?;
    let contest = folder.path().to_owned();
    drop(folder);
    let server = Server::open(&contest, ready, None)?;
    let link = |id| server.link_of(id).unwrap_or_default();
    terminal::print(format!(
        "{address}\n\n\
         Hand in as an entrant:  {entrant}\n\
         Watch as the organiser: {organiser}\n\n\
         For a first upload, take {starter}, and make it faster.\n\
         Stop with Ctrl-C. The contest stays in {contest}, for `boardjudge judge` and `boardjudge serve`.\n",
        address = server.address(),
        entrant = link(live_demo::NEWCOMER),
        organiser = link(ORGANISER),
        starter = contest.join("kit/starters/starter-c.c").display(),
        contest = contest.display(),
    ))?;
    server.run()
}
