//! The flags that change how firmware is compiled.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use boardjudge_avr_bench::Options;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct BuildOptions {
    /// Further flags for avr-gcc, with spaces between, as in --cflags='-DDEPTH=3 -mrelax'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Vec<String>,
    /// A further folder of headers; repeat it for several
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

impl BuildOptions {
    pub(crate) fn flags(&self) -> Vec<&str> {
        self.cflags.iter().flat_map(|flags| flags.split_whitespace()).collect()
    }

    pub(crate) fn open(&self) -> Result<Options> {
        for flag in self.flags() {
            // The report states the chip and the level, and the compiler sees only copies of folders.
            for (start, remedy) in [("-mmcu", "--mcu"), ("-O", "`avr --opt`"), ("-I", "--include")] {
                ensure!(!flag.starts_with(start), "--cflags cannot hold {flag}; use {remedy} instead");
            }
        }
        Ok(self
            .include
            .iter()
            .try_fold(Options::default().flags(self.flags()), |options, folder| options.include(folder))?)
    }
}
