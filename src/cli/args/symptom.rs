//! Defines the options for a bug that has no fix yet.

use std::path::PathBuf;

use clap::ArgGroup;

/// The options under the heading "With no fix yet".
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("clue").multiple(true))]
#[command(group = ArgGroup::new("described").multiple(true).args(["staged", "worktree", "patch", "lines", "trace", "good"]))]
pub struct SymptomArgs {
    /// Find what broke these lines: <start>,<end>:<file>, :<function>:<file> or <file>:<line>
    #[arg(short = 'L', value_name = "range", group = "clue")]
    pub lines: Vec<String>,

    /// Find what broke the code in a stack trace or a compiler's error; - is standard input
    #[arg(long, value_name = "file", group = "clue")]
    pub trace: Option<PathBuf>,

    /// A commit that does not have the bug
    #[arg(long, value_name = "rev")]
    pub good: Vec<String>,
}
