//! The sources of the built-in chess player, embedded in the library.

use std::path::PathBuf;

use crate::firmware::Origin;
use crate::sketch::Sketch;
use crate::{Firmware, chess};

macro_rules! sources {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../firmware/player/", $name))),)*]
    };
}

const MAIN: &str = include_str!("../../firmware/player/player.ino");

const OWN: &[(&str, &str)] = sources! {
    "leds.h" "src/attack_map.c" "src/attack_map.h" "src/capacity.h" "src/captures.c" "src/captures.h" "src/console.c"
    "src/evaluate.c" "src/evaluate.h" "src/game.c" "src/game.h" "src/hooks.c" "src/hooks.h" "src/notation.c"
    "src/notation.h" "src/ordering.c" "src/ordering.h" "src/pawns.c" "src/pawns.h" "src/player.h" "src/position.c"
    "src/position.h" "src/ram.c" "src/ram.h" "src/search.c" "src/search.h" "src/table.c" "src/table.h" "src/terms.c"
    "src/terms.h" "src/text.c" "src/text.h" "src/thinking.c" "src/thinking.h" "src/uci.c" "src/uci.h" "src/weights.c"
    "src/weights.h"
};

/// The engine's workloads, and their ordering of moves, which the player does not use.
const LEFT_OUT: [&str; 4] = ["mate.c", "order.c", "order.h", "perft.c"];

/// The path and text of each file of the player's sketch. The Arduino IDE needs `name` to be that of its folder.
pub fn player_files(name: &str) -> Vec<(PathBuf, &'static str)> {
    let engine = chess::SOURCES.iter().filter(|(name, _)| !LEFT_OUT.contains(name));
    let mut files = vec![(format!("{name}.ino").into(), MAIN)];
    files.extend(OWN.iter().map(|&(name, text)| (name.into(), text)));
    files.extend(engine.map(|&(name, text)| (format!("src/{name}").into(), text)));
    files
}

/// The built-in chess player.
pub fn player() -> Firmware {
    let files = player_files("player").into_iter().map(|(name, text)| (name, text.into())).collect();
    Firmware(Origin::Sketch(Sketch::new(files, "player.ino".into())))
}
