//! Defines the options that choose the fixes.

use std::path::PathBuf;

use clap::{ArgGroup, ValueHint};

/// The options under the heading "Choosing fixes".
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("uncommitted"))]
pub struct FixArgs {
    /// Look for fixes among the commits after this tag, commit or date
    #[arg(long, value_name = "rev|date")]
    pub since: Option<String>,

    /// Look for fixes among the commits up to this tag, commit or date
    #[arg(long, value_name = "rev|date")]
    pub until: Option<String>,

    /// Read fixes from standard input, in any format of --input
    #[arg(long)]
    pub stdin: bool,

    /// Read fixes from a file: one commit a line, or CSV or JSON with a field named fix
    #[arg(long, value_name = "file")]
    pub input: Option<PathBuf>,

    /// Report on what earlier runs saved with --format=json, instead of finding the culprits again
    #[arg(long, value_name = "file", num_args = 1..)]
    pub results: Vec<PathBuf>,

    /// For a list that covers several repositories: look for each fix in the clone <dir>/<repo_name>
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath)]
    pub repos: Option<PathBuf>,

    /// Take the staged changes as the fix
    #[arg(long, group = "uncommitted")]
    pub staged: bool,

    /// Take all changes to tracked files as the fix
    #[arg(long, group = "uncommitted")]
    pub worktree: bool,

    /// Take a diff or a git format-patch mail as the fix. It applies to HEAD, or to <base>. Use - for standard input
    #[arg(long, group = "uncommitted", value_name = "file")]
    pub patch: Option<PathBuf>,

    /// Describe the uncommitted fix or the bug. The words help to find the culprit
    #[arg(short, long, value_name = "text", requires = "described")]
    pub message: Option<String>,

    /// Take only commits that plainly say they are fixes, and not those guessed from their words or changes
    #[arg(long)]
    pub strict: bool,

    /// Look only at the fix's changes to files with these extensions, such as c,h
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
