use super::*;
use crate::analysis::Difference;
use crate::record::{ClaimedTime, Cycles, ProcessTime, Tally};

/// An entry on ten valid boards.
fn entry(name: &str, wrong: u64, false_checks: u64) -> Entry {
    let tally = Tally([[0; 4], [wrong, 10 - wrong - false_checks, false_checks, 0], [0; 4]]);
    Entry { name: name.to_owned(), tally, ..Entry::default() }
}

fn timed(name: &str, rounds: impl IntoIterator<Item = u64>) -> Entry {
    Entry { rounds_ns: rounds.into_iter().map(ProcessTime).collect(), ..entry(name, 0, 0) }
}

fn claiming(nanoseconds: u64, entry: Entry) -> Entry {
    Entry { claimed_ns: Some(ClaimedTime(nanoseconds)), ..entry }
}

/// A contest that is ranked by the bootstrap, as in format 1.
fn contest(tiebreak: Tiebreak, entries: impl Into<Vec<Entry>>) -> Record {
    let stored = Record::from_json(include_str!("../../../tests/fixtures/format-1/run.json")).unwrap();
    Record { contest: Some(Contest { tiebreak, entries: entries.into(), ..Contest::new("") }), ..stored }
}

/// What the speed round shows of the second entry, against the first.
fn difference(entries: [&Entry; 2]) -> Option<Difference> {
    let contest = contest(Tiebreak::Measured, entries.map(Entry::clone));
    contest.standings(Class::Host)[1].against.map(|(_, ratio)| ratio.difference(2.0))
}

fn order(contest: &Record, class: Class) -> String {
    let place =
        |one: &Standing| format!("{}{}", one.rank.map_or("-".to_owned(), |rank| rank.to_string()), one.entry.name);
    contest.standings(class).iter().map(place).collect::<Vec<_>>().join(" ")
}

#[test]
fn points_come_before_false_checks_and_those_before_time() {
    let bluffer = Entry { tally: entry("", 0, 9).tally, ..timed("bluffer", [1; 9]) };
    let contest = contest(Tiebreak::Measured, [entry("wrong", 1, 0), bluffer, timed("honest", [900; 9])]);
    assert_eq!(order(&contest, Class::Host), "1honest 2bluffer 3wrong");
    let deciders: Vec<_> = contest.standings(Class::Host).iter().map(|standing| standing.decider).collect();
    assert_eq!(deciders, [Decider::FalseChecks, Decider::FalseChecks, Decider::Points]);
}

#[test]
fn small_differences_do_not_chain() {
    let entries = [("d", 1045), ("c", 1030), ("b", 1015), ("a", 1000)].map(|(name, time)| timed(name, [time; 9]));
    assert_eq!(order(&contest(Tiebreak::Measured, entries), Class::Host), "1a 1b 3c 3d");
}

#[test]
fn noise_splits_no_tie_but_shared_drift_hides_no_difference() {
    let steady = timed("steady", [1000; 8]);
    let noisy = timed("noisy", [700, 1500, 800, 1400, 900, 1300, 950, 1250]);
    assert_eq!(difference([&steady, &noisy]), Some(Difference::Undecided));
    assert_eq!(order(&contest(Tiebreak::Measured, [steady, noisy]), Class::Host), "1steady 1noisy");

    let (fast, slow) = (timed("fast", (1..9).map(|load| load * 1000)), timed("slow", (1..9).map(|load| load * 1100)));
    assert_eq!(difference([&slow, &fast]), Some(Difference::Slower));
    assert_eq!(order(&contest(Tiebreak::Measured, [slow, fast]), Class::Host), "1fast 2slow");
}

#[test]
fn an_order_is_settled_inside_the_margin_but_not_before_any_round() {
    assert_eq!(difference([&timed("a", [1000; 9]), &timed("b", [1005; 9])]), Some(Difference::Negligible));
    assert_eq!(difference([&timed("a", []), &timed("b", [])]), None);
}

#[test]
fn entries_with_no_time_share_the_place_after_the_timed() {
    let crashed = Entry { status: Status::Crashed, ..timed("crashed", [1; 9]) };
    let unavailable = Entry { status: Status::Unavailable, ..entry("absent", 0, 0) };
    let scored_only = Entry { scoring_ns: Some(ProcessTime(1)), ..claiming(1, entry("bare", 0, 0)) };
    let entries = [unavailable, crashed, scored_only, timed("slow", [900; 9]), entry("wrong", 1, 0)];
    let contest = contest(Tiebreak::Measured, entries);
    assert_eq!(order(&contest, Class::Host), "1slow 2bare 2crashed 4wrong -absent");
    assert_eq!(contest.contest_or_empty().tied(), [[2, 3]]);
}

#[test]
fn claimed_time_counts_only_where_the_tiebreak_says() {
    let entries = [
        claiming(1, entry("bluffer", 0, 9)),
        claiming(7, entry("b", 0, 0)),
        claiming(7, entry("c", 0, 0)),
        claiming(9, timed("a", [1; 9])),
        claiming(0, Entry { status: Status::Crashed, ..entry("crashed", 0, 0) }),
    ];
    let order_under = |tiebreak| order(&contest(tiebreak, entries.clone()), Class::Host);
    assert_eq!(order_under(Tiebreak::Claimed), "1bluffer 2b 2c 4a 5crashed");
    assert_eq!(order_under(Tiebreak::FalseChecksThenClaimed), "1b 1c 3a 4crashed 5bluffer");
    assert_eq!(order_under(Tiebreak::Measured), "1a 2b 2c 2crashed 5bluffer");
}

#[test]
fn firmware_is_ranked_apart_by_points_then_cycles() {
    let firmware =
        |name, wrong, cycles| Entry { class: Class::Avr, cycles: Some(Cycles(cycles)), ..entry(name, wrong, 0) };
    let entries = [firmware("slow", 0, 901), firmware("fast", 0, 900), firmware("wrong", 1, 5), entry("host", 5, 0)];
    let contest = contest(Tiebreak::Measured, entries);
    assert_eq!(order(&contest, Class::Avr), "1fast 2slow 3wrong");
    assert_eq!(order(&contest, Class::Host), "1host");
}

#[test]
fn false_checks_cost_firmware_its_tie_unless_the_record_is_older() {
    let firmware = |name, false_checks, cycles| Entry {
        class: Class::Avr,
        cycles: Some(Cycles(cycles)),
        ..entry(name, 0, false_checks)
    };
    let mut run = contest(Tiebreak::Measured, [firmware("bluff", 9, 5), firmware("honest", 0, 900)]);
    assert_eq!(order(&run, Class::Avr), "1honest 2bluff");

    let mut stored = serde_json::json!(run.contest);
    stored.as_object_mut().unwrap().remove("avr_false_checks").unwrap();
    run.contest = serde_json::from_value(stored).unwrap();
    assert_eq!(order(&run, Class::Avr), "1bluff 2honest");
}

#[test]
fn the_leader_of_a_later_group_is_not_said_to_be_too_close() {
    let entries = [timed("a", [100; 9]), timed("b", [100; 9]), timed("c", [900; 9]), timed("d", [900; 9])];
    let contest = contest(Tiebreak::Measured, entries);
    let steps: Vec<_> = contest.all_standings().iter().map(|one| one.decision().to_string()).collect();
    assert_eq!(steps, ["shared: too close", "shared: too close", "time, then shared", "shared: too close"]);
}
