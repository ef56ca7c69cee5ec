//! How a run was made, as every page states it.

use boardjudge_solvers::Rules;

use crate::document::units;
use crate::record::Run;
use crate::record::avr::Workload;

impl Run {
    /// The rules, dataset, machine, tools and date, as labelled values. The seed of a secret dataset is left out.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let (dataset, machine) = (&self.dataset, &self.machine);
        let secret = self.contest.as_ref().is_some_and(|contest| contest.secret);
        let mut boards = format!("{}, {}", dataset.name, self.extent());
        if let Some(seed) = dataset.seed.filter(|_| !secret) {
            boards += &format!(", seed {seed}");
        }
        if let Some(generator) = dataset.generator {
            boards += &format!(", generator version {generator}");
        }
        let cores = units::counted(machine.cores as u64, "core");
        let tools: Vec<String> = self.tools.iter().map(|(name, version)| format!("{name} {version}")).collect();
        let facts = [
            ("Dataset", boards),
            ("Dataset SHA-256", dataset.sha256.clone()),
            ("Machine", format!("{}, {cores}, {}, {}", machine.cpu, machine.arch, machine.os)),
            ("Tools", tools.join("; ")),
            ("Recorded", format!("{} by boardjudge {}", self.created, self.command)),
        ];
        (!self.is_on_positions()).then(|| ("Rules", rules(self.rules))).into_iter().chain(facts).collect()
    }

    /// How many boards or positions it was on.
    pub(crate) fn extent(&self) -> String {
        units::counted(self.dataset.boards, if self.is_on_positions() { "position" } else { "board" })
    }

    /// Perft and mate are asked of chess positions, on which the challenge's rules have no bearing.
    pub(crate) fn is_on_positions(&self) -> bool {
        self.avr.as_ref().is_some_and(|avr| !matches!(avr.workload, Workload::Validate { .. }))
    }
}

fn rules(rules: Rules) -> String {
    let switches = rules.switches().map(|(name, on)| format!("{name} {}", if on { "on" } else { "off" }));
    format!("{rules} ({})", switches.join(", "))
}
