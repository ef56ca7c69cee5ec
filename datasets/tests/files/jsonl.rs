use boardjudge_datasets::Format::Jsonl;
use boardjudge_datasets::{ReadSettings, Selection};

use crate::reading::*;

#[test]
fn the_position_is_found_among_other_keys() {
    let text = format!(
        "{{\"evals\":[{{\"fen\":\"x\",\"cp\":1}}],\"position\":3,\"fen\":\"{START}\"}}\n\n\
         {{ \"FEN\": \"{}\", \"by\": \"Ren\u{E9}\" }}\n{{\"board\":\"{}\"}}\n{{\"board\":\"bad\"}}\n",
        ENDING.replace('/', "\\/"),
        board(START)
    );
    let outcome = read_however_saved(Jsonl, &text);
    assert_eq!(outcome.boards(), [board(START), board(ENDING), board(START), "bad".into()]);
    assert_eq!(outcome.lines(), [1, 3, 4, 5]);
}

#[test]
fn brackets_commas_and_pythons_numbers_do_no_harm() {
    let text =
        format!("```json\n[\n{{\"fen\":\"{START}\",\"cp\":NaN}},\n{{\"cp\":-Infinity,\"fen\":\"{ENDING}\"}}\n]\n```");
    assert_eq!(read(Jsonl, text).fens(), [START, ENDING]);
}

#[test]
fn another_key_can_be_named() {
    let settings = ReadSettings { column: Some("after".into()), ..settings(Jsonl) };
    assert_eq!(read_with(format!(r#"{{"fen":"{START}","after":"{ENDING}"}}"#), &settings).unwrap().fens(), [ENDING]);
}

#[test]
fn a_bad_line_is_named_or_counted() {
    let cases = [
        ("{\"id\":1}", "no key"),
        ("{\"fen\":null}", "not a string"),
        ("{\"fen\":\"8/8\"}", "2 ranks"),
        ("{} {}", "JSON"),
    ];
    for (bad, cause) in cases {
        let text = format!("{{\"fen\":\"{START}\"}}\n{bad}\n");
        refused(Jsonl, &text, &["line 2", cause]);
        assert_eq!(read_skipping(Jsonl, &text).fens(), [START]);
    }
}

#[test]
fn what_is_written_reads_back() {
    let written = write(&read(boardjudge_datasets::Format::Fen, ENDING).records, Jsonl, Selection::default());
    assert_eq!(String::from_utf8_lossy(&written), format!("{{\"fen\":\"{ENDING}\"}}\n"));
    assert_eq!(read(Jsonl, written).fens(), [ENDING]);
}
