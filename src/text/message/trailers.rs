//! Reads the lines by which a message names the commit that it fixes, such as `Fixes: <hash> ("subject")`.

use std::ops::Range;

use super::lazy_regex::pattern;
use super::named_commits::{FEWEST_HASH_DIGITS, NamedCommits};
use super::relation::{UNMISTAKABLE_HASH_DIGITS, mixes_digits_and_letters, starts_with_in_any_case};
use super::subjects::quoted_subject_at;

/// Returns the hashes of the commits that a message blames, reverts or says it follows up.
pub fn followed_up_hashes(message: &str) -> Vec<&str> {
    let follow_up = pattern!(concat!(
        // "Follow-up to", "amends", "fixup for" or "fix for" …
        r"(?i-u)\b(?:follow(?:s|ing)?[ -]?ups?(?:[ \n-](?:fix|to|for|of|on))*|amends?|fix-?up(?: for| of| to)?|fix(?:es)? for",
        // … or "missed in" and its like, …
        r"|(?:missed|forgotten|overlooked|omitted) (?:in|by|from)):?[ \n]+",
        // … and then `abc1234`, `commit abc1234` or the link to a commit.
        r"(?:commit[ \n]+|https?://[!-~]*/commit/)?([0-9a-f]{7,64})\b"
    ));
    let named = NamedCommits::parse(message);
    let mut hashes = [named.culprits, named.reverts].concat();
    if !named.mentions.is_empty() {
        for captures in follow_up.captures_iter(message) {
            let (_, [hash]) = captures.extract();
            hashes.push(hash);
        }
    }
    hashes
}

/// What the text after `Fixes:` refers to.
#[derive(Debug, PartialEq, Eq)]
pub enum TrailerTarget<'a> {
    /// It names a commit. The fields are the hash, and the subject if one is quoted after it.
    Commit(&'a str, Option<String>),
    /// It names an issue or an advisory, which is not ours to check.
    Elsewhere,
    /// It cannot be read. The field says why, in words for the user.
    Malformed(&'static str),
}

/// One thing that a line such as `Fixes: …` refers to. A line with several hashes gives one of these for each.
pub struct TrailerLine<'a> {
    /// The whole trailer, with the lines onto which it is folded.
    pub line: &'a str,
    pub target: TrailerTarget<'a>,
}

impl TrailerLine<'_> {
    /// Returns the first subject that is quoted anywhere on the line, even if it is malformed.
    pub fn quotation(&self) -> Option<String> {
        let start = self.line.find(['(', '"', '“'])?;
        quoted_subject_at(&self.line[start..]).map(|quoted| quoted.text)
    }
}

/// Returns what the lines below the subject refer to, if they start with one of the keys, in any case. An indented line
/// is left out, since it is quoted from another message.
pub fn trailer_lines<'a>(message: &'a str, keys: &[&str]) -> Vec<TrailerLine<'a>> {
    let mut trailers = Vec::new();
    for (line_break, _) in message.match_indices('\n') {
        let rest = &message[line_break + 1..];
        if let Some(key) = keys.iter().find(|key| starts_with_in_any_case(rest, key)) {
            let (targets, length) = read_value(&rest[key.len()..]);
            let line = rest[..key.len() + length].trim_end();
            trailers.extend(targets.into_iter().map(|target| TrailerLine { line, target }));
        } else if starts_with_in_any_case(rest, "fixes") && lacks_its_colon(rest) {
            let line = rest.lines().next().unwrap_or_default().trim_end();
            trailers.push(TrailerLine { line, target: TrailerTarget::Malformed("its colon is missing or misplaced") });
        }
    }
    trailers
}

