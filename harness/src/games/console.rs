//! Joins standard input and output to a simulated chip's serial port.
//!
//! For a person or a UCI client, lines go in as they come, and the chip is held to real time. A file of commands would
//! overrun the chip's buffer like that, so there each line waits until the chip is idle, and nothing holds it back.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use boardjudge_avr_bench::whole::{Device, Edge, HERTZ};
use boardjudge_reports::text::visible;
use itertools::Itertools;

use super::scoresheet::Scoresheet;
use boardjudge_base::terminal;

const SLICE: u64 = HERTZ / 100;
/// How long a line of a file may keep a chip busy: one that sleeps when it is idle, and one that has never slept.
const LONGEST_TASK: u64 = 600 * HERTZ;
const UNSLEEPING_TASK: u64 = 2 * HERTZ;
/// How long a sleeping chip is heard after a file's last line. A timer may still wake it: the watchdog's takes up to 8 s.
const LAST_WORDS: u64 = 10 * HERTZ;
const LONGEST_LINE: usize = 4096;

pub(crate) struct Console {
    device: Device,
    is_uci: bool,
    /// A UCI client must not see the greeting that is meant for a person.
    is_muted: bool,
    has_slept: bool,
    line: Vec<u8>,
    /// What has been printed of the present line.
    heard: String,
    scoresheet: Scoresheet,
    /// The pins of each port that are high.
    ports: BTreeMap<char, u8>,
}

impl Console {
    pub(crate) fn new(device: Device, is_uci: bool) -> Self {
        let (line, heard, scoresheet, ports) = Default::default();
        Self { device, is_uci, is_muted: is_uci, has_slept: false, line, heard, scoresheet, ports }
    }

    pub(crate) fn run(&mut self) -> Result<()> {
        if self.is_uci || io::stdin().is_terminal() { self.run_live() } else { self.run_script() }?;
        self.print_line()
    }

    /// The games that have been played.
    pub(crate) fn pgn(&self) -> String {
        self.scoresheet.all_pgn()
    }

    fn run_script(&mut self) -> Result<()> {
        self.settle(UNSLEEPING_TASK)?;
        for text in io::stdin().lock().split(b'\n') {
            let text = text?;
            for line in text.strip_suffix(b"\r").unwrap_or(&text).split(|&byte| byte == b'\r') {
                if !self.send(line)? {
                    return Ok(());
                }
                self.settle(UNSLEEPING_TASK)?;
            }
        }
        let end = self.device.cycle() + LAST_WORDS;
        while self.has_slept && !self.scoresheet.follows_a_player() && self.device.cycle() < end {
            self.advance()?;
        }
        Ok(())
    }

    fn run_live(&mut self) -> Result<()> {
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            io::stdin().lock().split(b'\n').map_while(io::Result::ok).try_for_each(|line| sender.send(line))
        });
        self.settle(10 * SLICE)?;
        self.line.retain(|_| !self.is_muted);
        self.is_muted = false;
        if self.scoresheet.follows_a_player() {
            terminal::note("Type pgn to see the game so far, and quit to end.");
        }
        loop {
            let (start, first_cycle) = (Instant::now(), self.device.cycle());
            if !self.device.is_receiving() {
                match lines.try_recv() {
                    Ok(line) if !self.send(&line)? => return Ok(()),
                    Ok(_) | Err(TryRecvError::Empty) => {}
                    Err(TryRecvError::Disconnected) => return self.settle(UNSLEEPING_TASK),
                }
            }
            self.advance()?;
            let passed = Duration::from_secs_f64((self.device.cycle() - first_cycle) as f64 / HERTZ as f64);
            thread::sleep(passed.saturating_sub(start.elapsed()));
        }
    }

    /// Obeys `pgn` and `quit`, which a chip cannot do for itself. Returns false for `quit`.
    fn send(&mut self, line: &[u8]) -> Result<bool> {
        if line.trim_ascii().eq_ignore_ascii_case(b"pgn") && self.scoresheet.follows_a_player() {
            terminal::print(self.scoresheet.pgn())?;
        } else {
            self.device.send(line.trim_ascii_end());
            self.device.send(b"\n");
        }
        Ok(line.trim_ascii() != b"quit")
    }

    /// Runs until the chip is idle. One that has never slept gives no sign of that, and gets `unsleeping` cycles.
    fn settle(&mut self, unsleeping: u64) -> Result<()> {
        let start = self.device.cycle();
        while self.device.cycle() - start < if self.has_slept { LONGEST_TASK } else { unsleeping } {
            let was_receiving = self.device.is_receiving();
            if self.advance()? && !was_receiving {
                break;
            }
        }
        Ok(())
    }

    /// Runs one slice, and says whether the chip was silent and mostly asleep in it.
    fn advance(&mut self) -> Result<bool> {
        let slice = self.device.run(SLICE)?;
        slice.edges.iter().for_each(|edge| self.report(edge));
        self.has_slept |= slice.slept > 0;
        self.line.extend(&slice.output);
        // A pause shows a prompt that ends no line.
        if self.line.ends_with(b"\n") || (!self.is_uci && slice.output.is_empty()) || self.line.len() > LONGEST_LINE {
            self.print_line()?;
        }
        if let Some(fault) = slice.fault {
            self.print_line()?;
            bail!("the firmware stopped after {:.3} s: {fault}", self.device.cycle() as f64 / HERTZ as f64);
        }
        Ok(slice.output.is_empty() && slice.slept > SLICE / 10 * 9)
    }

    /// The firmware may be a stranger's, so its control characters are spelt out.
    fn print_line(&mut self) -> Result<()> {
        let text = String::from_utf8_lossy(&std::mem::take(&mut self.line)).replace('\r', "");
        if !self.is_muted && !text.is_empty() {
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.replace('\t', " ").split('\n').map(visible).join("\n").as_bytes())?;
            stdout.flush()?;
            self.heard += &text;
            if self.heard.ends_with('\n') || self.heard.len() > LONGEST_LINE {
                self.scoresheet.hear(&std::mem::take(&mut self.heard));
            }
        }
        Ok(())
    }

    fn report(&mut self, &Edge { cycle, port, high, .. }: &Edge) {
        let changed = self.ports.insert(port, high).unwrap_or(0) ^ high;
        for bit in (0..8).filter(|bit| changed >> bit & 1 == 1) {
            let level = if high >> bit & 1 == 1 { "high" } else { "low" };
            terminal::note(format!("{:.6} s: P{port}{bit} is {level}", cycle as f64 / HERTZ as f64));
        }
    }
}
