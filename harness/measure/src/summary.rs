//! What `bench --json` prints, and what `compare` reads back from another release. Keys may be added to it freely;
//! the format's number rises only if one that `Read` uses has to change.

use anyhow::{Result, ensure};
use boardjudge_reports::record::{Bench, Record, Role};
use serde::Deserialize;

const FORMAT: u32 = 1;

pub fn of(run: &Record, bench: &Bench) -> serde_json::Value {
    let Record { created, machine, dataset, rules, .. } = run;
    serde_json::json!({
        "format": FORMAT, "created": created, "machine": machine, "dataset": dataset, "rules": rules.to_string(),
        "debug_build": bench.debug_build, "warnings": bench.cautions(), "rows": bench.speeds(run),
        "instructions": run.instructions, "profiles": run.profiles,
    })
}

#[derive(Deserialize)]
pub(crate) struct Read {
    pub(crate) debug_build: bool,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    solver: String,
    /// Not a [`Role`], since a later release may have more of them.
    role: serde_json::Value,
}

impl Read {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let summary: serde_json::Value = serde_json::from_slice(json)?;
        let format = u32::deserialize(&summary["format"])?;
        ensure!(format <= FORMAT, "it has format {format}, and this release reads {FORMAT}; run the newer `compare`");
        Ok(Self::deserialize(summary)?)
    }

    pub(crate) fn solvers(&self) -> impl Iterator<Item = &str> {
        let is_solver = |row: &&Row| Role::deserialize(&row.role).is_ok_and(|role| role == Role::Solver);
        self.rows.iter().filter(is_solver).map(|row| row.solver.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = include_str!("summary-1.json");

    #[test]
    fn the_first_format_is_still_read() {
        let summary = Read::parse(FORMAT_1.as_bytes()).unwrap();
        assert_eq!(Vec::from_iter(summary.solvers()), ["simd"]);
    }

    #[test]
    fn a_newer_format_is_refused_by_name() {
        let newer = FORMAT_1.replace(r#""format": 1"#, r#""format": 2"#);
        assert!(Read::parse(newer.as_bytes()).is_err_and(|error| error.to_string().contains("format 2")));
    }
}
