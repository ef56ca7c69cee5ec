//! `generate`, `convert` and `summary`, and how every command takes a dataset.

mod as_they_come;
mod convert;
mod generate;
mod summary;
mod threads;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const START_LINE: &str = "rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
/// Its last two positions have two white queens, and one earlier position is a check.
const GAME: &str = "[Event \"?\"]\n1. e4 f5 2. exf5 g6 3. fxg6 a6 4. gxh7 a5 5. Qh5# 1-0\n\
                    [Event \"?\"]\n1. e4 f5 2. exf5 g6 3. fxg6 a6 4. gxh7 a5 5. hxg8=Q a4 *\n";
