//! The leaderboard for programs: the same fields as CSV and as JSON.

use serde_json::{Value, json};

use crate::analysis::Estimate;
use crate::analysis::leaderboard::Leaderboard;
use crate::analysis::ranking::Standing;
use crate::pages::cells;

const COLUMNS: &str = "rank entry language status points max_points correct checks_found false_checks time_ns \
                       claimed_ns time_low_ns time_high_ns time_from startup_ns peak_memory_bytes class cycles \
                       decided_by sandbox shard clock ns_per_board entrant_id";

pub(super) fn csv(board: &Leaderboard) -> String {
    cells::csv(COLUMNS, json(board))
}

pub(crate) fn json(board: &Leaderboard) -> Vec<Value> {
    board.standings.iter().map(|standing| row(board, standing)).collect()
}

fn row(board: &Leaderboard, standing: &Standing) -> Value {
    let (entry, interval) = (standing.entry, standing.time.and_then(Estimate::bounded));
    let if_ranked = |figure: u64| standing.rank.map(|_| figure);
    let whole = |nanoseconds: f64| nanoseconds.round() as u64;
    let ranked_time = standing.time.map(|time| (time.value, "speed-round"));
    let (time, time_from) = ranked_time.or(standing.unranked_time().map(|time| (time, "scoring-run"))).unzip();
    json!({
        "rank": standing.rank,
        "entry": entry.name,
        "language": entry.language,
        "status": entry.status,
        "points": if_ranked(standing.points),
        "max_points": board.max_points,
        "correct": if_ranked(entry.tally.correct()),
        "checks_found": if_ranked(entry.tally.checks_found()),
        "false_checks": if_ranked(entry.tally.false_checks()),
        "time_ns": time.map(whole),
        "claimed_ns": entry.claimed_ns,
        "time_low_ns": interval.map(|time| whole(time.low)),
        "time_high_ns": interval.map(|time| whole(time.high)),
        "time_from": time_from,
        "startup_ns": entry.startup_ns,
        "peak_memory_bytes": entry.peak_memory_bytes,
        "class": entry.class,
        "cycles": entry.cycles,
        "decided_by": standing.decision().to_string(),
        "sandbox": board.contest.confinement,
        "shard": board.contest.shard.as_ref().map(|shard| format!("{} of {}", shard.index, shard.of)),
        "clock": time.map(|_| standing.clock),
        "ns_per_board": time.map(|time| time / board.timed_boards(standing)),
        "entrant_id": board.run.entrant_of(entry).map_or(&entry.name, |entrant| &entrant.id),
    })
}