/// Tells whether a line starts as `Fixes abc1234 ("` or `Fixes : abc1234 ("` does.
fn lacks_its_colon(line: &str) -> bool {
    pattern!(r#"(?i-u)^fixes(?: +:)? +[0-9a-f]{7,64} +\(""#).is_match(line)
}

/// Reads a trailer's value, and returns all that it refers to and its length in bytes. `after_key` runs to the end of the
/// message, since the value may go on below.
fn read_value(after_key: &str) -> (Vec<TrailerTarget<'_>>, usize) {
    let mut targets = Vec::new();
    let mut end = end_of_value(after_key, 0);
    let mut position = 0;
    let mut is_in_prose = false;
    loop {
        position += separator_length(&after_key[position..]);
        let rest = &after_key[position..];
        if position >= end || starts_a_comment(rest) {
            break;
        }
        let has_commit = targets.iter().any(|target| matches!(target, TrailerTarget::Commit(..)));
        let is_first = targets.is_empty();
        let (target, length) = match leading_hash(rest) {
            Some(hash) if is_first || is_further_hash(rest, &hash, has_commit || !is_in_prose) => {
                let after_hash = &rest[hash.end..];
                let length = hash.end + quoted_subject_at(after_hash).map_or(0, |quoted| quoted.length);
                (Some(target_with_hash(&rest[hash], after_hash)), length)
            }
            _ => {
                let length = word_length(rest);
                is_in_prose |= !names_an_issue(&rest[..length]);
                (is_first.then(|| target_without_hash(after_key, &after_key[position..end])), length)
            }
        };
        targets.extend(target);
        position += length;
        // A quotation may have wrapped onto a line that is not indented.
        if position > end {
            end = end_of_value(after_key, position);
        }
    }
    if targets.is_empty() {
        targets.push(target_without_hash(after_key, ""));
    }
    (targets, end)
}

/// Returns where the value that goes on at `from` ends. It takes in each following line that is indented, as git folds a
/// trailer. So it does a line that starts with a hash after a comma or a bare key, and a list below a bare key.
fn end_of_value(after_key: &str, from: usize) -> usize {
    let end_of_line = |start: usize| after_key[start..].find('\n').map_or(after_key.len(), |length| start + length);
    let is_bare_key = after_key[..end_of_line(0)].trim().is_empty();
    let mut end = end_of_line(from);
    while end < after_key.len() {
        let next = &after_key[end + 1..end_of_line(end + 1)];
        let so_far = after_key[..end].trim_end();
        let is_unfinished = is_bare_key || so_far.ends_with(',') || so_far.ends_with(" and");
        let is_indented = next.starts_with([' ', '\t']) && !next.trim().is_empty();
        let starts_with_hash = leading_hash(next).is_some_and(|hash| hash.len() >= FEWEST_HASH_DIGITS);
        if !(is_indented || (is_unfinished && starts_with_hash) || (is_bare_key && next.starts_with(['-', '*']))) {
            break;
        }
        end += 1 + next.len();
    }
    end
}

/// Returns the length of the blanks, punctuation and bullets that stand between the items of a list.
fn separator_length(text: &str) -> usize {
    pattern!(r"(?i-u)\A(?:[ \t\r\n,;&+/]|and\b|[-*][ \t])*").find(text).map_or(0, |separator| separator.end())
}

/// Tells whether a remark such as `# v2.1 and later` begins here.
fn starts_a_comment(text: &str) -> bool {
    text.starts_with("# ")
}

/// Returns the length of the first word, or of a whole remark in brackets or quotation marks.
fn word_length(text: &str) -> usize {
    let word = pattern!(r#"\A(?:\([^()\n]*\)|\[[^\]\n]*\]|"[^"\n]*"|(?s:.)[^ \t\r\n,;]*)"#);
    word.find(text).map_or(text.len(), |word| word.end())
}

/// Returns the place of the hash in `abc1234`, `commit abc1234` or the link to a commit. It accepts a hash that is too
/// short, so that we can say so.
fn leading_hash(text: &str) -> Option<Range<usize>> {
    let hash =
        pattern!(r"(?i-u)\A(?:commit:?[ \t]+|https?://[!-~]*/commits?/)?([0-9a-f]{4,64})(?:[ \t\r\n,;.:(/&+]|\z)");
    let place = hash.captures(text)?.get(1)?.range();
    // In `cafe/menu#12` the first word is the owner of a project.
    (place.len() >= FEWEST_HASH_DIGITS || !text[place.end..].starts_with('/')).then_some(place)
}

/// Tells whether a later word of a trailer is meant as a hash. Without a quotation it might be a word such as "added", or
/// an address in the title of an issue, so then it must look like a hash and stand where one `is_expected`.
fn is_further_hash(text: &str, place: &Range<usize>, is_expected: bool) -> bool {
    let hash = &text[place.clone()];
    let is_quoted = quoted_subject_at(&text[place.end..]).is_some_and(|quoted| quoted.has_marks);
    let is_unmistakable =
        hash.len() >= UNMISTAKABLE_HASH_DIGITS || (hash.len() >= FEWEST_HASH_DIGITS && mixes_digits_and_letters(hash));
    (is_quoted && (hash.len() >= FEWEST_HASH_DIGITS || mixes_digits_and_letters(hash)))
        || (is_expected && is_unmistakable)
}

fn target_with_hash<'a>(hash: &'a str, after_hash: &str) -> TrailerTarget<'a> {
    let subject = quoted_subject_at(after_hash).map(|quoted| quoted.text);
    if subject.is_none() && is_decimal(hash) && hash.len() < UNMISTAKABLE_HASH_DIGITS {
        TrailerTarget::Elsewhere
    } else if hash.len() < FEWEST_HASH_DIGITS {
        TrailerTarget::Malformed("its hash has fewer than 7 digits")
    } else if subject.is_none() && opens_a_quotation(after_hash) {
        TrailerTarget::Malformed("its quotation of the subject is not closed")
    } else {
        TrailerTarget::Commit(hash, subject)
    }
}

/// Tells whether the text starts with a bracket or a quotation mark, and not with a closed remark such as `(v2.1)`.
fn opens_a_quotation(text: &str) -> bool {
    text.trim_start_matches([' ', '\t']).starts_with(['(', '"'])
        && !pattern!(r"\A[ \t]*\([^()\x22\n]*\)").is_match(text)
}

