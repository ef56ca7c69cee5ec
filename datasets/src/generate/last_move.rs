//! Makes checks that only one kind of last move can have given, and near copies that none can. New in version 2.
//!
//! Games seldom test `impossible-check`, because most checks can be explained in several ways. Here White makes a move,
//! the black king is put where that move checks it, and the checkers are boxed in to rule out other moves. Some moves
//! are spoilt on purpose. The reference decides which boards are still valid.

use boardjudge_solvers::{Fault, Faults, Rules, reference};

use super::grid::{Grid, Side, Squares, allowance, between, habitat, posts, shade};
use super::scattered::{add_kings, add_quiet_men, add_quietly};
use crate::random::Random;

/// How often one case is tried. Under some rules it may have no board at all.
const ATTEMPTS: usize = 300;

/// A move of White's, whose men are already on the board.
struct Played {
    /// Where the man that moved now stands.
    to: usize,
    /// The squares through which the move uncovers a check. With none, the man itself gives check.
    uncovers: Vec<usize>,
    /// Other squares that have to be empty.
    passed: Vec<usize>,
}

/// Makes a move. With `true`, it is made where the rules do not allow it.
type Move = fn(&mut Grid, &mut Random, bool) -> Option<Played>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Twist {
    Plain,
    Misplaced,
    /// A man stands on a square that the move needs.
    Blocked,
    /// Black attacks such a square.
    Attacked,
    /// Black has lost one man, so only that one can have been captured.
    OneLoss,
    NoLoss,
}

const POSSIBLE: &[(Move, Twist)] = &[
    (castling, Twist::Plain),
    (castling, Twist::Attacked),
    (en_passant, Twist::Plain),
    (en_passant, Twist::OneLoss),
    (double_push, Twist::Plain),
    (pawn_move, Twist::Plain),
    (pawn_move, Twist::OneLoss),
    (pawn_move, Twist::OneLoss),
    (pawn_move, Twist::OneLoss),
    (promotion, Twist::Plain),
    (piece_move, Twist::Plain),
    (capture_in_line, Twist::OneLoss),
    (capture_in_line, Twist::OneLoss),
];

const IMPOSSIBLE: &[(Move, Twist)] = &[
    (castling, Twist::Misplaced),
    (castling, Twist::Blocked),
    (castling, Twist::Attacked),
    (castling, Twist::Attacked),
    (en_passant, Twist::Misplaced),
    (en_passant, Twist::Misplaced),
    (en_passant, Twist::Blocked),
    (en_passant, Twist::NoLoss),
    (double_push, Twist::Misplaced),
    (double_push, Twist::Misplaced),
    (double_push, Twist::Blocked),
    (pawn_move, Twist::Misplaced),
    (pawn_move, Twist::Misplaced),
    (pawn_move, Twist::NoLoss),
    (promotion, Twist::Plain),
    (promotion, Twist::Misplaced),
    (piece_move, Twist::Misplaced),
    (capture_in_line, Twist::NoLoss),
];

/// A check that is possible, or else one that is not. The cases are taken in turn, by `serial`, since the easy ones
/// would otherwise crowd out the rest.
pub(super) fn board(random: &mut Random, rules: Rules, is_possible: bool, serial: u64) -> Option<[u8; 64]> {
    let cases = if is_possible { POSSIBLE } else { IMPOSSIBLE };
    let (play, twist) = cases[(serial % cases.len() as u64) as usize];
    let wanted = Faults::from_iter((!is_possible).then_some(Fault::ImpossibleCheck));
    let mut boards = (0..ATTEMPTS).filter_map(|_| attempt(play, twist, random));
    let grid = boards.find(|grid| reference::faults(&grid.line(), rules) == wanted)?;
    // There is no mirror image, since castling has none.
    Some(if random.one_in(2) { grid.line() } else { grid.recoloured(0) })
}

