//! The profile finds the line, label and call that cost, and faults name what a programmer would look for.

use boardjudge_avr_bench::chess::{self, Task, TestPosition};
use boardjudge_avr_bench::workload::{Boards, Positions};
use boardjudge_avr_bench::{BuiltIn, Chip, Firmware, Level, Options, Profile, RunConfig, Testbench};
use boardjudge_solvers::{Rules, conformance};

const BOARDS: Boards = Boards(&[b"one", b"two", b"three"]);

fn config(firmware: &Firmware) -> RunConfig<'_> {
    RunConfig::new(firmware, Chip::default(), Rules::CHALLENGE)
}

fn profile(name: &str, source: &str) -> Profile {
    let (firmware, testbench) = (Firmware::from_sources(&[(name, source)]), Testbench::open().unwrap());
    let options = Options::default().profiled();
    let mut measured = testbench.measure(&RunConfig { options: &options, ..config(&firmware) }, &BOARDS).unwrap();
    let profile = measured.profile.take().unwrap();
    assert_eq!(measured, testbench.measure(&config(&firmware), &BOARDS).unwrap(), "debug information changes nothing");
    let calls = measured.into_calls().unwrap();
    let by_line: u64 = profile.sources.iter().flat_map(|source| source.lines.values()).sum();
    assert_eq!(by_line, calls.iter().map(|call| call.cycles).sum());
    profile
}

#[test]
fn calls_are_counted_and_a_dropped_function_takes_no_line() {
    let source = "volatile char sink;
        void unused(void) { __asm__(\".rept 300\\nnop\\n.endr\"); }
        __attribute__((noinline)) char last(void) { return sink ? 'V' : 'I'; }
        __attribute__((noinline)) void step(void) { sink = 0; }
        char validate(const char *line, unsigned char length) {
            while (length--) step();
            return last();
        }";
    let profile = profile("mine.c", source);
    let calls = |name: &str| profile.functions.iter().find(|(function, _)| function == name).unwrap().1.calls;
    assert_eq!([calls("validate"), calls("step"), calls("last")], [3, 11, 3]);
    assert_eq!((profile.sources[0].text.as_str(), profile.sources[0].lines.get(&2)), (source, None));
}

#[test]
fn assembly_has_cycles_by_label_and_by_line() {
    let source = ".global validate\n.type validate, @function\nvalidate: ldi r24, 10\nspin: dec r24\nbrne spin\n\
                  done: ldi r24, 'I'\nret\n.size validate, . - validate\n";
    let profile = profile("mine.S", source);
    let labels: Vec<_> = profile.labels.iter().map(|(label, spent)| (label.as_str(), spent.cycles)).collect();
    assert_eq!(labels, [("spin", 3 * 29), ("done", 3 * 5), ("validate", 3)]);
    assert_eq!(profile.sources[0].lines[&5], 3 * 19);
    assert!(profile.listing.lines().any(|line| line.trim_start().starts_with("57 ") && line.contains("brne")));
}

#[test]
fn every_cycle_of_the_fast_validators_has_a_line_and_a_part() {
    let (testbench, options) = (Testbench::open().unwrap(), Options::default().profiled());
    let boards = conformance::played_boards(1, 100);
    let lines: Vec<&[u8]> = boards.iter().map(Vec::as_slice).collect();
    for (built_in, parts, scan) in
        [(BuiltIn::Compact, 6, "validate_scan"), (BuiltIn::Tuned, 10, "load_and_first_guess")]
    {
        let firmware = Firmware::from(built_in);
        let mut measured =
            testbench.measure(&RunConfig { options: &options, ..config(&firmware) }, &Boards(&lines)).unwrap();
        let profile = measured.profile.take().unwrap();
        let total: u64 = measured.into_calls().unwrap().iter().map(|call| call.cycles).sum();
        assert_eq!(profile.sources.iter().flat_map(|source| source.lines.values()).sum::<u64>(), total);
        assert_eq!(profile.labels.iter().map(|(_, spent)| spent.cycles).sum::<u64>(), total);
        assert_eq!((profile.labels.len(), profile.labels[0].0.as_str()), (parts, scan), "{:?}", profile.labels);
    }
}

#[test]
fn a_stack_overflow_has_its_call_chain() {
    let source = "volatile char sink;
        __attribute__((noinline)) void early(void) { sink = 1; }
        __attribute__((noinline)) void dive(void) { if (sink) dive(); sink++; }
        __attribute__((noinline)) void search(void) { early(); dive(); sink++; }
        char validate(void) { early(); search(); return 'I'; }";
    let firmware = Firmware::from_sources(&[("mine.c", source)]);
    let failure = Testbench::open().unwrap().measure(&config(&firmware), &BOARDS).unwrap().into_calls().unwrap_err();
    assert!(failure.message.contains("the call chain was validate > search > dive (8"), "{failure}");
}

#[test]
fn a_copy_of_the_engine_measures_the_same_and_has_only_its_own_functions() {
    let (testbench, position) = (Testbench::open().unwrap(), &Task::Perft.default_positions()[0]);
    let workload = Positions { task: Task::Perft, positions: &[TestPosition { depth: 2, ..position.clone() }] };
    let [built_in, copy] = [BuiltIn::Engine.into(), Firmware::from_sources(chess::SOURCES)].map(|firmware| {
        let measured =
            testbench.measure(&RunConfig { level: Some(Level::O2), ..config(&firmware) }, &workload).unwrap();
        (measured.size, measured.functions)
    });
    assert_eq!(built_in, copy);
    assert!(copy.1.len() > 3 && copy.1.iter().all(|(function, _)| function != "_etext"), "{copy:?}");
}
