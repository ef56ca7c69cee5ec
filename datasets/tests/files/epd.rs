use std::io::{self, Read};

use boardjudge_datasets::Format::{Epd, Jsonl};
use boardjudge_datasets::Selection;

use crate::reading::*;

#[test]
fn records_have_one_four_or_six_fields() {
    let text = "# caf\u{E9}\n\
                8/8/8/8/8/8/8/K6k\n\n\
                8/8/8/8/8/8/8/K6k b - -\n\
                \t8/8/8/8/8/8/8/K6k  w  -  -  12  40 ; D4 99\n\
                // a comment\n\
                8/8/8/8/8/8/8/K6k w - -;id \"x\";\n\
                8/8/8/8/8/8/8/K6k w - - hmvc 3; fmvn 9;\n\
                \"8/8/8/8/8/8/8/K6k w - - 1-0\"\n";
    let outcome = read_however_saved(Epd, text);
    let states = ["w - - 0 1", "b - - 0 1", "w - - 12 40", "w - - 0 1", "w - - 3 9", "w - - 0 1"];
    assert_eq!(outcome.fens(), states.map(|state| format!("8/8/8/8/8/8/8/K6k {state}")));
    assert_eq!(outcome.lines(), [2, 4, 5, 7, 8, 9]);
}

#[test]
fn a_result_or_a_quoted_position_may_follow() {
    for tail in ["0.5", "1.0", "1/2-1/2", "c0 \"after; 8/8/8/8/8/8/8/k6K\";"] {
        assert_eq!(read(Epd, format!("8/8/8/8/8/8/8/K6k w - - {tail}")).fens(), ["8/8/8/8/8/8/8/K6k w - - 0 1"]);
    }
}

#[test]
fn operands_are_found_by_opcode() {
    let outcome = read(Epd, "8/8/8/8/8/8/8/K6k w - - 0 1;D4 23; bm Qf7#; id \"a; b\"; dm 2");
    let operands = ["D4", "bm", "id", "dm", "D5"].map(|opcode| outcome.records[0].operand(opcode));
    assert_eq!(operands, [Some(&b"23"[..]), Some(b"Qf7#"), Some(b"a; b"), Some(b"2"), None]);
}

#[test]
fn illegal_positions_and_shredder_rights_are_kept() {
    let fens = ["PPPPPPPP/8/8/8/8/8/8/kk6 w KQkq e4 200 0", "rnnkrbbq/pppppppp/8/8/8/8/PPPPPPPP/RNNKRBBQ w EAea - 0 1"];
    assert_eq!(read(Epd, fens.join("\n")).fens(), fens);
}

#[test]
fn a_bad_record_is_named_or_counted() {
    let cases = [
        ("8/8/8/8/8/8/K6k w - -", "7 ranks"),
        ("8/8/8/8/8/8/8/8/K6k w - -", "more than 8 ranks"),
        ("8/8/8/8/8/8/8/K7k w - -", "rank 1 has 9 squares"),
        ("8/8/8/8/8/8/8/K6x w - -", "'x'"),
        ("8/8/8/8/8/8/8/K6k x - -", "side to move"),
        ("8/8/8/8/8/8/8/K6k w KK -", "castling"),
        ("8/8/8/8/8/8/8/K6k w - e9", "en-passant"),
        ("8/8/8/8/8/8/8/K6k w - - -3 1", "clock"),
        ("8/8/8/8/8/8/8/K6k w - - 0 1 8/8/8/8/8/8/8/k6K w - - 0 1", "second position"),
        ("8/8/8/8/8/8/8/K6k w - -; 8/8/8/8/8/8/8/k6K w - -;", "second position"),
        ("My favourite studies", "title"),
        (&"8".repeat(200_000), "limit"),
    ];
    for (bad, cause) in cases {
        let text = format!("{START}\n\n{bad}\n{ENDING}\n");
        refused(Epd, &text, &["input, line 3", cause, "--skip-bad"]);
        let outcome = read_skipping(Epd, &text);
        assert_eq!((outcome.fens(), outcome.lines()), (vec![START.into(), ENDING.into()], vec![1, 4]));
        assert!(outcome.remarks.contains("1 bad record") && outcome.remarks.contains("line 3"));
    }
}

#[test]
fn an_overlong_line_is_refused_before_its_end() {
    struct Unreachable;
    impl Read for Unreachable {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader went on past the limit")
        }
    }
    use boardjudge_datasets::Format::{Csv, Diagram, Pgn};
    for (format, byte) in
        [(Epd, b'8'), (Csv, b','), (Diagram, b'.'), (Pgn, b'e'), (Pgn, b'{'), (Pgn, b'('), (Pgn, b'[')]
    {
        let stream = io::repeat(byte).take(4 << 20).chain(Unreachable);
        assert!(read_stream(stream, &settings(format)).unwrap_err().contains("limit"), "{format}");
    }
}

#[test]
fn a_file_of_comments_is_an_error() {
    refused(Epd, "# nothing\n\n", &["no positions"]);
    refused(Epd, "", &["empty"]);
}

#[test]
fn utf16_without_its_mark_is_named() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        refused(Epd, START.encode_utf16().flat_map(bytes).collect::<Vec<_>>(), &["UTF-16"]);
    }
}

#[test]
fn a_long_file_loses_nothing_at_the_edges_of_buffers() {
    let outcome = read(Epd, format!("{START}\r\n{ENDING}\r\n").repeat(15_000));
    assert!(outcome.lines().into_iter().eq(1..=30_000));
    assert!(outcome.fens().chunks(2).all(|pair| pair == [START, ENDING]));
}

#[test]
fn epd_is_written_with_its_counters_and_operations() {
    let outcome = read(Epd, format!("{START}\n{ENDING}; id \"x\";\n{START} 0.5"));
    let written = String::from_utf8(write(&outcome.records, Epd, Selection::default())).unwrap();
    assert_eq!(written.lines().nth(1), Some("8/8/8/3k4/8/8/4P3/4K3 b - - hmvc 7; fmvn 52; id \"x\";"));
    assert_eq!(read(Epd, written).fens(), outcome.fens());
}

#[test]
fn a_line_break_in_a_comment_does_not_split_the_record() {
    let outcome = read(Jsonl, format!(r#"{{"fen": "{START}; c0 a\rb\nc;"}}"#));
    assert!(write(&outcome.records, Epd, Selection::default()).ends_with(b" c0 a b c;\n"));
}

#[test]
fn moves_are_played_as_in_uci() {
    let after = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq e6 0 2";
    for start in [START.to_owned(), format!("position fen {START}"), "position startpos".to_owned()] {
        assert_eq!(read(Epd, format!("{start} moves e2e4 e7e5; id \"x\"")).fens(), [after]);
        refused(Epd, format!("{start} moves e2e4 e2e4"), &["line 1", "word 2", "illegal"]);
    }
    assert_eq!(read(Epd, format!("{START} moves 12;")).fens(), [START]);
}

#[test]
fn nothing_after_startpos_is_lost() {
    refused(Epd, "position startpos move e2e4; hmvc 3;", &["line 1", "follows `startpos`"]);
    assert_eq!(read(Epd, "startpos ; hmvc 3;").fens(), [START.replace(" 0 ", " 3 ")]);
}

#[test]
fn typeset_spaces_and_dashes_are_plain_ones() {
    assert_eq!(read(Epd, ENDING.replace('-', "\u{2013}")).fens(), [ENDING]);
    assert_eq!(read_however_saved(Epd, &format!(" {ENDING} \n \n").replace(' ', "\u{A0}")).fens(), [ENDING]);
}
