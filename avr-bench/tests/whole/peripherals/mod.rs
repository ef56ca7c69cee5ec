//! The peripherals, against the datasheets.
//!
//! A [`Probe`] is a tiny program that is assembled here, so its cycles are known. The addresses of registers and the
//! numbers of vectors come from avr-libc's headers, which share nothing with the simulator's tables.

mod others;
mod sleep;
mod timers;

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use boardjudge_avr_bench::whole::Edge;
use boardjudge_avr_bench::{Chip, Direct, Failure};

use super::{SIMULATOR, image_of};

const UNO: Chip = Chip::Atmega328p;
const MEGA: Chip = Chip::Atmega2560;
const CHIPS: [Chip; 3] = [UNO, MEGA, Chip::Atmega1284p];
const VECTORS: u16 = 57;

/// For each chip, the number of each `NAME_vect` and the address of each 8-bit register.
static NAMES: LazyLock<BTreeMap<Chip, BTreeMap<String, u16>>> = LazyLock::new(|| {
    let number = |line: &str| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        let (kind, number) = value.trim().strip_suffix(')')?.split_once('(')?;
        let hex = || u16::from_str_radix(number.trim().to_lowercase().strip_prefix("0x")?, 16).ok();
        let number = match kind.trim() {
            "_SFR_IO8" => hex()? + 0x20,
            "_SFR_MEM8" => hex()?,
            "_VECTOR" => number.parse().ok()?,
            _ => return None,
        };
        Some((name.to_owned(), number))
    };
    let of_chip = |chip| {
        let arguments = [&format!("-mmcu={chip}"), "-E", "-dM", "-include", "avr/io.h", "-xc", "-"];
        let macros = Command::new("avr-gcc").args(arguments).stdin(Stdio::null()).output().unwrap().stdout;
        (chip, String::from_utf8(macros).unwrap().lines().filter_map(number).collect())
    };
    CHIPS.map(of_chip).into()
});

/// A program whose every interrupt shows its number on port C for a cycle.
#[derive(Clone)]
struct Probe {
    chip: Chip,
    words: Vec<u16>,
    reads: u16,
}

struct Trace {
    chip: Chip,
    edges: Vec<Edge>,
    /// What it read, if it has reported that.
    values: Vec<u8>,
    fault: Option<Failure>,
    end: u64,
}

impl Probe {
    /// In the RAM of every chip.
    const VALUES: u16 = 0x200;
    const MARK: u8 = 63;

    fn new(chip: Chip) -> Self {
        let handler = |vector: u16| 2 * VECTORS + 4 * (vector - 1);
        let mut words = vec![0x940c, handler(VECTORS)];
        // jmp
        words.extend((1..VECTORS).flat_map(|vector| [0x940c, handler(vector)]));
        // ldi r17, vector; out PORTC, r17; out PORTC, r1; reti
        words.extend((1..VECTORS).flat_map(|vector| [0xe010 | vector >> 4 << 8 | vector & 15, 0xb918, 0xb818, 0x9518]));
        // clr r1
        Self { chip, words, reads: 0 }.then(&[0x2411]).set("DDRC", Self::MARK)
    }

    fn has(&self, name: &str) -> bool {
        NAMES[&self.chip].contains_key(name)
    }

    fn address(&self, register: &str) -> u16 {
        *NAMES[&self.chip].get(register).unwrap_or_else(|| panic!("the {} has no {register}", self.chip))
    }

    fn then(mut self, words: &[u16]) -> Self {
        self.words.extend(words);
        self
    }

    fn load(self, register: u16, value: u8) -> Self {
        self.then(&[0xe000 | u16::from(value >> 4) << 8 | (register - 16) << 4 | u16::from(value & 15)])
    }

    /// Takes 3 cycles.
    fn set(self, register: &str, value: u8) -> Self {
        let address = self.address(register);
        self.load(16, value).then(&[0x9300, address])
    }

