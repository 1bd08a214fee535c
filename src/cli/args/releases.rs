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

    /// Take only the matching tags as releases. Implies --releases, except with --summary and HTML
    #[arg(long, value_name = "glob")]
    pub tags: Vec<String>,

    /// Report only on the matching branches. Implies --releases
    #[arg(long, value_name = "glob")]
    pub branches: Vec<String>,

    /// Take this commit as the culprit, instead of searching for one
    #[arg(long, value_name = "commit")]
    pub assume: Vec<String>,

    /// Plan which fixes a stable branch needs. Without a range, consider every commit of HEAD that the branch lacks
    #[arg(long, value_name = "branch", group = "maintenance")]
    pub backport: Option<String>,

    /// Print the plan as a list of commits, for git rebase or git cherry-pick
    #[arg(long, value_name = "for", requires = "backport")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "rebase")]
    pub todo: Option<TodoFormat>,

    /// Find the later commits that fix bugs which this commit introduced
    #[arg(long, value_name = "commit", group = "maintenance")]
    pub fixes_of: Option<String>,

    /// Check the Fixes: lines in the commits' messages, and exit with 1 if one is wrong
    #[arg(long, group = "maintenance")]
    pub check: bool,
}
