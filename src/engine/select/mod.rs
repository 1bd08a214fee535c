//! Which commits of a range are fixes: what their developers say, and otherwise what a classifier makes of them.

mod classifier;
mod clue;
mod diff;
mod fit;
mod habits;
mod message;
mod tracker;

use std::sync::Arc;

use globset::GlobSet;
use regex::RegexSet;

pub use classifier::Classifier;
pub use fit::{Example, fit};
pub use tracker::{IssueKinds, Issues, Tracker};

use crate::base::error::Result;
use crate::data::{Change, FileRole, Fix, Options, SelectedBy, Selection, SelectionGrounds};
use crate::repo::Repo;
use crate::text::message::{Claims, is_reapply, pattern};
use clue::{Clue, traits};
use diff::Files;

/// The most by which the changed lines multiply the odds that the message and the paths give.
const MOST_FROM_LINES: f64 = 7.0;

#[deprecated(note = "rename: FixSelector")]
pub struct Selector {
    /// Anywhere in the message: a link that closes an issue.
    pub issue: RegexSet,
    /// The next four are tried on the subject.
    pub prefix: RegexSet,
    /// A type that is not a fix.
    #[deprecated(note = "rename: non_fix_type")]
    pub other: RegexSet,
    pub keyword: RegexSet,
    /// Overrules a keyword.
    pub sweep: RegexSet,
    pub ci: GlobSet,
    pub classifier: Arc<Classifier>,
    /// The probability from which the classifier selects a commit.
    pub threshold: f64,
    /// Whether the classifier may select a commit that no pattern does.
    pub classifies: bool,
    /// Leave out fixes known only by a keyword or the classifier.
    pub strict: bool,
    /// Leave out commits of only tests, documentation and CI, whatever they say.
    pub product_only: bool,
    /// Select every commit.
    #[deprecated(note = "rename: selects_all")]
    pub all: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[deprecated(note = "rename: ExaminationDepth")]
pub enum Reading {
    Whole,
    /// Stop once it is plain that the commit is not selected.
    Enough,
}

/// A commit before the classifier is asked.
#[deprecated(note = "rename: Examination")]
pub enum Standing {
    /// With why it is a fix, or `None` and why it is not.
    Settled(Option<SelectedBy>, &'static str),
    Open(Case),
}

pub struct Case {
    pub clues: Vec<Clue>,
    closes_issue: bool,
    /// Features close issues too, so the link then needs the classifier's consent.
    may_be_feature: bool,
    has_keyword: bool,
    /// Why neither a keyword nor the classifier may select it.
    objection: Option<&'static str>,
}

impl Selector {
    /// `is_bug` is what the tracker says of the issues that the commit cites, if it knows any of them.
    pub fn select(&self, repo: &Repo, options: &Options, fix: &Fix, is_bug: Option<bool>) -> Result<Option<Selection>> {
        if let Some(id) = fix.id
            && !options.pathspec.is_empty()
            && !repo.changes(id)?.iter().any(|change| options.pathspec.matches(change.path()))
        {
            return Ok(None);
        }
        let reading = if self.all { Reading::Whole } else { Reading::Enough };
        Ok(self.conclude(&self.examine(repo, options, fix, is_bug, reading)?, &self.classifier))
    }

    pub fn examine(
        &self,
        repo: &Repo,
        options: &Options,
        fix: &Fix,
        is_bug: Option<bool>,
        reading: Reading,
    ) -> Result<Standing> {
        let subject = fix.subject();
        let said = self.statement(repo, fix, &subject, is_bug);
        if let Some((None, reason)) = said {
            return Ok(Standing::Settled(None, reason));
        }
        let changes = match fix.id {
            Some(id) => repo.changes(id)?,
            None => fix.uncommitted.clone().unwrap_or_default(),
        };
        if self.product_only && self.is_aside(options, &changes) {
            return Ok(Standing::Settled(None, "changes only tests, documentation or CI"));
        }
        if let Some((by, reason)) = said {
            return Ok(Standing::Settled(by, reason));
        }
        let files = Files { all: changes.iter().map(|change| (change, self.role(options, change))).collect() };
        let (closes_issue, has_keyword) = (self.issue.is_match(&fix.message), self.keyword.is_match(&subject));
        let mut clues = message::clues(&fix.message);
        let is_sweep = self.sweep.is_match(&subject);
        clues.extend(traits([(closes_issue, "says that it fixes an issue"), (is_sweep, "sounds like a sweep")]));
        let closes_something = message::has_closing_link(&fix.message) && !habits::always_closes(repo, fix);
        clues.extend(traits([(closes_something, "closes an issue")]));
        clues.extend(files.outline());
        let is_hopeless = |clues: &[Clue], factor: f64| {
            let probability = self.classifier.probability(clues);
            let at_best = factor * probability / (factor * probability + 1.0 - probability);
            let has_chance = !self.strict && (has_keyword || (self.classifies && at_best >= self.threshold));
            reading == Reading::Enough && !closes_issue && !has_chance
        };
        let unlikely = Standing::Settled(None, "is unlikely to be a fix");
        if is_hopeless(&clues, MOST_FROM_LINES) {
            return Ok(unlikely);
        }
        // A commit that cannot be read is judged by its message, so that its own record reports the cause.
        clues.extend(files.content(repo).unwrap_or_default());
        if is_hopeless(&clues, 1.0) {
            return Ok(unlikely);
        }
        let objection = if has_keyword && is_sweep {
            Some("its subject announces a sweep")
        } else if files.are_many() {
            Some("sweeps over many files")
        } else if !files.change_behaviour(repo).unwrap_or(true) {
            Some("changes no source beyond layout, comments and spelling")
        } else {
            None
        };
        let may_be_feature = message::announces_other_work(&subject) || files.add_source();
        Ok(Standing::Open(Case { clues, closes_issue, may_be_feature, has_keyword, objection }))
    }

