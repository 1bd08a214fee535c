//! The chart of how long bugs lived, from the writing of the culprit to the writing of the fix.

use super::chart::{Bar, Chart};
use crate::data::DAY;
use crate::render::duration;

/// Each bar has a label, and the number of days at which the next bar begins.
const BARS: [(&str, i64); 8] = [
    ("under a day", 1),
    ("a day to a week", 7),
    ("a week to a month", 30),
    ("1 to 3 months", 91),
    ("3 months to a year", 365),
    ("1 to 3 years", 3 * 365),
    ("3 to 10 years", 10 * 365),
    ("10 years or more", i64::MAX / DAY),
];

/// Says how long the bug of one fix lived.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BugLifetime {
    pub seconds: i64,
    pub fix_index: usize,
}

/// Returns the chart, or `None` when no lifetime is known.
pub fn lifetime_chart(lifetimes: &[BugLifetime]) -> Option<Chart> {
    if lifetimes.is_empty() {
        return None;
    }
    let mut sorted = lifetimes.to_vec();
    sorted.sort_unstable();
    let median = i64::midpoint(sorted[sorted.len() / 2].seconds, sorted[(sorted.len() - 1) / 2].seconds);

    let mut bars = Vec::new();
    let mut remaining = sorted.as_slice();
    for (label, end_in_days) in BARS {
        let (within, longer) = remaining.split_at(remaining.partition_point(|bug| bug.seconds < end_in_days * DAY));
        bars.push(Bar::new(None, label.into(), within.iter().map(|bug| bug.fix_index).collect()));
        remaining = longer;
    }
    Some(Chart { title: format!("How long the bugs lived (median {})", duration(median)), bars, notes: Vec::new() })
}
