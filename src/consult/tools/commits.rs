//! Tools about commits.

use super::{Arguments, Toolbox, clipped, short};
use crate::data::{Change, Id, Version};
use crate::error::{Error, Result};
use crate::gather::history_of_lines;
use crate::report::{Look, hunks, put};

const CANDIDATES: usize = 15;
/// Revisions of one file that a search reads, and commits that it lists.
const REVISIONS: usize = 3000;
const LISTED: usize = 100;
const DIFF_FILES: usize = 100;

pub fn list_candidates(tools: &Toolbox, _: &Arguments<'_>) -> Result<String> {
    tools.candidates(CANDIDATES)
}

pub fn show(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let name = arguments.required("commit")?;
    let wanted = |change: &Change| {
        arguments.text("path").is_none_or(|path| {
            change.old.iter().chain(&change.new).any(|file| file.path.bytes().starts_with(path.as_bytes()))
        })
    };
    if tools.is_the_fix(name) {
        return Ok(format!("{}\n\n{}", clipped(tools.fix.message.trim_end(), 1000), tools.fix_diff(wanted)?));
    }
    let id = tools.ancestor(name)?;
    let changes: Vec<Change> = tools.repo().patch(id)?.changes.into_iter().filter(wanted).collect();
    Ok(format!("{}\n\n{}", tools.described(id, 500)?, tools.diff(&changes)?))
}

pub fn pickaxe(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (repo, needle) = (tools.repo(), arguments.required("text")?);
    let starts: Vec<Version> = match arguments.text("path") {
        Some(path) => vec![tools.version(tools.parent, path)?],
        None => tools.fixed_files().take(6).map(|file| Version::of(tools.parent, file)).collect(),
    };
    repo.prefetch_histories(&starts)?;
    let count =
        |version: &Version| Ok::<_, Error>(memchr::memmem::find_iter(repo.text(version.blob)?.bytes(), needle).count());
    let (mut found, mut note) = (Vec::new(), String::new());
    for (read, step) in starts.iter().flat_map(|start| repo.file_history(start).enumerate().take(REVISIONS)) {
        let (distance, revision) = step?;
        let (after, before) =
            (count(&revision.version)?, revision.parents.iter().map(count).collect::<Result<Vec<_>>>()?);
        if !before.contains(&after) && after + before.len() > 0 {
            let line = format!(
                "{} ({} -> {after} in {})\n",
                tools.heading(revision.version.commit)?,
                before.first().unwrap_or(&0),
                revision.version.path
            );
            found.push((distance, line));
        }
        if read + 1 == REVISIONS {
            note = format!("[cut: only the latest {REVISIONS} revisions of a file are searched]");
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(_, line)| line).collect::<String>() + &note)
}

pub fn function_history(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let version = tools.version(tools.parent, arguments.required("path")?)?;
    let function = tools.function_named(&version, arguments.required("function")?)?;
    let (mut out, spots) = (String::new(), history_of_lines(tools.repo(), &version, function.lines, LISTED)?);
    for (_, spot) in &spots {
        put!(out, "{} ({}:{})", tools.heading(spot.version.commit)?, spot.version.path, spot.line + 1);
    }
    if spots.len() == LISTED {
        put!(out, "[cut: only the latest {LISTED} commits are listed]");
    }
    Ok(out)
}

impl Toolbox {
    pub fn candidates(&self, count: usize) -> Result<String> {
        let mut out = String::new();
        for candidate in self.analysis.candidates.iter().take(count) {
            let odds = candidate.percent().unwrap_or_else(|| candidate.source.name().into());
            put!(out, "{} [{odds}]", self.heading(candidate.local_id())?);
            let telling = candidate
                .evidence
                .iter()
                .filter(|evidence| self.hidden.is_none() || evidence.kind != crate::data::EvidenceKind::Citation);
            telling.take(2).for_each(|evidence| put!(out, "  {}", evidence.text));
        }
        for skipped in self.analysis.skipped.iter().take(3) {
            put!(out, "skipped ({}): {}", skipped.reason.name(), self.heading(skipped.commit.id)?);
        }
        Ok(out)
    }

    /// Its heading and the start of its body.
    pub(super) fn described(&self, id: Id, characters: usize) -> Result<String> {
        let message = self.message(&self.repo().commit(id)?.message);
        let body = message.split_once("\n\n").map_or("", |(_, body)| body.trim());
        Ok(format!("{}\n{}", self.heading(id)?, clipped(body, characters)).trim_end().to_owned())
    }

    pub fn fix_diff(&self, wanted: impl Fn(&Change) -> bool) -> Result<String> {
        Ok(self.redacted(self.diff(&self.changes.iter().filter(|change| wanted(change)).cloned().collect::<Vec<_>>())?))
    }

    /// A changelog entry or a comment in the fix can name the culprit too.
    pub fn redacted(&self, text: String) -> String {
        let Some(hidden) = &self.hidden else { return text };
        let without_subjects = hidden
            .iter()
            .filter(|(_, subject)| subject.contains(' '))
            .fold(text, |text, (_, subject)| text.replace(subject, "[hidden]"));
        let hash = crate::text::message::pattern!(r"(?-u:\b)[0-9a-fA-F]{7,64}(?-u:\b)");
        let conceal = |found: &regex::Captures<'_>| {
            let names_one = hidden.iter().any(|(id, _)| id.to_string().starts_with(&found[0].to_ascii_lowercase()));
            if names_one { "[hidden]".to_owned() } else { found[0].to_owned() }
        };
        hash.replace_all(&without_subjects, conceal).into_owned()
    }

    pub(super) fn diff(&self, changes: &[Change]) -> Result<String> {
        let mut out = String::new();
        for change in changes.iter().take(DIFF_FILES) {
            let diff = self.repo().file_diff(change)?;
            hunks::unified(&Look::default(), &diff, &diff.hunks, &mut out);
        }
        if changes.len() > DIFF_FILES {
            put!(out, "[cut: {} more files; name one with 'path']", changes.len() - DIFF_FILES);
        }
        Ok(out)
    }

    /// The hunks that the evidence points at; for a commit with none, its changes to the fixed files.
    pub(super) fn diff_near_fix(&self, id: Id) -> Result<String> {
        let unranked = crate::data::Candidate::new(self.repo().commit(id)?, crate::data::Source::Agent);
        let candidate =
            self.analysis.candidates.iter().find(|candidate| candidate.local_id() == id).unwrap_or(&unranked);
        let mut out = format!("{} (see 'show' for all of {})", self.heading(id)?, short(id));
        hunks::relevant(self.repo(), &Look::default(), &self.analysis, candidate, &mut out)?;
        Ok(out)
    }
}
