//! How fast one core simulates a game of `player` against itself, and how fast the player searches.
//!
//! Run it with `cargo bench -p boardjudge-avr-bench --bench whole`. It exits 1 below 40 MHz.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use boardjudge_avr_bench::game::{self, Opening, Player};
use boardjudge_avr_bench::whole::{self, HERTZ, Image, Simulator};
use boardjudge_avr_bench::{Chip, Direct, Error};

const LEAST_MEGAHERTZ: f64 = 40.0;

fn main() -> Result<ExitCode, Error> {
    let image = Image::build(&whole::player(), Chip::default(), &Direct)?.expect("the player builds");
    let player = Player::firmware(image, Arc::new(Simulator::open()?), Arc::new(Direct));
    let opening = Opening::built_in().next().expect("there are openings");
    let start = Instant::now();
    let game = game::play([&player, &player], &opening, Duration::from_secs(1)).map_err(|stop| stop.error)?;
    let wall = start.elapsed().as_secs_f64();

    // Only thinking is credited, and not the cycles in which a chip takes in the position.
    let seconds: f64 = game.usage.iter().map(|usage| usage.thinking.as_secs_f64()).sum();
    let nodes: u64 = game.usage.iter().map(|usage| usage.nodes).sum();
    let megahertz = seconds * HERTZ as f64 / wall / 1e6;
    println!(
        "{} plies, {megahertz:.1} MHz, {:.0} nodes a second on the chip",
        game.moves.len(),
        nodes as f64 / seconds
    );
    Ok(if megahertz < LEAST_MEGAHERTZ { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
