//! The function that did a new line's work before it: its own earlier form, or the one that it was split or rewritten from.

use std::cmp::Reverse;

use super::landmarks::{Names, names};
use super::{Toolbox, short};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, FileLine, FileVersion, Id};
use crate::repo::FileDiff;
use crate::text::lines::{Mapped, map_back, squeeze};
use crate::text::syntax::{Function, Language, lines_with_word};

/// Predecessors that are followed, one behind the other.
pub const HOPS: usize = 8;
/// Files that are parsed, of those from which the commit removed similar code.
const PARSED_FILES: usize = 4;
/// The share of a new function's names that the commit must have taken from an old one.
const LEAST_SHARE: f32 = 0.3;
/// Added to the share of a function that is gone after the commit.
const VANISHED: f32 = 0.2;
/// The share for a function of the same name that the commit left in place.
const LEAST_SHARE_OF_A_COPY: f32 = 0.5;
/// A shorter line, without its whitespace, recurs by chance.
const SHORTEST_COPY: usize = 20;

pub struct Forerunner {
    /// In the parent of the new line's commit: the line most like it, or else the function's heading.
    pub spot: FileLine,
    pub name: String,
    /// The spot is a line like the new one, and worth tracing.
    pub has_line: bool,
    /// It is the same function in the same file, so only the line is new.
    pub is_same: bool,
    successor: Id,
}

impl Toolbox {
    /// For a line that its commit added.
    pub fn forerunner(&self, spot: &FileLine) -> Result<Option<Forerunner>> {
        let (repo, commit, language) = (self.repo(), spot.version.commit, Language::of(&spot.version.path));
        let (Some(function), Some(&parent)) =
            (repo.function_at(&spot.version.file(), spot.line)?, repo.parents(commit)?.first())
        else {
            return Ok(None);
        };
        let text = repo.text(spot.version.blob)?;
        let body = names(language, &text, function.lines.clone());
        let own_file = repo.last_change(&spot.version)?.parents.first().cloned();
        let same =
            own_file.clone().and_then(|old| Some((old.clone(), self.function_named(&old, &function.name).ok()?)));
        let (is_same, mut found) = (same.is_some(), same);
        if let (None, Some(old)) = (&found, &own_file) {
            found = self.renamed_from(&spot.version, &function, old)?;
        }
        if found.is_none() {
            found = self.donor(commit, parent, language, &body)?;
        }
        if found.is_none() {
            found = self.original(parent, &function.name, &body)?;
        }
        if let (None, Some(old)) = (&found, own_file) {
            found = self.holder_of(text.line(spot.line), old)?;
        }
        let Some((version, old)) = found else { return Ok(None) };
        let (wanted, old_text) = (names(language, &text, spot.line..spot.line + 1), repo.text(version.blob)?);
        let shared = |line: u32| names(language, &old_text, line..line + 1).intersection(&wanted).count();
        // Within one function a similar line is a sibling, and the tracer has already looked for a true earlier form.
        let likest = old.lines.clone().filter(|_| !is_same).map(|line| (shared(line), Reverse(line))).max();
        let like = likest.filter(|(shared, _)| 3 * shared > 2 * wanted.len()).map(|(_, Reverse(line))| line);
        let heading = self.heading_of(version, &old)?;
        let has_line = like.is_some_and(|line| line != heading.line);
        let spot = FileLine { line: like.unwrap_or(heading.line), ..heading };
        Ok(Some(Forerunner { spot, name: old.name, has_line, is_same, successor: commit }))
    }

    /// The heading of a function in the commit that brought it to its file under this name.
    pub(super) fn birth(&self, version: &FileVersion, name: &str) -> Result<FileLine> {
        let (repo, mut start) = (self.repo(), version.clone());
        let defines = |version: &FileVersion| self.function_named(version, name).is_ok();
        repo.prefetch_histories([version])?;
        loop {
            // Parsing every revision would take seconds. Where merges mislead the bisection, a parent still has it.
            let revisions = repo.file_history(&start).map(|step| Ok(step?.1)).collect::<Result<Vec<_>>>()?;
            let oldest = &revisions[revisions.partition_point(|revision| defines(&revision.version)).max(1) - 1];
            match oldest.parents.iter().find(|parent| defines(parent)) {
                Some(parent) => start = parent.clone(),
                None => return self.heading_of(oldest.version.clone(), &self.function_named(&oldest.version, name)?),
            }
        }
    }

    fn heading_of(&self, version: FileVersion, function: &Function) -> Result<FileLine> {
        let text = self.repo().text(version.blob)?;
        let line = lines_with_word(&text, function.lines.clone(), function.name.as_bytes()).next();
        Ok(FileLine { version, line: line.unwrap_or(function.lines.start) })
    }

