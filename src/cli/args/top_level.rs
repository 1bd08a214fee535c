//! Defines the command line as a whole, with one group of options for each heading of the help text.

use std::ffi::OsString;

use clap::{Parser, ValueHint};

use super::batch::BatchArgs;
use super::fixes::FixArgs;
use super::method::MethodArgs;
use super::output::OutputArgs;
use super::proving::ProvingArgs;
use super::releases::ReleaseArgs;
use super::subcommands::Subcommand;
use super::symptom::SymptomArgs;
use crate::commands::range::is_range;

pub const USAGE: &str = "git szz [<options>] [<fix>...] [-- <path>...]
       git szz [<options>] <from>..<to>
       git szz [<options>] --since <rev|date> [--until <rev|date>] [<tip>]
       git szz [<options>] --stdin | --input <file>
       git szz [<options>] --staged | --worktree | --patch <file> [<base>]
       git szz [<options>] --prove [<fix>... | <from>..<to>]
       git szz [<options>] --run <command> [<fix> | --good <rev> [<commit>]]
       git szz [<options>] -L <lines> | --trace <file> [<commit>]
       git szz [<options>] --backport <branch> [<range> | <fix>...]
       git szz [<options>] --fixes-of <commit> [<from>..<to>]
       git szz [<options>] --check [<from>..<to> | <commit>...]
       git szz [<options>] --dataset [<from>..<to> | <tip>]
       git szz [<options>] [<from>..<to>] --results <file>...
       git szz eval [<options>] [<range>]
       git szz graph [<options>] [<fix>]
       git szz mcp [--no-declared]
       git szz setup [<options>]";

/// The whole command line, as clap parses it.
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
pub struct MainArgs {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,

    /// Commits to take as fixes, or a range in which to find them; HEAD by default
    #[arg(value_name = "fix")]
    pub revisions: Vec<String>,

    /// Look only at the fix's changes to these paths
    #[arg(last = true, value_name = "path", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<OsString>,

    #[command(flatten, next_help_heading = "Choosing fixes")]
    pub fixes: FixArgs,

    #[command(flatten, next_help_heading = "With no fix yet")]
    pub symptom: SymptomArgs,

    #[command(flatten, next_help_heading = "Proving with a test")]
    pub proving: ProvingArgs,

    #[command(flatten, next_help_heading = "Method")]
    pub method: MethodArgs,

    #[command(flatten, next_help_heading = "Releases and stable branches")]
    pub releases: ReleaseArgs,

    #[command(flatten, next_help_heading = "Output")]
    pub output: OutputArgs,

    #[command(flatten, next_help_heading = "Long runs")]
    pub batch: BatchArgs,

    /// List every setting, with its meaning and its value here
    #[arg(long, exclusive = true, help_heading = "Settings")]
    pub list_settings: bool,
}

impl MainArgs {
    /// Tells whether the revisions are a range or more than one commit.
    pub fn names_several_commits(&self) -> bool {
        self.revisions.len() > 1 || self.revisions.iter().any(|revision| is_range(revision))
    }
}
