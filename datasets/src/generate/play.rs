//! Makes realistic boards by playing legal games with a simple policy: develop, castle, trade, and push pawns late.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Rank, Square, get_between_rays, get_bishop_moves, get_bishop_rays,
    get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves, get_rook_rays,
};

use crate::Position;
use crate::game::{self, Game};
use crate::random::Random;

/// Positions before this move are left out, since every game has much the same ones.
const FIRST_MOVE: u32 = 4;
/// A game in which nothing is captured and no pawn moves for this many half-moves is given up.
const PATIENCE: u32 = 30;
/// How many moves a player considers besides captures, castling and escapes.
const IDEAS: usize = 4;
const CENTRE: BitBoard = BitBoard(0x0000_3C3C_3C3C_0000);

/// Every position of an endless series of seeded games, with castling, en passant and promotion.
pub fn played_positions(seed: u64) -> impl Iterator<Item = Position> {
    let mut random = Random::new(seed, 0);
    let mut player = Player::new(true);
    std::iter::repeat_with(move || {
        player.step(&mut random);
        player.game.position()
    })
}

pub(super) struct Player {
    start: Game,
    game: Game,
    last_move: u32,
    promotion: bool,
}

impl Player {
    /// Without `promotion`, a pawn can only become a piece that its side has lost.
    pub(super) fn new(promotion: bool) -> Self {
        let start = Game::new(Board::startpos(), 0, 1);
        Self { game: start.clone(), start, last_move: 0, promotion }
    }

    /// A position a little further on. A check is one that was played, or one that could have been played instead.
    pub(super) fn board(&mut self, random: &mut Random, check: bool) -> [u8; 64] {
        for _ in 0..random.below(3) {
            self.step(random);
        }
        loop {
            self.step(random);
            let board = self.game.board();
            if self.game.move_number() < FIRST_MOVE {
                continue;
            }
            if board.checkers().is_empty() != check {
                return game::line(board);
            }
            if check && let Some(checking) = Moves::of(board, checking_squares(board)).any(random) {
                let mut after = board.clone();
                after.play_unchecked(self.complete(checking, random));
                return game::line(&after);
            }
        }
    }

    /// Plays one move, in a new game if this one is over.
    fn step(&mut self, random: &mut Random) {
        loop {
            let alive = self.game.move_number() <= self.last_move
                && self.game.clock() < PATIENCE
                && self.game.board().occupied().len() > 2;
            if alive && let Some(chosen) = self.choose(random) {
                return self.game.play(self.complete(chosen, random));
            }
            self.game.clone_from(&self.start);
            self.last_move = 15 + random.below(70) as u32;
        }
    }

    fn choose(&self, random: &mut Random) -> Option<(Square, Square)> {
        let board = self.game.board();
        let moves = Moves::of(board, |_, _| BitBoard::FULL);
        let threatened = attacked_by(board, !board.side_to_move());
        let mut best = (i32::MIN, None);
        let mut consider = |(from, to), random: &mut Random| {
            let merit = merit(board, from, to, threatened) + random.below(130) as i32;
            if merit > best.0 {
                best = (merit, Some((from, to)));
            }
        };
        for from in moves.movers {
            for to in moves.targets[from as usize] & board.occupied() {
                consider((from, to), random);
            }
        }
        for from in moves.movers & threatened & !board.pieces(Piece::Pawn) {
            if let Some(to) = random.bit((moves.targets[from as usize] & !threatened).0) {
                consider((from, Square::index(to)), random);
            }
        }
        for _ in 0..IDEAS {
            consider(moves.any(random)?, random);
        }
        best.1
    }

