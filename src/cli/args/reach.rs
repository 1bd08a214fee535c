//! Options about releases and branches.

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