    /// The only function of the file that had this very line, for code that was copied.
    fn holder_of(&self, line: &[u8], version: FileVersion) -> Result<Option<(FileVersion, Function)>> {
        let text = self.repo().text(version.blob)?;
        let twins: Vec<u32> = (0..text.len()).filter(|&at| squeeze(text.line(at)).eq(squeeze(line))).collect();
        let ([twin], true) = (&twins[..], squeeze(line).count() >= SHORTEST_COPY) else { return Ok(None) };
        let holder = self.repo().function_at(&version.file(), *twin)?;
        Ok(holder.filter(|holder| self.function_named(&version, &holder.name).is_ok()).map(|holder| (version, holder)))
    }

    /// One sentence on where it is.
    pub(super) fn introduced(&self, forerunner: &Forerunner) -> Result<String> {
        Ok(format!("Its likely predecessor at {}^: {}", short(forerunner.successor), self.place(&forerunner.spot)?))
    }

    /// The function of the old file in which most of this one's lines already stood.
    fn renamed_from(
        &self,
        new: &FileVersion,
        function: &Function,
        old: &FileVersion,
    ) -> Result<Option<(FileVersion, Function)>> {
        let diff = self.repo().file_diff(&Change { old: Some(old.file()), new: Some(new.file()) })?;
        let is_telling = |line: &u32| !names(diff.language, &diff.after, *line..line + 1).is_empty();
        let telling: Vec<u32> = function.lines.clone().filter(is_telling).collect();
        let earlier =
            |&line: &u32| if let Mapped::Kept(line) = map_back(&diff.hunks, line) { Some(line) } else { None };
        let kept: Vec<u32> = telling.iter().filter_map(earlier).collect();
        if 2 * kept.len() <= telling.len() || diff.opaque().is_some() {
            return Ok(None);
        }
        let former = self.repo().function_at(&old.file(), kept[kept.len() / 2])?;
        Ok(former.filter(|former| self.function_named(old, &former.name).is_ok()).map(|former| (old.clone(), former)))
    }

    /// The function from which the commit removed most of these names.
    fn donor(
        &self,
        commit: Id,
        parent: Id,
        language: &Language,
        body: &Names,
    ) -> Result<Option<(FileVersion, Function)>> {
        let repo = self.repo();
        let mut diffs: Vec<(usize, FileDiff)> = Vec::new();
        let changes = repo.patch(commit)?.changes;
        let kin =
            changes.iter().filter(|one| one.old.is_some() && Language::of(one.path()).family() == language.family());
        for change in kin.take(limits::MOVE_FILES) {
            let diff = repo.file_diff(change)?;
            let removed: Names =
                diff.hunks.iter().flat_map(|hunk| names(diff.language, &diff.before, hunk.before.clone())).collect();
            diffs.push((removed.intersection(body).count(), diff));
        }
        diffs.sort_by_key(|(shared, _)| Reverse(*shared));
        let mut best: Option<(f32, FileVersion, Function)> = None;
        for (_, diff) in diffs.iter().take(PARSED_FILES) {
            let Some(old) = &diff.change.old else { continue };
            for (function, removed) in self.removals(diff)? {
                let successors = diff.change.new.as_ref().map(|new| self.functions_named(new, &function.name));
                let vanished = successors.transpose()?.is_none_or(|found| found.is_empty());
                let share = match vanished {
                    true => share_of(body, &names(diff.language, &diff.before, function.lines.clone())) + VANISHED,
                    false => share_of(body, &removed),
                };
                if share >= LEAST_SHARE && best.as_ref().is_none_or(|best| share > best.0) {
                    best = Some((share, FileVersion::of(parent, old), function));
                }
            }
        }
        Ok(best.map(|(_, version, function)| (version, function)))
    }

    /// Each function that loses lines, with the names on them.
    fn removals(&self, diff: &FileDiff) -> Result<Vec<(Function, Names)>> {
        let mut found: Vec<(Function, Names)> = Vec::new();
        let Some(old) = &diff.change.old else { return Ok(found) };
        for line in diff.removed_lines().take(limits::ANCHORS) {
            if found.last().is_none_or(|(function, _)| !function.lines.contains(&line)) {
                let is_defined =
                    |one: &Function| self.functions_named(old, &one.name).is_ok_and(|all| all.contains(one));
                let Some(function) = self.repo().function_at(old, line)?.filter(is_defined) else { continue };
                found.push((function, Names::default()));
            }
            if let Some((_, removed)) = found.last_mut() {
                removed.extend(names(diff.language, &diff.before, line..line + 1));
            }
        }
        Ok(found)
    }

    /// A function of the same name elsewhere, for a move that took two commits.
    fn original(&self, parent: Id, name: &str, body: &Names) -> Result<Option<(FileVersion, Function)>> {
        for (version, function) in self.definitions(parent, name, None)? {
            let own = names(Language::of(&version.path), &*self.repo().text(version.blob)?, function.lines.clone());
            if share_of(body, &own) >= LEAST_SHARE_OF_A_COPY {
                return Ok(Some((version, function)));
            }
        }
        Ok(None)
    }
}

fn share_of(body: &Names, other: &Names) -> f32 {
    body.intersection(other).count() as f32 / body.len().max(1) as f32
}
