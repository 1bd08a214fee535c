//! How fixes are told from other commits, and bugs from other issues.

use super::keys::Kind::{List, Single};
use super::keys::{Key, key};
use super::{Settings, values};
use crate::error::Result;
use crate::repo::Repo;
use crate::select::{IssueKinds, Issues, Selector, Tracker};
use crate::text::message::Project;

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
    key("select.prefix", List, &[r"(?i)^((bug|hot)?fix(\([^)]*\))?!?:|\[(bug)?fix\])"], "Regular expressions for a subject that declares a fix."),
    key("select.keyword", List, &[
        r"(?i)\b(fix(es|ed|ing)?|bug(fix|s)?|regression|crash(es)?|leaks?|overflow|underflow|segfault|deadlock|race|use.after.free|double.free)\b",
    ], "Regular expressions for the words in a subject that suggest a fix."),
    key("select.sweep", List, &[
        r"(?i)\b(typos?|spelling|misspell\w*|grammar|wording|whitespaces?|indent(ation)?|formatting|(code|coding) ?style|style (issues?|nits?|fix\w*)|lint(er|ing)?|checkpatch|clippy|comments?)\b",
    ], "Regular expressions for a subject that overrules a keyword."),
    key("issues.bug", List, &[r"(?i)(^|[^a-z])(bug|defect|regression|crash|incident|security|vulnerability)"], "Regular expressions for the issue types and labels that mean a bug."),
    key("issues.other", List, &[r"(?i)enhancement|feature|question|documentation|improvement|proposal|task|refactor|not.a.bug"], "Regular expressions for the labels of an issue that is not a bug."),
    key("issues.url", List, &[], "Where this project's issues are, besides its remotes. A link to any other place takes nothing from --issues, unless the export has that URL."),
];

/// These compile many patterns, so they are read only by the runs that need them.
impl Settings {
    pub fn selector(&self, strict: Option<bool>) -> Result<Selector> {
        let patterns = |name: &str| values::patterns(&self.config, &format!("szz.select.{name}"));
        Ok(Selector {
            issue: patterns("issue")?,
            prefix: patterns("prefix")?,
            keyword: patterns("keyword")?,
            sweep: patterns("sweep")?,
            strict: strict.unwrap_or(values::switch(&self.config, "szz.strict")?),
        })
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
