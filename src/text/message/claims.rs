//! Commits that a message names, by the relation it claims.

use super::phrases::{Lead, ends_a_phrase, is_blamed_by, revert_is_incidental};
use super::{Quotation, pattern, subjects};

/// Hashes as the message spells them: possibly short, possibly of no commit.
#[derive(Debug, Default, PartialEq, Eq)]
#[deprecated(note = "rename: NamedCommits")]
pub struct Claims<'a> {
    pub reverts: Vec<&'a str>,
    /// The subject in `Revert "…"`.
    pub reverted_subject: Option<&'a str>,
    /// Commits named as the cause of the bug.
    pub culprits: Vec<&'a str>,
    /// Commits named without blame, as in "follow-up to".
    pub mentions: Vec<&'a str>,
    /// What this commit is a copy of, oldest first.
    pub picked_from: Vec<&'a str>,
    /// Each hash with the rest of the message.
    sequels: Vec<(&'a str, &'a str)>,
}

impl<'a> Claims<'a> {
    pub fn parse(message: &'a str) -> Self {
        let first_line = message.lines().next().unwrap_or_default();
        let mut claims = Self { reverted_subject: reverted_subject(first_line), ..Self::default() };
        // Where the previous hash ended and what it was, so that "A and B" share a relation.
        let mut previous: Option<(usize, Relation)> = None;
        for (start, hash) in hashes(message) {
            let (before, after) = (&message[..start], &message[start + hash.len()..]);
            let relation = match previous {
                Some((end, relation)) if joins_a_list(&message[end..start]) => relation,
                _ => relation(before, hash, after),
            };
            previous = Some((start + hash.len(), relation));
            claims.sequels.push((hash, after));
            let list = match relation {
                Relation::Reverts => &mut claims.reverts,
                Relation::Culprit => &mut claims.culprits,
                Relation::PickedFrom => &mut claims.picked_from,
                Relation::Mention => &mut claims.mentions,
            };
            if !list.contains(&hash) {
                list.push(hash);
            }
        }
        claims
    }

    /// The subject that is quoted after a hash, as in `Fixes: <hash> ("subject")`.
    pub fn quotation(&self, hash: &str) -> Option<Quotation> {
        self.sequels.iter().filter(|(named, _)| *named == hash).find_map(|(_, sequel)| subjects::quoted_at(sequel))
    }

    pub fn is_revert(&self) -> bool {
        !self.reverts.is_empty() || self.reverted_subject.is_some()
    }
}

/// Tells cheaply whether a message could name a commit that it copies or reverts, so that a walk over a whole history
/// need parse only the few messages that pass.
///
/// Each fragment belongs to a phrase that the parser knows: "cherry picked", "upstream", "backport", "Rebased-From" and
/// "revert". Most lack their first letter, so that one plain search finds the word with or without a capital. A
/// spelling in other cases, such as "REVERT", is missed.
pub fn may_name_pick_or_revert(message: &str) -> bool {
    const FRAGMENTS: [&str; 5] = ["ick", "pstream", "ackport", "Rebased", "evert"];
    FRAGMENTS.iter().any(|fragment| message.contains(fragment))
}

/// Whether the message is a revert of a revert, which brings a change back and fixes nothing.
pub fn is_reapply(message: &str) -> bool {
    let (mut subject, mut reapplied) = (message.trim_start(), false);
    loop {
        if let Some(inner) = subject.strip_prefix("Revert \"") {
            (subject, reapplied) = (inner, !reapplied);
        } else if let Some(inner) = subject.strip_prefix("Reapply \"") {
            subject = inner;
        } else {
            return subject.len() < message.trim_start().len() && !reapplied;
        }
    }
}

fn reverted_subject(first_line: &str) -> Option<&str> {
    Some(first_line.strip_prefix("Revert \"")?.rsplit_once('"')?.0)
}

#[derive(Clone, Copy)]
enum Relation {
    Reverts,
    Culprit,
    PickedFrom,
    Mention,
}

