//! Defines the result that every workflow ends with.

use crate::data::{Id, ModelCertainty};

/// The commit that the model chose as the culprit, which has been checked to be an ancestor of the fix.
pub struct ChosenCulprit {
    pub commit: Id,
    /// The model's reasons, each of which becomes a sentence of evidence.
    pub reasons: Vec<String>,
    /// How sure the model says it is.
    pub certainty: ModelCertainty,
}
