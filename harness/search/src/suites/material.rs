//! Suites about counting men: each count at, below and past its limit.

use rand::Rng;

use super::Suite;
use super::board::{Board, EMPTY, MEN, Random, add_quiet, digits, filled, for_side, pick, with, with_kings};

/// White's queens, rooks, bishops, knights and pawns, and the two kings.
fn army(counts: [usize; 5], random: &mut Random) -> Option<Board> {
    let mut board = with_kings(EMPTY, random)?;
    for (man, count) in [(b'P', counts[4])].into_iter().chain(b"QRBN".iter().copied().zip(counts)) {
        (0..count).for_each(|_| add_quiet(&mut board, man, random));
    }
    Some(board)
}

pub(crate) fn limits(random: &mut Random) -> Vec<Board> {
    let mut all = Vec::new();
    for side in 0..2 {
        let small = (0..4 * 4 * 4 * 4 * 11).map(|index| digits(index, [4, 4, 4, 4, 11]));
        // As many of one piece as promotion can give, and more, beside each number of pawns.
        let promoted = (0..4 * 13 * 10 * 2).map(|index| {
            let [kind, count, pawns, others] = digits(index, [4, 13, 10, 2]);
            let mut counts = [others, 2 * others, 2 * others, 2 * others, pawns];
            counts[kind] = count;
            counts
        });
        // A counter of four or five bits comes round to a legal count.
        let wrapped =
            (0..5 * 22).map(|index| std::array::from_fn(|kind| if kind == index % 5 { 14 + index / 5 } else { 0 }));
        let armies = small.chain(promoted).chain(wrapped).filter_map(|counts| army(counts, random));
        all.extend(armies.map(|board| for_side(board, side)));
    }
    for (one, other) in (0..64).flat_map(|one| (0..one).map(move |other| (one, other))) {
        for man in *b"BbKk" {
            all.extend(with(EMPTY, &[(one, man), (other, man)]).and_then(|board| with_kings(board, random)));
        }
    }
    for (square, &man) in (0..64).flat_map(|square| b"KQRBNPkqrbnp".iter().map(move |man| (square, man))) {
        let mut full = filled(with_kings(EMPTY, random).unwrap_or(EMPTY), 8, random);
        full[square] = man;
        all.extend(with(EMPTY, &[(square, man)]).into_iter().chain([full]));
    }
    all
}

pub(crate) fn suites() -> Vec<Suite> {
    vec![Suite::endless("armies near their limits", |random| {
        let mut board = filled(with_kings(EMPTY, random)?, pick(random, &[4, 7, 8, 8]), random);
        let most_promoted = pick(random, &[0, 0, 2, 16]);
        for _ in 0..random.random_range(0..=most_promoted) {
            let man = pick(random, b"QRBNqrbn");
            let pawn = super::board::find(&board, if man.is_ascii_uppercase() { b'P' } else { b'p' });
            pawn.into_iter().for_each(|square| board[square] = b'.');
            add_quiet(&mut board, man, random);
        }
        if random.random() {
            add_quiet(&mut board, pick(random, MEN), random);
        }
        Some(board)
    })]
}
