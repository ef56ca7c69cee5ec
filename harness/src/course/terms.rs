//! The part of `contest.toml` that is about a course: `deadline`, `[late]`, `[extensions]` and `[disqualified]`.
//! `grading` reads the tables about grades.

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_reports::record::{CourseTerms, LateRule};
use jiff::Timestamp;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::format::Format;
use super::grading::{AdjustmentTable, GradingTable};
use boardjudge_base::config::Config;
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
    unknown_days: Option<u32>,
    undated_days: Option<u32>,
    utc_offset: Option<Spanned<String>>,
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
            unknown_days: self.late.unknown_days,
            undated_days: self.late.undated_days,
            utc_offset: self.late.utc_offset.as_ref().map(|offset| offset_seconds(config, offset)).transpose()?,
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
pub(crate) fn moment(config: &Config, written: &Spanned<Value>) -> Result<String> {
    let text = match written.get_ref() {
        Value::String(text) => text.clone(),
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    };
    let time = parse_time(&text).map_err(|message| config.error_at(written.span(), message))?;
    let offset = jiff::fmt::temporal::Pieces::parse(&text).ok().and_then(|pieces| pieces.to_numeric_offset());
    Ok(time.display_with_offset(offset.unwrap_or(jiff::tz::Offset::UTC)).to_string())
}

fn offset_seconds(config: &Config, written: &Spanned<String>) -> Result<i32> {
    let time = parse_time(&format!("1970-01-01T00:00{}", written.get_ref()));
    let seconds = time.ok().and_then(|time| i32::try_from(-time.as_second()).ok());
    let seconds = seconds.filter(|_| written.get_ref().starts_with(['+', '-', 'Z']));
    seconds.ok_or_else(|| config.error_at(written.span(), "write an offset from UTC, such as \"+01:00\""))
}

/// Reads a date, a time and an offset from UTC. Without the offset, the machine's zone would decide who is late.
pub(super) fn parse_time(text: &str) -> Result<Timestamp, String> {
    let joined = text.trim().replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
    let remedy = "write a date, a time and its offset from UTC, as in 2030-03-01T23:59:00+01:00";
    joined.parse().map_err(|_| format!("{text:.60} is not a full time: {remedy}"))
}
