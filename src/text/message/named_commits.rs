//! Finds the commits that a message names, and sorts them by what it says about each.

use super::lazy_regex::pattern;
use super::relation::{HashRelation, relation_of};
use super::subjects::{QuotedSubject, quoted_subject_at};

/// Git abbreviates a hash to no fewer digits than this.
pub(super) const FEWEST_HASH_DIGITS: usize = 7;
/// A whole SHA-256 hash has this many digits.
const MAX_HASH_DIGITS: usize = 64;
/// Two hashes of one list are fewer bytes apart than this, which leaves room for a quoted subject between them.
const LONGEST_LIST_GAP: usize = 400;

/// The commits that one message names, sorted by what it says about them.
///
/// The hashes are as the message spells them, so they may be short, or of no commit at all.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct NamedCommits<'a> {
    /// The commits that the message says it reverts.
    pub reverts: Vec<&'a str>,
    /// The subject in `Revert "…"`.
    pub reverted_subject: Option<&'a str>,
    /// The commits that are named as the cause of the bug.
    pub culprits: Vec<&'a str>,
    /// The commits that are named without blame, as in "follow-up to".
    pub mentions: Vec<&'a str>,
    /// The commits of which this one is a copy, with the oldest first.
    pub picked_from: Vec<&'a str>,
    /// Every hash, with its repeats, so that a subject quoted after it can be read when it is asked for.
    occurrences: Vec<HashOccurrence<'a>>,
}

/// One place where a hash stands in a message.
#[derive(Debug, PartialEq, Eq)]
struct HashOccurrence<'a> {
    hash: &'a str,
    rest_of_message: &'a str,
}

impl<'a> NamedCommits<'a> {
    pub fn parse(message: &'a str) -> Self {
        let mut named = Self { reverted_subject: reverted_subject(message), ..Self::default() };
        let mut previous_relation = None;
        let mut previous_end = 0;
        for (start, hash) in hashes_with_offsets(message) {
            let end = start + hash.len();
            let rest_of_message = &message[end..];
            let relation = match previous_relation {
                // In "this reverts A and B", B shares A's relation.
                Some(relation) if joins_a_list(&message[previous_end..start]) => relation,
                _ => relation_of(&message[..start], hash, rest_of_message),
            };
            named.add(hash, relation);
            named.occurrences.push(HashOccurrence { hash, rest_of_message });
            previous_relation = Some(relation);
            previous_end = end;
        }
        named
    }

    fn add(&mut self, hash: &'a str, relation: HashRelation) {
        let hashes = match relation {
            HashRelation::Reverts => &mut self.reverts,
            HashRelation::Culprit => &mut self.culprits,
            HashRelation::PickedFrom => &mut self.picked_from,
            HashRelation::Mention => &mut self.mentions,
        };
        if !hashes.contains(&hash) {
            hashes.push(hash);
        }
    }

    /// Returns the subject that is quoted after a hash, as in `Fixes: <hash> ("subject")`, or `None` if there is none.
    pub fn quotation(&self, hash: &str) -> Option<QuotedSubject> {
        self.occurrences
            .iter()
            .filter(|occurrence| occurrence.hash == hash)
            .find_map(|occurrence| quoted_subject_at(occurrence.rest_of_message))
    }

    pub fn is_revert(&self) -> bool {
        !self.reverts.is_empty() || self.reverted_subject.is_some()
    }
}

/// Tells whether the message is that of a revert of a revert, which brings a change back and fixes nothing.
pub fn is_reapply(message: &str) -> bool {
    let mut subject = message.trim_start();
    // Git writes `Reapply "x"` in place of two nested reverts.
    let mut reverts = 0_usize;
    loop {
        if let Some(inner) = subject.strip_prefix("Revert \"") {
            subject = inner;
            reverts += 1;
        } else if let Some(inner) = subject.strip_prefix("Reapply \"") {
            subject = inner;
            reverts += 2;
        } else {
            return reverts > 0 && reverts.is_multiple_of(2);
        }
    }
}

