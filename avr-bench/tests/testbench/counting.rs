//! Cycles, memory and the profile are exact, and nothing carries over from one call to the next.

use boardjudge_avr_bench::{BuiltIn, Chip, Firmware};
use boardjudge_solvers::{Verdict, conformance};

use super::{Bench, START, assembly, c};

/// The cycles of `ret`, and the bytes of a return address.
fn return_cost(chip: Chip) -> (u64, u32) {
    if chip == Chip::Atmega2560 { (5, 3) } else { (4, 2) }
}

#[test]
fn delays_and_counted_sequences_are_exact_on_every_chip() {
    let bench = Bench::new();
    for chip in Chip::ALL {
        let (ret, _) = return_cost(chip);
        let calibrated = bench.0.calibrate(chip).unwrap();
        let cycles_of = |name| calibrated.iter().find(|done| done.routine == name).unwrap().cycles;
        assert_eq!(["delay_0", "delay_1000000", "skip_bug"].map(cycles_of), [ret, 1_000_000 + ret, 10 + ret]);

        for delay in [0, 7, 768, 999_983] {
            let firmware = c("", &format!("__builtin_avr_delay_cycles({delay}); return 'V';"));
            assert_eq!(bench.call(&firmware, chip).cycles, delay + 1 + ret, "{delay} on the {chip}");
        }
        let counted = assembly("ldi r18, 10 | 1: push r18 | pop r19 | dec r18 | brne 1b");
        assert_eq!(bench.call(&counted, chip).cycles, 1 + 10 * 7 - 1 + 1 + ret);
    }
}

#[test]
fn a_skip_passes_over_exactly_one_adiw_or_sbiw_whatever_its_constant() {
    let skips = "clr r18 | .set k, 0 | .rept 64
        cpse r1, r1 | adiw r26, k | inc r18
        sbrc r1, 0 | sbiw r30, k | inc r18
        .set k, k + 1 | .endr
        mov r24, r18 | subi r24, 128 - 'C' | ret";
    let call = Bench::new().call(&assembly(skips), Chip::Atmega328p);
    assert_eq!((call.answer, call.cycles), (Some(Verdict::Check), 1 + 128 * 3 + 2 + 4));
}

/// simavr's header reserves this opcode for a purpose of its own.
#[test]
fn the_branch_that_is_0xf1f1_is_an_ordinary_branch() {
    let call = Bench::new().call(&assembly("sez | .word 0xf1f1 | .fill 62, 2, 0"), Chip::Atmega328p);
    assert_eq!(call.cycles, 1 + 2 + 1 + 4);
}

#[test]
fn far_flash_is_read_and_called() {
    let bench = Bench::new();
    let far = "ldi r18, hh8(2f) | out 0x3b, r18 | ldi r30, lo8(2f) | ldi r31, hi8(2f) | jmp 1f
        .fill 50000, 2, 0
        1: elpm r24, Z | ret
        2: .byte 'C', 0";
    for chip in [Chip::Atmega1280, Chip::Atmega2560] {
        let call = bench.call(&assembly(far), chip);
        assert_eq!((call.answer, call.cycles), (Some(Verdict::Check), 4 + 3 + 3 + return_cost(chip).0));
    }
}

#[test]
fn figures_depend_neither_on_the_run_nor_on_the_order_of_the_boards() {
    let mut lines: Vec<&[u8]> = conformance::cases().iter().take(300).map(|case| case.line).collect();
    let measure = |lines: &[&[u8]]| Bench::new().measure(&BuiltIn::Plain.into(), Chip::Atmega328p, lines);
    let first = measure(&lines);
    lines.reverse();
    let mut second = measure(&lines);
    second.calls.as_mut().unwrap().reverse();
    assert_eq!(first, second);

    let profiled: u64 = first.functions.iter().map(|(_, cycles)| cycles).sum();
    assert_eq!(profiled, first.into_calls().unwrap().iter().map(|call| call.cycles).sum());
}

#[test]
fn nothing_is_remembered_between_boards() {
    let memories = "uint8_t zeroed, initialised = 7, kept __attribute__((section(\".noinit\")));";
    let body = "volatile uint8_t *unused = (uint8_t *)0x400;
        char remembered = zeroed++ || initialised++ != 7 || kept == 1 || *unused == 1 || RAMPZ;
        kept = *unused = RAMPZ = 1;
        return remembered ? 'C' : 'V';";
    let calls = Bench::new().measure(&c(memories, body), Chip::Atmega1280, &[START; 40]).into_calls().unwrap();
    assert!(calls.iter().all(|call| call.answer == Some(Verdict::Valid)));
}

