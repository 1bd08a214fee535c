//! Writes a plan as a report for a person.

use super::wording::PlanWording;
use crate::base::error::Result;
use crate::data::{AnalysisRecord, BackportNeed, Confidence, HexId, RecordedBackport};
use crate::render::{DisplayStyle, counted, printable, put};
use crate::repo::Repo;
use crate::report::field::write_field;

/// The words for a branch's need are padded to the longest, "unaffected", so that the commits line up.
const NEED_WIDTH: usize = 10;

/// What a plan says of one fix.
#[derive(Clone, Copy)]
pub(super) struct PlanEntry<'a> {
    pub id: HexId,
    pub backport: &'a RecordedBackport,
}

impl PlanEntry<'_> {
    /// Tells whether only a guess makes this a fix, and the reader has yet to decide about it.
    fn is_open_guess(&self) -> bool {
        self.backport.guess
            && (self.backport.has_status(BackportNeed::Needed) || self.backport.has_status(BackportNeed::Unsure))
    }
}

/// Writes which fixes a stable branch needs, and whether each of them applies.
pub struct PlanWriter<'a> {
    pub(super) words: PlanWording<'a>,
    /// The oldest comes first.
    pub(super) entries: Vec<PlanEntry<'a>>,
}

impl<'a> PlanWriter<'a> {
    pub fn new(repo: &'a Repo, records: &'a [AnalysisRecord], look: DisplayStyle) -> Self {
        let entry =
            |record: &'a AnalysisRecord| Some(PlanEntry { id: record.fix.id?, backport: record.backport.as_deref()? });
        Self { words: PlanWording { repo, look }, entries: records.iter().filter_map(entry).collect() }
    }

    /// Returns a heading for each fix, with the reasons for it and what picking it would take. Guesses come last.
    pub fn full_text(&self) -> Result<String> {
        let mut out = String::new();
        for entry in self.entries.iter().filter(|entry| !entry.is_open_guess()) {
            self.write_entry(entry, &mut out)?;
        }
        if self.entries.iter().any(PlanEntry::is_open_guess) {
            let gap = if out.is_empty() { "" } else { "\n" };
            put!(out, "{gap}Guesses. These only look like fixes, so read each before you take it:\n");
        }
        for entry in self.entries.iter().filter(|entry| entry.is_open_guess()) {
            self.write_entry(entry, &mut out)?;
        }
        Ok(out)
    }

    fn write_entry(&self, entry: &PlanEntry<'_>, out: &mut String) -> Result<()> {
        let backport = entry.backport;
        put!(out, "{}", self.heading(entry)?);
        write_field(out, "Fix", backport.why.iter().map(|why| self.words.sentence(why)));
        write_field(out, "Branch", [self.words.reason(backport)]);
        if backport.has_status(BackportNeed::Needed) {
            write_field(out, "Pick", [self.words.pick(backport)]);
        }
        if let Some(failure) = &backport.failure {
            let lines = [&failure.complaint, &failure.log].into_iter().filter(|line| !line.is_empty());
            write_field(out, "Failure", lines.map(|line| printable(line).into_owned()));
        }
        let mut dependencies = Vec::new();
        for &id in backport.depends_on.iter().flatten() {
            dependencies.push(self.title(id)? + &self.words.remarks_on(backport, id));
        }
        write_field(out, "Depends on", dependencies);
        write_field(out, "Series", self.titles(&backport.series)?);
        if !backport.has_status(BackportNeed::Unaffected) {
            write_field(out, "Follow-ups", self.titles(&backport.follow_ups)?);
        }
        Ok(())
    }

    /// Returns only the heading of each fix, oldest first, followed by whatever calls for a closer look.
    pub fn oneline_text(&self) -> Result<String> {
        let mut out = String::new();
        for entry in &self.entries {
            let mut notes = Vec::from_iter(entry.backport.guess.then(|| "[guess]".to_owned()));
            if entry.backport.is_left_out() {
                notes.push(self.words.pick(entry.backport));
            }
            let gap = if notes.is_empty() { "" } else { "  " };
            put!(out, "{}{gap}{}", self.heading(entry)?, self.words.look.note(&notes.join(" ")));
        }
        Ok(out)
    }

    /// Returns a warning for each fix that the plan picks while it leaves out a follow-up of that fix.
    pub fn follow_up_warnings(&self) -> Vec<String> {
        let PlanWording { repo, look } = &self.words;
        let picked: Vec<&PlanEntry<'_>> = self.entries.iter().filter(|entry| entry.backport.is_picked()).collect();
        let mut warnings = Vec::new();
        for fix in &picked {
            if let Some(left_out) =
                fix.backport.follow_ups.iter().find(|&&id| picked.iter().all(|other| other.id != id))
            {
                let fix_name = repo.abbreviate(fix.id.id(), look.abbrev);
                let follow_up = repo.abbreviate(left_out.id(), look.abbrev);
                warnings.push(format!("{fix_name} is picked without its follow-up {follow_up}, which needs your hand"));
            }
        }
        warnings
    }

    /// Returns a sentence that counts the fixes by the branch's need for them.
    pub fn totals(&self) -> String {
        let mut counts = Vec::new();
        for need in BackportNeed::ALL {
            let count = self.count(|backport| backport.has_status(need));
            match need {
                BackportNeed::Needed => counts.push(format!("{count} needed{}", self.doubts_about_needed())),
                BackportNeed::Rejected if count == 0 => {}
                _ => counts.push(format!("{count} {}", need.name())),
            }
        }
        format!("{}: {}", counted(self.entries.len(), "fix", "fixes"), counts.join(", "))
    }

    fn doubts_about_needed(&self) -> String {
        let left_out = self.count(RecordedBackport::is_left_out);
        let guesses = self.count(|backport| backport.guess && backport.has_status(BackportNeed::Needed));
        let mut doubts = Vec::from_iter((left_out > 0).then(|| format!("{left_out} not clean")));
        doubts.extend((guesses > 0).then(|| counted(guesses, "guess", "guesses")));
        if doubts.is_empty() { String::new() } else { format!(" ({})", doubts.join(", ")) }
    }

    fn count(&self, is_counted: impl Fn(&RecordedBackport) -> bool) -> usize {
        self.entries.iter().filter(|entry| is_counted(entry.backport)).count()
    }

    fn heading(&self, entry: &PlanEntry<'_>) -> Result<String> {
        let palette = &self.words.look.palette;
        let style = if entry.backport.has_status(BackportNeed::Needed) {
            palette.confidence(if entry.backport.guess { Confidence::Medium } else { Confidence::High })
        } else if entry.backport.has_status(BackportNeed::Unsure) {
            palette.confidence(Confidence::Low)
        } else {
            palette.note
        };
        let status = printable(&entry.backport.status);
        Ok(format!("{} {}", style.style(format!("{status:<NEED_WIDTH$}")), self.title(entry.id)?))
    }

    fn title(&self, id: HexId) -> Result<String> {
        let PlanWording { repo, look } = &self.words;
        Ok(look.title(repo, &*repo.commit(id.id())?))
    }

    fn titles(&self, ids: &[HexId]) -> Result<Vec<String>> {
        ids.iter().map(|&id| self.title(id)).collect()
    }
}
