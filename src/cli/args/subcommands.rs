//! Defines the subcommands and their options.

use std::path::PathBuf;

use clap::ValueHint;

use crate::commands::command::{EvalFormat, GraphFormat};
use crate::data::Algorithm;

/// A subcommand with its arguments. There are few, since each hides a branch of its name.
#[derive(Debug, clap::Subcommand)]
pub enum Subcommand {
    /// Measure the methods on fixes whose culprit is known, or fit weights to them
    Eval(EvalArgs),
    /// Print the graph of commits, files and functions around a fix
    Graph(GraphArgs),
    /// Serve the analysis and read-only history tools to a coding agent, over MCP on stdio
    Mcp(McpArgs),
    /// Install the man page and shell completions, or the commit hook
    Setup(SetupArgs),
}

/// The arguments of `git szz eval`.
#[derive(Debug, clap::Args)]
#[command(override_usage = "git szz eval [<options>] [<range>]")]
pub struct EvalArgs {
    /// Where to look for fixes that declare their culprit; all of HEAD's history by default
    #[arg(value_name = "range")]
    pub range: Vec<String>,

    /// Read fix_commit_hash and bug_commit_hash from JSON, JSON Lines or CSV instead
    #[arg(long, value_name = "file")]
    pub input: Option<PathBuf>,

    /// Look for each listed fix in the clone <dir>/<repo_name>
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath, requires = "input")]
    pub repos: Option<PathBuf>,

    /// Apply no report date from --input
    #[arg(long)]
    pub no_date_filter: bool,

    /// Take only the first <n> fixes of each repository
    #[arg(short = 'n', long, value_name = "n")]
    pub max_count: Option<usize>,

    /// The methods to compare, separated by commas; auto, classic and b by default
    #[arg(long, value_name = "name", value_delimiter = ',', hide_possible_values = true)]
    pub algorithm: Vec<Algorithm>,

    /// Evaluate or fit --vulnerability
    #[arg(long)]
    pub vulnerability: bool,

    /// Evaluate or fit -L, on the lines that each fix changes
    #[arg(long)]
    pub lines: bool,

    /// Evaluate or fit the selection of fixes, on typed commits; --input lists the tips of histories
    #[arg(long)]
    pub selection: bool,

    /// Print the fixes that declare their culprit, for --input, under this repo_name and in order of their hashes
    #[arg(long, value_name = "name")]
    pub labels: Option<String>,

    /// Rank with these weights, and start fitting from them
    #[arg(long, value_name = "file")]
    pub weights: Option<PathBuf>,

    /// List the fixes that each method gets wrong
    #[arg(long)]
    pub misses: bool,

    /// What to write
    #[arg(long, value_name = "name", default_value = "text")]
    pub format: EvalFormat,

    /// Write weights adjusted to these fixes, for szz.weights
    #[arg(long, value_name = "file")]
    pub fit: Option<PathBuf>,

    /// Fit from nothing instead of adjusting; this needs thousands of fixes
    #[arg(long)]
    pub fresh: bool,

    /// Also fit to up to <n> other fixes of each repository that declare their culprit
    #[arg(long, value_name = "n")]
    pub harvest: Option<usize>,

    /// Score weights fitted without the repository, or the fifth of the fixes, that they rank
    #[arg(long)]
    pub cross_validate: bool,

    /// Cross-validate again without each group of signals
    #[arg(long, requires = "cross_validate")]
    pub ablate: bool,

    /// Keep the weights of each fold, so that another scorer can check them
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath, requires = "cross_validate")]
    pub save_folds: Option<PathBuf>,

    /// Threads to use; by default one for each core
    #[arg(short, long, value_name = "n")]
    pub jobs: Option<u16>,

    /// Show progress even when standard error is not a terminal
    #[arg(long)]
    pub progress: bool,
}

/// The arguments of `git szz graph`.
#[derive(Debug, clap::Args)]
#[command(override_usage = "git szz graph [<options>] [<fix>]")]
pub struct GraphArgs {
    /// The fix; HEAD by default
    #[arg(value_name = "fix", default_value = "HEAD", hide_default_value = true)]
    pub fix: String,

    /// What to write
    #[arg(long, value_name = "name", default_value = "dot")]
    pub format: GraphFormat,

    /// How many ancestors of a blamed commit to include
    #[arg(long, value_name = "n")]
    pub depth: Option<usize>,
}

/// The arguments of `git szz mcp`.
#[derive(Debug, clap::Args)]
#[command(override_usage = "git szz mcp [--no-declared]")]
pub struct McpArgs {
    /// Hide the commits that a fix's message names
    #[arg(long)]
    pub no_declared: bool,
}

/// The arguments of `git szz setup`.
#[derive(Debug, clap::Args)]
#[command(override_usage = "git szz setup [<options>]")]
pub struct SetupArgs {
    /// Install below <dir>/share, instead of where your man and shells look
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath)]
    pub prefix: Option<PathBuf>,

    /// Install this repository's hook that offers a Fixes: trailer, and nothing else
    #[arg(long, conflicts_with = "prefix")]
    pub hook: bool,

    /// Remove what setup installed
    #[arg(long)]
    pub uninstall: bool,
}
