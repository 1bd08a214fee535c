//! Measures how well fixes are told from other commits, for `git szz eval --selection`.
//!
//! The right answers come from *typed* commits, whose subjects start with a type such as `fix:` or `feat:`. The type is
//! hidden before the selector sees the commit.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::error::Result;
use crate::data::{Fix, Id, Options};
use crate::engine::select::{self, Classifier, ClassifierExample, Examination, ExaminationDepth, FixSelector};
use crate::repo::Repo;
use crate::text::message::pattern;

/// Cross-validation leaves out one in this many projects at a time.
const FOLDS: usize = 5;
/// Scores are rounded to whole parts in this many, which is three decimals.
const SCORE_STEPS: f64 = 1000.0;

/// A commit whose developer said by its type whether it is a fix, and what the selector made of it without that type.
pub struct TypedCommit {
    project: String,
    is_fix: bool,
    standing: Examination,
}

/// A commit's message with the type taken out, and what that type said.
struct UntypedMessage {
    is_fix: bool,
    text: String,
}

impl TypedCommit {
    /// Returns `None` for a commit with no type, a merge, a robot's commit, or one of only tests, documentation and CI.
    pub fn read(repo: &Repo, options: &Options, selector: &FixSelector, project: &str, id: Id) -> Result<Option<Self>> {
        let commit = repo.fix(id)?;
        if commit.parents.len() != 1 || commit.author.name.contains("[bot]") {
            return Ok(None);
        }
        let Some(UntypedMessage { is_fix, text }) = hide_type(selector, &commit) else { return Ok(None) };
        if selector.changes_only_tests_or_docs(options, &repo.changes(id)?) {
            return Ok(None);
        }
        let standing =
            selector.examine(repo, options, &Fix { message: text, ..commit }, None, ExaminationDepth::Whole)?;
        Ok(Some(Self { project: project.to_owned(), is_fix, standing }))
    }

    /// Tells whether the selector, with this classifier, takes the commit for a fix.
    pub fn is_selected(&self, selector: &FixSelector, classifier: &Classifier) -> bool {
        selector.conclude(&self.standing, classifier).is_some()
    }
}

/// Returns the message with only the type's scope left, or `None` when it has no type that the selector knows.
fn hide_type(selector: &FixSelector, commit: &Fix) -> Option<UntypedMessage> {
    let captures = pattern!(r"\A[A-Za-z/]+(?:\((?<scope>[^)\n]*)\))?!*: *").captures(&commit.message)?;
    let type_prefix = captures.get_match().as_str();
    let is_fix = selector.prefix.is_match(type_prefix);
    if !is_fix && !selector.non_fix_type.is_match(&commit.subject_line()) {
        return None;
    }
    let scope = captures.name("scope").map(|scope| format!("{}: ", scope.as_str())).unwrap_or_default();
    // The message of a squash lists the types of its commits.
    let listed_type = pattern!(
        r"(?m)^(?:[*-] )?(?:fix|feat|chore|refactor|perf|style|test|docs|ci|build|[A-Z/]{3,})(?:\([^)\n]*\))?!*: +"
    );
    let rest = listed_type.replace_all(&commit.message[type_prefix.len()..], "");
    Some(UntypedMessage { is_fix, text: scope + &rest })
}

/// Returns a classifier that is fitted to those of the commits that no rule settles.
pub fn fit<'a>(commits: impl Iterator<Item = &'a TypedCommit>) -> Classifier {
    let mut examples = Vec::new();
    for commit in commits {
        if let Examination::Open(case) = &commit.standing {
            examples.push(ClassifierExample { project: &commit.project, clues: &case.clues, is_fix: commit.is_fix });
        }
    }
    select::fit_classifier(&examples)
}

/// Returns, for each commit, whether a classifier that never saw its project selects it.
pub fn cross_validate(commits: &[TypedCommit], selector: &FixSelector) -> Vec<bool> {
    let folds = fold_of_each(commits);
    let mut is_selected = vec![false; commits.len()];
    for fold in 0..FOLDS {
        let (held_out, others): (Vec<usize>, Vec<usize>) = (0..commits.len()).partition(|&index| folds[index] == fold);
        let classifier = fit(others.iter().map(|&index| &commits[index]));
        for index in held_out {
            is_selected[index] = commits[index].is_selected(selector, &classifier);
        }
    }
    is_selected
}

/// Returns the fold of each commit. Projects are dealt into the folds by name, and a single project is split by time.
fn fold_of_each(commits: &[TypedCommit]) -> Vec<usize> {
    let projects: BTreeSet<&str> = commits.iter().map(|commit| commit.project.as_str()).collect();
    if projects.len() == 1 {
        return (0..commits.len()).map(|index| index * FOLDS / commits.len()).collect();
    }
    commits.iter().map(|commit| projects.range(..commit.project.as_str()).count() % FOLDS).collect()
}

/// How well the fixes among some typed commits were selected. The names of the fields are those of the JSON output.
#[derive(Serialize)]
pub struct SelectionScore {
    /// This is the project's name, or "all".
    pub repo: String,
    pub commits: usize,
    pub fixes: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

/// Returns a score for each project when there are several, and then one for all. The commits of one project must stand
/// together, and `is_selected` has an entry for each commit.
pub fn scores(commits: &[TypedCommit], is_selected: &[bool]) -> Vec<SelectionScore> {
    let mut scores = Vec::new();
    let mut start = 0;
    for of_project in commits.chunk_by(|a, b| a.project == b.project) {
        let end = start + of_project.len();
        if of_project.len() < commits.len() {
            scores.push(score(&of_project[0].project, of_project, &is_selected[start..end]));
        }
        start = end;
    }
    scores.push(score("all", commits, is_selected));
    scores
}

fn score(name: &str, commits: &[TypedCommit], is_selected: &[bool]) -> SelectionScore {
    let fixes = commits.iter().filter(|commit| commit.is_fix).count();
    let selected = is_selected.iter().filter(|&&is_selected| is_selected).count();
    let hits = commits.iter().zip(is_selected).filter(|&(commit, &is_selected)| commit.is_fix && is_selected).count();
    SelectionScore {
        repo: name.to_owned(),
        commits: commits.len(),
        fixes,
        precision: rounded_ratio(hits, selected),
        recall: rounded_ratio(hits, fixes),
        f1: rounded_ratio(2 * hits, fixes + selected),
    }
}

fn rounded_ratio(part: usize, whole: usize) -> f64 {
    (SCORE_STEPS * part as f64 / whole.max(1) as f64).round() / SCORE_STEPS
}
