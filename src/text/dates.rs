//! Reads dates as people and issue trackers write them. Anything that could mean two different days is refused.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::data::DAY;
use crate::text::message::pattern;

/// These layouts can be read in only one way. They apply once the parts of the date have been joined by hyphens.
#[rustfmt::skip]
const CLEAR_DAY_LAYOUTS: &[&str] = &[
    "%Y-%m-%d", "%Y%m%d", "%Y-%b-%d", "%Y-%B-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%d-%b-%y", "%d-%B-%y",
    "%b-%d-%y", "%B-%d-%y",
];
const TIME_LAYOUTS: &[&str] = &["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S %p", "%H:%M %p"];
/// Git's dates begin in this year, so an earlier one means that a layout took some other number for the year.
const FIRST_YEAR: i16 = 1970;

/// Says why a text was not accepted as a date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateError {
    Unreadable,
    /// The day and the month could be swapped, as in 01/02/2024.
    Ambiguous,
    NoSuchZone,
    NoSuchTimeOfDay,
    /// A relative date reaches back beyond the calendar.
    TooLongAgo,
}

impl fmt::Display for DateError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreadable => "not a date; write it as 2024-02-01",
            Self::Ambiguous => "the day and the month could be either way round; write it as YYYY-MM-DD",
            Self::NoSuchZone => "no such time zone",
            Self::NoSuchTimeOfDay => "no such time of day",
            Self::TooLongAgo => "too long ago",
        })
    }
}

/// The time that a written date stands for: one second, or a whole day when it gives no time of day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// The first second that the date can mean, counted from the epoch.
    pub start: i64,
    whole_day: bool,
}

impl Moment {
    /// Returns the last second that the date can mean.
    pub fn end(self) -> i64 {
        if self.whole_day { self.start + DAY - 1 } else { self.start }
    }

    fn at_second(start: i64) -> Self {
        Self { start, whole_day: false }
    }
}

/// Says whether a file means the first of February or the second of January by 01/02/2024.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DayMonthOrder {
    DayFirst,
    MonthFirst,
}

/// Returns the order that some of the dates prove, or `None` when none proves one or two of them disagree.
pub fn order_of(dates: impl Iterator<Item = String>) -> Option<DayMonthOrder> {
    let mut proven_orders = dates.filter_map(|text| only_possible_order(&text));
    let first = proven_orders.next()?;
    proven_orders.all(|order| order == first).then_some(first)
}

/// Returns the order in which a date such as 25/12/2024 must be read, or `None` when both or neither would do.
fn only_possible_order(text: &str) -> Option<DayMonthOrder> {
    let fits_day_first = read(text, Some(DayMonthOrder::DayFirst)).is_ok();
    let fits_month_first = read(text, Some(DayMonthOrder::MonthFirst)).is_ok();
    if fits_day_first == fits_month_first {
        return None;
    }
    Some(if fits_day_first { DayMonthOrder::DayFirst } else { DayMonthOrder::MonthFirst })
}

/// Reads a date from the command line. As in git, it may be relative ("3 weeks ago"), and it is in local time when it
/// names no zone.
pub fn read_argument(text: &str) -> Result<Moment, DateError> {
    let words = text.trim().to_ascii_lowercase().replace("yesterday", "1 day").replace(['.', '_'], " ");
    // Jiff would also take "3m" or "1h", which are more likely mistyped revisions.
    let is_relative = pattern!(r"^([0-9]+ *(second|minute|hour|day|week|month|year)s?,? *)+(ago)?$").is_match(&words);
    if !is_relative {
        return read_in_zone(text, None, TimeZone::system());
    }
    let now = Timestamp::now().to_zoned_datetime(TimeZone::UTC);
    let span: Span = words.parse().map_err(|_| DateError::TooLongAgo)?;
    let then = now.checked_sub(span.abs()).map_err(|_| DateError::TooLongAgo)?;
    Ok(Moment::at_second(then.timestamp().as_second()))
}

/// Reads a date from a file. It is in UTC when it names no zone.
pub fn read(text: &str, order: Option<DayMonthOrder>) -> Result<Moment, DateError> {
    read_in_zone(text, order, TimeZone::UTC)
}

