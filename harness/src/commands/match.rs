//! The `match` command: plays games between two players and saves the run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use boardjudge_avr_bench::whole::Simulator;
use boardjudge_avr_bench::{Chip, arduino_core_version};
use boardjudge_reports::record::Command;
use boardjudge_solvers::Rules;

use crate::games::{Contender, Named, Openings, Schedule};
use crate::options::{Count, RunOptions, SandboxOption};
use boardjudge_base::provenance;
use boardjudge_base::temporary::Temporary;
use boardjudge_entry::names;
use boardjudge_store::results;

/// Play games between two chess programs, with firmware timed by its own cycles
///
/// If it is interrupted, the same command with the same --out plays only the games that are left.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge match player player --mcu atmega328p,atmega2560 --games 10
  boardjudge match mine.hex player --movetime 0.2 --out runs/mine
  boardjudge match player uci:stockfish --option-b UCI_LimitStrength=true --option-b UCI_Elo=1500")]
pub(super) struct Args {
    /// The built-in `player`, a sketch or its folder, an ELF, a .hex file, or uci:COMMAND, which runs unconfined
    a: Named,
    /// Its opponent, named in the same way
    b: Named,
    /// How many games: an even number, since each opening is played from both sides
    #[arg(long, value_name = "N", default_value = "20")]
    games: Count<100_000>,
    /// The time for each move, from 0.001 to 3600
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    movetime: Duration,
    /// How long a player may take to start, or to take in a position, off its clock [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    setup_time: Option<Duration>,
    /// Positions in FEN or EPD, or games in PGN that are played on from their ends [default: 50 common openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The chip of both players, or A's and B's with a comma between
    #[arg(long, value_name = "CHIPS", value_delimiter = ',', default_value = "atmega328p")]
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

fn option(text: &str) -> Result<(String, String), &'static str> {
    let both = text.split_once('=').filter(|_| !text.contains(char::is_control));
    both.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).ok_or("write it like UCI_Elo=1500")
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let Count(games) = args.games;
    ensure!(games.is_multiple_of(2), "each opening is played from both sides; give an even number of --games");
    ensure!(args.mcu.len() <= 2, "give --mcu one chip for both players, or two with a comma between");
    let openings = Openings::load(args.openings.as_deref(), games / 2)?;
    let folder = args.run.folder_or_next(Command::Match)?;

    let chips = [args.mcu[0], args.mcu[args.mcu.len() - 1]];
    let first = args.a.load(chips[0], args.sandbox)?;
    let second =
        if (&args.a, chips[0]) == (&args.b, chips[1]) { first.clone() } else { args.b.load(chips[1], args.sandbox)? };
    let simulator = Arc::new(Simulator::open()?);
    let choices = |named: &Named, side| [&named.names()[..], &[format!("{} ({side})", named.names()[0])]].concat();
    let names = names::distinct([choices(&args.a, 'A'), choices(&args.b, 'B')]);
    let contenders = [
        Contender::new(names[0].clone(), &args.a, first, &args.option_a, args.setup_time, &simulator)?,
        Contender::new(names[1].clone(), &args.b, second, &args.option_b, args.setup_time, &simulator)?,
    ];

    let schedule = Schedule { contenders: &contenders, openings: &openings, move_time: args.movetime };
    let played = schedule.play(&folder, args.jobs.map_or_else(provenance::cores, |Count(jobs)| jobs))?;
    let mut run = provenance::new_run(Command::Match, openings.info(), Rules::default());
    run.tools.insert("simavr".to_owned(), simulator.version());
    run.tools.extend(arduino_core_version().ok().map(|version| ("arduino-core-avr".to_owned(), version)));
    run.games = Some(played);
    results::print(&run, args.run.json)?;
    results::save(&run, &folder)
}
