//! The metrics that depend on a commit's past: who changed its files before, and what its author has done.
//!
//! A commit's *turn* is its position in the walk, which takes parents first.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::ancestry::AncestorTurns;
use super::commit_changes::AuthoredChanges;
use super::metrics::ChangeMetrics;
use crate::data::{Change, DAY, Id, Path};

const YEAR: i64 = 365 * DAY;

/// Every commit of the walk so far, indexed by file and by author. It holds the commits of side branches too, so each
/// question is asked together with the ancestors that may count.
#[derive(Default)]
pub struct HistoryLog {
    /// The commits by their turns.
    commits: Vec<LoggedCommit>,
    changes_by_path: FxHashMap<Path, Vec<LoggedChange>>,
    /// The position of each author in `authors`.
    author_numbers: FxHashMap<String, usize>,
    authors: Vec<AuthorCommits>,
}

/// What later commits need to know of an earlier one.
struct LoggedCommit {
    id: Id,
    author_number: usize,
    date: Option<i64>,
    generation: u32,
}

/// A commit's change to a file.
struct LoggedChange {
    turn: usize,
    /// The turn of the commit from which on the change belongs to this path. That is the commit itself, or else the
    /// one that renamed the file to this path: on a branch without the rename, the path has no such past.
    known_from: usize,
}

/// The turns of one author's commits, apart from merges.
#[derive(Default)]
struct AuthorCommits {
    turns: Vec<usize>,
    turns_by_subsystem: BTreeMap<Vec<u8>, Vec<usize>>,
}

impl HistoryLog {
    /// Adds the next commit of the walk, and returns its turn.
    pub fn add(&mut self, id: Id, commit: &AuthoredChanges, ancestors: &AncestorTurns) -> usize {
        let turn = self.commits.len();
        let author_number = *self.author_numbers.entry(commit.author.clone()).or_insert_with(|| {
            self.authors.push(AuthorCommits::default());
            self.authors.len() - 1
        });
        self.commits.push(LoggedCommit { id, author_number, date: commit.date, generation: ancestors.generation });

        let author = &mut self.authors[author_number];
        if !commit.is_merge() {
            author.turns.push(turn);
        }
        for subsystem in commit.subsystems() {
            author.turns_by_subsystem.entry(subsystem.to_vec()).or_default().push(turn);
        }

        for change in &commit.changes {
            let mut turns = BTreeSet::from([turn]);
            // A renamed file takes its past along.
            if old_path(change) != change.path() {
                turns.extend(self.turns_changing(old_path(change), ancestors));
            }
            let logged = turns.into_iter().map(|earlier| LoggedChange { turn: earlier, known_from: turn });
            self.changes_by_path.entry(change.path().clone()).or_default().extend(logged);
        }
        turn
    }

    /// Fills in the metrics of the past of the files that a commit changes.
    pub fn measure_files(&self, commit: &AuthoredChanges, ancestors: &AncestorTurns, metrics: &mut ChangeMetrics) {
        let mut developers = FxHashSet::default();
        let mut last_turns = Vec::new();
        for change in &commit.changes {
            let mut last_turn = None;
            for turn in self.turns_changing(old_path(change), ancestors) {
                developers.insert(self.commits[turn].author_number);
                if last_turn.is_none_or(|last| self.is_later(turn, last)) {
                    last_turn = Some(turn);
                }
            }
            last_turns.extend(last_turn);
        }
        let ages: Vec<i64> = last_turns.iter().filter_map(|&turn| self.seconds_since(turn, commit)).collect();
        metrics.developers = developers.len();
        metrics.age = ages.iter().sum::<i64>() as f64 / DAY as f64 / ages.len().max(1) as f64;
        metrics.last_changes = FxHashSet::from_iter(last_turns).len();
    }

    /// Fills in the metrics of the experience of a commit's author.
    pub fn measure_author(&self, commit: &AuthoredChanges, ancestors: &AncestorTurns, metrics: &mut ChangeMetrics) {
        let Some(&author_number) = self.author_numbers.get(&commit.author) else { return };
        let author = &self.authors[author_number];

        let mut counts_by_years_ago: Vec<usize> = Vec::new();
        for &turn in author.turns.iter().filter(|&&turn| ancestors.contains(turn)) {
            let years_ago = (self.seconds_since(turn, commit).unwrap_or(0) / YEAR) as usize;
            if counts_by_years_ago.len() <= years_ago {
                counts_by_years_ago.resize(years_ago + 1, 0);
            }
            counts_by_years_ago[years_ago] += 1;
        }
        for (years_ago, &count) in counts_by_years_ago.iter().enumerate() {
            metrics.experience += count;
            metrics.recent_experience += count as f64 / (years_ago + 1) as f64;
        }

        let mut in_same_subsystems = Vec::new();
        for turns in commit.subsystems().into_iter().filter_map(|name| author.turns_by_subsystem.get(name)) {
            in_same_subsystems.extend(turns.iter().copied().filter(|&turn| ancestors.contains(turn)));
        }
        in_same_subsystems.sort();
        in_same_subsystems.dedup();
        metrics.subsystem_experience = in_same_subsystems.len();
    }

    /// Returns the turns of the ancestors that changed the file at this path, under any of its names.
    fn turns_changing<'a>(
        &'a self,
        path: &Path,
        ancestors: &'a AncestorTurns,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let changes = self.changes_by_path.get(path).into_iter().flatten();
        changes.filter(|change| ancestors.contains(change.known_from)).map(|change| change.turn)
    }

    /// Tells whether one commit is later than another. Turns depend on what else the walk holds, so this goes by the
    /// generation, and then by the hash.
    fn is_later(&self, turn: usize, other_turn: usize) -> bool {
        let commit = &self.commits[turn];
        let other = &self.commits[other_turn];
        commit.generation.cmp(&other.generation).then_with(|| commit.id.cmp(&other.id)).is_gt()
    }

    /// Returns the time from the commit at a turn to a later commit, or `None` when either has no date. It is never
    /// negative, though dates run backwards in real histories.
    fn seconds_since(&self, turn: usize, later: &AuthoredChanges) -> Option<i64> {
        Some((later.date? - self.commits[turn].date?).max(0))
    }
}

/// Returns the path that the file had before the change, or its new path when the change adds it.
fn old_path(change: &Change) -> &Path {
    change.old.as_ref().map_or(change.path(), |old| &old.path)
}
