//! Defines the options about releases and branches.

use clap::ArgGroup;

use crate::report::TodoFormat;

/// The options under the heading "Releases and stable branches".
#[derive(Debug, Default, clap::Args)]
#[command(group = ArgGroup::new("maintenance"))]
pub struct ReleaseArgs {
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

    /// Plan which fixes a branch needs, by default of all since it forked from HEAD
    #[arg(long, value_name = "branch", group = "maintenance")]
    pub backport: Option<String>,

    /// Print the plan's picks, for git rebase or git cherry-pick
    #[arg(long, value_name = "for", requires = "backport")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "rebase")]
    pub todo: Option<TodoFormat>,

    /// Find the later fixes of a commit
    #[arg(long, value_name = "commit", group = "maintenance")]
    pub fixes_of: Option<String>,

    /// Check the Fixes: trailers of the commits, and exit with 1 if one is wrong
    #[arg(long, group = "maintenance")]
    pub check: bool,
}
