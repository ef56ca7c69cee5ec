//! When a tool breaks down, the firmware is blamed only if it is the cause.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{
    Chip, Direct, Error, Failure, FailureKind, Finished, Launch, Launcher, RunConfig, Testbench,
};
use boardjudge_solvers::Rules;

use super::{START, assembly};

/// Runs the real tools, except where it is told to break down.
struct Breaking<F>(F);

impl<F: Fn(&Launch) -> bool + Sync> Launcher for Breaking<F> {
    fn launch(&self, launch: &Launch) -> io::Result<Finished> {
        if self.0(launch) { Err(io::Error::other("no room")) } else { Direct.launch(launch) }
    }
}

fn failure_when(breaks: impl Fn(&Launch) -> bool + Sync) -> Result<Option<Failure>, Error> {
    let firmware = assembly("nop");
    let config =
        RunConfig { launcher: &Breaking(breaks), ..RunConfig::new(&firmware, Chip::Atmega328p, Rules::CHALLENGE) };
    Ok(Testbench::open()?.measure(&config, &Boards(&[START]))?.into_calls().err())
}

#[test]
fn a_breakdown_on_one_firmware_alone_is_its_failure() {
    let failure = failure_when(|launch| launch.folder.join("firmware.S").exists()).unwrap().unwrap();
    assert_eq!((failure.kind, failure.log.as_str()), (FailureKind::ToolFailed, "no room"));
}

#[test]
fn a_breakdown_on_all_firmware_is_an_error() {
    assert!(matches!(failure_when(|launch| launch.program.ends_with("runner")), Err(Error::Io(_))));
}

#[test]
fn a_breakdown_that_passes_is_forgiven() {
    let is_first = AtomicBool::new(true);
    assert_eq!(failure_when(|_| is_first.swap(false, Ordering::Relaxed)).unwrap(), None);
}
