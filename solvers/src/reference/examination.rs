//! Explains a verdict: each fault and each check, with the squares to mark and a sentence to print.

use serde::Serialize;

use super::board::{Board, between};
use super::inspection::{Army, Breach};
use super::man::{Kind, Man, Side};
use super::verdict::{inspect, verdict};
use crate::{Fault, Rules, Square, Verdict};

/// Why a line has its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Examination {
    /// The verdict.
    pub verdict: Verdict,
    /// Every breach of the rules, in the order of [`Fault::ALL`]. One fault may be found several times.
    pub findings: Vec<Finding>,
    /// Every attack on a king by a man other than a king, also on an invalid board if each side has one king.
    pub checks: Vec<Check>,
}

/// One breach of the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The rule that is broken.
    pub fault: Fault,
    /// Where the offending men or bytes are. Empty for a wrong length or a missing king.
    pub squares: Vec<Square>,
    /// The breach in printable ASCII, such as "White has 2 queens (b1 and c1); the limit is 1."
    pub sentence: String,
}

/// One attack on a king.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// Where the checking man stands.
    pub attacker: Square,
    /// Where the checked king stands.
    pub king: Square,
    /// The empty squares that the attack passes over, from the attacker on.
    pub between: Vec<Square>,
    /// The check in words, such as "The white rook on e1 checks the black king on e8."
    pub sentence: String,
}

/// The verdict of a line, with every fault and every checker.
///
/// ```
/// use boardjudge_solvers::{Rules, Verdict, reference};
///
/// let no_kings = reference::examine(&[b'.'; 64], Rules::CHALLENGE);
/// assert_eq!(no_kings.verdict, Verdict::Invalid);
/// assert!(!no_kings.findings.is_empty());
/// ```
pub fn examine(line: &[u8], rules: Rules) -> Examination {
    let (findings, checks) = match Board::parse(line) {
        Err(Fault::Length) => (vec![wrong_length(line)], Vec::new()),
        Err(_) => (vec![stray_bytes(line)], Vec::new()),
        Ok(board) => {
            let checks = checks(&board);
            let mut findings = Vec::new();
            inspect(&board, rules, &mut |breach| findings.push(finding(&board, breach, &checks)));
            findings.sort_by_key(|finding| finding.fault);
            (findings, checks)
        }
    };
    Examination { verdict: verdict(line, rules), findings, checks }
}

fn wrong_length(line: &[u8]) -> Finding {
    let sentence = match line.len() {
        0 => "The line is empty; a board has 64 bytes.".to_owned(),
        length => format!("The line has {}; a board has 64.", counted(length, "byte")),
    };
    Finding { fault: Fault::Length, squares: Vec::new(), sentence }
}

fn stray_bytes(line: &[u8]) -> Finding {
    const NAMED: usize = 4;
    let is_stray = |byte| byte != b'.' && Man::from_letter(byte).is_none();
    let squares: Vec<_> = Square::all().filter(|square| is_stray(line[square.index()])).collect();
    let name = |square: &Square| match line[square.index()] {
        b' ' => format!("a space on {square}"),
        byte if byte.is_ascii_graphic() => format!("'{}' on {square}", char::from(byte)),
        byte => format!("byte 0x{byte:02x} on {square}"),
    };
    let more = (squares.len() > NAMED).then(|| format!("{} more", squares.len() - NAMED));
    let strays = listed(squares.iter().take(NAMED).map(name).chain(more));
    let sentence = format!("The line has {strays}; a square is one of KQRBNP, kqrbnp or a dot.");
    Finding { fault: Fault::Character, squares, sentence }
}

fn checks(board: &Board) -> Vec<Check> {
    let [Some(white_king), Some(black_king)] = Army::both(board).map(|army| army.king()) else { return Vec::new() };
    let checks_on = |(side, king): (Side, Square)| {
        board.checkers(side, king).map(move |(attacker, man)| Check {
            attacker,
            king,
            between: if man.kind == Kind::Knight { Vec::new() } else { between(attacker, king).collect() },
            sentence: format!("The {man} on {attacker} checks the {} on {king}.", side.man(Kind::King)),
        })
    };
    Side::BOTH.into_iter().zip([white_king, black_king]).flat_map(checks_on).collect()
}

fn finding(board: &Board, breach: Breach, checks: &[Check]) -> Finding {
    let squares = offenders(board, breach, checks);
    let at = listed(&squares);
    let sentence = match breach {
        Breach::Kings { side, count: 0 } => format!("{side} has no king."),
        Breach::Kings { side, count } => format!("{side} has {count} kings ({at}); a side has exactly one."),
        Breach::TooMany { man: Man { side, kind }, count } => {
            format!("{side} has {count} {kind}s ({at}); the limit is {}.", kind.starting_count())
        }
        Breach::TooManyPromoted { side, pawns, promoted: 0 } => {
            format!("{side} has {pawns} pawns ({at}); the limit is 8.")
        }
        Breach::TooManyPromoted { side, pawns, promoted } => format!(
            "{side} has {} and {} that only promotion can give; together the limit is 8.",
            counted(pawns.into(), "pawn"),
            counted(promoted.into(), "piece"),
        ),
        Breach::Bishops { side, light, count } => {
            format!("{side} has {count} bishops on {} squares ({at}).", if light { "light" } else { "dark" })
        }
        Breach::AdjacentKings => format!("The kings touch ({at})."),
        Breach::BackRankPawns(side) => format!("{side} has {} on a back rank ({at}).", counted(squares.len(), "pawn")),
        Breach::BothInCheck => {
            format!("Both kings are in check (from {at}).")
        }
        Breach::ImpossibleCheck => format!("No last move can have given the check from {at}."),
    };
    Finding { fault: breach.fault(), squares, sentence }
}

fn offenders(board: &Board, breach: Breach, checks: &[Check]) -> Vec<Square> {
    let armies = Army::both(board);
    let offends = |&(square, man): &(Square, Man)| match breach {
        Breach::Kings { side, .. } => man == side.man(Kind::King),
        Breach::TooMany { man: surplus, .. } => man == surplus,
        Breach::TooManyPromoted { side, .. } if man.side == side => match man.kind {
            Kind::King => false,
            Kind::Pawn => true,
            kind => armies[side as usize].surplus_like(kind, square) > 0,
        },
        Breach::TooManyPromoted { .. } => false,
        Breach::Bishops { side, light, .. } => man == side.man(Kind::Bishop) && square.is_light() == light,
        Breach::AdjacentKings => man.kind == Kind::King,
        Breach::BackRankPawns(side) => man == side.man(Kind::Pawn) && square.is_on_back_rank(),
        Breach::BothInCheck | Breach::ImpossibleCheck => checks.iter().any(|check| check.attacker == square),
    };
    board.men().filter(offends).map(|(square, _)| square).collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "a1, b1 and c1".
fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
