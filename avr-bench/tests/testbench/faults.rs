//! Each thing that running firmware can do wrong.

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Chip, FailureKind, Firmware, RunConfig};
use boardjudge_solvers::Rules;

use super::{Bench, START, assembly, c};

/// Each firmware must fail in `validate`, with these words in the message.
#[track_caller]
fn assert_faults(chip: Chip, kind: FailureKind, cases: &[(Firmware, &str)]) {
    let bench = Bench::new();
    for (number, (firmware, words)) in cases.iter().enumerate() {
        let failure = bench.failure(firmware, chip);
        assert_eq!((failure.kind, failure.function.as_deref()), (kind, Some("validate")), "case {number}: {failure:?}");
        assert!(failure.message.contains(words), "case {number}: {failure}");
    }
}

#[test]
fn over_the_cycle_budget() {
    let loops = [(c("", "for (;;);"), "endless loop"), (assembly("1: nop | rjmp 1b"), "2000000 cycles")];
    assert_faults(Chip::Atmega328p, FailureKind::CycleBudget, &loops);

    let (bench, five_cycles) = (Bench::new(), assembly(""));
    let fits = |budget| {
        let config =
            RunConfig { budget: Some(budget), ..RunConfig::new(&five_cycles, Chip::Atmega328p, Rules::CHALLENGE) };
        bench.0.measure(&config, &Boards(&[START])).unwrap().into_calls().is_ok()
    };
    assert_eq!((fits(4), fits(5)), (false, true));
}

#[test]
fn stack_run_into_data() {
    let cases = [
        (assembly("rcall validate"), "below 0x0100"),
        (assembly("1: push r0 | rjmp 1b"), "below 0x0100"),
        (
            c("volatile char data[1000];", "volatile char frame[900]; frame[899] = data[0]; return frame[899];"),
            "0x04e8",
        ),
        (c("", "volatile char frame[3000]; frame[0] = 'V'; return frame[0];"), "below 0x0100"),
        (c("", "volatile char frame[length * 400]; frame[0] = 'V'; return frame[0];"), "below 0x0100"),
        (assembly("out 0x3e, r1 | push r0"), "stack ran into"),
    ];
    assert_faults(Chip::Atmega328p, FailureKind::StackOverflow, &cases);
}

#[test]
fn illegal_opcode() {
    let [reserved, erased, des, xch, elpm, eijmp, undefined] =
        ["0x0001", "0xffff", "0x940b", "0x9204", "0x95d8", "0x9419", "0x91ad"]
            .map(|word| (assembly(&format!(".word {word}")), word));
    let cases = [reserved, erased, des, xch, elpm, eijmp, undefined, (assembly("break"), "`break`")];
    assert_faults(Chip::Atmega328p, FailureKind::IllegalOpcode, &cases);
}

#[test]
fn access_outside_memory() {
    let cases = [
        (assembly("sts 0x900, r1"), "0x0900, which is outside RAM"),
        (assembly("ldi r30, 0xf0 | ldi r31, 8 | ldd r0, Z+63"), "0x092f"),
        (assembly("clr r26 | clr r27 | st -X, r1"), "0xffff"),
        (assembly("1: pop r0 | rjmp 1b"), "0x0900"),
        (assembly("ldi r18, 0x40 | out 0x3e, r18 | push r0"), "outside RAM"),
        (assembly("clr r30 | ldi r31, 0x80 | lpm"), "0x8000, which is outside flash"),
        (assembly("jmp 0x7000"), "outside the program"),
        (assembly("pop r30 | pop r31 | push r1 | ldi r18, 0x7f | push r18 | ret"), "outside the program"),
        (c("", "*(char *)line = 0; return 'V';"), "read-only input"),
        (assembly("pop r0 | pop r0 | pop r0 | push r0"), "read-only input"),
        (c("void (*volatile null)(void);", "null(); return 'V';"), "reset vector"),
    ];
    assert_faults(Chip::Atmega328p, FailureKind::BadAccess, &cases);
    let far = [(assembly("ldi r18, 4 | out 0x3b, r18 | clr r30 | clr r31 | elpm"), "0x40000, which is outside flash")];
    assert_faults(Chip::Atmega2560, FailureKind::BadAccess, &far);
}

