//! What issue trackers say of a commit: whether it cites a bug, and when that was reported.

use std::collections::BTreeMap;

use regex::RegexSet;

use crate::input::Issue;
use crate::text::message::{Citation, Project, citations, pattern};

/// The issues of every export: by name, and then by the project that the export says they belong to.
#[derive(Debug, Default)]
pub struct Issues(BTreeMap<String, BTreeMap<Option<Project>, Issue>>);

impl Issues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, issues: Vec<Issue>) {
        for issue in issues {
            let project = issue.url.as_deref().filter(|_| issue.name.starts_with('#')).and_then(Project::at);
            self.0.entry(issue.name.clone()).or_default().insert(project, issue);
        }
    }
}

/// Patterns for the types and labels that say what an issue is. Others, such as a component's name, say nothing.
pub struct IssueKinds {
    pub bug: RegexSet,
    pub other: RegexSet,
}

/// The exports, as one repository's messages refer to them.
#[deprecated(note = "rename: IssueTracker")]
pub struct Tracker<'a> {
    issues: &'a Issues,
    kinds: IssueKinds,
    /// The projects in which a bare `#12` counts.
    own: Vec<Project>,
}

impl<'a> Tracker<'a> {
    /// `own` is what the repository knows of itself. Exports of a single project are taken to be its own too.
    pub fn new(issues: &'a Issues, kinds: IssueKinds, mut own: Vec<Project>) -> Self {
        let mut exported = issues.0.values().flat_map(BTreeMap::keys).flatten();
        own.extend(exported.next().filter(|first| exported.all(|other| other.is(first))).cloned());
        Self { issues, kinds, own }
    }

    fn find(&self, citation: &Citation<'_>) -> Option<&'a Issue> {
        let (namesakes, named) = (self.issues.0.get(&citation.name)?, citation.project());
        let meant = if citation.address.is_some() { named.as_slice() } else { &self.own };
        let is_meant = |project: &Project| meant.iter().any(|one| one.is(project));
        let placed = namesakes.iter().find(|(project, _)| project.as_ref().is_some_and(is_meant)).map(|found| found.1);
        placed.or(namesakes.get(&None).filter(|_| citation.address.is_none() || self.own.iter().any(is_meant)))
    }

    fn cited(&self, message: &str) -> Vec<&'a Issue> {
        citations(message).filter_map(|citation| self.find(&citation)).collect()
    }

    /// Whether any cited issue is a bug; `None` when the tracker does not say.
    pub fn is_bug(&self, message: &str) -> Option<bool> {
        let verdicts: Vec<Option<bool>> = self.cited(message).iter().map(|issue| self.kinds.is_bug(issue)).collect();
        if verdicts.contains(&Some(true)) { Some(true) } else { verdicts.into_iter().min().flatten() }
    }

    /// The earliest report among the cited issues that may be bugs.
    pub fn reported(&self, message: &str) -> Option<i64> {
        let bugs = self.cited(message).into_iter().filter(|issue| self.kinds.is_bug(issue) != Some(false));
        bugs.map(|issue| issue.reported).min()
    }

    /// About a link that was passed over, though it may lead to an issue of the export.
    #[deprecated(note = "rename: ambiguous_link_warning")]
    pub fn doubt(&self, message: &str) -> Option<String> {
        let may_be_ours = |project: Project| {
            self.own.is_empty() || project.path.is_empty() || self.own.iter().any(|own| own.is_named_like(&project))
        };
        let is_doubtful = |citation: &Citation<'_>| {
            let is_unplaced = self.issues.0.get(&citation.name).is_some_and(|namesakes| namesakes.contains_key(&None));
            citation.is_link()
                && is_unplaced
                && self.find(citation).is_none()
                && citation.project().is_some_and(may_be_ours)
        };
        let link = citations(message).find(is_doubtful)?.address?;
        Some(format!(
            "{link} may be another project's issue, so it gives no report date; export each issue's URL, or set szz.issues.url"
        ))
    }
}

impl IssueKinds {
    fn is_bug(&self, issue: &Issue) -> Option<bool> {
        let denies_a_bug = pattern!(r"(?i)(?:^|[^a-z])(?:not?|non|isn.?t)[ _.-]*(?:an?[ _.-]*)?(?:bug|defect)");
        if issue.types.iter().chain(&issue.labels).any(|name| denies_a_bug.is_match(name)) {
            return Some(false);
        }
        // What is no regression, or no security matter, may be a bug all the same.
        let denial = pattern!(
            r"(?i)(?:^|[^a-z])(?:not?|non|isn.?t)[ _.-]*(?:an?[ _.-]*)?(?:regression|crash|security|vulnerab)"
        );
        let any =
            |names: &[String], kind: &RegexSet| names.iter().any(|name| kind.is_match(&denial.replace_all(name, "")));
        if !issue.types.is_empty() {
            Some(any(&issue.types, &self.bug))
        } else if any(&issue.labels, &self.bug) {
            Some(true)
        } else {
            any(&issue.labels, &self.other).then_some(false)
        }
    }
}
