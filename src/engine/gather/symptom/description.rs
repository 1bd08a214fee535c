//! A bug as the user describes it, and the finding of its lines in the repository.

use super::{named_lines, trace};
use crate::base::error::{Error, Result};
use crate::data::{Id, Options, Subject, Symptom};
use crate::input::InputFile;
use crate::repo::Repo;

/// What the user says about a bug that has no fix yet, before any of it is looked up in the repository.
#[derive(Default)]
pub struct BugDescription {
    /// The arguments of `-L`.
    pub lines: Vec<String>,
    /// A stack trace or a compiler's errors.
    pub trace: Option<InputFile>,
    /// The revision that has the bug, or `None` for HEAD.
    pub commit: Option<String>,
    /// Revisions that do not have the bug.
    pub good: Vec<String>,
    /// The user's own words about the bug.
    pub message: String,
}

impl BugDescription {
    /// Finds the lines that the description points at, and returns them as the subject of an analysis. A description
    /// with neither lines nor a trace is that of a failing test.
    pub fn locate(&self, repo: &Repo, options: &Options) -> Result<Subject> {
        let commit = repo.resolve(self.commit.as_deref().unwrap_or("HEAD"))?;
        let is_only_a_test = self.lines.is_empty() && self.trace.is_none();
        let good = match &self.good[..] {
            // A test can also search forwards, for the commit that fixed the bug.
            [name] if is_only_a_test && repo.resolve(name)? != commit => vec![repo.resolve(name)?],
            names => good_commits(repo, names, commit)?,
        };
        let spans = named_lines::resolve(repo, commit, &self.lines)?;
        let mut symptom = Symptom { good, message: self.message.clone(), ..Symptom::new(commit, spans) };
        if let Some(source) = &self.trace {
            let located = trace::locate(repo, options, commit, source)?;
            symptom.spans.extend(located.spans);
            symptom.message = format!("{}\n\n{}", self.message, located.headline).trim().to_owned();
            symptom.warnings = located.warnings;
        }
        if self.commit.is_none() {
            symptom.warnings.extend(named_lines::warn_of_uncommitted_changes(repo, &symptom.spans)?);
        }
        Ok(match &self.trace {
            Some(source) => Subject::Trace { file_name: source.name.clone(), symptom },
            None if self.lines.is_empty() => Subject::Test(symptom),
            None => Subject::Lines(symptom),
        })
    }
}

/// Resolves the revisions of `--good`. It is an error for any of them to contain `bad`, the commit that shows the bug.
pub fn good_commits(repo: &Repo, names: &[String], bad: Id) -> Result<Vec<Id>> {
    let mut commits = Vec::new();
    for name in names {
        let good = repo.resolve(name)?;
        if repo.dag().reaches(&[good], bad)? {
            let bad = repo.abbreviate(bad, None);
            return Err(Error::new(format!("--good {name} does not come before {bad}, which has the bug"))
                .hint("to find the commit that fixed a bug, give only --run <command> --good <newer> <commit>"));
        }
        commits.push(good);
    }
    Ok(commits)
}