#[test]
fn a_clobbered_register() {
    let cases = [
        (assembly("inc r2 | dec r17 | inc r29"), "r2, r17, r29"),
        (assembly("ldi r18, 200 | mul r18, r18"), "restoring r1"),
        (assembly("ldi r18, 16 | clr r30 | clr r31 | 1: adiw r30, 1 | std Z+1, r1 | dec r18 | brne 1b"), "r3, r4"),
        (assembly("pop r0 | pop r18 | pop r19 | push r1 | push r19 | push r18 | push r0"), "stack pointer"),
        (assembly("ldi r18, 1 | out 0x3c, r18"), "EIND"),
    ];
    assert_faults(Chip::Atmega2560, FailureKind::ClobberedRegister, &cases);
}

#[test]
fn interrupts() {
    let by_store = "ldi r18, 0x80 | ldi r26, 0x5f | clr r27 | st X, r18";
    let cases = ["sei", "reti", "ldi r18, 0x80 | out 0x3f, r18", by_store].map(|code| (assembly(code), "interrupts"));
    assert_faults(Chip::Atmega328p, FailureKind::Interrupts, &cases);
}

#[test]
fn peripherals_by_any_addressing_mode() {
    let cases = [
        (c("", "return TCNT0;"), "register TCNT0"),
        (c("", "GPIOR0 = 1; return 'V';"), "register GPIOR0"),
        (c("", "UDR0 = 1; return 'V';"), "register UDR0"),
        (assembly("sbi 5, 0"), "register PORTB"),
        (assembly("sbis 0x1f, 1"), "register EECR"),
        (assembly("ldi r30, 0x80 | clr r31 | ldd r0, Z+4"), "register TCNT1L"),
        (assembly("clr r26 | ldi r27, 1 | st -X, r1"), "0xff"),
        (assembly("in r0, 0x3b"), "0x5b"),
        (assembly("wdr"), "watchdog"),
    ];
    assert_faults(Chip::Atmega328p, FailureKind::Peripheral, &cases);
    assert_faults(Chip::Atmega1280, FailureKind::Peripheral, &[(assembly("lds r0, 0x1ff"), "0x1ff")]);
}

#[test]
fn sleep_and_self_programming() {
    assert_faults(Chip::Atmega328p, FailureKind::Sleep, &[(assembly("sleep"), "`sleep`")]);
    assert_faults(Chip::Atmega328p, FailureKind::SelfProgramming, &[(assembly("spm"), "`spm`")]);
}

#[test]
fn start_up_is_guarded_too() {
    let bench = Bench::new();
    for (code, kind) in [("for (;;) asm(\"nop\");", FailureKind::CycleBudget), ("TCCR1B = 1;", FailureKind::Peripheral)]
    {
        let firmware = c(&format!("__attribute__((constructor)) void early(void) {{ {code} }}"), "return 'V';");
        let failure = bench.measure(&firmware, Chip::Atmega328p, &[START]).calls.unwrap_err();
        assert_eq!((failure.kind, failure.function.as_deref()), (kind, Some("early")));
        assert!(failure.message.starts_with("during start-up"), "{failure}");
    }
}

#[test]
fn the_first_fault_ends_a_validator_and_names_its_function() {
    let mut lines = vec![START; 5000];
    (lines[2345], lines[4000]) = (b"", b"");
    let firmware = c("__attribute__((noinline)) void nap(void) { asm(\"sleep\"); }", "if (!length) nap(); return 'V';");
    let mut calls = Bench::new().measure(&firmware, Chip::Atmega328p, &lines).calls.unwrap();
    assert_eq!(calls.pop().unwrap().unwrap_err().function.as_deref(), Some("nap"));
    assert_eq!((calls.len(), calls.iter().flatten().count()), (2345, 2345));
}

/// Whatever the words are, the runner must end with a verdict or a fault. An error would mean that it crashed.
#[test]
fn random_programs_never_break_the_simulator() {
    use rand_chacha::rand_core::{RngCore, SeedableRng};
    let (bench, mut rng) = (Bench::new(), rand_chacha::ChaCha8Rng::seed_from_u64(5));
    let mut kinds = std::collections::HashSet::new();
    for chip in Chip::ALL.into_iter().cycle().take(30) {
        let words: Vec<String> = (0..200).map(|_| format!(".word {}", rng.next_u32() as u16)).collect();
        kinds.extend(
            bench.measure(&assembly(&words.join("\n")), chip, &[START]).into_calls().err().map(|fault| fault.kind),
        );
    }
    assert!(kinds.len() >= 3, "{kinds:?}");
}