/// Words of 7 to 64 hexadecimal digits, with their offsets.
fn hashes(message: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
    words
        .filter(|word| (7..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .map(move |word| (word.as_ptr() as usize - message.as_ptr() as usize, word))
        .filter(|(start, _)| !message[..*start].ends_with('#'))
}

fn joins_a_list(between: &str) -> bool {
    between.len() < 400
        && pattern!(r"^(?:[ \n]*\((?s:.*)\))?[ \n]*(?:,|,?[ \n]*and|&|\+)[ \n]*(?:commit[ \n]+)?$").is_match(between)
}

fn relation(before: &str, hash: &str, after: &str) -> Relation {
    let line =
        before[before.floor_char_boundary(before.len().saturating_sub(200))..].rsplit('\n').next().unwrap_or_default();
    let line = line.to_ascii_lowercase();
    let words = line.trim_start_matches(['(', '[']).split_whitespace().collect::<Vec<_>>();
    let is_quoted = line.starts_with([' ', '\t', '>']);
    let is_link = |word: &str| word.starts_with("http") && word.ends_with("/commit/");
    let is_blaming_key =
        |key: &str| matches!(key.trim_end_matches(':'), "fixes" | "regression-of" | "introduced-by" | "caused-by");
    match words[..] {
        _ if is_quoted => {}
        ["cherry-picked" | "backported", "from"]
        | ["cherry-picked" | "backported", "from", "commit"]
        | ["cherry", "picked", "from"]
        | ["cherry", "picked", "from", "commit"]
        | ["backport-of:" | "rebased-from:"] => return Relation::PickedFrom,
        ["upstream", "commit"] if line.starts_with('[') => return Relation::PickedFrom,
        ["commit"] if after.get(..9).is_some_and(|word| word.eq_ignore_ascii_case(" upstream")) => {
            return Relation::PickedFrom;
        }
        [key] | [key, "commit" | "commit:"] if is_blaming_key(key) => return Relation::Culprit,
        [key, link] if is_blaming_key(key) && is_link(link) => return Relation::Culprit,
        _ => {}
    }
    let lead = Lead::before(before);
    // After "Fix", digits alone are the number of an issue, and letters alone a word.
    let is_mixed = hash.contains(|c: char| c.is_ascii_digit()) && hash.contains(|c: char| c.is_ascii_alphabetic());
    if lead.reverts() {
        if revert_is_incidental(before) { Relation::Mention } else { Relation::Reverts }
    } else if lead.blames()
        || is_blamed_by(after)
        || (lead.says_fix() && !is_quoted && (is_mixed || hash.len() >= 12) && ends_a_phrase(after))
    {
        Relation::Culprit
    } else {
        Relation::Mention
    }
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
            assert_eq!(Claims::parse(message).reverts, ["abc1234"], "{message}");
        }
        assert_eq!(Claims::parse("x\n\nThis reverts commits abc1234 and def5678.").reverts, ["abc1234", "def5678"]);
        assert_eq!(Claims::parse("Revert \"Add x\" (#12)").reverted_subject, Some("Add x"));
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
            assert_eq!(Claims::parse(message).culprits, ["abc1234"], "{message}");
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
            let claims = Claims::parse(message);
            assert!(claims.mentions == ["abc1234"] && claims.culprits.is_empty() && !claims.is_revert(), "{message}");
        }
    }

    #[test]
    fn quoted_trailers_and_follow_ups_are_only_mentions() {
        for message in ["x\n\n    Fixes: abc1234 (\"quoted\")", "x\n\nFollow-up to abc1234"] {
            let claims = Claims::parse(message);
            assert_eq!((claims.culprits.len(), claims.mentions), (0, vec!["abc1234"]), "{message}");
        }
        assert_eq!(Claims::parse("x\n\nFixes: #1234567"), Claims::default());
    }

    #[test]
    fn cherry_picks_in_their_many_spellings() {
        for line in [
            "(cherry picked from commit abc1234)",
            "commit abc1234 upstream.",
            "[ Upstream commit abc1234 ]",
            "(backported from commit abc1234)",
            "Backport-of: abc1234",
            "Rebased-From: abc1234",
        ] {
            assert_eq!(Claims::parse(&format!("x\n\n{line}\n")).picked_from, ["abc1234"], "{line}");
        }
        assert_eq!(Claims::parse("x\n\nCherry-picked from #1234567"), Claims::default());
    }
}
