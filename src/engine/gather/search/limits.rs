//! How far a search goes.

/// The bounds on what one search reads.
#[derive(Clone, Copy)]
pub struct SearchLimits {
    /// How many revisions of the fix's two largest files are read. Each further pair of files gets fewer.
    pub revisions: usize,
    /// How many of the fix's nearest ancestors have their messages read.
    pub recent_commits: usize,
    /// No edit that lies more commits back than this is read.
    pub horizon: u32,
}
