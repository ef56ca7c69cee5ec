//! Examines a king on any square, or finds that he is missing.
//!
//! A request in one register says which lines need a walk, and whether to look for knights. A short routine for the
//! king's square makes it from the alarms, and most often finds it empty. On the rarest squares it is made from the
//! counts of the enemy's pieces.
//!
//! To walk, Z is moved to 31 bytes before the king, so that `ldd` reaches three ranks either way, and the edges are
//! found by comparing his rank and file with constants. No byte outside the board is read. The chances here are rough
//! guesses at an endgame's.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::alarms;
use super::board::{KNIGHT, Kind, LINES, Side, Square, Step};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Test, code};
use super::king::King;
use super::registers::{Army, BYTE, Bit, EMPTY, Register, SPARE};

/// The king's offset from Z.
const CENTRE: i8 = 31;
/// How far Z moves again for the far end of a ray.
const SHIFT: i8 = 32;
/// A bit for each of [`LINES`], one for knights, and above those the king's file.
const REQUEST: Register = SPARE;
const KNIGHTS: u8 = 4;
const ONE_FILE: u8 = 32;
/// Testing more alarms than this would cost more than looking for the knight.
const MOST_KNIGHT_ALARMS: usize = 3;

/// The two ways into the general routine.
pub(super) struct Roaming {
    king: King,
    /// For a king of whom nothing is known, not even that he exists.
    pub(super) anywhere: NodeId,
    /// For a request that has been made.
    requested: NodeId,
}

impl Roaming {
    /// Tests the pieces, but not the pawns, against a king who is known to be on `square`.
    pub(super) fn request(&self, graph: &mut Graph, square: Square) -> NodeId {
        let enemy = self.king.side.enemy();
        let guards =
            |kind, alarms: Option<Vec<Bit>>| alarms.unwrap_or_else(|| Army::of(enemy).has_attacker(kind, square));
        let on_line =
            |(kind, step @ (files, rows)): (Kind, Step)| match square.step(step).or(square.step((-files, -rows))) {
                Some(_) => guards(kind, alarms::of((enemy, kind), square, step).map(|bit| vec![bit])),
                None => vec![],
            };
        let leaps =
            KNIGHT.into_iter().filter_map(|step| alarms::of((enemy, Kind::Knight), square.step(step)?, step).into());
        let knights: Option<BTreeSet<Bit>> = leaps.collect();
        let knights = knights.filter(|bits| bits.len() <= MOST_KNIGHT_ALARMS).map(Vec::from_iter);

        let empty = square.file() * ONE_FILE;
        let mut code = code!["ldi {REQUEST}, {empty}"];
        for (nth, bits) in LINES.map(on_line).into_iter().chain([guards(Kind::Knight, knights)]).enumerate() {
            code.extend(bits.into_iter().flat_map(|bit| ask_if(bit, 1 << nth)));
        }
        code.extend(code!["cpi {REQUEST}, {empty}"]);
        graph.branch(code, Test::EQUAL, 0.55, self.king.safe, self.requested)
    }
}

fn ask_if(Bit(register, bit): Bit, mask: u8) -> Vec<String> {
    code!["sbrc {register}, {bit}", "ori {REQUEST}, {mask}"]
}

pub(super) fn build(graph: &mut Graph, king: King) -> Roaming {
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

    let look = builder.leaps(Kind::Knight, &KNIGHT, safe);
    let mut walks = builder.graph.any(&[Bit(REQUEST, KNIGHTS)], 0.2, look, safe);
    for (nth, (kind, (files, rows))) in (0..).zip(LINES) {
        let look = [(files, rows), (-files, -rows)].into_iter().fold(walks, |next, step| builder.ray(kind, step, next));
        walks = builder.graph.any(&[Bit(REQUEST, nth)], 0.3, look, walks);
    }
    let requested = builder.graph.run(move_z("add", "adc", unmoved), walks);

    let pawns = builder.leaps(Kind::Pawn, &king.side.pawn_captures(), walks);
    let mut code = code!["mov {REQUEST}, {own}", "swap {REQUEST}", "add {REQUEST}, {REQUEST}", "andi {REQUEST}, 224"];
    let (straight, diagonal) = (0b0011, 0b1100);
    let pieces = [
        (enemy.has_queen(), straight | diagonal),
        (enemy.has_rook(), straight),
        (enemy.has_bishop(true), diagonal),
        (enemy.has_bishop(false), diagonal),
        (enemy.has_knight(), 1 << KNIGHTS),
    ];
    code.extend(pieces.into_iter().flat_map(|(bit, mask)| ask_if(bit, mask)).chain(move_z("add", "adc", unmoved)));
    let centred = builder.graph.run(code, pawns);
    let apart = builder.unless_kings_touch(centred);
    let anywhere = graph.branch(code!["cpi {own}, {first}"], Test::LOWER, 0.0, king.invalid, apart);
    Roaming { king, anywhere, requested }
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
        let files = code![
            "mov {BYTE}, {other}",
            "andi {BYTE}, 7",
            "mov {SPARE}, {own}",
            "andi {SPARE}, 7",
            "sub {BYTE}, {SPARE}",
            "inc {BYTE}",
            "cpi {BYTE}, 3"
        ];
        let close = self.graph.branch(files, Test::LOWER, 0.0, self.king.invalid, next);
        let bytes = code!["mov {BYTE}, {other}", "sub {BYTE}, {own}", "subi {BYTE}, -9", "cpi {BYTE}, 19"];
        self.graph.branch(bytes, Test::LOWER, 0.1, close, next)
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
        self.if_room(REQUEST, 0..=u8::MAX, i16::from(files) * i16::from(ONE_FILE), yes, no)
    }

    /// Whether the line goes on for so many bytes after the king, or before him if negative.
    fn if_byte_exists(&mut self, bytes: i8, yes: NodeId, no: NodeId) -> NodeId {
        self.if_room(self.own, king_code(Square(0))..=king_code(Square(63)), bytes.into(), yes, no)
    }

    /// Whether the register, which is within `range`, would still be after a change.
    fn if_room(
        &mut self,
        register: Register,
        range: RangeInclusive<u8>,
        change: i16,
        yes: NodeId,
        no: NodeId,
    ) -> NodeId {
        let size = change.unsigned_abs() as u8;
        let (limit, test) = match change {
            0 => return yes,
            1.. => (range.end() - size + 1, Test::LOWER),
            _ => (range.start() + size, Test::NO_BORROW),
        };
        self.graph.branch(code!["cpi {register}, {limit}"], test, 0.8, yes, no)
    }
}