fn attempt(play: Move, twist: Twist, random: &mut Random) -> Option<Grid> {
    let mut grid = Grid::EMPTY;
    let played = play(&mut grid, random, twist == Twist::Misplaced)?;
    let passed: Squares = played.passed.iter().map(|square| 1 << square).sum();
    grid.reserve(passed | played.uncovers.iter().map(|square| 1 << square).sum::<Squares>());
    if let [checker] = add_checks(&mut grid, &played, random)?[..] {
        box_in(&mut grid, checker, random)?;
    }
    add_kings(&mut grid, random)?;
    match twist {
        Twist::Blocked => grid.set(random.bit(passed)?, random.pick(b"nb")),
        Twist::Attacked => {
            let square = random.bit(passed | 1 << played.to)?;
            attack(&mut grid, square, random)?;
        }
        Twist::OneLoss | Twist::NoLoss => add_black_army(&mut grid, twist == Twist::OneLoss, random)?,
        Twist::Plain | Twist::Misplaced => add_quiet_men(&mut grid, random, 1)?,
    }
    let king = grid.king(Side::Black)?;
    let gives_check = |&man: &u8| posts(man, king, grid.occupied()) & grid.squares_of(man) != 0;
    b"PNBRQ".iter().any(gives_check).then_some(grid)
}

/// White gets no more men, since each could have uncovered the check.
fn add_black_army(grid: &mut Grid, has_lost_one: bool, random: &mut Random) -> Option<()> {
    let lost = has_lost_one.then(|| random.pick(b"pnbrq"));
    for man in *b"pnbrq" {
        for _ in grid.squares_of(man).count_ones()..allowance(man) - u32::from(lost == Some(man)) {
            let bishop = random.bit(grid.squares_of(b'b')).filter(|_| man == b'b');
            add_quietly(grid, random, man, bishop.map_or(!0, |other| !shade(other)))?;
        }
    }
    Some(())
}

/// The square on a file from 0 to 7 and a rank from 1 to 8.
fn at(file: usize, rank: usize) -> usize {
    8 * (8 - rank) + file
}

fn castling(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[2, 8]) } else { 1 };
    let (king, rook, passed) = random.pick(&[(6, 5, &[4, 7][..]), (2, 3, &[0, 1, 4])]);
    grid.set(at(king, rank), b'K');
    grid.set(at(rook, rank), b'R');
    // Against a king on the rook's file, an ordinary move of the rook would explain the check.
    grid.reserve(!(0xFF << at(0, rank)) & posts(b'R', at(rook, rank), 0) & !posts(b'K', at(rook, rank), 0));
    let blocker = random.pick(b"nbN");
    grid.add(random, blocker, posts(b'R', at(rook, rank), !0) & !(0xFF << at(0, rank)))?;
    Some(Played {
        to: at(rook, rank),
        uncovers: Vec::new(),
        passed: passed.iter().map(|&file| at(file, rank)).collect(),
    })
}

fn en_passant(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[3, 4, 5, 7]) } else { 6 };
    let to = grid.add(random, b'P', 0xFF << at(0, rank))?;
    let from = random.bit(posts(b'P', to, 0))?;
    Some(Played { to, uncovers: vec![from, to + 8], passed: vec![to - 8] })
}

fn double_push(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = if is_misplaced { random.pick(&[3, 5, 6]) } else { 4 };
    let to = grid.add(random, b'P', 0xFF << at(0, rank))?;
    Some(Played { to, uncovers: vec![to + 16], passed: vec![to + 8] })
}

fn pawn_move(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let rank = 3 + random.below(5);
    let to = grid.add(random, b'P', 0xFF << at(0, rank))?;
    let origins = posts(b'P', to, 0) | 1 << (to + 8);
    let others = (posts(b'K', to, 0) | posts(b'N', to, 0)) & !origins;
    step_from(to, if is_misplaced { others } else { origins }, is_misplaced, random)
}

