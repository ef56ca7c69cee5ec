//! The chess engine, on the host and in simavr, and the host's check of its answers.

mod cases;
mod checking;
mod corpus;
mod host;
mod in_simavr;
mod on_host;
mod seeded;
