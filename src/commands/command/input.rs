//! Says where the fixes of a command come from.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::commands::range::RevisionRange;
use crate::engine::select::FixSelector;
use crate::session::{Session, UncommittedChange};

/// Where the fixes, or the one bug that has no fix yet, come from.
pub enum Input {
    /// Nothing is named, so the fixes are those of the advisory if it has any, and else the fix is HEAD.
    DefaultFix,
    /// Each of these revisions is taken as a fix.
    Commits(Vec<String>),
    /// The commits of a range are scanned for fixes.
    Range(RevisionRange),
    /// A file or standard input lists the fixes.
    List(ListSource),
    /// The fix has not been committed. The message, if there is one, comes from `-m`.
    Uncommitted { change: UncommittedChange, message: Option<String> },
    /// There is no fix, only lines, a stack trace or a failing test.
    Symptom(SymptomOptions),
    /// Nothing is traced, and the records of earlier runs are read instead.
    Results(SavedResults),
    /// The action finds its own commits, as `--backport` does when it is given none.
    LeftToAction,
    /// The options name no usable input, for this reason. It is reported when the input is needed, so that a missing
    /// repository or a bad setting is reported first.
    Invalid(Error),
}

impl Input {
    pub fn is_range(&self) -> bool {
        matches!(self, Self::Range(_))
    }

    /// Tells whether the command line itself names the subjects, and not a range or a file that holds them.
    pub fn is_named_directly(&self) -> bool {
        matches!(self, Self::DefaultFix | Self::Commits(_) | Self::Uncommitted { .. } | Self::Symptom(_))
    }
}

/// Where a list of fixes is read.
pub enum ListSource {
    File(PathBuf),
    Stdin,
}

impl ListSource {
    /// Returns the path to read, in which `-` stands for standard input.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Stdin => Path::new("-"),
        }
    }
}

/// What the command line says of a bug that has no fix yet.
pub struct SymptomOptions {
    /// The arguments of `-L`.
    pub lines: Vec<String>,
    pub trace_file: Option<PathBuf>,
    /// The revision that has the bug, if that is not HEAD.
    pub commit: Option<String>,
    /// The revisions that do not have the bug.
    pub good: Vec<String>,
    pub message: Option<String>,
}

/// The JSON Lines of earlier runs, and which of their records are wanted.
pub struct SavedResults {
    pub files: Vec<PathBuf>,
    /// The range to which the records are narrowed. It is `None` when no option asks about commits or paths.
    pub range: Option<RevisionRange>,
}

/// Which of the input's commits are worked on.
pub struct FixFilter {
    /// Whether to leave out the fixes that are known only by a keyword or the classifier.
    pub strict: Option<bool>,
    /// Whether every commit of a range is taken as a fix.
    pub all_commits: bool,
    /// How many fixes to take at most.
    pub max_count: Option<usize>,
    pub shard: Option<Shard>,
}

impl FixFilter {
    /// Returns what tells fixes from other commits, under this filter and the session's settings.
    pub fn selector(&self, session: &Session) -> Result<FixSelector> {
        let selector = session.settings.selector(session.repo(), self.strict)?;
        Ok(FixSelector { selects_all: self.all_commits, ..selector })
    }
}

/// One share of a batch that is split among several runs.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// Which share this is, counted from 1.
    pub number: usize,
    /// How many shares there are.
    pub count: usize,
}

impl Shard {
    /// Deals the items out in turn, and returns those that fall to this share.
    pub fn take<T>(self, items: Vec<T>) -> Vec<T> {
        items.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}
