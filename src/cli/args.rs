//! The one definition of the command line. Help, the man page and completions all come from it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Parser, ValueEnum, ValueHint};

pub use super::subcommands::*;
use crate::model::Algorithm;

pub const USAGE: &str = "git szz [<options>] [<fix>...] [-- <path>...]
       git szz [<options>] <from>..<to>
       git szz [<options>] --since <rev|date> [--until <rev|date>] [<tip>]
       git szz [<options>] --stdin | --input <file>
       git szz [<options>] --staged | --worktree | --patch <file> [<base>]
       git szz eval [<options>] [<range>]
       git szz graph [<options>] [<fix>]
       git szz mcp [--no-declared]
       git szz setup [<options>]";

#[derive(Debug, Parser)]
#[command(
    name = "git-szz",
    version,
    about = "Find the commit that introduced the bug a fix repairs",
    override_usage = USAGE,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    disable_help_subcommand = true,
    help_template = "usage: {usage}\n\n{all-args}"
)]
pub struct Args {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,

    /// Commits to take as fixes, or a range in which to find them; HEAD by default
    #[arg(value_name = "fix")]
    pub revisions: Vec<String>,

    /// Trace only these paths
    #[arg(last = true, value_name = "path", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    #[command(flatten, next_help_heading = "Choosing fixes")]
    pub choice: Choice,

    #[command(flatten, next_help_heading = "Method")]
    pub method: Method,

    #[command(flatten, next_help_heading = "Releases")]
    pub reach: Reach,

    #[command(flatten, next_help_heading = "Output")]
    pub output: Output,

    #[command(flatten, next_help_heading = "Long runs")]
    pub batch: Batch,
}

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

    /// The message of the uncommitted fix, whose words help the search
    #[arg(short, long, value_name = "text", requires = "uncommitted")]
    pub message: Option<String>,

    /// Leave out fixes that are known only by a keyword
    #[arg(long)]
    pub strict: bool,
}

#[derive(Debug, Default, clap::Args)]
pub struct Method {
    /// How to find the culprit
    #[arg(long, value_name = "name")]
    pub algorithm: Option<Algorithm>,

    /// Keep auto's answer where its confidence is high, and ask the language model about the rest
    #[arg(long)]
    pub escalate: bool,

    /// Ignore reverts and commits that the fix's message names
    #[arg(long)]
    pub no_declared: bool,

    /// Look for where the flaw first existed, however often its lines changed since
    #[arg(long)]
    pub vulnerability: bool,

    /// As --vulnerability, with the words and dates of an advisory in text, Markdown, OSV or CVE JSON
    #[arg(long, value_name = "file")]
    pub advisory: Option<PathBuf>,

    /// Rank with weights that git szz eval --fit wrote
    #[arg(long, value_name = "file")]
    pub weights: Option<PathBuf>,

    /// When the bug was reported; later commits cannot be the culprit
    #[arg(long, value_name = "date")]
    pub reported: Option<String>,

    /// Take report dates and issue types from a GitHub, GitLab or Jira export
    #[arg(long, value_name = "file")]
    pub issues: Vec<PathBuf>,

    /// Step past this commit, as git blame does
    #[arg(long, value_name = "rev")]
    pub ignore_rev: Vec<String>,

    /// Step past the commits in this file; an empty name drops the files before it
    #[arg(long, value_name = "file")]
    pub ignore_revs_file: Vec<OsString>,

    /// Do not read .git-blame-ignore-revs or blame.ignoreRevsFile
    #[arg(long)]
    pub no_ignore_revs: bool,
}

#[derive(Debug, Default, clap::Args)]
pub struct Reach {
    /// Show the releases and branches that have the bug and lack the fix
    #[arg(long)]
    pub releases: bool,

    /// Count only the tags that match; implies --releases, except with --summary and HTML
    #[arg(long, value_name = "glob")]
    pub tags: Vec<String>,

    /// Count only the branches that match; implies --releases
    #[arg(long, value_name = "glob")]
    pub branches: Vec<String>,

    /// Take this commit as the culprit instead of tracing
    #[arg(long, value_name = "commit")]
    pub assume: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A report that reads like git log
    Text,
    /// JSON Lines, one record for each fix
    Json,
    /// A row for each fix, safe to open in a spreadsheet
    Csv,
    /// The input's objects with inducing_commit_hash added
    Pyszz,
    /// An OSV record with the affected commits and versions
    Osv,
    /// One self-contained page with charts, a table and each trail
    Html,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

#[derive(Debug, clap::Args)]
pub struct Output {
    /// What to write
    #[arg(long, value_name = "name")]
    pub format: Option<Format>,

    /// One line for each fix
    #[arg(long)]
    pub oneline: bool,

    /// Show the culprit's hunks that bear on the fix
    #[arg(short = 'p', long)]
    pub show_patch: bool,

    /// Show every trail, signal and dropped candidate
    #[arg(long)]
    pub explain: bool,

    /// Candidates to show: 3 in text, 10 in JSON
    #[arg(long, value_name = "n", value_parser = clap::value_parser!(u32).range(1..))]
    pub top: Option<u32>,

    /// List the selected fixes without tracing them
    #[arg(long, group = "instead")]
    pub list: bool,

    /// Print only the Fixes: trailer, and nothing when confidence is low
    #[arg(long, group = "instead")]
    pub trailer: bool,

    /// Print only totals: how long bugs lived, and the commits, files and releases that brought most
    #[arg(long, group = "instead")]
    pub summary: bool,

    /// Print only the formatting commits that were stepped past, for .git-blame-ignore-revs
    #[arg(long, group = "instead")]
    pub suggest_ignore_revs: bool,

    #[command(flatten)]
    pub display: Display,
}

#[derive(Debug, Default, clap::Args)]
pub struct Display {
    /// Colour the output
    #[arg(long, value_name = "when", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    pub color: Option<When>,

    /// Do not colour the output
    #[arg(long, overrides_with = "color")]
    pub no_color: bool,

    /// Show at least <n> digits of each id
    #[arg(long, value_name = "n", num_args = 0..=1, require_equals = true)]
    pub abbrev: Option<Option<usize>>,

    /// Show whole ids
    #[arg(long, overrides_with = "abbrev")]
    pub no_abbrev: bool,

    /// Show dates in one of git log's formats
    #[arg(long, value_name = "format")]
    pub date: Option<String>,
}

#[derive(Debug, Default, clap::Args)]
pub struct Batch {
    /// Threads to use; by default one for each core
    #[arg(short, long, value_name = "n", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub jobs: Option<u16>,

    /// Take only share <i> of <n>, counted from 1
    #[arg(long, value_name = "i/n", value_parser = parse_shard)]
    pub shard: Option<(usize, usize)>,

    /// Write to a file instead of standard output
    #[arg(short, long = "output", id = "output_file", value_name = "file")]
    pub output: Option<PathBuf>,

    /// Carry on in the output file after an interruption
    #[arg(long, requires = "output_file")]
    pub resume: bool,

    /// Show progress even when standard error is not a terminal
    #[arg(long)]
    pub progress: bool,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(share, of)| share.parse().ok().zip(of.parse().ok()));
    numbers.filter(|(share, of)| (1..=*of).contains(share)).ok_or("expected <i>/<n>, with <i> from 1 to <n>")
}
