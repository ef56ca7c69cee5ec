//! Generates boards for testing and timing solvers. A seed gives the same boards within one version of this crate.

use cozy_chess::{Board, Color, Square};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const EMPTY: [u8; 64] = [b'.'; 64];

/// Each of the 256 bytes on each square of a valid board.
pub fn every_byte_on_every_square() -> Vec<Vec<u8>> {
    let board = *b"....k....p..............................P...............R...K...";
    (0..64).flat_map(|square| (0..=u8::MAX).map(move |byte| with(board, &[(square, byte)]))).collect()
}

/// Each enemy man on each square against each king on each square, with the other king out of the way.
pub fn attacker_and_king_pairs() -> Vec<Vec<u8>> {
    let mut lines = Vec::new();
    for (king, enemies) in [(b'K', b"kqrbnp"), (b'k', b"KQRBNP")] {
        for (target, from) in (0..64).flat_map(|target| (0..64).map(move |from| (target, from))) {
            if from == target {
                continue;
            }
            let is_apart = |square: &usize| (square / 8).abs_diff(target / 8) > 1 && *square != from;
            let corner = [0, 7, 56, 63].into_iter().find(is_apart).expect("two corners are far from any square");
            lines.push(with(EMPTY, &[(target, king), (from, enemies[0])]));
            lines.extend(
                enemies[1..].iter().map(|&man| with(EMPTY, &[(target, king), (corner, enemies[0]), (from, man)])),
            );
        }
    }
    lines
}

/// Men scattered at random, from bare kings to full armies. About half of the lines have some fault.
pub fn random_boards(seed: u64, count: usize) -> Vec<Vec<u8>> {
    let mut random = Random::new(seed);
    (0..count).map(|_| random_board(&mut random)).collect()
}

/// Positions from games of random legal moves, shuffled. Pawns are not promoted, so every preset finds them valid.
pub fn played_boards(seed: u64, count: usize) -> Vec<Vec<u8>> {
    const LONGEST_GAME: u16 = 80;
    let mut random = Random::new(seed);
    let mut lines = Vec::with_capacity(count);
    let (mut game, mut moves) = (Board::default(), Vec::new());
    while lines.len() < count {
        moves.clear();
        game.generate_moves(|of_one_man| {
            moves.extend(of_one_man.into_iter().filter(|candidate| candidate.promotion.is_none()));
            false
        });
        if moves.is_empty() || game.fullmove_number() > LONGEST_GAME {
            game = Board::default();
            continue;
        }
        game.play_unchecked(random.pick(&moves));
        lines.push(line_of(&game));
        let last = lines.len() - 1;
        lines.swap(last, random.below(last + 1));
    }
    lines
}

fn line_of(game: &Board) -> Vec<u8> {
    let letter = |square: Square| {
        let letter = game.piece_on(square).map_or(b'.', |piece| char::from(piece) as u8);
        if game.color_on(square) == Some(Color::White) { letter.to_ascii_uppercase() } else { letter }
    };
    Square::ALL.into_iter().map(|square| letter(square.flip_rank())).collect()
}

fn random_board(random: &mut Random) -> Vec<u8> {
    let mut line = EMPTY.to_vec();
    let fullness = random.pick(&[1, 2, 4, 7, 8]);
    for white in [true, false] {
        let promotes = random.below(4) == 0;
        for &man in b"kqrrbbnnpppppppp" {
            if man == b'k' || random.below(8) < fullness {
                let man = if man == b'p' && promotes { random.pick(b"ppppqrbn") } else { man };
                place(random, &mut line, if white { man.to_ascii_uppercase() } else { man });
            }
        }
    }
    match random.below(32) {
        0..6 => line[random.below(64)] = random.pick(b"KQRBNPkqrbnp."),
        6 => line[random.below(64)] = random.below(256) as u8,
        7 => line.resize(random.pick(&[0, 1, 32, 63, 65, 66, 128, 320]), random.pick(b". ")),
        8 => line.iter_mut().for_each(|byte| *byte = if *byte == b'k' { b'.' } else { *byte }),
        _ => {}
    }
    line
}

/// Mostly keeps to the rules on pawns and bishops, or few boards would be valid.
fn place(random: &mut Random, line: &mut [u8], man: u8) {
    let is_light = |square: usize| (square / 8 + square).is_multiple_of(2);
    loop {
        let square = random.below(64);
        let is_faulty = match man.to_ascii_uppercase() {
            b'P' => !(8..56).contains(&square),
            b'B' => (0..64).any(|other| line[other] == man && is_light(other) == is_light(square)),
            _ => false,
        };
        if line[square] == b'.' && (!is_faulty || random.below(32) == 0) {
            line[square] = man;
            return;
        }
    }
}

/// Two kings and any number of one other man, which overflows a counter that is too narrow.
pub fn crowds() -> Vec<Vec<u8>> {
    let crowd = |man, count| {
        let mut board = EMPTY;
        board[..count].fill(man);
        board.rotate_right(8);
        with(board, &[(5, b'k'), (7, b'K')])
    };
    b"KQRBNPkqrbnp".iter().flat_map(|&man| (0..=64).map(move |count| crowd(man, count))).collect()
}

fn with(mut board: [u8; 64], changes: &[(usize, u8)]) -> Vec<u8> {
    for &(square, byte) in changes {
        board[square] = byte;
    }
    board.to_vec()
}

struct Random(ChaCha8Rng);

impl Random {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
