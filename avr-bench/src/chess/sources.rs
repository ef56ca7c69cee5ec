//! The C sources of the built-in engine, embedded in the library.

macro_rules! source {
    ($name:literal) => {
        ($name, include_str!(concat!("../../firmware/engine/", $name)))
    };
}

/// The name and text of the header that declares both workloads, for any engine to include.
pub(crate) const HEADER: (&str, &str) = source!("workloads.h");

/// The name and text of every file of the built-in engine. The `.c` files are to be compiled.
pub const SOURCES: &[(&str, &str)] = &[
    HEADER,
    source!("attacks.c"),
    source!("attacks.h"),
    source!("board.c"),
    source!("board.h"),
    source!("fen.c"),
    source!("fen.h"),
    source!("flash.h"),
    source!("legality.c"),
    source!("legality.h"),
    source!("mate.c"),
    source!("moves.c"),
    source!("moves.h"),
    source!("order.c"),
    source!("order.h"),
    source!("perft.c"),
    source!("play.c"),
    source!("play.h"),
    source!("san.c"),
    source!("san.h"),
    source!("status.h"),
];

/// Further flags for every engine, built in or not. The X register has no displacement, and imitating one is slower than using Y or Z.
pub(crate) const FLAGS: &[&str] = &["-mstrict-X"];
