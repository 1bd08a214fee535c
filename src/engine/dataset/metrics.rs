//! The change metrics of Kamei et al., "A large-scale empirical study of just-in-time quality assurance" (2013).
//!
//! Only a commit's ancestors count as its past, so its row is the same whatever came later or beside it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::past::{Past, Pasts};
use crate::base::error::{Result, unless_damaged};
use crate::base::threads::in_order;
use crate::data::{Change, DAY, Id, Path};
use crate::repo::Repo;

const YEAR: i64 = 365 * DAY;

/// All but FIX, which the selection gives.
#[derive(Debug, Clone, Copy, Default)]
pub struct Metrics {
    pub subsystems: usize,
    pub directories: usize,
    pub files: usize,
    /// `None` when a version of one of the files is missing or corrupt.
    pub lines: Option<Lines>,
    pub developers: usize,
    /// In days.
    pub age: f64,
    pub last_changes: usize,
    pub experience: usize,
    pub recent_experience: f64,
    pub subsystem_experience: usize,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Lines {
    pub entropy: f64,
    pub added: usize,
    pub deleted: usize,
    pub before: usize,
}

/// What can be read of a commit without knowing any other.
struct Reading {
    parents: Vec<Id>,
    author: String,
    seconds: Option<i64>,
    /// Empty for a merge, whose commits count themselves.
    changes: Vec<Change>,
    /// For the commits that get a row.
    size: Option<Metrics>,
}

/// For each of the commits, but for those at the end of a shallow clone, whose changes are unknown.
pub fn measure(
    repo: &Repo,
    commits: &[Id],
    threads: usize,
    mut advance: impl FnMut(),
) -> Result<FxHashMap<Id, Metrics>> {
    let wanted: FxHashSet<Id> = commits.iter().copied().collect();
    let mut walk = repo.range(commits, &[])?;
    walk.reverse();
    let (mut pasts, mut ledger, mut measured) = (Pasts::new(repo, &walk)?, Ledger::default(), FxHashMap::default());
    in_order(
        &walk,
        threads,
        |&id| read(repo, id, wanted.contains(&id)),
        |&id, reading| {
            let reading = reading?;
            let past = pasts.before(&reading.parents);
            if let Some(size) = reading.size {
                measured.insert(id, ledger.complete(size, &reading, &past));
                advance();
            }
            let turn = ledger.enter(id, &reading, &past);
            pasts.keep(id, turn, past);
            Ok(())
        },
    )?;
    Ok(measured)
}

fn read(repo: &Repo, id: Id, wanted: bool) -> Result<Reading> {
    let (parents, author) = (repo.parents(id)?, repo.mailmapped(&repo.commit(id)?.author));
    let is_cut = repo.is_shallow_boundary(id);
    let unpaired = if parents.len() > 1 || is_cut { Default::default() } else { repo.changes(id)? };
    let (changes, is_whole) = match unless_damaged(repo.paired(&unpaired))? {
        Some(patch) => (patch.changes, true),
        None => (unpaired.to_vec(), false),
    };
    let size = || -> Result<Metrics> {
        Ok(Metrics {
            subsystems: subsystems(&changes).len(),
            directories: changes.iter().map(|change| change.path().folder()).collect::<BTreeSet<_>>().len(),
            files: changes.len(),
            lines: if is_whole { unless_damaged(lines(repo, &changes))? } else { None },
            ..Metrics::default()
        })
    };
    let size = (wanted && !is_cut).then(size).transpose()?;
    let identity = if author.email.is_empty() { &author.name } else { &author.email };
    Ok(Reading { parents, author: identity.to_lowercase(), seconds: author.seconds(), changes, size })
}

fn lines(repo: &Repo, changes: &[Change]) -> Result<Lines> {
    let (mut lines, mut shares) = (Lines::default(), Vec::new());
    for change in changes {
        let diff = repo.file_diff(change)?;
        let (added, deleted) = (diff.added_lines().count(), diff.removed_lines().count());
        lines.added += added;
        lines.deleted += deleted;
        lines.before += diff.before.len() as usize;
        shares.extend(Some((added + deleted) as f64).filter(|share| *share > 0.0));
    }
    let whole: f64 = shares.iter().sum();
    Ok(Lines { entropy: shares.iter().fold(0.0, |sum, share| sum + share / whole * (whole / share).log2()), ..lines })
}

/// The top-level folders; files at the top make one more.
fn subsystems(changes: &[Change]) -> BTreeSet<&[u8]> {
    changes.iter().filter_map(|change| change.path().folder().split(|&byte| byte == b'/').next()).collect()
}

fn earlier_path(change: &Change) -> &Path {
    change.old.as_ref().map_or(change.path(), |old| &old.path)
}

struct Entry {
    id: Id,
    author: usize,
    seconds: Option<i64>,
    generation: u32,
}

/// A commit's change to a file. After a rename it belongs to the new path only where that rename is past.
#[derive(Clone, Copy)]
struct Touch {
    turn: usize,
    known_from: usize,
}

#[derive(Default)]
struct Career {
    turns: Vec<usize>,
    by_subsystem: BTreeMap<Vec<u8>, Vec<usize>>,
}

/// Every commit so far, by its turn.
#[derive(Default)]
struct Ledger {
    entries: Vec<Entry>,
    touches: FxHashMap<Path, Vec<Touch>>,
    authors: FxHashMap<String, usize>,
    careers: Vec<Career>,
}

impl Ledger {
    fn turns_of<'a>(&'a self, path: &Path, past: &'a Past) -> impl Iterator<Item = usize> + use<'a> {
        let touches = self.touches.get(path).into_iter().flatten();
        touches.filter(|touch| past.contains(touch.known_from)).map(|touch| touch.turn)
    }

