//! Profiles find a planted hot spot, on the host and on the AVR; `avr` takes flags and include folders.

use super::{exits, place, planted, with_boards};

const HOT: &str = "for (volatile unsigned spin = 0; spin < 2000; spin++) {}";

#[test]
fn the_top_line_is_the_hot_spot_in_c_and_in_rust() {
    let scratch = with_boards();
    let c = planted(&format!("if (answers[i] == 'C')\n{HOT} /* <script> */"));
    let rust = "pub fn validate_boards(boards: &[&[u8]], answers: &mut [u8]) {
        for (board, answer) in boards.iter().zip(answers) {
            let spin = (0..900u64).fold(board.len() as u64, |sum, step| std::hint::black_box(sum ^ step));
            *answer = if spin == u64::MAX { b'V' } else { b'I' };
        }
    }";
    scratch.write("hot.c", &c);
    scratch.write("iterators.rs", rust);
    let ran = exits(
        &scratch,
        1,
        "bench hot.c iterators.rs --dataset boards.txt --solver simd --rounds 1 --profile --out run",
    );
    let rows = scratch.csv("run/profile.csv");
    let of =
        |name: &'static str, by: &'static str| rows.iter().filter(move |row| row["name"] == name && row["by"] == by);
    for (name, hot) in [("hot", place("hot.c", &c, "spin")), ("iterators", place("iterators.rs", rust, "fold"))] {
        assert_eq!(of(name, "line").next().unwrap()["place"], hot);
        assert!(ran.stdout.contains(&format!("the costliest line is {hot}")), "{}", ran.stdout);
    }
    let figure = |row: &std::collections::BTreeMap<String, String>, column: &str| row[column].parse::<u64>().unwrap();
    let total: u64 = of("hot", "function").map(|row| figure(row, "cost")).sum();
    assert_eq!(total, figure(&scratch.csv("run/instructions.csv")[0], "instructions"));
    assert!(of("hot", "function").any(|row| row["place"] == "of_side"), "an inlined function has its own row");
    assert!(of("hot", "line").any(|row| figure(row, "branch_misses") > 0));
    let costliest = of("hot", "kind").max_by_key(|row| figure(row, "cost") / figure(row, "times"));
    assert_eq!(costliest.unwrap()["place"], "check");
    let page = scratch.read("run/profile.html");
    assert!(page.contains("spin++") && !page.contains("/* <script>"));
}

#[test]
fn the_top_line_is_the_hot_spot_on_the_avr() {
    let scratch = with_boards();
    let source = boardjudge_avr_bench::STARTER.replace("validate(", "right(")
        + &format!("char validate(const char *line, uint8_t length) {{\n{HOT}\nreturn right(line, length);\n}}\n");
    scratch.write("hot.c", &source);
    let ran = exits(&scratch, 0, "avr hot.c --dataset boards.txt --out run");
    let (rows, hot) = (scratch.csv("run/profile.csv"), place("hot.c", &source, "spin"));
    assert!(rows[0]["place"] == hot && ran.stdout.contains(&hot), "{}", ran.stdout);
    assert!(rows.iter().any(|row| row["place"] == "validate" && row["times"] == "300"));
    assert!(scratch.read("run/firmware/hot.atmega328p.lst").contains("<validate>:"));

    exits(&scratch, 0, "avr run/firmware/hot.atmega328p.elf --dataset boards.txt --out again");
    assert_eq!(scratch.csv("again/avr.csv")[0]["cycles_total"], scratch.csv("run/avr.csv")[0]["cycles_total"]);
    exits(&scratch, 0, "avr plain --dataset boards.txt --out run --force");
    assert!(!scratch.path("run/firmware/hot.atmega328p.elf").exists());
}

#[test]
fn firmware_takes_flags_and_include_folders() {
    let scratch = with_boards();
    scratch.write("shared/deep/wait.h", "#define WAIT __builtin_avr_delay_cycles(FIRST + SECOND)");
    scratch.write("shared/other.c", "#error only headers are wanted");
    scratch.write("mine/mine.c", "#include <deep/wait.h>\nchar validate(const char *line) { WAIT; return 'I'; }");
    scratch.write("mine/entry.toml", "flags = ['-DSECOND=20']");
    exits(&scratch, 0, "avr mine -I shared --cflags -DFIRST=100 --dataset boards.txt --out run");
    assert_eq!(scratch.csv("run/avr.csv")[0]["cycles_max"], "125");
    scratch.refused(&["avr", "mine", "--include", "absent"], &["absent", "folder"]);
    scratch.refused(&["avr", "mine", "--cflags=-O3"], &["--opt"]);
}
