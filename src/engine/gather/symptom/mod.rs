//! A bug with no fix yet. Its lines are studied as those of a fix that would delete them.

mod foreign;
mod frames;
mod lines;
mod sentences;

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::case::Case;
use super::{History, Inquiry, Leads};
use crate::base::error::{Error, Result};
use crate::data::{Change, Fix, GatherRequest, Id, LineSpan, Options, Path, Subject, Symptom};
use crate::input::Source;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, merged};

/// A bug as the user describes it.
#[derive(Default)]
#[deprecated(note = "rename: BugDescription")]
pub struct Complaint {
    /// Arguments of `-L`.
    pub lines: Vec<String>,
    pub trace: Option<Source>,
    /// The revision that has the bug; HEAD by default.
    pub commit: Option<String>,
    pub good: Vec<String>,
    pub message: String,
}

impl Complaint {
    /// Finds the lines that the complaint points at, and returns them as the subject of an analysis.
    pub fn locate(&self, repo: &Repo, options: &Options) -> Result<Subject> {
        let commit = repo.resolve(self.commit.as_deref().unwrap_or("HEAD"))?;
        let good = good_commits(repo, &self.good, commit)?;
        let stretches = lines::named(repo, commit, &self.lines)?;
        let mut symptom = Symptom { good, message: self.message.clone(), ..Symptom::new(commit, stretches) };
        if let Some(trace) = &self.trace {
            let found = frames::in_project(repo, options, commit, trace)?;
            symptom.spans.extend(found.stretches);
            symptom.message = format!("{}\n\n{}", self.message, found.headline).trim().to_owned();
            symptom.warnings = found.warnings;
        }
        if self.commit.is_none() {
            symptom.warnings.extend(lines::edited_since(repo, &symptom.spans)?);
        }
        Ok(match &self.trace {
            Some(trace) => Subject::Trace { file_name: trace.name.clone(), symptom },
            None if self.lines.is_empty() => Subject::Test(symptom),
            None => Subject::Lines(symptom),
        })
    }
}

/// The revisions of `--good`, none of which may have the commit that shows the bug.
pub fn good_commits(repo: &Repo, names: &[String], bad: Id) -> Result<Vec<Id>> {
    let resolve = |name: &String| {
        let good = repo.resolve(name)?;
        if repo.reaches(&[good], bad)? {
            let bad = repo.abbreviate(bad, None);
            return Err(Error::new(format!("--good {name} does not come before {bad}, which has the bug")));
        }
        Ok(good)
    };
    names.iter().map(resolve).collect()
}

/// The lines that a fix changes, or adds between, as if it were yet to be written.
#[deprecated(note = "rename: symptom_before_fix")]
pub fn before_the_fix(repo: &Repo, options: &Options, fix: &Fix, whole_functions: bool) -> Result<Subject> {
    let &commit = fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
    let subject = Subject::Fix(fix.clone());
    let case = Case::new(repo, &subject, commit, options)?;
    let edited = || case.files.iter().filter_map(|file| Some((file.change.old.as_ref()?, file)));
    let only_adds = edited().all(|(_, diff)| diff.removed_lines().next().is_none());
    let mut stretches = Vec::new();
    for (file, diff) in edited() {
        let around = |lines: &Range<u32>| lines.start.saturating_sub(1)..diff.before.len().min(lines.end + 1);
        let all = diff.hunks.iter().map(|hunk| if only_adds { around(&hunk.before) } else { hunk.before.clone() });
        for lines in all.filter(|lines| !lines.is_empty()) {
            let function = if whole_functions { repo.function_at(file, lines.start)? } else { None };
            stretches.push(LineSpan { file: file.clone(), lines: function.map_or(lines, |function| function.lines) });
        }
    }
    Ok(Subject::Lines(Symptom::new(commit, stretches)))
}

/// For each file, the hunks that would delete its lines.
pub(super) fn as_deletions(repo: &Repo, options: &Options, symptom: &Symptom) -> Result<Vec<FileDiff>> {
    let mut by_path: BTreeMap<&Path, Vec<&LineSpan>> = BTreeMap::new();
    for stretch in symptom.spans.iter().filter(|stretch| options.pathspec.matches(&stretch.file.path)) {
        by_path.entry(&stretch.file.path).or_default().push(stretch);
    }
    let deletion = |stretches: Vec<&LineSpan>| {
        let side = Some(stretches[0].file.clone());
        let ranges = merged(stretches.iter().map(|stretch| stretch.lines.clone()).collect());
        let hunks = ranges.into_iter().map(|lines| Hunk { after: lines.start..lines.start, before: lines }).collect();
        Ok(FileDiff { hunks, ..repo.file_diff(&Change { old: side.clone(), new: side })? })
    };
    by_path.into_values().map(deletion).collect()
}

#[deprecated(
    note = "use symptom::options_for_symptom(request.options) for the request, gather as for a fix, and pass the result through symptom::adapt_inquiry(repo, &options, symptom, inquiry); this wrapper shows how, and goes so that symptom no longer imports gather/mod.rs"
)]
pub(super) fn gather(history: &History, request: &GatherRequest<'_>, symptom: &Symptom) -> Result<Inquiry> {
    let options = options_for_symptom(request.options);
    let inquiry = super::gather_case(history, &GatherRequest { options: &options, ..*request })?;
    adapt_inquiry(&history.repo, &options, symptom, inquiry)
}

/// Returns the options under which a symptom is studied. A description of a failure reverts and declares nothing.
pub(super) fn options_for_symptom(options: &Options) -> Options {
    Options { declared: false, ..options.clone() }
}

pub(super) fn adapt_inquiry(
    repo: &Repo,
    options: &Options,
    symptom: &Symptom,
    mut inquiry: Inquiry,
) -> Result<Inquiry> {
    inquiry.warnings.splice(..0, symptom.warnings.iter().cloned());
    if let Leads::Nothing(reason) = &mut inquiry.leads {
        *reason = match symptom.spans.iter().any(|stretch| options.pathspec.matches(&stretch.file.path)) {
            _ if symptom.spans.is_empty() => "no lines were named",
            false => "the pathspec matches none of these lines",
            true if inquiry.trails.is_empty() => "these lines hold no code",
            true => "every commit that wrote these lines was passed over",
        };
        return Ok(inquiry);
    }
    let cleared = repo.ancestors(&symptom.good).map(|step| Ok(step?.0)).collect::<Result<FxHashSet<Id>>>()?;
    match &mut inquiry.leads {
        Leads::Nothing(_) | Leads::Given(_) => {}
        Leads::Blamed(blamed) => blamed.retain(|candidate| !cleared.contains(&candidate.commit.id)),
        Leads::ToRank(ranking) => {
            ranking.pool.suspects.retain(|suspect| !cleared.contains(&suspect.id));
            ranking.overflow.retain(|candidate| !cleared.contains(&candidate.commit.id));
        }
    }
    if inquiry.leads.is_empty() {
        inquiry.leads = Leads::Nothing("no commit since --good bears on these lines");
    }
    sentences::reword(repo, inquiry)
}
