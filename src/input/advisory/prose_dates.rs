//! Finds the date on which a flaw became known, in an advisory that was written for people.
//!
//! The text is split into clauses. In each, a *cue* such as "reported" or "published" is paired with the date beside it.

use regex::{Match, Regex};

use crate::text::dates;
use crate::text::message::pattern;

/// A date that is more than this many bytes from a cue does not belong to that cue.
const MAX_BYTES_FROM_CUE: usize = 160;

/// What happened on a date.
#[derive(Clone, Copy)]
enum DisclosureStep {
    Reported,
    Published,
}

/// A word that says what a date beside it means.
struct DateCue {
    step: DisclosureStep,
    start: usize,
    end: usize,
}

/// Returns the date of the first report, or failing that, of the first publication. A date that cannot be read gives a
/// warning.
pub fn date_first_known(text: &str, warnings: &mut Vec<String>) -> Option<i64> {
    let date_order = dates::order_of(date_pattern().find_iter(text).map(|date| date.as_str().to_owned()));
    let mut reported = Vec::new();
    let mut published = Vec::new();
    for clause in clauses(text) {
        for (step, date) in dates_with_cues(&clause) {
            match (dates::read(&date.replace(" of ", " "), date_order), step) {
                (Ok(moment), DisclosureStep::Reported) => reported.push(moment.end()),
                (Ok(moment), DisclosureStep::Published) => published.push(moment.end()),
                (Err(cause), _) => warnings.push(format!("the advisory's date '{date}' is not used: {cause}")),
            }
        }
    }
    reported.into_iter().min().or(published.into_iter().min())
}

/// Matches a date in digits, or with the month's name before or after the day.
fn date_pattern() -> &'static Regex {
    pattern!(concat!(
        r"(?i-u)\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
        r"|(?:[0-9]{1,2}[-/.][0-9]{1,2}[-/.]",
        r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? [0-9]{1,2}(?:st|nd|rd|th)?,? ",
        r"|[0-9]{1,2}(?:st|nd|rd|th|\.)?(?: of)?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,?[ -])",
        r"(?:19|20)[0-9]{2})"
    ))
}

fn cues_in(clause: &str) -> Vec<DateCue> {
    let cue_pattern =
        pattern!(r"(?i-u)\b(?:(?<report>reported|report date|date of report)|published|disclosed|publication date)\b");
    let mut cues = Vec::new();
    for captures in cue_pattern.captures_iter(clause) {
        let step = if captures.name("report").is_some() { DisclosureStep::Reported } else { DisclosureStep::Published };
        let word = captures.get_match();
        cues.push(DateCue { step, start: word.start(), end: word.end() });
    }
    cues
}

/// Returns the date that belongs to each cue of a clause, for those cues that have one.
fn dates_with_cues(clause: &str) -> Vec<(DisclosureStep, &str)> {
    let dates: Vec<Match<'_>> = date_pattern().find_iter(clause).collect();
    let cues = cues_in(clause);
    // In a timeline, and in "On that day, …", each date stands before its cue.
    let dates_lead = stands_before(dates.first(), cues.first()) && stands_before(dates.last(), cues.last());
    let mut pairs = Vec::new();
    for (index, cue) in cues.iter().enumerate() {
        let (dates_before, dates_after) = dates.split_at(dates.partition_point(|date| date.start() < cue.start));
        let date = if dates_lead {
            dates_before.last().filter(|date| date.end() + MAX_BYTES_FROM_CUE > cue.start)
        } else {
            let next_cue = cues.get(index + 1).map_or(clause.len(), |next| next.start);
            dates_after.first().filter(|date| date.start() < next_cue.min(cue.end + MAX_BYTES_FROM_CUE))
        };
        if let Some(date) = date {
            pairs.push((cue.step, date.as_str()));
        }
    }
    pairs
}

fn stands_before(date: Option<&Match<'_>>, cue: Option<&DateCue>) -> bool {
    date.zip(cue).is_some_and(|(date, cue)| date.start() < cue.start)
}

/// Returns the sentences of a text, and the items of its lists and tables, each on one line.
pub fn clauses(text: &str) -> Vec<String> {
    let end_of_sentence = pattern!(r"([a-z0-9)]{2}[.!?;]) ([A-Z])");
    let mut clauses = Vec::new();
    for block in blocks(text) {
        clauses.extend(end_of_sentence.replace_all(&block, "$1\n$2").lines().map(str::to_owned));
    }
    clauses
}

/// Returns the paragraphs of a text, and the items of its lists and tables, each on one line. A label keeps the date that
/// stands alone below it.
fn blocks(text: &str) -> Vec<String> {
    let item_start = pattern!(r"^(?:[-*+•] |[|#]|\**[A-Z][A-Za-z ]{2,24}\**:)");
    let mut blocks = Vec::new();
    let mut block = String::new();
    let mut follows_empty_line = false;
    for line in text.lines().map(str::trim) {
        if line.is_empty() {
            follows_empty_line = true;
            continue;
        }
        let starts_a_block = if starts_with_date(line) {
            starts_with_date(&block)
        } else {
            follows_empty_line || item_start.is_match(line)
        };
        if starts_a_block {
            blocks.push(std::mem::take(&mut block));
        }
        for word in line.split_whitespace() {
            block.extend([word, " "]);
        }
        follows_empty_line = false;
    }
    blocks.push(block);
    blocks
}

fn starts_with_date(text: &str) -> bool {
    date_pattern().find(text).is_some_and(|date| date.start() == 0)
}
