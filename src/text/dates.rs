//! Dates as people and trackers write them. Anything that could mean two days is refused.

use jiff::civil::{Date, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::data::DAY;
use crate::text::message::pattern;

const UNREADABLE: &str = "not a date; write it as 2024-02-01";
#[rustfmt::skip]
const CLEAR_DAYS: &[&str] = &[
    "%Y-%m-%d", "%Y%m%d", "%Y-%b-%d", "%Y-%B-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%d-%b-%y", "%d-%B-%y",
    "%b-%d-%y", "%B-%d-%y",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// Seconds since the epoch; the day's first second when no time was given.
    pub start: i64,
    whole_day: bool,
}

impl Moment {
    /// The last second that it can mean.
    pub fn end(self) -> i64 {
        self.start + if self.whole_day { DAY - 1 } else { 0 }
    }

    fn at(start: i64) -> Self {
        Self { start, whole_day: false }
    }
}

/// How a file writes dates such as 01/02/2024.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// The order that some of the dates prove and none contradicts.
pub fn order_of(dates: impl Iterator<Item = String>) -> Option<Order> {
    let fitting =
        |text: String| [Order::DayFirst, Order::MonthFirst].map(|order| read(&text, Some(order)).and(Ok(order)));
    let mut proven = dates.map(fitting).filter(|[day, month]| day.is_ok() != month.is_ok()).flatten().flatten();
    proven.next().filter(|first| proven.all(|order| order == *first))
}

/// A date on the command line: also "3 weeks ago", and local time when it names no zone, as in git.
pub fn parse_typed(text: &str) -> Result<Moment, String> {
    let words = text.trim().to_ascii_lowercase().replace("yesterday", "1 day").replace(['.', '_'], " ");
    // Jiff would also take "3m" or "1h", which are more likely mistyped revisions.
    if !pattern!(r"^([0-9]+ *(second|minute|hour|day|week|month|year)s?,? *)+(ago)?$").is_match(&words) {
        return read_in(text, None, TimeZone::system());
    }
    let now = Timestamp::now().to_zoned_datetime(TimeZone::UTC);
    let then = words.parse().and_then(|span: Span| now.checked_sub(span.abs())).map_err(|_| "too long ago")?;
    Ok(Moment::at(then.timestamp().as_second()))
}

/// A date in a file: UTC when it names no zone.
pub fn read(text: &str, order: Option<Order>) -> Result<Moment, String> {
    read_in(text, order, TimeZone::UTC)
}

fn read_in(text: &str, order: Option<Order>, default_zone: TimeZone) -> Result<Moment, String> {
    let text = text.trim().replace(['\u{a0}', '\u{202f}'], " ").to_ascii_lowercase();
    if let Some(parts) = pattern!(r"^(?:@([0-9]{1,11})|([0-9]{9,10})(?:[0-9]{3})?)(?: [+-][0-9]{4})?$").captures(&text)
    {
        return Ok(Moment::at(parts.extract::<1>().1[0].parse().map_err(|_| UNREADABLE)?));
    }
    // Git's default format puts the year between the time and the zone.
    let clock = pattern!(concat!(
        r"(?:^|t| +(?:at )?)([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:[.,][0-9]+)?( ?[ap]m|)( [0-9]{4}|) ?",
        r"(z|utc|gmt|)([+-][0-9]{1,2}(?::?[0-9]{2})?|)"
    ));
    let date = day(&clock.replace(&text, "$3 "), order)?;
    let Some((_, [time, half, _, utc, offset])) = clock.captures(&text).map(|parts| parts.extract()) else {
        let start = default_zone.to_timestamp(date.into()).map_err(|_| UNREADABLE)?.as_second();
        return Ok(Moment { start, whole_day: true });
    };
    let layouts = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S %p", "%H:%M %p"];
    let time = layouts.iter().find_map(|layout| Time::strptime(layout, [time, half].concat()).ok());
    let zone = match (utc, offset) {
        ("", "") => Some(default_zone),
        (_, "") => Some(TimeZone::UTC),
        _ => DateTimeParser::new().parse_time_zone(&*pattern!(r"^(.)([0-9])\b").replace(offset, "${1}0$2")).ok(),
    };
    let instant = zone.ok_or("no such time zone")?.to_timestamp(date.to_datetime(time.ok_or("no such time of day")?));
    Ok(Moment::at(instant.map_err(|_| UNREADABLE)?.as_second()))
}

fn day(text: &str, order: Option<Order>) -> Result<Date, String> {
    let decoration = pattern!(
        r"([0-9])(?:st|nd|rd|th)\b|\b(sep)t\b|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    );
    let bare = decoration.replace_all(text, "$1$2");
    let words = bare.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let first_of = |layouts: &[&str]| {
        layouts.iter().find_map(|layout| Date::strptime(layout, &words).ok().filter(|date| date.year() >= 1970))
    };
    if !pattern!("^([0-9]{8}|[^-]+-[^-]+-[^-]+)$").is_match(&words) {
        return Err(UNREADABLE.into());
    }
    if let Some(date) = first_of(CLEAR_DAYS) {
        return Ok(date);
    }
    // Without a four-digit year, 1.2.30 is more likely a version than a date.
    let layouts = if text.contains('/') { 2 } else { 1 };
    let day_first = first_of(&["%d-%m-%Y", "%d-%m-%y"][..layouts]);
    let month_first = first_of(&["%m-%d-%Y", "%m-%d-%y"][..layouts]);
    let date = match order.or(text.contains('.').then_some(Order::DayFirst)) {
        Some(Order::DayFirst) => day_first,
        Some(Order::MonthFirst) => month_first,
        None if day_first.zip(month_first).is_some_and(|(one, other)| one != other) => {
            return Err("the day and the month could be either way round; write it as YYYY-MM-DD".into());
        }
        None => day_first.or(month_first),
    };
    Ok(date.ok_or(UNREADABLE)?)
}
