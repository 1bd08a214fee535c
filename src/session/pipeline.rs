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

impl Session {
    #[deprecated(note = "use a StagePlan")]
    pub fn with_releases(&self, analysis: Analysis, top: usize) -> crate::base::error::Result<Analysis> {
        self.with_joint_releases(analysis, top, &[])
    }

    #[deprecated(note = "use a StagePlan")]
    pub fn with_joint_releases(
        &self,
        analysis: Analysis,
        top: usize,
        fixes: &[crate::data::Id],
    ) -> crate::base::error::Result<Analysis> {
        let releases = super::ReleaseStage::VerdictAndTop { top };
        self.add_context(analysis, &StagePlan { releases, joint_fixes: &[fixes.to_vec()], ..StagePlan::default() })
    }

    #[deprecated(note = "use a StagePlan")]
    pub fn with_arrivals(&self, analysis: Analysis, advise: bool) -> Analysis {
        let pull_request = if advise { super::PullRequestStage::FindAndAdvise } else { super::PullRequestStage::Find };
        self.add_context(analysis, &StagePlan { pull_request, ..StagePlan::default() }).expect("only releases can fail")
    }
}