fn reverted_subject(message: &str) -> Option<&str> {
    let after_opening = message.lines().next()?.strip_prefix("Revert \"")?;
    let (subject, _) = after_opening.rsplit_once('"')?;
    Some(subject)
}

/// Returns the words that could be hashes, each after its offset. A word after `#` is the number of an issue.
fn hashes_with_offsets(message: &str) -> impl Iterator<Item = (usize, &str)> {
    message
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| could_be_a_hash(word))
        .map(move |word| (offset_in(message, word), word))
        .filter(|(start, _)| !message[..*start].ends_with('#'))
}

fn could_be_a_hash(word: &str) -> bool {
    (FEWEST_HASH_DIGITS..=MAX_HASH_DIGITS).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns the offset of `part`, which must be a slice of `message`.
pub(super) fn offset_in(message: &str, part: &str) -> usize {
    part.as_ptr() as usize - message.as_ptr() as usize
}

/// Tells whether the text between two hashes only joins them into a list.
fn joins_a_list(between: &str) -> bool {
    // The pattern matches `, `, ` & ` and ` ("subject") and commit `.
    between.len() < LONGEST_LIST_GAP
        && pattern!(r"^(?:[ \n]*\((?s:.*)\))?[ \n]*(?:,|,?[ \n]*and|&|\+)[ \n]*(?:commit[ \n]+)?$").is_match(between)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reverts_in_their_many_spellings() {
        for message in [
            "Revert \"x\"\n\nThis reverts commit abc1234.",
            "x\n\nThis reverts commit abc1234 (subject, 2020-01-02).",
            "x\n\nThis reverts commit abc1234, reversing\nchanges made to def5678.",
            "x\n\nReverts abc1234",
            "x\n\nThis reverts\ncommit abc1234.",
        ] {
            assert_eq!(NamedCommits::parse(message).reverts, ["abc1234"], "{message}");
        }
        assert_eq!(
            NamedCommits::parse("x\n\nThis reverts commits abc1234 and def5678.").reverts,
            ["abc1234", "def5678"]
        );
        assert_eq!(NamedCommits::parse("Revert \"Add x\" (#12)").reverted_subject, Some("Add x"));
    }

    #[test]
    fn a_reapply_is_an_even_number_of_reverts() {
        assert!(is_reapply("Reapply \"x\""));
        assert!(is_reapply("Revert \"Revert \"x\"\""));
        assert!(!is_reapply("Revert \"Reapply \"x\"\""));
        assert!(!is_reapply("Revert \"x\""));
        assert!(!is_reapply("Add x"));
    }

    #[test]
    fn declared_culprits() {
        for message in [
            "x\n\nFixes: abc1234 (\"subject\")",
            "x\n\nFixes: commit abc1234",
            "x\n\nFixes:\n abc1234 (\"subject\")",
            "x\n\nFixes: https://example.com/o/r/commit/abc1234",
            "x\n\nRegression from abc1234.",
            "Fix abc1234",
            "[parser] fix `abc1234` (#12)",
            "x\n\nFix abc1234\n\nAuthored by: A",
            "x\n\nThis fixes commit abc1234.",
            "Fixup for abc1234",
            "Bugfix for https://example.com/o/r/commit/abc1234",
            "Fix the flaky test introduced by abc1234",
            "Fix a crash in the parser, introduced in abc1234",
            "x\n\nIntroduced by abc1234.",
            "x\n\nThis was accidentally introduced in abc1234.",
            "x\n\nThere is an off-by-one here. It was introduced in abc1234.",
            "x\n\nAvoid the use-after-free that was introduced with abc1234.",
            "x\n\nCommit abc1234 (\"Add f()\") introduced a memory leak in f().",
            "x\n\nThe leak was introduced in\ncommit abc1234.",
            "x\n\nCommit abc1234 (\"é\") broke the build.",
        ] {
            assert_eq!(NamedCommits::parse(message).culprits, ["abc1234"], "{message}");
        }
    }

    #[test]
    fn history_is_no_blame_and_talk_of_a_revert_is_no_revert() {
        for message in [
            "x\n\nA bit of history. EXTRA_TAGS was introduced in commit abc1234, as a quick way.",
            "x\n\nThe error handling was introduced by abc1234.",
            "x\n\nTo avoid a crash, this flag was introduced in abc1234.",
            "x\n\nUse the helper that was introduced in abc1234.",
            "Drop the helper\n\nIt was introduced in abc1234.",
            "x\n\nCommit abc1234 introduced a helper for errors.",
            "x\n\nThe earlier fix abc1234 stays.",
            "x\n\nThis was fixed in abc1234.",
            "Fix abc1234 parsing",
            "x\n\nRecent fix abc1234 (\"y\") stays.",
            "x\n\nAdd the prefix abc1234.",
            "x\n\nInstead of reverting abc1234, mend it.",
            "x\n\nThis does not revert commit abc1234.",
            "feat(ui)!: add tabs\n\nThis reverts commit abc1234.",
            "Add tabs (#12)\n\n* Try it\n\n* Revert \"Try it\"\n\nThis reverts commit abc1234.",
        ] {
            let claims = NamedCommits::parse(message);
            assert!(claims.mentions == ["abc1234"] && claims.culprits.is_empty() && !claims.is_revert(), "{message}");
        }
    }

    #[test]
    fn quoted_trailers_and_follow_ups_are_only_mentions() {
        for message in ["x\n\n    Fixes: abc1234 (\"quoted\")", "x\n\nFollow-up to abc1234"] {
            let claims = NamedCommits::parse(message);
            assert_eq!((claims.culprits.len(), claims.mentions), (0, vec!["abc1234"]), "{message}");
        }
        assert_eq!(NamedCommits::parse("x\n\nFixes: #1234567"), NamedCommits::default());
    }

    #[test]
    fn cherry_picks_in_their_many_spellings() {
        for line in [
            "(cherry picked from commit abc1234)",
            "commit abc1234 upstream.",
            "[ Upstream commit abc1234 ]",
            "(backported from commit abc1234)",
            "(This is a cherry-pick of abc1234.)",
            "(Cherry-pick of commit abc1234.)",
            "[This is a manual cherry-pick of main commit abc1234.]",
            "[someone: cherry picked from commit abc1234, with conflicts]",
            "This is a backport of commit abc1234",
            "Backport of abc1234 from main.",
            "Backport-of: abc1234",
            "Rebased-From: abc1234",
        ] {
            assert_eq!(NamedCommits::parse(&format!("x\n\n{line}\n")).picked_from, ["abc1234"], "{line}");
        }
        for line in ["This is a partial backport of abc1234", "This fixes the\nbackport of abc1234."] {
            assert!(NamedCommits::parse(&format!("x\n\n{line}\n")).picked_from.is_empty(), "{line}");
        }
        assert_eq!(NamedCommits::parse("x\n\nCherry-picked from #1234567"), NamedCommits::default());
    }

    #[test]
    fn a_subject_in_each_kind_of_quotation() {
        for (quotation, subject) in [
            (r#"("Add the parser")"#, "Add the parser"),
            ("(\"Add the\n parser\")", "Add the parser"),
            ("(“Add the parser”)", "Add the parser"),
            ("('Add the parser')", "Add the parser"),
            (r#""Add the parser""#, "Add the parser"),
            ("(Add the parser, 2020-01-02)", "Add the parser"),
            ("(Add parse())", "Add parse()"),
            (r#"("Revert "Add it"") and def5678 ("More")"#, r#"Revert "Add it""#),
            (r#"("Call f("x") once")"#, r#"Call f("x") once"#),
        ] {
            let message = format!("x\n\nFixes: abc1234 {quotation}\nFixes: 0123abc (\"Another\")\n");
            assert_eq!(NamedCommits::parse(&message).quotation("abc1234").unwrap().text, subject, "{quotation}");
        }
        for sequel in ["", " (v2.1)", "\n\n\"Far below\""] {
            assert!(NamedCommits::parse(&format!("x\n\nFixes: abc1234{sequel}")).quotation("abc1234").is_none());
        }
    }
}
