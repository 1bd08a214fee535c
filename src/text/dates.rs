//! Dates as people and trackers write them. Anything that could mean two days is refused.

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use crate::data::DAY;
use crate::text::message::pattern;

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
pub fn order_of<'a>(dates: impl Iterator<Item = &'a str>) -> Option<Order> {
    let proven =
        |text: &str| match (read(text, Some(Order::DayFirst)).is_ok(), read(text, Some(Order::MonthFirst)).is_ok()) {
            (true, false) => Some(Order::DayFirst),
            (false, true) => Some(Order::MonthFirst),
            _ => None,
        };
    let mut orders = dates.filter_map(proven);
    let first = orders.next()?;
    orders.all(|order| order == first).then_some(first)
}

/// A date on the command line: also "3 weeks ago", and local time when it names no zone, as in git.
pub fn parse_typed(text: &str) -> Result<Moment, String> {
    let lower = text.trim().to_ascii_lowercase();
    let lower = if lower == "yesterday" { "1 day ago" } else { &lower };
    if let Some(parts) =
        pattern!(r"^([0-9]{1,6})[ ._]*(second|minute|hour|day|week|month|year)s?(?:[ ._]ago)?$").captures(lower)
    {
        let span: jiff::Span = format!("{} {}s", &parts[1], &parts[2]).parse().map_err(|_| "too long ago")?;
        let then =
            jiff::Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_sub(span).map_err(|_| "too long ago")?;
        return Ok(Moment::at(then.timestamp().as_second()));
    }
    read_in(text, None, TimeZone::system())
}

/// A date in a file: UTC when it names no zone.
pub fn read(text: &str, order: Option<Order>) -> Result<Moment, String> {
    read_in(text, order, TimeZone::UTC)
}

