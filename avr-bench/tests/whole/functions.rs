//! The function workloads, on sketches and on the further chips.

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Chip, Firmware, RunConfig, Testbench};
use boardjudge_solvers::{Rules, Verdict};

const START: &[u8] = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";

fn answers(testbench: &Testbench, firmware: &Firmware, chip: Chip) -> Vec<(Option<Verdict>, u64)> {
    let measured = testbench.measure(&RunConfig::new(firmware, chip, Rules::CHALLENGE), &Boards(&[START, b"short"]));
    measured.unwrap().into_calls().unwrap().into_iter().map(|call| (call.answer, call.cycles)).collect()
}

#[test]
fn the_further_chips_pass_the_calibration_and_count_as_an_uno_does() {
    let (testbench, plain) = (Testbench::open().unwrap(), BuiltIn::Plain.into());
    let on_uno = answers(&testbench, &plain, Chip::Atmega328p);
    for &chip in Chip::FURTHER {
        assert_eq!(chip.name().parse::<Chip>().unwrap(), chip);
        assert_eq!(answers(&testbench, &plain, chip), on_uno, "{chip}");
    }
}

#[test]
fn a_function_is_found_in_a_second_tab_of_a_sketch_that_never_calls_it() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("My Sketch");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("My Sketch.ino"), "\u{feff}void setup() { Serial.begin(9600); }\r\nvoid loop() {}")
        .unwrap();
    let validate = "char validate(const char *line, byte length) { return length == 64 ? 'V' : 'I'; }";
    std::fs::write(folder.join("chess.ino"), validate).unwrap();
    let sketch = Firmware::open_whole(&folder.join("My Sketch.ino")).unwrap();
    let answers = answers(&Testbench::open().unwrap(), &sketch, Chip::Atmega32u4);
    assert_eq!([answers[0].0, answers[1].0], [Some(Verdict::Valid), Some(Verdict::Invalid)]);
}
