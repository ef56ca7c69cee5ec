//! The fast validators against the reference, in the simulator.

mod boards;
mod compact;
mod tuned;

use std::sync::LazyLock;

use boardjudge_avr_bench::Testbench;

static LAB: LazyLock<Testbench> = LazyLock::new(|| Testbench::open().unwrap());
