//! The leaderboard for machines: the same fields as CSV and as JSON.

use serde_json::{Value, json};

use super::{Leaderboard, decision, measured_time};
use crate::analysis::Estimate;
use crate::analysis::ranking::Standing;
use crate::document::{Cell, Table};

type Field = fn(&Leaderboard, &Standing) -> Value;

const FIELDS: [(&str, Field); 21] = [
    ("rank", |_, one| json!(one.rank)),
    ("entry", |_, one| json!(one.entry.name)),
    ("language", |_, one| json!(one.entry.language)),
    ("status", |_, one| json!(one.entry.status)),
    ("points", |_, one| if_ranked(one, one.points)),
    ("max_points", |board, _| json!(board.max_points)),
    ("correct", |_, one| if_ranked(one, one.entry.tally.correct())),
    ("checks_found", |_, one| if_ranked(one, one.entry.tally.checks_found())),
    ("false_checks", |_, one| if_ranked(one, one.entry.tally.false_checks())),
    ("time_ns", |_, one| json!(measured_time(one).map(|(time, _)| whole(time)))),
    ("claimed_ns", |_, one| json!(one.entry.claimed_ns)),
    ("time_low_ns", |_, one| json!(one.time.and_then(Estimate::bounded).map(|time| whole(time.low)))),
    ("time_high_ns", |_, one| json!(one.time.and_then(Estimate::bounded).map(|time| whole(time.high)))),
    ("time_from", |_, one| json!(measured_time(one).map(|(_, source)| source))),
    ("startup_ns", |_, one| json!(one.entry.startup_ns)),
    ("peak_memory_bytes", |_, one| json!(one.entry.peak_memory_bytes)),
    ("class", |_, one| json!(one.entry.class)),
    ("cycles", |_, one| json!(one.entry.cycles)),
    ("decided_by", |_, one| json!(decision(one).0)),
    ("sandbox", |board, _| json!(board.contest.confinement)),
    ("shard", |board, _| json!(board.contest.shard.as_ref().map(|shard| format!("{} of {}", shard.index, shard.of)))),
];

fn if_ranked(standing: &Standing, figure: u64) -> Value {
    json!(standing.rank.map(|_| figure))
}

fn whole(nanoseconds: f64) -> u64 {
    nanoseconds.round() as u64
}

pub(super) fn csv(board: &Leaderboard) -> String {
    let mut table = Table::new(FIELDS.map(|(name, _)| name));
    for standing in &board.standings {
        table.row(FIELDS.map(|(_, field)| match field(board, standing) {
            Value::String(text) => Cell::text(text),
            other => other.as_u64().map(Cell::count).unwrap_or_default(),
        }));
    }
    table.csv()
}

pub(crate) fn json(board: &Leaderboard) -> Value {
    let row = |standing| FIELDS.into_iter().map(|(name, field)| (name, field(board, standing))).collect::<Value>();
    board.standings.iter().map(row).collect()
}
