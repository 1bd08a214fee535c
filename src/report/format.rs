//! The choices of `--format`.

/// An output format. The comment on each variant is its text in `--help`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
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
    /// The report with links, for a pull request or a retrospective
    Markdown,
}
