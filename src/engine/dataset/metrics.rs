//! The change metrics of Kamei et al., "A large-scale empirical study of just-in-time quality assurance" (2013).
//!
//! Only a commit's ancestors count as its past, so its row is the same whatever came later or beside it.

/// The metrics of one commit, each with its name in the paper. FIX is not here, since the selection of fixes gives it.
#[derive(Debug, Clone, Copy, Default)]
pub struct ChangeMetrics {
    /// NS is the number of top-level folders that the commit changes.
    pub subsystems: usize,
    /// ND is the number of folders that it changes.
    pub directories: usize,
    /// NF is the number of files that it changes.
    pub files: usize,
    /// These are `None` when a version of one of the files is missing or corrupt.
    pub lines: Option<LineMetrics>,
    /// NDEV is the number of people who changed those files before.
    pub developers: usize,
    /// AGE is the mean number of days since each of the files was last changed.
    pub age: f64,
    /// NUC is the number of different commits that last changed the files.
    pub last_changes: usize,
    /// EXP is the number of the author's earlier commits, apart from merges.
    pub experience: usize,
    /// REXP counts those commits too, but one that is `n` whole years old counts as `1 / (n + 1)`.
    pub recent_experience: f64,
    /// SEXP is the number of those commits that changed one of the same subsystems.
    pub subsystem_experience: usize,
}

/// The metrics of a commit that need the content of its files.
#[derive(Debug, Clone, Copy, Default)]
pub struct LineMetrics {
    /// Entropy says in bits how evenly the changed lines are spread over the files.
    pub entropy: f64,
    /// LA is the number of lines added.
    pub added: usize,
    /// LD is the number of lines deleted.
    pub deleted: usize,
    /// LT is the number of lines that the files had before.
    pub before: usize,
}
