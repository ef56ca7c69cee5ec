//! The page of a match, with `match.csv`, `games.csv` and `games.pgn`.

use itertools::Itertools;
use serde_json::json;

use super::cells;
use super::labels::name;
use crate::analysis::strength::Performance;
use crate::analysis::{Accepted, Sprt};
use crate::document::{Cell, Column, Document, Pgn, Replay, Report, Table, units};
use crate::record::Record;
use crate::record::games::{Game, Match, Player};

const USUAL_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// The terminal lists no more forfeits than this. The page has them all.
const MOST_FORFEITS: usize = 5;

impl Match {
    pub(super) fn report(&self, run: &Record) -> Report {
        let both = [self.performance(0), self.performance(1)];
        let mut document = Document::new(format!("{} against {}", self.players[0].name, self.players[1].name));
        let test = self.sprt();
        let answer = test.map_or_else(|| self.answer(&both[0]), |test| self.test_answer(&test, &both[0]));
        document.paragraph(&answer).not_on_page().answer(answer).table(standings(&both));
        let forfeits = self.numbered().filter_map(|(number, game)| {
            let player = &self.players[usize::from(game.is_forfeit_of(1))].name;
            let deed = if game.spared.is_some() { "drew, since it could not be mated, in" } else { "forfeited" };
            Some(format!("{player} {deed} game {number} ({}): {}", game.termination, game.forfeit.as_ref()?))
        });
        for forfeit in forfeits.take(MOST_FORFEITS) {
            document.warning(&forfeit).not_on_page().cautions([forfeit]);
        }
        document.end_summary();
        document.heading("Games").replays(self.numbered().map(|(number, game)| self.replay(number, game)));
        document.table(self.games_table()).heading("Method");
        document.paragraph(
            "Each opening is played twice, with the colours swapped. Firmware is timed by its simulated cycles, and an \
             engine on the host by the wall clock. The intervals are 95%, over pairs of games.",
        );
        if let Some(test) = &test {
            document.paragraph(format!(
                "The sequential test errs in at most 5% of matches where either hypothesis is true. The pairs in which \
                 {} scored 0, ½, 1, 1½ and 2 number {}. A match that ends at a decision tends to overstate the \
                 difference, so measure that over a fixed number of games.",
                self.players[0].name,
                test.pairs.iter().join(", "),
            ));
        }
        document.facts(self.players.iter().map(|player| (&player.name, description(player)))).facts(run.facts());
        let pgn = self.numbered().map(|(number, game)| self.pgn(number, game, run)).collect();
        let files = [("match.csv", match_csv(&both, test)), ("games.csv", self.games_csv()), ("games.pgn", pgn)];
        Report { document, files: files.map(|(name, content)| (name.to_owned(), content)).into() }
    }

    fn numbered(&self) -> impl Iterator<Item = (u64, &Game)> {
        (1..).zip(&self.games)
    }

    fn answer(&self, first: &Performance) -> String {
        let verdict = match (first.score.low > 0.5, first.score.high < 0.5) {
            (true, _) => "it is the stronger",
            (_, true) => "it is the weaker",
            _ => "that does not tell the two apart",
        };
        format!("{}: {verdict}.", self.score_in_words(first))
    }

    fn test_answer(&self, test: &Sprt, first: &Performance) -> String {
        let (name, elo0, elo1) = (&first.player.name, test.hypotheses.elo0, test.hypotheses.elo1);
        let verdict = match test.accepted() {
            Some(Accepted::H1) => format!("passed, accepting H1: {name} is nearer to {elo1:+} Elo than to {elo0:+}"),
            Some(Accepted::H0) => format!("failed, accepting H0: {name} is nearer to {elo0:+} Elo than to {elo1:+}"),
            None => format!("is undecided between {elo0:+} and {elo1:+} Elo, and needs more games"),
        };
        let (ratio, bound) = (test.ratio(), Sprt::bound());
        format!("The SPRT {verdict} (LLR {ratio:+.2}, bounds ±{bound:.2}). {}.", self.score_in_words(first))
    }

    fn score_in_words(&self, first: &Performance) -> String {
        let (score, elo) = (first.score, first.elo());
        format!(
            "{} scored {} in {} at {} s a move ({} Elo, 95% interval {} to {})",
            first.player.name,
            percent(score.value),
            units::counted(self.games.len() as u64, "game"),
            self.move_time_ms as f64 / 1000.0,
            signed(elo.value),
            signed(elo.low),
            signed(elo.high),
        )
    }

    fn replay(&self, number: u64, game: &Game) -> Replay {
        let [white, black] = self.names(game);
        let title = format!("{number}. {white} – {black}, {} ({})", name(game.result), game.termination);
        Replay::new(&title, game.fen.as_deref().unwrap_or(USUAL_START), &game.moves, &game.san)
    }

