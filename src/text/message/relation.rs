//! Decides from the text around one hash what the message says about that commit.

use super::lazy_regex::pattern;
use super::phrases::{PrecedingWords, ends_the_phrase, following_text_blames, revert_is_incidental};

/// Only this many bytes of a line are read before a hash, which is enough for a trailer's key and a link.
const LINE_BYTES_READ: usize = 200;
/// A word of at least this many hexadecimal digits is a hash even if they are all digits or all letters.
pub(super) const UNMISTAKABLE_HASH_DIGITS: usize = 12;

/// How a message relates its own commit to a commit that it names.
#[derive(Clone, Copy)]
pub(super) enum HashRelation {
    /// The message's commit reverts the named one.
    Reverts,
    /// The named commit is said to have caused the bug.
    Culprit,
    /// The message's commit is a copy of the named one.
    PickedFrom,
    /// The named commit is only mentioned.
    Mention,
}

/// Tells cheaply whether a message could name a commit that it copies or reverts, so that a walk over a whole history
/// need parse only the few messages that pass.
///
/// Every phrase for a pick or a revert that the parser knows must contain one of the words below. Like the parser,
/// this ignores case.
pub fn may_name_pick_or_revert(message: &str) -> bool {
    pattern!(r"(?i-u)pick|upstream|backport|rebased|revert").is_match(message)
}

/// Returns what the message says about a hash, given all the text before it and after it.
pub(super) fn relation_of(before: &str, hash: &str, after: &str) -> HashRelation {
    let nearby = &before[before.floor_char_boundary(before.len().saturating_sub(LINE_BYTES_READ))..];
    let start_of_line = nearby.rsplit('\n').next().unwrap_or_default().to_ascii_lowercase();
    // An indented line is quoted from another message, so a trailer on it is not this commit's own.
    let is_quoted = start_of_line.starts_with([' ', '\t', '>']);
    if !is_quoted && let Some(relation) = relation_of_trailer(&start_of_line, after) {
        return relation;
    }

    if is_quoted && is_folded_below_blaming_key(nearby) {
        return HashRelation::Culprit;
    }

    let preceding = PrecedingWords::read(before);
    if preceding.say_revert() {
        return if revert_is_incidental(before) { HashRelation::Mention } else { HashRelation::Reverts };
    }
    if preceding.blame_a_hash() || following_text_blames(after) {
        return HashRelation::Culprit;
    }
    // After "Fix", digits alone are the number of an issue, and letters alone are a word.
    let is_surely_a_hash = mixes_digits_and_letters(hash) || hash.len() >= UNMISTAKABLE_HASH_DIGITS;
    if preceding.say_fix() && !is_quoted && is_surely_a_hash && ends_the_phrase(after) {
        return HashRelation::Culprit;
    }
    HashRelation::Mention
}

/// Returns the relation that a line of fixed form states, such as `Fixes: <hash>` or `(cherry picked from commit
/// <hash>)`, or `None` for prose. `start_of_line` is in lower case and ends before the hash.
fn relation_of_trailer(start_of_line: &str, after: &str) -> Option<HashRelation> {
    if announces_a_copy(start_of_line, after) {
        return Some(HashRelation::PickedFrom);
    }
    let words: Vec<&str> = start_of_line.trim_start_matches(['(', '[']).split_whitespace().collect();
    match words[..] {
        ["backport-of:" | "rebased-from:"] => Some(HashRelation::PickedFrom),
        // Linux's stable branches write `[ Upstream commit <hash> ]` or `commit <hash> upstream.`
        ["upstream", "commit"] if start_of_line.starts_with('[') => Some(HashRelation::PickedFrom),
        ["commit"] if starts_with_in_any_case(after, " upstream") => Some(HashRelation::PickedFrom),
        [key] | [key, "commit" | "commit:"] if is_blaming_key(key) => Some(HashRelation::Culprit),
        [key, link] if is_blaming_key(key) && link.starts_with("http") && link.ends_with("/commit/") => {
            Some(HashRelation::Culprit)
        }
        _ => None,
    }
}

/// Tells whether the text ends in a line such as `Fixes:` and an indent, as when git's trailer is folded after its key.
fn is_folded_below_blaming_key(before: &str) -> bool {
    let key_line = pattern!(r"\n([A-Za-z-]+:)[ \t\r]*\n[ \t]+\z").captures(before);
    key_line.is_some_and(|line| is_blaming_key(&line[1].to_ascii_lowercase()))
}

/// Tells whether a line starts as `(cherry picked from commit` or `This is a backport of` does. A partial backport is
/// no copy.
fn announces_a_copy(start_of_line: &str, after: &str) -> bool {
    let announcement = pattern!(concat!(
        // A bracket, perhaps with the name of who speaks, or "this is", …
        r"\A(?<opening>(?:\(|\[(?:[\w.-]+: )?)? *(?:this (?:commit |patch |change )?(?:is|was) )?)",
        // … then "cherry picked from" or "a manual backport of", …
        r"(?:an? )?(?:manual(?:ly)? |clean(?:ly)? )?(?:cherry[ -]?pick|back-?port)(?<verb>ed)? +(?:from|of):? +",
        // … and perhaps "upstream commit".
        r"(?:(?:upstream|main|master|mainline) +)?(?:commits?:? +)?\z"
    ));
    // A bare "backport of" may be the middle of a sentence that was wrapped, unless "from main" or the like follows.
    announcement.captures(start_of_line).is_some_and(|found| {
        !found["opening"].is_empty() || found.name("verb").is_some() || after.starts_with(" from ")
    })
}

fn is_blaming_key(key: &str) -> bool {
    matches!(key.trim_end_matches(':'), "fixes" | "regression-of" | "introduced-by" | "caused-by")
}

pub(super) fn starts_with_in_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// Tells whether a word of hexadecimal digits can be neither a decimal number nor an English word such as "defaced".
pub(super) fn mixes_digits_and_letters(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) && word.contains(|c: char| c.is_ascii_alphabetic())
}
