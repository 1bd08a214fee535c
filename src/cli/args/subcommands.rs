//! Defines the subcommands and their options.

use std::path::PathBuf;

use clap::ValueHint;

use crate::commands::command::{EvalFormat, GraphFormat};
use crate::data::Algorithm;

/// A subcommand with its arguments. There are few, since each hides a branch of its name.
#[derive(Debug, clap::Subcommand)]
pub enum Subcommand {
    /// Measure accuracy on fixes whose culprit is known, or fit the ranking's weights to them
    Eval(EvalArgs),
    /// Print the graph of commits, files and functions around a fix
    Graph(GraphArgs),
    /// Let a coding agent use git szz, through the Model Context Protocol
    Mcp(McpArgs),
    /// Install the man page and shell completions, or the commit hook
    Setup(SetupArgs),
}

/// The arguments of `git szz eval`.
#[derive(Debug, clap::Args)]
#[command(override_usage = "git szz eval [<options>] [<range>]")]
pub struct EvalArgs {
    /// Where to look for fixes whose message names their culprit; all of HEAD's history by default
    #[arg(value_name = "range")]
    pub range: Vec<String>,

    /// Read the fixes and their culprits from JSON, JSON Lines or CSV, in the fields fix_commit_hash and bug_commit_hash
    #[arg(long, value_name = "file")]
    pub input: Option<PathBuf>,

    /// For a list that covers several repositories: look for each fix in the clone <dir>/<repo_name>
    #[arg(long, value_name = "dir", value_hint = ValueHint::DirPath, requires = "input")]
    pub repos: Option<PathBuf>,

    /// Allow a culprit that is newer than the bug's report date in --input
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

    /// Evaluate or fit how fixes are told from other commits, using subjects such as fix: and feat: as the truth. --input then lists the tips of histories
    #[arg(long)]
    pub selection: bool,

    /// Print the fixes whose message names their culprit, in the format of --input and with this repo_name. They are sorted by hash
    #[arg(long, value_name = "name")]
    pub labels: Option<String>,

    /// Rank with these weights, and start fitting from them
    #[arg(long, value_name = "file")]
    pub weights: Option<PathBuf>,

    /// List the fixes that each method gets wrong
    #[arg(long)]
    pub misses: bool,

    /// The format of the output
    #[arg(long, value_name = "name", default_value = "text")]
    pub format: EvalFormat,

    /// Write weights adjusted to these fixes, for szz.weights
    #[arg(long, value_name = "file")]
    pub fit: Option<PathBuf>,

    /// Fit new weights instead of adjusting the present ones. This needs thousands of fixes
    #[arg(long)]
    pub fresh: bool,

    /// When fitting, also use up to <n> more fixes from each repository whose message names their culprit
    #[arg(long, value_name = "n")]
    pub harvest: Option<usize>,

    /// Score each repository with weights fitted to the others. A single repository's fixes are split into five parts
    #[arg(long)]
    pub cross_validate: bool,

    /// Repeat the cross-validation without each group of the ranking's inputs, to show what it adds
    #[arg(long, requires = "cross_validate")]
    pub ablate: bool,

    /// Save the weights fitted for each part of the cross-validation, so that another program can check them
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

    /// The format of the output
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
