use std::fs;

use super::columns;
use crate::scratch::Scratch;

/// A valid board, an empty line, and a check.
const BOARDS: &str = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR\r\n\r\n\
                      k...............................................R..............K\r\n";

/// Right on those three boards, in 9 cycles on the empty line and in 14 on the others.
const COUNTED: &str = "
    .global validate
validate:
    movw r30, r24
    ldi r24, 'I'
    cpi r22, 64
    brne 1f
    ld r18, Z
    ldi r24, 'V'
    cpi r18, 'r'
    breq 1f
    ldi r24, 'C'
1:  ret
";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("boards.txt", BOARDS);
    scratch
}

#[test]
fn every_figure_reaches_the_csv_the_terminal_and_the_page() {
    let scratch = scratch();
    scratch.write("counted.S", COUNTED);
    let ran = scratch.ok(&["avr", "counted.S", "plain", "--dataset", "boards.txt", "--out", "run"]);

    let contract = "firmware,mcu,workload,status,items,wrong,cycles_min,cycles_mean,cycles_max,flash_bytes,\
                    static_ram_bytes,stack_bytes,";
    assert!(scratch.read("run/avr.csv").starts_with(contract));
    let rows = scratch.csv("run/avr.csv");
    let names: Vec<&str> = contract.split_terminator(',').chain(["ram_left_bytes", "rank"]).collect();
    assert_eq!(columns(&rows, &names)[0], "counted atmega328p validate ok 3 0 9 12.3333 14 154 0 2 2046 1");
    assert_eq!(columns(&rows, &["firmware", "status", "wrong", "rank"])[1], "plain ok 0 2");
    let boards = columns(&scratch.csv("run/avr-boards.csv"), &["line", "verdict", "answer", "cycles"]);
    assert_eq!(boards[..3], ["1 V V 14", "2 I I 9", "3 C C 14"]);
    assert_eq!(columns(&scratch.csv("run/avr-profile.csv"), &["function", "cycles"])[0], "validate 37");

    for words in ["1,297,297", "The worst board is line 1, at 14 cycles", "0 static + 2 stack + 2,046 margin"] {
        assert!(ran.stdout.contains(words), "{words}\n{}", ran.stdout);
    }
    let page = scratch.read("run/avr.html");
    assert!(page.contains("Histogram of the cycles that counted takes") && page.contains("Cycles against flash"));
    let record = scratch.json("run/run.json");
    assert!(["avr-gcc", "avr-libc", "simavr", "bubblewrap"].iter().all(|tool| record["tools"][tool].is_string()));
    assert_eq!(record["avr"]["calibration"]["atmega328p"]["delay_1000000"], 1_000_004);
}

#[test]
fn chips_and_levels_give_a_table_that_repeats_exactly() {
    let scratch = scratch();
    scratch.write("counted.S", COUNTED);
    let args = ["avr", "plain", "counted.S", "--dataset", "boards.txt", "--mcu", "ATmega2560,328p", "-Os,2"];
    assert_eq!(scratch.ok(&args).stdout, scratch.ok(&args).stdout);
    assert_eq!(scratch.json("runs/avr-1/run.json")["avr"], scratch.json("runs/avr-2/run.json")["avr"]);
    let expected = [
        "plain-Os atmega2560 Os 3",
        "plain-Os atmega328p Os 3",
        "plain-O2 atmega2560 O2 2",
        "plain-O2 atmega328p O2 2",
        "counted atmega2560  1",
        "counted atmega328p  1",
    ];
    assert_eq!(columns(&scratch.csv("runs/avr-1/avr.csv"), &["firmware", "mcu", "level", "rank"]), expected);
}

