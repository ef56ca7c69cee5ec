//! The dates of files, and the times that course systems print without a time zone.

use std::cmp::Ordering;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use boardjudge_entry::archive::Modified;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

pub(super) const MINUTE: i64 = 60;
pub(super) const HOUR: i64 = 60 * MINUTE;
pub(super) const DAY: i64 = 24 * HOUR;

/// No time zone is further from UTC.
pub(super) const WIDEST_OFFSET: i64 = 14 * HOUR;

const NANOSECONDS: i64 = 1_000_000_000;

/// Tools that keep no dates write the first day of 1970 or of 1980.
const EARLIEST_REAL_DATE: i64 = 11 * 365 * DAY;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// `16 December 2026, 10:00 AM` or `December 16, 2026, 22:00`.
static IN_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?:(\d\d?)\.?[ -]([a-z]{3,})\.?|([a-z]{3,})\.? (\d\d?)),?[ -](\d{4})";
    let time = r"(\d\d?)[:.](\d\d)(?::(\d\d))? ?(?:([ap])\.?m)?";
    Regex::new(&format!(r"\b{date},? (?:at )?{time}")).expect("it is a constant")
});

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct FileDate {
    pub(super) nanoseconds: i64,
    pub(super) source: DateSource,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum DateSource {
    Disk,
    /// In whole seconds.
    Archive,
    /// In the unknown time zone of whoever made the zip.
    LocalArchive,
    /// The file is no newer than this, and may be much older.
    Import,
}

impl FileDate {
    pub(super) fn on_disk(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Self::new(found.mtime(), found.mtime_nsec(), DateSource::Disk)
    }

    pub(super) fn in_archive(modified: Modified) -> Option<Self> {
        match modified {
            Modified::Utc(seconds) => Self::new(seconds.try_into().ok()?, 0, DateSource::Archive),
            Modified::Local(time) => {
                let parts = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
                Self::new(local_time(time.year(), parts)?, 0, DateSource::LocalArchive)
            }
        }
    }

    fn new(seconds: i64, fraction: i64, source: DateSource) -> Option<Self> {
        let nanoseconds = seconds.checked_mul(NANOSECONDS)?.checked_add(fraction)?;
        (seconds >= EARLIEST_REAL_DATE).then_some(Self { nanoseconds, source })
    }

    pub(super) fn seconds(self) -> i64 {
        self.nanoseconds / NANOSECONDS
    }

    /// Whether this is certainly the later date.
    pub(super) fn is_after(self, other: Self) -> bool {
        let doubt = match (self.source, other.source) {
            (DateSource::Import, _) => return false,
            (ours, theirs) if ours == theirs => 0,
            (DateSource::LocalArchive, _) | (_, DateSource::LocalArchive) => WIDEST_OFFSET,
            (_, DateSource::Archive) => 1,
            _ => 0,
        };
        self.nanoseconds.saturating_sub(other.nanoseconds) > doubt * NANOSECONDS
    }

    /// Nothing, unless one is certainly later.
    pub(super) fn compare(self, other: Self) -> Option<Ordering> {
        self.is_after(other).then_some(Ordering::Greater).or(other.is_after(self).then_some(Ordering::Less))
    }
}

/// A reading of a clock, counted as if that clock showed UTC.
pub(super) fn local_time(year: u16, month_to_second: [u8; 5]) -> Option<i64> {
    let [month, day, hour, minute, second] = month_to_second.map(u8::cast_signed);
    seconds_of(DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok()?)
}

fn seconds_of(time: DateTime) -> Option<i64> {
    Offset::UTC.to_timestamp(time).ok().map(Timestamp::as_second)
}

/// Reads a time whose month is an English word, or whose year comes first. In other forms, days and months could swap.
pub(super) fn parse_local(text: &str) -> Option<i64> {
    let text = text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    let Some(parts) = IN_WORDS.captures(&text) else {
        return seconds_of(text.parse().ok().filter(|_| text.contains(':'))?);
    };
    let either = |first, second| parts.get(first).or(parts.get(second)).map(|part| part.as_str());
    let month = either(2, 3)?;
    let month = MONTHS.iter().position(|name| month.starts_with(name))? as u8 + 1;
    let hour: u8 = parts[6].parse().ok()?;
    let hour = match parts.get(9).map(|half| half.as_str()) {
        Some("a") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let second = parts.get(8).map_or(Ok(0), |second| second.as_str().parse()).ok()?;
    local_time(parts[5].parse().ok()?, [month, either(1, 4)?.parse().ok()?, hour, parts[7].parse().ok()?, second])
}

/// In RFC 3339.
pub(super) fn shown(time: i64, offset: i32) -> Option<String> {
    let time = Timestamp::from_second(time).ok()?;
    let offset = Offset::from_seconds(offset).ok()?;
    Some(if offset.is_zero() { time.to_string() } else { time.display_with_offset(offset).to_string() })
}

/// A local time, or any other whose zone does not matter.
pub(super) fn shown_local(time: i64) -> Option<String> {
    Some(Timestamp::from_second(time).ok()?.strftime("%Y-%m-%d %H:%M:%S").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_time_is_read_only_if_its_month_is_certain() {
        let forms = [
            "Tuesday, 3 November 2026, 12:40 AM",
            "Tuesday, November 3, 2026, 12:40\u{202f}am",
            "3 Nov 2026 00:40",
            "Tuesday, 3 November 2026 00:40:00 o'clock GMT",
            "2026-11-03 00:40",
        ];
        for form in forms {
            assert_eq!(parse_local(form).and_then(shown_local).as_deref(), Some("2026-11-03 00:40:00"), "{form}");
        }
        assert_eq!(parse_local("3 November 2026, 12:40 PM"), local_time(2026, [11, 3, 12, 40, 0]));
        for form in ["03/11/2026 00:40", "2026-11-03", "31 November 2026, 1:00 AM"] {
            assert_eq!(parse_local(form), None, "{form}");
        }
    }
}
