//! The ways in which firmware can fail to build, load or run. A failure is a result, not an error.

use std::fmt;

/// The ways in which firmware can fail to be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FailureKind {
    /// The sources do not compile or link.
    BuildFailed,
    /// The program or its data does not fit the chip.
    TooBig,
    /// The workload's function is not there.
    MissingFunction,
    /// The ELF was built for another chip.
    WrongChip,
    /// The ELF is cut short or damaged.
    TruncatedElf,
    /// The file is not a linked AVR program.
    ForeignElf,
    /// A call took more cycles than its budget.
    CycleBudget,
    /// The stack ran into the data.
    StackOverflow,
    /// It ran something that is no instruction of the chip.
    IllegalOpcode,
    /// It read, wrote or jumped outside its memory.
    BadAccess,
    /// It returned without restoring a register that belongs to the caller.
    ClobberedRegister,
    /// It enabled interrupts.
    Interrupts,
    /// It used a peripheral.
    Peripheral,
    /// It ran `sleep`.
    Sleep,
    /// It ran `spm`.
    SelfProgramming,
    /// It misused the `report` function.
    BadReport,
    /// The compiler or the simulator broke down on it twice, and worked on other firmware in between.
    ToolFailed,
    /// The file is not whole Intel HEX.
    DamagedHex,
    /// Whole firmware stopped for good, or its watchdog reset it.
    Halted,
    /// Whole firmware used a part of the chip that the simulator lacks. That is no fault of the firmware.
    NotSimulated,
}

impl FailureKind {
    /// The status in records and reports.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// A sentence on the kind as such. Unlike a [`Failure`], it has no name or number of the firmware's choosing.
    pub const fn sentence(self) -> &'static str {
        self.words().1
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::BuildFailed => ("build-failed", "It could not be built."),
            Self::TooBig => ("too-big", "It does not fit the chip."),
            Self::MissingFunction => ("missing-function", "It lacks the function to be measured, or its symbol."),
            Self::WrongChip => ("wrong-chip", "It was built for another chip."),
            Self::TruncatedElf => ("truncated-elf", "Its ELF is cut short or damaged."),
            Self::ForeignElf => ("foreign-elf", "It is not a linked AVR program."),
            Self::CycleBudget => ("cycle-budget", "It went over the cycle budget."),
            Self::StackOverflow => ("stack-overflow", "Its stack ran into its data."),
            Self::IllegalOpcode => ("illegal-opcode", "It ran an illegal opcode."),
            Self::BadAccess => ("bad-access", "It read, wrote or jumped outside its memory."),
            Self::ClobberedRegister => ("clobbered-register", "It did not restore a register of the caller's."),
            Self::Interrupts => ("interrupts", "It enabled interrupts."),
            Self::Peripheral => ("peripheral", "It used a peripheral."),
            Self::Sleep => ("sleep", "It put the chip to sleep."),
            Self::SelfProgramming => ("self-programming", "It tried to write to flash."),
            Self::BadReport => ("bad-report", "It misused the `report` function."),
            Self::ToolFailed => ("tool-failed", "The tools fail on it, though they work on other firmware."),
            Self::DamagedHex => ("damaged-hex", "Its .hex file is cut short or damaged."),
            Self::Halted => ("halted", "It stopped for good, or was reset."),
            Self::NotSimulated => ("not-simulated", "It used a part of the chip that is not simulated."),
        }
    }

    pub(crate) fn because(self, message: impl Into<String>) -> Failure {
        Failure { kind: self, message: message.into(), function: None, log: String::new() }
    }
}

/// What a firmware did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The kind of fault.
    pub kind: FailureKind,
    /// What happened, with the remedy where there is one.
    pub message: String,
    /// The function that was running, if any was.
    pub function: Option<String>,
    /// What the tools said, if they refused the firmware or failed on it.
    pub log: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = &self.function {
            write!(f, "in {function}: ")?;
        }
        f.write_str(&self.message)
    }
}
