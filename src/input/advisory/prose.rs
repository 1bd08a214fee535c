//! An advisory written for people.

use super::Advisory;
use crate::text::dates;
use crate::text::message::pattern;

/// A date further than this from a word is not that word's.
const REACH: usize = 160;

pub(super) fn read(name: &str, text: &str) -> Advisory {
    let mut warnings = Vec::new();
    Advisory {
        id: id(name, text, &mut warnings),
        summary: text.lines().next().unwrap_or_default().trim_matches(['#', ' ']).to_owned(),
        details: text.to_owned(),
        reported: date(text, &mut warnings),
        warnings,
        ..Advisory::default()
    }
}

/// Advisories cite earlier flaws, so of several ids only the file's name tells which is its own.
fn id(name: &str, text: &str, warnings: &mut Vec<String>) -> Option<String> {
    let id = pattern!(r"CVE-[0-9]{4}-[0-9]{4,}|GHSA(?:-[0-9a-z]{4}){3}");
    let mut ids: Vec<&str> = id.find_iter(text).map(|found| found.as_str()).collect();
    ids.sort_unstable();
    ids.dedup();
    let own = id.find(name.rsplit('/').next().unwrap_or_default()).map(|found| found.as_str());
    match (own.filter(|own| ids.contains(own)), &ids[..]) {
        (Some(only), _) | (None, &[only]) => Some(only.to_owned()),
        (None, []) => None,
        (None, _) => {
            let ids = ids[..ids.len().min(5)].join(", ");
            warnings
                .push(format!("the advisory cites several ids ({ids}), so none is taken; name the file after its own"));
            None
        }
    }
}

/// The first report; failing that, the first publication.
fn date(text: &str, warnings: &mut Vec<String>) -> Option<i64> {
    let written = pattern!(concat!(
        r"(?i-u)\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
        r"|(?:[0-9]{1,2}[-/.][0-9]{1,2}[-/.]",
        r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? [0-9]{1,2}(?:st|nd|rd|th)?,? ",
        r"|[0-9]{1,2}(?:st|nd|rd|th|\.)?(?: of)?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,?[ -])",
        r"(?:19|20)[0-9]{2})"
    ));
    let word = pattern!(r"(?i-u)\b(?:(reported|report date|date of report)|published|disclosed|publication date)\b");
    let order = dates::order_of(written.find_iter(text).map(|found| found.as_str().to_owned()));
    let (mut reported, mut published) = (Vec::new(), Vec::new());
    for clause in clauses(text, |line| written.find(line).map(|found| found.start())) {
        let found: Vec<_> = written.find_iter(&clause).collect();
        // In a timeline, and in "On that day, …", the date leads.
        let leads = found.first().zip(word.find(&clause)).is_some_and(|(date, word)| date.start() < word.start())
            && found.last().zip(word.find_iter(&clause).last()).is_some_and(|(date, word)| date.start() < word.start());
        let words: Vec<_> = word.captures_iter(&clause).collect();
        for (at, captures) in words.iter().enumerate() {
            let word = captures.get_match();
            let limit = words.get(at + 1).map_or(clause.len(), |next| next.get_match().start()).min(word.end() + REACH);
            let next = found.partition_point(|date| date.start() < word.start());
            let date = match leads {
                true => found[..next].last().filter(|date| date.end() + REACH > word.start()),
                false => found.get(next).filter(|date| date.start() < limit),
            };
            let Some(date) = date.map(regex::Match::as_str) else { continue };
            match dates::read(&date.replace(" of ", " "), order) {
                Ok(moment) => if captures.get(1).is_some() { &mut reported } else { &mut published }.push(moment.end()),
                Err(cause) => warnings.push(format!("the advisory's date '{date}' is not used: {cause}")),
            }
        }
    }
    reported.into_iter().min().or(published.into_iter().min())
}

/// Sentences and the items of lists and tables, each on one line. A label keeps the date that stands alone below it.
fn clauses(text: &str, date_at: impl Fn(&str) -> Option<usize>) -> Vec<String> {
    let (mut items, mut after_gap) = (vec![String::new()], false);
    for line in text.lines().map(str::trim) {
        let is_item = pattern!(r"^(?:[-*+•] |[|#]|\**[A-Z][A-Za-z ]{2,24}\**:)").is_match(line);
        let starts_with_date = date_at(line) == Some(0);
        let last = items.len() - 1;
        let continues = if starts_with_date { date_at(&items[last]) != Some(0) } else { !is_item && !after_gap };
        after_gap = line.is_empty();
        if !continues && !after_gap {
            items.push(String::new());
        }
        let last = items.len() - 1;
        line.split_whitespace().for_each(|word| items[last].extend([word, " "]));
    }
    let end = pattern!(r"([a-z0-9)]{2}[.!?;]) ([A-Z])");
    let split = |item: &String| end.replace_all(item, "$1\n$2").lines().map(str::to_owned).collect::<Vec<_>>();
    items.iter().flat_map(split).collect()
}
