//! Tells fixes from other commits, more leniently than a plain run does, and finds their culprits.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{Analysis, Fix, GUESSED_SELECTIONS, Id, SelectedBy};
use crate::engine::select::FixSelector;
use crate::session::{BugReports, Session, SubjectPreparer};
use crate::text::message::pattern;

/// A missed fix costs a stable branch more than an extra one costs the plan's reader, so the plan uses a lower
/// threshold: the odds that it asks of the classifier are this share of the usual ones.
const LENIENCE: f64 = 1.0 / 3.0;
/// A range with few fixes says little about its project's habits, so the share of fixes that are marked as such is
/// worked out as if there were this many more unmarked ones.
const IMAGINED_UNMARKED_FIXES: usize = 10;

/// A function that is told how many commits are done, and how many there are in all.
pub type ProgressCallback<'a> = &'a mut dyn FnMut(usize, usize);

/// Picks out the fixes that a stable branch may want, and finds the culprit of each.
pub struct FixFinder<'a> {
    pub session: &'a Session,
    pub threads: usize,
    /// The report dates that a list of fixes gives, in seconds since the epoch.
    pub listed_dates: FxHashMap<Id, i64>,
    selector: FixSelector,
    preparer: SubjectPreparer<'a>,
}

/// A commit that the selector took for a fix, with what is needed to judge it again among the others.
struct SelectedCommit {
    id: Id,
    is_marked_as_fix: bool,
    /// The classifier's probability, when nothing but the classifier selected the commit.
    guessed_with: Option<f64>,
}

impl<'a> FixFinder<'a> {
    pub fn new(session: &'a Session, selector: FixSelector, reports: &'a BugReports, threads: usize) -> Result<Self> {
        let threshold = scale_odds(selector.threshold, LENIENCE);
        // Stable branches take the fixes of their tests and builds too.
        let selector = FixSelector { product_only: false, threshold, ..selector };
        let preparer = SubjectPreparer::new(session, reports, None)?;
        Ok(Self { session, threads, listed_dates: FxHashMap::default(), selector, preparer })
    }

    /// Returns the fixes among these commits. The more of them are marked as fixes, the less likely it is that an
    /// unmarked commit is one, and so the more is asked of the classifier.
    pub(super) fn fixes_among(&self, commits: &[Id]) -> Result<Vec<Id>> {
        let mut selected = Vec::new();
        in_order(
            commits,
            self.threads,
            |&id| self.select(id),
            |_, commit| {
                selected.extend(commit);
                Ok(())
            },
        )?;
        let marked = selected.iter().filter(|commit| commit.is_marked_as_fix).count();
        let marked_share = marked as f64 / (selected.len() + IMAGINED_UNMARKED_FIXES) as f64;
        let threshold = if self.selector.selects_all {
            0.0
        } else {
            scale_odds(self.selector.threshold, 1.0 / (1.0 - marked_share))
        };
        selected.retain(|commit| commit.guessed_with.is_none_or(|probability| probability >= threshold));
        Ok(selected.iter().map(|commit| commit.id).collect())
    }

    /// Returns `None` for a commit that is no fix.
    fn select(&self, id: Id) -> Option<SelectedCommit> {
        let Ok(fix) = self.fix(id) else {
            // A commit that cannot be read stays in, so that its own record reports the cause.
            return Some(SelectedCommit { id, is_marked_as_fix: false, guessed_with: None });
        };
        let grounds = fix.grounds?;
        Some(SelectedCommit {
            id,
            is_marked_as_fix: matches!(fix.selected_by, SelectedBy::Declared | SelectedBy::Prefix | SelectedBy::Stable),
            guessed_with: (fix.selected_by == SelectedBy::Classifier).then_some(grounds.probability),
        })
    }

    /// Reads a commit, with its report date. The result has `grounds` only if it is selected as a fix.
    pub(super) fn fix(&self, id: Id) -> Result<Fix> {
        let mut fix = self.preparer.read_and_select(id, &self.selector)?;
        fix.reported = self.preparer.report_date(self.listed_dates.get(&id).copied(), &fix.message);
        Ok(fix)
    }

    /// Tells whether a commit would be called a fix if this description were its message. A guess is not enough.
    pub(super) fn is_described_as_fix(&self, id: Id, description: &str) -> Result<bool> {
        let repo = self.session.repo();
        let mut fix = repo.fix(id)?;
        fix.parents.truncate(1);
        fix.message = description.to_owned();
        let selection =
            self.selector.select(repo, &self.session.options, &fix, self.preparer.cites_bug(description))?;
        Ok(selection.is_some_and(|selection| !GUESSED_SELECTIONS.contains(&selection.by)))
    }

    /// Tells whether a commit counts as a fix only because it says where it was reported. Projects write that line for
    /// features too, so it is no better than a guess, unless the tracker's export calls the issue a bug.
    pub(super) fn is_only_reported(&self, id: Id, fix: &Fix) -> Result<bool> {
        let rest = pattern!(r"(?im)^reported-at:.*$").replace_all(&fix.message, "");
        Ok(fix.selected_by == SelectedBy::Issue
            && rest.len() < fix.message.len()
            && self.preparer.cites_bug(&fix.message) != Some(true)
            && !self.is_described_as_fix(id, &rest)?)
    }

    /// Returns the record of a commit that could not be examined, with as much of the commit as can be read.
    pub(super) fn failure(&self, id: Id, error: Error) -> Analysis {
        let fix = self.session.repo().fix(id).unwrap_or(Fix { id: Some(id), ..Fix::default() });
        self.session.failure(fix.into(), error)
    }
}

/// Returns the probability whose odds are `factor` times those of `probability`.
fn scale_odds(probability: f64, factor: f64) -> f64 {
    probability * factor / (probability * factor + 1.0 - probability)
}
