//! Keeps the former names of `Session` and its methods for the callers that still use them.

use super::analyzer::Session;
use super::stage_plan::StagePlan;
use crate::data::{Analysis, Subject};

#[deprecated(note = "use crate::session::Session")]
pub type Pipeline = Session;

impl Session {
    #[deprecated(note = "use session.find_culprit(subject)")]
    pub fn analyze(&self, subject: &Subject, spare_thread: bool) -> Analysis {
        self.examine(subject.clone().into(), &StagePlan { spare_thread, ..StagePlan::default() })
    }
}
