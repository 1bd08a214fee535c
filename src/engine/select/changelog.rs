//! The clues in the entry that a commit adds to a changelog, which often says what the commit's message does not.

use super::clue::{Clue, traits};
use super::words::{WordTopic, words_of};
use crate::data::Change;
use crate::repo::FileDiff;

/// A longer addition sums up a whole release, and not this commit.
const LONGEST_ENTRY_LINES: usize = 12;
/// The heading over an entry is looked for within this many lines above it.
const HEADING_DISTANCE: u32 = 60;
/// A line of more words is a heading only if it is marked as one.
const LONGEST_HEADING_WORDS: usize = 4;

pub fn is_changelog(change: &Change) -> bool {
    let path = change.path().to_string().to_lowercase();
    ["change", "news", "release", "history"].iter().any(|word| path.contains(word))
}

/// Returns what the new entry is about. That is told by the name of a file for one entry, as in `12.bugfix.rst`, by a
/// heading such as `### Fixed`, or by the entry's own words.
pub fn entry_clues(diff: &FileDiff) -> Vec<Clue> {
    let added: Vec<u32> = diff.added_lines().collect();
    let Some(&last) = added.last().filter(|_| added.len() <= LONGEST_ENTRY_LINES) else { return Vec::new() };
    let line_at = |line: u32| String::from_utf8_lossy(diff.after.line(line));
    let heading = (last.saturating_sub(HEADING_DISTANCE)..last).rev().map(line_at).find(|line| is_heading(line));
    let mut texts = vec![String::from_utf8_lossy(diff.path().file_name())];
    texts.extend(heading.into_iter().chain(added.into_iter().map(line_at)));

    let mut topics = texts.iter().flat_map(|text| words_of(text)).filter_map(|word| word.topic());
    let topic = topics.find(|topic| matches!(topic, WordTopic::Repair | WordTopic::Novelty));
    Vec::from_iter(traits([
        (topic == Some(WordTopic::Repair), "its changelog entry tells of a fix"),
        (topic == Some(WordTopic::Novelty), "its changelog entry tells of something new"),
    ]))
}

/// Entries start with a bullet, are indented or are long, and headings are none of these.
fn is_heading(line: &str) -> bool {
    let is_short = line.split_whitespace().count() <= LONGEST_HEADING_WORDS;
    line.starts_with('#') || (is_short && line.starts_with(char::is_alphanumeric))
}