    /// Writes a register of a timer, whether it has 8 bits or 16.
    fn set_wide(self, register: &str, value: u16) -> Self {
        let [low, high] = value.to_le_bytes();
        if self.has(&format!("{register}H")) {
            self.set(&format!("{register}H"), high).set(&format!("{register}L"), low)
        } else {
            self.set(register, low)
        }
    }

    /// Takes 4 cycles.
    fn get(mut self, register: &str) -> Self {
        let words = [0x9100, self.address(register), 0x9300, Self::VALUES + self.reads];
        self.reads += 1;
        self.then(&words)
    }

    /// Takes so many cycles, which must be a multiple of 4 up to 2¹⁸, and one more.
    fn wait(self, cycles: u32) -> Self {
        let [low, high, ..] = (cycles / 4).to_le_bytes();
        // sbiw r24, 1; brne
        self.load(24, low).load(25, high).then(&[0x9701, 0xf7f1])
    }

    /// Shows that the program has come this far.
    fn mark(self) -> Self {
        self.set("PORTC", Self::MARK).set("PORTC", 0)
    }

    fn sei(self) -> Self {
        self.then(&[0x9478])
    }

    fn sleep(self, mode: u8) -> Self {
        self.set("SMCR", mode << 1 | 1).sei().then(&[0x9588])
    }

    /// Sleeps again after each interrupt.
    fn sleep_for_ever(self, mode: u8) -> Self {
        self.sleep(mode).then(&[0xcffe])
    }

    /// Sends what it has read, and gives that.
    fn values(mut self) -> Vec<u8> {
        self = self.then(&[0x94f8]).set("UBRR0L", 0).set("UCSR0B", 8);
        for index in 0..self.reads {
            let words = [0x9100, Self::VALUES + index, 0x9300, self.address("UDR0")];
            self = self.then(&words).wait(200);
        }
        let trace = self.run(2_000_000);
        assert_eq!(trace.values.len(), usize::from(self.reads), "{:?}", trace.fault);
        trace.values
    }

    fn run(&self, cycles: u64) -> Trace {
        self.run_with_input(cycles, b"")
    }

    fn run_with_input(&self, cycles: u64, input: &[u8]) -> Trace {
        let image = image_of(&[&self.words[..], &[0xcfff]].concat(), self.chip);
        let mut device = SIMULATOR.power_on(&image, Arc::new(Direct), true).unwrap();
        device.send(input);
        let mut trace = Trace { chip: self.chip, edges: Vec::new(), values: Vec::new(), fault: None, end: 0 };
        while device.cycle() < cycles && trace.fault.is_none() {
            let slice = device.run(cycles - device.cycle()).unwrap();
            trace.edges.extend(slice.edges);
            trace.values.extend(slice.output);
            trace.fault = slice.fault;
        }
        Trace { end: device.cycle(), ..trace }
    }
}

impl Trace {
    fn showing(&self, number: u16) -> Vec<u64> {
        let is_wanted = |edge: &&Edge| edge.port == 'C' && u16::from(edge.high) == number;
        self.edges.iter().filter(is_wanted).map(|edge| edge.cycle).collect()
    }

    fn marks(&self) -> Vec<u64> {
        self.showing(Probe::MARK.into())
    }

    /// When the handler of `NAME_vect` ran.
    fn interrupts(&self, name: &str) -> Vec<u64> {
        self.showing(NAMES[&self.chip][&format!("{name}_vect")])
    }

    /// When a pin such as `B5` changed. The first change is a rise.
    fn changes(&self, pin: &str) -> Vec<u64> {
        let [port, bit] = pin.as_bytes() else { panic!("{pin} is no pin") };
        let mut level = 0;
        let of_port = self.edges.iter().filter(|edge| edge.port == char::from(*port));
        let changed = of_port.filter(|edge| std::mem::replace(&mut level, edge.high >> (bit - b'0') & 1) != level);
        changed.map(|edge| edge.cycle).collect()
    }
}

fn gaps(cycles: &[u64]) -> Vec<u64> {
    cycles.windows(2).map(|pair| pair[1] - pair[0]).collect()
}
