//! Counts how many bugs were introduced and how many were fixed in each month, quarter or year.

use jiff::civil::Date;
use serde::Serialize;

/// The chart uses months or quarters only if that gives it no more columns than this.
const MAX_PERIODS: i32 = 48;

/// Collects the months in which bugs came and went.
#[derive(Default)]
pub struct BugTrend {
    bugs: Vec<BugMonths>,
}

/// Says when one bug came and went, in months since the start of the year 0.
struct BugMonths {
    introduced: i32,
    fixed: i32,
    fix_index: usize,
}

/// One column of the chart, with the indices of the fixes whose bugs were introduced or fixed in that time.
#[derive(Debug, Serialize)]
pub struct TrendPeriod {
    pub label: String,
    pub introduced: Vec<usize>,
    pub fixed: Vec<usize>,
}

impl TrendPeriod {
    fn empty(label: String) -> Self {
        Self { label, introduced: Vec::new(), fixed: Vec::new() }
    }
}

/// The time that one column of the chart covers.
#[derive(Clone, Copy)]
enum PeriodLength {
    Month,
    Quarter,
    Year,
}

impl PeriodLength {
    /// Returns the shortest length with which the chart does not get too many columns.
    fn fitting(first_month: i32, last_month: i32) -> Self {
        let fits = |length: &Self| length.period_of(last_month) - length.period_of(first_month) < MAX_PERIODS;
        [Self::Month, Self::Quarter].into_iter().find(fits).unwrap_or(Self::Year)
    }

    /// Returns the number of the period that holds a month. Both count from the start of the year 0.
    fn period_of(self, month: i32) -> i32 {
        match self {
            Self::Month => month,
            Self::Quarter => month / 3,
            Self::Year => month / 12,
        }
    }

    fn label(self, period: i32) -> String {
        match self {
            Self::Month => format!("{}-{:02}", period / 12, period % 12 + 1),
            Self::Quarter => format!("{} Q{}", period / 4, period % 4 + 1),
            Self::Year => period.to_string(),
        }
    }
}

impl BugTrend {
    pub fn add(&mut self, introduced: Date, fixed: Date, fix_index: usize) {
        let fixed = month_number(fixed);
        // A culprit that was rebased or misdated was still there before its fix.
        let introduced = month_number(introduced).min(fixed);
        self.bugs.push(BugMonths { introduced, fixed, fix_index });
    }

    /// Returns every period from the first fix to the last, the quiet ones too. If any bug is older than the first of
    /// these, a period named "earlier" comes before them and stands for all that time.
    pub fn periods(&self) -> Vec<TrendPeriod> {
        let fix_months = self.bugs.iter().map(|bug| bug.fixed);
        let Some(first_month) = fix_months.clone().min() else { return Vec::new() };
        let last_month = fix_months.fold(first_month, i32::max);
        let length = PeriodLength::fitting(first_month, last_month);
        let first_period = length.period_of(first_month);

        let mut periods = vec![TrendPeriod::empty("earlier".to_owned())];
        for period in first_period..=length.period_of(last_month) {
            periods.push(TrendPeriod::empty(length.label(period)));
        }
        let position_of = |month: i32| (length.period_of(month) - first_period + 1).max(0) as usize;
        for bug in &self.bugs {
            periods[position_of(bug.introduced)].introduced.push(bug.fix_index);
            periods[position_of(bug.fixed)].fixed.push(bug.fix_index);
        }
        if periods[0].introduced.is_empty() {
            periods.remove(0);
        }
        periods
    }
}

fn month_number(date: Date) -> i32 {
    i32::from(date.year()) * 12 + i32::from(date.month()) - 1
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn counts(trend: &BugTrend) -> Vec<String> {
        let periods = trend.periods().into_iter();
        periods.map(|period| format!("{} {} {}", period.label, period.introduced.len(), period.fixed.len())).collect()
    }

    #[test]
    fn quiet_periods_are_kept_and_long_spans_get_long_ones() {
        let mut trend = BugTrend::default();
        trend.add(date(2001, 5, 1), date(2020, 11, 30), 0);
        trend.add(date(2020, 11, 1), date(2021, 1, 1), 1);
        assert_eq!(counts(&trend), ["earlier 1 0", "2020-11 1 1", "2020-12 0 0", "2021-01 0 1"]);
        trend.add(date(2021, 3, 31), date(2026, 4, 1), 2);
        assert_eq!(counts(&trend)[1..3], ["2020 Q4 1 1", "2021 Q1 1 1"]);
    }
}
