//! A person, and a real UCI client, at the simulated chip.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, Piece};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{with_hex, words};
use crate::scratch::{BINARY, Ran, Scratch};

fn typed(scratch: &Scratch, command: &str, lines: &str) -> Ran {
    scratch.write("typed", lines);
    Ran::of(scratch.command(&words(command)).stdin(File::open(scratch.path("typed")).unwrap()))
}

#[test]
fn a_short_game_is_typed_in_san() {
    let ran = typed(&with_hex(), "play chess.hex", "level 0\r\nf3\r\ne5\nKe3\r\nlevel 2\r\ng4\rboard\r\nquit\rnew\r\n");
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let (boards, words): (Vec<&str>, Vec<&str>) =
        ran.stdout.lines().skip(1).partition(|line| &line[1..2] == " " && !line.contains("play"));
    let expected = "Level 0.\nYou play 1. f3\nBlack to move.\nYou play 1... e5\nWhite to move.\n\
                    Ke3 is neither a legal move nor a command. Try moves, or help.\nLevel 2.\n\
                    You play 2. g4\nBlack to move.\nI play 2... Qh4#\n0-1, checkmate.\n0-1, checkmate.";
    assert_eq!((words.join("\n").as_str(), boards.len()), (expected, 5 * 9));
}

#[test]
fn the_written_sketch_builds_in_the_sandbox_and_its_example_lights_the_squares_of_a_move() {
    let scratch = Scratch::new();
    scratch.ok(&["sketch", "board"]);
    scratch.write("board/board.ino", scratch.read("board/board.ino").replace("HAS_LEDS = false", "HAS_LEDS = true"));
    scratch.refused(&["sketch", "board", "--force"], &["board.ino", "edited"]);
    let ran = typed(&scratch, "play board --pins", "fen 7k/8/6K1/8/8/8/8/1R6 w - - 0 1\ngo\n");
    assert!(ran.stdout.contains("Rb8#"), "{ran:?}");
    let changes: Vec<&str> = ran.stderr.lines().filter_map(|line| Some(line.split_once(" s: ")?.1)).collect();
    // Pin 10 is rank 1, pin 3 is the b-file, and A3 is rank 8. After the move, White's rank is lit for the win.
    assert_eq!(changes[..4], ["PB2 is high", "PD3 is high", "PB2 is low", "PC3 is high"]);
    assert_eq!(changes[4..], ["PB2 is high", "PD3 is low", "PC3 is low"]);
}

#[test]
fn what_cannot_be_run_is_refused_with_the_cause() {
    let scratch = with_hex();
    scratch.write("typo.ino", "void setup() {}\nvoid loop() { blink(); }\n");
    scratch.refused(&["play", "typo.ino"], &["typo.ino:2", "blink"]);
    scratch.write("cut.hex", &scratch.read("chess.hex")[..1000]);
    scratch.refused(&["play", "cut.hex"], &["cut.hex", "line 23"]);
    scratch.refused(&["play", "absent"], &["absent", "sketch"]);
    scratch.refused(&["play", "chess.hex", "--mcu", "atmega168"], &["flash", "larger chip"]);
    scratch.write("halt.hex", ":02000000FFCF30\n:00000001FF\n");
    scratch.refused(&["play", "halt.hex"], &["stopped for good"]);
}

/// Random moves with no capture, and just enough by pawns to keep the game alive.
fn long_game(plies: usize) -> (Board, Vec<String>) {
    let (mut board, mut random, mut game) = (Board::default(), ChaCha8Rng::seed_from_u64(17), Vec::new());
    while game.len() < plies {
        let mut moves = Vec::new();
        board.generate_moves(|some| {
            moves.extend(some);
            false
        });
        moves.retain(|&one| {
            let (mut next, is_pawn) = (board.clone(), board.piece_on(one.from) == Some(Piece::Pawn));
            next.play(one);
            let is_quiet = next.occupied().len() == 32 && next.checkers().is_empty();
            is_quiet && is_pawn == (game.len() < 8 || board.halfmove_clock() >= 60)
        });
        let &chosen = moves.choose(&mut random).unwrap();
        game.push(display_uci_move(&board, chosen).to_string());
        board.play(chosen);
    }
    (board, game)
}

/// PolyGlot speaks UCI to the engine and XBoard's protocol to us. It sends the whole game before each move.
#[test]
fn polyglot_gets_legal_moves_late_in_a_game_that_is_longer_than_the_ram() {
    let (scratch, (mut board, game)) = (with_hex(), long_game(440));
    let mut client = Command::new("timeout")
        .args(["120", "/usr/games/polyglot", "-noini", "-ec", &format!("{BINARY} play --uci chess.hex")])
        .current_dir(scratch.path(""))
        .env("HOME", scratch.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = client.stdin.take().unwrap();
    let mut lines = BufReader::new(client.stdout.take().unwrap()).lines().map(Result::unwrap);
    writeln!(input, "xboard\nprotover 2").unwrap();
    assert!(lines.any(|line| line.contains("boardjudge player")), "install polyglot");
    let moves: String = game.iter().map(|one| format!("usermove {one}\n")).collect();
    writeln!(input, "new\neasy\nforce\n{moves}sd 2").unwrap();
    for _ in 0..2 {
        writeln!(input, "go").unwrap();
        let answer = lines.find_map(|line| Some(line.strip_prefix("move ")?.to_owned())).expect("it makes a move");
        board.try_play(parse_uci_move(&board, &answer).unwrap()).unwrap();
    }
    writeln!(input, "quit").unwrap();
    assert!(client.wait().unwrap().success());
}