#[test]
fn the_line_is_terminated_cut_at_255_bytes_and_at_no_fixed_address() {
    let bench = Bench::new();
    let lines: [&[u8]; 5] = [b"", b"x", &[b'x'; 255], &[b'x'; 256], &[b'x'; 320]];
    let answers = |firmware: &Firmware, lines: &[&[u8]]| -> Vec<u8> {
        let calls = bench.measure(firmware, Chip::Atmega328p, lines).into_calls().unwrap();
        calls.iter().map(|call| call.answer.map_or(b'?', Verdict::letter)).collect()
    };
    let by_length = c("#include <string.h>", "return strlen(line) != length ? 'I' : length == 255 ? 'C' : 'V';");
    assert_eq!(answers(&by_length, &lines), b"VVCCC");

    let prefixes: Vec<&[u8]> = (0..32).map(|length| &START[..length]).collect();
    let by_address = answers(&c("", "return (uint16_t)line % 2 ? 'I' : 'V';"), &prefixes);
    assert!(by_address.contains(&b'I') && by_address.contains(&b'V'));
    assert_eq!(answers(&c("", "return length ? 'v' : 0;"), &lines[..2]), b"??");
}

#[test]
fn the_stack_is_measured_to_the_byte() {
    let bench = Bench::new();
    for chip in Chip::ALL {
        let (_, address) = return_cost(chip);
        assert_eq!(bench.call(&assembly("nop"), chip).stack_bytes, address);
        let nested = assembly("push r2 | rcall 1f | pop r2 | rjmp 2f | 1: ret | 2:");
        assert_eq!(bench.call(&nested, chip).stack_bytes, 2 * address + 1);

        // The frame crosses a 256-byte boundary, so the stack pointer is far too low between the two writes.
        let frame = "in r30, 0x3d | in r31, 0x3e | movw r26, r30 | subi r26, 250 | sbci r27, 0
            out 0x3e, r27 | out 0x3d, r26 | out 0x3d, r30 | out 0x3e, r31";
        assert_eq!(bench.call(&assembly(frame), chip).stack_bytes, address + 250);
        let other_order = frame.replace("out 0x3d, r30 | out 0x3e, r31", "out 0x3e, r31 | out 0x3d, r30");
        assert_eq!(bench.call(&assembly(&other_order), chip).stack_bytes, address + 250);
    }
}

#[test]
fn memory_used_without_declaring_it_is_counted() {
    let bench = Bench::new();
    let above_the_data = bench.call(&assembly("sts 0x100 + 99, r1"), Chip::Atmega328p);
    assert_eq!((above_the_data.heap_bytes, above_the_data.stack_bytes), (100, 2));
    let below_the_stack = assembly("in r30, 0x3d | in r31, 0x3e | sbiw r30, 49 | st Z, r1");
    assert_eq!(bench.call(&below_the_stack, Chip::Atmega328p).stack_bytes, 52);

    let allocating = c("", "volatile char *p = malloc(200); p[199] = 'V'; return p[199];");
    let call = bench.call(&allocating, Chip::Atmega328p);
    assert_eq!((call.answer, call.heap_bytes), (Some(Verdict::Valid), 202));
}

#[test]
fn sizes_and_the_profile_follow_the_program() {
    let bench = Bench::new();
    let with_arrays = |flash: usize, ram: usize| {
        let before = format!(
            "const char table[{flash}] PROGMEM = {{1}}; volatile char cells[{ram}];
            __attribute__((noinline)) void wait(void) {{ __builtin_avr_delay_cycles(1000); }}"
        );
        bench.measure(
            &c(&before, "wait(); return pgm_read_byte(table + length) + cells[length];"),
            Chip::Atmega328p,
            &[START; 3],
        )
    };
    let (small, large) = (with_arrays(100, 100), with_arrays(1100, 300));
    assert_eq!(large.size.unwrap().flash_bytes - small.size.unwrap().flash_bytes, 1000);
    assert_eq!(large.size.unwrap().static_ram_bytes, 300);
    assert_eq!(small.functions[0], ("wait".to_owned(), 3 * 1004));
    assert_eq!((small.functions[1].0.as_str(), small.functions.len()), ("validate", 2));
}

/// The calibration has the common instructions. These are the rest that take more than one cycle.
#[test]
fn rarer_instructions_take_the_cycles_of_the_manual() {
    let bench = Bench::new();
    let target = "ldi r30, lo8(gs(1f)) | ldi r31, hi8(gs(1f))";
    for (code, cycles) in [
        ("mulsu r18, r19 | fmul r18, r19 | fmuls r18, r19 | fmulsu r18, r19 | clr r1".to_owned(), 9),
        ("movw r30, r24 | ld r0, Z+ | ld r0, -Z | movw r26, r24 | ld r0, X | ld r0, X+".to_owned(), 10),
        ("clr r30 | clr r31 | elpm | elpm r18, Z+ | lpm r18, Z".to_owned(), 11),
        (format!("{target} | ijmp | 1:"), 4),
        (format!("{target} | eijmp | 1:"), 4),
        (format!("{target} | eicall | rjmp 2f | 1: ret | 2:"), 2 + 4 + 5 + 2),
    ] {
        assert_eq!(bench.call(&assembly(&code), Chip::Atmega2560).cycles, cycles + 1 + 5, "{code}");
    }
}
