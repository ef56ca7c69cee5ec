use boardjudge_datasets::{Format::Diagram, Format::Fen, Selection};

use crate::reading::*;

const ROWS: [&str; 8] =
    ["rnbqkbnr", "pppppppp", "........", "........", "........", "........", "PPPPPPPP", "RNBQKBNR"];

#[test]
fn every_style_gives_the_same_board() {
    let spaced = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let plain = ROWS.join("\n");
    let framed: String =
        ROWS.iter().zip((1..=8).rev()).map(|(row, rank)| format!("{rank} | {} |\n", spaced(row))).collect();
    let text = format!(
        "{plain}\n{plain}\n\nExample 3\n{}\n--------\n  +---+\n{framed}  +---+\n    a b c d e f g h\n",
        ROWS.map(spaced).join("\n")
    );
    let outcome = read_however_saved(Diagram, &text);
    assert_eq!(outcome.boards(), vec![board(START); 4]);
    assert_eq!((outcome.lines(), outcome.remarks.as_str()), (vec![1, 9, 19, 29], "passed over 1 caption"));
}

#[test]
fn a_strange_character_makes_a_test_case() {
    let outcome = read(Diagram, ROWS.join("\n").replace('q', "x"));
    assert_eq!(outcome.boards(), [board(START).replace('q', "x")]);
    assert!(outcome.remarks.contains("kept 1 diagram"));
}

#[test]
fn a_misshapen_diagram_is_one_bad_record() {
    let whole = ROWS.join("\n");
    for (bad, cause) in
        [(ROWS[..7].join("\n"), "line 1: the diagram ends after 7"), (whole.replace("pppppppp", "ppp"), "line 2")]
    {
        let text = format!("{bad}\n\n{whole}");
        refused(Diagram, &text, &[cause]);
        let outcome = read_skipping(Diagram, &text);
        assert_eq!(outcome.boards(), [board(START)]);
        assert!(outcome.remarks.contains("1 bad record"));
    }
}

#[test]
fn written_diagrams_read_back() {
    let outcome = read(Fen, format!("{START}\n{ENDING}"));
    assert_eq!(read(Diagram, write(&outcome.records, Diagram, Selection::default())).boards(), outcome.boards());
}