fn read_in_zone(text: &str, order: Option<DayMonthOrder>, default_zone: TimeZone) -> Result<Moment, DateError> {
    let text = text.trim().replace(['\u{a0}', '\u{202f}'], " ").to_ascii_lowercase();
    // Seconds since the epoch come after an "@", or bare, or bare with three more digits for the milliseconds.
    let since_epoch = pattern!(r"^(?:@([0-9]{1,11})|([0-9]{9,10})(?:[0-9]{3})?)(?: [+-][0-9]{4})?$");
    if let Some(captures) = since_epoch.captures(&text) {
        let (_, [seconds]) = captures.extract();
        return seconds.parse().map(Moment::at_second).map_err(|_| DateError::Unreadable);
    }
    // Git's default format puts the year between the time and the zone, so the year stays when the clock is cut out.
    let clock = pattern!(concat!(
        r"(?:^|t| +(?:at )?)([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:[.,][0-9]+)?( ?[ap]m|)(?<year> [0-9]{4}|) ?",
        r"(z|utc|gmt|)([+-][0-9]{1,2}(?::?[0-9]{2})?|)"
    ));
    let day = read_day(&clock.replace(&text, "${year} "), order)?;
    let Some(captures) = clock.captures(&text) else {
        let midnight = default_zone.to_timestamp(day.into()).map_err(|_| DateError::Unreadable)?;
        return Ok(Moment { start: midnight.as_second(), whole_day: true });
    };
    let (_, [time, am_or_pm, _year, utc_name, offset]) = captures.extract();
    let zone = if !offset.is_empty() {
        read_offset(offset)?
    } else if !utc_name.is_empty() {
        TimeZone::UTC
    } else {
        default_zone
    };
    let time = read_time_of_day(&format!("{time}{am_or_pm}"))?;
    let instant = zone.to_timestamp(day.to_datetime(time)).map_err(|_| DateError::Unreadable)?;
    Ok(Moment::at_second(instant.as_second()))
}

fn read_time_of_day(text: &str) -> Result<Time, DateError> {
    TIME_LAYOUTS.iter().find_map(|layout| Time::strptime(layout, text).ok()).ok_or(DateError::NoSuchTimeOfDay)
}

/// Reads an offset from UTC such as `+02:00`, `-0500` or `+2`.
fn read_offset(offset: &str) -> Result<TimeZone, DateError> {
    let with_two_digit_hour = pattern!(r"^(.)([0-9])\b").replace(offset, "${1}0$2");
    DateTimeParser::new().parse_time_zone(&*with_two_digit_hour).map_err(|_| DateError::NoSuchZone)
}

fn read_day(text: &str, order: Option<DayMonthOrder>) -> Result<Date, DateError> {
    let hyphenated = hyphenate_day(text);
    if !pattern!("^([0-9]{8}|[^-]+-[^-]+-[^-]+)$").is_match(&hyphenated) {
        return Err(DateError::Unreadable);
    }
    if let Some(day) = read_with_layouts(&hyphenated, CLEAR_DAY_LAYOUTS) {
        return Ok(day);
    }
    // A two-digit year needs slashes, because 1.2.30 is more likely a version than a date.
    let layout_count = if text.contains('/') { 2 } else { 1 };
    let day_first = read_with_layouts(&hyphenated, &["%d-%m-%Y", "%d-%m-%y"][..layout_count]);
    let month_first = read_with_layouts(&hyphenated, &["%m-%d-%Y", "%m-%d-%y"][..layout_count]);
    let day = match order {
        Some(DayMonthOrder::DayFirst) => day_first,
        Some(DayMonthOrder::MonthFirst) => month_first,
        // People who separate the parts by dots write the day first.
        None if text.contains('.') => day_first,
        None if day_first.is_some() && month_first.is_some() && day_first != month_first => {
            return Err(DateError::Ambiguous);
        }
        None => day_first.or(month_first),
    };
    day.ok_or(DateError::Unreadable)
}

/// Drops weekdays and ordinal endings, and joins the rest by hyphens, so "mon, sept 2nd 2024" becomes "sep-2-2024".
fn hyphenate_day(text: &str) -> String {
    let decoration = pattern!(
        r"([0-9])(?:st|nd|rd|th)\b|\b(sep)t\b|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    );
    let bare = decoration.replace_all(text, "$1$2");
    bare.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Returns the day that the first fitting layout gives.
fn read_with_layouts(text: &str, layouts: &[&str]) -> Option<Date> {
    layouts.iter().find_map(|layout| Date::strptime(layout, text).ok().filter(|day| day.year() >= FIRST_YEAR))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_refusal_says_why() {
        assert_eq!(read("01/02/2024", None), Err(DateError::Ambiguous));
        assert_eq!(read("1.2.30", None), Err(DateError::Unreadable));
        assert_eq!(read("2024-02-01 25:00", None), Err(DateError::NoSuchTimeOfDay));
        assert_eq!(read("2024-02-01 12:00 +99", None), Err(DateError::NoSuchZone));
        assert_eq!(read_argument("99999 years ago"), Err(DateError::TooLongAgo));
    }
}
