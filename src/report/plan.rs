//! `--backport`: writes a plan as a report, as JSON Lines, or as a list for git to follow.

use super::field::write_field;
use super::item::ReportItem;
use super::record::RecordBuilder;
use crate::base::error::Result;
use crate::data::{BackportNeed, BackportPlan, Candidate, Confidence, Id, NeedReason, PickOutcome, PlannedFix};
use crate::render::{DisplayStyle, counted, json_line, printable, put};
use crate::repo::Repo;

/// A report names this many of the files in which a pick conflicts, and counts the rest.
const MAX_CONFLICTS: usize = 3;
/// The words for a branch's need are padded to the longest, "unaffected", so that the commits line up.
const NEED_WIDTH: usize = 10;

/// The kinds of list that `--todo` writes. The comment on each variant is its text in `--help`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TodoFormat {
    /// pick lines, with what is left out in comments
    Rebase,
    /// Only ids, for xargs git cherry-pick
    CherryPick,
}

/// Writes which fixes a stable branch needs, and whether each of them applies.
pub struct PlanWriter<'a> {
    pub repo: &'a Repo,
    pub plan: &'a BackportPlan,
    pub look: DisplayStyle,
}

impl PlanWriter<'_> {
    /// Returns a line of JSON for each fix, which is the record of its analysis with a `backport` field.
    pub fn json_lines(&self, builder: RecordBuilder, options_digest: &str) -> String {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            let item = ReportItem { options_digest, ..ReportItem::alone(self.repo, &fix.analysis) };
            put!(out, "{}", json_line(&builder.build_planned(&item, &self.plan.branch, fix)));
        }
        out
    }

    /// Returns a heading for each fix, with the reason for it and what picking the fix would take.
    pub fn full_text(&self) -> Result<String> {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            put!(out, "{}", self.heading(fix)?);
            write_field(&mut out, "Branch", [self.reason_text(fix)]);
            if let Some(pick) = &fix.pick {
                write_field(&mut out, "Pick", [self.pick_text(pick)]);
                write_field(&mut out, "Depends on", self.titles(&pick.depends_on)?);
            }
            if fix.reason.need() != BackportNeed::Unaffected {
                write_field(&mut out, "Follow-ups", self.titles(&fix.follow_ups)?);
            }
        }
        Ok(out)
    }

    /// Returns only the heading of each fix, followed by the trouble if it does not apply cleanly.
    pub fn oneline_text(&self) -> Result<String> {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            let heading = self.heading(fix)?;
            match &fix.pick {
                Some(pick) if !pick.is_clean() => put!(out, "{heading}  {}", self.look.note(&self.pick_text(pick))),
                _ => put!(out, "{heading}"),
            }
        }
        Ok(out)
    }

    /// Returns a list for git to follow. Only the clean picks are active, so that the list always runs to its end.
    pub fn todo(&self, format: TodoFormat) -> Result<String> {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            match format {
                TodoFormat::Rebase => self.write_rebase_entry(fix, &mut out)?,
                TodoFormat::CherryPick if picks_cleanly(fix) => put!(out, "{}", fix.id),
                TodoFormat::CherryPick => {}
            }
        }
        Ok(out)
    }

    /// Returns a warning for each fix that the list of `todo` picks while it leaves out a follow-up of that fix.
    pub fn follow_up_warnings(&self) -> Vec<String> {
        let picked: Vec<&PlannedFix> = self.plan.fixes.iter().filter(|fix| picks_cleanly(fix)).collect();
        let mut warnings = Vec::new();
        for fix in &picked {
            if let Some(&left_out) = fix.follow_ups.iter().find(|&&id| picked.iter().all(|other| other.id != id)) {
                let fix_name = self.repo.abbreviate(fix.id, self.look.abbrev);
                let follow_up = self.repo.abbreviate(left_out, self.look.abbrev);
                warnings.push(format!("{fix_name} is picked without its follow-up {follow_up}, which needs your hand"));
            }
        }
        warnings
    }

    /// Returns a sentence that counts the fixes by the branch's need for them.
    pub fn totals(&self) -> String {
        let fixes = &self.plan.fixes;
        let unclean = fixes.iter().filter_map(|fix| fix.pick.as_ref()).filter(|pick| !pick.is_clean()).count();
        let mut counts = Vec::new();
        for need in BackportNeed::ALL {
            let mut count = format!("{} {}", fixes.iter().filter(|fix| fix.reason.need() == need).count(), need.name());
            if need == BackportNeed::Needed && unclean > 0 {
                count += &format!(" ({unclean} not clean)");
            }
            counts.push(count);
        }
        let scanned = counted(self.plan.scanned, "commit", "commits");
        format!("{scanned} scanned, {}: {}", counted(fixes.len(), "fix", "fixes"), counts.join(", "))
    }

    fn heading(&self, fix: &PlannedFix) -> Result<String> {
        let need = fix.reason.need();
        let palette = &self.look.palette;
        let style = match need {
            BackportNeed::Needed => palette.confidence(Confidence::High),
            BackportNeed::Unsure => palette.confidence(Confidence::Low),
            BackportNeed::Present | BackportNeed::Unaffected => palette.note,
        };
        Ok(format!("{} {}", style.style(format!("{:<NEED_WIDTH$}", need.name())), self.title(fix.id)?))
    }

    /// Says why the branch does or does not need the fix. If that rests on an inferred culprit, it adds how sure that is.
    fn reason_text(&self, fix: &PlannedFix) -> String {
        let reason = fix.reason.reason(|id| self.look.id(self.repo, id));
        let Some(culprit) = inferred_culprit(fix) else { return reason };
        let percent = culprit.percent().map(|percent| format!(", {percent}")).unwrap_or_default();
        format!("{reason} {}", self.look.note(&format!("({}{percent})", culprit.confidence().name())))
    }

    /// Says whether the pick applies, and if not, where it conflicts and whether its dependencies would help.
    fn pick_text(&self, pick: &PickOutcome) -> String {
        if pick.is_clean() {
            return "applies cleanly".into();
        }
        let mut files: Vec<String> =
            pick.conflicts.iter().take(MAX_CONFLICTS).map(|path| self.look.path(path)).collect();
        if files.is_empty() {
            return "waits for the fix that it follows up".into();
        }
        if pick.conflicts.len() > MAX_CONFLICTS {
            files.push(format!("{} more", pick.conflicts.len() - MAX_CONFLICTS));
        }
        let dependencies = if pick.depends_on.is_empty() {
            ""
        } else if pick.clean_after_dependencies {
            "; clean after what it depends on"
        } else {
            "; what it depends on is not enough"
        };
        format!("conflicts in {}{dependencies}", files.join(", "))
    }

    /// Writes a clean pick as a command, and a troublesome or doubtful one as a comment that says why.
    fn write_rebase_entry(&self, fix: &PlannedFix, out: &mut String) -> Result<()> {
        match &fix.pick {
            Some(pick) if pick.is_clean() => put!(out, "{}", self.rebase_command(fix.id)?),
            Some(pick) => {
                put!(out, "# needed, but {}:", self.pick_text(pick));
                for &id in pick.depends_on.iter().chain([&fix.id]) {
                    put!(out, "#   {}", self.rebase_command(id)?);
                }
            }
            None if fix.reason.need() == BackportNeed::Unsure => {
                put!(out, "# unsure, as {}:\n#   {}", self.reason_text(fix), self.rebase_command(fix.id)?);
            }
            None => {}
        }
        Ok(())
    }

    /// Returns the line that picks a commit in `git rebase -i`. Its `pick` refuses a merge, which therefore needs `exec`.
    fn rebase_command(&self, id: Id) -> Result<String> {
        let subject = self.repo.commit(id)?.subject_line();
        let is_merge = self.repo.parents(id)?.len() > 1;
        Ok(if is_merge {
            format!("exec git cherry-pick -m 1 {id}")
        } else {
            format!("pick {id} {}", printable(&subject))
        })
    }

    fn title(&self, id: Id) -> Result<String> {
        Ok(self.look.title(self.repo, &*self.repo.commit(id)?))
    }

    fn titles(&self, ids: &[Id]) -> Result<Vec<String>> {
        ids.iter().map(|&id| self.title(id)).collect()
    }
}

fn picks_cleanly(fix: &PlannedFix) -> bool {
    fix.pick.as_ref().is_some_and(PickOutcome::is_clean)
}

/// Returns the culprit that the plan's reason names, unless that culprit is given, as by a `Fixes:` trailer.
fn inferred_culprit(fix: &PlannedFix) -> Option<&Candidate> {
    let id = match fix.reason {
        NeedReason::HasCulprit(id) | NeedReason::LacksCulprit(id) | NeedReason::FollowsNeeded(id) => id,
        NeedReason::Took { original, .. } => original,
        _ => return None,
    };
    let culprit = fix.analysis.candidates.iter().find(|candidate| candidate.local_id() == id)?;
    (!culprit.basis.is_given()).then_some(culprit)
}
