//! Says what a command does.

use super::eval::EvalOptions;
use crate::commands::range::RevisionRange;
use crate::report::TodoFormat;

/// What is done with the input. Most actions are chosen by an option, as in `git branch --delete`, because a
/// subcommand would hide a branch of its name.
pub enum Action {
    /// Finds the culprit of each fix. This is the default.
    Trace,
    /// Lists the fixes without tracing them.
    List,
    /// Plans which of the fixes a stable branch needs. With `todo`, only the picks are written, for git to carry out.
    Backport { branch: String, todo: Option<TodoFormat> },
    /// Finds the later fixes of one commit.
    FixesOf { commit: String },
    /// Checks the `Fixes:` trailers of the commits.
    Check,
    /// Writes a row for each commit of `rows`, and labels it buggy or clean by the fixes of the input.
    Dataset { rows: RevisionRange },
    /// Measures the methods on fixes whose culprit is known, or fits weights to them.
    Eval(Box<EvalOptions>),
    /// Prints the graph of commits, files and functions around one fix.
    Graph(GraphOptions),
    /// Serves a coding agent until it hangs up.
    ServeMcp,
    /// Lists every setting with its meaning and its value.
    ListSettings,
}

/// What `git szz graph` is asked for.
pub struct GraphOptions {
    pub fix: String,
    pub format: GraphFormat,
    /// How many ancestors of a blamed commit to include, if that is not left to the setting.
    pub depth: Option<usize>,
}

/// How the graph is written: in Graphviz's language or as JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GraphFormat {
    Dot,
    Json,
}
