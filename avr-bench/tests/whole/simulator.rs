//! The simulated chip: its clock and pins, and the instructions that the runner does not leave to simavr.

use std::sync::Arc;

use boardjudge_avr_bench::whole::{HERTZ, Image, Simulator};
use boardjudge_avr_bench::{Chip, Direct};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{MEGA_PLAYER, SIMULATOR, UNO_PLAYER, WAYWARD, image_of, say};

#[test]
fn delay_and_millis_agree_with_the_cycles_between_two_edges() {
    let mut device = SIMULATOR.power_on(&WAYWARD, Arc::new(Direct), true).unwrap();
    say(&mut device, "setoption name Fault value blink");
    device.send(b"go\n");
    let slice = device.run(HERTZ).unwrap();
    let [rise, fall] = slice.edges[..] else { panic!("{slice:?}") };
    assert_eq!([(rise.port, rise.high), (fall.port, fall.high)], [('B', 1 << 5), ('B', 0)]);
    assert!((fall.cycle - rise.cycle).abs_diff(HERTZ / 10) < 500, "{slice:?}");
    let millis: u64 = String::from_utf8(slice.output).unwrap().trim().parse().unwrap();
    assert!(millis.abs_diff(fall.cycle * 1000 / HERTZ) <= 2);
}

/// An endless loop of random arithmetic, skips and branches, which shows a register and the flags on a port after each.
fn random_program(seed: u64) -> Image {
    // Each is an opcode, and the bits of it that are free.
    const SHAPES: [(u16, u16); 22] = [
        (0x0100, 0x00ff),
        (0x0200, 0x01ff),
        (0x0400, 0x03ff),
        (0x0800, 0x07ff),
        (0x1000, 0x0fff),
        (0x1000, 0x0fff),
        (0x2000, 0x0fff),
        (0x3000, 0x0fff),
        (0x4000, 0x3fff),
        (0xe000, 0x0fff),
        (0x9400, 0x01f3),
        (0x9405, 0x01f2),
        (0x9406, 0x01f0),
        (0x940a, 0x01f0),
        (0x9600, 0x01ff),
        (0x9c00, 0x03ff),
        (0xf800, 0x03f7),
        (0xfc00, 0x03f7),
        // The flags' own instructions, and SREG and the stack pointer through `in` and `out`.
        (0x9408, 0x00f0),
        (0xb60d, 0x01f2),
        (0xb60e, 0x01f0),
        (0xbe0f, 0x01f0),
    ];
    let (mut random, store) =
        (ChaCha8Rng::seed_from_u64(seed), |register: u16, address| [0x9200 | register << 4, address]);
    // ldi r16, 0xff; sts DDRD, r16
    let mut words = [&[0xef0f][..], &store(16, 0x2a)].concat();
    while words.len() < 15_000 {
        let (opcode, free) = SHAPES[random.next_u32() as usize % SHAPES.len()];
        let opcode = opcode | random.next_u32() as u16 & free;
        words.push(opcode);
        // What a skip may skip: a store, an adiw or sbiw, or a branch over a swap.
        words.extend(match random.next_u32() as u16 {
            bits if bits >> 14 == 0 => store(opcode >> 4 & 31, 0x2b),
            bits if bits >> 14 == 1 => [0x9600 | bits & 0x01ff, 0],
            bits => [0xf008 | bits & 0x0407, 0x9502],
        });
        // in r0, SREG, between stores to PORTD
        words.extend([&store(opcode >> 4 & 31, 0x2b)[..], &[0xb60f], &store(0, 0x2b)].concat());
    }
    words.extend([0x940c, 3]);
    image_of(&words, Chip::Atmega328p)
}

#[test]
fn the_runner_and_simavr_alone_give_the_same_output_at_the_same_cycles() {
    let reference = Simulator::open_reference().unwrap();
    let search = "position startpos moves e2e4 d7d5\ngo movetime 400\n";
    for (image, input, cycles) in [
        (&random_program(1), "", 200_000),
        (&random_program(2), "", 200_000),
        (&*UNO_PLAYER, search, HERTZ / 2),
        (&*MEGA_PLAYER, search, HERTZ / 2),
    ] {
        let [ours, theirs] = [&**SIMULATOR, &reference].map(|simulator| {
            let (mut device, mut trace) = (simulator.power_on(image, Arc::new(Direct), true).unwrap(), Vec::new());
            device.send(input.as_bytes());
            while device.cycle() < cycles {
                let slice = device.run(cycles - device.cycle()).unwrap();
                assert_eq!(slice.fault, None);
                trace.push((device.cycle(), device.stack_bytes(), slice.output, slice.edges));
            }
            trace
        });
        assert!(ours.len() > 3 && ours == theirs, "{:?}", ours.iter().zip(&theirs).find(|(one, other)| one != other));
    }
}
