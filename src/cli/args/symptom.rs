//! Defines the options for a bug that has no fix yet.

use std::path::PathBuf;

use clap::ArgGroup;

/// The options under the heading "With no fix yet".
#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("clue").multiple(true))]
#[command(group = ArgGroup::new("described").multiple(true).args(["staged", "worktree", "patch", "lines", "trace", "good"]))]
pub struct SymptomArgs {
    /// Find the commit that broke these lines. Give <start>,<end>:<file>, :<function>:<file> or <file>:<line>
    #[arg(short = 'L', value_name = "range", group = "clue")]
    pub lines: Vec<String>,

    /// Find the commit that broke the code in a stack trace or a compiler's error. Use - for standard input
    #[arg(long, value_name = "file", group = "clue")]
    pub trace: Option<PathBuf>,

    /// A commit that is known not to have the bug, so that only later ones are suspected
    #[arg(long, value_name = "rev")]
    pub good: Vec<String>,
}
