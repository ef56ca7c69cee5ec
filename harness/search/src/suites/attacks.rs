//! Suites about checks: every ray and blocker, every check beside other pieces, and several checks at once.

use rand::Rng;

use super::Suite;
use super::board::{
    Board, EMPTY, MEN, Random, between, digits, filled, flipped, for_side, pick, reaches, with, with_kings,
};

/// Whatever can stand between the black king and another piece.
const ON_A_RAY: &[u8; 11] = b"KQRBNPqrbnp";

pub(crate) fn suites() -> Vec<Suite> {
    let pairs = || (0..64).flat_map(|king| (0..64).map(move |from| (king, from)));
    let rays: Vec<[usize; 3]> =
        pairs().flat_map(|(king, far)| between(king, far).map(move |near| [king, near, far])).collect();
    let check = |(king, from), man| with(EMPTY, &[(king, b'k'), (from, man)]).filter(|_| reaches(man, from, king));
    let checks: Vec<Board> =
        pairs().flat_map(|pair| b"QRBNP".iter().filter_map(move |&man| check(pair, man))).collect();
    vec![
        blockers(rays.clone()),
        bystanders(checks.clone()),
        two_on_a_ray(rays),
        pairs_of_men(),
        three_men(),
        among_armies(checks.clone()),
        Suite::endless("several checks at once", move |random| several_checks(&checks, random)),
        Suite::endless("pieces around a king", around_a_king),
    ]
}

fn blockers(rays: Vec<[usize; 3]>) -> Suite {
    let radices = [rays.len(), 2, ON_A_RAY.len(), 2];
    Suite::every("every ray with every blocker", radices.iter().product(), move |index, random| {
        let [ray, slider, blocker, side] = digits(index, radices);
        let [king, near, far] = rays[ray];
        let slider = [b'Q', if reaches(b'R', far, king) { b'R' } else { b'B' }][slider];
        let board = with(EMPTY, &[(king, b'k'), (near, ON_A_RAY[blocker]), (far, slider)])?;
        Some(for_side(with_kings(board, random)?, side))
    })
}

fn two_on_a_ray(rays: Vec<[usize; 3]>) -> Suite {
    let radices = [rays.len(), ON_A_RAY.len(), ON_A_RAY.len(), 2];
    Suite::every("any two pieces on a king's ray", radices.iter().product(), move |index, random| {
        let [ray, first, second, side] = digits(index, radices);
        let [king, near, far] = rays[ray];
        let board = with(EMPTY, &[(king, b'k'), (near, ON_A_RAY[first]), (far, ON_A_RAY[second])])?;
        Some(for_side(with_kings(board, random)?, side))
    })
}

fn bystanders(checks: Vec<Board>) -> Suite {
    let radices = [checks.len(), 64, 2];
    Suite::every("every check with a piece on each square", radices.iter().product(), move |index, random| {
        let [check, square, side] = digits(index, radices);
        let board = with(checks[check], &[(square, pick(random, ON_A_RAY))])?;
        Some(for_side(with_kings(board, random)?, side))
    })
}

fn pairs_of_men() -> Suite {
    let squares: Vec<_> = (0..64).flat_map(|one| (0..one).map(move |other| (one, other))).collect();
    let radices = [squares.len(), MEN.len(), MEN.len()];
    Suite::every("any two pieces on any two squares", radices.iter().product(), move |index, random| {
        let [pair, first, second] = digits(index, radices);
        with_kings(with(EMPTY, &[(squares[pair].0, MEN[first]), (squares[pair].1, MEN[second])])?, random)
    })
}

fn three_men() -> Suite {
    let radices = [64, 64, 64, MEN.len()];
    Suite::every("both kings and one piece, anywhere", radices.iter().product(), move |index, _| {
        let [white, black, square, man] = digits(index, radices);
        with(EMPTY, &[(white, b'K'), (black, b'k'), (square, MEN[man])])
    })
}

fn among_armies(checks: Vec<Board>) -> Suite {
    Suite::endless("one check on a crowded board", move |random| {
        let board = with_kings(pick(random, &checks), random)?;
        let board = filled(board, pick(random, &[2, 4, 6, 8]), random);
        Some(for_side(board, random.random_range(0..2)))
    })
}

/// A second check on either king. Double checks are where the last move decides.
fn several_checks(checks: &[Board], random: &mut Random) -> Option<Board> {
    let mut board = pick(random, checks);
    if random.random_ratio(1, 3) {
        let men: Vec<_> =
            flipped(pick(random, checks)).into_iter().enumerate().filter(|(_, man)| *man != b'.').collect();
        board = with(board, &men)?;
    } else {
        let (king, man) = (super::board::find(&board, b'k')?, pick(random, b"QRRBBNP"));
        let from = (0..256).map(|_| random.random_range(0..64)).find(|&from| reaches(man, from, king))?;
        board = with_kings(with(board, &[(from, man)])?, random)?;
    }
    let board = filled(board, pick(random, &[0, 0, 0, 1, 4]), random);
    Some(for_side(board, random.random_range(0..2)))
}

/// Pins, batteries and boxed-in checkers, sometimes beside a king that may just have castled.
fn around_a_king(random: &mut Random) -> Option<Board> {
    let castled: [&[_]; 2] = [&[(62, b'K'), (61, b'R')], &[(58, b'K'), (59, b'R')]];
    let board = if random.random_ratio(1, 8) { with(EMPTY, pick(random, &castled))? } else { EMPTY };
    let king = random.random_range(0..64);
    let mut board = with(board, &[(king, b'k')])?;
    for _ in 0..random.random_range(2..10) {
        let (man, lines) = (pick(random, b"QRBNPPqrbnpp"), pick(random, b"QQKN"));
        let square = (0..256).map(|_| random.random_range(0..64)).find(|&square| reaches(lines, square, king))?;
        let is_pawn = man.eq_ignore_ascii_case(&b'p');
        if board[square] == b'.' && if is_pawn { (8..56).contains(&square) } else { !board.contains(&man) } {
            board[square] = man;
        }
    }
    Some(for_side(with_kings(board, random)?, random.random_range(0..2)))
}
