//! How many bugs came and went in each period.

use jiff::civil::Date;
use serde::Serialize;

/// Months, quarters or years: the shortest that give no more periods than this.
const MOST_PERIODS: i32 = 48;

/// For each bug: the month in which it was written, the month of its fix, and the fix's turn.
#[derive(Default)]
pub struct Trend(Vec<(i32, i32, usize)>);

/// The fixes, by their turn.
#[derive(Debug, Default, Serialize)]
pub struct Period {
    pub label: String,
    pub introduced: Vec<usize>,
    pub fixed: Vec<usize>,
}

impl Trend {
    pub fn add(&mut self, introduced: Date, fixed: Date, turn: usize) {
        let month = |date: Date| i32::from(date.year()) * 12 + i32::from(date.month()) - 1;
        // A culprit that was rebased or misdated was still there before its fix.
        self.0.push((month(introduced).min(month(fixed)), month(fixed), turn));
    }

    /// Every period from the first fix to the last, after one for all the time before where bugs are that old.
    pub fn periods(&self) -> Vec<Period> {
        let fixed = || self.0.iter().map(|(_, fixed, _)| *fixed);
        let Some((first, last)) = fixed().min().zip(fixed().max()) else { return Vec::new() };
        let months = [1, 3].into_iter().find(|months| last / months - first / months < MOST_PERIODS).unwrap_or(12);
        let label = |period: i32| match months {
            1 => format!("{}-{:02}", period / 12, period % 12 + 1),
            3 => format!("{} Q{}", period / 4, period % 4 + 1),
            _ => period.to_string(),
        };
        let labels = ["earlier".to_owned()].into_iter().chain((first / months..=last / months).map(label));
        let mut periods: Vec<Period> = labels.map(|label| Period { label, ..Period::default() }).collect();
        let place = |month: i32| (month / months - first / months + 1).max(0) as usize;
        for &(introduced, fixed, turn) in &self.0 {
            periods[place(introduced)].introduced.push(turn);
            periods[place(fixed)].fixed.push(turn);
        }
        periods.split_off(usize::from(periods[0].introduced.is_empty()))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn quiet_periods_are_kept_and_long_spans_get_long_ones() {
        let mut trend = Trend::default();
        trend.add(date(2001, 5, 1), date(2020, 11, 30), 0);
        trend.add(date(2020, 11, 1), date(2021, 1, 1), 1);
        let counts = |trend: &Trend| -> Vec<String> {
            trend
                .periods()
                .iter()
                .map(|one| format!("{} {} {}", one.label, one.introduced.len(), one.fixed.len()))
                .collect()
        };
        assert_eq!(counts(&trend), ["earlier 1 0", "2020-11 1 1", "2020-12 0 0", "2021-01 0 1"]);
        trend.add(date(2021, 3, 31), date(2026, 4, 1), 2);
        assert_eq!(counts(&trend)[1..3], ["2020 Q4 1 1", "2021 Q1 1 1"]);
    }
}
