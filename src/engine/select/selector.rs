//! The rules that weigh statements, keywords and the classifier against each other, under the user's settings.

use std::sync::Arc;

use regex::RegexSet;

use super::classifier::Classifier;
use super::clue::{Clue, ClueKind, traits};
use super::examination::{CommitClues, Examination, ExaminationDepth, SettledSelection};
use super::files::ChangedFiles;
use super::statements::StatementPatterns;
use super::upkeep::Upkeep;
use super::{habits, message, tidying};
use crate::base::error::Result;
use crate::data::{Change, FileRole, Fix, Options, SelectedBy, Selection, SelectionGrounds, subject_line_of};
use crate::repo::Repo;

/// The changed lines multiply the odds that the message and the paths give by at most this much. A commit that would
/// stay below the threshold even then is not worth a diff.
const MAX_GAIN_FROM_LINES: f64 = 7.0;

/// Tells fixes from other commits. Its fields come from the `szz.select.*` settings and from the command line.
pub struct FixSelector {
    /// These match a link that closes an issue, anywhere in a message.
    pub issue: RegexSet,
    /// These match a subject whose type is a fix, such as `fix:`.
    pub prefix: RegexSet,
    /// These match a subject whose type is not a fix, such as `feat:`.
    pub non_fix_type: RegexSet,
    /// These match the words in a subject that suggest a fix.
    pub keyword: RegexSet,
    /// These match a subject that announces a sweep, such as of typos, which overrules a keyword.
    pub sweep: RegexSet,
    pub classifier: Arc<Classifier>,
    /// The probability from which the classifier selects a commit.
    pub threshold: f64,
    /// The probability that a commit needs when its subject has a keyword, but does not start with "fix".
    pub keyword_threshold: f64,
    /// Whether the classifier may select a commit that no pattern does.
    pub classifies: bool,
    /// Whether to leave out the fixes that are known only by a keyword or by the classifier.
    pub strict: bool,
    /// Whether to leave out the commits of only tests, documentation and CI, whatever they say.
    pub product_only: bool,
    /// Whether to select every commit, fix or not.
    pub selects_all: bool,
}

impl FixSelector {
    /// Returns why a commit is selected, or `None` when it is not. `is_bug` is what the tracker says of the issues that
    /// the commit cites, if it knows any of them.
    pub fn select(&self, repo: &Repo, options: &Options, fix: &Fix, is_bug: Option<bool>) -> Result<Option<Selection>> {
        if let Some(id) = fix.id
            && !options.pathspec.is_empty()
            && !repo.changes(id)?.iter().any(|change| options.pathspec.matches(change.path()))
        {
            return Ok(None);
        }
        let depth = if self.selects_all { ExaminationDepth::Whole } else { ExaminationDepth::Enough };
        Ok(self.conclude(&self.examine(repo, options, fix, is_bug, depth)?, &self.classifier))
    }

    /// Reads a commit, which is the first half of [`Self::select`].
    pub fn examine(
        &self,
        repo: &Repo,
        options: &Options,
        fix: &Fix,
        is_bug: Option<bool>,
        depth: ExaminationDepth,
    ) -> Result<Examination> {
        if let Some(upkeep) = Upkeep::announced_by(fix) {
            return Ok(Examination::Settled(SettledSelection::not_a_fix(upkeep.reason())));
        }
        let statement = match self.statement_patterns().strongest_statement(repo, fix, is_bug) {
            Some(denial) if denial.by.is_none() => return Ok(Examination::Settled(denial)),
            statement => statement,
        };
        let changes = match fix.id {
            Some(id) => repo.changes(id)?,
            None => fix.uncommitted.clone().unwrap_or_default(),
        };
        let files = ChangedFiles::new(&options.roles, &changes);
        if let Some(reason) = self.reason_outside_product(repo, fix, &files, statement.as_ref()) {
            return Ok(Examination::Settled(SettledSelection::not_a_fix(reason)));
        }
        // The verb of `[scope] Fix a comment` is weaker than a type, and the diff can overrule it.
        let is_overruled = |statement: &SettledSelection| {
            statement.by == Some(SelectedBy::Prefix)
                && message::repairs_after_a_scope(&fix.subject_line())
                && files.objection(repo).is_some()
        };
        if let Some(statement) = statement.filter(|statement| !is_overruled(statement)) {
            return Ok(Examination::Settled(statement));
        }
        Ok(match self.collect_clues(repo, fix, &files, depth) {
            Some(commit) => Examination::Open(commit),
            None => Examination::Settled(SettledSelection::not_a_fix("is unlikely to be a fix")),
        })
    }

