//! The Method section that ends each page, and the warnings that head the pages of a contest.

use boardjudge_solvers::Rules;
use itertools::Itertools;

use crate::document::text::listed;
use crate::document::units;
use crate::record::{Class, Clock, Confinement, Contest, Entry, Limits, Record};

impl Record {
    /// The rules, dataset, machine, tools and date, as labelled values. The seed of a secret dataset is left out.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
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
        let tools = self.tools.iter().map(|(name, version)| format!("{name} {version}")).join("; ");
        let facts = [
            ("Dataset", boards),
            ("Dataset SHA-256", dataset.sha256.clone()),
            ("Machine", format!("{}, {cores}, {}, {}", machine.cpu, machine.arch, machine.os)),
            ("Tools", tools),
            ("Recorded", format!("{} by boardjudge {}", self.created, self.command)),
        ];
        (!self.is_on_positions()).then(|| ("Rules", rules(self.rules))).into_iter().chain(facts).collect()
    }

    /// How many boards or positions it was on.
    pub(super) fn extent(&self) -> String {
        units::counted(self.dataset.boards, if self.is_on_positions() { "position" } else { "board" })
    }

    /// Such as `, strict rules`, or nothing if no rules apply.
    pub(super) fn rules_suffix(&self) -> String {
        if self.is_on_positions() { String::new() } else { format!(", {} rules", self.rules) }
    }
}

fn rules(rules: Rules) -> String {
    let switches = rules.switches().map(|(name, on)| format!("{name} {}", if on { "on" } else { "off" }));
    format!("{rules} ({})", switches.join(", "))
}

/// What a reader must know before trusting the ranks.
pub(super) fn flags(contest: &Contest) -> Vec<String> {
    let mut flags = Vec::new();
    if let Some(shard) = &contest.shard {
        flags.push(format!(
            "This is shard {} of {}: it holds only some of the entries, and its ranks are not final. \
             Join the shards with boardjudge merge.",
            shard.index, shard.of
        ));
    }
    if contest.confinement == Confinement::Unconfined {
        flags
            .push("Entries ran with no sandbox: nothing kept them from the key, the machine or each other.".to_owned());
    }
    for revision in &contest.revisions {
        let (date, changes) = (revision.created.get(..10).unwrap_or_default(), listed(&revision.changes));
        let reason = if revision.reason.is_empty() { "none was given." } else { &revision.reason };
        flags.push(format!("Rejudged on {date}: {changes}. Reason: {reason}"));
    }
    flags
}

/// What the speed round ran on. Whole programs and functions have different boards.
fn speed_facts(record: &Record, contest: &Contest) -> Vec<(&'static str, String)> {
    let is_timed_program = |entry: &Entry| !entry.rounds_ns.is_empty() && record.clock_of(entry) == Clock::Process;
    let round = contest.speed.as_ref().map(|speed| {
        let rounds = contest.entries.iter().map(|entry| entry.rounds_ns.len()).max().unwrap_or(0);
        let mut fact = format!("up to {} in shuffled order", units::counted(rounds as u64, "round"));
        if contest.entries.iter().any(is_timed_program) {
            fact += &format!(", on {} with SHA-256 {}", units::counted(speed.boards, "board"), speed.sha256);
        }
        ("Speed round", fact)
    });
    let functions = record.function_round.as_ref().map(|round| {
        let boards = units::counted(round.boards, "different board");
        ("Function clock", format!("on one core, drawing on {boards} of a set with SHA-256 {}", round.sha256))
    });
    let cores = record.cores.map(|cores| ("Cores", format!("{cores} for each run")));
    [round, functions, cores].into_iter().flatten().collect()
}

/// The facts of a run, with the terms of its contest.
pub(super) fn contest_facts(run: &Record, contest: &Contest) -> Vec<(&'static str, String)> {
    let scoring = contest.scoring;
    let points = format!(
        "{scoring} ({} for a right I or V, {} for a check found, {} for a false check, {} for a missed check)",
        scoring.correct, scoring.check, scoring.false_check, scoring.missed_check
    );
    let sandbox = match contest.confinement {
        Confinement::Bubblewrap => "bubblewrap, with no network and no sight of the key or of other entries",
        Confinement::Unconfined => "none",
        Confinement::NothingRun => "not needed: only answer files were scored",
    };
    let mut terms = Vec::new();
    if contest.counts_points(Class::Host) || contest.entries.iter().any(|entry| contest.counts_points(entry.class)) {
        terms.extend([("Scoring", points), ("Tiebreak", contest.tiebreak.to_string())]);
    }
    terms.push(("Sandbox", sandbox.to_owned()));
    terms.extend(contest.limits.map(|set| ("Limits", limits(set))));
    terms.extend(speed_facts(run, contest));
    if !contest.unscored.is_empty() {
        terms.push(("Unscored", lines(&contest.unscored)));
    }
    if let Some(last) = contest.revisions.last() {
        terms.push(("Rejudged from", format!("run.json with SHA-256 {}", last.previous_sha256)));
    }
    let mut facts = run.facts();
    facts.splice(1..1, terms);
    facts
}

/// Line numbers that are in order, with runs joined: `lines 3 and 7-9`.
pub(super) fn lines(numbers: &[u64]) -> String {
    let run = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs = listed(numbers.chunk_by(|a, b| b - a == 1).map(run));
    format!("{} {runs}", if numbers.len() == 1 { "line" } else { "lines" })
}

fn limits(limits: Limits) -> String {
    let Limits { wall_seconds, cpu_seconds, memory_mb, output_mb, processes } = limits;
    format!(
        "{wall_seconds} s on the clock, {cpu_seconds} s of processor time, {memory_mb} MB of memory, \
         {output_mb} MB of output, {processes} processes"
    )
}
