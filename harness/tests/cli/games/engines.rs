//! Engines on the host, played by small shell scripts.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::words;
use crate::scratch::Scratch;

/// Writes an engine that answers `go` in this way.
fn engine(scratch: &Scratch, name: &str, on_go: &str) {
    let answers = "uci) echo uciok;; isready) echo readyok;;";
    scratch.write(name, format!("while read -r word _; do case $word in {answers} go) {on_go};; esac; done\n"));
}

/// With `bad`, which forfeits at its first move.
fn with_bad_engine() -> Scratch {
    let scratch = Scratch::new();
    engine(&scratch, "bad", "echo bestmove 0000");
    scratch
}

fn terminations(scratch: &Scratch) -> Vec<String> {
    scratch.csv("run/games.csv").iter().map(|row| row["termination"].clone()).collect()
}

#[test]
fn any_shell_command_is_an_engine_that_is_told_to_quit_and_leaves_no_process() {
    let scratch = with_bad_engine();
    let polite = scratch.read("bad").replace("esac", "quit) echo >>quits;; esac");
    scratch.write("folder/polite", format!("sleep 60 & echo $! >>pids\ntest $LEVEL = 3 && {polite}"));
    scratch.ok(&["match", "uci:cd folder && LEVEL=3 sh polite", "uci:bash bad", "--games", "2", "--out", "run"]);
    assert_eq!(scratch.csv("run/match.csv")[0]["player"], "sh");
    assert_eq!(scratch.read("folder/quits").lines().count(), 3);
    let is_running = |pid: &str| {
        fs::read_to_string(Path::new("/proc").join(pid).join("stat")).is_ok_and(|stat| stat.contains("(sleep) S"))
    };
    assert_eq!(scratch.read("folder/pids").lines().map(is_running).collect::<Vec<_>>(), [false; 3]);
    assert!(scratch.read("run/games.pgn").contains("[Termination \"rules infraction\"]"));
}

#[test]
fn the_saved_games_of_an_engine_are_kept_only_while_its_files_stay_the_same() {
    let scratch = with_bad_engine();
    scratch.write("wrapper", "sh inner\n");
    engine(&scratch, "inner", "echo bestmove 0000");
    let command = ["match", "uci:sh wrapper", "uci:sh bad", "--games", "2", "--out", "run", "--force"];
    scratch.ok(&command);
    assert!(scratch.ok(&command).stderr.contains("kept 2 games"));
    engine(&scratch, "inner", "exit");
    assert!(!scratch.ok(&command).stderr.contains("kept"));
    assert_eq!(terminations(&scratch), ["crash", "illegal-move"]);
    assert!(scratch.read("run/games.pgn").contains("[Termination \"abandoned\"]"));

    engine(&scratch, "inner.sh", "echo >>inner.sh; exit");
    scratch
        .refused(&["match", "uci:sh inner.sh", "uci:sh bad", "--games", "2"], &["inner.sh changed during the match"]);
}

#[test]
fn a_silent_or_flooding_engine_is_refused_at_its_setup_time() {
    let scratch = with_bad_engine();
    let start = Instant::now();
    scratch
        .refused(&["match", "uci:cat >/dev/null", "uci:sh bad", "--setup-time", "0.2"], &["no `uciok` within 0.2 s"]);
    scratch.refused(&["match", "uci:seq 100000", "uci:sh bad", "--setup-time", "60"], &["5000 lines, and no `uciok`"]);
    assert!(start.elapsed() < Duration::from_secs(30), "it waited for the grace of a game");
}

#[test]
fn a_sequential_test_ends_the_match_at_the_same_game_with_any_number_of_jobs() {
    let scratch = with_bad_engine();
    // White mates at once in each, so `good` wins as White. As Black it wins by its opponent's forfeit.
    let openings = (0..7).flat_map(|file| [2, 3, 4].map(|rank| (file + 1, rank))).map(|(file, rank)| {
        let pawn = format!("{}p{}", "1".repeat(file), "1".repeat(7 - file));
        let rows = [5, 4, 3, 2].map(|row| if row == rank { &pawn } else { "8" }).join("/");
        let rows = (2..8).rev().fold(rows, |rows, gap| rows.replace(&"1".repeat(gap), &gap.to_string()));
        format!("7k/8/6K1/{rows}/R7 w - - 0 1\n")
    });
    scratch.write("mates.fen", openings.collect::<String>());
    engine(&scratch, "good", "echo bestmove a1a8");
    for (players, more, code, games, decision) in [
        (["good", "bad"], "--sprt 0,100 --jobs 1", 0, 24, "H1"),
        (["good", "bad"], "--sprt 0,100 --jobs 5", 0, 24, "H1"),
        (["bad", "good"], "--sprt -100,0", 1, 24, "H0"),
        (["good", "bad"], "--sprt 0,100 --games 6", 3, 6, "undecided"),
        (["good", "bad"], "--sprt 0,10 --first-opening 20", 3, 4, "undecided"),
    ] {
        let _ = fs::remove_dir_all(scratch.path("run"));
        let [a, b] = players.map(|name| format!("uci:sh {name}"));
        let ran =
            scratch.run(&[&["match", &a, &b, "--openings", "mates.fen", "--out", "run"], &words(more)[..]].concat());
        assert_eq!((ran.code, terminations(&scratch).len()), (Some(code), games), "{more}: {ran:?}");
        assert_eq!(scratch.csv("run/match.csv")[0]["sprt"], decision);
        assert!(ran.stdout.contains(decision), "{ran:?}");
    }
}

#[test]
fn every_opening_of_a_file_is_played_or_else_named() {
    let scratch = with_bad_engine();
    let set_up = |fen: &str| format!("[FEN \"rnbqkbnr/{fen}\"]\n\n*\n\n");
    let games = [
        // The second is one ply later than the first, but they are two games.
        set_up("pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"),
        set_up("ppp1pppp/8/3p4/2PP4/8/PP2PPPP/RNBQKBNR b KQkq - 0 2"),
        "1. c4 d5 2. d4 *\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. e4 c5 *\n\n".to_owned(),
        "[Variant \"Atomic\"]\n\n1. e4 *\n\n1. b3 *\n".to_owned(),
    ];
    scratch.write("book.pgn", games.concat());
    let ran =
        scratch.ok(&["match", "uci:sh bad", "uci:bash bad", "--openings", "book.pgn", "--games", "6", "--out", "run"]);
    for remark in ["line 9 repeats line 5, line 11 repeats line 1", "1 game of the variant"] {
        assert!(ran.stderr.contains(remark), "{ran:?}");
    }
    assert_eq!(scratch.read("run/games.pgn").matches("2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\"]").count(), 2);
}
