//! The chess player as an engine, and as a part of someone's own sketch.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use boardjudge_avr_bench::game::{self, Opening, Player, Termination};
use boardjudge_avr_bench::whole::{HERTZ, player_files};
use boardjudge_avr_bench::{Chip, Direct, Firmware};
use cozy_chess::Board;
use cozy_chess::util::display_uci_move;
use tempfile::TempDir;

use super::{MEGA_PLAYER, SIMULATOR, UNO_PLAYER, build, say, start};

pub(super) const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";

#[test]
fn it_fits_a_nano_and_its_stack_keeps_the_margin_that_it_reports() {
    assert!(UNO_PLAYER.flash().len() <= 30_720);
    for (image, ram) in [(&*UNO_PLAYER, 2048), (&*MEGA_PLAYER, 8192)] {
        let mut device = start(image);
        let crowd = "qqqqkqqq/q6q/8/8/8/8/Q6Q/QQQQKQQQ w - - 0 1";
        for fen in [KIWIPETE, MOST_MOVES, crowd, "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"] {
            say(&mut device, &format!("position fen {fen}"));
            let said = say(&mut device, "go movetime 1500");
            let (board, mut is_legal) = (fen.parse::<Board>().unwrap(), false);
            board.generate_moves(|some| {
                is_legal |= some
                    .into_iter()
                    .any(|one| said.ends_with(&format!("bestmove {}\n", display_uci_move(&board, one))));
                false
            });
            assert!(is_legal, "{fen}: {said}");
        }
        let report = say(&mut device, "ram");
        let numbers: Vec<u32> = report.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect();
        let [total, variables, stack, unused] = numbers[..] else { panic!("{report}") };
        assert_eq!([total, variables, variables + stack + unused], [ram, device.static_ram_bytes(), ram]);
        assert!(stack.abs_diff(device.stack_bytes()) <= 4 && unused >= 32, "{report} {}", device.stack_bytes());
        assert!(variables > ram / 2, "{report}");
    }
}

#[test]
fn it_answers_isready_while_it_thinks_and_stops_when_told() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "position startpos");
    device.send(b"go infinite\r\nisready\r\n");
    let (mut said, end) = (Vec::new(), device.cycle() + HERTZ / 2);
    while device.cycle() < end {
        said.extend(device.run(end - device.cycle()).unwrap().output);
    }
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains("readyok") && !said.contains("bestmove"), "{said}");
    assert!(say(&mut device, "stop").contains("bestmove"));

    let start = device.cycle();
    assert!(say(&mut device, "go wtime 6000 btime 900000").contains("bestmove"));
    assert!((HERTZ / 10..HERTZ / 3).contains(&(device.cycle() - start)));
    assert!(say(&mut device, "position startpos moves e2e5").contains("illegal move"));
    assert_eq!(say(&mut device, "go depth 1"), "bestmove 0000\n");
}

#[test]
fn it_finds_a_mate_in_two_and_mates_with_a_rook() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    let said = say(&mut device, "go depth 5");
    assert!(said.contains("score mate 2") && said.ends_with("bestmove a1a6\n"), "{said}");

    let player = Player::firmware(UNO_PLAYER.clone(), SIMULATOR.clone(), Arc::new(Direct));
    let opening = Opening::from_fen("8/8/8/3k4/8/8/8/R3K3 w - - 0 1").unwrap();
    let game = game::play([&player; 2], &opening, Duration::from_millis(300)).unwrap();
    assert_eq!((game.termination, game.loser), (Termination::Checkmate, Some(1)));
}

#[test]
fn searchmoves_limits_its_choice() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "position fen 7k/8/6K1/8/8/8/8/1R6 w - - 0 1");
    for (go, expected) in [
        ("go depth 2 searchmoves b1b2", "b1b2"),
        ("go searchmoves g6f6 g6f6 b1b8 b1b2 depth 2", "b1b8"),
        ("go searchmoves a1a8 b1b3 movetime 100", "b1b3"),
        ("go searchmoves a1a8 depth 2", "0000"),
        ("go depth 2", "b1b8"),
    ] {
        let said = say(&mut device, go);
        assert!(said.ends_with(&format!("bestmove {expected}\n")), "{go}: {said}");
    }
}

/// The player's files, in a folder named `chess`.
fn written_sketch() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("chess/src")).unwrap();
    for (name, text) in player_files("chess") {
        fs::write(folder.path().join("chess").join(name), text).unwrap();
    }
    folder
}

