//! Chess against whole firmware: `players` opens what the user named, `console` joins it to the terminal, where
//! `scoresheet` follows the game, and `schedule` plays the games of a match from its `openings`.

mod console;
mod engine_files;
mod openings;
mod players;
mod schedule;
mod scoresheet;

pub(crate) use console::Console;
pub(crate) use openings::{MOST_GAMES, Openings};
pub(crate) use players::{Contender, Loaded, Named};
pub(crate) use schedule::Schedule;
