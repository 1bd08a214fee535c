//! How fixes are told from other commits, and bugs from other issues.

use std::sync::Arc;

use super::keys::Kind::{List, Single};
use super::keys::{Key, key};
use super::{Settings, method, scope, values};
use crate::base::error::Result;
use crate::engine::select::{Classifier, IssueKinds, Issues, Selector, Tracker};
use crate::repo::Repo;
use crate::text::message::Project;

/// Where precision and recall about meet in cross-validation.
const THRESHOLD: f64 = 0.45;

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("strict", Single, &["false"], "The default for --strict."),
    key("select.issue", List, &[
        r"(?i)\b(fix(es|ed)?|resolve[sd]?):? +(issue +|bug +)?([\w.-]+/[\w.-]+)?(#|gh-)\d+",
        r"\A[^\n]*\b(?i:close[sd]?):? +#\d+",
        r"\b(?i:fix(es|ed)?|resolve[sd]?|close[sd]?|bug|reported-at):? +<?https?://\S*(/issues?/|/browse/|/tickets?/|bug|tracker)",
        r"\b(?i:fix(es|ed)?|resolve[sd]?):? +[A-Z]{2,}-\d+\b(\s*$|[.,)\n])",
        r"\bBUG-\d+\b", r"\bCVE-\d{4}-\d{4,}", r"(?m)^(Bug|Closes-Bug): *\S",
    ], "Regular expressions for a link that closes an issue, anywhere in a message. \"Closes #12\" counts only in the subject, because many projects put it in every body to close the pull request."),
    key("select.prefix", List, &[
        r"(?i)^((bug|hot)?fix(\([^)]*\))?!?:|\[(bug)?fix\])", r"^BUG(/[A-Z]+)?(\([^)]*\))?:", r"(?i)^(\[[^\]]+\]:? *)+fix(e[sd])?\b",
    ], "Regular expressions for a subject that declares a fix."),
    key("select.other", List, &[
        r"(?i)^(feat|feature|refactor|chore|perf|style|tests?|docs?|ci|build|deps|release)(\([^)]*\))?!*:", r"^(ref|impr)(\([^)]*\))?!*:",
        r"^(CLEANUP|REORG|OPTIM|DOC|BUILD|TESTS?|REGTESTS?|ENH|MAINT|MNT|STY|TST|CLN|REF|BLD|DEV|DEPR?|RE?LS?)(/[A-Z]+)?:",
        r"^(MINOR|MEDIUM|MAJOR): +([^Ff ]|[Ff][^i]|[Ff]i[^x])",
    ], "Regular expressions for a subject whose type is not a fix. It rules a commit out, unless that reverts another, names its culprit or is marked for stable."),
    key("select.keyword", List, &[
        r"(?i)\b(fix(es|ed|ing)?|bug(fix|s)?|regression|crash(es)?|leaks?|overflow|underflow|segfault|deadlock|race|use.after.free|double.free)\b",
    ], "Regular expressions for the words in a subject that suggest a fix."),
    key("select.sweep", List, &[
        r"(?i)\b(typos?|spelling|misspell\w*|grammar|wording|whitespaces?|indent(ation)?|formatting|(code|coding) ?style|style (issues?|nits?|fix\w*)|lint(er|ing)?|checkpatch|clippy|comments?)\b",
    ], "Regular expressions for a subject that overrules a keyword."),
    key("select.threshold", Single, &[], "The probability from which the classifier selects a commit, 0.45 by default. A higher one gives fewer and surer fixes. Where the built-in keywords are cleared, the classifier selects nothing until this is set."),
    key("select.weights", Single, &[], "A file that git szz eval --selection --fit wrote, found as szz.weights is."),
    key("paths.ci", List, &[
        "**/{.github,.gitlab,.circleci,.buildkite,.kokoro,.ci,.cirrus,.travis,.woodpecker,.azure-pipelines,.husky}/**", "/ci/",
        "**/{.gitlab-ci,.travis,.cirrus,.drone,.woodpecker,.appveyor,appveyor,azure-pipelines*,.azure-pipelines,.codecov,codecov,.pre-commit-config,.readthedocs}.{yml,yaml}",
        "Jenkinsfile", "**/{e2e,reg-tests,selftests,unittests,integration-tests,__snapshots__}/**",
    ], "Globs of CI and test rigs. A commit of only these, tests and documentation is not selected as a fix."),
    key("dataset.wait", Single, &["90"], "For how many days before the end of the range --dataset calls a commit too recent to judge."),
    key("issues.bug", List, &[r"(?i)(^|[^a-z])(bug|defect|regression|crash|incident|security|vulnerability)"], "Regular expressions for the issue types and labels that mean a bug."),
    key("issues.other", List, &[r"(?i)enhancement|feature|question|documentation|improvement|proposal|task|refactor|not.a.bug"], "Regular expressions for the labels of an issue that is not a bug."),
    key("issues.url", List, &[], "Where this project's issues are, besides its remotes. A link to any other place takes nothing from --issues, unless the export has that URL."),
];

/// These compile many patterns, so they are read only by the runs that need them.
impl Settings {
    pub fn selector(&self, repo: &Repo, strict: Option<bool>) -> Result<Selector> {
        let patterns = |name: &str| values::patterns(&self.config, &format!("szz.select.{name}"));
        let threshold = self.config.parse("szz.select.threshold", |text| {
            let number = text.trim().parse().ok().filter(|number| (0.0..=1.0).contains(number));
            number.ok_or("expected a probability from 0 to 1, such as 0.7")
        })?;
        // Whoever replaced the keywords chose what else may select a commit.
        let clears_keywords = self.config.all("szz.select.keyword").any(|value| value.text.as_deref() == Some(""));
        let classifier = match method::named_file(repo, &self.config, "szz.select.weights")? {
            Some(source) => Arc::new(Classifier::parse(&source.name, &source.text)?),
            None => Classifier::built_in(),
        };
        Ok(Selector {
            other: patterns("other")?,
            ci: scope::paths(&self.config, "ci")?,
            classifier,
            threshold: threshold.unwrap_or(THRESHOLD),
            classifies: threshold.is_some() || !clears_keywords,
            product_only: true,
            all: false,
            issue: patterns("issue")?,
            prefix: patterns("prefix")?,
            keyword: patterns("keyword")?,
            sweep: patterns("sweep")?,
            strict: strict.unwrap_or(values::switch(&self.config, "szz.strict")?),
        })
    }

    /// The text of the user's own weights. A file that cannot be read fails the run that needs it.
    pub fn describe_classifier(&self, repo: &Repo) -> String {
        method::named_file(repo, &self.config, "szz.select.weights")
            .ok()
            .flatten()
            .map(|source| source.text)
            .unwrap_or_default()
    }

    pub fn waiting_days(&self) -> Result<usize> {
        Ok(values::number(&self.config, "szz.dataset.wait", 0)?.unwrap_or_default())
    }

    pub fn tracker<'a>(&self, repo: &Repo, repo_name: Option<&str>, issues: &'a Issues) -> Result<Tracker<'a>> {
        let kinds = IssueKinds {
            bug: values::patterns(&self.config, "szz.issues.bug")?,
            other: values::patterns(&self.config, "szz.issues.other")?,
        };
        let mut own: Vec<Project> = repo.projects().iter().cloned().chain(repo_name.and_then(Project::at)).collect();
        for value in self.config.list("szz.issues.url") {
            own.push(value.parse(|url| Project::at(url).ok_or("expected the URL of a project or a tracker"))?);
        }
        Ok(Tracker::new(issues, kinds, own))
    }
}