    /// Adds the choice of piece to a pawn's last step.
    fn complete(&self, (from, to): (Square, Square), random: &mut Random) -> Move {
        let board = self.game.board();
        let side = board.side_to_move();
        let promotes = board.pieces(Piece::Pawn).has(from) && to.rank() == Rank::Eighth.relative_to(side);
        let promotion = promotes.then(|| {
            let lost = |&(piece, allowed): &(Piece, u32)| board.colored_pieces(side, piece).len() < allowed;
            let choices = [(Piece::Queen, 1), (Piece::Rook, 2), (Piece::Knight, 2)];
            match choices.into_iter().find(lost) {
                Some((piece, _)) if !self.promotion => piece,
                _ if random.one_in(8) => random.pick(&[Piece::Rook, Piece::Bishop, Piece::Knight]),
                _ => Piece::Queen,
            }
        });
        Move { from, to, promotion }
    }
}

/// Legal moves by square, so that the order in which the library finds them plays no part.
struct Moves {
    movers: BitBoard,
    targets: [BitBoard; Square::NUM],
}

impl Moves {
    fn of(board: &Board, wanted: impl Fn(Piece, Square) -> BitBoard) -> Self {
        let mut moves = Self { movers: BitBoard::EMPTY, targets: [BitBoard::EMPTY; Square::NUM] };
        board.generate_moves(|found| {
            let targets = found.to & wanted(found.piece, found.from);
            if !targets.is_empty() {
                moves.movers |= found.from.bitboard();
                moves.targets[found.from as usize] |= targets;
            }
            false
        });
        moves
    }

    fn any(&self, random: &mut Random) -> Option<(Square, Square)> {
        let from = random.bit(self.movers.0)?;
        Some((Square::index(from), Square::index(random.bit(self.targets[from].0)?)))
    }
}

/// Roughly what a move gains, in hundredths of a pawn.
fn merit(board: &Board, from: Square, to: Square, threatened: BitBoard) -> i32 {
    let side = board.side_to_move();
    if board.colors(side).has(to) {
        // The library writes castling as the king taking its own rook.
        return 200;
    }
    let value = |piece: Option<Piece>| piece.map_or(0, |piece| [100, 300, 300, 500, 900, 0][piece as usize]);
    let mover = board.piece_on(from);
    let crowded = board.occupied().len() > 20;
    let at_home = from.rank() == Rank::First.relative_to(side);
    let habit = match mover {
        Some(Piece::Pawn) if from.file() != to.file() => 90,
        Some(Piece::Pawn) if crowded => 50 * i32::from(CENTRE.has(to)),
        Some(Piece::Pawn) => 10 * to.rank().relative_to(side) as i32,
        Some(Piece::Knight | Piece::Bishop) => 60 * i32::from(at_home) + 30 * i32::from(CENTRE.has(to)),
        Some(Piece::King) if crowded => -120,
        Some(Piece::Rook | Piece::Queen) if board.fullmove_number() < 10 => -60,
        _ => 30 * i32::from(CENTRE.has(to)),
    };
    let risk = |square| if threatened.has(square) { value(mover) } else { 0 };
    habit + value(board.piece_on(to)) - risk(to) * 7 / 8 + risk(from) / 4
}

fn attacks(piece: Piece, side: Color, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(from, side),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

fn attacked_by(board: &Board, side: Color) -> BitBoard {
    let mut attacked = BitBoard::EMPTY;
    for piece in Piece::ALL {
        for from in board.colored_pieces(side, piece) {
            attacked |= attacks(piece, side, from, board.occupied());
        }
    }
    attacked
}

/// For each man, the squares on which it would attack the other king or uncover an attack on it.
fn checking_squares(board: &Board) -> impl Fn(Piece, Square) -> BitBoard {
    let (side, occupied) = (board.side_to_move(), board.occupied());
    let king = board.king(!side);
    let sliders = |piece| board.colored_pieces(side, piece) | board.colored_pieces(side, Piece::Queen);
    let aimed = sliders(Piece::Rook) & get_rook_rays(king) | sliders(Piece::Bishop) & get_bishop_rays(king);
    move |piece, from| {
        let screened = |&ray: &BitBoard| ray & occupied == from.bitboard();
        match aimed.into_iter().map(|slider| get_between_rays(slider, king)).find(screened) {
            Some(ray) => !ray,
            None => attacks(piece, !side, king, occupied),
        }
    }
}
