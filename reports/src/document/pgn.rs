//! One game in PGN's export format.

use std::fmt;

use itertools::Itertools;

use super::text::visible;

const WIDTH: usize = 79;

/// A game, with the tags that PGN requires.
pub struct Pgn<'a> {
    /// What it was played in.
    pub event: &'a str,
    /// When it was played, in RFC 3339.
    pub played: &'a str,
    /// Its number.
    pub round: u64,
    /// White and Black.
    pub names: [&'a str; 2],
    /// `1-0`, `0-1`, `1/2-1/2`, or `*` for a game that goes on.
    pub result: &'a str,
    /// The position before the first move, unless it is the usual start.
    pub fen: Option<&'a str>,
    /// The moves, with spaces between.
    pub san: &'a str,
    /// One of the values in section 9.8.1 of the standard.
    pub termination: &'a str,
    /// How it ended, in words, or nothing.
    pub comment: &'a str,
}

impl Pgn<'_> {
    fn move_text(&self) -> String {
        let fields = self.fen.unwrap_or_default().split(' ').collect_vec();
        let first_move = fields.get(5).and_then(|number| number.parse::<u32>().ok()).unwrap_or(1);
        let first_ply = 2 * u64::from(first_move) + u64::from(fields.get(1) == Some(&"b"));
        let moves = (first_ply..).zip(self.san.split_whitespace()).map(|(ply, san)| match ply % 2 {
            0 => format!("{}. {san}", ply / 2),
            _ if ply == first_ply => format!("{}... {san}", ply / 2),
            _ => san.to_owned(),
        });
        // A brace would end the comment, and a reader skips a line that begins with a percent sign.
        let comment = visible(self.comment).replace(['{', '}', '%'], "?");
        moves.chain((!comment.is_empty()).then(|| format!("{{{comment}}}"))).chain([self.result.to_owned()]).join(" ")
    }
}

impl fmt::Display for Pgn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = self.played.get(..10).unwrap_or("????-??-??").replace('-', ".");
        let round = self.round.to_string();
        let mut tags = vec![("Event", self.event), ("Site", "?"), ("Date", &date), ("Round", &round)];
        tags.extend([("White", self.names[0]), ("Black", self.names[1]), ("Result", self.result)]);
        tags.extend(self.fen.into_iter().flat_map(|fen| [("SetUp", "1"), ("FEN", fen)]));
        tags.push(("Termination", self.termination));
        for (tag, value) in tags {
            writeln!(f, "[{tag} \"{}\"]", visible(value).replace('\\', r"\\").replace('"', "\\\""))?;
        }
        write!(f, "\n{}\n\n", wrapped(&self.move_text()))
    }
}

fn wrapped(text: &str) -> String {
    let words = text.split_whitespace().map(str::to_owned);
    let fit = |line: String, word: String| {
        if line.len() + word.len() < WIDTH { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    };
    words.coalesce(fit).join("\n")
}
