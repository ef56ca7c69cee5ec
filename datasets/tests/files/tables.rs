use boardjudge_datasets::{Format::Csv, ReadSettings};

use crate::reading::*;

fn column(name: &str, text: &str) -> Result<Outcome, String> {
    read_with(text, &ReadSettings { column: Some(name.into()), ..settings(Csv) })
}

#[test]
fn the_column_is_found_in_every_layout() {
    let layouts = [
        format!("id,FEN,note\n1,{START},a\n2,{ENDING},b\n"),
        format!("fen,id\n{START},1\n{ENDING},2\n"),
        format!("Spieler,Stellung\nM\u{FC}ller,{START}\nB,{ENDING}\n"),
        format!("1,{START}\n2,{ENDING}\n"),
        format!("{START},x\n{ENDING},y\n"),
        format!("Fen\n{START}\n{ENDING}\n"),
        format!("My puzzles,,\n\n,,\nid, Fen , x\n\n1, {START}, 2\n,,\n2, \"{ENDING}\", 3\n\n"),
        format!("\"id\",\"FEN\"\n\"a, \"\"b\"\"\nc\",\"{START}\"\n\"5\"\"\",\"{ENDING}\"\n"),
        format!("sep=,\nid,FEN\n1,{START}\n# more\nid,FEN\n2,{ENDING}\n"),
    ];
    for layout in layouts {
        for separator in [",", ";", "\t", "|"] {
            let text = layout.replace(',', separator);
            assert_eq!(read_however_saved(Csv, &text).fens(), [START, ENDING], "{text}");
        }
    }
}

#[test]
fn what_is_passed_over_is_counted() {
    let outcome = read(Csv, format!("Title\nSubtitle\nid,FEN\n1,{START}\nid,FEN\n2,{ENDING}\n"));
    assert_eq!(outcome.remarks, "passed over 2 title rows\npassed over 1 comment or header row");
    assert_eq!(outcome.lines(), [4, 6]);
}

#[test]
fn bad_lines_in_a_column_of_boards_are_test_cases() {
    let good = board(START);
    let outcome = read(Csv, format!("board\tkey\n\tI\n{good}\tV\n{good} \tI\n{good}\tV\nabc\tI\n"));
    assert_eq!(outcome.boards(), ["", &good, &format!("{good} "), &good, "abc"]);
    assert!(outcome.remarks.contains("kept 3 cells"));
    assert_eq!(read(Csv, format!("1, {good}\n2, {good}\n")).boards(), [good.as_str(); 2]);
}

#[test]
fn a_markdown_fence_is_no_board() {
    let good = board(START);
    let outcome = read(Csv, format!("```csv\nboard,key\n{good},V\n{good},V\n```\n"));
    assert_eq!(outcome.boards(), [good.as_str(); 2]);
    assert!(outcome.remarks.contains("1 comment"), "{}", outcome.remarks);
}

#[test]
fn doubt_is_settled_by_the_header_or_by_the_user() {
    let text = format!("before,after\n{START},{ENDING}\n");
    refused(Csv, &text, &["--column", "1 (\"before\"), 2 (\"after\")"]);
    assert_eq!(column("AFTER", &text).unwrap().fens(), [ENDING]);
    assert_eq!(column("1", &text).unwrap().fens(), [START]);
    assert!(column("during", &text).unwrap_err().contains("no column \"during\""));
    let named = read(Csv, text.replace("after", "fen"));
    assert_eq!(named.fens(), [ENDING]);
    assert!(named.remarks.contains("--column"));
    refused(Csv, "a,b\n1,2\n", &["no column", "--column"]);
}

#[test]
fn a_bad_row_is_named_or_counted() {
    let cases = [
        ("2,8/8/8/8/8/8/K6k w - -", "7 ranks"),
        ("2,", "empty"),
        ("2", "no column 2"),
        ("\"2,x", "never closed"),
        ("2,8/8/8/8/8/8/8/K6k w - -; 8/8/8/8/8/8/8/k6K w - -", "second position"),
    ];
    for (bad, cause) in cases {
        let text = format!("id,FEN\n1,{START}\n{bad}\n3,{ENDING}\n");
        refused(Csv, &text, &["line 3", cause]);
        assert_eq!(read_skipping(Csv, &text).fens(), [START, ENDING]);
    }
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_header() {
    refused(Csv, format!("1,8/8/8/8/8/8/K6k w - -\n2,{START}\n"), &["line 1", "7 ranks"]);
    refused(Csv, format!("id,FEN\n1,oops\n2,{START}\n"), &["line 2", "oops"]);
    refused(Csv, format!("id,Stellung\n1,oops\n2,{START}\n"), &["line 2", "oops"]);
}

#[test]
fn rows_go_on_beyond_the_sample() {
    assert!(read(Csv, format!("n;FEN\n{}", format!("1;{START}\n").repeat(2000))).lines().into_iter().eq(2..=2001));
}