    fn statement_patterns(&self) -> StatementPatterns<'_> {
        let Self { issue, prefix, non_fix_type, sweep, .. } = self;
        StatementPatterns { issue, fix_type: prefix, non_fix_type, sweep }
    }

    /// Tells whether the message gives any sign of a fix: a statement, a link that closes an issue, or a keyword.
    pub(super) fn message_suggests_a_fix(&self, repo: &Repo, fix: &Fix) -> bool {
        let statement = self.statement_patterns().strongest_statement(repo, fix, None);
        statement.is_some_and(|statement| statement.by.is_some())
            || self.keyword.is_match(&fix.subject_line())
            || (self.issue.is_match(&fix.message) && !self.has_other_type(repo, fix))
    }

    /// Tells whether the subject has a type such as `feat:`.
    pub(super) fn has_other_type(&self, repo: &Repo, fix: &Fix) -> bool {
        self.statement_patterns().has_other_type(repo, fix, &fix.subject_line())
    }

    /// Returns why a commit repairs none of the product's own code, or `None` when it may or when that is not asked.
    fn reason_outside_product(
        &self,
        repo: &Repo,
        fix: &Fix,
        files: &ChangedFiles<'_>,
        statement: Option<&SettledSelection>,
    ) -> Option<&'static str> {
        if !self.product_only {
            return None;
        }
        if files.are_all(&[FileRole::Test, FileRole::Documentation]) {
            return Some("changes only tests, documentation or CI");
        }
        // An update that is reverted, or that has a culprit, went wrong in this project's own history.
        let by = statement.and_then(|statement| statement.by);
        let has_culprit = matches!(by, Some(SelectedBy::Revert | SelectedBy::Declared));
        if has_culprit { None } else { files.update(repo, &fix.subject_line()).map(Upkeep::reason) }
    }

    /// Collects the cheapest clues first. Unless the whole commit is wanted, it returns `None` as soon as the commit
    /// has no chance of being selected.
    fn collect_clues(
        &self,
        repo: &Repo,
        fix: &Fix,
        files: &ChangedFiles<'_>,
        depth: ExaminationDepth,
    ) -> Option<CommitClues> {
        let wording = message::without_a_feature_request(&fix.message);
        let subject = subject_line_of(&wording);
        let closes_issue = self.issue.is_match(&fix.message);
        let has_keyword = self.keyword.is_match(&subject);
        let is_sweep = self.sweep.is_match(&subject);
        let is_tidying = tidying::announces_tidying(&subject);
        let has_closing_link = message::has_closing_link(&fix.message) && !habits::always_closes(repo, fix);
        let mut clues = message::clues(&wording);
        clues.extend(traits([
            (closes_issue, "says that it fixes an issue"),
            (is_sweep, "sounds like a sweep"),
            (has_closing_link, "closes an issue"),
            (is_tidying, "its subject announces tidying"),
        ]));
        if message::hints_at_trouble(&subject) {
            clues.push(Clue::new(ClueKind::Shape, "subject hints at trouble"));
        } else if !files.has_test() && !message::names_trouble(&wording) {
            clues.push(Clue::new(ClueKind::Shape, "no trouble named, and no test"));
        }
        clues.extend(files.path_clues());

        let must_read_on = depth == ExaminationDepth::Whole || closes_issue || (has_keyword && !self.strict);
        if !must_read_on && !self.classifier_may_select(&clues, MAX_GAIN_FROM_LINES) {
            return None;
        }
        // A commit that cannot be read is judged by its message, so that its own record reports the cause.
        clues.extend(files.content_clues(repo).unwrap_or_default());
        if !must_read_on && !self.classifier_may_select(&clues, 1.0) {
            return None;
        }
        let objection =
            if has_keyword && is_sweep { Some("its subject announces a sweep") } else { files.objection(repo) };
        let may_be_other_work = is_tidying
            || objection.is_some()
            || message::announces_other_work(&subject)
            || message::speaks_of_housekeeping(&subject)
            || files.add_source();
        let starts_with_repair = message::starts_with_a_repair(&subject);
        let is_packaging =
            self.product_only && objection.is_none() && files.change_only_packaging(repo).unwrap_or(false);
        Some(CommitClues {
            clues,
            closes_issue,
            may_be_other_work,
            // "Fix the pom" is about the build. A manifest that fails its users gets a subject that says how.
            has_keyword: has_keyword && (!is_packaging || message::speaks_of_a_fault(&subject)),
            starts_with_repair,
            is_packaging,
            objection,
        })
    }

    /// Tells whether the classifier would select a commit if the odds that these clues give were multiplied by `gain`.
    fn classifier_may_select(&self, clues: &[Clue], gain: f64) -> bool {
        let probability = self.classifier.probability(clues);
        let at_best = gain * probability / (gain * probability + 1.0 - probability);
        !self.strict && self.classifies && at_best >= self.threshold
    }

    /// Decides on an examined commit with any classifier, which is the second half of [`Self::select`].
    pub fn conclude(&self, examination: &Examination, classifier: &Classifier) -> Option<Selection> {
        let commit = match examination {
            Examination::Open(commit) => commit,
            Examination::Settled(SettledSelection { by, reason }) => {
                let grounds = SelectionGrounds { probability: f64::from(by.is_some()), reason: (*reason).to_owned() };
                return Some(Selection { by: self.or_for_all(*by)?, grounds });
            }
        };
        let probability = classifier.probability(&commit.clues);
        let sign = self.sign_of_fix(commit, probability);
        let by = self.or_for_all(sign)?;
        let grounds = match commit.objection {
            Some(objection) if sign.is_none() => SelectionGrounds { probability: 0.0, reason: objection.to_owned() },
            None if sign.is_none() && commit.is_packaging => {
                SelectionGrounds { probability: 0.0, reason: "changes only manifests or version numbers".to_owned() }
            }
            _ if sign.is_some() || probability >= self.threshold => {
                SelectionGrounds { probability, reason: classifier.reasons_for(&commit.clues) }
            }
            _ => SelectionGrounds { probability, reason: classifier.reasons_against(&commit.clues) },
        };
        Some(Selection { by, grounds })
    }

    /// Returns what shows a commit to be a fix, or `None` when nothing does.
    fn sign_of_fix(&self, commit: &CommitClues, probability: f64) -> Option<SelectedBy> {
        let is_likely = probability >= self.threshold;
        if commit.closes_issue && (!commit.may_be_other_work || is_likely) {
            Some(SelectedBy::Issue)
        } else if self.strict || commit.objection.is_some() {
            None
        } else if commit.has_keyword && (commit.starts_with_repair || probability >= self.keyword_threshold) {
            Some(SelectedBy::Keyword)
        } else {
            (self.classifies && is_likely && !commit.is_packaging).then_some(SelectedBy::Classifier)
        }
    }

    /// Under `--all-commits`, a commit with no sign of being a fix is selected too.
    fn or_for_all(&self, sign: Option<SelectedBy>) -> Option<SelectedBy> {
        sign.or(self.selects_all.then_some(SelectedBy::All))
    }

    /// Tells whether a commit changes something, and nothing but tests, documentation and CI.
    pub fn changes_only_tests_or_docs(&self, options: &Options, changes: &[Change]) -> bool {
        ChangedFiles::new(&options.roles, changes).are_all(&[FileRole::Test, FileRole::Documentation])
    }
}
