//! The last `contest.toml` that had no mistake.

use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_base::provenance;
use boardjudge_reports::record::Entrant;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};

use crate::contest::{FILE, Settings};
use crate::course::desk::Stamp;
use crate::course::seconds;

pub(super) struct Terms {
    pub(super) settings: Settings,
    /// Workers get this text, so that they agree with the server whatever is in the folder now.
    pub(super) text: Vec<u8>,
    /// Of the file, before it was read.
    pub(super) stamp: Stamp,
    /// Of all that bears on a live result.
    pub(super) digest: String,
    /// The offset from UTC in which the organiser writes times.
    offset: Offset,
}

impl Terms {
    pub(super) fn read(contest: &Path) -> Result<Self> {
        let path = contest.join(FILE);
        let stamp = Stamp::of(&path);
        if !path.is_file() {
            // This has the message for each way of naming the wrong folder.
            Settings::read(contest)?;
        }
        let text = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let settings = Settings::of_bytes(contest, &text)?;
        // A file that an editor has only just emptied would otherwise pass for a contest with no deadline.
        if settings.dataset.is_none() {
            settings.final_seed()?;
        }
        let Settings { seed, recipe, speed, languages, course, serve, .. } = &settings;
        let boards = (seed, recipe, speed.count, speed.budget_seconds);
        let digest =
            provenance::digest(&(settings.conditions(), boards, languages, languages.offered(), &course.grading))?;
        let written = [&course.deadline, &serve.opens, &serve.freeze].into_iter().flatten().next();
        let offset = written.and_then(|time| Pieces::parse(time).ok()?.to_numeric_offset()).unwrap_or(Offset::UTC);
        Ok(Self { settings, text, stamp, digest, offset })
    }

    /// When it opens, if that is still to come.
    pub(super) fn opening_after(&self, now: i64) -> Option<i64> {
        self.settings.serve.opens.as_deref().and_then(seconds).filter(|&opens| now < opens)
    }

    /// When the public leaderboard was frozen, if it has been.
    pub(super) fn freeze_before(&self, now: i64) -> Option<i64> {
        self.settings.serve.freeze.as_deref().and_then(seconds).filter(|&freeze| freeze <= now)
    }

    pub(super) fn deadline_of(&self, entrant: &Entrant) -> Option<i64> {
        entrant.extension.as_deref().or(self.settings.course.deadline.as_deref()).and_then(seconds)
    }

    pub(super) fn is_late(&self, entrant: &Entrant, now: i64) -> bool {
        self.deadline_of(entrant)
            .is_some_and(|deadline| now > deadline + 60 * i64::from(self.settings.course.grace_minutes))
    }

    pub(super) fn pace_setters(&self) -> Vec<&str> {
        let named = self.settings.pace_setters.iter().map(String::as_str);
        self.settings.course.grading.pace_setters().into_iter().chain(named).unique().collect()
    }

    pub(super) fn shown(&self, time: i64) -> String {
        let form = if self.offset.is_zero() { "%Y-%m-%d %H:%M:%S UTC" } else { "%Y-%m-%d %H:%M:%S %:z" };
        let zoned = Timestamp::from_second(time).map(|time| time.to_zoned(TimeZone::fixed(self.offset)));
        zoned.map(|time| time.strftime(form).to_string()).unwrap_or_default()
    }
}
