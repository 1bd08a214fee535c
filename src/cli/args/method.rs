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

    /// Apply no report date from --input, --issues or --advisory
    #[arg(long)]
    pub no_date_filter: bool,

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
