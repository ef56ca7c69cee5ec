//! Boards that reach the corners of a validator written in assembly.

use boardjudge_solvers::conformance;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const LETTERS: &[u8; 13] = b".PNBRQKpnbrqk";

pub(crate) type Line = Vec<u8>;

fn with(line: &[u8], changes: &[(usize, u8)]) -> Line {
    let mut line = line.to_vec();
    changes.iter().for_each(|&(square, byte)| line[square] = byte);
    line
}

/// The same position with the colours exchanged.
fn recoloured(line: &Line) -> Line {
    let swap_case = |&byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte };
    line.chunks(8).rev().flatten().map(swap_case).collect()
}

fn ray(from: usize, (files, rows): (isize, isize)) -> Vec<usize> {
    let step = |at: &usize| {
        let (file, row) = ((at % 8).checked_add_signed(files)?, (at / 8).checked_add_signed(rows)?);
        (file < 8 && row < 8).then_some(row * 8 + file)
    };
    std::iter::successors(step(&from), step).collect()
}

/// Games in which up to four squares are then changed or exchanged, which keeps to the likely paths of the code and
/// leaves them at every point.
fn disturbed_games(seed: u64, count: usize) -> Vec<Line> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut lines = conformance::played_boards(seed, count);
    for line in &mut lines {
        for _ in 0..below(5) {
            match below(4) {
                0 => line[below(64)] = LETTERS[below(13)],
                _ => line.swap(below(64), below(64)),
            }
        }
    }
    lines
}

/// White's king in his own half, among a few men, so that several alarms are raised at once.
fn besieged_kings(seed: u64, count: usize) -> Vec<Line> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let board = |index: usize| {
        let mut line = vec![b'.'; 64];
        for &man in b"qrrbnnppPPPPPPNR" {
            if below(2) == 0 {
                line[if man.eq_ignore_ascii_case(&b'p') { 24 + below(32) } else { below(64) }] = man;
            }
        }
        let line = with(&line, &[(below(16), b'k'), (32 + below(32), b'K')]);
        if index.is_multiple_of(2) { line } else { recoloured(&line) }
    };
    (0..count).map(board).collect()
}

pub(crate) fn seeded_boards(seed: u64, each: usize) -> Vec<Line> {
    [conformance::random_boards, disturbed_games, besieged_kings].iter().flat_map(|make| make(seed, each)).collect()
}

/// The starting position, cut short or repeated.
pub(crate) fn every_length() -> Vec<Line> {
    let start = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    (0..=320).map(|length| start.iter().copied().cycle().take(length).collect()).collect()
}

/// Every slider on every line to every king, with a man on each square between.
pub(crate) fn blocked_checks() -> Vec<Line> {
    let steps = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let mut lines = Vec::new();
    for (king, step) in (0..64).flat_map(|king| steps.map(|step| (king, step))) {
        let ray = ray(king, step);
        let is_apart = |square: &usize| (square / 8).abs_diff(king / 8) > 1 && !ray.contains(square);
        let kings = with(&[b'.'; 64], &[(king, b'K'), ((0..64).find(is_apart).unwrap(), b'k')]);
        let sliders = [b'q', if step.0 == 0 || step.1 == 0 { b'r' } else { b'b' }];
        for (distance, &from) in ray.iter().enumerate() {
            for (&between, slider) in ray[..distance].iter().flat_map(|between| sliders.map(|man| (between, man))) {
                lines.extend(b"PQnr".map(|blocker| with(&kings, &[(from, slider), (between, blocker)])));
            }
        }
    }
    lines.extend(lines.iter().map(recoloured).collect::<Vec<_>>());
    lines
}

/// Up to 64 of one man.
pub(crate) fn crowds() -> Vec<Line> {
    let mut lines = Vec::new();
    for &man in &LETTERS[1..] {
        // A stride of 2 keeps bishops on one colour for a rank, and 5 scatters the men.
        for (count, stride) in (0..=64).flat_map(|count| [1, 2, 5].map(|stride| (count, stride))) {
            let men: Vec<_> = (0..count).map(|nth| ((8 + nth * stride) % 64, man)).collect();
            let crowd = with(&[b'.'; 64], &men);
            lines.extend([with(&crowd, &[(5, b'k'), (7, b'K')]), crowd]);
        }
    }
    lines
}

/// Each kind is at its limit, or one short of it, so that counting a man wrongly either way changes a verdict.
pub(crate) fn each_man_on_each_square() -> Vec<Line> {
    let full = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    let mut lines = Vec::new();
    for (from, to) in (0..16).chain(48..64).flat_map(|from| (0..64).map(move |to| (from, to))) {
        lines.extend([with(full, &[(to, full[from])]), with(full, &[(from, b'.'), (to, full[from])])]);
    }
    lines
}

/// Games in which one side is filled up to eight pawns, and to nine.
pub(crate) fn eight_or_nine_pawns() -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, game) in conformance::played_boards(2, 5_000).iter().enumerate() {
        let pawn = [b'P', b'p'][index % 2];
        let missing = 8 - game.iter().filter(|byte| **byte == pawn).count();
        let free = (0..48).map(|nth| 8 + (index + nth * 7) % 48).filter(|square| game[*square] == b'.');
        let added: Vec<_> = free.take(missing + 1).map(|square| (square, pawn)).collect();
        lines.extend([with(game, &added[..missing]), with(game, &added)]);
    }
    lines
}

/// Both kings on every pair of squares, and each alone on every square.
pub(crate) fn bare_kings() -> Vec<Line> {
    let pairs = (0..64).flat_map(|white| (0..64).map(move |black| with(&[b'.'; 64], &[(white, b'K'), (black, b'k')])));
    pairs.chain((0..64).map(|white| with(&[b'.'; 64], &[(white, b'K')]))).collect()
}
