//! The tasks that an engine can be given, and the default positions of each.

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const START_DEPTH: u8 = 4;

/// The problems from Reinfeld's *1001 Brilliant Ways to Checkmate* for which Myopic's results were published.
const PROBLEMS: [(&str, u8); 9] = [
    ("r1b2rk1/pp1p1pp1/1b1p2B1/n1qQ2p1/8/5N2/P3RPPP/4R1K1 w - - 0 1", 4),
    ("2r1nr1k/pp1q1p1p/3bpp2/5P2/1P1Q4/P3P3/1B3P1P/R3K1R1 w Q - 0 1", 2),
    ("rnbqkbn1/ppppp3/7r/6pp/3P1p2/3BP1B1/PPP2PPP/RN1QK1NR w KQq - 0 1", 2),
    ("r1b1k2r/pp2bppp/8/3N2q1/2p5/8/PPP2PPP/R2QR1K1 w kq - 0 1", 3),
    ("r2q1r2/pp2np2/1bp4p/3p2pk/1P1N2b1/2PB2B1/P5PP/R2QK2R w KQ - 0 1", 2),
    ("r1bqr3/pp1kn1pp/2pp4/6B1/1P6/PBp5/2P2PPP/R2QR1K1 w - - 0 1", 3),
    ("6R1/p4p2/1p2q2p/8/6Pk/8/PP2r1PK/3Q4 w - - 0 1", 2),
    ("6kr/1q2r1p1/1p2N1Q1/5p2/1P1p4/6R1/7P/2R3K1 w - - 0 1", 3),
    ("6rr/p2b1pk1/1pn1p1p1/2qpPP2/3N2P1/2P1Q3/P2B2K1/2R4R w - - 0 1", 3),
];

/// One of the two chess workloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Count the move paths of a given length, by first move.
    Perft,
    /// Find the shortest forced mate up to a given length.
    Mate,
}

/// One question to an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestPosition {
    /// The position, with or without its two move counters.
    pub fen: String,
    /// Plies for [`Task::Perft`], moves for [`Task::Mate`].
    pub depth: u8,
}

impl Task {
    /// The name of the C function that does the task.
    pub const fn function(self) -> &'static str {
        match self {
            Self::Perft => "perft",
            Self::Mate => "mate",
        }
    }

    /// The starting position at depth 4, or nine problems, each at the length of its mate.
    pub fn default_positions(self) -> Vec<TestPosition> {
        let positions: &[_] = match self {
            Self::Perft => &[(START, START_DEPTH)],
            Self::Mate => &PROBLEMS,
        };
        positions.iter().map(|&(fen, depth)| TestPosition { fen: fen.to_owned(), depth }).collect()
    }
}
