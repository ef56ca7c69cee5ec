//! The interface of the chess workloads, with engines written for the purpose.

use boardjudge_avr_bench::chess::{Answer, Task, TestPosition};
use boardjudge_avr_bench::workload::{Checked, Positions};
use boardjudge_avr_bench::{Call, Chip, Failure, FailureKind, Firmware, RunConfig, Testbench};
use boardjudge_solvers::Rules;

/// White's only move is Kb1.
const ONE_MOVE: &str = "8/8/8/8/8/k7/8/K7 w - - 0 1";

fn perft(testbench: &Testbench, chip: Chip, body: &str, depths: &[u8]) -> Vec<Result<Call<Checked>, Failure>> {
    let source = format!(
        "#include \"workloads.h\"\nuint8_t perft(const char *fen, uint8_t depth, report_fn *report) {{ {body} }}"
    );
    let firmware = Firmware::from_sources(&[("engine.c", &source)]);
    let positions: Vec<_> = depths.iter().map(|&depth| TestPosition { fen: ONE_MOVE.to_owned(), depth }).collect();
    let workload = Positions { task: Task::Perft, positions: &positions };
    testbench.measure(&RunConfig::new(&firmware, chip, Rules::default()), &workload).unwrap().calls.unwrap()
}

#[test]
fn reports_come_back_and_are_checked_on_every_chip() {
    let testbench = Testbench::open().unwrap();
    for chip in Chip::ALL {
        let calls =
            perft(&testbench, chip, r#"report("Kb1", depth == 1 ? 1 : 0x87654321); return ENGINE_DONE;"#, &[1, 2]);
        let [right, wrong] = [0, 1].map(|index| &calls[index].as_ref().unwrap().answer);
        assert_eq!((&right.answer, &right.mistake), (&Some(Answer::Paths(vec![("Kb1".to_owned(), 1)])), &None));
        assert_eq!(wrong.answer.as_ref().unwrap().nodes(), 0x8765_4321);
        assert!(wrong.mistake.is_some());
    }
}

#[test]
fn a_fault_on_one_position_leaves_the_others_measured() {
    let body = r#"
        if (depth == 2) report((const char *)0x4000, 1);
        if (depth == 3) for (int i = 0; i < 300; i++) report("Kb1", 1);
        if (depth == 4) asm("sleep");
        report("Kb1", 1);
        return ENGINE_DONE;"#;
    let calls = perft(&Testbench::open().unwrap(), Chip::Atmega328p, body, &[2, 3, 4, 1]);
    let kinds: Vec<_> = calls.iter().map(|call| call.as_ref().err().map(|fault| fault.kind)).collect();
    assert_eq!(kinds, [Some(FailureKind::BadReport), Some(FailureKind::BadReport), Some(FailureKind::Sleep), None]);
    assert_eq!(calls[0].as_ref().unwrap_err().function.as_deref(), Some("perft"));
}

#[test]
fn an_engine_in_cpp_needs_neither_the_header_nor_extern_c() {
    let source = r#"#include <stdint.h>
        typedef void report_fn(const char *text, uint32_t number);
        uint8_t perft(const char *, uint8_t, report_fn *report) { report("a1b1", 1); return 0; }"#;
    let firmware = Firmware::from_sources(&[("engine.cpp", source)]);
    let workload = Positions { task: Task::Perft, positions: &[TestPosition { fen: ONE_MOVE.to_owned(), depth: 1 }] };
    let config = RunConfig::new(&firmware, Chip::Atmega328p, Rules::default());
    let calls = Testbench::open().unwrap().measure(&config, &workload).unwrap().into_calls().unwrap();
    assert_eq!(calls[0].answer.mistake, None);
}
