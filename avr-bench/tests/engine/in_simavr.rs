//! The engine on the simulated chips. Cycle counts are exact, so its budgets can be asserted.

use boardjudge_avr_bench::chess::{self, Answer, Task, TestPosition};
use boardjudge_avr_bench::workload::{Checked, Positions};
use boardjudge_avr_bench::{BuiltIn, Call, Chip, Firmware, Level, RunConfig, Size, Testbench};
use boardjudge_solvers::Rules;

use super::cases::{self, Engine, LOCKED, MOST_MOVES, RICH};

struct Simulated {
    testbench: Testbench,
    firmware: Firmware,
    chip: Chip,
}

impl Simulated {
    fn on(chip: Chip) -> Self {
        Self { testbench: Testbench::open().unwrap(), firmware: BuiltIn::Engine.into(), chip }
    }

    fn measure(&self, task: Task, positions: &[TestPosition]) -> (Size, Vec<Call<Checked>>) {
        let config = RunConfig { level: Some(Level::O2), ..RunConfig::new(&self.firmware, self.chip, Rules::STANDARD) };
        let measurement = self.testbench.measure(&config, &Positions { task, positions }).unwrap();
        let size = measurement.size;
        let calls = measurement.into_calls().unwrap();
        for (position, call) in positions.iter().zip(&calls) {
            assert_eq!(call.answer.mistake, None, "{position:?}");
        }
        (size.unwrap(), calls)
    }
}

impl Engine for Simulated {
    fn answers(&self, task: Task, positions: &[TestPosition]) -> Vec<Answer> {
        self.measure(task, positions).1.into_iter().map(|call| call.answer.answer.unwrap()).collect()
    }
}

fn cycles_of_defaults(task: Task) -> u64 {
    Simulated::on(Chip::Atmega328p).measure(task, &task.default_positions()).1.iter().map(|call| call.cycles).sum()
}

#[test]
fn paths_and_mates_match_the_published_tables_on_every_chip() {
    for chip in Chip::ALL {
        let engine = Simulated::on(chip);
        cases::matches_published_paths(&engine, 0..=4);
        cases::solves_published_mates(&engine);
    }
}

#[test]
fn rich_positions_fit_and_have_the_counts_of_cozy_chess() {
    let positions: Vec<_> = RICH.into_iter().chain([MOST_MOVES]).map(|fen| cases::position(fen, 3)).collect();
    for answer in Simulated::on(Chip::Atmega328p).answers(Task::Perft, &positions) {
        assert!(matches!(answer, Answer::Paths(_)), "{answer}");
    }
}

#[test]
fn unusual_keys_are_found_and_false_ones_are_not() {
    let engine = Simulated::on(Chip::Atmega328p);
    cases::finds_unusual_keys(&engine);
    cases::finds_no_false_mate(&engine);
}

#[test]
fn what_cannot_be_searched_gets_its_status() {
    let engine = Simulated::on(Chip::Atmega328p);
    cases::refuses_bad_positions(&engine);
    cases::refuses_what_it_has_no_room_for(&engine);
}

#[test]
fn a_path_costs_under_200_cycles() {
    let cycles = cycles_of_defaults(Task::Perft);
    assert!(cycles < 200 * 197_281, "{cycles}");
}

#[test]
fn the_nine_mates_cost_under_50_million_cycles() {
    let cycles = cycles_of_defaults(Task::Mate);
    assert!(cycles < 50_000_000, "{cycles}");
}

#[test]
fn both_workloads_together_fit_in_16_kb_of_flash_and_2_kb_of_ram() {
    // The linker drops whichever function is not being measured, unless something else refers to it.
    const KEEP_BOTH: &str = r#"#include "workloads.h"
        __attribute__((constructor)) static void keep_both(void) { __asm__("" : : "r"(perft), "r"(mate)); }"#;
    const LONGEST_FEN: u32 = 92;

    let firmware = Firmware::from_sources(&[chess::SOURCES, &[("both.c", KEEP_BOTH)]].concat());
    let engine = Simulated { firmware, ..Simulated::on(Chip::Atmega328p) };
    for (task, deepest) in [(Task::Perft, 15), (Task::Mate, 8)] {
        let (size, calls) = engine.measure(task, &[cases::position(LOCKED, deepest)]);
        assert!(!matches!(calls[0].answer.answer, Some(Answer::Refused(_))));
        assert!(size.flash_bytes < 16 * 1024, "{size:?}");
        // The last ply of a richer position calls a little deeper, to try out en passant.
        let stack = calls[0].stack_bytes + 40;
        assert!(size.static_ram_bytes + stack + LONGEST_FEN < 2 * 1024, "{size:?} and {stack} bytes of stack");
    }
}
