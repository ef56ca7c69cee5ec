//! The library, with the real compiler and the real simulator.

mod plain;

use std::sync::LazyLock;

use boardjudge_avr_bench::Lab;

static LAB: LazyLock<Lab> = LazyLock::new(|| Lab::open().unwrap());
