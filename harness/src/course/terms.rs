//! The part of `contest.toml` that is about a course: `deadline`, `[late]`, `[extensions]` and `[disqualified]`.
//! `grading` reads the tables about grades.

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_reports::record::{CourseTerms, Entrant, LateRule, Person};
use jiff::Timestamp;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::grading::{AdjustmentTable, GradingTable};
use crate::contest::Format;
use boardjudge_base::config::Config;
use boardjudge_base::terminal;
use boardjudge_entry::Languages;

const USUAL_PERCENT_PER_DAY: f64 = 10.0;

/// Those keys, as they were written.
pub(crate) struct Written {
    /// The file's format, which decides what an absent key means.
    pub(crate) format: Format,
    pub(crate) deadline: Option<Spanned<Value>>,
    pub(crate) late: LateTable,
    pub(crate) extensions: BTreeMap<String, Spanned<Value>>,
    pub(crate) disqualified: BTreeMap<String, Spanned<String>>,
    pub(crate) grading: Option<GradingTable>,
    pub(crate) adjustments: BTreeMap<String, AdjustmentTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LateTable {
    rule: Option<Rule>,
    percent_per_day: Option<Spanned<f64>>,
    grace_minutes: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rule {
    Accept,
    Penalty,
    Refuse,
}

impl Written {
    pub(crate) fn check(self, config: &Config, languages: &Languages) -> Result<CourseTerms> {
        let mut terms = CourseTerms {
            deadline: self.deadline.map(|time| moment(config, &time)).transpose()?,
            late: self.late.rule(config)?,
            grace_minutes: self.late.grace_minutes,
            ..CourseTerms::default()
        };
        for (id, time) in self.extensions {
            terms.extensions.insert(id, moment(config, &time)?);
        }
        for (id, reason) in self.disqualified {
            if reason.get_ref().trim().is_empty() {
                return Err(config.error_at(reason.span(), "a disqualification needs its reason"));
            }
            terms.disqualified.insert(id, reason.into_inner());
        }
        terms.grading = self.grading.unwrap_or_default().check(config, self.format, languages)?;
        for (id, adjustment) in self.adjustments {
            terms.adjustments.insert(id, adjustment.check(config)?);
        }
        Ok(terms)
    }
}

impl LateTable {
    fn rule(&self, config: &Config) -> Result<LateRule> {
        Ok(match (self.rule, &self.percent_per_day) {
            (Some(Rule::Penalty) | None, Some(percent)) => LateRule::Penalty(number(config, percent, 0.0, 100.0)?),
            (Some(_), Some(percent)) => {
                return Err(config.error_at(percent.span(), "only `penalty` takes a percentage"));
            }
            (Some(Rule::Penalty), None) => LateRule::Penalty(USUAL_PERCENT_PER_DAY),
            (Some(Rule::Refuse), None) => LateRule::Refuse,
            (Some(Rule::Accept) | None, None) => LateRule::Accept,
        })
    }
}

pub(super) fn number(config: &Config, written: &Spanned<f64>, least: f64, most: f64) -> Result<f64> {
    let number = Some(*written.get_ref()).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| config.error_at(written.span(), format!("this must be from {least} to {most}")))
}

/// The time in RFC 3339, with the offset that it was written with, so that the statement gives local time.
fn moment(config: &Config, written: &Spanned<Value>) -> Result<String> {
    let text = match written.get_ref() {
        Value::String(text) => text.clone(),
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    };
    let time = parse_time(&text).map_err(|message| config.error_at(written.span(), message))?;
    let offset = jiff::fmt::temporal::Pieces::parse(&text).ok().and_then(|pieces| pieces.to_numeric_offset());
    Ok(time.display_with_offset(offset.unwrap_or(jiff::tz::Offset::UTC)).to_string())
}

/// Reads a date, a time and an offset from UTC. Without the offset, the machine's zone would decide who is late.
pub(super) fn parse_time(text: &str) -> Result<Timestamp, String> {
    let joined = text.trim().replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
    let remedy = "write a date, a time and its offset from UTC, as in 2030-03-01T23:59:00+01:00";
    joined.parse().map_err(|_| format!("{text:.60} is not a full time: {remedy}"))
}

/// The extension or the disqualification for an entrant, or for one of its members.
pub(crate) fn exception<'a>(table: &'a BTreeMap<String, String>, entrant: &Entrant) -> Option<&'a String> {
    let of_members = table.iter().filter(|(id, _)| is_for(id, entrant)).map(|(_, value)| value);
    table.get(&entrant.id).or(of_members.max_by_key(|value| value.parse::<Timestamp>().ok()))
}

fn is_for(id: &str, entrant: &Entrant) -> bool {
    let has = |member: &Person| member.id == id || member.email.eq_ignore_ascii_case(id);
    !id.is_empty() && (entrant.id.eq_ignore_ascii_case(id) || entrant.members.iter().any(has))
}

/// A mistyped ID would otherwise leave a student late, or ranked, without a word.
pub(crate) fn warn_of_strangers(terms: &CourseTerms, entrants: &[Entrant]) {
    for (title, table) in [("extensions", &terms.extensions), ("disqualified", &terms.disqualified)] {
        for id in table.keys().filter(|id| !entrants.iter().any(|entrant| is_for(id, entrant))) {
            terminal::warn(format!("[{title}] names {id}, who is no entrant; use an entrant_id from leaderboard.csv"));
        }
    }
}
