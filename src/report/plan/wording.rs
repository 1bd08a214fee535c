//! Puts the parts of a plan's record into words.

use crate::data::{HexId, Id, Path, RecordedBackport, RecordedDependency, percent};
use crate::render::{DisplayStyle, printable};
use crate::repo::Repo;
use crate::text::message::pattern;

/// A report names this many of the files in which a pick conflicts, and counts the rest.
const MAX_CONFLICTS: usize = 3;

/// Words what a plan says of a fix, with ids and paths as the user likes them shown.
pub struct PlanWording<'a> {
    pub repo: &'a Repo,
    pub look: DisplayStyle,
}

impl PlanWording<'_> {
    pub fn id(&self, id: HexId) -> String {
        self.look.id(self.repo, id.id())
    }

    /// Returns a sentence of a record with its whole ids abbreviated.
    pub fn sentence(&self, recorded: &str) -> String {
        let abbreviated = |found: &regex::Captures<'_>| match Id::from_hex(found[0].as_bytes()) {
            Ok(id) if self.repo.commit(id).is_ok() => self.look.id(self.repo, id),
            _ => found[0].to_owned(),
        };
        pattern!(r"\b[0-9a-f]{40,64}\b").replace_all(&printable(recorded), abbreviated).into_owned()
    }

    /// Says why the branch does or does not need the fix. If that rests on an inferred culprit, it adds how sure that is.
    pub fn reason(&self, entry: &RecordedBackport) -> String {
        let reason = self.sentence(&entry.reason);
        let Some(confidence) = &entry.culprit_confidence else { return reason };
        let percent = entry.culprit_probability.map(|probability| format!(", {}", percent(probability)));
        format!("{reason} {}", self.look.note(&format!("({}{})", printable(confidence), percent.unwrap_or_default())))
    }

    /// Says whether the pick applies, and if not, what stands in its way.
    pub fn pick(&self, entry: &RecordedBackport) -> String {
        if entry.is_picked() {
            return "applies cleanly".into();
        }
        if let Some(failure) = &entry.failure {
            return format!("breaks the command ({})", printable(&failure.ending));
        }
        let has_dependencies = entry.depends_on.as_ref().is_some_and(|ids| !ids.is_empty());
        let obstacle = match self.conflicts(entry).or_else(|| self.missing_name(entry)) {
            Some(obstacle) => obstacle,
            None if has_dependencies => "waits for an earlier commit".to_owned(),
            None => {
                let partners: Vec<String> = entry.waits_for.iter().map(|&id| self.id(id)).collect();
                return format!("held back, as it must go with {}, which the plan leaves out", partners.join(" and "));
            }
        };
        let outlook = if !has_dependencies {
            ""
        } else if entry.dependencies.iter().any(|dependency| dependency.reverted_by.is_some()) {
            "; it depends on a commit that upstream reverted"
        } else if entry.clean_after_dependencies == Some(true) {
            "; it applies after what it depends on"
        } else if entry.only_docs_after_dependencies {
            "; after what it depends on, only documentation conflicts"
        } else {
            "; what it depends on is not enough"
        };
        let series = if entry.series.is_empty() { "" } else { "; take its whole series or none of it" };
        format!("{obstacle}{outlook}{series}")
    }

    fn conflicts(&self, entry: &RecordedBackport) -> Option<String> {
        let paths = entry.conflicts.as_ref().filter(|paths| !paths.is_empty())?;
        let mut files: Vec<String> =
            paths.iter().take(MAX_CONFLICTS).map(|path| self.look.path(&Path::new(path))).collect();
        if paths.len() > MAX_CONFLICTS {
            files.push(format!("{} more", paths.len() - MAX_CONFLICTS));
        }
        let files = files.join(", ");
        let place = if entry.only_docs { format!("only in documentation ({files})") } else { format!("in {files}") };
        let doubt = if entry.skipped_merge_driver { ", unless your merge driver settles that" } else { "" };
        Some(format!("conflicts {place}{doubt}"))
    }

    fn missing_name(&self, entry: &RecordedBackport) -> Option<String> {
        let dependency = entry.dependencies.iter().find(|dependency| dependency.name.is_some())?;
        let name = printable(dependency.name.as_ref()?);
        Some(match dependency.kind.as_str() {
            RecordedDependency::REMOVED_USE => format!("removes the import of {name}, which the branch still uses"),
            _ => format!("uses {name}, which the branch lacks"),
        })
    }

    /// Returns what there is to say of one of a fix's dependencies beyond its subject, in brackets. It is often empty.
    pub fn remarks_on(&self, entry: &RecordedBackport, id: HexId) -> String {
        let Some(dependency) = entry.dependencies.iter().find(|dependency| dependency.id == id) else {
            return String::new();
        };
        let verb = if dependency.kind == RecordedDependency::REMOVED_USE { "stops using" } else { "defines" };
        let mut remarks = Vec::from_iter(dependency.name.iter().map(|name| format!("{verb} {}", printable(name))));
        if dependency.kind == RecordedDependency::PREREQUISITE {
            remarks.push("named as a prerequisite".into());
        }
        remarks.extend(dependency.reverted_by.map(|revert| format!("upstream reverted it in {}", self.id(revert))));
        if dependency.rejected {
            remarks.push("rejected".into());
        }
        if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) }
    }
}
