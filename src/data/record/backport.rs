//! The part that `--backport` adds to the record of each fix in its plan.

use serde::{Deserialize, Serialize};

use super::values::HexId;

/// Says whether a branch needs a fix, and what picking the fix would take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedBackport {
    pub branch: String,
    /// The status is `needed`, `present`, `unaffected` or `unsure`.
    pub status: String,
    pub reason: String,
    /// The commit as which the branch already has the fix.
    pub copy: Option<HexId>,
    /// Says how `copy` was recognised.
    pub matched_by: Option<String>,
    /// Tells whether the fix can be picked as it is. This and the next three fields are null unless the fix is needed.
    pub clean: Option<bool>,
    pub conflicts: Option<Vec<String>>,
    /// The commits that the branch lacks and that must come first, oldest first.
    pub depends_on: Option<Vec<HexId>>,
    pub clean_after_dependencies: Option<bool>,
    /// The earlier commits that this fix repairs, and that the plan lists or the branch took.
    pub follows: Vec<HexId>,
    /// The later fixes of the plan that repair this one, and that the branch lacks.
    pub follow_ups: Vec<HexId>,
}
