//! The serial port, the pins and the buses; what is not simulated; and the Arduino core on top of it all.

use std::path::Path;
use std::sync::Arc;

use boardjudge_avr_bench::whole::HERTZ;
use boardjudge_avr_bench::{Direct, FailureKind, Firmware};

use super::super::{SIMULATOR, build};
use super::{CHIPS, MEGA, Probe, UNO, gaps};

#[test]
fn a_byte_takes_the_time_of_its_frame_and_a_fourth_unread_one_is_lost() {
    for (format, doubled, cycles) in [(0x06, 0, 10 * 160), (0x06, 2, 10 * 80), (0x2e, 0, 12 * 160)] {
        let probe = Probe::new(UNO).set("UBRR0L", 9).set("UCSR0C", format).set("UCSR0A", doubled).set("UCSR0B", 0x48);
        let probe = probe.set("UDR0", b'a').sleep(0).set("UDR0", b'b').set("UDR0", b'c').set("UDR0", b'd').sleep(0);
        let trace = probe.run(10_000);
        assert_eq!(trace.values, b"abc");
        assert_eq!(gaps(&trace.interrupts("USART_TX"))[0] / 80, 2 * cycles / 80);
    }
    let mut probe = Probe::new(UNO).set("UCSR0B", 0x18).wait(1000);
    for _ in 0..3 {
        let data = probe.address("UDR0");
        probe = probe.then(&[0x9100, data, 0x9300, data]).wait(200);
    }
    assert_eq!(probe.sei().run_with_input(5000, b"1234").values, b"124");

    let halted = Probe::new(UNO).set("UCSR0B", 8).set("UDR0", b'o').set("UDR0", b'k').run(5000);
    assert_eq!((&halted.values[..], halted.fault.map(|fault| fault.kind)), (&b"ok"[..], Some(FailureKind::Halted)));
}

#[test]
fn each_part_raises_its_own_vector() {
    for chip in CHIPS {
        let probe = || Probe::new(chip);
        let int0 = if chip == MEGA { 1 } else { 4 };
        let change_port = if chip == UNO || chip == MEGA { "PORTB" } else { "PORTA" };
        let mut cases = vec![
            ("INT0".to_owned(), probe().set("EICRA", 3).set("EIMSK", 1).set("PORTD", int0)),
            ("PCINT0".to_owned(), probe().set("PCMSK0", 2).set("PCICR", 1).set(change_port, 2)),
            ("ADC".to_owned(), probe().set("ADCSRA", 0xc8)),
            ("EE_READY".to_owned(), probe().set("EECR", 8)),
            ("SPI_STC".to_owned(), probe().set("SPCR", 0xd0).set("SPDR", 0)),
            ("TWI".to_owned(), probe().set("TWCR", 0xa5)),
        ];
        for port in (0..4).filter(|port| probe().has(&format!("USART{port}_UDRE_vect"))) {
            cases.push((format!("USART{port}_UDRE"), probe().set(&format!("UCSR{port}B"), 0x20)));
        }
        for (vector, probe) in cases {
            assert!(!probe.sei().run(500).interrupts(&vector).is_empty(), "{chip}: {vector}");
        }
    }
}

#[test]
fn what_is_not_simulated_stops_the_chip_with_its_name() {
    let probe = || Probe::new(UNO);
    for (probe, name) in [
        (probe().set("TCCR1B", 7), "the external clock of timer 1"),
        (probe().set("TCCR0B", 0x09), "the reserved mode 4 of timer 0"),
        (probe().set("TCCR1A", 1).set("TCCR1B", 0x19), "the reserved mode 13 of timer 1"),
        (probe().set("ASSR", 0x20), "the asynchronous clock of timer 2"),
        (Probe::new(MEGA).set("TCCR0A", 0x40).set("TCCR1A", 4), "the modulator"),
        (probe().set("WDTCSR", 0x18).set("WDTCSR", 0x62), "the reserved time-out 10"),
        (probe().sleep(4), "the reserved sleep mode 4"),
        (probe().set("CLKPR", 0x80).set("CLKPR", 1), "the clock prescaler"),
        (probe().set("ACSR", 8), "the analog comparator"),
        (probe().set("ADMUX", 0xc8).set("ADCSRA", 0xc0), "the ADC's temperature"),
        (probe().set("ADCSRB", 3).set("ADCSRA", 0xa0), "starting the ADC from a timer"),
        (probe().set("UCSR0C", 0xc0).set("UCSR0B", 8).set("UDR0", 0), "the synchronous and SPI modes"),
        (probe().set("PCMSK2", 1).set("PCICR", 4).set("UCSR0B", 0x10), "a pin-change interrupt from the serial"),
        (probe().set("MCUCR", 2), "moving the interrupt vectors"),
        (probe().then(&[0x95e8]), "writing to flash"),
        (probe().then(&[0x9300, 0xff]), "a write to the reserved I/O address 0xff"),
    ] {
        let fault = probe.sei().run_with_input(1000, b"x").fault.unwrap_or_else(|| panic!("{name} passed"));
        assert_eq!(fault.kind, FailureKind::NotSimulated, "{fault}");
        assert!(fault.message.contains(&format!("not simulated: {name}")), "{fault}");
    }
    let passing = probe().set("TCCR1A", 1).set("TCCR1B", 0x19).set("TCCR1A", 2);
    assert_eq!(passing.sei().run(1000).fault, None);
}

#[test]
fn the_arduino_core_and_its_libraries_see_what_they_would_on_a_bare_board() {
    let image = build(&Firmware::open_whole(Path::new("tests/whole/peripherals/bare.ino")).unwrap(), UNO);
    let mut device = SIMULATOR.power_on(&image, Arc::new(Direct), false).unwrap();
    let mut said = Vec::new();
    while device.cycle() < 2 * HERTZ {
        let slice = device.run(HERTZ).unwrap();
        assert_eq!(slice.fault, None);
        said.extend(slice.output);
    }
    let said = String::from_utf8(said).unwrap();
    let expected = [
        ("timer 2 overflows", 245..=246),
        ("watchdog ticks", 31..=31),
        ("millis in power-down", 0..=1),
        ("pwm pulse", 505..=516),
        ("tone pulse", 490..=505),
        ("floating input", 0..=0),
        ("pulled-up input", 1023..=1023),
        ("conversion", 104..=124),
        ("erased cell", 255..=255),
        ("written cell", 42..=42),
        ("eeprom write", 3400..=3420),
        ("i2c status", 2..=2),
        ("i2c address", 110..=160),
        ("spi byte", 64..=76),
    ];
    assert_eq!(said.lines().count(), expected.len(), "{said}");
    for (line, (name, range)) in said.lines().zip(expected) {
        let value = line.strip_prefix(name).and_then(|value| value.trim().parse().ok());
        assert!(value.is_some_and(|value: u32| range.contains(&value)), "{name} is not in {range:?}: {said}");
    }
}
