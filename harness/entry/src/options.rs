//! What the user asks of a build, beyond what the entry says itself.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct BuildOptions {
    /// The compiler for C and C++, in place of any other.
    pub cc: Option<String>,
    /// Further flags, which come after the entry's own.
    pub cflags: Vec<String>,
    /// Further folders of headers.
    pub include: Vec<PathBuf>,
    /// Whether firmware in portable C or C++ is built as a function entry for this machine.
    pub on_host: bool,
    /// Whether it is the judge's own pace-setter, which need not be in a language that the contest offers.
    pub is_pace_setter: bool,
    pub instrumentation: Option<Instrumentation>,
}

/// What a second build of the same program adds.
#[derive(Clone, Copy, Serialize)]
pub enum Instrumentation {
    DebugInfo,
    Sanitizers,
}

/// Which options a build has applied.
#[derive(Clone, Copy, Default)]
pub(crate) struct Applied {
    pub(crate) cc: bool,
    pub(crate) cflags: bool,
    pub(crate) include: bool,
}

impl BuildOptions {
    /// Refuses an option that had no effect on the build of `entry`.
    pub(crate) fn ensure_applied(&self, applied: Applied, entry: &str) -> Result<()> {
        let ignored = [
            ("--cc", self.cc.is_some() && !applied.cc),
            ("--cflags", !self.cflags.is_empty() && !applied.cflags),
            ("--include", !self.include.is_empty() && !applied.include),
        ];
        for (flag, is_ignored) in ignored {
            ensure!(
                !is_ignored,
                "{flag} cannot apply to {entry}, since no compiler that takes it builds that; leave it out"
            );
        }
        Ok(())
    }

    /// The same options for avr-gcc.
    pub fn for_firmware(&self) -> Result<boardjudge_avr_bench::Options> {
        ensure!(self.cc.is_none(), "firmware is always built with avr-gcc; leave --cc out");
        for flag in &self.cflags {
            // The report states the chip and the level.
            for (start, remedy) in [("-mmcu", "--mcu"), ("-O", "`avr --opt`")] {
                ensure!(!flag.starts_with(start), "--cflags cannot hold {flag} for firmware; use {remedy} instead");
            }
        }
        let options = boardjudge_avr_bench::Options::default().flags(&self.cflags);
        Ok(self.include.iter().try_fold(options, |options, folder| options.include(folder))?)
    }
}

impl Instrumentation {
    pub(crate) fn for_c(self) -> &'static [&'static str] {
        match self {
            // valgrind 3.19 cannot read DWARF 5.
            Self::DebugInfo => &["-gdwarf-4"],
            // Without `-no-pie`, gcc 12's runtime now and then fails to start on kernels that randomise many address
            // bits. The driver needs the macro, which clang does not define. `-w` keeps `-Werror` from failing the build.
            Self::Sanitizers => &[
                "-g",
                "-w",
                "-fsanitize=address,undefined",
                "-fno-sanitize-recover=all",
                "-fno-omit-frame-pointer",
                "-no-pie",
                "-D__SANITIZE_ADDRESS__=1",
            ],
        }
    }

    pub(crate) fn for_rust(self) -> &'static [&'static str] {
        match self {
            Self::DebugInfo => &["-Cdebuginfo=1"],
            Self::Sanitizers => &[],
        }
    }
}
