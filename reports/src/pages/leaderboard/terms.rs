//! A contest's terms, in words.

use super::Leaderboard;
use crate::document::text::listed;
use crate::document::units;
use crate::record::{Class, Confinement, Contest, Limits, Method, Run, Tiebreak};

/// What a reader must know before trusting the ranks.
pub(crate) fn flags(contest: &Contest) -> Vec<String> {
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

pub(super) fn ranking(board: &Leaderboard) -> Vec<String> {
    let contest = board.contest;
    let false_checks = "Then fewer false checks: answers C on a valid board with no check.".to_owned();
    let claimed = "Then the time on the entry's own time line, which the judge did not check.".to_owned();
    let mut steps = vec!["More points rank higher. An entry that fails is scored on what it wrote.".to_owned()];
    steps.extend(match contest.tiebreak {
        Tiebreak::Claimed => vec![claimed],
        Tiebreak::FalseChecksThenClaimed => vec![false_checks, claimed],
        Tiebreak::Measured => vec![false_checks, speed_round(board.run.method(), contest.margin_percent)],
    });
    steps.push("Entries with no time come after the timed ones that they tie with, and share a rank.".to_owned());
    if !board.class(Class::Avr).is_empty() {
        steps
            .push("The AVR class is ranked apart, by points and then by simulated cycles, which are exact.".to_owned());
    }
    steps
}

fn speed_round(method: Method, margin_percent: f64) -> String {
    let rule = match method {
        Method::Bootstrap => format!(
            "An entry shares the rank of its group's leader unless, round for round, it is slower by more than \
             {margin_percent}% with 95% confidence."
        ),
        Method::Sequential => format!(
            "Every pair of tied entries is compared, round for round. An entry loses one place for each entry that is \
             surely faster by more than {margin_percent}%, and always ranks below those entries. The confidence is 95% \
             for all pairs together, however many rounds were run."
        ),
    };
    format!(
        "Then the speed round, on the judge's clock. {rule} Times are medians, drawn with their intervals on a \
         logarithmic scale. Startup is the time on one board; claimed times never count."
    )
}

pub(crate) fn method(run: &Run, contest: &Contest) -> Vec<(&'static str, String)> {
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
    let mut terms =
        vec![("Scoring", points), ("Tiebreak", contest.tiebreak.to_string()), ("Sandbox", sandbox.to_owned())];
    terms.extend(contest.limits.map(|set| ("Limits", limits(set))));
    terms.extend(contest.speed.as_ref().map(|speed| {
        let rounds = contest.entries.iter().map(|entry| entry.rounds_ns.len()).max().unwrap_or(0);
        let (rounds, boards) = (units::counted(rounds as u64, "round"), units::counted(speed.boards, "board"));
        ("Speed round", format!("up to {rounds} in shuffled order, on {boards} with SHA-256 {}", speed.sha256))
    }));
    if !contest.unscored.is_empty() {
        terms.push(("Unscored", lines(&contest.unscored)));
    }
    terms.extend(
        contest
            .revisions
            .last()
            .map(|last| ("Rejudged from", format!("run.json with SHA-256 {}", last.previous_sha256))),
    );
    let mut facts = run.facts();
    facts.splice(1..1, terms);
    facts
}

/// Line numbers that are in order, with runs joined: `lines 3 and 7-9`.
pub(crate) fn lines(numbers: &[u64]) -> String {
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