fn target_without_hash<'a>(after_key: &str, value: &str) -> TrailerTarget<'a> {
    if names_an_issue(value.trim()) || heads_other_text(after_key) {
        TrailerTarget::Elsewhere
    } else if value.is_empty() {
        TrailerTarget::Malformed("it is empty")
    } else {
        TrailerTarget::Malformed("it starts with neither a hash nor an issue")
    }
}

fn names_an_issue(value: &str) -> bool {
    // The pattern finds `#12`, a link, `ABC-12`, `bug 12` or `GHSA-` before any bracket or quotation mark.
    let issue = pattern!(r"(?i-u)\A(?u-i:[^(\x22\n])*(?:#[0-9]|https?://|\b[a-z][a-z0-9]*[-:! ][0-9]+\b|\bghsa-)");
    issue.is_match(value) || (!value.is_empty() && is_decimal(value))
}

/// Tells whether the key stands alone as the heading of a list or of some prose, such as a compiler's complaint.
fn heads_other_text(after_key: &str) -> bool {
    let Some((own_line, below)) = after_key.split_once('\n') else { return false };
    let is_another_trailer = pattern!(r"\A[A-Z][A-Za-z-]*: ").is_match(below.trim_start());
    // Git reads trailers only in the last paragraph, and there an indented line is part of the value.
    let is_folded = below.starts_with([' ', '\t']) && !below.trim_end().contains("\n\n");
    let is_list = below.trim_start().starts_with(['-', '*', '#']);
    own_line.trim().is_empty() && !below.trim().is_empty() && (is_list || !(is_another_trailer || is_folded))
}

fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailer_names_a_commit_or_an_issue_or_is_malformed() {
        let kind = |value: &str| match trailer_lines(&format!("x\n\nFixes:{value}\n"), &["Fixes:"]).remove(0).target {
            TrailerTarget::Commit(..) => "commit",
            TrailerTarget::Elsewhere => "elsewhere",
            TrailerTarget::Malformed(_) => "malformed",
        };
        for (expected, values) in [
            ("commit", &[" abc1234", " commit ABC1234 (\"Add\n it\")", " https://example.com/o/r/commit/abc1234"][..]),
            (
                "elsewhere",
                &[" #12", " cafe/menu#12", " CVE-2020-1234", " https://example.com/9", " 1234567", " bug 12", " 12"],
            ),
            (
                "malformed",
                &["", " abc12 (\"Add\")", " abc123z (\"Add #12\")", " (\"Add\")", " abc1234 (\"Add", " the parser"],
            ),
        ] {
            values.iter().for_each(|value| assert_eq!(kind(value), expected, "{value}"));
        }
        assert!(trailer_lines("Fixes: the parser\n\n    Fixes: quoted\n", &["Fixes:"]).is_empty());
    }

    #[test]
    fn every_hash_of_a_trailer_is_found_however_it_is_listed_or_folded() {
        let hashes = |value: &str| -> Vec<String> {
            let message = format!("x\n\nFixes:{value}\nSigned-off-by: 0123abc\n");
            let named = trailer_lines(&message, &["Fixes:"]).into_iter().filter_map(|trailer| match trailer.target {
                TrailerTarget::Commit(hash, _) => Some(hash.to_owned()),
                TrailerTarget::Elsewhere => None,
                TrailerTarget::Malformed(cause) => panic!("{value}: {cause}"),
            });
            named.collect()
        };
        for both in [
            " abc1234 def5678",
            " abc1234; def5678.",
            " abc1234/def5678",
            " abc1234 (\"Add it\") and commit def5678 (\"Use it\")",
            " abc1234 ('Add it'), def5678 ('Use it')",
            " abc1234 (\"Add\nit\"), def5678",
            " abc1234 (v2.1), and also def5678",
            " abc1234,\ndef5678",
            " #12, abc1234, https://example.com/o/r/commit/def5678",
            "\n abc1234 (\"Add it\")\n\tdef5678 (\"Use it\")",
            "\r\n abc1234\r\n def5678\r",
            "\n- abc1234\n- def5678",
        ] {
            assert_eq!(hashes(both), ["abc1234", "def5678"], "{both}");
        }
        for only_first in [
            " abc1234 (\"Mend def5678 again\")",
            " abc1234 (was def5678)",
            " abc1234 # picked from def5678",
            " abc1234, added in 2020, #1234567",
            " abc1234\ndef5678 was similar.",
        ] {
            assert_eq!(hashes(only_first), ["abc1234"], "{only_first}");
        }
        for none in [" #12 crash at 7fe0a1b2", "\nhttps://example.com/9", "\n\nmain.lua:2: unused variable\n"] {
            assert!(hashes(none).is_empty(), "{none}");
        }
    }

    #[test]
    fn a_follow_up_is_more_than_a_mention() {
        assert_eq!(
            followed_up_hashes("x\n\nFollow-up to abc1234, like def5678.\n\nFixes: 0123abc"),
            ["0123abc", "abc1234"]
        );
    }
}