    pub fn conclude(&self, standing: &Standing, classifier: &Classifier) -> Option<Selection> {
        let or_all = |by: Option<SelectedBy>| by.or(self.all.then_some(SelectedBy::All));
        let case = match standing {
            Standing::Settled(by, reason) => {
                let grounds = SelectionGrounds { probability: f64::from(by.is_some()), reason: (*reason).to_owned() };
                return Some(Selection { by: or_all(*by)?, grounds });
            }
            Standing::Open(case) => case,
        };
        let probability = classifier.probability(&case.clues);
        let (by, objection) = if case.closes_issue && (!case.may_be_feature || probability >= self.threshold) {
            (Some(SelectedBy::Issue), None)
        } else if self.strict || case.objection.is_some() {
            (None, case.objection)
        } else if case.has_keyword {
            (Some(SelectedBy::Keyword), None)
        } else {
            ((self.classifies && probability >= self.threshold).then_some(SelectedBy::Classifier), None)
        };
        let selected_by = or_all(by)?;
        let grounds = match objection {
            Some(reason) => SelectionGrounds { probability: 0.0, reason: reason.to_owned() },
            None => SelectionGrounds {
                probability,
                reason: classifier.reason(&case.clues, by.is_some() || probability >= self.threshold),
            },
        };
        Some(Selection { by: selected_by, grounds })
    }

    /// What the developers or their tracker say outright, strongest first.
    fn statement(
        &self,
        repo: &Repo,
        fix: &Fix,
        subject: &str,
        is_bug: Option<bool>,
    ) -> Option<(Option<SelectedBy>, &'static str)> {
        // A merge repeats the messages of its commits, which are scanned themselves.
        if fix.parents.len() > 1 {
            return Some((None, "is a merge"));
        }
        let (message, claims) = (&fix.message, Claims::parse(&fix.message));
        Some(if is_reapply(message) {
            (None, "brings a reverted change back")
        } else if claims.is_revert() || backs_out(subject) {
            (Some(SelectedBy::Revert), "reverts a commit")
        } else if !claims.culprits.is_empty() {
            (Some(SelectedBy::Declared), "names its culprit")
        } else if is_bug == Some(false) {
            (None, "cites only issues that are not bugs")
        } else if self.other.is_match(subject)
            && !self.prefix.is_match(subject)
            && !is_for_stable(message)
            && !habits::names_a_subsystem(repo, fix, subject)
        {
            (None, "its type is not a fix")
        } else if is_bug == Some(true) || self.cites_a_bug(message) {
            (Some(SelectedBy::Issue), "cites a bug")
        } else if self.prefix.is_match(subject) {
            (
                Some(if self.issue.is_match(message) { SelectedBy::Issue } else { SelectedBy::Prefix }),
                "its type is a fix",
            )
        } else if is_for_stable(message) {
            (Some(SelectedBy::Stable), "is marked for the stable branches")
        } else {
            return None;
        })
    }

    /// Whether a link says more than that some issue is closed, as `Bug: 12` and a CVE id do.
    fn cites_a_bug(&self, message: &str) -> bool {
        let closing = pattern!(concat!(
            r"(?i-u)\b(?:fix(?:e[sd])?|resolve[sd]?|close[sd]?):? +(?:issue +)?",
            r"([\w./-]*#[0-9]|[a-z]+-[0-9]|<?https?://[!-~]*/(?:issues?|browse|tickets?)/)"
        ));
        self.issue.is_match(message) && self.issue.is_match(&closing.replace_all(message, "$1"))
    }

    /// Whether only tests, documentation and CI change.
    #[deprecated(note = "rename: changes_only_tests_or_docs")]
    pub fn is_aside(&self, options: &Options, changes: &[Change]) -> bool {
        !changes.is_empty()
            && changes
                .iter()
                .all(|change| matches!(self.role(options, change), FileRole::Test | FileRole::Documentation))
    }

    /// CI counts as a test.
    fn role(&self, options: &Options, change: &Change) -> FileRole {
        match options.roles.listed(change.path()) {
            None if self.ci.is_match(change.path().to_string()) => FileRole::Test,
            listed => listed.unwrap_or(FileRole::Source),
        }
    }
}

fn backs_out(subject: &str) -> bool {
    pattern!(r"(?i-u)^(?:\[[ -~]*?\] *|(?:bug )?[\w/#-]+(?::| -) +)?(?:revert(?:\([ -~]*?\))?!?:|back(?:ed|ing|s)?[ -]?out\b)")
        .is_match(subject)
}

fn is_for_stable(message: &str) -> bool {
    pattern!(r#"(?im-u)^cc:[ \t]*(?:[ -~]*[ <,"])?(?:[a-z]+-)?stable(?:@|[ \t]*(?:[#>,]|\r?$))"#).is_match(message)
}