#[test]
fn faulty_firmware_is_named_with_its_board_and_the_rest_is_still_measured() {
    let scratch = scratch();
    let sources = [
        ("stuck.c", "char validate(const char *line, unsigned char length) { while (!length); return 'V'; }"),
        ("<b>lazy.c", "char validate(void) { return 'V'; }"),
        ("broken.c", "char validate(void) { return undeclared; }"),
        ("cut.elf", "\x7fELF"),
    ];
    sources.iter().for_each(|(name, text)| scratch.write(name, text));
    let names = sources.map(|(name, _)| name);
    let ran = scratch.ok(&[&["avr", "--dataset", "boards.txt", "--out", "run"], &names[..], &["plain"]].concat());

    let expected =
        ["stuck cycle-budget 0 ", "<b>lazy ok 2 ", "broken build-failed 0 ", "cut truncated-elf 0 ", "plain ok 0 1"];
    assert_eq!(columns(&scratch.csv("run/avr.csv"), &["firmware", "status", "wrong", "rank"]), expected);
    for words in
        ["cycle-budget in validate on line 2", "--max-cycles", "line 3 is C, and it said V: k...", "undeclared"]
    {
        assert!(ran.stdout.contains(words), "{words}\n{}", ran.stdout);
    }
    assert!(!scratch.read("run/avr.html").contains("<b>lazy"));
}

#[test]
fn the_compiler_sees_no_file_outside_the_firmware_unless_told_to_go_unconfined() {
    let scratch = scratch();
    scratch.write("private/answer.txt", "return 'V';");
    let include = scratch.path("private/answer.txt");
    scratch.write("curious.c", format!("char validate(void) {{\n#include {include:?}\n}}"));
    let status = |flags: &[&str]| {
        scratch.ok(&[&["avr", "curious.c", "--dataset", "boards.txt", "--out", "run", "--force"], flags].concat());
        scratch.csv("run/avr.csv")[0]["status"].clone()
    };
    assert_eq!([status(&[]), status(&["--no-sandbox"])], ["build-failed", "ok"]);
}

#[test]
fn firmware_of_one_name_goes_by_its_path() {
    let scratch = scratch();
    for path in ["old/counted.S", "new/counted.S", "other/a.S"] {
        scratch.write(path, COUNTED);
    }
    scratch.ok(&["avr", "old/counted.S", "new/counted.S", "other/", "--dataset", "boards.txt", "--out", "run"]);
    let rows = columns(&scratch.csv("run/avr.csv"), &["firmware", "rank"]);
    assert_eq!(rows, ["old/counted.S 1", "new/counted.S 1", "other 1"]);
}

#[test]
fn a_folder_or_a_zip_is_unpacked_as_an_entry_is() {
    let scratch = scratch();
    let files = [("mine/counted.S", COUNTED), ("mine/build/CMakeCache.txt", ""), ("mine/build/probe.c", "#error")];
    let mut zip = zip::ZipWriter::new(fs::File::create(scratch.path("zipped.zip")).unwrap());
    for (name, text) in files {
        scratch.write(name, text);
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    scratch.ok(&["avr", "mine", "zipped.zip", "--dataset", "boards.txt", "--out", "run"]);
    assert_eq!(columns(&scratch.csv("run/avr.csv"), &["firmware", "status"]), ["mine ok", "zipped ok"]);

    scratch.write("notes/todo.txt", "");
    scratch.refused(&["avr", "notes"], &["notes: this folder has no .c"]);
    scratch.write("cut.zip", "PK");
    scratch.refused(&["avr", "cut.zip"], &["cut.zip", "zip it again"]);
}

#[test]
fn a_record_of_format_1_is_rendered_again() {
    let scratch = Scratch::new();
    scratch.write("old/run.json", include_str!("validate-1.json"));
    scratch.ok(&["report", "old", "--out", "again"]);
    let rows = columns(&scratch.csv("again/avr.csv"), &["firmware", "status", "wrong", "cycles_total"]);
    assert_eq!(rows, ["counted ok 0 37", "stuck cycle-budget 0 "]);
}

#[test]
#[ignore = "needs BOARDJUDGE_CORPUS"]
fn plain_is_right_on_the_corpus_under_standard_rules() {
    let corpus = fs::canonicalize(std::env::var("BOARDJUDGE_CORPUS").unwrap()).unwrap();
    let scratch = Scratch::new();
    for file in ["endgames.boards.txt", "games.boards.txt", "double-checks.epd", "illegal-double-checks.epd"] {
        let path = corpus.join(file);
        scratch.ok(&["avr", "plain", "--rules", "standard", "--dataset", path.to_str().unwrap(), "--out", file]);
        assert_eq!(columns(&scratch.csv(&format!("{file}/avr.csv")), &["status", "wrong"]), ["ok 0"], "{file}");
    }
}
