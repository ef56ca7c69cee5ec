//! The `play` command: joins the terminal, or a UCI client, to a simulated chip.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use boardjudge_avr_bench::Chip;
use boardjudge_avr_bench::whole::Simulator;

use crate::games::{Console, Loaded, Named};
use crate::options::{LibrariesOption, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;

/// Play chess against a simulated Arduino, or talk to any sketch over its serial port
///
/// Type `pgn` to see the game so far. End with `quit` or Ctrl-D.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge play --pgn games.pgn
  boardjudge play --uci --mcu atmega2560
  boardjudge play Blink/Blink.ino --pins")]
pub(super) struct Args {
    /// The built-in `player`, a sketch or its folder, an ELF, or a .hex file
    #[arg(default_value = "player")]
    player: Named,
    /// Act as a UCI engine, for a chess GUI
    #[arg(long)]
    uci: bool,
    /// The chip: atmega328p is an Uno's, and atmega2560 a Mega's
    #[arg(long, value_name = "CHIP", default_value_t)]
    mcu: Chip,
    /// Report each change of an output pin, with its time
    #[arg(long)]
    pins: bool,
    /// At the end, write the games against the player to this file
    #[arg(long, value_name = "FILE", conflicts_with = "uci")]
    pgn: Option<PathBuf>,
    /// Replace that file if it is there already
    #[arg(long, requires = "pgn")]
    force: bool,
    #[command(flatten)]
    libraries: LibrariesOption,
    #[command(flatten)]
    sandbox: SandboxOption,
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    args.libraries.check(args.player.is_own_sketch())?;
    let file = args.pgn.map(|path| OutputFile::create(&path, args.force)).transpose()?;
    let loaded = args.player.load(args.mcu, &args.libraries.open()?, args.sandbox)?;
    let Loaded { image, launcher } =
        loaded.context("an engine on the host needs no simulator; run its command itself")?;
    let mut console = Console::new(Simulator::open()?.power_on(&image, launcher, args.pins)?, args.uci);
    let outcome = console.run();
    match (file, console.pgn()) {
        (None, _) => {}
        (Some(_), games) if games.is_empty() => terminal::warn("no move was played, so no PGN file is written"),
        (Some(mut file), games) => {
            file.write_all(games.as_bytes())?;
            file.commit()?;
        }
    }
    outcome
}
