//! Measuring the selection of fixes on commits that their developers typed, with the type hidden.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::error::Result;
use crate::data::{Fix, Id, Options};
use crate::engine::select::{self, Classifier, Example, Reading, Selector, Standing};
use crate::repo::Repo;
use crate::text::message::pattern;

/// Cross-validation leaves out one in this many projects at a time.
const FOLDS: usize = 5;

pub struct Typed {
    pub project: String,
    pub is_fix: bool,
    standing: Standing,
}

impl Typed {
    /// `None` for a commit with no type, a merge, a robot's, or one of only tests, documentation and CI.
    pub fn read(repo: &Repo, options: &Options, selector: &Selector, project: &str, id: Id) -> Result<Option<Self>> {
        let fix = repo.fix(id)?;
        if fix.parents.len() != 1 || fix.author.name.contains("[bot]") {
            return Ok(None);
        }
        let Some((is_fix, message)) = without_type(selector, &fix) else { return Ok(None) };
        if selector.is_aside(options, &repo.changes(id)?) {
            return Ok(None);
        }
        let standing = selector.examine(repo, options, &Fix { message, ..fix }, None, Reading::Whole)?;
        Ok(Some(Self { project: project.to_owned(), is_fix, standing }))
    }

    pub fn is_selected(&self, selector: &Selector, classifier: &Classifier) -> bool {
        selector.conclude(&self.standing, classifier).is_some()
    }
}

/// Whether the type says fix, and the message with only the type's scope left.
fn without_type(selector: &Selector, fix: &Fix) -> Option<(bool, String)> {
    let typed = pattern!(r"\A[A-Za-z/]+(?:\(([^)\n]*)\))?!*: *").captures(&fix.message)?;
    let is_fix = selector.prefix.is_match(&typed[0]);
    if !is_fix && !selector.other.is_match(&fix.subject()) {
        return None;
    }
    let scope = typed.get(1).map(|scope| format!("{}: ", scope.as_str())).unwrap_or_default();
    // A squash lists the types of its commits.
    let listed = pattern!(
        r"(?m)^(?:[*-] )?(?:fix|feat|chore|refactor|perf|style|test|docs|ci|build|[A-Z/]{3,})(?:\([^)\n]*\))?!*: +"
    );
    Some((is_fix, scope + &listed.replace_all(&fix.message[typed[0].len()..], "")))
}

pub fn fit<'a>(commits: impl Iterator<Item = &'a Typed>) -> Classifier {
    let example = |commit: &'a Typed| match &commit.standing {
        Standing::Open(case) => Some(Example { project: &commit.project, clues: &case.clues, is_fix: commit.is_fix }),
        Standing::Settled(..) => None,
    };
    select::fit(&commits.filter_map(example).collect::<Vec<_>>())
}

/// For each commit, whether weights that never saw its project select it. One project is split by time.
pub fn cross_validate(commits: &[Typed], selector: &Selector) -> Vec<bool> {
    let projects: Vec<&str> = Vec::from_iter(commits.iter().map(|one| one.project.as_str()).collect::<BTreeSet<_>>());
    let fold_of = |row: usize| match projects.len() {
        1 => row * FOLDS / commits.len(),
        _ => projects.partition_point(|name| *name < commits[row].project.as_str()) % FOLDS,
    };
    let mut selected = vec![false; commits.len()];
    for fold in 0..FOLDS {
        let (held_out, rest): (Vec<usize>, Vec<usize>) = (0..commits.len()).partition(|&row| fold_of(row) == fold);
        let classifier = fit(rest.iter().map(|&row| &commits[row]));
        held_out.into_iter().for_each(|row| selected[row] = commits[row].is_selected(selector, &classifier));
    }
    selected
}

#[derive(Serialize)]
pub struct Score {
    pub repo: String,
    pub commits: usize,
    pub fixes: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

/// A score for each project when there are several, and then one for all.
pub fn scores(commits: &[Typed], selected: &[bool]) -> Vec<Score> {
    let rows: Vec<(&Typed, bool)> = commits.iter().zip(selected.iter().copied()).collect();
    let score = |repo: &str, rows: &[(&Typed, bool)]| {
        let count =
            |counts: fn(bool, bool) -> bool| rows.iter().filter(|(one, taken)| counts(one.is_fix, *taken)).count();
        let (fixes, chosen, hits) = (count(|fix, _| fix), count(|_, taken| taken), count(|fix, taken| fix && taken));
        let share = |part: usize, whole: usize| (1e3 * part as f64 / whole.max(1) as f64).round() / 1e3;
        Score {
            repo: repo.to_owned(),
            commits: rows.len(),
            fixes,
            precision: share(hits, chosen),
            recall: share(hits, fixes),
            f1: share(2 * hits, fixes + chosen),
        }
    };
    let projects = rows.chunk_by(|a, b| a.0.project == b.0.project).filter(|part| part.len() < rows.len());
    projects.map(|part| score(&part[0].0.project, part)).chain([score("all", &rows)]).collect()
}
