//! What firmware is asked to do. Building, simulating, guarding and profiling are the same for every workload.
//!
//! A workload's function is `uint8_t function(const char *input, uint8_t number)`, with a third argument
//! `void (*report)(const char *text, uint32_t number)` if it has more to say than one byte.

mod boards;
mod positions;

pub use boards::Boards;
pub use positions::{Checked, Positions};

/// A list of calls to one function.
pub trait Workload: Sync {
    /// What one call is found to have answered.
    type Answer: Send;

    /// The function, and the terms on which it is called.
    fn interface(&self) -> Interface;

    /// How many calls there are.
    fn items(&self) -> usize;

    /// The arguments of one call.
    fn request(&self, item: usize) -> Request;

    /// Reads the results of one call.
    fn answer(&self, item: usize, reply: Reply) -> Self::Answer;
}

/// A function, and the terms on which it is called.
#[derive(Clone, Copy, Debug)]
pub struct Interface {
    /// The function's name, which is also the workload's.
    pub function: &'static str,
    /// The length of the longest input.
    pub input_bytes: u32,
    /// Whether the function is given `report`.
    pub reports: bool,
    /// The cycles allowed for one call, unless the `RunConfig` sets others.
    pub budget: u64,
    /// How many calls may share a simulator process. A fault ends the process, so this is 1 unless `stops_at_fault`.
    pub batch: usize,
    /// Whether the calls after a fault are given up.
    pub stops_at_fault: bool,
}

/// The arguments of one call.
#[derive(Clone, Debug)]
pub struct Request {
    /// The bytes that the first argument points to, with their NUL.
    pub input: Vec<u8>,
    /// The second argument.
    pub number: u8,
}

/// The results of one call.
#[derive(Clone, Debug)]
pub struct Reply {
    /// What the function returned.
    pub value: u8,
    /// The arguments of each of its calls to `report`.
    pub reports: Vec<(String, u32)>,
}
