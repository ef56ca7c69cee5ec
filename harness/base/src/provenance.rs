//! When, where and on what a run was made.

use std::fs;

pub use boardjudge_datasets::sha256;
use boardjudge_reports::record::{Command, DatasetInfo, Machine, Record};
use boardjudge_solvers::Rules;

/// A record of this machine and moment, with nothing measured yet.
pub fn new_run(command: Command, dataset: DatasetInfo, rules: Rules) -> Record {
    let mut record = Record::new(command, now(), machine(), dataset, rules);
    record.tools.insert("boardjudge".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
    record
}

/// The present moment, in RFC 3339.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// Identifies a value by all that it holds.
pub fn digest(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(sha256(serde_json::to_vec(value)?))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn machine() -> Machine {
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

/// The vector and bit instructions of this processor that a validator might ask for, as gcc's `-m` flags name them.
pub fn vector_instructions() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let found = {
        macro_rules! detected {
            ($($name:tt)*) => { [$(($name, std::arch::is_x86_feature_detected!($name))),*] };
        }
        detected!("sse4.2" "popcnt" "avx2" "bmi2" "gfni" "avx512f" "avx512bw" "avx512vl" "avx512vbmi" "avx512vbmi2")
    };
    #[cfg(target_arch = "aarch64")]
    let found = [("neon", true), ("sve", std::arch::is_aarch64_feature_detected!("sve"))];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let found: [(&str, bool); 0] = [];
    found.into_iter().filter(|&(_, is_there)| is_there).map(|(name, _)| name).collect()
}
