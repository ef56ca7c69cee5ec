//! The chess player, through its serial port.

use std::sync::Arc;
use std::time::Duration;

use boardjudge_avr_bench::Direct;
use boardjudge_avr_bench::game::{self, Opening, Player, Termination};
use boardjudge_avr_bench::whole::{Device, HERTZ};
use cozy_chess::util::{display_san_move, display_uci_move};
use cozy_chess::{Board, GameStatus};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{MEGA_PLAYER, SIMULATOR, UNO_PLAYER, say, start};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";

/// What it says to the last of some moves, when it makes none itself.
fn after(device: &mut Device, fen: &str, moves: &str) -> String {
    say(device, "level 0");
    assert_eq!(say(device, &format!("fen {fen}")).trim(), fen);
    moves.split(' ').map(|san| say(device, san)).last().unwrap()
}

#[test]
fn it_knows_each_way_that_a_game_ends() {
    let mut device = start(&UNO_PLAYER);
    let shuffle = "Kg8 Kb1 Kh8 Ka1";
    for (fen, moves, ending) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "You play 80. Ra8#\n1-0, checkmate.\n"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", "fifty-move rule.\n"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 98 80", "Ra2", "Ra2\n"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "stalemate.\n"),
        ("7k/8/8/8/8/8/r7/KN6 w - - 0 1", "Kxa2", "insufficient material.\n"),
        ("6bk/8/8/8/8/8/r7/KB6 w - - 0 1", "Ba2", "insufficient material.\n"),
        ("5b1k/8/8/8/8/8/r7/KB6 w - - 0 1", "Bxa2", "Bxa2\n"),
        ("7k/8/8/8/8/8/P7/K7 w - - 0 1", &format!("a4 {shuffle} {shuffle}"), "threefold repetition.\n"),
        // The first time, the pawn could have been taken en passant.
        ("7k/8/8/8/1p6/8/P7/K7 w - - 0 1", &format!("a4 {shuffle} {shuffle}"), "Ka1\n"),
        ("7k/8/8/8/8/8/P7/K7 w - - 0 1", &format!("a4 {shuffle} Kg8 a5 undo Kb1 Kh8 Ka1"), "threefold repetition.\n"),
    ] {
        let said = after(&mut device, fen, moves);
        assert!(said.ends_with(ending), "{fen} {moves}: {said}");
    }
}

#[test]
fn random_games_in_san_give_cozy_chess_s_positions_and_can_be_undone() {
    let (mut device, mut random) = (start(&UNO_PLAYER), ChaCha8Rng::seed_from_u64(17));
    say(&mut device, "level 0");
    for fen in [KIWIPETE, "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"] {
        say(&mut device, &format!("fen {fen}"));
        let mut boards: Vec<Board> = vec![fen.parse().unwrap()];
        while boards.len() < 60 && boards[boards.len() - 1].status() == GameStatus::Ongoing {
            let (mut board, mut moves) = (boards[boards.len() - 1].clone(), Vec::new());
            board.generate_moves(|some| {
                moves.extend(some);
                false
            });
            let chosen = moves[random.next_u32() as usize % moves.len()];
            let san = display_san_move(&board, chosen).to_string();
            assert!(say(&mut device, &san).contains(&format!(". {san}\n")), "{san} in {board}");
            board.play(chosen);
            assert_eq!(say(&mut device, "fen").trim(), board.to_string());
            boards.push(board);
        }
        for board in boards.iter().rev().skip(1).take(8) {
            say(&mut device, "undo");
            assert_eq!(say(&mut device, "fen").trim(), board.to_string());
        }
        assert!(say(&mut device, "undo").contains("no earlier move"));
    }
}

#[test]
fn a_mistake_is_explained_and_leaves_the_game_as_it_was() {
    let mut device = start(&UNO_PLAYER);
    after(&mut device, KIWIPETE, "0-0");
    let before = say(&mut device, "fen");
    for (line, words) in [
        ("Ke3", "neither a legal move"),
        (&"x".repeat(500), "neither a legal move"),
        ("fen 8/8/8 w", "not a FEN"),
        (&format!("fen {}", "8/".repeat(200)), "not a FEN"),
        ("fen kK6/8/8/8/8/8/8/8 w - - 0 1", "cannot arise"),
        ("level 12", "0 to 9"),
        ("perft 0", "1 to 6"),
    ] {
        assert!(say(&mut device, line).contains(words), "{line}");
        assert_eq!(say(&mut device, "fen"), before);
    }
    say(&mut device, "undo");
    assert!(say(&mut device, "perft 3").starts_with("97862 paths"));
}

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
