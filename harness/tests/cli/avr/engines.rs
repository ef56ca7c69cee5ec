use std::fs::File;

use super::columns;
use crate::scratch::{Ran, Scratch};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
const BACK_RANK_MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
const KINGS_TOUCH: &str = "8/8/8/8/8/8/k7/K7 w - -";

#[test]
fn perft_gives_the_paths_by_first_move_and_a_ram_budget() {
    let scratch = Scratch::new();
    let ran = scratch.ok(&["avr", "engine", "--workload", "perft", "--depth", "3", "--out", "run"]);
    let summary = columns(&scratch.csv("run/avr.csv"), &["firmware", "workload", "status", "items", "wrong", "depth"]);
    assert_eq!(summary, ["engine perft ok 1 0 3"]);

    let moves = columns(&scratch.csv("run/avr-moves.csv"), &["move", "paths"]);
    assert!(moves.len() == 20 && moves.contains(&"e4 600".to_owned()), "{moves:?}");
    let position = &scratch.csv("run/avr-positions.csv")[0];
    let figure = |column: &str| position[column].parse::<f64>().unwrap();
    assert_eq!(figure("nodes"), 8902.0);
    assert!((figure("cycles_per_node") - figure("cycles") / 8902.0).abs() < 1e-3);
    assert!((figure("seconds") - figure("cycles") / 16e6).abs() < 1e-3);
    assert!(ran.stdout.contains(&format!(" + {} stack + ", position["stack_bytes"])), "{}", ran.stdout);
}

#[test]
fn mate_solves_the_nine_problems_by_default() {
    let scratch = Scratch::new();
    scratch.ok(&["avr", "--workload", "mate", "--out", "run"]);
    assert_eq!(columns(&scratch.csv("run/avr.csv"), &["firmware", "status", "items", "wrong"]), ["engine ok 9 0"]);
    let keys = columns(&scratch.csv("run/avr-positions.csv"), &["depth", "key"]);
    assert_eq!(keys[..4], ["4 Qxf7+", "2 Qxf6+", "2 Qxh5+", "3 Nc7+"]);
}

#[test]
fn opcodes_set_the_depth_and_a_false_one_is_named() {
    let scratch = Scratch::new();
    let suite = format!("{START} ;D1 20 ;D2 400\n{BACK_RANK_MATE} ;D3 1 ;D4 2 ;D5 3\n{KINGS_TOUCH} D5 0;\n");
    scratch.write("suite.epd", suite);
    let ran = scratch.ok(&["avr", "--workload", "perft", "--dataset", "suite.epd", "--out", "run"]);
    let rows = columns(&scratch.csv("run/avr-positions.csv"), &["line", "depth", "status"]);
    assert_eq!(rows, ["1 2 ok", "2 4 ok", "3 5 illegal-position"]);
    assert!(ran.stderr.contains("suite.epd, line 2: it says `D4 2`") && !ran.stderr.contains("line 1"));
    assert_eq!(columns(&scratch.csv("run/avr.csv"), &["status", "items", "wrong"]), ["illegal-position 3 0"]);
}

#[test]
fn a_text_file_and_standard_input_are_read_as_positions() {
    let scratch = Scratch::new();
    scratch.write("suite.txt", format!("{START} ;D1 20\n"));
    for (dataset, run) in [("suite.txt", "file"), ("-", "piped")] {
        let mut command = scratch.command(&["avr", "--workload", "perft", "--dataset", dataset, "--out", run]);
        let ran = Ran::of(command.stdin(File::open(scratch.path("suite.txt")).unwrap()));
        assert!(ran.stdout.contains("20 paths"), "{ran:?}");
    }
}

#[test]
fn each_position_has_a_status_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("mates.epd", format!("{BACK_RANK_MATE} dm 2;\n{START} dm 1;\n{START} dm 99;\n{START} dm 5;\n"));
    let args = ["avr", "--workload", "mate", "--dataset", "mates.epd", "--max-cycles", "1000000", "--out", "run"];
    let ran = scratch.ok(&args);
    let rows = scratch.csv("run/avr-positions.csv");
    assert_eq!(columns(&rows, &["status"]), ["ok", "ok", "depth-limit", "cycle-budget"]);
    assert_eq!(columns(&rows[..2], &["result"]), ["mate in 1: Ra8#", "no mate"]);
    assert_eq!(columns(&rows[2..], &["nodes"]), ["", ""]);
    assert!(ran.stdout.contains("--max-cycles"), "{}", ran.stdout);
}

#[test]
fn a_users_engine_is_checked_on_the_host() {
    let scratch = Scratch::new();
    let source = "#include \"workloads.h\"
        uint8_t mate(const char *fen, uint8_t depth, report_fn *report) { report(\"\", 1); return ENGINE_DONE; }";
    scratch.write("pessimist.c", source);
    scratch.write("two.fen", format!("{START} 0 1\n{BACK_RANK_MATE} 0 1\n"));
    let args = ["avr", "pessimist.c", "engine", "--workload", "mate", "--depth", "1", "--dataset", "two.fen"];
    let ran = scratch.ok(&args);
    let rows = columns(&scratch.csv("runs/avr-1/avr.csv"), &["firmware", "wrong", "rank"]);
    assert_eq!(rows, ["pessimist 1 ", "engine 0 1"]);
    assert!(ran.stdout.contains("pessimist on the ATmega328P, line 2"), "{}", ran.stdout);
}

#[test]
fn a_record_of_format_1_is_rendered_again() {
    let scratch = Scratch::new();
    scratch.write("old/run.json", include_str!("mate-1.json"));
    scratch.ok(&["report", "old", "--out", "again"]);
    let rows = columns(&scratch.csv("again/avr-positions.csv"), &["status", "key"]);
    assert_eq!(rows, ["ok Ra8#", "illegal-position "]);
}
