//! What `--resume` learns from each line that an interrupted run wrote.

use crate::data::Id;

/// One line of an earlier run's output.
pub enum WrittenLine {
    /// The line opens the file, as the header of a CSV file does, and is the same in every run.
    Opening,
    /// The line holds the result for one fix.
    Record(WrittenResult),
    /// The line ends a finished file.
    Closing,
}

/// The little that `--resume` needs to know of a result that is already written, in any format.
pub struct WrittenResult {
    /// The fix's id, or what the user wrote for it.
    pub fix: String,
    pub answered: bool,
    pub failed: bool,
    /// This is `None` in a format that has no room for the digest.
    pub options_digest: Option<String>,
    /// The fields that say what was asked, as opposed to the answer.
    pub question: serde_json::Map<String, serde_json::Value>,
}

impl WrittenResult {
    /// Returns the id of the fix, or `None` when the user's text named no commit.
    pub fn id(&self) -> Option<Id> {
        Id::from_hex(self.fix.as_bytes()).ok()
    }
}