fn read_in(text: &str, order: Option<Order>, default_zone: TimeZone) -> Result<Moment, String> {
    let text = text.trim().replace(['\u{a0}', '\u{202f}'], " ").to_ascii_lowercase();
    if let Some(parts) = pattern!(r"^(?:@([0-9]{1,11})|([0-9]{9,10})(?:[0-9]{3})?)(?: [+-][0-9]{4})?$").captures(&text)
    {
        let digits = parts.get(1).or(parts.get(2)).map_or("", |digits| digits.as_str());
        return digits.parse().map(Moment::at).map_err(|_| "not a date".into());
    }
    let clock = pattern!(concat!(
        r"(?:^|t|,? +(?:at )?)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?(?: ?(am|pm))?",
        r"( [0-9]{4})? ?(z|utc|gmt)?(?:([+-])([0-9]{1,2}):?([0-9]{2})?)?"
    ));
    let Some(parts) = clock.captures(&text) else {
        let start = default_zone.to_timestamp(DateTime::from(day(&text, order)?)).map_err(|_| "out of range")?;
        return Ok(Moment { start: start.as_second(), whole_day: true });
    };
    let (whole, group) = (parts.get_match(), |index: usize| parts.get(index).map_or("", |found| found.as_str()));
    let number = |index: usize| group(index).parse::<i8>().unwrap_or(0);
    // Git's default format puts the year after the time.
    let date = day(&format!("{}{} {}", &text[..whole.start()], group(5), &text[whole.end()..]), order)?;
    let hour = match group(4) {
        "" => number(1),
        half => number(1) % 12 + if half == "pm" { 12 } else { 0 },
    };
    let time = jiff::civil::Time::new(hour, number(2), number(3), 0).map_err(|_| "no such time of day")?;
    let east = (i32::from(number(8)) * 60 + i32::from(number(9))) * if group(7) == "-" { -60 } else { 60 };
    let zone = match (group(6), group(7)) {
        ("", "") => default_zone,
        _ => TimeZone::fixed(Offset::from_seconds(east).map_err(|_| "no such time zone")?),
    };
    Ok(Moment::at(zone.to_timestamp(date.to_datetime(time)).map_err(|_| "out of range")?.as_second()))
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

fn day(text: &str, order: Option<Order>) -> Result<Date, String> {
    let unreadable = || "not a date; write it as 2024-02-01".to_owned();
    let (mut numbers, mut month) = (Vec::new(), None);
    for word in text.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()) {
        let abbreviates = |name: &&str| word.len() >= 3 && name.starts_with(word);
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
        if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            numbers.push(digits);
        } else if let (None, Some(index)) = (month, MONTHS.iter().position(abbreviates)) {
            month = Some(index as i8 + 1);
        } else if !WEEKDAYS.iter().any(abbreviates) {
            return Err(unreadable());
        }
    }
    let date = |year: &str, month: i8, day: &str| {
        let written: i16 = year.parse().ok().filter(|_| matches!(year.len(), 2 | 4))?;
        let year = if year.len() == 4 { written } else { written + if written < 70 { 2000 } else { 1900 } };
        Date::new(year, month, day.parse().ok()?).ok().filter(|_| year >= 1970)
    };
    let numbered = |year: &str, month: &str, day: &str| date(year, month.parse().ok()?, day);
    let found = match (month, &numbers[..]) {
        (Some(month), [year, day]) if year.len() == 4 => date(year, month, day),
        (Some(month), [day, year]) => date(year, month, day),
        (None, [compact]) if compact.len() == 8 => numbered(&compact[..4], &compact[4..6], &compact[6..]),
        (None, [year, month, day]) if year.len() == 4 => numbered(year, month, day),
        // Without a four-digit year, 1.2.30 is more likely a version than a date.
        (None, [first, second, year]) if year.len() == 4 || text.contains('/') => {
            let (day_first, month_first) = (numbered(year, second, first), numbered(year, first, second));
            match order.or(text.contains('.').then_some(Order::DayFirst)) {
                Some(Order::DayFirst) => day_first,
                Some(Order::MonthFirst) => month_first,
                None if day_first.zip(month_first).is_some_and(|(one, other)| one != other) => {
                    return Err("the day and the month could be either way round; write it as YYYY-MM-DD".into());
                }
                None => day_first.or(month_first),
            }
        }
        _ => None,
    };
    found.ok_or_else(unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARCH_14: i64 = 1_615_680_000;

    #[test]
    fn spellings_of_one_day() {
        for text in [
            "2021-03-14",
            "2021/3/14",
            "14.03.2021",
            "3/14/2021",
            "14/03/21",
            "March 14th, 2021",
            "14-Mar-21",
            "Sun, 14 Mar 2021",
            "20210314",
        ] {
            assert_eq!(
                read(text, None).map(|day| (day.start, day.end())),
                Ok((MARCH_14, MARCH_14 + DAY - 1)),
                "{text}"
            );
        }
    }

    #[test]
    fn spellings_of_one_instant() {
        for text in [
            "2021-03-14T15:04:00Z",
            "2021-03-14T15:04:00",
            "2021-03-14 15:04:00 UTC",
            "2021-03-14T16:04:00.000+0100",
            "2021-03-14 10:04 -05:00",
            "14/Mar/21 3:04 PM",
            "Sun Mar 14 16:04:00 2021 +0100",
            "Sun, 14 Mar 2021 15:04:00 GMT",
            "@1615734240",
            "1615734240000",
        ] {
            assert_eq!(read(text, None).map(Moment::end), Ok(MARCH_14 + 15 * 3600 + 240), "{text}");
        }
    }

    #[test]
    fn versions_and_ambiguous_days_are_refused() {
        for text in [
            "v2.0",
            "2.0",
            "1.2.30",
            "2021",
            "01/02/2024",
            "2021-02-30",
            "2021-03-14 25:00",
            "2021-03-14 10:00 EST",
            "soon",
            "",
        ] {
            assert!(read(text, None).is_err(), "{text}");
        }
    }

    #[test]
    fn one_clear_date_settles_a_file() {
        assert_eq!(order_of(["01/02/2024", "13/02/2024"].into_iter()), Some(Order::DayFirst));
        assert_eq!(order_of(["02/13/2024", "13/02/2024"].into_iter()), None);
        assert_eq!(order_of(["01/02/2024"].into_iter()), None);
    }
}