fn promotion(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let piece = random.pick(b"NBRQK");
    let to = grid.add(random, piece, 0xFF << at(0, if is_misplaced { 7 } else { 8 }))?;
    step_from(to, posts(b'P', to, 0) | 1 << (to + 8), piece == b'K', random)
}

fn piece_move(grid: &mut Grid, random: &mut Random, is_misplaced: bool) -> Option<Played> {
    let man = random.pick(b"KNBRQ");
    let to = grid.add(random, man, !0)?;
    let moves_like = if is_misplaced { random.pick(b"NBR") } else { man };
    step_from(to, posts(moves_like, to, !0), is_misplaced || man == b'K', random)
}

fn step_from(to: usize, origins: Squares, must_uncover: bool, random: &mut Random) -> Option<Played> {
    let from = vec![random.bit(origins)?];
    Some(if must_uncover || !random.one_in(3) {
        Played { to, uncovers: from, passed: Vec::new() }
    } else {
        Played { to, uncovers: Vec::new(), passed: from }
    })
}

/// A slider that came straight towards the king. It would have given check before, had it not captured a man in its way.
fn capture_in_line(grid: &mut Grid, random: &mut Random, _: bool) -> Option<Played> {
    let slider = random.pick(b"BR");
    let to = grid.add(random, slider, !0)?;
    let from = random.bit(posts(slider, to, !0))?;
    grid.add(random, b'k', behind(to, from))?;
    Some(Played { to, uncovers: Vec::new(), passed: vec![from] })
}

/// The squares that lie beyond `square`, as seen from `origin`.
fn behind(square: usize, origin: usize) -> Squares {
    (0..64).filter(|&far| between(origin, far) >> square & 1 == 1).map(|far| 1 << far).sum()
}

/// Places the black king, and a slider behind each square that the move uncovers. Gives the squares of the checkers.
fn add_checks(grid: &mut Grid, played: &Played, random: &mut Random) -> Option<Vec<usize>> {
    let mover = grid.line()[played.to];
    let attacked = posts(mover.to_ascii_lowercase(), played.to, grid.occupied());
    let in_line = played.uncovers.iter().fold(!0, |squares, &left| squares & posts(b'Q', left, grid.occupied()));
    let is_direct = played.uncovers.is_empty() || (attacked & in_line != 0 && mover != b'K' && random.one_in(3));
    let squares = in_line & if is_direct { attacked } else { !attacked };
    let king = grid.king(Side::Black).or_else(|| grid.add(random, b'k', squares))?;
    let mut checkers = Vec::from_iter(is_direct.then_some(played.to));
    for &left in &played.uncovers {
        let slider = random.pick(b"BBRRQ");
        checkers.push(grid.add(random, slider, behind(left, king) & posts(slider, king, grid.occupied()))?);
    }
    checkers.iter().for_each(|&checker| grid.reserve(between(checker, king)));
    Some(checkers)
}

/// Fills the free squares from which a lone checker could have come.
fn box_in(grid: &mut Grid, checker: usize, random: &mut Random) -> Option<()> {
    let man = grid.line()[checker];
    let origins = posts(man, checker, !0) | if man == b'P' { 1 << (checker + 8) } else { 0 };
    while let Some(square) = random.bit(origins & grid.free()) {
        let fits =
            |&man: &u8| grid.squares_of(man).count_ones() + 1 < allowance(man) && habitat(man) >> square & 1 == 1;
        let blocker = b"pnrb".iter().copied().find(fits)?;
        grid.set(square, blocker);
    }
    Some(())
}

/// Adds a black man that attacks the square, as it must not if the white king stood there or passed over it.
fn attack(grid: &mut Grid, square: usize, random: &mut Random) -> Option<()> {
    let man = random.pick(b"pnbrq");
    let post = grid.add(random, man, posts(man, square, grid.occupied()) & habitat(man))?;
    grid.reserve(between(post, square));
    Some(())
}
