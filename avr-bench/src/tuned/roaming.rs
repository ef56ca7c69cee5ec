//! Examines a king on any square, or finds that he is missing.
//!
//! Z is moved to 31 bytes before the king, so that `ldd` reaches three ranks either way, and the edges are found by
//! comparing his rank and file with constants. No byte outside the board is read. A king who roams has few enemies
//! left, so the counts usually rule out most kinds of attack. The chances here are rough guesses at an endgame's.

use std::ops::RangeInclusive;

use super::board::{DIAGONAL, KNIGHT, Kind, STRAIGHT, Side, Square, Step};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Test, code};
use super::king::King;
use super::registers::{Army, BYTE, EMPTY, Register, SPARE};

/// The king's offset from Z.
const CENTRE: i8 = 31;
/// How far Z moves again for the far end of a ray.
const SHIFT: i8 = 32;
const FILE: Register = SPARE;

pub(super) fn examine(graph: &mut Graph, king: King) -> NodeId {
    let (own, enemy) = (Army::of(king.side).king, Army::of(king.side.enemy()));
    let first = king_code(Square(0));
    // Z moves by the king's code less this.
    let unmoved = i16::from(first) + i16::from(CENTRE);
    let move_z = |add: &str, carry: &str, less: i16| {
        let [low, high] = less.to_le_bytes();
        code!["{add} r30, {own}", "{carry} r31, r1", "subi r30, {low}", "sbci r31, {high}"]
    };
    // Black's king is examined last, and nothing needs Z after him.
    let restore = if king.side == Side::White { move_z("sub", "sbc", -unmoved) } else { code![] };
    let [attacked, safe] = [king.attacked, king.safe].map(|exit| graph.run(restore.clone(), exit));
    let mut builder = Builder { graph, king: King { attacked, ..king }, own };

    let pawns = builder.leaps(Kind::Pawn, &king.side.pawn_captures(), safe);
    let look = builder.leaps(Kind::Knight, &KNIGHT, pawns);
    let knights = builder.graph.any(&[enemy.has_knight()], 0.35, look, pawns);
    let look = builder.rays(Kind::Bishop, DIAGONAL, knights);
    let bishop = builder.if_bishop_of_his_colour(look, knights);
    let diagonals = builder.graph.any(&[enemy.has_queen()], 0.15, look, bishop);
    let look = builder.rays(Kind::Rook, STRAIGHT, diagonals);
    let straights = builder.graph.any(&[enemy.has_rook(), enemy.has_queen()], 0.7, look, diagonals);

    let centred = builder.graph.run(move_z("add", "adc", unmoved), straights);
    let apart = builder.unless_kings_touch(centred);
    let code = code!["mov {FILE}, {own}", "andi {FILE}, 7", "cpi {own}, {first}"];
    graph.branch(code, Test::LOWER, 0.0, king.invalid, apart)
}

struct Builder<'a> {
    graph: &'a mut Graph,
    king: King,
    /// The register with this king's code.
    own: Register,
}

