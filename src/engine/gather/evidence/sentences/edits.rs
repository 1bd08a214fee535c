//! Sentences about where in a file a commit made its changes.

use super::Witness;
use super::fix::head_of;
use super::quote::quoted;
use crate::data::{Change, Path};
use crate::engine::gather::case::{NEARBY, Touch};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::syntax::{Token, function_at, is_condition, line_hash};

/// Hunks, from the nearest to the fix, that are looked at for one in the fixed function.
const NEAREST_HUNKS: usize = 4;

/// A commit's edit of one file.
#[derive(Debug, Clone)]
pub struct Edit {
    pub(super) change: Change,
    /// Where its hunk nearest to the fix starts, and how many lines lie between them.
    nearest: Option<(u32, u32)>,
    /// The index of a place of the fix whose function it seems to change.
    place: Option<usize>,
}

impl Edit {
    pub fn of(touch: &Touch) -> Self {
        let local = touch.local.as_ref();
        Self {
            change: touch.change.clone(),
            nearest: local.and_then(|local| Some((local.line, local.gap?))),
            place: local.and_then(|local| local.functions.first().copied()),
        }
    }

    /// Nearest to the fix first.
    pub(super) fn hunks<'d>(&self, diff: &'d FileDiff) -> Vec<&'d Hunk> {
        let mut hunks: Vec<&Hunk> = diff.hunks.iter().collect();
        hunks.sort_by_key(|hunk| self.nearest.map(|(line, _)| hunk.after.start.abs_diff(line)));
        hunks
    }

    pub(super) fn is_beside_the_fix(&self, hunk: &Hunk) -> bool {
        self.nearest.is_some_and(|(line, gap)| hunk.after.start == line && gap <= NEARBY)
    }
}

impl Witness<'_> {
    /// One of the fixed files needs no folder, unless another has its name.
    pub(super) fn file_name(&self, path: &Path) -> String {
        let mut namesakes =
            self.case.files.iter().map(FileDiff::path).filter(|other| other.file_name() == path.file_name());
        let is_plain = namesakes.next() == Some(path) && namesakes.next().is_none();
        if is_plain { Path::new(path.file_name()).to_string() } else { path.to_string() }
    }

    pub(super) fn whole_file(&self, edit: &Edit) -> String {
        match (&edit.change.old, &edit.change.new) {
            (None, _) => format!("added {}", edit.change.path()),
            (_, None) => format!("deleted {}", edit.change.path()),
            (Some(old), Some(new)) if old.path != new.path => format!("renamed {} to {}", old.path, new.path),
            _ => format!("changed {}", edit.change.path()),
        }
    }

    /// ` in path`, or ` from path`, for a file that is not the only one that the fix changes.
    pub(super) fn file_of(&self, edit: &Edit, preposition: &str) -> String {
        match &self.case.files[..] {
            [only] if only.path() == edit.change.path() => String::new(),
            _ => format!(" {preposition} {}", self.file_name(edit.change.path())),
        }
    }

    /// The fixed function that the edit seems to change, with its place's site.
    pub(super) fn function_edited(&self, edit: &Edit) -> Option<(&str, (usize, usize))> {
        let place = &self.profile.places[edit.place?];
        let site = (place.file, place.hunk);
        Some((&self.function_of(site)?.name, site))
    }

    pub(super) fn near_the_fix(&self, edit: &Edit) -> Option<String> {
        if edit.change.old.is_none() {
            return Some(self.whole_file(edit));
        }
        let diff = self.case.repo.file_diff(&edit.change).ok()?;
        let function = self.function_edited(edit).map(|(name, _)| name);
        for hunk in edit.hunks(&diff).into_iter().take(NEAREST_HUNKS) {
            let (old, new) = (diff.old_tokens(&head_of(&hunk.before)), diff.new_tokens(&head_of(&hunk.after)));
            let differing = [(&new, &old, &diff.after), (&old, &new, &diff.before)].map(|(own, other, text)| {
                let others: Vec<u32> = other.chunk_by(|a, b| a.line == b.line).map(line_hash).collect();
                let lines = own.chunk_by(|a, b| a.line == b.line).filter(|line| !others.contains(&line_hash(line)));
                lines.max_by_key(|line| is_condition(line)).map(|line: &[Token<'_>]| (line, text))
            });
            let Some((line, text)) = differing.into_iter().flatten().next() else { continue };
            let what = if is_condition(line) { "a condition" } else { "code" };
            let verb = if old.is_empty() {
                "added"
            } else if new.is_empty() {
                "removed"
            } else {
                "changed"
            };
            let holder = || function_at(diff.language, text, line[0].line).map(|function| function.name);
            if let Some(name) = function.filter(|&name| holder().is_some_and(|holder| holder == name)) {
                return Some(format!("{verb} {what} in {}", quoted(name)));
            } else if edit.is_beside_the_fix(hunk) {
                return Some(format!("{verb} code near the fix"));
            }
        }
        Some(self.whole_file(edit))
    }
}
