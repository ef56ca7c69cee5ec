//! Answers I, V or C for each board. Square 0 is a8 and square 63 is h1.

// The rules of this contest.
const BACK_RANK_PAWN: bool = true;
const BOTH_IN_CHECK: bool = true;
const IMPOSSIBLE_CHECK: bool = false;
const PROMOTION: bool = false;

#[derive(Clone, Copy)]
struct Board([u8; 64]);

fn of_side(man: u8, white: bool) -> u8 {
    if white { man.to_ascii_uppercase() } else { man.to_ascii_lowercase() }
}

impl Board {
    fn at(&self, square: i32) -> u8 {
        self.0[square as usize]
    }

    fn with(mut self, square: i32, man: u8) -> Self {
        self.0[square as usize] = man;
        self
    }

    fn army(&self, white: bool) -> impl Iterator<Item = i32> + '_ {
        (0..64).filter(move |&square| self.at(square) != b'.' && self.at(square).is_ascii_uppercase() == white)
    }

    fn king(&self, white: bool) -> i32 {
        (0..64).find(|&square| self.at(square) == of_side(b'k', white)).expect("the kings are counted first")
    }

    fn attacks(&self, from: i32, to: i32) -> bool {
        let (down, right) = (to / 8 - from / 8, to % 8 - from % 8);
        let (straight, diagonal) = ((down == 0) != (right == 0), down != 0 && down.abs() == right.abs());
        let (distance, step) = (down.abs().max(right.abs()), 8 * down.signum() + right.signum());
        let clear = || (1..distance).all(|steps| self.at(from + steps * step) == b'.');
        match self.at(from) {
            b'P' => right.abs() == 1 && down == -1,
            b'p' => right.abs() == 1 && down == 1,
            b'N' | b'n' => (down * right).abs() == 2,
            b'K' | b'k' => distance == 1,
            b'R' | b'r' => straight && clear(),
            b'B' | b'b' => diagonal && clear(),
            _ => (straight || diagonal) && clear(),
        }
    }

    fn attacked(&self, square: i32, by_white: bool) -> bool {
        self.army(by_white).any(|from| self.attacks(from, square))
    }

    fn in_check(&self, white: bool) -> bool {
        self.attacked(self.king(white), !white)
    }

    fn army_is_wrong(&self, white: bool) -> bool {
        let (mut counts, mut bishops) = ([0u8; 128], [0u8; 2]);
        for square in self.army(white) {
            let kind = self.at(square).to_ascii_lowercase();
            counts[usize::from(kind)] += 1;
            bishops[(square / 8 + square % 8) as usize % 2] += u8::from(kind == b'b');
            if BACK_RANK_PAWN && kind == b'p' && !(8..56).contains(&square) {
                return true;
            }
        }
        let count = |kind: u8| counts[usize::from(kind)];
        let pieces = [(count(b'q'), 1), (count(b'r'), 2), (count(b'n'), 2), (bishops[0], 1), (bishops[1], 1)];
        let promoted: u8 = pieces.iter().map(|&(men, usual)| men.saturating_sub(usual)).sum();
        count(b'k') != 1 || count(b'p') + promoted > 8 || (promoted > 0 && !PROMOTION)
    }

    fn has_fault(&self) -> bool {
        self.army_is_wrong(true)
            || self.army_is_wrong(false)
            || self.attacks(self.king(true), self.king(false))
            || (BOTH_IN_CHECK && self.in_check(true) && self.in_check(false))
    }
}

// This block serves IMPOSSIBLE_CHECK alone. `white` is the side that gave the check.
impl Board {
    fn explains(&self, white: bool) -> bool {
        !self.has_fault() && !self.in_check(!white)
    }

    /// Puts `man` back on `from`, and tries each of `prey` on the square `taken`.
    fn takes_back(&self, white: bool, man: u8, from: i32, to: i32, taken: i32, prey: &[u8]) -> bool {
        let earlier = self.with(from, man).with(to, b'.');
        prey.iter().any(|&victim| earlier.with(taken, of_side(victim, !white)).explains(white))
    }

    fn pawn_came_from(&self, white: bool, from: i32, to: i32) -> bool {
        let (ahead, rank) = if white { (-8, 8 - to / 8) } else { (8, to / 8 + 1) };
        let takes_back = |taken, prey| self.takes_back(white, of_side(b'p', white), from, to, taken, prey);
        if to == from + ahead || (to == from + 2 * ahead && rank == 4 && self.at(to - ahead) == b'.') {
            return takes_back(to, b".");
        }
        if to / 8 != from / 8 + ahead / 8 || (to % 8 - from % 8).abs() != 1 {
            return false;
        }
        let en_passant = rank == 6 && self.at(to - ahead) == b'.' && self.at(to + ahead) == b'.';
        takes_back(to, b"qrbnp") || (en_passant && takes_back(to - ahead, b"p"))
    }

    fn castled(&self, white: bool, file: i32, after: &[u8], before: &[u8], passed: i32) -> bool {
        let home = if white { 56 } else { 0 };
        let mut earlier = *self;
        for (square, (&now, &then)) in (home + file..).zip(after.iter().zip(before)) {
            if self.at(square) != of_side(now, white) {
                return false;
            }
            earlier = earlier.with(square, of_side(then, white));
        }
        !earlier.in_check(white) && !earlier.attacked(home + passed, !white) && earlier.explains(white)
    }

    fn check_is_possible(&self, white: bool) -> bool {
        let moved_last = |to: i32| {
            let (kind, last_rank) = (self.at(to).to_ascii_lowercase(), to / 8 == if white { 0 } else { 7 });
            let was_pawn = if kind == b'p' { !last_rank } else { PROMOTION && last_rank && kind != b'k' };
            (0..64).filter(|&from| self.at(from) == b'.').any(|from| {
                (kind != b'p' && self.attacks(to, from) && self.takes_back(white, self.at(to), from, to, to, b".qrbnp"))
                    || (was_pawn && self.pawn_came_from(white, from, to))
            })
        };
        self.army(white).any(moved_last)
            || self.castled(white, 4, b".rk.", b"k..r", 5)
            || self.castled(white, 0, b"..kr.", b"r...k", 3)
    }
}

fn verdict(line: &[u8]) -> u8 {
    let Ok(board) = line.try_into().map(Board) else { return b'I' };
    if !line.iter().all(|square| b"KQRBNPkqrbnp.".contains(square)) || board.has_fault() {
        return b'I';
    }
    match (board.in_check(true), board.in_check(false)) {
        (false, false) => b'V',
        (white, black) if IMPOSSIBLE_CHECK && ((white && black) || !board.check_is_possible(black)) => b'I',
        _ => b'C',
    }
}

pub fn validate_boards(boards: &[&[u8]], answers: &mut [u8]) {
    for (board, answer) in boards.iter().zip(answers) {
        *answer = verdict(board);
    }
}
