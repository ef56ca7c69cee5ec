//! The `match` command: plays games between two players and saves the run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use boardjudge_avr_bench::whole::Simulator;
use boardjudge_avr_bench::{Chip, arduino_core_version};
use boardjudge_reports::analysis::Accepted;
use boardjudge_reports::record::Command;
use boardjudge_reports::record::games::Hypotheses;
use boardjudge_solvers::Rules;

use super::Outcome;
use crate::games::{Contender, MOST_GAMES, Named, Openings, Schedule};
use crate::options::{Count, LibrariesOption, RunOptions, SandboxOption};
use boardjudge_base::provenance;
use boardjudge_base::temporary::Temporary;
use boardjudge_entry::names;
use boardjudge_store::results;

const USUAL_GAMES: usize = 20;

/// Play games between two chess programs, with firmware timed by its own cycles
///
/// If it is interrupted, the same command with the same --out plays only the games that are left.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge match player player --mcu atmega328p,atmega2560 --games 10
  boardjudge match mine.hex player --movetime 0.2 --out runs/mine
  boardjudge match new.hex old.hex --movetime 0.1 --sprt 0,20
  boardjudge match player uci:stockfish --option-b UCI_LimitStrength=true --option-b UCI_Elo=1500")]
pub(super) struct Args {
    /// The built-in `player`, a sketch or its folder, an ELF, a .hex file, or uci:COMMAND, which runs unconfined
    a: Named,
    /// Its opponent, named in the same way
    b: Named,
    /// How many games: an even number, since each opening is played from both sides [default: 20; with --sprt, two for
    /// each opening]
    #[arg(long, value_name = "N")]
    games: Option<Count<MOST_GAMES>>,
    /// Stop once a sequential test decides whether A is ELO0 or ELO1 above B. Exit 0: ELO1; 1: ELO0; 3: undecided
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true)]
    sprt: Option<Hypotheses>,
    /// The time for each move, from 0.001 to 3600
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    movetime: Duration,
    /// How long a player may take to start, or to take in a position, off its clock [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    setup_time: Option<Duration>,
    /// Positions in FEN or EPD, or games in PGN that are played on from their ends [default: 2000 built in]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start from this opening, to test with others than those that you tuned with
    #[arg(long, value_name = "N", default_value = "1")]
    first_opening: Count<1_000_000>,
    /// The chip of both players, or A's and B's with a comma between [default: atmega328p]
    #[arg(long, value_name = "CHIPS", value_delimiter = ',')]
    mcu: Vec<Chip>,
    /// A UCI option of A; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option_a: Vec<(String, String)>,
    /// A UCI option of B
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option_b: Vec<(String, String)>,
    /// How many games to play at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<Count<1024>>,
    #[command(flatten)]
    libraries: LibrariesOption,
    #[command(flatten)]
    sandbox: SandboxOption,
    #[command(flatten)]
    run: RunOptions,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds
        .map(|seconds: f64| Duration::from_millis((seconds * 1000.0).round() as u64))
        .ok_or("give 0.001 to 3600 seconds")
}

fn hypotheses(text: &str) -> Result<Hypotheses, &'static str> {
    let elo = |text: &str| text.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 1000.0);
    match text.split_once(',').map(|(first, second)| (elo(first), elo(second))) {
        Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Hypotheses { elo0, elo1 }),
        _ => Err("give two Elo differences from -1000 to 1000, the lower first, as in 0,20"),
    }
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let both = text.split_once('=').filter(|_| !text.contains(char::is_control));
    both.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).ok_or("write it like UCI_Elo=1500")
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let games = args.games.map(|Count(games)| games).or(args.sprt.is_none().then_some(USUAL_GAMES));
    ensure!(
        games.is_none_or(|games| games.is_multiple_of(2)),
        "each opening is played from both sides; give an even number of --games"
    );
    ensure!(args.mcu.len() <= 2, "give --mcu one chip for both players, or two with a comma between");
    let has_firmware = [&args.a, &args.b].iter().any(|named| !matches!(named, Named::Host(_)));
    ensure!(has_firmware || args.mcu.is_empty(), "--mcu has no effect on two engines on the host; leave it out");
    args.libraries.check(args.a.is_own_sketch() || args.b.is_own_sketch())?;
    let libraries = args.libraries.open()?;
    let openings = Openings::load(args.openings.as_deref(), args.first_opening.0 - 1, games.map(|games| games / 2))?;
    let folder = args.run.folder_or_next(Command::Match)?;

    let chips = [args.mcu.first(), args.mcu.last()].map(|chip| chip.copied().unwrap_or_default());
    let first = args.a.load(chips[0], &libraries, args.sandbox)?;
    let is_same = (&args.a, chips[0]) == (&args.b, chips[1]);
    let second = if is_same { first.clone() } else { args.b.load(chips[1], &libraries, args.sandbox)? };
    let simulator = Arc::new(Simulator::open()?);
    let choices = |named: &Named, side| [&named.names()[..], &[format!("{} ({side})", named.names()[0])]].concat();
    let names = names::distinct([choices(&args.a, 'A'), choices(&args.b, 'B')]);
    let contenders = [
        Contender::new(names[0].clone(), &args.a, first, &args.option_a, args.setup_time, &simulator)?,
        Contender::new(names[1].clone(), &args.b, second, &args.option_b, args.setup_time, &simulator)?,
    ];

    let schedule =
        Schedule { contenders: &contenders, openings: &openings, move_time: args.movetime, hypotheses: args.sprt };
    let played = schedule.play(&folder, args.jobs.map_or_else(provenance::cores, |Count(jobs)| jobs))?;
    let outcome = played.sprt().map_or(Outcome::Done, |test| match test.accepted() {
        Some(Accepted::H1) => Outcome::Done,
        Some(Accepted::H0) => Outcome::GateFailed,
        None => Outcome::Undecided,
    });
    let mut run = provenance::new_run(Command::Match, openings.info(played.games.len()), Rules::default());
    run.tools.insert("simavr".to_owned(), simulator.version());
    run.tools.extend(arduino_core_version().ok().map(|version| ("arduino-core-avr".to_owned(), version)));
    run.games = Some(played);
    results::print(&run, args.run.json)?;
    results::save(&run, &folder)?;
    Ok(outcome)
}
