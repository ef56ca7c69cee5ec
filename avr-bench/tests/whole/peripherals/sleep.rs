//! The watchdog, the sleep modes and power reduction.

use boardjudge_avr_bench::FailureKind;

use super::{CHIPS, Probe, UNO, gaps};

/// 2,048 cycles of 128 kHz.
const SHORTEST: u64 = 256_000;
const WDE: u8 = 0x08;
const WDIE: u8 = 0x40;

fn watchdog(probe: Probe, setting: u8) -> Probe {
    probe.set("WDTCSR", 0x18).set("WDTCSR", setting)
}

#[test]
fn the_watchdog_interrupts_again_and_again_at_each_time_out() {
    for (chip, prescaler) in CHIPS.into_iter().flat_map(|chip| (0..10).map(move |prescaler| (chip, prescaler))) {
        let period = SHORTEST << prescaler;
        let probe = watchdog(Probe::new(chip), WDIE | prescaler & 7 | prescaler >> 3 << 5).sleep_for_ever(2);
        assert_eq!(gaps(&probe.run(period * 7 / 2).interrupts("WDT")), [period; 2], "{chip}");
    }
}

#[test]
fn the_watchdog_resets_unless_it_is_fed_or_properly_turned_off() {
    let armed = || watchdog(Probe::new(UNO), WDE).sei();
    for (probe, time_outs, interrupts) in [
        (armed(), Some(1), 0),
        (armed().set("WDTCSR", 0), Some(1), 0),
        (armed().set("WDTCSR", 0x18).wait(4).set("WDTCSR", 0), Some(1), 0),
        (watchdog(armed(), 0), None, 0),
        (watchdog(armed(), WDE | WDIE), Some(2), 1),
        // wdr, in a loop
        (armed().then(&[0x95a8, 0xcffe]), None, 0),
    ] {
        let trace = probe.run(4 * SHORTEST);
        assert_eq!(trace.fault.as_ref().map(|fault| fault.kind), time_outs.map(|_| FailureKind::Halted));
        assert_eq!((trace.end / SHORTEST, trace.interrupts("WDT").len()), (time_outs.unwrap_or(4), interrupts));
    }
}

#[test]
fn each_sleep_mode_stops_its_clocks_and_takes_its_time_to_wake() {
    let mut from_idle = 0;
    for (mode, runs, start_up) in [
        (0, [true, true], 0),
        (1, [false, false], 0),
        (2, [false, false], 16_384),
        (3, [false, true], 16_384),
        (6, [false, false], 6),
        (7, [false, true], 6),
    ] {
        let probe = watchdog(Probe::new(UNO).set("TCCR0B", 5).set("TCCR2B", 7), WDIE).sleep(mode);
        let woken = probe.run(2 * SHORTEST).interrupts("WDT")[0];
        from_idle = if mode == 0 { woken } else { from_idle };
        assert_eq!(woken - from_idle, start_up, "mode {mode}");
        let counted = runs.map(|runs| if runs { ((SHORTEST + start_up) / 1024) as u8 } else { 0 });
        assert_eq!(probe.get("TCNT0").get("TCNT2").values(), counted, "mode {mode}");
    }
}

#[test]
fn only_a_part_whose_clock_runs_can_wake_the_chip() {
    let wakes =
        |probe: &Probe| [0, 1, 2, 3, 6, 7].map(|mode| probe.clone().sleep(mode).mark().run(50_000).marks().len());
    assert_eq!(wakes(&Probe::new(UNO).set("TIMSK0", 1).set("TCCR0B", 1)), [1, 0, 0, 0, 0, 0]);
    assert_eq!(wakes(&Probe::new(UNO).set("TIMSK2", 1).set("TCCR2B", 1)), [1, 0, 0, 1, 0, 1]);
    assert_eq!(wakes(&Probe::new(UNO).set("ADCSRA", 0xcf)), [1, 1, 0, 0, 0, 0]);
    // Without SE, `sleep` does nothing.
    assert_eq!(Probe::new(UNO).sei().then(&[0x9588]).mark().run(100).marks().len(), 1);
}

#[test]
fn power_reduction_freezes_a_timer() {
    let probe = Probe::new(UNO).set("TCCR0B", 1).set("PRR", 0x20).wait(100).set("TCNT0", 77).set("PRR", 0);
    assert_eq!(probe.get("TCNT0").values(), [3 + 2]);
}
