//! Encodes requests to the runner, the C program that drives simavr, and decodes its replies. See `runner/main.c`.

use std::collections::BTreeMap;

use crate::FailureKind;
use crate::profile::Spent;

const NOWHERE: u32 = u32::MAX;
const PERIPHERAL: u64 = 9;

pub(crate) type Registers = [u8; 32];

/// What is the same for every call. Addresses in flash count bytes.
pub(crate) struct RunnerInput<'a> {
    pub(crate) flash: &'a [u8],
    pub(crate) static_data: &'a [u8],
    pub(crate) ram_start: u32,
    pub(crate) stack_end: u32,
    pub(crate) main: Option<u32>,
    pub(crate) function: u32,
    pub(crate) report: Option<u32>,
    pub(crate) start_up_budget: u64,
    pub(crate) budget: u64,
}

/// The state in which one call begins.
pub(crate) struct Entry {
    pub(crate) registers: Registers,
    pub(crate) flags: u8,
    pub(crate) input_address: u32,
    pub(crate) input: Vec<u8>,
}

impl RunnerInput<'_> {
    pub(crate) fn encode(&self, calls: &[Entry]) -> Vec<u8> {
        let mut job = Vec::new();
        let static_end = self.ram_start + self.static_data.len() as u32;
        let (main, report) = (self.main.unwrap_or(NOWHERE), self.report.unwrap_or(NOWHERE));
        for address in [self.ram_start, static_end, self.stack_end, main, self.function, report] {
            put_number(&mut job, address.into());
        }
        put_number(&mut job, self.start_up_budget);
        put_number(&mut job, self.budget);
        put_block(&mut job, self.flash);
        put_block(&mut job, self.static_data);
        put_number(&mut job, calls.len() as u64);
        for call in calls {
            put_block(&mut job, &call.registers);
            put_number(&mut job, call.flags.into());
            put_number(&mut job, call.input_address.into());
            put_block(&mut job, &call.input);
        }
        job
    }
}

fn put_number(job: &mut Vec<u8>, number: u64) {
    job.extend_from_slice(&number.to_le_bytes());
}

fn put_block(job: &mut Vec<u8>, bytes: &[u8]) {
    put_number(job, bytes.len() as u64);
    job.extend_from_slice(bytes);
}

/// A call that came back.
pub(crate) struct Returned {
    pub(crate) cycles: u64,
    pub(crate) stack_bytes: u32,
    pub(crate) heap_bytes: u32,
    pub(crate) registers: Registers,
    pub(crate) reports: Vec<(String, u32)>,
}

/// The fault that ended a job.
pub(crate) struct Trap {
    pub(crate) kind: FailureKind,
    pub(crate) message: String,
    pub(crate) address: u32,
    /// The address of the I/O register that it used, if that is the fault.
    pub(crate) register: Option<u32>,
    /// Where each call that had not returned was made, outermost first.
    pub(crate) call_sites: Vec<u32>,
    pub(crate) in_start_up: bool,
}

#[derive(Default)]
pub(crate) struct Replies {
    pub(crate) returned: Vec<Returned>,
    pub(crate) trap: Option<Trap>,
    pub(crate) spent_at: BTreeMap<u32, Spent>,
}

impl Replies {
    /// `None` if the bytes are not a whole reply to the job.
    pub(crate) fn decode(bytes: &[u8], job: &RunnerInput) -> Option<Self> {
        let mut reader = Reader(bytes);
        let mut replies = Self::default();
        let mut reports = Vec::new();
        loop {
            match reader.number()? {
                0 => replies.returned.push(reader.returned(std::mem::take(&mut reports))?),
                1 => replies.trap = Some(reader.trap(false, job.budget)?),
                2 => replies.trap = Some(reader.trap(true, job.start_up_budget)?),
                3 => reports.push((String::from_utf8_lossy(reader.block()?).into_owned(), reader.small()?)),
                4 => break,
                _ => return None,
            }
        }
        while !reader.0.is_empty() {
            replies.spent_at.insert(reader.small()?, Spent { cycles: reader.number()?, calls: reader.number()? });
        }
        Some(replies)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn small(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn block(&mut self) -> Option<&'a [u8]> {
        let length = self.small()? as usize;
        self.0.split_off(..length)
    }

    fn returned(&mut self, reports: Vec<(String, u32)>) -> Option<Returned> {
        let (cycles, stack_bytes, heap_bytes) = (self.number()?, self.small()?, self.small()?);
        Some(Returned { cycles, stack_bytes, heap_bytes, registers: self.block()?.try_into().ok()?, reports })
    }

    fn trap(&mut self, in_start_up: bool, budget: u64) -> Option<Trap> {
        let (fault, address, detail) = (self.number()?, self.small()?, self.small()?);
        let (kind, message) = describe(fault, detail, budget)?;
        let call_sites = (0..self.number()?).map(|_| self.small()).collect::<Option<_>>()?;
        let register = (fault == PERIPHERAL).then_some(detail);
        Some(Trap { kind, message, address, register, call_sites, in_start_up })
    }
}

/// The numbers are those of `enum fault` in `runner/decode.h`.
pub(crate) fn describe(fault: u64, detail: u32, budget: u64) -> Option<(FailureKind, String)> {
    use FailureKind::*;
    Some(match fault {
        1 => (CycleBudget, format!("it did not finish within its budget of {budget} cycles")),
        2 => (StackOverflow, format!("the stack ran into the data below {detail:#06x}")),
        3 => (IllegalOpcode, format!("{detail:#06x} is not an instruction of this chip")),
        4 => (BadAccess, format!("it used address {detail:#06x}, which is outside RAM")),
        5 => (BadAccess, format!("it read address {detail:#06x}, which is outside flash")),
        6 => (BadAccess, format!("it jumped to {detail:#06x}, which is outside the program")),
        7 => (BadAccess, format!("it wrote to {detail:#06x}, in the caller's read-only input")),
        8 => (Interrupts, "it enabled interrupts".to_owned()),
        PERIPHERAL => (Peripheral, format!("it used the peripheral register at {detail:#04x}")),
        10 => (Sleep, "it ran `sleep`".to_owned()),
        11 => (SelfProgramming, "it ran `spm`, which writes to flash".to_owned()),
        12 => (Peripheral, "it ran `wdr`, which resets the watchdog timer".to_owned()),
        13 => (IllegalOpcode, "it ran `break`, which is for a debugger".to_owned()),
        14 => (ClobberedRegister, "it returned without restoring the stack pointer".to_owned()),
        15 => (ClobberedRegister, "it returned without restoring EIND".to_owned()),
        16 => (BadAccess, "it jumped to the reset vector, as a call through a null pointer does".to_owned()),
        17 => (BadReport, "`report` takes at most 256 texts in SRAM, each of at most 255 bytes and a NUL".to_owned()),
        18 => (CycleBudget, format!("it is in an endless loop, as after `exit`, so it outlasts its {budget} cycles")),
        _ => return None,
    })
}
