use boardjudge_datasets::Format::Pgn;
use boardjudge_datasets::{Position, played_positions};
use cozy_chess::Board;
use cozy_chess::util::display_san_move;

use crate::reading::*;

const ITALIAN: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O d6 *";

fn last_fen(text: &str) -> String {
    read(Pgn, text).fens().pop().unwrap()
}

#[test]
fn each_main_line_move_gives_a_whole_position() {
    let fens = read(Pgn, ITALIAN).fens();
    assert_eq!(fens.len(), 8);
    assert_eq!(fens[0], "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1");
    assert_eq!(fens[6], "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 5 4");
}

#[test]
fn decoration_changes_nothing() {
    let text = "% escaped\n[Event \"Caf\u{E9} \\\"A\\\" [x]\"] [White \"Bob \"Rook\" Lee\"]\n\n\
                {first (\n[%clk 1:00]} 1.e4!? $1 e5$2 (1... c5 {)} (1... e6; )\n 1-0) 2. Nf3) \
                2. Ng1-f3 +/- 2....Nc6 ; {\n\
                3 Bc4 \u{B1} 3. ... Bc5?! N 4. 0-0 d6\n";
    assert_eq!(read_however_saved(Pgn, text).fens(), read(Pgn, ITALIAN).fens());
    let typeset = "1.\u{A0}e4 e5 2. \
                   \u{2658}f3 2\u{2026}\u{265E}c6 3. Bc4 Bc5 4. O\u{2013}O d6 \u{BD}\u{2013}\u{BD}";
    assert_eq!(read(Pgn, typeset).fens(), read(Pgn, ITALIAN).fens());
}

#[test]
fn moves_may_be_given_by_their_squares() {
    let text = "1. e2e4 e7e5 2. g1f3 b8-c6 3. f1c4 f8c5 4. e1g1 d7d6 *";
    assert_eq!(read(Pgn, text).fens(), read(Pgn, ITALIAN).fens());
    for bad in ["g1g3", "g8f6", "g1f3z", "g1f3q", "e1g1"] {
        refused(Pgn, format!("1. {bad} *"), &["illegal"]);
    }
}

#[test]
fn games_without_tags_are_kept_apart() {
    for between in ["1-0", "1:0", "0:1", "\u{BD}:\u{BD}", "0.5-0.5", "1.", "1"] {
        assert_eq!(last_fen(&format!("e4 e5 {between}\nc4")), last_fen("c4"), "{between}");
    }
}

#[test]
fn en_passant_and_promotion_have_several_spellings() {
    for (capture, promotion) in [("exd6", "b8=Q"), ("exd6e.p.", "b8Q"), ("e:d6 e.p.", "b8=q")] {
        let text = format!("[FEN \"8/1P6/7k/3pP3/8/8/8/K7 w - d6 0 30\"]\n30. {capture} Kh5 31. {promotion} *");
        assert_eq!(last_fen(&text), "1Q6/8/3P4/7k/8/8/8/K7 b - - 0 31");
    }
}

#[test]
fn a_null_move_repeats_the_board() {
    let boards = read(Pgn, "1. e4 -- 2. d4 Z0 3. c4 @@@@ *").boards();
    assert!(boards.len() == 6 && boards[0] == boards[1] && boards[2] == boards[3] && boards[1] != boards[2]);
}

#[test]
fn a_game_needs_no_result() {
    let text =
        "[Event \"a\"]\n[FEN \"8/8/8/8/8/8/8/K6k w - -\"]\n\n[Event \"b\"]\n1. e4 e5\n[Site \"c\"]\n1. e4 e5\n\n1. d4";
    let outcome = read(Pgn, text);
    assert_eq!(outcome.lines(), [2, 5, 5, 7, 7, 9]);
    assert_eq!(outcome.fens()[5], last_fen("1. d4"));
    assert_eq!(read(Pgn, "[Event \"a\"]\n[Event \"b\"]\n1. e4").remarks, "found 1 game with no moves");
}

#[test]
fn chess960_is_read_under_every_spelling() {
    for variant in ["Chess960", "chess 960", "chess-960", "Fischerandom", "Fischer Random", "FRC", "From Position"] {
        for rights in ["KQkq", "GBgb"] {
            let text = format!(
                "[Variant \"{variant}\"]\n[FEN \"1r3kr1/pp4pp/8/8/8/8/PP4PP/1R3KR1 w {rights} - 0 1\"]\n1. O-O-O a6"
            );
            assert_eq!(last_fen(&text), "1r3kr1/1p4pp/p7/8/8/8/PP4PP/2KR2R1 w gb - 0 2");
        }
    }
}

#[test]
fn other_variants_are_counted_by_name() {
    let other = "[Variant \"Crazyhouse\"]\n[FEN \"8/8[Qq] w\"]\n1. N@f3 ) 1-0\n";
    let outcome = read(Pgn, format!("{other}{other}{ITALIAN}"));
    assert_eq!((outcome.records.len(), outcome.remarks.as_str()), (8, "skipped 2 games of the variant \"Crazyhouse\""));
    refused(Pgn, other, &["no positions", "Crazyhouse"]);
}

