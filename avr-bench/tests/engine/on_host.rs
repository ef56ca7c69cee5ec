//! The host build, for searches that are too deep or too many for the simulator.

use std::collections::BTreeSet;

use boardjudge_avr_bench::chess::{Answer, Refusal, Task};
use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Piece};

use super::cases::{self, Engine, KIWIPETE, LOCKED, MOST_MOVES, RICH, START};
use super::host::Host;
use super::seeded;

fn checked_answers(engine: &Host, task: Task, fens: &[String], depth: u8) -> Vec<Answer> {
    engine.answers(task, &fens.iter().map(|fen| cases::position(fen, depth)).collect::<Vec<_>>())
}

fn count(answers: &[Answer], is_wanted: impl Fn(&Answer) -> bool) -> usize {
    answers.iter().filter(|answer| is_wanted(answer)).count()
}

fn refused(refusal: Refusal) -> impl Fn(&Answer) -> bool {
    move |answer| *answer == Answer::Refused(refusal)
}

#[test]
fn paths_match_the_published_table_to_depth_6() {
    cases::matches_published_paths(&Host::build(&["-O2"]), 0..=6);
}

#[test]
#[ignore = "counts 3,195,901,860 paths"]
fn paths_match_the_published_table_at_depth_7() {
    cases::matches_published_paths(&Host::build(&["-O2"]), 7..=7);
}

#[test]
fn seeded_games_give_the_counts_and_the_notation_of_cozy_chess() {
    let engine = Host::build(&["-O1"]);
    let mut fens = seeded::played(1, 350);
    fens.extend(RICH.into_iter().chain([MOST_MOVES]).map(str::to_owned));

    let mut all_names = Vec::new();
    let mut en_passant = 0;
    for (fen, answer) in fens.iter().zip(checked_answers(&engine, Task::Perft, &fens, 3)) {
        let Answer::Paths(counts) = answer else { panic!("{fen}: {answer}") };
        let board: Board = fen.parse().unwrap();
        let moves = seeded::legal_moves(&board);
        let names: BTreeSet<_> = counts.into_iter().map(|(name, _)| name).collect();
        assert_eq!(names, moves.iter().map(|&one| display_san_move(&board, one).to_string()).collect(), "{fen}");
        all_names.extend(names);
        let pawn_moves = moves.iter().filter(|one| board.piece_on(one.from) == Some(Piece::Pawn));
        en_passant +=
            pawn_moves.filter(|one| one.from.file() != one.to.file() && !board.occupied().has(one.to)).count();
    }
    assert!(en_passant >= 5, "only {en_passant} captures en passant");
    for part in ["O-O", "O-O-O", "=Q", "=R", "=B", "=N", "+", "#"] {
        assert!(all_names.iter().filter(|name| name.ends_with(part)).count() >= 5, "too few moves with {part}");
    }
}

#[test]
fn seeded_mates_are_those_of_cozy_chess() {
    let engine = Host::build(&["-O1"]);
    let mut answers = checked_answers(&engine, Task::Mate, &seeded::played(2, 150), 2);
    answers.extend(checked_answers(&engine, Task::Mate, &seeded::scattered(3, 300, b"QRRBNPPprn", 6), 3));

    assert_eq!(count(&answers, refused(Refusal::MoveStackFull)), 0);
    assert!(count(&answers, |answer| matches!(answer, Answer::NoMate { .. })) >= 100);
    for plies in [1, 3, 5] {
        assert!(count(&answers, |answer| matches!(answer, Answer::Mate { line, .. } if line.len() == plies)) >= 2);
    }
    assert!(
        count(&answers, |answer| matches!(answer, Answer::Mate { line, .. } if !line[0].ends_with(['+', '#']))) >= 3
    );
}

#[test]
fn sanitizers_find_nothing_in_good_positions_or_bad() {
    let engine = Host::build(&["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
    cases::solves_published_mates(&engine);
    cases::finds_unusual_keys(&engine);
    cases::finds_no_false_mate(&engine);
    cases::refuses_bad_positions(&engine);
    cases::refuses_what_it_has_no_room_for(&engine);
    assert_eq!(engine.answer(Task::Perft, LOCKED, 15).nodes(), 1);
    assert!(matches!(engine.answer(Task::Mate, LOCKED, 8), Answer::NoMate { .. }));

    let answers = checked_answers(&engine, Task::Perft, &seeded::scattered(4, 3000, b"QRBNPPqrbnpp", 16), 2);
    assert!(count(&answers, refused(Refusal::IllegalPosition)) >= 500);
    assert!(count(&answers, |answer| matches!(answer, Answer::Paths(_))) >= 500);
    let cut_short: Vec<_> = (0..KIWIPETE.len()).map(|length| KIWIPETE[..length].to_owned()).collect();
    checked_answers(&engine, Task::Perft, &cut_short, 1);
}

/// Some overflow in the search, and some only while the line or a check mark is being worked out.
#[test]
fn a_move_stack_of_any_size_gives_the_right_answer_or_its_status() {
    let fens: Vec<_> = cases::published_mates().into_iter().map(|(fen, ..)| fen.to_owned()).collect();
    for size in [70, 125] {
        let engine = Host::build(&["-fsanitize=address", &format!("-DMOVE_STACK_SIZE={size}")]);
        let mut answers = Vec::new();
        for (task, depth) in [(Task::Perft, 1), (Task::Perft, 3), (Task::Mate, 2)] {
            answers.extend(checked_answers(&engine, task, &fens, depth));
        }
        assert!((3..answers.len()).contains(&count(&answers, refused(Refusal::MoveStackFull))), "size {size}");
    }
}

#[test]
fn a_counter_that_overflows_gives_its_status() {
    let engine = Host::build(&["-DCOUNTER=uint16_t"]);
    let overflow = Answer::Refused(Refusal::CountOverflow);
    assert_eq!(engine.answer(Task::Perft, START, 4).nodes(), 197_281);
    assert_eq!(engine.answer(Task::Perft, START, 5), overflow);
    assert_eq!(engine.answer(Task::Mate, START, 5), overflow);
}
