//! Finds the checks that a buggy validator sees. A set of squares is a `u64` with a bit for each index of the line.

use super::mistake::Mistake;
use super::reading::Board;

/// Rows down and files to the right.
type Step = (isize, isize);

/// The four straight directions, then the four diagonal ones.
const DIRECTIONS: [Step; 8] = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
const JUMPS: [Step; 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// What can be reached from each square: rightly, and then if steps wrap round the edge.
static REACH: [[Reach; 64]; 2] = [Reach::of_all(false), Reach::of_all(true)];

#[derive(Clone, Copy)]
struct Reach {
    rays: [u64; 8],
    jumps: [u64; 8],
    /// The two diagonal neighbours in the row above, and in the row below.
    diagonal: [u64; 2],
    /// The neighbour above, and the one below.
    straight: [u64; 2],
}

impl Reach {
    const fn of_all(wraps: bool) -> [Self; 64] {
        let mut all = [Self { rays: [0; 8], jumps: [0; 8], diagonal: [0; 2], straight: [0; 2] }; 64];
        let mut index = 0;
        while index < 64 * 8 {
            let (square, way) = (index / 8, index % 8);
            let (reach, (rows, files)) = (&mut all[square], DIRECTIONS[way]);
            reach.rays[way] = walk(square, (rows, files), 7, wraps);
            reach.jumps[way] = walk(square, JUMPS[way], 1, wraps);
            if rows != 0 {
                let neighbours = if files == 0 { &mut reach.straight } else { &mut reach.diagonal };
                neighbours[(rows > 0) as usize] |= walk(square, (rows, files), 1, wraps);
            }
            index += 1;
        }
        all
    }
}

/// With `wraps`, only the ends of the line stop a step, as when offsets are added to an index.
const fn walk(square: usize, (rows, files): Step, steps: usize, wraps: bool) -> u64 {
    let (file, to) = ((square % 8) as isize + files, square as isize + 8 * rows + files);
    if steps == 0 || to < 0 || to >= 64 || !(wraps || (file >= 0 && file < 8)) {
        return 0;
    }
    1 << to | walk(to as usize, (rows, files), steps - 1, wraps)
}

/// How many checks a validator with this mistake sees on the king of `side`, which is 0 for White.
pub(super) fn count_checks(board: &Board, side: usize, mistake: Option<Mistake>) -> u32 {
    let occupied = board.armies[0].all | board.armies[1].all;
    let checks = checkers(board, side, occupied, mistake);
    match mistake {
        Some(Mistake::WhiteKingOnly) if side == 1 => 0,
        // A man is pinned if taking the king would uncover a check on its own.
        Some(Mistake::PinnedMen) if checks != 0 => {
            let own_checks = |occupied| checkers(board, 1 - side, occupied, None).count_ones();
            let men = (0..64).map(|square| 1 << square).filter(|man| checks & man != 0);
            men.map(|man| u32::from(own_checks(occupied & !man) <= own_checks(occupied))).sum()
        }
        _ => checks.count_ones(),
    }
}

fn checkers(board: &Board, side: usize, occupied: u64, mistake: Option<Mistake>) -> u64 {
    let Some(king) = board.armies[side].first_king else { return 0 };
    let makes = |this| mistake == Some(this);
    let reach = |wrapping| &REACH[usize::from(makes(wrapping))][king];
    let [queens, rooks, bishops, knights, pawns] = board.armies[1 - side].men;

    let (near, row) = (reach(Mistake::WrappingPawns), side ^ usize::from(makes(Mistake::BackwardPawns)));
    let pawn_squares = near.diagonal[row] | if makes(Mistake::StraightPawns) { near.straight[row] } else { 0 };
    let jumps = &reach(Mistake::WrappingKnights).jumps[makes(Mistake::MissingJump).into()..];
    let mut checkers = pawns & pawn_squares | knights & jumps.iter().fold(0, |all, jump| all | jump);

    let diagonal = if makes(Mistake::StraightQueens) { bishops } else { bishops | queens };
    let blockers = match mistake {
        Some(Mistake::XRays) => 0,
        Some(Mistake::ThroughOwnMen) => board.armies[side].all,
        _ => occupied,
    };
    for (&ray, (rows, files)) in reach(Mistake::WrappingRays).rays.iter().zip(DIRECTIONS) {
        let sliders = if rows == 0 || files == 0 { rooks | queens } else { diagonal };
        let ascends = 8 * rows + files > 0;
        let ray = if makes(Mistake::ShortRays) { ray & !first(ray, !ascends) } else { ray };
        checkers |= sliders & first(ray & (sliders | blockers), ascends);
    }
    checkers
}

/// The lowest of some squares, or else the highest.
fn first(squares: u64, lowest: bool) -> u64 {
    if lowest { squares & squares.wrapping_neg() } else { squares & 1 << (squares | 1).ilog2() }
}
