//! Every mode of every timer.

use boardjudge_avr_bench::Chip;

use super::{CHIPS, MEGA, Probe, UNO, gaps};

const OCRA: u16 = 200;
const OCRB: u16 = 60;
const OCRC: u16 = 130;
const ICR: u16 = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Normal,
    Ctc,
    Fast,
    /// Phase correct, with or without a correct frequency.
    Dual,
}

/// The datasheet's tables of waveform generation modes: the number, the kind and the top.
fn modes(timer: usize) -> Vec<(u8, Kind, u16)> {
    use Kind::*;
    let narrow = [(0, Normal, 255), (1, Dual, 255), (2, Ctc, OCRA), (3, Fast, 255), (5, Dual, OCRA), (7, Fast, OCRA)];
    let fixed = [(0, Normal, 65535), (1, Dual, 255), (2, Dual, 511), (3, Dual, 1023), (5, Fast, 255), (6, Fast, 511)];
    let by_ocra = [(4, Ctc, OCRA), (9, Dual, OCRA), (11, Dual, OCRA), (15, Fast, OCRA)];
    let by_icr = [(8, Dual, ICR), (10, Dual, ICR), (12, Ctc, ICR), (14, Fast, ICR)];
    if timer == 0 || timer == 2 { narrow.into() } else { [&fixed[..], &[(7, Fast, 1023)], &by_ocra, &by_icr].concat() }
}

/// The pins of each timer's channels.
fn pins(chip: Chip) -> &'static [&'static str] {
    match chip {
        UNO => &["D6 D5", "B1 B2", "B3 D3"],
        MEGA => &["B7 G5", "B5 B6 B7", "B4 H6", "E3 E4 E5", "H3 H4 H5", "L3 L4 L5"],
        _ => &["B3 B4", "D5 D4", "D7 D6", "B6 B7"],
    }
}

/// Starts a timer with the compare values above. `outputs` are the COM bits.
fn started(chip: Chip, timer: usize, mode: u8, outputs: u8, source: u8) -> Probe {
    let mut probe = Probe::new(chip);
    for (pin, (channel, value)) in pins(chip)[timer].split(' ').zip([('A', OCRA), ('B', OCRB), ('C', OCRC)]) {
        probe = probe.set_wide(&format!("OCR{timer}{channel}"), value).set(&format!("DDR{}", &pin[..1]), 0xff);
    }
    probe = probe.set(&format!("TCCR{timer}A"), outputs | mode & 3).set(&format!("TCCR{timer}B"), mode >> 2 << 3);
    if probe.has(&format!("ICR{timer}L")) {
        probe = probe.set_wide(&format!("ICR{timer}"), ICR);
    }
    probe.set(&format!("TCCR{timer}B"), mode >> 2 << 3 | source)
}

/// Requires events that repeat with these gaps, in this order, once two have passed.
#[track_caller]
fn assert_rhythm(events: &[u64], rhythm: &[u64], case: &str) {
    let found = gaps(events.get(2..).unwrap_or_default());
    let is_right = found.iter().zip(rhythm.iter().cycle()).all(|(found, expected)| found == expected);
    assert!(is_right && found.len() >= 2, "{case}: {found:?} is not {rhythm:?}");
}

#[test]
fn each_mode_of_each_timer_interrupts_and_moves_its_pins_when_the_datasheet_says() {
    for (chip, timer) in CHIPS.into_iter().flat_map(|chip| (0..pins(chip).len()).map(move |timer| (chip, timer))) {
        for (mode, kind, top) in modes(timer) {
            let case = format!("{chip}, timer {timer}, mode {mode}");
            let is_pwm = matches!(kind, Kind::Fast | Kind::Dual);
            // A tick is 8 cycles. A toggles where it can; B is inverted, and C is not.
            let outputs = if !is_pwm {
                0x54
            } else if top == OCRA {
                0x78
            } else {
                0xb8
            };
            let period = 8 * if kind == Kind::Dual { 2 * u64::from(top) } else { u64::from(top) + 1 };
            let probe = started(chip, timer, mode, outputs, 2);
            let run = |mask| probe.clone().set(&format!("TIMSK{timer}"), mask).sleep_for_ever(0).run(7 * period);

            let trace = run(1);
            let overflows = trace.interrupts(&format!("TIMER{timer}_OVF"));
            match kind {
                Kind::Ctc => assert_eq!(overflows, [], "{case}"),
                _ => assert_rhythm(&overflows, &[period], &case),
            }
            if top == ICR {
                assert_rhythm(&run(0x20).interrupts(&format!("TIMER{timer}_CAPT")), &[period], &case);
            }
            let channels = [('A', OCRA, 2), ('B', OCRB, 4), ('C', OCRC, 8)];
            for (pin, (channel, value, mask)) in pins(chip)[timer].split(' ').zip(channels) {
                let case = format!("{case}, channel {channel}");
                let high = 8 * if kind == Kind::Dual { 2 * u64::from(value) } else { u64::from(value) + 1 };
                let matches = run(mask).interrupts(&format!("TIMER{timer}_COMP{channel}"));
                let is_twice = kind == Kind::Dual && value != top;
                assert_rhythm(&matches, &if is_twice { vec![period - high, high] } else { vec![period] }, &case);
                let rhythm = match channel {
                    _ if !is_pwm || value == top => vec![period],
                    'B' => vec![period - high, high],
                    _ => vec![high, period - high],
                };
                assert_rhythm(&trace.changes(pin), &rhythm, &case);
            }
        }
    }
}

