//! Git's `--date` formats.

use std::str::FromStr;

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use super::counted;
use crate::data::{DAY, Time};

#[derive(Debug, Clone, PartialEq, Eq)]
enum Layout {
    Pattern(String),
    Strict,
    Relative,
    Human,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DateFormat {
    layout: Layout,
    local: bool,
}

impl FromStr for DateFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let (name, custom) = name.split_once(':').map_or((name, None), |(name, pattern)| (name, Some(pattern)));
        let (base, local) = name.strip_suffix("-local").map_or((name, name == "local"), |base| (base, true));
        let pattern = |pattern: &str| Layout::Pattern(pattern.to_owned());
        let layout = match (base, custom) {
            ("format", Some(custom)) => pattern(custom),
            ("short", None) => pattern("%Y-%m-%d"),
            ("iso" | "iso8601", None) => pattern("%Y-%m-%d %H:%M:%S %z"),
            ("iso-strict" | "iso8601-strict", None) => Layout::Strict,
            ("rfc" | "rfc2822", None) => pattern("%a, %-d %b %Y %H:%M:%S %z"),
            ("raw", None) => pattern("%s %z"),
            ("unix", None) => pattern("%s"),
            ("default" | "local", None) if local => pattern("%a %b %-d %H:%M:%S %Y"),
            ("default", None) => pattern("%a %b %-d %H:%M:%S %Y %z"),
            ("relative", None) => Layout::Relative,
            ("human", None) => Layout::Human,
            _ => return Err(format!("unknown date format {name}")),
        };
        Ok(Self { layout, local })
    }
}

impl DateFormat {
    pub const NAMES: [&str; 10] =
        ["short", "iso", "iso-strict", "rfc", "relative", "human", "default", "local", "raw", "unix"];
    pub const STRICT: Self = Self { layout: Layout::Strict, local: false };

    pub fn short() -> Self {
        Self { layout: Layout::Pattern("%Y-%m-%d".into()), local: false }
    }

    /// Seconds since the epoch, as an RFC 3339 time in UTC.
    pub fn utc(seconds: i64) -> String {
        Self::STRICT.show(Time { seconds, offset: 0 })
    }

    pub fn show(&self, time: Time) -> String {
        let (Ok(instant), Ok(offset)) = (Timestamp::from_second(time.seconds), Offset::from_seconds(time.offset))
        else {
            return time.seconds.to_string();
        };
        let when = instant.to_zoned_datetime(if self.local { TimeZone::system() } else { TimeZone::fixed(offset) });
        let age = || Timestamp::now().as_second() - time.seconds;
        let pattern = match &self.layout {
            Layout::Pattern(pattern) => pattern,
            Layout::Strict if when.offset().seconds() == 0 => "%Y-%m-%dT%H:%M:%SZ",
            Layout::Strict => "%Y-%m-%dT%H:%M:%S%:z",
            Layout::Relative => return relative(age()),
            Layout::Human => match human(&when) {
                Some(pattern) => pattern,
                None => return relative(age()),
            },
        };
        let lenient = jiff::fmt::strtime::Config::new().custom(jiff::fmt::strtime::PosixCustom::new()).lenient(true);
        jiff::fmt::strtime::BrokenDownTime::from(&when).to_string_with_config(&lenient, pattern).unwrap_or_default()
    }
}

/// Leaves out what the reader knows already; `None` for today.
fn human(when: &ZonedDateTime) -> Option<&'static str> {
    let now = Timestamp::now().to_zoned_datetime(TimeZone::system());
    match (now.year() == when.year(), now.month() == when.month(), now.day() - when.day()) {
        (true, true, 0) => None,
        (true, true, 1..5) => Some("%a %H:%M"),
        (true, ..) => Some("%a %b %-d %H:%M"),
        _ => Some("%b %-d %Y"),
    }
}

fn relative(seconds: i64) -> String {
    if seconds < 0 { "in the future".into() } else { format!("{} ago", duration(seconds)) }
}

/// A length of time, rounded as git rounds it.
pub fn duration(seconds: i64) -> String {
    let of = |count: i64, unit: &str| counted(count as usize, unit, &format!("{unit}s"));
    let minutes = (seconds + 30) / 60;
    let hours = (minutes + 30) / 60;
    let days = (hours + 12) * 3600 / DAY;
    let months = (days * 24 + 365) / 730;
    match days {
        _ if seconds < 90 => of(seconds.max(0), "second"),
        _ if minutes < 90 => of(minutes, "minute"),
        _ if hours < 36 => of(hours, "hour"),
        ..14 => of(days, "day"),
        14..70 => of((days + 3) / 7, "week"),
        70..365 => of((days + 15) / 30, "month"),
        365..1825 if months % 12 > 0 => format!("{}, {}", of(months / 12, "year"), of(months % 12, "month")),
        365..1825 => of(months / 12, "year"),
        _ => of((days + 183) / 365, "year"),
    }
}
