//! Converts numbers, people and dates to the form that they have in a record.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::data::{RecordedDate, Signature, Time};
use crate::render::DateFormat;
use crate::repo::Repo;

/// Rounds to the four decimal places with which every fraction is written.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// Returns the person as the mailmap names them, or as they were written when there is no repository.
pub fn mailmapped(repo: Option<&Repo>, person: &Signature) -> Signature {
    match repo {
        Some(repo) => repo.mailmapped(person),
        None => person.clone(),
    }
}

pub fn record_date(time: Time) -> RecordedDate {
    RecordedDate {
        text: DateFormat::STRICT.show(time),
        seconds: time.seconds,
        day: local_day(time).unwrap_or_default(),
    }
}

/// Returns the day in the time's own zone, or `None` for a time outside the calendar, which no `Signature` holds.
fn local_day(time: Time) -> Option<jiff::civil::Date> {
    let zone = TimeZone::fixed(Offset::from_seconds(time.offset).ok()?);
    Some(Timestamp::from_second(time.seconds).ok()?.to_zoned_datetime(zone).date())
}
