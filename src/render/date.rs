//! Shows dates in the formats of git's `--date`, and lengths of time as git rounds them.

use std::str::FromStr;

use jiff::fmt::strtime::{self, BrokenDownTime, PosixCustom};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use super::writing::counted;
use crate::data::Time;

const SHORT_PATTERN: &str = "%Y-%m-%d";
/// In the `human` format, a date that is fewer days ago than this is named by its weekday alone.
const RECENT_DAYS: i8 = 5;

/// Says how the parts of a date are laid out.
#[derive(Debug, Clone, PartialEq, Eq)]
enum DateLayout {
    /// The date follows this `strftime` pattern.
    Pattern(String),
    /// The date is in strict ISO 8601, with `Z` for UTC.
    Strict,
    /// The date is given by its age, such as "3 weeks ago".
    Relative,
    /// The date leaves out what it has in common with today.
    Human,
}

/// One of the formats that git's `--date` takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DateFormat {
    layout: DateLayout,
    /// Tells whether a date is shown in the reader's time zone, and not in its author's.
    in_local_zone: bool,
}

impl FromStr for DateFormat {
    type Err = String;

    /// Parses a name such as `iso`, `iso-local` or `format:%Y`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (name, custom_pattern) = match text.split_once(':') {
            Some((name, pattern)) => (name, Some(pattern)),
            None => (text, None),
        };
        let in_local_zone = name == "local" || name.ends_with("-local");
        let pattern = |pattern: &str| DateLayout::Pattern(pattern.to_owned());
        let layout = match (name.strip_suffix("-local").unwrap_or(name), custom_pattern) {
            ("format", Some(custom)) => pattern(custom),
            ("short", None) => pattern(SHORT_PATTERN),
            ("iso" | "iso8601", None) => pattern("%Y-%m-%d %H:%M:%S %z"),
            ("iso-strict" | "iso8601-strict", None) => DateLayout::Strict,
            ("rfc" | "rfc2822", None) => pattern("%a, %-d %b %Y %H:%M:%S %z"),
            ("raw", None) => pattern("%s %z"),
            ("unix", None) => pattern("%s"),
            ("default" | "local", None) if in_local_zone => pattern("%a %b %-d %H:%M:%S %Y"),
            ("default", None) => pattern("%a %b %-d %H:%M:%S %Y %z"),
            ("relative", None) => DateLayout::Relative,
            ("human", None) => DateLayout::Human,
            _ => return Err(format!("unknown date format {name}")),
        };
        Ok(Self { layout, in_local_zone })
    }
}

impl DateFormat {
    /// Shell completion offers these names.
    pub const NAMES: [&str; 10] =
        ["short", "iso", "iso-strict", "rfc", "relative", "human", "default", "local", "raw", "unix"];
    /// This is strict ISO 8601 in the author's time zone, which every format for other programs uses.
    pub const STRICT: Self = Self { layout: DateLayout::Strict, in_local_zone: false };

    /// Returns the format that shows only the day, such as `2021-03-04`.
    pub fn short() -> Self {
        Self { layout: DateLayout::Pattern(SHORT_PATTERN.into()), in_local_zone: false }
    }

    /// Shows seconds since the epoch as an RFC 3339 time in UTC.
    pub fn utc(seconds: i64) -> String {
        Self::STRICT.show(Time { seconds, offset: 0 })
    }

    /// Returns the time in this format, or its bare seconds when it lies outside the calendar.
    pub fn show(&self, time: Time) -> String {
        let Some(zoned) = self.in_zone(time) else { return time.seconds.to_string() };
        let pattern = match &self.layout {
            DateLayout::Pattern(pattern) => pattern,
            DateLayout::Strict if zoned.offset().seconds() == 0 => "%Y-%m-%dT%H:%M:%SZ",
            DateLayout::Strict => "%Y-%m-%dT%H:%M:%S%:z",
            DateLayout::Relative => return age_text(time),
            DateLayout::Human => match human_pattern(&zoned) {
                Some(pattern) => pattern,
                None => return age_text(time),
            },
        };
        let lenient = strtime::Config::new().custom(PosixCustom::new()).lenient(true);
        BrokenDownTime::from(&zoned).to_string_with_config(&lenient, pattern).unwrap_or_default()
    }

    fn in_zone(&self, time: Time) -> Option<ZonedDateTime> {
        let instant = Timestamp::from_second(time.seconds).ok()?;
        let offset = Offset::from_seconds(time.offset).ok()?;
        Some(instant.to_zoned_datetime(if self.in_local_zone { TimeZone::system() } else { TimeZone::fixed(offset) }))
    }
}

/// Returns a pattern that leaves out what the reader knows already, or `None` for today, which is shown by its age.
fn human_pattern(date: &ZonedDateTime) -> Option<&'static str> {
    let now = Timestamp::now().to_zoned_datetime(TimeZone::system());
    if now.year() != date.year() {
        return Some("%b %-d %Y");
    }
    let is_this_month = now.month() == date.month();
    match now.day() - date.day() {
        0 if is_this_month => None,
        1..RECENT_DAYS if is_this_month => Some("%a %H:%M"),
        _ => Some("%a %b %-d %H:%M"),
    }
}

fn age_text(time: Time) -> String {
    let seconds = Timestamp::now().as_second() - time.seconds;
    if seconds < 0 { "in the future".into() } else { format!("{} ago", duration(seconds)) }
}

/// Returns a length of time in words, such as "3 weeks" or "1 year, 2 months".
///
/// The limits at which each unit gives way to the next are git's own, so that our dates agree with those of `git log`.
/// Half a unit is added before each division, which rounds to the nearest.
pub fn duration(seconds: i64) -> String {
    if seconds < 90 {
        return units(seconds.max(0), "second");
    }
    let minutes = (seconds + 30) / 60;
    if minutes < 90 {
        return units(minutes, "minute");
    }
    let hours = (minutes + 30) / 60;
    if hours < 36 {
        return units(hours, "hour");
    }
    let days = (hours + 12) / 24;
    match days {
        ..14 => units(days, "day"),
        14..70 => units((days + 3) / 7, "week"),
        70..365 => units((days + 15) / 30, "month"),
        _ if days < 5 * 365 => years_and_months(days),
        _ => units((days + 183) / 365, "year"),
    }
}

fn years_and_months(days: i64) -> String {
    // A month is 365/12 days. Doubling both sides of the division lets half a month be added as a whole number.
    let total_months = (days * 12 * 2 + 365) / (365 * 2);
    let years = units(total_months / 12, "year");
    match total_months % 12 {
        0 => years,
        months => format!("{years}, {}", units(months, "month")),
    }
}

fn units(count: i64, unit: &str) -> String {
    counted(count as usize, unit, &format!("{unit}s"))
}
