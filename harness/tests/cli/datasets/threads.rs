//! Large files, which are parsed on several threads.

use crate::scratch::Scratch;

const GAME: &str = "[Event \"a\"]\n\n1. e4 { good } f5 2. Qh5+ g6 1-0\n\n";
const FENS: &str = "8/8/8/8/8/8/8/K6k w - - 0 1\r\n7R/8/8/8/8/8/8/K6k b - - 0 1\r\n";

#[test]
fn threads_change_neither_bytes_nor_messages() {
    let scratch = Scratch::new();
    let (games, fens) = (GAME.repeat(4000), FENS.repeat(4000));
    scratch.write("a.pgn", format!("{games}[Variant \"Atomic\"]\n1. e4 *\n{games}1. e5 *\n{games}1. e6 *\n"));
    scratch.write("a.epd", format!("{fens}8/8\r\n{fens}8/8/8\r\n"));
    let cases = [("a.pgn", "line 32003", 48_000, "VVCV"), ("a.epd", "line 8001", 16_000, "VC")];
    for (file, line, positions, verdicts) in cases {
        for flags in [&["--to", "fen"][..], &["--dedupe"], &["--sample", "50"]] {
            let convert = |threads| {
                let ran = scratch.ok(&[&["convert", file, "-", "--skip-bad", "--threads", threads], flags].concat());
                (ran.stdout, ran.stderr)
            };
            let (one, several) = (convert("1"), convert("5"));
            assert!(one == several, "{file} {flags:?}");
            assert!(one.1.contains(&format!("2 bad records, the first at {line}:")), "{}", one.1);
        }
        scratch.refused(&["convert", file, "out.txt", "--threads", "5"], &[&format!("{file}, {line}:")]);
        let ran = scratch.ok(&["validate", file, "--skip-bad", "--threads", "5"]);
        assert!(ran.stdout.lines().skip(1).collect::<String>() == verdicts.repeat(positions / verdicts.len()));
    }
}

#[test]
fn the_first_problem_of_any_kind_is_the_one_reported() {
    let scratch = Scratch::new();
    scratch.write("a.fen", format!("{0}P7/8/8/8/8/8/8/K6k w - -\r\n8/8\r\n{0}", FENS.repeat(4000)));
    scratch.refused(&["convert", "a.fen", "a.p24", "--threads", "3"], &["line 8001: the format p24 cannot hold it"]);
}
