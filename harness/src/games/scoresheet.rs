//! Writes down the games at the console, from what the chess player says. The chip has no room to keep a whole game.

use boardjudge_base::provenance;
use boardjudge_datasets::Position;
use boardjudge_reports::document::Pgn;
use itertools::Itertools;

const GREETING: &str = "boardjudge player";
const USUAL_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[derive(Default)]
pub(super) struct Scoresheet {
    is_player: bool,
    earlier: Vec<Game>,
    game: Game,
    /// The squares of the board that is being shown, so far.
    shown: Vec<u8>,
}

#[derive(Default)]
struct Game {
    /// Absent for the usual start.
    start: Option<Position>,
    /// Each in SAN, with whether the player chose it.
    moves: Vec<(String, bool)>,
    /// The result, and its reason.
    ending: Option<(String, String)>,
}

impl Scoresheet {
    /// Whether the firmware has shown itself to be the chess player, or one that speaks like it.
    pub(super) fn follows_a_player(&self) -> bool {
        self.is_player
    }

    /// Takes one line of the firmware's output.
    pub(super) fn hear(&mut self, line: &str) {
        self.is_player |= line.starts_with(GREETING);
        match line.split_whitespace().collect_vec()[..] {
            [who @ ("I" | "You"), "play", _, san] => {
                self.is_player = true;
                self.game.moves.push((san.to_owned(), who == "I"));
            }
            ["Taken", "back:", ..] => drop(self.game.moves.pop()),
            [result @ ("1-0," | "0-1," | "1/2-1/2,"), ref reason @ ..] => {
                let reason = reason.join(" ").trim_end_matches('.').to_owned();
                self.game.ending = Some((result.trim_end_matches(',').to_owned(), reason));
            }
            [_, "to", "move."] => self.game.ending = None,
            [rank, ref squares @ ..] if squares.len() == 8 && rank.parse::<u8>().is_ok() => self.see_row(rank, squares),
            [_, _, _, _, _, _] => {
                // `fen` shows the position, whether or not it has just set one.
                let shown = Position::from_fen(line.trim().as_bytes()).ok();
                let is_new = |shown: &Position| self.game.position().is_none_or(|ours| !is_same(&ours, shown));
                if let Some(start) = shown.filter(is_new) {
                    self.begin(Some(start).filter(|start| start.to_string() != USUAL_START));
                }
            }
            _ => {}
        }
    }

    /// `new` says nothing of itself, but shows a board that the moves have not led to.
    fn see_row(&mut self, rank: &str, squares: &[&str]) {
        self.shown.extend(squares.concat().bytes());
        if self.shown.len() >= 64 {
            let mut shown = std::mem::take(&mut self.shown);
            if rank == "8" {
                shown.reverse();
            }
            let is_shown = |game: &Game| game.position().is_some_and(|position| position.board[..] == shown);
            if is_shown(&Game::default()) && !is_shown(&self.game) {
                self.begin(None);
            }
        }
    }

    fn begin(&mut self, start: Option<Position>) {
        let last = std::mem::replace(&mut self.game, Game { start, ..Game::default() });
        self.earlier.extend((!last.moves.is_empty()).then_some(last));
    }

    /// The present game.
    pub(super) fn pgn(&self) -> String {
        self.game.pgn(self.earlier.len() as u64 + 1)
    }

    /// Every game that has a move.
    pub(super) fn all_pgn(&self) -> String {
        let games = self.earlier.iter().chain([&self.game]).filter(|game| !game.moves.is_empty());
        games.zip(1..).map(|(game, round)| game.pgn(round)).collect()
    }
}

fn is_same(one: &Position, other: &Position) -> bool {
    let facts = |position: &Position| (position.board, position.black_to_move, position.castling, position.move_number);
    facts(one) == facts(other)
}

impl Game {
    fn san(&self) -> String {
        self.moves.iter().map(|(san, _)| san).join(" ")
    }

    fn position(&self) -> Option<Position> {
        let start = self.start.map_or(USUAL_START.to_owned(), |start| start.to_string());
        let moves = if self.moves.is_empty() { String::new() } else { format!(" moves {}", self.san()) };
        Position::from_uci((start + &moves).as_bytes()).ok()
    }

    fn pgn(&self, round: u64) -> String {
        let first_side = usize::from(self.start.is_some_and(|start| start.black_to_move));
        // `go` changes sides, so each colour goes by whoever made more of its moves.
        let name = |side: usize| {
            let moves = self.moves.iter().skip(side ^ first_side).step_by(2);
            let (own, typed): (Vec<_>, Vec<_>) = moves.partition(|(_, is_own)| *is_own);
            if own.len() > typed.len() { GREETING } else { "Human" }
        };
        let (result, comment) = self.ending.as_ref().map_or(("*", ""), |(result, reason)| (result, reason));
        let fen = self.start.map(|start| start.to_string());
        let pgn = Pgn {
            event: "boardjudge play",
            played: &provenance::now(),
            round,
            names: [0, 1].map(name),
            result,
            fen: fen.as_deref(),
            san: &self.san(),
            termination: if self.ending.is_some() { "normal" } else { "unterminated" },
            comment,
        };
        pgn.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_moves_that_are_taken_back_a_resignation_and_new_games() {
        let flipped = ["RNBKQBNR", "PPPPPPPP", "........", "........", "........", "........", "pppppppp", "rnbkqbnr"];
        let new_board = (1..).zip(flipped).map(|(rank, row)| format!("{rank} {}\n", row.chars().join(" "))).join("");
        let said = [
            "You play 1. e4\nI play 1... e5\nYou play 2. f4\nI play 2... exf4\nTry 3. Nf3\n",
            "Taken back: 2... exf4\nTaken back: 2. f4\n",
            "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq e6 0 2\n",
            "0-1, resignation.\nWhite to move.\nYou play 2. Nc3\n",
            "7k/8/8/8/8/8/r7/K6R b - - 0 30\nI play 30... Kg7\n0-1, resignation.\n",
            &new_board,
            "White to move.\nI play 1. d4\n",
        ];
        let mut sheet = Scoresheet::default();
        said.concat().lines().for_each(|line| sheet.hear(line));
        let all = sheet.all_pgn();
        let moves = all.lines().filter(|line| !line.is_empty() && !line.starts_with('[')).collect_vec();
        assert_eq!(moves, ["1. e4 e5 2. Nc3 *", "30... Kg7 {resignation} 0-1", "1. d4 *"]);
        assert_eq!(all.matches("[FEN ").count(), 1);
        assert!(sheet.pgn().contains("[Round \"3\"]\n[White \"boardjudge player\"]\n[Black \"Human\"]"), "{all}");
    }
}
