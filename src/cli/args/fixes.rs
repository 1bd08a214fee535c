//! Defines the options that choose the fixes.

use std::path::PathBuf;

use clap::{ArgGroup, ValueHint};

/// The options under the heading "Choosing fixes".
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("uncommitted"))]
pub struct FixArgs {
    /// Find the fixes after a revision or a date
    #[arg(long, value_name = "rev|date")]
    pub since: Option<String>,

    /// Find the fixes up to a revision or a date
    #[arg(long, value_name = "rev|date")]
    pub until: Option<String>,

    /// Read fixes from standard input, in any format of --input
    #[arg(long)]
    pub stdin: bool,

    /// Read fixes from a list of commits, CSV, JSON Lines or pyszz's JSON
    #[arg(long, value_name = "file")]
    pub input: Option<PathBuf>,

    /// Trace nothing, and report on the JSON Lines of earlier runs or shards
    #[arg(long, value_name = "file", num_args = 1..)]
    pub results: Vec<PathBuf>,

    /// Look for each listed fix in the clone <dir>/<repo_name>
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath)]
    pub repos: Option<PathBuf>,

    /// Take the staged changes as the fix
    #[arg(long, group = "uncommitted")]
    pub staged: bool,

    /// Take all changes to tracked files as the fix
    #[arg(long, group = "uncommitted")]
    pub worktree: bool,

    /// Take a diff or git format-patch mail as the fix, against HEAD or <base>; - is standard input
    #[arg(long, group = "uncommitted", value_name = "file")]
    pub patch: Option<PathBuf>,

    /// The message of the uncommitted fix, or what is wrong; its words help the search
    #[arg(short, long, value_name = "text", requires = "described")]
    pub message: Option<String>,

    /// Leave out fixes that are known only by a keyword or the classifier
    #[arg(long)]
    pub strict: bool,

    /// Trace only files with these extensions, separated by commas
    #[arg(long, value_name = "list", value_delimiter = ',')]
    pub extensions: Vec<String>,

    /// Take every commit of the range as a fix
    #[arg(long)]
    pub all_commits: bool,

    /// Stop after <n> fixes, newest first
    #[arg(short = 'n', long, value_name = "n")]
    pub max_count: Option<usize>,

    /// Look only at commits whose author matches, as in git log
    #[arg(long, value_name = "pattern")]
    pub author: Vec<String>,
}

impl FixArgs {
    /// Tells whether the revisions are the tips of a history, as in git log, and not themselves the fixes.
    pub fn walks_history(&self) -> bool {
        self.since.is_some()
            || self.until.is_some()
            || self.all_commits
            || self.max_count.is_some()
            || !self.author.is_empty()
    }
}