#[test]
fn each_prescaler_divides_as_the_datasheet_says() {
    for (timer, divisors) in [(0, &[1, 8, 64, 256, 1024][..]), (2, &[1, 8, 32, 64, 128, 256, 1024])] {
        for (source, divisor) in (1..).zip(divisors) {
            let trace = started(UNO, timer, 0, 0x40, source).sei().run(7 * 256 * divisor);
            assert_rhythm(&trace.changes(&pins(UNO)[timer][..2]), &[256 * divisor], &format!("timer {timer}"));
        }
    }
}

#[test]
fn a_new_compare_value_waits_for_the_turn_that_its_mode_names_and_an_extreme_one_holds_the_pin() {
    // The counter has just started to rise. The values are the ticks for which the pin is first high.
    for (mode, first_pulse) in [(14, 101), (10, 200), (8, 160)] {
        let trace = started(UNO, 1, mode, 0x20, 2).wait(40).set_wide("OCR1B", 100).sei().run(20_000);
        assert_eq!(gaps(&trace.changes("B2"))[0], 8 * first_pulse, "mode {mode}");
    }
    for (mode, value, changes) in [(1, 0, 0), (1, 255, 1), (3, 255, 1)] {
        let probe = Probe::new(UNO).set("OCR0A", value).set("DDRD", 0x40).set("TCCR0A", 0x80 | mode).set("TCCR0B", 1);
        assert_eq!(probe.sei().run(5000).changes("D6").len(), changes, "mode {mode} at {value}");
    }
}

#[test]
fn a_counter_is_read_written_and_captured_through_its_high_byte() {
    let running = || Probe::new(UNO).set("TCCR1B", 1);
    let count = |values: Vec<u8>| u16::from_le_bytes([values[0], values[1]]);
    // The store takes 2 cycles, and the wait 1,001. The high byte is the one at the time of the low byte's read.
    let probe = running().set_wide("TCNT1", 0x1234).wait(1000).get("TCNT1L").wait(4000).get("TCNT1H");
    assert_eq!(count(probe.values()), 0x1234 + 1003);
    let probe = running().set("DDRB", 1).set("PORTB", 1).set_wide("TCNT1", 500).set("PORTB", 0).wait(400);
    assert_eq!(count(probe.get("ICR1L").get("ICR1H").values()), 503);
    // With TSM, the prescaler stays in reset.
    let probe = Probe::new(UNO).set("GTCCR", 0x81).set("TCCR0B", 2).wait(400).get("TCNT0").set("GTCCR", 0);
    assert_eq!(probe.wait(80).get("TCNT0").values(), [0, 10]);
}

#[test]
fn a_flag_waits_for_its_interrupt_and_is_cleared_alone() {
    let stopped = || started(UNO, 0, 0, 0, 1).wait(400).set("TCCR0B", 0);
    // sbi TIFR0, OCF0A
    assert_eq!(stopped().get("TIFR0").then(&[0x9aa9]).get("TIFR0").values(), [7, 5]);
    let trace = stopped().set("TIMSK0", 7).sei().run(2000);
    let entries = ["COMPA", "COMPB", "OVF"].map(|name| trace.interrupts(&format!("TIMER0_{name}"))).concat();
    // Entering takes 4 cycles, the handler 10 with its jump, and one jump of the program runs between.
    assert_eq!(gaps(&entries), [16, 16]);
}
