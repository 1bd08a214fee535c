//! Options that choose the fixes.

use std::path::PathBuf;

use clap::{ArgGroup, ValueHint};

#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("uncommitted").conflicts_with_all(["since", "until", "stdin", "input", "repos"]))]
pub struct Choice {
    /// Find the fixes after a revision or a date
    #[arg(long, value_name = "rev|date")]
    pub since: Option<String>,

    /// Find the fixes up to a revision or a date
    #[arg(long, value_name = "rev|date")]
    pub until: Option<String>,

    /// Read fixes from standard input, in any format of --input
    #[arg(long, conflicts_with_all = ["revisions", "since", "until", "input"])]
    pub stdin: bool,

    /// Read fixes from a list of commits, CSV, JSON Lines or pyszz's JSON
    #[arg(long, value_name = "file", conflicts_with_all = ["revisions", "since", "until"])]
    pub input: Option<PathBuf>,

    /// Look for each listed fix in the clone <dir>/<repo_name>
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath)]
    pub repos: Option<PathBuf>,

    /// Take the staged changes as the fix
    #[arg(long, group = "uncommitted", conflicts_with = "revisions")]
    pub staged: bool,

    /// Take all changes to tracked files as the fix
    #[arg(long, group = "uncommitted", conflicts_with = "revisions")]
    pub worktree: bool,

    /// Take a diff or git format-patch mail as the fix, against HEAD or <base>; - is standard input
    #[arg(long, group = "uncommitted", value_name = "file")]
    pub patch: Option<PathBuf>,

    /// The message of the uncommitted fix, or what is wrong; its words help the search
    #[arg(short, long, value_name = "text", requires = "described")]
    pub message: Option<String>,

    /// Leave out fixes that are known only by a keyword
    #[arg(long)]
    pub strict: bool,
}