    fn complete(&self, size: Metrics, reading: &Reading, past: &Past) -> Metrics {
        // Dates run backwards in real histories.
        let elapsed =
            |turn: usize| reading.seconds.zip(self.entries[turn].seconds).map(|(now, then)| (now - then).max(0));
        let (mut developers, mut last_changes) = (FxHashSet::default(), Vec::new());
        for change in &reading.changes {
            let turns = self.turns_of(earlier_path(change), past).inspect(|&turn| {
                developers.insert(self.entries[turn].author);
            });
            last_changes.extend(turns.max_by_key(|&turn| (self.entries[turn].generation, self.entries[turn].id)));
        }
        let ages: Vec<i64> = last_changes.iter().filter_map(|&turn| elapsed(turn)).collect();
        let mut metrics = Metrics {
            developers: developers.len(),
            age: ages.iter().sum::<i64>() as f64 / DAY as f64 / ages.len().max(1) as f64,
            last_changes: last_changes.iter().collect::<FxHashSet<_>>().len(),
            ..size
        };
        if let Some(career) = self.authors.get(&reading.author).map(|&author| &self.careers[author]) {
            let mut by_years: Vec<usize> = Vec::new();
            for &turn in career.turns.iter().filter(|&&turn| past.contains(turn)) {
                let years = (elapsed(turn).unwrap_or(0) / YEAR) as usize;
                by_years.resize(by_years.len().max(years + 1), 0);
                by_years[years] += 1;
            }
            metrics.experience = by_years.iter().sum();
            metrics.recent_experience =
                by_years.iter().zip(1u32..).fold(0.0, |sum, (&count, age)| sum + count as f64 / f64::from(age));
            let lists = subsystems(&reading.changes).into_iter().filter_map(|name| career.by_subsystem.get(name));
            let mut turns: Vec<usize> = lists.flatten().copied().filter(|&turn| past.contains(turn)).collect();
            turns.sort();
            turns.dedup();
            metrics.subsystem_experience = turns.len();
        }
        metrics
    }

    /// Returns the commit's turn.
    fn enter(&mut self, id: Id, reading: &Reading, past: &Past) -> usize {
        let (turn, newcomer) = (self.entries.len(), self.careers.len());
        let author = *self.authors.entry(reading.author.clone()).or_insert(newcomer);
        self.careers.resize_with(self.authors.len(), Career::default);
        self.entries.push(Entry { id, author, seconds: reading.seconds, generation: past.generation });
        let career = &mut self.careers[author];
        career.turns.extend((reading.parents.len() < 2).then_some(turn));
        for name in subsystems(&reading.changes) {
            career.by_subsystem.entry(name.to_vec()).or_default().push(turn);
        }
        for change in &reading.changes {
            let mut turns = BTreeSet::from([turn]);
            if earlier_path(change) != change.path() {
                turns.extend(self.turns_of(earlier_path(change), past));
            }
            let touches = turns.into_iter().map(|earlier| Touch { turn: earlier, known_from: turn });
            self.touches.entry(change.path().clone()).or_default().extend(touches);
        }
        turn
    }
}
