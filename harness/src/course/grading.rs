//! The part of `contest.toml` that is about grades: `[grading]`, `[grading.allowance]` and `[adjustments]`.

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_base::config::Config;
use boardjudge_entry::Languages;
use boardjudge_reports::record::{Adjustment, Grading, Tier};
use serde::Deserialize;
use toml::Spanned;

use super::format::Format;
use super::terms::number;

const MOST_MARKS: f64 = 1e6;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GradingTable {
    correctness: Option<Spanned<f64>>,
    speed: Option<Spanned<f64>>,
    zero_at: Option<Spanned<String>>,
    #[serde(alias = "pace_setter")]
    full_at: Option<Spanned<String>>,
    tiers: Option<Vec<TierTable>>,
    allowance: BTreeMap<String, Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TierTable {
    within: Spanned<f64>,
    marks: Spanned<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AdjustmentTable {
    marks: Spanned<f64>,
    reason: Spanned<String>,
}

impl GradingTable {
    pub(super) fn check(self, config: &Config, format: Format, languages: &Languages) -> Result<Grading> {
        let mut grading = if format == Format::V1 { Grading::default() } else { Grading::continuous() };
        if let Some(marks) = &self.correctness {
            grading.correctness = number(config, marks, 0.01, MOST_MARKS)?;
        }
        if let Some(name) = &self.full_at {
            grading.pace_setter = pace_setter(config, name)?;
        }
        if let Some(tiers) = &self.tiers {
            grading.tiers = checked_tiers(config, tiers)?;
            grading.scale = None;
        }
        self.set_scale(config, &mut grading)?;
        for (name, divisor) in &self.allowance {
            let unknown = || config.error_at(divisor.span(), format!("{name} is no language of this contest"));
            let language = languages.name_of(name).ok_or_else(unknown)?;
            grading.allowance.insert(language.to_owned(), number(config, divisor, 0.001, 1e6)?);
        }
        Ok(grading)
    }

    fn set_scale(&self, config: &Config, grading: &mut Grading) -> Result<()> {
        let Some(scale) = &mut grading.scale else {
            let stray = self.speed.as_ref().map(Spanned::span).or(self.zero_at.as_ref().map(Spanned::span));
            let remedy = if self.tiers.is_some() { "remove it or the tiers" } else { "that needs `format = 2`" };
            let message = format!("this key belongs to the continuous scale; {remedy}");
            return stray.map_or(Ok(()), |span| Err(config.error_at(span, message)));
        };
        if let Some(marks) = &self.speed {
            scale.marks = number(config, marks, 0.0, MOST_MARKS)?;
        }
        if let Some(name) = &self.zero_at {
            scale.zero_at = pace_setter(config, name)?;
        }
        if let Some(name) =
            self.zero_at.as_ref().or(self.full_at.as_ref()).filter(|_| scale.zero_at == grading.pace_setter)
        {
            return Err(
                config.error_at(name.span(), "zero_at must be another pace-setter than full_at, and a slower one")
            );
        }
        grading.scale.take_if(|scale| scale.marks == 0.0);
        Ok(())
    }
}

fn pace_setter(config: &Config, name: &Spanned<String>) -> Result<String> {
    if name.get_ref().eq_ignore_ascii_case(Grading::PLAIN) {
        return Ok(Grading::PLAIN.to_owned());
    }
    match boardjudge_solvers::by_name(name.get_ref()) {
        Ok(_) => Ok(name.get_ref().clone()),
        Err(error) => Err(config.error_at(name.span(), format!("{error}; `plain`, the C starter, serves too"))),
    }
}

fn checked_tiers(config: &Config, written: &[TierTable]) -> Result<Vec<Tier>> {
    let mut written = Vec::from_iter(written);
    written.sort_by(|a, b| a.within.get_ref().total_cmp(b.within.get_ref()));
    let mut tiers: Vec<Tier> = Vec::new();
    for TierTable { within, marks } in written {
        let tier = Tier { within: number(config, within, 0.001, 1e9)?, marks: number(config, marks, 0.0, MOST_MARKS)? };
        if tiers.last().is_some_and(|faster| faster.marks <= tier.marks || faster.within == tier.within) {
            return Err(config.error_at(marks.span(), "each tier must be slower than another, and earn less"));
        }
        tiers.push(tier);
    }
    Ok(tiers)
}

impl AdjustmentTable {
    pub(super) fn check(self, config: &Config) -> Result<Adjustment> {
        if self.reason.get_ref().trim().is_empty() {
            return Err(config.error_at(self.reason.span(), "an adjustment needs its reason"));
        }
        Ok(Adjustment {
            marks: number(config, &self.marks, -MOST_MARKS, MOST_MARKS)?,
            reason: self.reason.into_inner(),
        })
    }
}