#[test]
fn a_bad_game_is_named_or_skipped_whole() {
    let cases = [
        ("1. e4 e5 2. Ke3 Ke6 *", "\"Ke3\" is an illegal or ambiguous move for White at move 2"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2 *", "ambiguous"),
        ("1. e4 d5 2. d5 *", "\"d5\" is an illegal"),
        ("1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. Kh1 *", "\"Kh1\" is an illegal"),
        ("1. e4 f6 2. Qh5+ -- *", "null move"),
        ("1. e4 brilliant *", "not a move"),
        ("1. e4 { e5 *", "never closed"),
        ("1. e4 ( 1. d4 *", "never closed"),
        ("1. e4 ) *", "closes nothing"),
        ("[White nobody]\n1. e4 *", "tag"),
        ("[FEN \"8/8 w\"]\n1. e4 *", "FEN tag"),
        ("[FEN \"8/8/8/8/8/8/8/Kk6 w - -\"]\n1. Kxb1 *", "illegal position"),
        (&format!("1. e4 {}{} *", "(".repeat(1001), ")".repeat(1001)), "limit of 1000"),
    ];
    for (bad, cause) in cases {
        let text = format!("{ITALIAN}\n[Event \"bad\"]\n{bad}\n[Event \"good\"]\n{{fine}} {ITALIAN}\n");
        refused(Pgn, &text, &["line 3", cause]);
        let outcome = read_skipping(Pgn, &text);
        assert_eq!(outcome.records.len(), 16, "{bad}");
        assert!(outcome.remarks.contains("1 bad record"), "{bad}");
    }
}

#[test]
fn a_game_cannot_be_endless() {
    refused(Pgn, "Nf3 Nf6 Ng1 Ng8 ".repeat(5001), &["limit of 20000"]);
}

#[test]
fn repetitions_and_long_clocks_are_counted() {
    let records = read(Pgn, "e4 e5 ".to_owned() + &"Nf3 Nf6 Ng1 Ng8 ".repeat(30)).records;
    let repetitions: Vec<u32> = records[..11].iter().map(|record| record.position.unwrap().repetitions).collect();
    assert_eq!(repetitions, [0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2]);
    assert_eq!(records.last().unwrap().position.unwrap().clock, 120);
}

#[test]
fn seeded_games_read_back_from_their_notation() {
    let positions: Vec<Position> = played_positions(3).take(3000).collect();
    let (mut text, mut board) = (String::new(), Board::startpos());
    for position in &positions {
        if position.move_number == 1 && position.black_to_move {
            text += "*\n";
            board = Board::startpos();
        }
        let after: Board = position.to_string().parse().unwrap();
        let mut moves = Vec::new();
        board.generate_moves(|found| {
            moves.extend(found);
            false
        });
        let leads_there = |&played: &_| {
            let mut next = board.clone();
            next.play(played);
            next == after
        };
        text += &format!("{} ", display_san_move(&board, moves.into_iter().find(leads_there).unwrap()));
        board = after;
    }
    assert!(read(Pgn, text).records.iter().map(|record| record.position.unwrap()).eq(positions));
}

#[test]
fn only_the_last_word_of_a_double_forfeit_is_its_result() {
    let moves = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0";
    let count = |result: &str, end: &str| read(Pgn, format!("[Result \"{result}\"]\n{moves} {end}")).records.len();
    assert_eq!([count("0-0", ""), count("0-0", "0-0 {both left}"), count("0-0", "0-0 5. d3 0-0")], [6, 7, 9]);
    assert_eq!([count("0-0", "*"), count("*", ""), count("*", "0-0")], [7, 7, 8]);
}

#[test]
fn a_game_with_no_move_gives_its_fen_even_if_that_is_illegal() {
    let text = "[FEN \"8/8/8/8/8/8/8/Kk6 w - - 0 1\"]\n*\n[FEN \"8/8\"]\n[FEN \"8/8/8/8/8/8/8/K6k b - - 0 1\"]\n";
    refused(Pgn, text, &["line 3", "FEN tag"]);
    assert_eq!(read_skipping(Pgn, text).fens(), ["8/8/8/8/8/8/8/Kk6 w - - 0 1", "8/8/8/8/8/8/8/K6k b - - 0 1"]);
}

#[test]
fn an_odd_tag_hides_no_other() {
    for odd in [r#"[Site "C:\"] "#, "[Site \"C:\\\"]\n", r#"[Site "a\"] b"] "#, "[Site \"a\rb\"]\n"] {
        assert_eq!(read(Pgn, format!("{odd}[FEN \"{ENDING}\"]\n*")).fens(), [ENDING], "{odd}");
    }
}
