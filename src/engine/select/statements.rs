//! Reads what a commit's developers, or their issue tracker, say outright about whether it is a fix.

use regex::RegexSet;

use super::examination::SettledSelection;
use super::habits;
use crate::data::{Fix, SelectedBy};
use crate::repo::Repo;
use crate::text::message::{NamedCommits, is_reapply, pattern};

/// The patterns from the settings by which a message says what kind of commit it is.
pub struct StatementPatterns<'a> {
    /// These match a link that closes an issue, anywhere in the message.
    pub issue: &'a RegexSet,
    /// These match a subject whose type is a fix.
    pub fix_type: &'a RegexSet,
    /// These match a subject whose type is anything else.
    pub non_fix_type: &'a RegexSet,
    /// These match a subject that announces a sweep, such as of typos.
    pub sweep: &'a RegexSet,
}

impl StatementPatterns<'_> {
    /// Returns the strongest statement about the commit, or `None` when there is none. `is_bug` is what the tracker
    /// says of the issues that the commit cites, if it knows any of them.
    pub fn strongest_statement(&self, repo: &Repo, fix: &Fix, is_bug: Option<bool>) -> Option<SettledSelection> {
        if fix.parents.len() > 1 {
            // A merge repeats the messages of its commits, which are scanned themselves.
            return Some(SettledSelection::not_a_fix("is a merge"));
        }
        let message = &fix.message;
        let subject = &fix.subject_line();
        let claims = NamedCommits::parse(message);
        Some(if is_reapply(message) {
            SettledSelection::not_a_fix("brings a reverted change back")
        } else if claims.is_revert() || backs_out(subject) {
            SettledSelection::fix(SelectedBy::Revert, "reverts a commit")
        } else if !claims.culprits.is_empty() {
            SettledSelection::fix(SelectedBy::Declared, "names its culprit")
        } else if is_bug == Some(false) {
            SettledSelection::not_a_fix("cites only issues that are not bugs")
        } else if self.has_other_type(repo, fix, subject) {
            SettledSelection::not_a_fix("its type is not a fix")
        } else if is_bug == Some(true) || self.cites_a_bug(message) {
            SettledSelection::fix(SelectedBy::Issue, "cites a bug")
        } else if self.has_fix_type(subject) {
            let by = if self.issue.is_match(message) { SelectedBy::Issue } else { SelectedBy::Prefix };
            SettledSelection::fix(by, "its type is a fix")
        } else if is_for_stable(message) {
            SettledSelection::fix(SelectedBy::Stable, "is marked for the stable branches")
        } else {
            return None;
        })
    }

    /// Tells whether the subject has a type such as `feat:`, and nothing else says that the commit is a fix even so.
    pub fn has_other_type(&self, repo: &Repo, fix: &Fix, subject: &str) -> bool {
        self.non_fix_type.is_match(subject)
            && !self.fix_type.is_match(subject)
            && !is_for_stable(&fix.message)
            && !habits::names_a_subsystem(repo, fix, subject)
    }

    /// Tells whether the subject has a type such as `fix:`. The verb of `[scope] Fix typos` is no more than a keyword, so
    /// a sweep overrules it. A tracker's key in the brackets is no scope at all.
    fn has_fix_type(&self, subject: &str) -> bool {
        let is_only_a_keyword = (subject.starts_with('[') && self.sweep.is_match(subject))
            || pattern!(r"^(?:\[[A-Z][A-Z0-9]+-[0-9]+\]:? *)+(?i-u:fix)(?:e[sd])? ").is_match(subject);
        self.fix_type.is_match(subject) && !is_only_a_keyword
    }

    /// Tells whether a link says more than that some issue is closed, as `Bug: 12` and a CVE id do. It does when it
    /// still matches after words such as "fixes" and "closes" are taken away.
    fn cites_a_bug(&self, message: &str) -> bool {
        let closing = pattern!(concat!(
            r"(?i-u)\b(?:fix(?:e[sd])?|resolve[sd]?|close[sd]?):? +(?:issue +)?",
            r"([\w./-]*#[0-9]|[a-z]+-[0-9]|<?https?://[!-~]*/(?:issues?|browse|tickets?)/)"
        ));
        self.issue.is_match(message) && self.issue.is_match(&closing.replace_all(message, "$1"))
    }
}

/// Tells whether a subject announces a revert in other words than git's, such as `revert:` or "Back out".
fn backs_out(subject: &str) -> bool {
    pattern!(r"(?i-u)^(?:\[[ -~]*?\] *|(?:bug )?[\w/#-]+(?::| -) +)?(?:revert(?:\([ -~]*?\))?!?:|back(?:ed|ing|s)?[ -]?out\b)")
        .is_match(subject)
}

/// Tells whether a message has a trailer such as `Cc: stable@vger.kernel.org`.
fn is_for_stable(message: &str) -> bool {
    pattern!(r#"(?im-u)^cc:[ \t]*(?:[ -~]*[ <,"])?(?:[a-z]+-)?stable(?:@|[ \t]*(?:[#>,]|\r?$))"#).is_match(message)
}
