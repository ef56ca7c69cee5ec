//! The `sketch` command: writes the chess player as an Arduino sketch, with its `.hex` file.

use std::path::PathBuf;

use anyhow::{Context, Result};
use boardjudge_avr_bench::whole::player_files;
use boardjudge_avr_bench::{Chip, Libraries};
use boardjudge_reports::units;

use crate::games::Named;
use crate::options::SandboxOption;
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_store::output::RunFolder;

/// Write the chess player as a sketch for the Arduino IDE, with a .hex file that is ready to flash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge sketch chess --mcu atmega2560")]
pub(super) struct Args {
    /// The folder to write. The sketch takes its name
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The chip of the .hex file: atmega328p for an Uno or a Nano, and atmega2560 for a Mega
    #[arg(long, value_name = "CHIP", default_value_t)]
    mcu: Chip,
    /// Replace the sketch's files if they are there already, and have not been edited
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let folder = RunFolder::claim(&args.folder, args.force)?;
    let name = boardjudge_entry::names::of_path(folder.path());
    let (files, hex) = (player_files(&name), format!("{name}.hex"));
    let names = files.iter().map(|(path, _)| path.to_string_lossy()).chain([hex.as_str().into()]);
    folder.reserve(names.map(|name| glob::Pattern::escape(&name)))?;
    let loaded = Named::BuiltIn.load(args.mcu, &Libraries::default(), SandboxOption { no_sandbox: true })?;
    let image = loaded.context("the built-in player is firmware")?.image;
    files.iter().try_for_each(|(path, text)| folder.hold(&path.to_string_lossy(), text))?;
    folder.hold(&hex, image.hex())?;
    folder.publish(None, |_| false)?;
    terminal::note(format!(
        "open {0}/{name}.ino in the Arduino IDE, or flash {0}/{hex}, which has {1} for the {2}",
        folder.path().display(),
        units::counted(image.flash().len() as u64, "byte"),
        args.mcu
    ));
    Ok(())
}
