//! What a caller chooses for one request, over the settings.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::data::Algorithm;

/// The choices of a caller, such as the command's flags or a library's request. Each field stands for the flag of its
/// name. Whatever is `None` or empty is left to the settings.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    pub algorithm: Option<Algorithm>,
    pub vulnerability: bool,
    pub escalate: Option<bool>,
    pub declared: Option<bool>,
    pub weights: Option<PathBuf>,
    pub ignores: IgnoreRevsChoices,
    pub explain: Option<bool>,
    pub assume: Vec<String>,
    pub tags: Vec<String>,
    pub branches: Vec<String>,
    /// Only files that match this pathspec count.
    pub paths: Vec<OsString>,
    /// Only files with these extensions count.
    pub extensions: Vec<String>,
}

/// What a caller says about the commits that tracing should step past.
#[derive(Debug, Clone, Default)]
pub struct IgnoreRevsChoices {
    /// Tells whether the files that git config and convention name are read.
    pub automatic: Option<bool>,
    pub revisions: Vec<String>,
    /// These files list more revisions. As in git, an empty name drops all the files before it.
    pub files: Vec<OsString>,
}
