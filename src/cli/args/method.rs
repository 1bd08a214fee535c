//! Defines the options that say how the culprit is looked for.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::data::Algorithm;

/// The options under the heading "Method".
#[derive(Debug, Default, clap::Args)]
pub struct MethodArgs {
    /// How to find the culprit
    #[arg(long, value_name = "name")]
    pub algorithm: Option<Algorithm>,

    /// Ask a language model whenever confidence is not high. This needs szz.llm.url and szz.llm.model
    #[arg(long)]
    pub escalate: bool,

    /// Judge by the code alone, even if the fix is a revert or its message names the culprit
    #[arg(long)]
    pub no_declared: bool,

    /// Find the commit in which a security flaw first existed, even if its lines were rewritten later
    #[arg(long)]
    pub vulnerability: bool,

    /// Use the words and dates of a security advisory, in text, Markdown, OSV or CVE JSON. Implies --vulnerability
    #[arg(long, value_name = "file")]
    pub advisory: Option<PathBuf>,

    /// Rank the candidates with weights of your own, which git szz eval --fit writes
    #[arg(long, value_name = "file")]
    pub weights: Option<PathBuf>,

    /// When the bug was reported; later commits cannot be the culprit
    #[arg(long, value_name = "date")]
    pub reported: Option<String>,

    /// Allow a culprit that is newer than the bug's report date in --input, --issues or --advisory
    #[arg(long)]
    pub no_date_filter: bool,

    /// Read an export from GitHub, GitLab or Jira, to learn which issues are bugs and when each was reported
    #[arg(long, value_name = "file")]
    pub issues: Vec<PathBuf>,

    /// Ignore this commit's changes, as git blame --ignore-rev does
    #[arg(long, value_name = "rev")]
    pub ignore_rev: Vec<String>,

    /// Ignore the commits listed in this file. An empty name cancels the files given before it
    #[arg(long, value_name = "file")]
    pub ignore_revs_file: Vec<OsString>,

    /// Do not read .git-blame-ignore-revs or blame.ignoreRevsFile
    #[arg(long)]
    pub no_ignore_revs: bool,
}
