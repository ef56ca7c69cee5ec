//! The host build on other people's positions, in the folder that BOARDJUDGE_CORPUS names.

use std::path::Path;
use std::{env, fs};

use boardjudge_avr_bench::chess::{Answer, Task};
use cozy_chess::Board;
use cozy_chess::util::parse_uci_move;

use super::cases::Engine;
use super::host::Host;

fn read(name: &str) -> String {
    let folder = env::var_os("BOARDJUDGE_CORPUS").expect("BOARDJUDGE_CORPUS must name the corpus folder");
    fs::read_to_string(Path::new(&folder).join(name)).unwrap()
}

fn fen_of(epd: &str) -> String {
    epd.split_whitespace().take(4).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs the corpus"]
fn double_checks_have_their_published_counts() {
    let engine = Host::build(&["-O2"]);
    for epd in read("double-checks.epd").lines() {
        let published: u64 = epd.split_once("D4").unwrap().1.trim().parse().unwrap();
        assert_eq!(engine.answer(Task::Perft, &fen_of(epd), 4).nodes(), published, "{epd}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn legal_positions_are_searched_and_impossible_double_checks_refused() {
    let engine = Host::build(&["-O2"]);
    let refusals = |name| {
        let answers: Vec<_> = read(name).lines().map(|epd| engine.answer(Task::Perft, &fen_of(epd), 2)).collect();
        answers.iter().filter(|answer| matches!(answer, Answer::Refused(_))).count()
    };
    assert_eq!(refusals("proved-legal.epd"), 0);
    assert_eq!(refusals("illegal-double-checks.epd"), 142);
}

#[test]
#[ignore = "needs the corpus"]
fn puzzles_have_the_mates_that_their_themes_name() {
    let engine = Host::build(&["-O2"]);
    let mut solved = 0;
    for row in read("puzzles.csv").lines() {
        let Some((_, theme)) = row.split_once("mateIn") else { continue };
        let moves = theme.as_bytes()[0] - b'0';
        let columns: Vec<_> = row.split(',').collect();
        // A puzzle starts one move after its FEN.
        let mut board: Board = columns[1].parse().unwrap();
        board.play(parse_uci_move(&board, columns[2].split(' ').next().unwrap()).unwrap());
        let answer = engine.answer(Task::Mate, &board.to_string(), moves);
        assert!(answer.to_string().starts_with(&format!("mate in {moves}:")), "{row}: {answer}");
        solved += 1;
    }
    assert!(solved >= 300);
}
