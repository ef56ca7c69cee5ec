use std::fmt;

/// The ways in which firmware can fail to be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
}

impl FailureKind {
    /// The status in records and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BuildFailed => "build-failed",
            Self::TooBig => "too-big",
            Self::MissingFunction => "missing-function",
            Self::WrongChip => "wrong-chip",
            Self::TruncatedElf => "truncated-elf",
            Self::ForeignElf => "foreign-elf",
            Self::CycleBudget => "cycle-budget",
            Self::StackOverflow => "stack-overflow",
            Self::IllegalOpcode => "illegal-opcode",
            Self::BadAccess => "bad-access",
            Self::ClobberedRegister => "clobbered-register",
            Self::Interrupts => "interrupts",
            Self::Peripheral => "peripheral",
            Self::Sleep => "sleep",
            Self::SelfProgramming => "self-programming",
            Self::BadReport => "bad-report",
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
    /// What the compiler said, if it is to blame.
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
