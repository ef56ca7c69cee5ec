//! The chess player, as a person meets it at its serial port.

use std::collections::BTreeSet;

use boardjudge_avr_bench::whole::Device;
use cozy_chess::util::display_san_move;
use cozy_chess::{Board, GameStatus};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::player::KIWIPETE;
use super::{UNO_PLAYER, say, start};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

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
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "1-0, checkmate.\n"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", "fifty-move rule.\n"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 98 80", "Ra2", "Black to move.\n"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "stalemate.\n"),
        ("7k/8/8/8/8/8/r7/KN6 w - - 0 1", "Kxa2", "insufficient material.\n"),
        ("6bk/8/8/8/8/8/r7/KB6 w - - 0 1", "Ba2", "insufficient material.\n"),
        ("5b1k/8/8/8/8/8/r7/KB6 w - - 0 1", "Bxa2", "Black to move.\n"),
        ("7k/8/8/8/8/8/P7/K7 w - - 0 1", &format!("a4 {shuffle} {shuffle}"), "threefold repetition.\n"),
        // The first time, the pawn could have been taken en passant.
        ("7k/8/8/8/1p6/8/P7/K7 w - - 0 1", &format!("a4 {shuffle} {shuffle}"), "Black to move.\n"),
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
fn pieces_that_change_places_repeat_a_position_only_if_they_are_twins() {
    let mut device = start(&UNO_PLAYER);
    let swap = "a1a2 Kg8 b1a1 Kh8 a2b2 Kg8 b2b1 Kh8";
    let is_drawn = |device: &mut Device, rank: &str, swaps: usize| {
        let fen = format!("7k/5ppp/8/8/8/8/8/{rank} w - - 0 1");
        after(device, &fen, &vec![swap; swaps].join(" ")).ends_with("threefold repetition.\n")
    };
    assert!(is_drawn(&mut device, "RR5K", 2));
    assert!(!is_drawn(&mut device, "QR5K", 2) && !is_drawn(&mut device, "QR5K", 3));
    assert!(is_drawn(&mut device, "QR5K", 4));

    // The first time, White could still castle.
    let shuffle = "Rh2 Kd8 Rh1 Ke8";
    let said = after(&mut device, "4k3/8/8/8/8/8/8/4K2R w K - 0 1", &format!("{shuffle} {shuffle}"));
    assert!(said.ends_with("White to move.\n"), "{said}");
}

#[test]
fn a_move_is_understood_in_any_form_that_has_one_meaning() {
    let mut device = start(&UNO_PLAYER);
    let both = "4k3/P7/8/8/2p5/1P6/8/RN2KB1R w K - 0 1";
    let bishop = "4k3/8/8/8/2p5/8/8/4KB2 w - - 0 1";
    let pawn = "4k3/8/8/8/2p5/1P6/8/4K3 w - - 0 1";
    let knights = "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1";
    say(&mut device, "LEVEL 0");
    for (fen, typed, expected) in [
        (START, "nf3", "You play 1. Nf3"),
        (START, "E2E4", "You play 1. e4"),
        (START, "e2 e4", "You play 1. e4"),
        (START, "d2-d4", "You play 1. d4"),
        (START, "B4", "You play 1. b4"),
        (START, "b1c3", "You play 1. Nc3"),
        (START, "Ng1-f3!", "You play 1. Nf3"),
        (START, "f3", "You play 1. f3"),
        (START, "e4 e5", "e4e5 is neither a legal move nor a command. Try moves, or help."),
        (both, "bxc4", "You play 1. bxc4"),
        (both, "Bxc4", "You play 1. Bxc4"),
        (both, "BXC4", "BXC4 could be: Bxc4 bxc4"),
        (bishop, "bc4", "You play 1. Bxc4"),
        (pawn, "Bc4", "Bc4 is neither a legal move nor a command. Try moves, or help."),
        (KIWIPETE, "o-o", "You play 1. O-O"),
        (KIWIPETE, "e1 g1", "You play 1. O-O"),
        (both, "a8=n", "You play 1. a8=N"),
        (both, "A7A8B", "You play 1. a8=B"),
        (both, "a8", "a8 could be: a8=Q+ a8=N a8=R+ a8=B"),
        (knights, "nd2", "nd2 could be: Nfd2 Nbd2"),
        (knights, "nbd2", "You play 1. Nbd2"),
    ] {
        say(&mut device, &format!("fen {fen}"));
        assert_eq!(say(&mut device, typed).lines().next(), Some(expected));
    }
}

#[test]
fn the_board_follows_each_move_and_can_be_turned_round() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "level 1");
    let said = say(&mut device, "e4");
    assert!(said.contains("4 . . . . P . . .\n") && said.matches("  a b c d e f g h\n").count() == 2, "{said}");
    let said = say(&mut device, "flip");
    assert!(
        said.starts_with("1 R N B K Q B N R\n2 P P P . P P P P\n") && said.contains("  h g f e d c b a\n"),
        "{said}"
    );
    assert!(say(&mut device, "flip").starts_with("8 r "));
}

#[test]
fn a_hint_plays_nothing_and_a_resignation_or_a_mate_can_be_undone() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "fen 7k/8/5K2/8/8/8/8/1R6 w - - 0 1");
    assert!(say(&mut device, "Kg6").contains("I play 1... Kg8"));
    let before = say(&mut device, "fen");
    assert_eq!(say(&mut device, "hint"), "Try 2. Rb8#\n");
    for line in ["resign", "Rb8", "go", "hint"] {
        assert_eq!(say(&mut device, line), "0-1, resignation.\n");
    }
    assert!(say(&mut device, "undo").ends_with("White to move.\n"));
    assert!(say(&mut device, "Rb8").ends_with("1-0, checkmate.\n"));
    assert!(say(&mut device, "undo").starts_with("Taken back: 2. Rb8#\n8"));
    assert_eq!(say(&mut device, "fen"), before);
    assert!(say(&mut device, "undo").starts_with("Taken back: 1... Kg8\nTaken back: 1. Kg6\n8"));
}

#[test]
fn games_with_a_person_vary_and_games_with_a_program_do_not() {
    let mut device = start(&UNO_PLAYER);
    say(&mut device, "level 3");
    let mut first_moves = |start: &str, go: &str, answer: &str| {
        let answers = (0..24).map(|_| {
            say(&mut device, start);
            say(&mut device, go).lines().find(|line| line.starts_with(answer)).unwrap().to_owned()
        });
        answers.collect::<BTreeSet<_>>().len()
    };
    assert!(first_moves("new", "go", "I play") >= 4);
    assert_eq!(first_moves("ucinewgame", "go depth 3", "bestmove"), 1);
}