fn last_depth(said: &str) -> u32 {
    said.rsplit("info depth ").next().unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn with_wire_it_fits_an_uno_finds_a_mate_in_three_and_claims_no_depth_beyond_its_ram() {
    let folder = written_sketch();
    let main = folder.path().join("chess/chess.ino");
    let uses_wire = "  Wire.begin();
  if (Serial.available()) {
    Wire.beginTransmission(0x27);
    Wire.write(1);
    Wire.endTransmission();
  }
  player_begin();";
    let text = fs::read_to_string(&main).unwrap().replace("  player_begin();", uses_wire);
    fs::write(&main, format!("#include <Wire.h>\n{text}")).unwrap();
    let image = build(&Firmware::open_whole(&main).unwrap(), Chip::Atmega328p);
    assert!(image.flash().len() <= 32_256);

    let (mut device, mut stock) = (start(&image), start(&UNO_PLAYER));
    assert!(device.static_ram_bytes() > stock.static_ram_bytes() + 200);
    say(&mut device, "position fen r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1");
    let said = say(&mut device, "go movetime 4000");
    assert!(said.contains("score mate 3") && said.ends_with("bestmove f6a6\n"), "{said}");

    // With so few moves, only the RAM limits the depth.
    let [cramped, roomy] = [&mut device, &mut stock].map(|device| {
        say(device, "position fen k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 0 1");
        last_depth(&say(device, "go depth 11"))
    });
    assert!((5..11).contains(&cramped) && roomy == 11, "{cramped} and {roomy}");
}

const HOOKS: &str = r#"
#include <stdio.h>
#include "player.h"
static void show(const char *hook, const struct played_move *m) {
    printf("@%s %s %c %d-%d own %d takes %c on %d rook %d-%d becomes %c\n", hook, m->san, m->piece, m->from, m->to,
           m->is_own, m->victim ? m->victim : '-', m->captured, m->rook_from, m->rook_to, m->promotion ? m->promotion : '-');
}
void player_moved(const struct played_move *move) { show("moved", move); }
void player_undid(const struct played_move *move) { show("undid", move); }
void player_new_game(void) { printf("@new, with %c on a1\n", player_piece_at(0)); }
void player_game_over(enum result result, enum ending reason) {
    printf("@over: %s by %s\n", result == WHITE_WINS ? "White" : result == BLACK_WINS ? "Black" : "nobody",
           reason == CHECKMATE ? "mate" : reason == RESIGNATION ? "resignation" : "a draw");
}
"#;

/// Builds the player for the host with hooks that print, and gives what it says to some lines.
fn on_host(lines: &str) -> String {
    let folder = written_sketch();
    let [hooks, typed, program] = ["hooks.c", "typed", "player"].map(|name| folder.path().join(name));
    fs::write(&hooks, HOOKS).unwrap();
    fs::write(&typed, lines).unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/host-player.sh");
    let mut build = Command::new(script);
    build.args([&folder.path().join("chess"), &program, &hooks]);
    assert!(
        build.args(["-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]).status().unwrap().success()
    );
    let output = Command::new(program).stdin(File::open(typed).unwrap()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().replace('\r', "")
}

#[test]
fn the_hooks_tell_a_robot_all_that_it_needs_and_the_host_build_searches_as_the_chip_does() {
    let game = "level 0\nfen r3k3/1P6/8/3pP3/8/8/8/B3K2R w Kq d6 0 1\nexd6\nRa7\nO-O\nundo\nundo\nundo\nbxa8=N\n\
                resign\nresign\nfen 6rk/6pp/8/6N1/8/8/8/K7 w - - 0 1\ngo\nboard\n";
    let search = [&format!("position fen {KIWIPETE}"), "go depth 3"];
    let said = on_host(&format!("{game}ucinewgame\n{}\n", search.join("\n")));
    let calls: Vec<&str> = said.lines().filter_map(|line| line.strip_prefix('@')).collect();
    let expected = [
        "new, with R on a1",
        "new, with B on a1",
        "moved exd6 P 36-43 own 0 takes p on 35 rook 64-64 becomes -",
        "moved Ra7 r 56-48 own 0 takes - on 64 rook 64-64 becomes -",
        "moved O-O K 4-6 own 0 takes - on 64 rook 7-5 becomes -",
        "undid O-O K 4-6 own 0 takes - on 64 rook 7-5 becomes -",
        "undid Ra7 r 56-48 own 0 takes - on 64 rook 64-64 becomes -",
        "undid exd6 P 36-43 own 0 takes p on 35 rook 64-64 becomes -",
        "moved bxa8=N P 49-56 own 0 takes r on 56 rook 64-64 becomes N",
        "over: White by resignation",
        "new, with K on a1",
        "moved Nf7# N 38-53 own 1 takes - on 64 rook 64-64 becomes -",
        "over: White by mate",
        "new, with R on a1",
    ];
    assert_eq!(calls[..calls.len() - 1], expected);

    // The chip draws its attack map in assembly, and has a 16-bit int.
    let mut device = start(&UNO_PLAYER);
    let on_chip = search.map(|line| say(&mut device, line)).concat();
    let findings = |said: &str| said.rsplit("info depth ").next().unwrap().split(" time").next().unwrap().to_owned();
    assert_eq!(findings(&said), findings(&on_chip));
}
