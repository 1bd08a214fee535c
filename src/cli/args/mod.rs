//! The one definition of the command line. Help, the man page and completions all come from it.

mod batch;
mod choice;
mod method;
mod output;
mod proving;
mod reach;
mod subcommands;
mod switches;
mod symptom;

use std::ffi::OsString;

use clap::{Parser, ValueHint};

pub use batch::Batch;
pub use choice::Choice;
pub use method::Method;
pub use output::{Display, Output, When};
pub use proving::Proving;
pub use reach::Reach;
pub use subcommands::*;
pub use switches::{Invocation, command};
pub use symptom::Symptom;

pub const USAGE: &str = "git szz [<options>] [<fix>...] [-- <path>...]
       git szz [<options>] <from>..<to>
       git szz [<options>] --since <rev|date> [--until <rev|date>] [<tip>]
       git szz [<options>] --stdin | --input <file>
       git szz [<options>] --staged | --worktree | --patch <file> [<base>]
       git szz [<options>] --run <command> [<fix> | --good <rev> [<commit>]]
       git szz [<options>] -L <lines> | --trace <file> [<commit>]
       git szz [<options>] --backport <branch> [--todo] [<range> | <fix>...]
       git szz [<options>] --fixes-of <commit> [<from>..<to>]
       git szz [<options>] --check [<from>..<to> | <commit>...]
       git szz [<options>] --dataset [<from>..<to> | <tip>]
       git szz [<options>] [<from>..<to>] --results <file>...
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

    #[command(flatten, next_help_heading = "With no fix yet")]
    pub symptom: Symptom,

    #[command(flatten, next_help_heading = "Proving with a test")]
    pub proving: Proving,

    #[command(flatten, next_help_heading = "Method")]
    pub method: Method,

    #[command(flatten, next_help_heading = "Releases and stable branches")]
    pub reach: Reach,

    #[command(flatten, next_help_heading = "Output")]
    pub output: Output,

    #[command(flatten, next_help_heading = "Long runs")]
    pub batch: Batch,

    /// List every setting, with its meaning and its value here
    #[arg(long, exclusive = true, help_heading = "Settings")]
    pub list_settings: bool,
}
