//! Seeded positions.

use cozy_chess::{Board, Move};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::cases::RICH;

fn pick<T: Copy>(random: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[random.next_u32() as usize % choices.len()]
}

pub(crate) fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|of_one_man| {
        moves.extend(of_one_man);
        false
    });
    moves
}

/// Positions from short random games that begin where castling, en passant and promotion are near.
pub(crate) fn played(seed: u64, count: usize) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut play_on = |start: &str| {
        let mut board: Board = start.parse().unwrap();
        for _ in 0..=random.next_u32() % 20 {
            let moves = legal_moves(&board);
            if !moves.is_empty() {
                board.play(pick(&mut random, &moves));
            }
        }
        board.to_string()
    };
    RICH.iter().cycle().take(count).map(|start| play_on(start)).collect()
}

/// Two kings and up to `most_men` men from `men`, anywhere. Many of these positions are illegal.
pub(crate) fn scattered(seed: u64, count: usize, men: &[u8], most_men: u32) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut scatter = || {
        let mut squares = [b'1'; 64];
        let others: Vec<_> = (0..=random.next_u32() % most_men).map(|_| pick(&mut random, men)).collect();
        for man in others.into_iter().chain(*b"Kk") {
            squares[random.next_u32() as usize % 64] = man;
        }
        let is_white = random.next_u32() % 2 == 0;
        let (pawn, leapt_to, rank) = if is_white { (b'p', 24..32, 6) } else { (b'P', 32..40, 3) };
        let passed = squares[leapt_to].iter().zip('a'..).find(|&(&man, _)| man == pawn);
        let passed = passed.map_or("-".to_owned(), |(_, file)| format!("{file}{rank}"));
        let ranks: Vec<_> = squares.chunks(8).map(String::from_utf8_lossy).collect();
        format!("{} {} - {passed}", ranks.join("/"), if is_white { 'w' } else { 'b' })
    };
    (0..count).map(|_| scatter()).collect()
}
