//! Decides whether one tag or branch is affected, from whether it has the bug and whether it has the fix.

use super::bug_fixes::BugFixes;
use super::change_tracker::ChangeTracker;
use super::presence::Presence;
use crate::base::error::Result;
use crate::data::{Id, UnsureReason};

/// Where one tag or branch stands with a bug.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RefStatus {
    /// It has the bug and lacks the fix.
    Affected,
    /// It has had the fix since this commit.
    Fixed(Id),
    /// It has neither the bug nor the fix.
    Unaffected,
    /// Its code and its history disagree.
    Unsure { why: UnsureReason, is_affected_by_history: bool },
}

impl RefStatus {
    /// Judges the ref at `tip`. Without a `culprit`, a ref that lacks the fix counts as unaffected.
    ///
    /// `fix_presence` is what is known so far of the fix in this ref. It is corrected if the ref turns out to have the
    /// fixed files under other names, which is too costly to find out unless the ref would otherwise be affected.
    pub fn judge<'a>(
        tip: Id,
        fixes: &mut BugFixes<'a>,
        fix_presence: &mut Presence,
        culprit: Option<&mut ChangeTracker<'a>>,
    ) -> Result<Self> {
        if let Presence::Has(copy) = *fix_presence {
            return Ok(Self::Fixed(copy));
        }
        let bug_presence = match culprit {
            Some(culprit) => culprit.bug_in(tip, fixes.analysed_fix())?,
            None => Presence::Lacks,
        };
        let seems_affected = *fix_presence == Presence::Lacks && matches!(bug_presence, Presence::Has(_));
        if seems_affected && fixes.analysed_fix().fingerprint.compare(tip)?.missing > 0 {
            fixes.find_renamed_files_in(tip)?;
            *fix_presence = fixes.presence(tip)?;
        }
        Ok(match (*fix_presence, bug_presence) {
            (Presence::Has(copy), _) => Self::Fixed(copy),
            (_, Presence::Lacks) => Self::Unaffected,
            (Presence::Unsure { why, by_history: is_fixed_by_history }, _) => {
                Self::Unsure { why, is_affected_by_history: !is_fixed_by_history }
            }
            (Presence::Lacks, Presence::Unsure { why, by_history }) => {
                Self::Unsure { why, is_affected_by_history: by_history }
            }
            (Presence::Lacks, Presence::Has(_)) => match fixes.doubt_about(tip)? {
                Some(why) => Self::Unsure { why, is_affected_by_history: true },
                None => Self::Affected,
            },
        })
    }

    /// Returns the commit since which the ref has the fix, or `None` unless it surely has.
    pub fn fixed_by(self) -> Option<Id> {
        match self {
            Self::Fixed(commit) => Some(commit),
            Self::Affected | Self::Unaffected | Self::Unsure { .. } => None,
        }
    }
}