    fn games_table(&self) -> Table {
        Table::of(&self.numbered().collect_vec())
            .number("Game", |&(number, _)| Cell::count(number))
            .column("White", |(_, game)| Cell::text(self.names(game)[0]))
            .column(Column::text("Black").minor(), |(_, game)| Cell::text(self.names(game)[1]))
            .column("Result", |(_, game)| Cell::text(name(game.result)))
            .minor_number("Plies", |(_, game)| Cell::count(game.plies() as u64))
            .column("Ending", |(_, game)| {
                Cell::text(&game.termination).note(game.forfeit.as_deref().unwrap_or_default())
            })
            .build()
    }

    fn games_csv(&self) -> String {
        let row = |(number, game): (u64, &Game)| {
            let [white, black] = self.names(game);
            json!({
                "game": number, "white": white, "black": black, "result": game.result,
                "termination": game.termination, "plies": game.plies(), "reason": game.forfeit,
            })
        };
        cells::csv("game white black result termination plies reason", self.numbered().map(row))
    }

    fn pgn(&self, number: u64, game: &Game, run: &Record) -> String {
        let ending = game.forfeit.iter().fold(game.termination.clone(), |ending, reason| format!("{ending}: {reason}"));
        let pgn = Pgn {
            event: "boardjudge match",
            played: &run.created,
            round: number,
            names: self.names(game),
            result: &name(game.result),
            fen: game.fen.as_deref(),
            san: &game.san,
            termination: pgn_termination(game),
            comment: &ending,
        };
        pgn.to_string()
    }
}

/// One of the values that section 9.8.1 of the PGN standard allows.
fn pgn_termination(game: &Game) -> &'static str {
    match game.termination.as_str() {
        _ if game.forfeit.is_none() => "normal",
        "time" | "silence" => "time forfeit",
        "illegal-move" => "rules infraction",
        _ => "abandoned",
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn signed(elo: f64) -> String {
    match elo {
        f64::INFINITY => "+∞".to_owned(),
        f64::NEG_INFINITY => "-∞".to_owned(),
        _ if elo.abs() <= 0.5 => "0".to_owned(),
        _ => format!("{elo:+.0}"),
    }
}

fn description(player: &Player) -> String {
    let place = player.mcu.as_ref().map_or("on the host".to_owned(), |mcu| format!("on the {mcu}"));
    let options = player.options.iter().map(|(option, value)| format!("{option}={value}"));
    let digest = player.sha256.iter().map(|sha256| format!("SHA-256 {sha256:.12}"));
    let parts = [format!("{} {place}", player.id).trim().to_owned()].into_iter();
    let setup = player.setup_time_ms.map(|ms| format!("up to {} s to take in a position", ms as f64 / 1000.0));
    parts.chain(player.command.clone()).chain(options).chain(setup).chain(digest).join(", ")
}

fn standings(both: &[Performance]) -> Table {
    let interval = |one: &Performance| format!("{} to {}", percent(one.score.low), percent(one.score.high));
    Table::of(both)
        .column("Player", |one| Cell::text(&one.player.name))
        .number("Won", |one| Cell::count(one.wins))
        .number("Drawn", |one| Cell::count(one.draws))
        .number("Lost", |one| Cell::count(one.losses))
        .minor_number("Forfeits", |one| Cell::count(one.forfeits))
        .number("Score", |one| cells::number(Some(one.score.value), percent))
        .minor_number("Interval", |one| Cell::number(one.score.low, interval(one)))
        .minor_number("Nodes/s", |one| cells::count(one.nodes_per_second.map(|speed| speed.round() as u64)))
        .minor_number("Flash", |one| cells::count(one.player.flash_bytes))
        .minor_number("Variables", |one| cells::count(one.static_ram_bytes))
        .minor_number("Stack", |one| cells::count(one.stack_bytes))
        .build()
}

/// JSON has no infinity, so an unbounded Elo is an empty cell. The sequential test is in A's row.
fn match_csv(both: &[Performance], test: Option<Sprt>) -> String {
    let row = |(one, test): (&Performance, Option<Sprt>)| {
        let decision = test.map(|test| match test.accepted() {
            Some(Accepted::H0) => "H0",
            Some(Accepted::H1) => "H1",
            None => "undecided",
        });
        let elo = one.elo();
        json!({
            "player": one.player.name, "games": one.wins + one.draws + one.losses,
            "wins": one.wins, "draws": one.draws, "losses": one.losses, "forfeits": one.forfeits,
            "score": one.score.value, "score_low": one.score.low, "score_high": one.score.high,
            "elo": elo.value, "elo_low": elo.low, "elo_high": elo.high,
            "flash_bytes": one.player.flash_bytes, "static_ram_bytes": one.static_ram_bytes,
            "stack_bytes": one.stack_bytes, "nodes_per_second": one.nodes_per_second,
            "sprt": decision, "llr": test.map(|test| test.ratio()),
        })
    };
    let columns = "player games wins draws losses score elo elo_low elo_high flash_bytes static_ram_bytes stack_bytes \
                   score_low score_high forfeits nodes_per_second sprt llr";
    cells::csv(columns, both.iter().zip([test, None]).map(row))
}
