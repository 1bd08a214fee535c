//! What issue trackers say of a commit: whether it cites a bug, and when that bug was reported.
//!
//! We never ask a tracker itself. The user exports its issues to files, and passes them with `--issues`.

use std::collections::BTreeMap;

use regex::RegexSet;

use crate::input::Issue;
use crate::text::message::{IssueCitation, TrackerProject, citations, pattern};

/// The issues of every export.
#[derive(Debug, Default)]
pub struct Issues {
    /// Several projects can have an issue `#12`, so the issues of one name are kept by the project that their URL
    /// names. An issue with no URL, or with a name such as `ABC-12` that needs none, is kept under `None`.
    by_name: BTreeMap<String, BTreeMap<Option<TrackerProject>, Issue>>,
}

impl Issues {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn add(&mut self, issues: Vec<Issue>) {
        for issue in issues {
            let project = match &issue.url {
                Some(url) if issue.name.starts_with('#') => TrackerProject::from_address(url),
                _ => None,
            };
            self.by_name.entry(issue.name.clone()).or_default().insert(project, issue);
        }
    }

    /// Returns the project that the exports' URLs name, or `None` when they name several or none.
    fn only_project(&self) -> Option<&TrackerProject> {
        let mut projects = self.by_name.values().flat_map(BTreeMap::keys).flatten();
        let first = projects.next()?;
        projects.all(|other| other.is_same_as(first)).then_some(first)
    }

    /// Returns the issue of this name whose project is not known.
    fn without_project(&self, name: &str) -> Option<&Issue> {
        self.by_name.get(name)?.get(&None)
    }
}

/// Patterns for the types and labels that say what an issue is. Others, such as a component's name, say nothing.
pub struct IssueKinds {
    /// These match a type or label that means a bug.
    pub bug: RegexSet,
    /// These match a label that means something else, such as a feature or a question.
    pub other: RegexSet,
}

impl IssueKinds {
    /// Tells whether an issue is a bug, or returns `None` when it has no type and its labels do not say.
    fn is_bug(&self, issue: &Issue) -> Option<bool> {
        let denies_a_bug = pattern!(r"(?i)(?:^|[^a-z])(?:not?|non|isn.?t)[ _.-]*(?:an?[ _.-]*)?(?:bug|defect)");
        if issue.types.iter().chain(&issue.labels).any(|name| denies_a_bug.is_match(name)) {
            Some(false)
        } else if !issue.types.is_empty() {
            Some(any_matches(&issue.types, &self.bug))
        } else if any_matches(&issue.labels, &self.bug) {
            Some(true)
        } else if any_matches(&issue.labels, &self.other) {
            Some(false)
        } else {
            None
        }
    }
}

/// Tells whether any type or label matches, once denials such as "not a regression" are taken out of it. What is no
/// regression, or no security matter, may be a bug all the same.
fn any_matches(names: &[String], patterns: &RegexSet) -> bool {
    let denial =
        pattern!(r"(?i)(?:^|[^a-z])(?:not?|non|isn.?t)[ _.-]*(?:an?[ _.-]*)?(?:regression|crash|security|vulnerab)");
    names.iter().any(|name| patterns.is_match(&denial.replace_all(name, "")))
}

/// Looks up the exported issues that one repository's messages cite.
pub struct IssueLookup<'a> {
    issues: &'a Issues,
    kinds: IssueKinds,
    /// The projects in which a bare `#12` counts.
    own_projects: Vec<TrackerProject>,
}

impl<'a> IssueLookup<'a> {
    /// `own_projects` is what the repository knows of itself. Exports of a single project are taken to be its own too.
    pub fn new(issues: &'a Issues, kinds: IssueKinds, mut own_projects: Vec<TrackerProject>) -> Self {
        own_projects.extend(issues.only_project().cloned());
        Self { issues, kinds, own_projects }
    }

    /// Tells whether a message cites a bug. Returns `Some(false)` only when every exported issue that it cites is known
    /// not to be one, and `None` when the tracker does not say.
    pub fn is_bug(&self, message: &str) -> Option<bool> {
        let verdicts: Vec<Option<bool>> = self.cited(message).iter().map(|issue| self.kinds.is_bug(issue)).collect();
        if verdicts.contains(&Some(true)) {
            Some(true)
        } else if verdicts.is_empty() || verdicts.contains(&None) {
            None
        } else {
            Some(false)
        }
    }

    /// Returns the time of the earliest report among the cited issues that may be bugs.
    pub fn reported(&self, message: &str) -> Option<i64> {
        let bugs = self.cited(message).into_iter().filter(|issue| self.kinds.is_bug(issue) != Some(false));
        bugs.map(|issue| issue.reported).min()
    }

    /// Returns a warning about the first link that was passed over, though it may lead to an exported issue.
    pub fn ambiguous_link_warning(&self, message: &str) -> Option<String> {
        let link = citations(message).find(|citation| self.is_ambiguous_link(citation))?.address?;
        Some(format!(
            "{link} may be another project's issue, so it gives no report date; export each issue's URL, or set szz.issues.url"
        ))
    }

    fn is_ambiguous_link(&self, citation: &IssueCitation<'_>) -> bool {
        citation.is_link()
            && self.issues.without_project(&citation.name).is_some()
            && self.find(citation).is_none()
            && citation.project().is_some_and(|project| self.may_be_own(&project))
    }

    /// Tells whether a project could be this one under another address.
    fn may_be_own(&self, project: &TrackerProject) -> bool {
        self.own_projects.is_empty()
            || project.path.is_empty()
            || self.own_projects.iter().any(|own| own.is_named_like(project))
    }

    fn cited(&self, message: &str) -> Vec<&'a Issue> {
        citations(message).filter_map(|citation| self.find(&citation)).collect()
    }

    /// Returns the exported issue that a citation means. An issue whose project is not known is taken for one of this
    /// repository's own.
    fn find(&self, citation: &IssueCitation<'_>) -> Option<&'a Issue> {
        let namesakes = self.issues.by_name.get(&citation.name)?;
        let named_project = citation.project();
        let meant_projects = if citation.address.is_some() { named_project.as_slice() } else { &self.own_projects };
        let is_meant = |project: &TrackerProject| meant_projects.iter().any(|meant| meant.is_same_as(project));
        for (project, issue) in namesakes {
            if project.as_ref().is_some_and(is_meant) {
                return Some(issue);
            }
        }
        let means_own_project = citation.address.is_none() || self.own_projects.iter().any(is_meant);
        if means_own_project { self.issues.without_project(&citation.name) } else { None }
    }
}
