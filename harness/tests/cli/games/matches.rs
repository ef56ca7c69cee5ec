//! Matches, their files, and what `compare` and the history make of them.

use std::fs;

use serde_json::{Value, json};

use super::{stored_match, with_hex, words};
use crate::scratch::Scratch;

#[test]
fn a_match_repeats_exactly_and_takes_up_where_it_stopped() {
    let scratch = with_hex();
    let play = |more: &str| scratch.ok(&words(&format!("match chess.hex chess.hex --games 2 --movetime 0.04 {more}")));
    play("--out one --jobs 1");
    play("--out two --no-sandbox");
    let games = scratch.json("one/run.json")["match"].take();
    assert_eq!(games, scratch.json("two/run.json")["match"]);

    fs::remove_file(fs::read_dir(scratch.path("two/progress")).unwrap().next().unwrap().unwrap().path()).unwrap();
    assert!(play("--out two --force").stderr.contains("kept 1 game"));
    assert_eq!(games, scratch.json("two/run.json")["match"]);

    let (rows, players) = (scratch.csv("one/games.csv"), scratch.csv("one/match.csv"));
    assert_eq!([&rows[0]["white"], &rows[1]["black"], &rows[0]["black"]], ["chess (A)", "chess (A)", "chess (B)"]);
    assert!(players.iter().all(|row| row["score"] == "0.5" && row["forfeits"] == "0"), "{players:?}");
    assert!(players[0]["stack_bytes"].parse::<u32>().unwrap() > 200);
    scratch.ok(&["convert", "one/games.pgn", "boards.txt"]);
    let plies: usize = rows.iter().map(|row| row["plies"].parse::<usize>().unwrap()).sum();
    assert_eq!(scratch.read("boards.txt").lines().count(), plies);
}

#[test]
fn stockfish_plays_with_its_options_from_a_file_of_openings() {
    let scratch = with_hex();
    scratch.write("book.pgn", "1. f3 e5 2. g4 *\n\n1. f3 e5 2. g4 *\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 *\n");
    let start = "match chess.hex uci:stockfish --movetime 0.1 --openings book.pgn --out run";
    scratch.refused(&words(&format!("{start} --games 6")), &["book.pgn", "2 different openings"]);
    scratch.refused(&words(&format!("{start} --games 4 --option-b UCI_Elo=15")), &["stockfish", "from 13"]);
    scratch.refused(&words(&format!("{start} --games 4 --option-b Elo=1500")), &["no option", "UCI_Elo"]);
    scratch.refused(&words(&format!("{start} --games 4 --option-b UCI_Elo=1500")), &["UCI_LimitStrength=true"]);
    scratch.ok(&words(&format!("{start} --games 4 --option-b Hash=2")));
    let rows = scratch.csv("run/games.csv");
    assert_eq!(rows.iter().map(|row| &*row["result"]).collect::<Vec<_>>(), ["0-1", "0-1", "1-0", "1-0"]);
    assert!(scratch.read("run/games.pgn").contains("\n\n2... Qh4# {checkmate} 0-1\n"));
    assert_eq!(scratch.csv("run/match.csv")[1]["flash_bytes"], "");
    assert!(scratch.read("run/match.html").contains("Hash=2"));
}

#[test]
fn a_match_that_makes_no_sense_is_refused_before_any_game() {
    let scratch = Scratch::new();
    scratch.write("over.fen", "8/8/8/3k4/8/8/8/R3K3 w - - 0 1\n7k/5Q2/6K1/8/8/8/8/8 b - - 0 1\n");
    for (more, cause) in [
        ("--games 3", "even number"),
        ("--games 4002", "at most 4000 games"),
        ("--first-opening 2001", "lower --first-opening"),
        ("--sprt 5,0", "the lower first"),
        ("--mcu atmega2560", "no effect"),
        ("--movetime 0", "0.001 to 3600"),
        ("--games 4 --openings over.fen", "over.fen, line 2: the game is over"),
        ("--games 2", "true (A) cannot play: its process ended"),
    ] {
        scratch.refused(&words(&format!("match uci:true uci:true {more}")), &[cause]);
    }
}

#[test]
fn running_out_of_time_is_a_draw_against_a_side_that_cannot_mate() {
    let scratch = with_hex();
    let slow = "void setup() { Serial.begin(57600); }\nvoid loop() {\n String line = Serial.readStringUntil('\\n');\n\
                if (line == \"uci\") Serial.println(\"uciok\");\n if (line == \"isready\") Serial.println(\"readyok\");\n\
                if (line.startsWith(\"go\")) { delay(200); Serial.println(\"bestmove a1a2\"); }\n}\n";
    scratch.write("slow.ino", slow);
    scratch.write("queen.fen", "7k/8/8/8/8/8/8/K1Q5 w - - 0 1\n");
    let ran = scratch.ok(&words("match slow.ino chess.hex --games 2 --movetime 0.05 --openings queen.fen --out run"));
    let rows = scratch.csv("run/games.csv");
    assert_eq!(
        [0, 1].map(|game| format!("{} {}", rows[game]["result"], rows[game]["termination"])),
        ["1/2-1/2 time", "1-0 time"]
    );
    assert_eq!(scratch.read("run/games.pgn").matches("[Termination \"time forfeit\"]").count(), 2);
    assert_eq!(scratch.csv("run/match.csv")[0]["forfeits"], "2");
    assert!(format!("{ran:?}").contains("slow drew"), "{ran:?}");
}

/// The stored match, made 40 games long, with A winning so many and losing the rest.
fn with_wins(scratch: &Scratch, name: &str, wins: usize) {
    let mut run: Value = serde_json::from_slice(&fs::read(stored_match()).unwrap()).unwrap();
    let games = (0..40).map(|number| {
        let mut game = run["match"]["games"][0].clone();
        game["result"] = json!(if number < wins { "1-0" } else { "0-1" });
        game["forfeit"] = Value::Null;
        game
    });
    run["match"]["games"] = games.collect();
    scratch.write(format!("{name}/run.json"), run.to_string());
}

#[test]
fn compare_and_the_history_see_a_fall_in_score_only_beyond_its_interval() {
    let scratch = Scratch::new();
    for (name, wins) in [("old", 30), ("near", 28), ("weak", 6)] {
        with_wins(&scratch, name, wins);
    }
    for (old, new, code, verdict) in [
        ("old", "old", 0, "unchanged"),
        ("old", "near", 3, "inconclusive"),
        ("old", "weak", 1, "worse"),
        ("weak", "old", 0, "better"),
    ] {
        let ran = scratch.run(&["compare", old, new, "--json"]);
        let rows = serde_json::from_str::<Value>(&ran.stdout).unwrap()["rows"].take();
        let score = rows.as_array().unwrap().iter().find(|row| row["metric"] == "score").unwrap();
        assert_eq!((ran.code, &score["verdict"]), (Some(code), &json!(verdict)));
    }
    scratch.ok(&["report", "old", "weak", "--out", "history"]);
    let scores = scratch.csv("history/history.csv").into_iter().filter(|row| row["metric"] == "score");
    assert_eq!(scores.map(|row| format!("{} {}", row["value"], row["step"])).collect::<Vec<_>>(), ["75 ", "15 worse"]);

    scratch.ok(&["report", "old", "--out", "pages"]);
    let rows = scratch.csv("pages/match.csv");
    let elo = |row: usize, column: &str| rows[row][column].parse::<f64>().unwrap().round();
    assert_eq!([elo(0, "elo"), elo(1, "elo"), elo(0, "elo_low") + elo(1, "elo_high")], [191.0, -191.0, 0.0]);
}
