//! When, where and on what a run was made.

use std::collections::BTreeMap;
use std::fs;

use boardjudge_reports::record::{DatasetInfo, FORMAT, Machine, Record, Run};
use boardjudge_solvers::Rules;
use sha2::{Digest, Sha256};

/// A record of this machine and moment, with nothing measured yet.
pub(crate) fn new_run(command: &str, dataset: DatasetInfo, rules: Rules) -> Record {
    Record::from(Run {
        format: FORMAT,
        command: command.to_owned(),
        created: format!("{:.0}", jiff::Timestamp::now()),
        machine: machine(),
        tools: BTreeMap::from([("boardjudge".to_owned(), env!("CARGO_PKG_VERSION").to_owned())]),
        dataset,
        rules,
        contest: None,
        bench: None,
        avr: None,
    })
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Identifies a value by all that it holds.
pub(crate) fn digest(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(sha256(serde_json::to_vec(value)?))
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn machine() -> Machine {
    let system = rustix::system::uname();
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpuinfo.lines().find(|line| line.starts_with("model name")).and_then(|line| line.split_once(':'));
    let mut identity = fs::read("/etc/machine-id").unwrap_or_default();
    identity.extend(system.nodename().to_bytes());
    Machine {
        cpu: model.map_or("unknown processor", |(_, name)| name.trim()).to_owned(),
        cores: cores(),
        arch: std::env::consts::ARCH.to_owned(),
        os: format!("{} {}", system.sysname().to_string_lossy(), system.release().to_string_lossy()),
        id: sha256(identity)[..12].to_owned(),
    }
}
