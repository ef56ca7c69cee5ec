//! The library, with the real compiler and the real simulator.

mod blame;
mod counting;
mod engines;
mod faults;
mod loading;
mod plain;
mod profiling;

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Call, Calls, Chip, Failure, Firmware, Measurement, RunConfig, Testbench};
use boardjudge_solvers::{Rules, Verdict};

const START: &[u8] = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";

/// A testbench, with short ways to try a validator.
struct Bench(Testbench);

impl Bench {
    fn new() -> Self {
        Self(Testbench::open().unwrap())
    }

    fn measure(&self, firmware: &Firmware, chip: Chip, lines: &[&[u8]]) -> Measurement<Calls<Option<Verdict>>> {
        self.0.measure(&RunConfig::new(firmware, chip, Rules::CHALLENGE), &Boards(lines)).unwrap()
    }

    /// One call, on the starting position.
    #[track_caller]
    fn call(&self, firmware: &Firmware, chip: Chip) -> Call<Option<Verdict>> {
        self.measure(firmware, chip, &[START]).into_calls().unwrap().remove(0)
    }

    #[track_caller]
    fn failure(&self, firmware: &Firmware, chip: Chip) -> Failure {
        self.measure(firmware, chip, &[START]).into_calls().unwrap_err()
    }
}

/// A C file that has `before` and then a `validate` with this body.
fn c(before: &str, body: &str) -> Firmware {
    let head = "#include <stdint.h>\n#include <stdlib.h>\n#include <avr/io.h>\n#include <avr/pgmspace.h>";
    let text = format!("{head}\n{before}\nchar validate(const char *line, uint8_t length) {{ {body} }}\n");
    Firmware::from_sources(&[("firmware.c", &text)])
}

/// A `validate` that runs these instructions, with `|` between them, and then takes one cycle to answer V.
fn assembly(instructions: &str) -> Firmware {
    let instructions = instructions.replace('|', "\n");
    let text = format!(".global validate\nvalidate: {instructions}\nldi r24, 'V'\nret\n");
    Firmware::from_sources(&[("firmware.S", &text)])
}
