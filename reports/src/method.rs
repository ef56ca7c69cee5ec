//! How a run was made, as every page states it.

use boardjudge_solvers::Rules;

use crate::record::Run;
use crate::units;

impl Run {
    /// The rules, dataset, machine, tools and date, as labelled values. The seed of a secret dataset is left out.
    pub(crate) fn method(&self) -> Vec<(&'static str, String)> {
        let (dataset, machine) = (&self.dataset, &self.machine);
        let secret = self.contest.as_ref().is_some_and(|contest| contest.secret);
        let mut boards = format!("{}, {}", dataset.name, units::counted(dataset.boards, "board"));
        if let Some(seed) = dataset.seed.filter(|_| !secret) {
            boards += &format!(", seed {seed}");
        }
        if let Some(generator) = dataset.generator {
            boards += &format!(", generator version {generator}");
        }
        let cores = units::counted(machine.cores as u64, "core");
        let tools: Vec<String> = self.tools.iter().map(|(name, version)| format!("{name} {version}")).collect();
        vec![
            ("Rules", rules(self.rules)),
            ("Dataset", boards),
            ("Dataset SHA-256", dataset.sha256.clone()),
            ("Machine", format!("{}, {cores}, {}, {}", machine.cpu, machine.arch, machine.os)),
            ("Tools", tools.join("; ")),
            ("Recorded", format!("{} by boardjudge {}", self.created, self.command)),
        ]
    }
}

fn rules(rules: Rules) -> String {
    let switches = rules.switches().map(|(name, on)| format!("{name} {}", if on { "on" } else { "off" }));
    format!("{rules} ({})", switches.join(", "))
}