impl Builder<'_> {
    /// Kings touch when they are within nine bytes and one file of each other. If the other king is missing, the
    /// board is invalid whichever way this goes.
    fn unless_kings_touch(&mut self, next: NodeId) -> NodeId {
        let (own, other) = (self.own, Army::of(self.king.side.enemy()).king);
        let files = code!["mov {BYTE}, {other}", "andi {BYTE}, 7", "sub {BYTE}, {FILE}", "inc {BYTE}", "cpi {BYTE}, 3"];
        let close = self.graph.branch(files, Test::LOWER, 0.0, self.king.invalid, next);
        let bytes = code!["mov {BYTE}, {other}", "sub {BYTE}, {own}", "subi {BYTE}, -9", "cpi {BYTE}, 19"];
        self.graph.branch(bytes, Test::LOWER, 0.1, close, next)
    }

    fn if_bishop_of_his_colour(&mut self, yes: NodeId, no: NodeId) -> NodeId {
        let (own, enemy) = (self.own, Army::of(self.king.side.enemy()));
        let [light, dark] = [true, false].map(|light| self.graph.any(&[enemy.has_bishop(light)], 0.25, yes, no));
        // The square is dark when bits 0 and 3 differ. Adding 7 carries bit 0 into bit 3.
        let code = code!["mov {BYTE}, {own}", "andi {BYTE}, 9", "subi {BYTE}, -7", "andi {BYTE}, 8"];
        self.graph.branch(code, Test::EQUAL, 0.5, light, dark)
    }

    /// A leap over the side of the board lands on another square of it, so the file matters only once a man is found.
    fn leaps(&mut self, kind: Kind, steps: &[Step], mut next: NodeId) -> NodeId {
        let letter = self.king.side.enemy().letter(kind);
        for &(files, rows) in steps {
            let offset = CENTRE + 8 * rows + files;
            let found = self.if_file_exists(files, self.king.attacked, next);
            let code = code!["ldd {BYTE}, Z+{offset}", "cpi {BYTE}, '{letter}'"];
            let look = self.graph.branch(code, Test::EQUAL, 0.02, found, next);
            next = self.if_byte_exists(8 * rows + files, look, next);
        }
        next
    }

    fn rays(&mut self, kind: Kind, steps: [Step; 4], next: NodeId) -> NodeId {
        steps.into_iter().fold(next, |next, step| self.ray(kind, step, next))
    }

    fn ray(&mut self, kind: Kind, (files, rows): Step, next: NodeId) -> NodeId {
        const WITHIN_REACH: i8 = 3;
        let stop = self.king.unless_facing(self.graph, kind, next);
        let (there, back) = match rows {
            0 => (code![], code![]),
            1.. => (code!["adiw r30, {SHIFT}"], code!["sbiw r30, {SHIFT}"]),
            _ => (code!["sbiw r30, {SHIFT}"], code!["adiw r30, {SHIFT}"]),
        };
        // The far end leaves by way of `stop` even at the edge, where the byte last loaded is an empty square.
        let far_stop = self.graph.run(back, stop);
        let mut further = far_stop;
        for distance in (1..8).rev() {
            let far = distance > WITHIN_REACH;
            let (stop, edge) = if far { (far_stop, far_stop) } else { (stop, next) };
            if distance == WITHIN_REACH {
                further = self.graph.run(there.clone(), further);
            }
            let bytes = (8 * rows + files) * distance;
            let offset = CENTRE + (bytes - if far { SHIFT * rows } else { 0 });
            let look = self.graph.branch(code!["ldd {BYTE}, Z+{offset}"], Test::Same(BYTE, EMPTY), 0.8, further, stop);
            let look = self.if_byte_exists(8 * rows * distance, look, edge);
            further = self.if_file_exists(files * distance, look, edge);
        }
        further
    }

    /// Whether the board goes on for so many files to the king's right, or to his left if negative.
    fn if_file_exists(&mut self, files: i8, yes: NodeId, no: NodeId) -> NodeId {
        self.if_room(FILE, 0..=7, files, yes, no)
    }

    /// Whether the line goes on for so many bytes after the king, or before him if negative.
    fn if_byte_exists(&mut self, bytes: i8, yes: NodeId, no: NodeId) -> NodeId {
        self.if_room(self.own, king_code(Square(0))..=king_code(Square(63)), bytes, yes, no)
    }

    /// Whether the register, which is within `range`, would still be after a change.
    fn if_room(
        &mut self,
        register: Register,
        range: RangeInclusive<u8>,
        change: i8,
        yes: NodeId,
        no: NodeId,
    ) -> NodeId {
        let (limit, test) = match change {
            0 => return yes,
            1.. => (range.end() - change.unsigned_abs() + 1, Test::LOWER),
            _ => (range.start() + change.unsigned_abs(), Test::NO_BORROW),
        };
        self.graph.branch(code!["cpi {register}, {limit}"], test, 0.8, yes, no)
    }
}
