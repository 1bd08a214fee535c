//! A backport plan: as a report, as JSON Lines, or as a list for git to follow.

use super::{Json, Record, field};
use crate::base::error::Result;
use crate::data::{BackportNeed, BackportPlan, Confidence, Id, NeedReason, PickOutcome, PlannedFix};
use crate::render::{Look, counted, printable, put, safe};
use crate::repo::Repo;

/// Conflicting files that a report names.
const LISTED_FILES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Todo {
    /// pick lines, with what is left out in comments
    Rebase,
    /// Only ids, for xargs git cherry-pick
    CherryPick,
}

pub struct PlanWriter<'a> {
    pub repo: &'a Repo,
    pub plan: &'a BackportPlan,
    pub look: Look,
}

impl PlanWriter<'_> {
    pub fn json(&self, json: &Json, options_digest: &str) -> String {
        let line = |fix: &PlannedFix| {
            let record = &Record { options_digest, ..Record::alone(self.repo, &fix.analysis) };
            safe::json(&json.builder().build_planned(record, &self.plan.branch, fix)) + "\n"
        };
        self.plan.fixes.iter().map(line).collect()
    }

    pub fn text(&self, oneline: bool) -> Result<String> {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            let (need, palette) = (fix.reason.need(), &self.look.palette);
            let style = match need {
                BackportNeed::Needed => palette.confidence(Confidence::High),
                BackportNeed::Unsure => palette.confidence(Confidence::Low),
                BackportNeed::Present | BackportNeed::Unaffected => palette.note,
            };
            let heading = format!("{} {}", style.style(format!("{:<10}", need.name())), self.title(fix.id)?);
            if oneline {
                let trouble = fix.pick.as_ref().filter(|pick| !pick.is_clean()).map(|pick| self.applies(pick));
                put!(
                    out,
                    "{heading}{}",
                    trouble.map(|text| format!("  {}", palette.note.style(text))).unwrap_or_default()
                );
                continue;
            }
            put!(out, "{heading}");
            field(&mut out, "Branch", [self.reason(fix)]);
            field(&mut out, "Pick", fix.pick.as_ref().map(|pick| self.applies(pick)));
            field(&mut out, "Depends on", self.titles(fix.pick.as_ref().map_or(&[], |pick| &pick.depends_on))?);
            field(
                &mut out,
                "Follow-ups",
                self.titles(if need == BackportNeed::Unaffected { &[] } else { &fix.follow_ups })?,
            );
        }
        Ok(out)
    }

    /// Only clean picks are active, so that the list always runs through.
    pub fn todo(&self, kind: Todo) -> Result<String> {
        let mut out = String::new();
        for fix in &self.plan.fixes {
            let is_clean = fix.pick.as_ref().is_some_and(PickOutcome::is_clean);
            match (kind, &fix.pick) {
                (Todo::CherryPick, _) if is_clean => put!(out, "{}", fix.id),
                (Todo::Rebase, Some(_)) if is_clean => put!(out, "{}", self.step(fix.id)?),
                (Todo::Rebase, Some(pick)) => {
                    put!(out, "# needed, but {}:", self.applies(pick));
                    for &id in pick.depends_on.iter().chain([&fix.id]) {
                        put!(out, "#   {}", self.step(id)?);
                    }
                }
                (Todo::Rebase, None) if fix.reason.need() == BackportNeed::Unsure => {
                    put!(out, "# unsure, as {}:\n#   {}", self.reason(fix), self.step(fix.id)?);
                }
                _ => {}
            }
        }
        Ok(out)
    }

    /// A warning for each clean pick whose follow-up is not one.
    pub fn parted(&self) -> Vec<String> {
        let is_clean = |fix: &&PlannedFix| fix.pick.as_ref().is_some_and(PickOutcome::is_clean);
        let clean: Vec<&PlannedFix> = self.plan.fixes.iter().filter(is_clean).collect();
        let short = |id: Id| self.repo.abbreviate(id, self.look.abbrev);
        let left_out = |fix: &&PlannedFix| {
            let later = fix.follow_ups.iter().find(|&&id| clean.iter().all(|other| other.id != id))?;
            Some(format!("{} is picked without its follow-up {}, which needs your hand", short(fix.id), short(*later)))
        };
        clean.iter().filter_map(left_out).collect()
    }

    pub fn totals(&self) -> String {
        let fixes = &self.plan.fixes;
        let stuck = fixes.iter().filter_map(|fix| fix.pick.as_ref()).filter(|pick| !pick.is_clean()).count();
        let count = |need: BackportNeed| {
            let note =
                if need == BackportNeed::Needed && stuck > 0 { format!(" ({stuck} not clean)") } else { String::new() };
            format!("{} {}{note}", fixes.iter().filter(|fix| fix.reason.need() == need).count(), need.name())
        };
        let (scanned, listed) = (counted(self.plan.scanned, "commit", "commits"), counted(fixes.len(), "fix", "fixes"));
        format!("{scanned} scanned, {listed}: {}", BackportNeed::ALL.map(count).join(", "))
    }

    fn reason(&self, fix: &PlannedFix) -> String {
        let culprit = match fix.reason {
            NeedReason::HasCulprit(id) | NeedReason::LacksCulprit(id) | NeedReason::FollowsNeeded(id) => Some(id),
            NeedReason::Took { original, .. } => Some(original),
            _ => None,
        };
        let guess = fix.analysis.candidates.iter().find(|candidate| Some(candidate.local_id()) == culprit);
        let odds = guess.filter(|guess| !guess.basis.is_given()).map(|guess| {
            let percent = guess.percent().map(|percent| format!(", {percent}")).unwrap_or_default();
            format!(" {}", self.look.palette.note.style(format!("({}{percent})", guess.confidence().name())))
        });
        fix.reason.reason(|id| self.look.id(self.repo, id)) + &odds.unwrap_or_default()
    }

    fn applies(&self, pick: &PickOutcome) -> String {
        let mut files: Vec<String> =
            pick.conflicts.iter().take(LISTED_FILES).map(|path| self.look.path(path)).collect();
        files.extend(
            (pick.conflicts.len() > LISTED_FILES).then(|| format!("{} more", pick.conflicts.len() - LISTED_FILES)),
        );
        let files = files.join(", ");
        match (files.is_empty(), pick.depends_on.is_empty(), pick.clean_after_dependencies) {
            (true, true, _) => "applies cleanly".into(),
            (true, false, _) => "waits for the fix that it follows up".into(),
            (false, true, _) => format!("conflicts in {files}"),
            (false, false, true) => format!("conflicts in {files}; clean after what it depends on"),
            (false, false, false) => format!("conflicts in {files}; what it depends on is not enough"),
        }
    }

    fn step(&self, id: Id) -> Result<String> {
        let subject = self.repo.commit(id)?.subject();
        Ok(match self.repo.parents(id)?.len() {
            0 | 1 => format!("pick {id} {}", printable(&subject)),
            _ => format!("exec git cherry-pick -m 1 {id}"),
        })
    }

    fn title(&self, id: Id) -> Result<String> {
        Ok(self.look.title(self.repo, &*self.repo.commit(id)?))
    }

    fn titles(&self, ids: &[Id]) -> Result<Vec<String>> {
        ids.iter().map(|&id| self.title(id)).collect()
    }
}
