//! The part that `--backport` adds to the record of each fix in its plan.

use serde::{Deserialize, Serialize};

use super::fields::or_default;
use super::values::HexId;
use crate::data::backport::BackportNeed;

/// Says whether a branch needs a fix, and what picking the fix would take.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedBackport {
    pub branch: String,
    /// The status is `needed`, `present`, `unaffected`, `unsure` or `rejected`.
    pub status: String,
    pub reason: String,
    /// The commit as which the branch already has the fix.
    pub copy: Option<HexId>,
    /// Says how `copy` was recognised.
    pub matched_by: Option<String>,
    /// Tells whether the plan picks the fix. This and the next three fields are null unless the fix is needed.
    pub clean: Option<bool>,
    pub conflicts: Option<Vec<String>>,
    /// The commits that the branch lacks and that must come first, oldest first.
    pub depends_on: Option<Vec<HexId>>,
    pub clean_after_dependencies: Option<bool>,
    /// The earlier commits that this fix repairs, and that the plan lists or the branch took.
    pub follows: Vec<HexId>,
    /// The later fixes of the plan that repair this one, and that the branch lacks.
    pub follow_ups: Vec<HexId>,
    /// Says why the commit counts as a fix. The records of release 0.2.0 lack this field and all that follow.
    #[serde(default, deserialize_with = "or_default")]
    pub why: Option<String>,
    /// Tells whether nobody called the commit a fix.
    #[serde(default, deserialize_with = "or_default")]
    pub guess: bool,
    /// Says how sure the culprit in `reason` is, when it was inferred.
    #[serde(default, deserialize_with = "or_default")]
    pub culprit_confidence: Option<String>,
    /// The probability of that culprit.
    #[serde(default, deserialize_with = "or_default")]
    pub culprit_probability: Option<f64>,
    /// The other commits of a series that must be taken whole, as far as the branch lacks them.
    #[serde(default, deserialize_with = "or_default")]
    pub series: Vec<HexId>,
    /// Tells whether there are conflicts, and all of them are in documentation.
    #[serde(default, deserialize_with = "or_default")]
    pub only_docs: bool,
    /// Tells whether documentation, and nothing else, still conflicts after the dependencies.
    #[serde(default, deserialize_with = "or_default")]
    pub only_docs_after_dependencies: bool,
    /// Tells whether a conflict stands for a merge driver that was not run.
    #[serde(default, deserialize_with = "or_default")]
    pub skipped_merge_driver: bool,
    /// Says more about each commit of `depends_on`.
    #[serde(default, deserialize_with = "or_default")]
    pub dependencies: Vec<RecordedDependency>,
    /// The fix is held back because these commits, which must go with it, are left out.
    #[serde(default, deserialize_with = "or_default")]
    pub waits_for: Vec<HexId>,
    /// Says how the command of `--run` failed with this pick.
    #[serde(default, deserialize_with = "or_default")]
    pub failure: Option<RecordedFailure>,
    /// This is the same in every record of a plan.
    #[serde(default, deserialize_with = "or_default")]
    pub plan: Option<RecordedPlan>,
}

impl RecordedBackport {
    pub fn has_status(&self, need: BackportNeed) -> bool {
        self.status == need.name()
    }

    pub fn is_picked(&self) -> bool {
        self.clean == Some(true)
    }

    /// Tells whether the fix is needed, and yet the plan does not pick it.
    pub fn is_left_out(&self) -> bool {
        self.clean == Some(false)
    }
}

/// A commit that must come before a fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedDependency {
    pub id: HexId,
    /// The kind is `lines`, `definition`, `removed-use`, `prerequisite`, `mended` or `series`.
    pub kind: String,
    /// The name that a `definition` brings, or that a `removed-use` stops using.
    pub name: Option<String>,
    /// The commit by which upstream reverted this one.
    pub reverted_by: Option<HexId>,
    pub rejected: bool,
}

impl RecordedDependency {
    /// The kind of a commit that the fix's message asks for.
    pub const PREREQUISITE: &str = "prerequisite";
    /// The kind of a commit that stops using a name whose import the fix removes.
    pub const REMOVED_USE: &str = "removed-use";
}

/// A run of the user's command that a pick made fail.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedFailure {
    /// This is `exit 2`, for example, or `timed out`.
    pub ending: String,
    /// The line of the output that best says what went wrong.
    pub complaint: String,
    pub log: String,
}

/// What holds for a plan as a whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedPlan {
    /// The commit at which the branch stood.
    pub tip: HexId,
    /// How many fixes the plan picks.
    pub picks: usize,
    /// The command of `--run`, which passes with those picks.
    pub tested_with: Option<String>,
}
