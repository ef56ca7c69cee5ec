//! What `play` itself adds to the firmware's words.

use std::fs::File;

use super::{with_hex, words};
use crate::scratch::{Ran, Scratch};

#[test]
fn the_game_is_shown_and_saved_as_pgn() {
    let scratch = with_hex();
    scratch.write("typed", "level 0\ne4\nnew\nf3\ne5\nfen\nlevel 2\ng2g4\npgn\n");
    let command = words("play chess.hex --pgn games.pgn");
    let ran = Ran::of(scratch.command(&command).stdin(File::open(scratch.path("typed")).unwrap()));
    assert!(ran.stdout.contains("[Termination \"normal\"]\n\n1. f3 e5 2. g4 Qh4# {checkmate} 0-1\n"), "{ran:?}");
    scratch.ok(&["convert", "games.pgn", "boards.txt"]);
    assert_eq!(scratch.read("boards.txt").lines().count(), 1 + 4);
    scratch.refused(&command, &["games.pgn already exists"]);
}

#[test]
fn a_sleeping_sketch_is_heard_after_the_last_line_until_it_needs_what_is_not_simulated() {
    let scratch = Scratch::new();
    let sketch = "#include <avr/sleep.h>\nvoid loop() {}\nvoid setup() {\nSerial.begin(9600);\n\
                  while (millis() < 3000) sleep_mode();\nSerial.println(\"awake\");\nSerial.flush();\nASSR = _BV(AS2);\n}\n";
    scratch.write("late.ino", sketch);
    let ran = scratch.run(&["play", "late.ino"]);
    assert_eq!((ran.code, &*ran.stdout), (Some(2), "awake\n"), "{ran:?}");
    assert!(ran.stderr.contains("not simulated: the asynchronous clock of timer 2"), "{ran:?}");
}
